//! The limits on the solver, and its count of what it has used.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Instant;

use gdc_engine::{Game, Position};

use super::Unsolved;

/// How many of the engine's steps a move may take on average. Only rules with very long loops come near it.
const ENGINE_STEPS: u64 = 1000;

/// A move costs one more step for every so many before it.
const PLIES_PER_STEP: u64 = 32;

const STEPS_PER_REPORT: u64 = 1 << 16;

/// Hears from time to time what is being done, which is empty if that has not changed, and the steps so far.
pub type Progress<'a> = &'a (dyn Fn(&str, u64) + Sync);

/// How far the solver may go.
#[derive(Clone, Copy, Debug)]
pub struct Budget {
    /// A step is about one move played. On one thread, the same number gives the same answer on any machine.
    pub steps: u64,
    pub deadline: Option<Instant>,
    /// In bytes.
    pub memory: usize,
    /// How many of the threads of the present pool to use.
    pub threads: usize,
}

impl Budget {
    /// One thread, no deadline and 256 MiB.
    pub fn of_steps(steps: u64) -> Self {
        Self {
            steps,
            deadline: None,
            memory: 256 << 20,
            threads: 1,
        }
    }
}

/// A budget that threads draw on together.
pub(super) struct Meter<'a> {
    pub(super) budget: Budget,
    spent: AtomicU64,
    within_moves: Arc<gdc_engine::Budget>,
    progress: Option<Progress<'a>>,
}

impl<'a> Meter<'a> {
    pub(super) fn new(budget: &Budget, progress: Option<Progress<'a>>) -> Self {
        let steps = budget.steps.saturating_mul(ENGINE_STEPS);
        Self {
            budget: *budget,
            spent: AtomicU64::new(0),
            within_moves: gdc_engine::Budget::new(budget.deadline, Some(steps), None),
            progress,
        }
    }

    /// The engine's own limit, which holds in the middle of a move.
    pub(super) fn within_moves(&self) -> Arc<gdc_engine::Budget> {
        Arc::clone(&self.within_moves)
    }

    pub(super) fn spent(&self) -> u64 {
        self.spent.load(Relaxed)
    }

    pub(super) fn left(&self) -> u64 {
        self.budget.steps.saturating_sub(self.spent())
    }

    /// It reads the clock, so steps are best spent some hundreds at a time.
    pub(super) fn spend(&self, steps: u64) -> Result<(), Unsolved> {
        let before = self.spent.fetch_add(steps, Relaxed);
        if before / STEPS_PER_REPORT != (before + steps) / STEPS_PER_REPORT {
            self.report("");
        }
        let is_late = |deadline| Instant::now() >= deadline;
        if before + steps > self.budget.steps || self.budget.deadline.is_some_and(is_late) {
            return Err(Unsolved::Time);
        }
        Ok(())
    }

    /// Says what is being done now; with no words, that the same goes on.
    pub(super) fn report(&self, doing: &str) {
        if let Some(progress) = self.progress {
            progress(doing, self.spent());
        }
    }

    /// How many whole positions fit in a quarter of the memory.
    pub(super) fn most_positions(&self, game: &Game) -> usize {
        self.budget.memory / 4 / position_bytes(game)
    }
}

/// What a move costs. Copying a position, hashing its history and looking for a repetition all slow as a game goes on.
pub(super) fn steps_of_move(position: &Position) -> u64 {
    1 + position.plies() as u64 / PLIES_PER_STEP
}

/// About what a position takes with its moves listed, less its history.
pub(super) fn position_bytes(game: &Game) -> usize {
    let schema = game.schema();
    6000 + 200 * schema.layout.places() + 4 * schema.registers.len()
}
