//! Alpha-beta search, with iterative deepening and a transposition table.
//!
//! Every rival is taken to play against the searcher. A move that leads to chance is worth its expected value:
//! over every outcome while the tree is small enough, and otherwise over a few draws.

use std::time::{Duration, Instant};

use gdc_engine::{Budget, PlayError, Position, mix};
use rand::Rng;
use rand::seq::SliceRandom;

use super::{Heuristic, Judge, Searcher};
use crate::agent::{Agent, Random};

const TABLE_SIZE: usize = 1 << 16;

/// Chance is followed to every outcome in a tree of up to about so many leaves.
const EXACT_LEAVES: usize = 50_000;

/// How many draws stand for a roll in a larger tree.
const DRAWS: u64 = 3;

/// The window that cuts nothing off.
const ANY_VALUE: [f64; 2] = [f64::NEG_INFINITY, f64::INFINITY];

/// What an earlier search found in a position.
#[derive(Clone, Copy, Default)]
struct Entry {
    key: u64,
    depth: u32,
    best: u32,
    at_least: f64,
    at_most: f64,
}

pub struct AlphaBeta<J = Heuristic> {
    depth: u32,
    time: Option<Duration>,
    judge: J,
    random: Random,
    table: Vec<Entry>,
    /// A power of two.
    table_size: usize,
    exact_leaves: usize,
}

/// One search from one position.
struct Search<'a, J> {
    agent: &'a mut AlphaBeta<J>,
    seat: usize,
    /// Tells this seat's entries of the table from those of another for whom the agent has searched.
    salt: u64,
    /// While chance is followed exactly: how many ways there are to where the search stands, if all lines are as broad.
    breadth: Option<usize>,
    /// Positions to reuse, so that a node allocates nothing.
    spare: Vec<Position>,
    scratch: Position,
    /// Some line was cut off by the depth, so a deeper search may know more.
    guessed: bool,
    /// The tree has proved too broad to follow chance exactly, so the pass is being given up.
    is_too_broad: bool,
    /// If wanted, the depth left and the index of each move searched, in order.
    trail: Option<Vec<(u32, usize)>>,
}

impl<J: Judge> AlphaBeta<J> {
    pub fn new(depth: u32, time: Option<Duration>, judge: J, random: Random) -> Self {
        Self {
            depth,
            time,
            judge,
            random,
            table: Vec::new(),
            table_size: TABLE_SIZE,
            exact_leaves: EXACT_LEAVES,
        }
    }

    /// With a table to suit its depth, since clearing a full one takes as long as a whole game of shallow searches.
    pub(crate) fn light(depth: u32, judge: J, random: Random) -> Self {
        let table_size = TABLE_SIZE.min(16 << (2 * depth.min(8)));
        Self {
            table_size,
            exact_leaves: EXACT_LEAVES / 25,
            ..Self::new(depth, None, judge, random)
        }
    }

    fn begin(&mut self, position: &Position) -> Search<'_, J> {
        let (seat, game) = (position.seat_to_move(), position.game());
        Search {
            agent: self,
            seat,
            salt: mix(seat as u64, 0),
            breadth: (game.has_chance() && !game.is_simultaneous()).then_some(1),
            spare: Vec::new(),
            scratch: position.clone(),
            guessed: false,
            is_too_broad: false,
            trail: None,
        }
    }

    /// The best move and its value for the mover.
    pub fn search(&mut self, position: &mut Position) -> Result<(usize, f64), PlayError> {
        self.table.resize(self.table_size, Entry::default());
        // The first of equally good moves is kept, so shuffling breaks ties evenly.
        let mut order: Vec<usize> = (0..position.move_count()?).collect();
        order.shuffle(&mut self.random);
        let (limit, deadline) = (self.depth, self.time.map(|time| Instant::now() + time));
        let mut timed = deadline.map(|_| position.clone());
        timed.iter_mut().for_each(|timed| {
            timed.set_budget(Some(Budget::new(deadline, None, position.budget())))
        });
        let (mut search, mut value, root) = (
            self.begin(position),
            0.0,
            timed.as_ref().unwrap_or(position),
        );
        for depth in 1..=limit {
            let best = match search.pass(root, &order, depth) {
                Err(error)
                    if error.is_timeout()
                        && deadline.is_some_and(|deadline| Instant::now() >= deadline) =>
                {
                    break;
                }
                best => best?,
            };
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
        let (mut best, mut search) = (
            vec![chosen],
            Search {
                breadth: None,
                ..self.begin(position)
            },
        );
        for index in (0..count).filter(|&index| index != chosen) {
            if search.after(position, index, depth - 1, value.next_down(), value)? >= value {
                best.push(index);
            }
        }
        Ok(best)
    }

    /// The moves that a plain search to the full depth visits, in order, each with its depth from 0.
    pub fn visits(mut self, position: &mut Position) -> Result<Vec<(u32, usize)>, PlayError> {
        let depth = self.depth;
        let mut search = Search {
            trail: Some(Vec::new()),
            breadth: None,
            ..self.begin(position)
        };
        search.value(position, depth, f64::NEG_INFINITY, f64::INFINITY)?;
        Ok(search
            .trail
            .unwrap_or_default()
            .into_iter()
            .map(|(left, index)| (depth - 1 - left, index))
            .collect())
    }
}

impl<J: Judge> Search<'_, J> {
    fn slot(&mut self, key: u64) -> &mut Entry {
        &mut self.agent.table[key as usize & (self.agent.table_size - 1)]
    }

    /// Searches the moves in this order to one depth, and gives the place of the best and its value.
    fn pass(
        &mut self,
        root: &Position,
        order: &[usize],
        depth: u32,
    ) -> Result<(usize, f64), PlayError> {
        (self.guessed, self.breadth) = (false, self.breadth.map(|_| order.len()));
        let mut best = (0, f64::NEG_INFINITY);
        for (place, &index) in order.iter().enumerate() {
            let found = self.after(root, index, depth - 1, best.1, f64::INFINITY)?;
            if std::mem::take(&mut self.is_too_broad) {
                self.breadth = None;
                return self.pass(root, order, depth);
            } else if found > best.1 {
                best = (place, found);
            }
        }
        Ok(best)
    }

    /// The value of playing a move.
    fn after(
        &mut self,
        position: &Position,
        index: usize,
        depth: u32,
        alpha: f64,
        beta: f64,
    ) -> Result<f64, PlayError> {
        self.trail
            .iter_mut()
            .for_each(|trail| trail.push((depth, index)));
        // The roll before the next move is part of the same step, unless the search stops short of it.
        let step = |next: &mut Position| {
            next.advance(index)
                .and_then(|()| if depth > 0 { next.move_count() } else { Ok(1) })
        };
        if let Some(breadth) = self.breadth {
            let ways = position.each_way(self.agent.exact_leaves / breadth, |next| {
                step(next).map(drop)
            })?;
            self.is_too_broad |= ways.is_none();
            let (ways, mut total) = (ways.unwrap_or_default(), 0.0);
            let (count, [alpha, beta]) = (
                ways.len(),
                if ways.len() == 1 {
                    [alpha, beta]
                } else {
                    ANY_VALUE
                },
            );
            for (probability, mut next) in ways {
                self.breadth = Some(
                    breadth
                        * count
                        * if depth > 0 {
                            next.move_count()?.max(1)
                        } else {
                            1
                        },
                );
                total += if self.is_too_broad {
                    0.0
                } else {
                    probability * self.value(&mut next, depth, alpha, beta)?
                };
            }
            self.breadth = Some(breadth);
            return Ok(total);
        }
        let mut next = self.spare.pop().unwrap_or_else(|| position.clone());
        let (mut total, mut draws) = (0.0, 0);
        while draws < DRAWS {
            let seed = (position.game().is_uncertain() && self.trail.is_none())
                .then(|| self.agent.random.next_u64());
            match seed {
                Some(seed) => next.resample(position, seed),
                None => next.copy_untracked(position),
            }
            if seed.is_some() {
                step(&mut next).map(drop)
            } else {
                next.advance(index)
            }?;
            let is_sure = draws == 0 && seed.is_none_or(|seed| !next.has_drawn_since(seed));
            let [alpha, beta] = if is_sure { [alpha, beta] } else { ANY_VALUE };
            (total, draws) = (
                total + self.value(&mut next, depth, alpha, beta)?,
                draws + 1,
            );
            if is_sure {
                break;
            }
        }
        self.spare.push(next);
        Ok(total / draws as f64)
    }

    /// Exact if it lies between `alpha` and `beta`, and otherwise a bound.
    fn value(
        &mut self,
        position: &mut Position,
        depth: u32,
        alpha: f64,
        beta: f64,
    ) -> Result<f64, PlayError> {
        let player = position.player_in(self.seat);
        if position.is_over() || depth == 0 {
            self.guessed |= !position.is_over();
            return self.agent.judge.value(position, player, &mut self.scratch);
        }
        // The moves of a position with dice are not the same twice.
        let key = (!self.agent.table.is_empty() && !position.game().is_uncertain())
            .then(|| position.key() ^ self.salt);
        let known = key
            .map(|key| *self.slot(key))
            .filter(|entry| Some(entry.key) == key);
        if let Some(entry) = known.filter(|entry| entry.depth >= depth) {
            let is_exact = entry.at_least == entry.at_most;
            if is_exact || entry.at_least >= beta || entry.at_most <= alpha {
                self.guessed |= entry.depth != u32::MAX;
                return Ok(if entry.at_least >= beta {
                    entry.at_least
                } else {
                    entry.at_most
                });
            }
        }

        let count = position.move_count()?;
        let first = known.map_or(0, |entry| entry.best as usize % count);
        let sign = if position.allies(player).any(|ally| ally == position.mover()) {
            1.0
        } else {
            -1.0
        };
        let guessed_before = std::mem::take(&mut self.guessed);
        let (mut low, mut high, mut best) = (alpha, beta, (first, -sign * f64::INFINITY));
        for index in std::iter::once(first).chain((0..count).filter(|&index| index != first)) {
            let found = self.after(position, index, depth - 1, low, high)?;
            if sign * found > sign * best.1 {
                best = (index, found);
            }
            (low, high) = if sign > 0.0 {
                (low.max(found), high)
            } else {
                (low, high.min(found))
            };
            if low >= high || self.is_too_broad {
                break;
            }
        }
        if let Some(key) = key {
            *self.slot(key) = Entry {
                key,
                depth: if self.guessed { depth } else { u32::MAX },
                best: best.0 as u32,
                at_least: if best.1 > alpha {
                    best.1
                } else {
                    f64::NEG_INFINITY
                },
                at_most: if best.1 < beta { best.1 } else { f64::INFINITY },
            };
        }
        self.guessed |= guessed_before;
        Ok(best.1)
    }
}

impl<J: Judge> Searcher for AlphaBeta<J> {}

impl<J: Judge> Agent for AlphaBeta<J> {
    fn choose(&mut self, position: &mut Position) -> Result<usize, PlayError> {
        if position.move_count()? <= 1 {
            Ok(0)
        } else {
            Ok(self.search(position)?.0)
        }
    }
}

#[cfg(test)]
mod tests {
    use gdc::Game;
    use rand::RngExt;

    use super::*;
    use crate::agent::seeded;

    fn minimax(position: &mut Position, player: usize, depth: u32) -> f64 {
        if depth == 0 || position.is_over() {
            return Heuristic::Material
                .value(position, player, &mut position.clone())
                .unwrap();
        }
        let values = (0..position.move_count().unwrap()).map(|index| {
            let mut next = position.clone();
            next.advance(index).unwrap();
            minimax(&mut next, player, depth - 1)
        });
        values
            .reduce(if position.mover() == player {
                f64::max
            } else {
                f64::min
            })
            .unwrap()
    }

    #[test]
    fn its_best_moves_are_those_of_plain_minimax() {
        for name in ["awale", "kalah"] {
            let game = Game::bundled(name).unwrap();
            let (mut position, mut agent) = (
                game.start(3).unwrap(),
                AlphaBeta::light(3, Heuristic::Material, seeded(1)),
            );
            while !position.is_over() && position.plies() < 60 {
                let value_after = |index| {
                    let mut next = position.clone();
                    next.advance(index).unwrap();
                    minimax(&mut next, position.mover(), 2)
                };
                let values: Vec<f64> = (0..position.clone().move_count().unwrap())
                    .map(value_after)
                    .collect();
                let is_best = |&index: &usize| values.iter().all(|&value| value <= values[index]);
                let mut found = agent.best_moves(&mut position).unwrap();
                found.sort_unstable();
                assert_eq!(
                    found,
                    (0..values.len()).filter(is_best).collect::<Vec<_>>(),
                    "{name}"
                );
                position.play_random().unwrap();
            }
        }
    }

    #[test]
    fn its_value_is_that_of_plain_minimax() {
        let mut random = seeded(2);
        for (name, depth, opening) in [
            ("tic-tac-toe", 6, 5),
            ("checkers", 4, 40),
            ("kalah", 4, 20),
            ("reversi", 3, 50),
        ] {
            let game = Game::bundled(name).unwrap();
            let mut position = game.start(0).unwrap();
            for ply in 0..opening {
                if position.is_over() {
                    break;
                }
                if ply % 4 == 0 {
                    let mut agent = AlphaBeta::new(depth, None, Heuristic::Material, seeded(ply));
                    let (mover, (_, value)) =
                        (position.mover(), agent.search(&mut position).unwrap());
                    assert_eq!(
                        value,
                        minimax(&mut position, mover, depth),
                        "{name}, ply {ply}"
                    );
                }
                let count = position.move_count().unwrap();
                position.advance(random.random_range(0..count)).unwrap();
            }
        }
    }
}
