//! Alpha-beta search, with iterative deepening and a transposition table.
//!
//! Every rival is taken to play against the searcher. A move that leads to chance is worth the mean of a few draws.

use std::time::{Duration, Instant};

use rand::Rng;
use rand::seq::SliceRandom;

use super::{Agent, Heuristic, Judge, Random};
use crate::engine::{PlayError, Position};
use crate::state::mix;

const TABLE_SIZE: usize = 1 << 16;

/// How many draws stand for a roll.
const DRAWS: u64 = 3;

/// What an earlier search found in a position.
#[derive(Clone, Copy, Default)]
struct Entry {
    key: u64,
    depth: u32,
    best: u32,
    at_least: f64,
    at_most: f64,
}

pub(crate) struct AlphaBeta<J = Heuristic> {
    depth: u32,
    time: Option<Duration>,
    judge: J,
    random: Random,
    table: Vec<Entry>,
    /// A power of two.
    table_size: usize,
}

/// One search from one position.
struct Search<'a, 'g, J> {
    agent: &'a mut AlphaBeta<J>,
    player: usize,
    /// Tells this player's entries of the table from those of another for whom the agent has searched.
    salt: u64,
    deadline: Option<Instant>,
    /// Positions to reuse, so that a node allocates nothing.
    spare: Vec<Position<'g>>,
    scratch: Position<'g>,
    /// Some line was cut off by the depth, so a deeper search may know more.
    guessed: bool,
    out_of_time: bool,
    /// If wanted, the depth left and the index of each move searched, in order.
    trail: Option<Vec<(u32, usize)>>,
}

impl<J: Judge> AlphaBeta<J> {
    pub(crate) fn new(depth: u32, time: Option<Duration>, judge: J, random: Random) -> Self {
        Self { depth, time, judge, random, table: Vec::new(), table_size: TABLE_SIZE }
    }

    /// With a table to suit its depth, since clearing a full one takes as long as a whole game of shallow searches.
    pub(crate) fn light(depth: u32, judge: J, random: Random) -> Self {
        Self { table_size: TABLE_SIZE.min(16 << (2 * depth.min(8))), ..Self::new(depth, None, judge, random) }
    }

    fn begin<'g>(&mut self, position: &Position<'g>) -> Search<'_, 'g, J> {
        let player = position.mover();
        let (salt, scratch) = (mix(player as u64, 0), position.clone());
        let (guessed, out_of_time) = (false, false);
        Search {
            agent: self,
            player,
            salt,
            deadline: None,
            spare: Vec::new(),
            scratch,
            guessed,
            out_of_time,
            trail: None,
        }
    }

    /// The best move and its value for the mover.
    pub(crate) fn search(&mut self, position: &mut Position) -> Result<(usize, f64), PlayError> {
        self.table.resize(self.table_size, Entry::default());
        // The first of equally good moves is kept, so shuffling breaks ties evenly.
        let mut order: Vec<usize> = (0..position.move_count()?).collect();
        order.shuffle(&mut self.random);
        let (limit, deadline) = (self.depth, self.time.map(|time| Instant::now() + time));
        let (mut search, mut value) = (self.begin(position), 0.0);
        for depth in 1..=limit {
            // The first pass always finishes, so that there is a move to give.
            (search.guessed, search.deadline) = (false, deadline.filter(|_| depth > 1));
            let mut best = (0, f64::NEG_INFINITY);
            for (place, &index) in order.iter().enumerate() {
                let found = search.after(position, index, depth - 1, best.1, f64::INFINITY)?;
                if found > best.1 {
                    best = (place, found);
                }
            }
            if search.out_of_time {
                break;
            }
            order[..=best.0].rotate_right(1);
            value = best.1;
            if !search.guessed {
                break;
            }
        }
        Ok((order[0], value))
    }

    /// The move that it would choose, and then every other that is worth as much.
    pub(crate) fn best_moves(&mut self, position: &mut Position) -> Result<Vec<usize>, PlayError> {
        let count = position.move_count()?;
        if count <= 1 {
            return Ok(vec![0]);
        }
        let ((chosen, value), depth) = (self.search(position)?, self.depth);
        let (mut best, mut search) = (vec![chosen], self.begin(position));
        for index in (0..count).filter(|&index| index != chosen) {
            if search.after(position, index, depth - 1, value.next_down(), value)? >= value {
                best.push(index);
            }
        }
        Ok(best)
    }

    /// The moves that a plain search to the full depth visits, in order, each with its depth from 0.
    pub(crate) fn visits(mut self, position: &mut Position) -> Result<Vec<(u32, usize)>, PlayError> {
        let depth = self.depth;
        let mut search = Search { trail: Some(Vec::new()), ..self.begin(position) };
        search.value(position, depth, f64::NEG_INFINITY, f64::INFINITY)?;
        Ok(search.trail.unwrap_or_default().into_iter().map(|(left, index)| (depth - 1 - left, index)).collect())
    }
}

impl<'g, J: Judge> Search<'_, 'g, J> {
    fn slot(&mut self, key: u64) -> &mut Entry {
        &mut self.agent.table[key as usize & (self.agent.table_size - 1)]
    }

    /// The value of playing a move.
    fn after(
        &mut self,
        position: &Position<'g>,
        index: usize,
        depth: u32,
        alpha: f64,
        beta: f64,
    ) -> Result<f64, PlayError> {
        let mut next = self.spare.pop().unwrap_or_else(|| position.clone());
        let has_chance = position.game().is_uncertain() && self.trail.is_none();
        let (draws, alpha, beta) =
            if has_chance { (DRAWS, f64::NEG_INFINITY, f64::INFINITY) } else { (1, alpha, beta) };
        self.trail.iter_mut().for_each(|trail| trail.push((depth, index)));
        let mut total = 0.0;
        for _ in 0..draws {
            if has_chance {
                next.imagine(position, self.agent.random.next_u64());
            } else {
                next.clone_from(position);
            }
            next.advance(index)?;
            total += self.value(&mut next, depth, alpha, beta)?;
        }
        self.spare.push(next);
        Ok(total / draws as f64)
    }

    /// Exact if it lies between `alpha` and `beta`, and otherwise a bound.
    fn value(&mut self, position: &mut Position<'g>, depth: u32, alpha: f64, beta: f64) -> Result<f64, PlayError> {
        self.out_of_time |= depth > 0 && self.deadline.is_some_and(|deadline| Instant::now() > deadline);
        if position.is_over() || depth == 0 || self.out_of_time {
            self.guessed |= !position.is_over();
            return self.agent.judge.value(position, self.player, &mut self.scratch);
        }
        // The moves of a position with dice are not the same twice.
        let key = (!self.agent.table.is_empty() && !position.game().is_uncertain()).then(|| position.key() ^ self.salt);
        let known = key.map(|key| *self.slot(key)).filter(|entry| Some(entry.key) == key);
        if let Some(entry) = known.filter(|entry| entry.depth >= depth) {
            let is_exact = entry.at_least == entry.at_most;
            if is_exact || entry.at_least >= beta || entry.at_most <= alpha {
                self.guessed |= entry.depth != u32::MAX;
                return Ok(if entry.at_least >= beta { entry.at_least } else { entry.at_most });
            }
        }

        let count = position.move_count()?;
        let first = known.map_or(0, |entry| entry.best as usize % count);
        let sign = if position.allies(self.player).any(|ally| ally == position.mover()) { 1.0 } else { -1.0 };
        let guessed_before = std::mem::take(&mut self.guessed);
        let (mut low, mut high, mut best) = (alpha, beta, (first, -sign * f64::INFINITY));
        for index in std::iter::once(first).chain((0..count).filter(|&index| index != first)) {
            let found = self.after(position, index, depth - 1, low, high)?;
            if sign * found > sign * best.1 {
                best = (index, found);
            }
            (low, high) = if sign > 0.0 { (low.max(found), high) } else { (low, high.min(found)) };
            if low >= high {
                break;
            }
        }
        if let Some(key) = key.filter(|_| !self.out_of_time) {
            *self.slot(key) = Entry {
                key,
                depth: if self.guessed { depth } else { u32::MAX },
                best: best.0 as u32,
                at_least: if best.1 > alpha { best.1 } else { f64::NEG_INFINITY },
                at_most: if best.1 < beta { best.1 } else { f64::INFINITY },
            };
        }
        self.guessed |= guessed_before;
        Ok(best.1)
    }
}

impl<J: Judge> Agent for AlphaBeta<J> {
    fn choose(&mut self, position: &mut Position) -> Result<usize, PlayError> {
        if position.move_count()? <= 1 { Ok(0) } else { Ok(self.search(position)?.0) }
    }
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::Game;
    use crate::agents::seeded;

    fn minimax(position: &mut Position, player: usize, depth: u32) -> f64 {
        if depth == 0 || position.is_over() {
            return Heuristic::Material.value(position, player, &mut position.clone()).unwrap();
        }
        let values = (0..position.move_count().unwrap()).map(|index| {
            let mut next = position.clone();
            next.advance(index).unwrap();
            minimax(&mut next, player, depth - 1)
        });
        values.reduce(if position.mover() == player { f64::max } else { f64::min }).unwrap()
    }

    #[test]
    fn its_best_moves_are_those_of_plain_minimax() {
        for name in ["awale", "kalah"] {
            let game = Game::bundled(name).unwrap();
            let (mut position, mut agent) =
                (game.start(3).unwrap(), AlphaBeta::light(3, Heuristic::Material, seeded(1)));
            while !position.is_over() && position.plies() < 60 {
                let value_after = |index| {
                    let mut next = position.clone();
                    next.advance(index).unwrap();
                    minimax(&mut next, position.mover(), 2)
                };
                let values: Vec<f64> = (0..position.clone().move_count().unwrap()).map(value_after).collect();
                let is_best = |&index: &usize| values.iter().all(|&value| value <= values[index]);
                let mut found = agent.best_moves(&mut position).unwrap();
                found.sort_unstable();
                assert_eq!(found, (0..values.len()).filter(is_best).collect::<Vec<_>>(), "{name}");
                position.play_random().unwrap();
            }
        }
    }

    #[test]
    fn its_value_is_that_of_plain_minimax() {
        let mut random = seeded(2);
        for (name, depth, opening) in [("tic-tac-toe", 6, 5), ("checkers", 4, 40), ("kalah", 4, 20), ("reversi", 3, 50)]
        {
            let game = Game::bundled(name).unwrap();
            let mut position = game.start(0).unwrap();
            for ply in 0..opening {
                if position.is_over() {
                    break;
                }
                if ply % 4 == 0 {
                    let mut agent = AlphaBeta::new(depth, None, Heuristic::Material, seeded(ply));
                    let (mover, (_, value)) = (position.mover(), agent.search(&mut position).unwrap());
                    assert_eq!(value, minimax(&mut position, mover, depth), "{name}, ply {ply}");
                }
                let count = position.move_count().unwrap();
                position.advance(random.random_range(0..count)).unwrap();
            }
        }
    }
}
