//! Alpha-beta: principal variation search with a transposition table, killer moves, the history heuristic, late
//! move reductions and a quiescence search. A value is for the seat to move, in thousandths of log-odds.

use std::cmp::Ordering;

use gdc_engine::schema::Features;
use gdc_engine::{Keys, PlayError, Position, mix};
use rand::seq::SliceRandom;

use super::clock::Clock;
use super::features::victim;
use super::judge::Judge;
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

/// Where pieces are placed to make a line, only so many of the most threatening moves are searched: at the root, and below.
const WIDTHS: [usize; 2] = [20, 8];

const HISTORY_SLOTS: usize = 1 << 12;
const NODES_PER_LOOK: u64 = 16;

#[derive(Clone, Copy, Default)]
struct Entry {
    /// The half of the key that does not choose its slot.
    check: u32,
    value: i32,
    best: u16,
    depth: i8,
    /// A guess from an earlier move was judged with other aims.
    age: u16,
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

    pub(super) fn is_won(self) -> bool {
        self.value >= DECIDED
    }

    /// The least value of a move that is not much worse. In a lost game, that is one which holds out nearly as long.
    pub(super) fn less(self, slack: i32) -> i32 {
        match self.is_decided() {
            true => self.value - (WIN + self.value) / 4,
            false => self.value - slack,
        }
    }
}

/// What is kept from move to move.
pub(super) struct Tactics {
    keys: Keys,
    table: Vec<Entry>,
    history: Vec<i32>,
    /// How many moves it has been asked for.
    age: u16,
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
struct Search<'a, 'e> {
    kept: &'a mut Tactics,
    judge: &'a mut Judge<'e>,
    clock: &'a mut Clock,
    until: f64,
    position: Position,
    path: Vec<u64>,
    /// The moves of the positions on the path, each with its urgency.
    moves: Vec<(i32, u32)>,
    /// By ply, the history slot of the last quiet move that was good enough there.
    killers: [usize; MAX_PLIES],
    is_selective: bool,
}

/// The urgency of a capture is above this, and that of any other move below.
const CAPTURE: i32 = 1 << 28;
const KILLER: i32 = CAPTURE - 1;

/// The value to a seat of log-odds for the first.
fn for_seat(seat: usize, log_odds: f32) -> i32 {
    let value = ((1000.0 * log_odds) as i32).clamp(-DECIDED / 2, DECIDED / 2);
    if seat == 1 { value } else { -value }
}

impl Tactics {
    /// The table suits so much work.
    pub(super) fn new(keys: Keys, work: u64) -> Self {
        Self {
            keys,
            table: vec![Entry::default(); work.clamp(1 << 8, 1 << 18).next_power_of_two() as usize],
            history: vec![0; HISTORY_SLOTS],
            age: 0,
            earlier: Vec::new(),
        }
    }

    /// Notes the position in which it has to move.
    pub(super) fn arrive_at(&mut self, root: &Position, past: &mut Past) {
        self.earlier = past.latest(root, &self.keys).to_vec();
        self.earlier.push(self.keys.loose(root));
        self.earlier.sort_unstable();
        self.age = self.age.wrapping_add(1);
        self.history.iter_mut().for_each(|merit| *merit /= 4);
    }

    fn search<'a, 'e>(
        &'a mut self,
        root: &Position,
        judge: &'a mut Judge<'e>,
        clock: &'a mut Clock,
        until: f64,
    ) -> Search<'a, 'e> {
        Search {
            kept: self,
            is_selective: judge.evaluation.lines_win && judge.evaluation.is_placing,
            judge,
            clock,
            until,
            position: root.clone(),
            path: Vec::new(),
            moves: Vec::new(),
            killers: [usize::MAX; MAX_PLIES],
        }
    }

    /// Searches ever deeper until the clock shows `until`. Each move has its bonus added, unless it decides the game.
    pub(super) fn deepen(
        &mut self,
        root: &Position,
        bonuses: &[i32],
        judge: &mut Judge,
        (clock, until): (&mut Clock, f64),
        random: &mut Random,
    ) -> Result<Finding, PlayError> {
        // The first of equally good moves is kept, so shuffling breaks ties evenly.
        let mut order: Vec<usize> = (0..bonuses.len()).collect();
        order.shuffle(random);
        order.sort_by_key(|&index| -bonuses[index]);
        let mut search = self.search(root, judge, clock, until);
        if search.is_selective {
            order.sort_by_cached_key(|&index| -search.threats_of(index));
            order.truncate(WIDTHS[0]);
        }
        let mut found = Finding {
            best: order[0],
            value: 0,
            depth: 0,
        };
        while found.depth < MAX_DEPTH && !found.is_decided() {
            let at = order
                .iter()
                .position(|&index| index == found.best)
                .unwrap_or(0);
            order[..=at].rotate_right(1);
            let outcome = search.pass(&order, bonuses, &mut found);
            if search.settle(outcome)?.is_none() {
                break;
            }
        }
        Ok(found)
    }

    /// Searches a move to the end of the game, and compares its result with a draw. `None` if the clock shows `until` first.
    pub(super) fn outcome(
        &mut self,
        root: &Position,
        index: usize,
        judge: &mut Judge,
        (clock, until): (&mut Clock, f64),
    ) -> Result<Option<Ordering>, PlayError> {
        let mut search = self.search(root, judge, clock, until);
        let value = search.after(index, MAX_DEPTH, -DECIDED, DECIDED, false);
        Ok(search.settle(value)?.map(|value| (value / DECIDED).cmp(&0)))
    }

    /// Whether a move is worth at least so much at the depth of a finding; `None` if the clock runs out first.
    pub(super) fn holds(
        &mut self,
        root: &Position,
        index: usize,
        (least, depth): (i32, i32),
        judge: &mut Judge,
        clock: &mut Clock,
    ) -> Result<Option<bool>, PlayError> {
        let mut search = self.search(root, judge, clock, 1.0);
        let value = search.after(index, depth - 1, least - 1, least, false);
        Ok(search.settle(value)?.map(|value| value >= least))
    }
}

impl Search<'_, '_> {
    /// `None` if it was stopped by its own clock.
    fn settle<T>(&self, outcome: Result<T, Halt>) -> Result<Option<T>, PlayError> {
        match outcome {
            Ok(found) => Ok(Some(found)),
            Err(Halt::Fault(error)) if !(error.is_timeout() && self.clock.is_late()) => Err(error),
            Err(_) => Ok(None),
        }
    }

    /// Searches one ply deeper. The last best move comes first, so a better one stands even if the pass is cut short.
    fn pass(&mut self, order: &[usize], bonuses: &[i32], found: &mut Finding) -> Result<(), Halt> {
        let plus = |value: i32, bonus| value + if value.abs() < DECIDED { bonus } else { 0 };
        let depth = found.depth;
        let mut best = plus(
            self.after(order[0], depth, -WIN, WIN, false)?,
            bonuses[order[0]],
        );
        for &index in &order[1..] {
            let floor = plus(best, -bonuses[index]);
            if self.after(index, depth, floor, floor + 1, false)? > floor {
                let value = self.after(index, depth, floor, WIN, false)?;
                if value > floor {
                    (best, found.best) = (plus(value, bonuses[index]), index);
                    // If the pass stops here, other moves are measured against this one.
                    found.value = found.value.max(best.min(DECIDED - 1));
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
            match own.total_cmp(&other) as i32 {
                0 => for_seat(seat, self.judge.draw),
                sign => sign * (WIN - 1 - self.path.len() as i32),
            }
        } else if self.position.seat_to_move() == seat {
            self.value(depth, alpha, beta, true, true)?
        } else {
            -self.value(depth, -beta, -alpha, is_capture, false)?
        };
        self.position.undo();
        Ok(value)
    }

    fn guess(&mut self) -> i32 {
        let log_odds = self.judge.log_odds(&self.position);
        for_seat(self.position.seat_to_move(), log_odds)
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
            return Ok(for_seat(self.position.seat_to_move(), self.judge.draw));
        }
        // The table counts a win from the position, and the search from the root.
        let shifted =
            |value: i32, by: i32| value + by * value.signum() * i32::from(value.abs() >= DECIDED);
        let timed = match self.position.schema().has(Features::COUNTS_PLIES) {
            true => mix(key, self.position.plies() as u64),
            false => key,
        };
        let (slot, check) = (
            timed as usize & (self.kept.table.len() - 1),
            (timed >> 32) as u32,
        );
        let known = Some(self.kept.table[slot]).filter(|entry| entry.check == check);
        let age = self.kept.age;
        let is_sound = |entry: &Entry| {
            let is_proved =
                entry.value.abs() >= DECIDED && entry.value * i32::from(entry.bound) >= 0;
            is_proved || i32::from(entry.depth) >= depth && entry.age == age
        };
        if let Some(entry) = known.filter(is_sound) {
            let value = shifted(entry.value, -ply);
            if entry.bound == 0
                || entry.bound > 0 && value >= beta
                || entry.bound < 0 && value <= alpha
            {
                return Ok(value);
            }
        }

        let first = self.list(known.map(|entry| entry.best.into()), false)?;
        let mut count = self.moves.len() - first;
        if self.is_selective {
            count = count.min(WIDTHS[1]);
        }
        let below = depth - i32::from(count > 1);
        let (mut best, mut chosen) = (-WIN, 0);
        self.path.push(key);
        for nth in 0..count {
            let (urgency, index) = self.next_move(first + nth);
            let (is_capture, floor) = (urgency >= CAPTURE, alpha.max(best));
            let mut value = floor + 1;
            if nth >= 3 && (3..MAX_DEPTH / 2).contains(&depth) && !is_capture {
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
            let slot = self.history_slot(index);
            let merit = &mut self.kept.history[slot];
            *merit = (*merit + if best >= beta { depth * depth } else { -1 })
                .clamp(-CAPTURE / 2, CAPTURE / 2);
            if best >= beta {
                if !is_capture {
                    self.killers[ply as usize] = slot;
                }
                break;
            }
        }
        self.path.pop();
        self.moves.truncate(first);
        self.kept.table[slot] = Entry {
            check,
            value: shifted(best, ply),
            best: chosen as u16,
            depth: depth as i8,
            age,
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
        if !is_mid_turn && (!self.judge.evaluation.has_exchanges || !is_lively && standing >= beta)
        {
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

    /// Of a counted move.
    fn threats_of(&mut self, index: usize) -> i32 {
        let [_, to] = self.position.listed_move(index).sites;
        let side = usize::from(self.position.mover() == 2);
        // A move to no site, such as a swap, is always tried.
        usize::try_from(to).map_or(KILLER, |to| {
            let shape = self.judge.shape_of(&self.position);
            shape.threats_at(to, side).min(KILLER)
        })
    }

    /// Adds the moves, or only the captures, to those of the path, and tells where they begin.
    fn list(&mut self, favourite: Option<usize>, only_captures: bool) -> Result<usize, Halt> {
        let (first, count) = (self.moves.len(), self.position.move_count()?);
        let (evaluation, killer) = (self.judge.evaluation, self.killers[self.path.len()]);
        for index in 0..count {
            let taken = evaluation
                .has_exchanges
                .then(|| victim(&self.position, index));
            let worth = |place| evaluation.worth_at(&self.position, place);
            let gain = taken.flatten().map_or(0.0, worth);
            let urgency = match gain > 0.0 {
                _ if favourite == Some(index) => i32::MAX,
                true => CAPTURE + (1000.0 * gain.min(100.0)) as i32,
                false if only_captures => continue,
                false if self.is_selective => self.threats_of(index),
                false => match self.history_slot(index) {
                    slot if slot == killer => KILLER,
                    slot => self.kept.history[slot],
                },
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
