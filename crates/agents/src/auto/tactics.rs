//! Alpha-beta over an [`Evaluation`]: principal variation search with a transposition table, the history heuristic, late
//! move reductions and a quiescence search. A value is for the seat to move, in thousandths of log-odds.

use gdc_engine::{Keys, PlayError, Position, mix};
use rand::seq::SliceRandom;

use super::clock::Clock;
use super::evaluation::Evaluation;
use super::features::victim;
use super::past::Past;
use crate::agent::Random;

/// A win so many plies off is worth this less that number. No guess comes near it.
const WIN: i32 = 1_000_000;
const DECIDED: i32 = WIN - 1000;

const MAX_DEPTH: i32 = 64;

/// Forced moves cost no depth, so this bounds the recursion.
const MAX_PLIES: usize = 96;
const QUIESCENCE_PLIES: i32 = 8;

/// A player with so few moves, all captures or all within a turn, may not stand on the evaluation.
const FEW_MOVES: usize = 6;

const HISTORY_SLOTS: usize = 1 << 12;
const NODES_PER_LOOK: u64 = 16;

#[derive(Clone, Copy, Default)]
struct Entry {
    key: u64,
    value: i32,
    best: u16,
    depth: i8,
    /// -1 if the value is at most this, 1 if it is at least this, and 0 if it is exact.
    bound: i8,
}

/// What the deepest search found.
#[derive(Clone, Copy)]
pub(super) struct Finding {
    pub(super) best: usize,
    pub(super) value: i32,
    pub(super) depth: i32,
}

impl Finding {
    pub(super) fn is_decided(self) -> bool {
        self.value.abs() >= DECIDED
    }
}

/// What is kept from move to move.
pub(super) struct Tactics {
    keys: Keys,
    table: Vec<Entry>,
    history: Vec<i32>,
    /// The keys of the game's latest positions, in ascending order. To come back to one is taken for a draw.
    earlier: Vec<u64>,
}

enum Halt {
    OutOfTime,
    Fault(PlayError),
}

impl From<PlayError> for Halt {
    fn from(error: PlayError) -> Self {
        Self::Fault(error)
    }
}

/// One call on the search.
struct Search<'a> {
    kept: &'a mut Tactics,
    evaluation: &'a Evaluation,
    clock: &'a mut Clock,
    until: f64,
    position: Position,
    path: Vec<u64>,
    /// The moves of the positions on the path, each with its urgency.
    moves: Vec<(i32, u32)>,
}

/// The urgency of a capture is above this, and that of any other move below.
const CAPTURE: i32 = 1 << 28;

impl Tactics {
    /// The table suits so much work.
    pub(super) fn new(keys: Keys, work: u64) -> Self {
        Self {
            keys,
            table: vec![Entry::default(); work.clamp(1 << 8, 1 << 18).next_power_of_two() as usize],
            history: vec![0; HISTORY_SLOTS],
            earlier: Vec::new(),
        }
    }

    /// Notes the position in which it has to move.
    pub(super) fn arrive_at(&mut self, root: &Position, past: &mut Past) {
        self.earlier = past.latest(root, &self.keys).to_vec();
        self.earlier.push(self.keys.loose(root));
        self.earlier.sort_unstable();
        self.history.iter_mut().for_each(|merit| *merit /= 4);
    }

    fn search<'a>(
        &'a mut self,
        root: &Position,
        evaluation: &'a Evaluation,
        clock: &'a mut Clock,
        until: f64,
    ) -> Search<'a> {
        Search {
            kept: self,
            evaluation,
            clock,
            until,
            position: root.clone(),
            path: Vec::new(),
            moves: Vec::new(),
        }
    }

    /// Searches ever deeper, from where an earlier call left off, until the clock shows `until`.
    pub(super) fn deepen(
        &mut self,
        root: &mut Position,
        (evaluation, earlier): (&Evaluation, Option<Finding>),
        (clock, until): (&mut Clock, f64),
        random: &mut Random,
    ) -> Result<Finding, PlayError> {
        // The first of equally good moves is kept, so shuffling breaks ties evenly.
        let mut order: Vec<usize> = (0..root.move_count()?).collect();
        order.shuffle(random);
        let mut found = earlier.unwrap_or(Finding {
            best: order[0],
            value: 0,
            depth: 0,
        });
        let mut search = self.search(root, evaluation, clock, until);
        while found.depth < MAX_DEPTH && !found.is_decided() {
            let at = order
                .iter()
                .position(|&index| index == found.best)
                .unwrap_or(0);
            order[..=at].rotate_right(1);
            let outcome = search.pass(&order, &mut found);
            if search.settle(outcome)?.is_none() {
                break;
            }
        }
        Ok(found)
    }

    /// Whether a move is worth at least so much at the depth of a finding; `None` if the clock runs out first.
    pub(super) fn holds(
        &mut self,
        root: &Position,
        index: usize,
        (least, depth): (i32, i32),
        evaluation: &Evaluation,
        clock: &mut Clock,
    ) -> Result<Option<bool>, PlayError> {
        let mut search = self.search(root, evaluation, clock, 1.0);
        let value = search.after(index, depth - 1, least - 1, least, false);
        Ok(search.settle(value)?.map(|value| value >= least))
    }
}

impl Search<'_> {
    /// `None` if it was stopped by its own clock.
    fn settle<T>(&self, outcome: Result<T, Halt>) -> Result<Option<T>, PlayError> {
        match outcome {
            Ok(found) => Ok(Some(found)),
            Err(Halt::Fault(error)) if !(error.is_timeout() && self.clock.is_late()) => Err(error),
            Err(_) => Ok(None),
        }
    }

    /// Searches one ply deeper. The last best move comes first, so a better one stands even if the pass is cut short.
    fn pass(&mut self, order: &[usize], found: &mut Finding) -> Result<(), Halt> {
        let depth = found.depth;
        let mut best = self.after(order[0], depth, -WIN, WIN, false)?;
        for &index in &order[1..] {
            if self.after(index, depth, best, best + 1, false)? > best {
                let value = self.after(index, depth, best, WIN, false)?;
                if value > best {
                    (best, found.best) = (value, index);
                    // If the pass stops here, other moves are measured against this one.
                    found.value = found.value.max(value.min(DECIDED - 1));
                }
            }
        }
        (found.value, found.depth) = (best, depth + 1);
        Ok(())
    }

    /// The value of a move to the seat that makes it.
    fn after(
        &mut self,
        index: usize,
        depth: i32,
        alpha: i32,
        beta: i32,
        is_capture: bool,
    ) -> Result<i32, Halt> {
        self.clock.work += 1;
        if self.clock.work.is_multiple_of(NODES_PER_LOOK) && self.clock.used() >= self.until {
            return Err(Halt::OutOfTime);
        }
        let seat = self.position.seat_to_move();
        self.position.play(index)?;
        let value = if self.position.is_over() {
            let [own, other] =
                [seat, 3 - seat].map(|each| self.position.utility(self.position.player_in(each)));
            (WIN - 1 - self.path.len() as i32) * own.total_cmp(&other) as i32
        } else if self.position.seat_to_move() == seat {
            self.value(depth, alpha, beta, true, true)?
        } else {
            -self.value(depth, -beta, -alpha, is_capture, false)?
        };
        self.position.undo();
        Ok(value)
    }

    fn guess(&self) -> i32 {
        let value = (1000.0 * self.evaluation.log_odds(&self.position)) as i32;
        let value = value.clamp(-DECIDED / 2, DECIDED / 2);
        if self.position.seat_to_move() == 1 {
            value
        } else {
            -value
        }
    }

    /// Exact if it lies between `alpha` and `beta`, and otherwise a bound.
    fn value(
        &mut self,
        depth: i32,
        alpha: i32,
        beta: i32,
        is_lively: bool,
        is_mid_turn: bool,
    ) -> Result<i32, Halt> {
        if self.path.len() >= MAX_PLIES || depth <= -QUIESCENCE_PLIES {
            return Ok(self.guess());
        } else if depth <= 0 {
            return self.quiesce(depth, alpha, beta, is_lively, is_mid_turn);
        }
        let (key, ply) = (self.kept.keys.loose(&self.position), self.path.len() as i32);
        if !is_mid_turn
            && (self.path.contains(&key) || self.kept.earlier.binary_search(&key).is_ok())
        {
            return Ok(0);
        }
        // The table counts a win from the position, and the search from the root.
        let shifted =
            |value: i32, by: i32| value + by * value.signum() * i32::from(value.abs() >= DECIDED);
        let slot = key as usize & (self.kept.table.len() - 1);
        let known = Some(self.kept.table[slot]).filter(|entry| entry.key == key);
        if let Some(entry) = known.filter(|entry| i32::from(entry.depth) >= depth) {
            let value = shifted(entry.value, -ply);
            if entry.bound == 0
                || entry.bound > 0 && value >= beta
                || entry.bound < 0 && value <= alpha
            {
                return Ok(value);
            }
        }

        let first = self.list(known.map(|entry| entry.best.into()), false)?;
        let count = self.moves.len() - first;
        let below = depth - i32::from(count > 1);
        let (mut best, mut chosen) = (-WIN, 0);
        self.path.push(key);
        for nth in 0..count {
            let (urgency, index) = self.next_move(first + nth);
            let (is_capture, floor) = (urgency >= CAPTURE, alpha.max(best));
            let mut value = floor + 1;
            if nth >= 3 && depth >= 3 && !is_capture {
                let reduced = below - 1 - i32::from(nth >= 10 && depth >= 5);
                value = self.after(index, reduced, floor, floor + 1, false)?;
            }
            if value > floor && nth > 0 && floor + 1 < beta {
                value = self.after(index, below, floor, floor + 1, is_capture)?;
            }
            if value > floor {
                value = self.after(index, below, floor, beta, is_capture)?;
            }
            if value > best {
                (best, chosen) = (value, index);
            }
            let merit = self.history_slot(index);
            let merit = &mut self.kept.history[merit];
            *merit = (*merit + if best >= beta { depth * depth } else { -1 })
                .clamp(-CAPTURE / 2, CAPTURE / 2);
            if best >= beta {
                break;
            }
        }
        self.path.pop();
        self.moves.truncate(first);
        self.kept.table[slot] = Entry {
            key,
            value: shifted(best, ply),
            best: chosen as u16,
            depth: depth as i8,
            bound: i8::from(best >= beta) - i8::from(best <= alpha),
        };
        Ok(best)
    }

    /// Plays out the captures, and the rest of a turn, so that no exchange is judged half way.
    fn quiesce(
        &mut self,
        depth: i32,
        alpha: i32,
        beta: i32,
        is_lively: bool,
        is_mid_turn: bool,
    ) -> Result<i32, Halt> {
        let standing = self.guess();
        if !is_mid_turn && (!self.evaluation.has_exchanges || !is_lively && standing >= beta) {
            return Ok(standing);
        }
        let count = self.position.move_count()?;
        let is_bound_to_go_on = is_mid_turn && count <= FEW_MOVES;
        let first = self.list(None, !is_bound_to_go_on)?;
        let listed = self.moves.len() - first;
        let mut best = if listed == count && count <= FEW_MOVES {
            -WIN
        } else {
            standing
        };
        self.path.push(0);
        // Further in, only the richest captures are worth their time.
        for nth in 0..listed.min(if best == -WIN || depth == 0 {
            FEW_MOVES
        } else {
            2
        }) {
            if best >= beta {
                break;
            }
            let (_, index) = self.next_move(first + nth);
            best = best.max(self.after(index, depth - 1, alpha.max(best), beta, true)?);
        }
        self.path.pop();
        self.moves.truncate(first);
        Ok(best)
    }

    fn history_slot(&self, index: usize) -> usize {
        mix(self.position.sites_key(index), self.position.mover() as u64) as usize % HISTORY_SLOTS
    }

    /// Adds the moves, or only the captures, to those of the path, and tells where they begin.
    fn list(&mut self, favourite: Option<usize>, only_captures: bool) -> Result<usize, Halt> {
        let (first, count) = (self.moves.len(), self.position.move_count()?);
        for index in 0..count {
            let taken = self
                .evaluation
                .has_exchanges
                .then(|| victim(&self.position, index))
                .flatten();
            let gain = taken.map_or(0.0, |place| self.evaluation.worth_at(&self.position, place));
            let urgency = match gain > 0.0 {
                _ if favourite == Some(index) => i32::MAX,
                true => CAPTURE + (1000.0 * gain.min(100.0)) as i32,
                false if only_captures => continue,
                false => self.kept.history[self.history_slot(index)],
            };
            self.moves.push((urgency, index as u32));
        }
        Ok(first)
    }

    /// Brings the most urgent of the moves from here on to this place. Most positions need only the first.
    fn next_move(&mut self, at: usize) -> (i32, usize) {
        let mut best = at;
        for other in at + 1..self.moves.len() {
            if self.moves[other].0 > self.moves[best].0 {
                best = other;
            }
        }
        self.moves.swap(at, best);
        (self.moves[at].0, self.moves[at].1 as usize)
    }
}
