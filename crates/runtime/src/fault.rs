//! What stops a game, and the limits that every way of running a program keeps to.

use std::sync::Arc;
use std::sync::atomic::{AtomicI64, Ordering::Relaxed};
use std::time::Instant;

use gdc_ir::Origin;

/// How deeply functions may call each other.
pub const MAX_DEPTH: u32 = 400;

/// The most items of a list, and the most moves or actions that are listed at once.
pub const MAX_ITEMS: usize = 4_000_000;

/// A rule could not be carried out.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    /// That of the innermost node that has one.
    pub origin: Option<Origin>,
    pub message: String,
    /// The rule did nothing wrong, but the [`Budget`] ran out.
    pub is_timeout: bool,
}

impl Fault {
    pub fn new(origin: Option<Origin>, message: impl Into<String>) -> Self {
        Self {
            origin,
            message: message.into(),
            is_timeout: false,
        }
    }

    pub fn timeout(origin: Option<Origin>) -> Self {
        Self {
            is_timeout: true,
            ..Self::new(origin, "the time or the work allowed ran out in this rule")
        }
    }
}

pub(crate) type Outcome<T = crate::Value> = Result<T, Box<Fault>>;

#[cold]
pub(crate) fn fault<T>(message: impl Into<String>) -> Outcome<T> {
    Err(Box::new(Fault::new(None, message)))
}

/// Time and steps that a position shares with all its copies.
#[derive(Debug)]
pub struct Budget {
    deadline: Option<Instant>,
    steps: AtomicI64,
    /// A budget that this one is part of.
    outer: Option<Arc<Budget>>,
}

impl Budget {
    pub fn new(
        deadline: Option<Instant>,
        steps: Option<u64>,
        outer: Option<Arc<Self>>,
    ) -> Arc<Self> {
        let steps = steps
            .and_then(|steps| i64::try_from(steps).ok())
            .unwrap_or(i64::MAX);
        Arc::new(Self {
            deadline,
            steps: steps.into(),
            outer,
        })
    }

    /// Spends some steps, and tells whether any time and steps are left.
    pub fn charge(&self, steps: i64) -> bool {
        let has_steps = self.steps.fetch_sub(steps, Relaxed) > steps;
        let is_late = self
            .deadline
            .is_some_and(|deadline| Instant::now() >= deadline);
        self.outer.as_ref().is_none_or(|outer| outer.charge(steps)) && has_steps && !is_late
    }
}
