//! The tests that find a value and its best moves, each by proof-number search on all threads.
//!
//! Proof numbers find a short win in a long game. To prove a whole game in which all moves look alike, it is several times
//! quicker to see each move through, as alpha-beta does. So the steps of a test are shared between the two.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use gdc_engine::{Keys, Position};
use rayon::prelude::*;

use super::analysis::{Bounds, Stop};
use super::budget::Meter;
use super::ordering::{self, Ordering};
use super::proof::{Shared, Status, Test, Worker};
use super::scoring::Scoring;

/// A search that is over in so many steps needs no order for its moves.
const PLAIN_STEPS: u64 = 20_000;

/// The deep search gets most of the steps where random games are no longer than this, and otherwise few.
const SHORT_GAME: usize = 50;

/// It uses one thread for so many steps, so that a small game always gets the same line of play.
const SOLITARY_STEPS: u64 = 1_000_000;

/// How far a question has got.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Answer<T> {
    Proved(T),
    /// It rests on a repetition or on the limit on length, which only the whole graph can weigh.
    Circular,
    /// The steps that it was given ran out.
    Paused,
}

pub(super) struct Search<'a> {
    shared: Shared<'a>,
    workers: Vec<Worker>,
    /// Those tested so far. A test's number is its place here.
    tests: Vec<(f32, bool)>,
    /// How many eighths of a test's steps the deep search gets; `None` until the search has proved long.
    deep_eighths: Option<u64>,
}

/// By way of the shortest decimal, as the engine widens a payoff.
pub(super) fn widened(value: f32) -> f64 {
    value.to_string().parse().unwrap_or(value.into())
}

impl<'a> Search<'a> {
    pub(super) fn new(keys: &'a Keys, scoring: &'a Scoring, meter: &'a Meter<'a>) -> Self {
        let search = Self {
            shared: Shared::new(keys, scoring, meter),
            workers: (0..meter.budget.threads.max(1)).map(Worker::new).collect(),
            tests: Vec::new(),
            deep_eighths: None,
        };
        search.limit_to(meter.budget.memory);
        search
    }

    pub(super) fn limit_to(&self, bytes: usize) {
        // The rest is for the threads' stacks, and for a shard while it grows.
        self.shared.table.limit_to(bytes / 8 * 7);
    }

    pub(super) fn bytes(&self) -> usize {
        self.shared.table.bytes()
    }

    pub(super) fn met_cycle(&self) -> bool {
        self.shared.met_cycle.load(Relaxed)
    }

    /// All that has been proved of a position's value.
    pub(super) fn bounds(&mut self, position: &Position) -> Result<Bounds, Stop> {
        Ok(self
            .known(position)?
            .bounds
            .map(|bound| widened(bound.value)))
    }

    fn known(&mut self, position: &Position) -> Result<Status, Stop> {
        let test = self.test(self.shared.scoring.draw as f32, false);
        self.shared.status(position, test)
    }

    /// Narrows the bounds by halves until they meet. Each test gets `steps`.
    pub(super) fn value(&mut self, root: &Position, steps: u64) -> Result<Answer<f32>, Stop> {
        let draw = self.shared.scoring.draw as f32;
        // It also takes in what repetitions suggest, so that a win is still looked for when a draw is in doubt.
        let mut window = [f32::NEG_INFINITY, f32::INFINITY];
        // They are kept here too, since a full table may drop the root between two tests.
        let [mut low, mut high] = window;
        loop {
            let [least, most] = self.known(root)?.bounds;
            (low, high) = (low.max(least.value), high.min(most.value));
            window = [window[0].max(low), window[1].min(high)];
            let threshold = match window {
                _ if low == high => return Ok(Answer::Proved(low)),
                [low, high] if low >= high => return Ok(Answer::Circular),
                [f32::NEG_INFINITY, f32::INFINITY] => draw,
                [f32::NEG_INFINITY, high] => high,
                [low, f32::INFINITY] => low.next_up(),
                [low, high] => low.midpoint(high).max(low.next_up()),
            };
            match self.reaches(root, threshold, steps)? {
                Answer::Proved(true) => low = threshold,
                Answer::Proved(false) => high = threshold.next_down(),
                Answer::Paused => return Ok(Answer::Paused),
                Answer::Circular if draw >= threshold => window[0] = draw,
                Answer::Circular => window[1] = draw,
            }
        }
    }

    /// Whether a move keeps the value that its position is proved to have.
    pub(super) fn keeps(
        &mut self,
        position: &Position,
        index: usize,
        value: f32,
        steps: u64,
    ) -> Result<Answer<bool>, Stop> {
        let mut next = position.clone();
        next.advance(index)?;
        let is_first = position.seat_to_move() == 1;
        let threshold = if is_first { value } else { value.next_up() };
        Ok(match self.reaches(&next, threshold, steps)? {
            Answer::Proved(reaches) => Answer::Proved(reaches == is_first),
            open => open,
        })
    }

    /// Best play from a position of this value: the quickest win that has been proved, against the longest defence.
    pub(super) fn line(&mut self, root: &Position, value: f32) -> Result<Vec<String>, Stop> {
        let (mut position, mut line) = (root.clone(), Vec::new());
        let mut seen = vec![self.shared.keys.exact(root)];
        while !position.is_over() {
            let mut best = self.best_known(&mut position, value)?;
            // The table may have had to drop the last of the proof.
            for index in 0..position.move_count()? {
                if best.is_none()
                    && self.keeps(&position, index, value, SOLITARY_STEPS)? == Answer::Proved(true)
                {
                    best = Some(index);
                }
            }
            let Some(index) = best else { break };
            line.push(position.move_text(index));
            position.advance(index)?;
            let key = self.shared.keys.exact(&position);
            if seen.contains(&key) {
                break;
            }
            seen.push(key);
        }
        Ok(line)
    }

    fn best_known(&mut self, position: &mut Position, value: f32) -> Result<Option<usize>, Stop> {
        let (side, mut best) = (position.seat_to_move() - 1, None);
        let sign = if side == 0 { 1.0 } else { -1.0 };
        let is_winning = sign * value > sign * self.shared.scoring.draw as f32;
        for index in 0..position.move_count()? {
            position.play(index)?;
            let bounds = self.known(position)?.bounds;
            position.undo();
            let length = match is_winning {
                true => i32::from(bounds[side].height),
                false => -i32::from(bounds[1 - side].height),
            };
            if sign * bounds[side].value >= sign * value
                && best.is_none_or(|(least, _)| length < least)
            {
                best = Some((length, index));
            }
        }
        Ok(best.map(|(_, index)| index))
    }

    fn test(&mut self, threshold: f32, is_deep: bool) -> Test {
        let known = self
            .tests
            .iter()
            .position(|&each| each == (threshold, is_deep));
        let number = known.unwrap_or_else(|| {
            self.tests.push((threshold, is_deep));
            self.tests.len() - 1
        });
        Test {
            number: number as u16,
            threshold,
            is_deep,
        }
    }

    /// Whether the first seat can force at least this value.
    fn reaches(
        &mut self,
        root: &Position,
        threshold: f32,
        steps: u64,
    ) -> Result<Answer<bool>, Stop> {
        let [shallow, deep] = [false, true].map(|is_deep| self.test(threshold, is_deep));
        let deep_steps = steps / 8 * self.plan(root)?;
        match self.attempt(root, shallow, steps - deep_steps)? {
            Answer::Paused if deep_steps > 0 => {
                Ok(match self.attempt(root, deep, deep_steps)? {
                    // It has only wandered among positions that recur.
                    Answer::Circular => Answer::Paused,
                    answer => answer,
                })
            }
            answer => Ok(answer),
        }
    }

    fn attempt(&mut self, root: &Position, test: Test, steps: u64) -> Result<Answer<bool>, Stop> {
        let threshold = test.threshold;
        let verdict = |status: Status| match status.bounds.map(|bound| bound.value) {
            [low, _] if low >= threshold => Answer::Proved(true),
            [_, high] if high < threshold => Answer::Proved(false),
            _ if status.winner().is_some() => Answer::Circular,
            _ => Answer::Paused,
        };
        let until = self.shared.meter.spent().saturating_add(steps);
        if let known @ Answer::Proved(_) = verdict(self.shared.status(root, test)?) {
            return Ok(known);
        } else if root.plies_before_limit() == 0 {
            return Ok(Answer::Circular);
        }
        self.run(root, test, until).map(verdict)
    }

    /// Gives the deep search's eighths. Among positions that recur, it would get nowhere.
    fn plan(&mut self, root: &Position) -> Result<u64, Stop> {
        if self.deep_eighths.is_none() && self.shared.meter.spent() >= PLAIN_STEPS {
            let Ordering { merits, length } = Ordering::new(root);
            self.shared.meter.spend(ordering::PLIES as u64)?;
            self.shared.merits = merits;
            self.deep_eighths = Some(if length <= SHORT_GAME { 7 } else { 2 });
        }
        Ok(self.deep_eighths.filter(|_| !self.met_cycle()).unwrap_or(0))
    }

    fn run(&mut self, root: &Position, test: Test, until: u64) -> Result<Status, Stop> {
        let shared = &self.shared;
        if self.workers.len() == 1 || shared.meter.spent() < SOLITARY_STEPS {
            return self.workers[0].run(shared, root, test, until, None);
        }
        let done = AtomicBool::new(false);
        let run = |worker: &mut Worker| worker.run(shared, root, test, until, Some(&done));
        let statuses: Result<Vec<Status>, Stop> = self.workers.par_iter_mut().map(run).collect();
        let settled = statuses?.into_iter().find(|each| each.winner().is_some());
        settled.map_or_else(|| shared.status(root, test), Ok)
    }
}

#[cfg(test)]
mod tests {
    use super::super::Budget;
    use super::super::tests::{bundled, minimax};
    use super::*;

    #[test]
    fn either_search_finds_the_value_even_with_a_tiny_table() {
        let game = bundled("tic-tac-toe");
        let (keys, scoring) = (Keys::new(&game), Scoring::new(&game));
        let meter = Meter::new(&Budget::of_steps(u64::MAX), None);
        for (deep_eighths, bytes) in [(0, 1 << 20), (8, 1 << 20), (0, 0), (8, 0)] {
            let mut search = Search::new(&keys, &scoring, &meter);
            search.limit_to(bytes);
            search.deep_eighths = Some(deep_eighths);
            for opening in 0..9 * 8 {
                let mut position = game.start(0).unwrap();
                position.advance(opening / 8).unwrap();
                position.advance(opening % 8).unwrap();
                let expected = Answer::Proved(minimax(&mut position.clone()) as f32);
                assert!(
                    search
                        .value(&position, 1 << 30)
                        .is_ok_and(|found| found == expected)
                );
            }
        }
    }
}
