//! Limits on time, work and memory, which hold in the middle of a ply.

use std::sync::Arc;
use std::sync::atomic::{AtomicI64, Ordering::Relaxed};
use std::time::Instant;

use super::{Fault, Machine};
use crate::source::Span;

/// How many steps of unbounded loops and searches one ply may take.
pub(super) const FUEL: i64 = 50_000_000;

/// How many all the plies of one game may take.
const STEPS_OF_A_GAME: i64 = 500_000_000;

/// The clock and the size of the position are looked at once in so many steps.
const AUDIT_PERIOD: i64 = 1 << 14;

/// What listing or playing a move counts for, besides its loops.
const STEPS_OF_A_PLY: i64 = 256;

/// The most pieces in one stack, so that a level always fits in an `i16`.
const MAX_HEIGHT: usize = 30_000;

/// The most pieces under the tops of stacks and values in remembered lists, together.
const MAX_ITEMS: usize = 1_000_000;

/// Time and steps that a position shares with all its copies.
#[derive(Debug)]
pub(crate) struct Budget {
    deadline: Option<Instant>,
    steps: AtomicI64,
    /// A budget that this one is part of.
    outer: Option<Arc<Budget>>,
}

impl Budget {
    pub(crate) fn new(deadline: Option<Instant>, steps: Option<u64>, outer: Option<Arc<Self>>) -> Arc<Self> {
        let steps = steps.and_then(|steps| i64::try_from(steps).ok()).unwrap_or(i64::MAX);
        Arc::new(Self { deadline, steps: steps.into(), outer })
    }

    /// Spends some steps, and tells whether any time and steps are left.
    pub(crate) fn charge(&self, steps: i64) -> bool {
        let has_steps = self.steps.fetch_sub(steps, Relaxed) > steps;
        let is_late = self.deadline.is_some_and(|deadline| Instant::now() >= deadline);
        self.outer.as_ref().is_none_or(|outer| outer.charge(steps)) && has_steps && !is_late
    }
}

impl Machine<'_> {
    /// Pays for `steps` of a loop whose length the author controls, and tells whether it may go on.
    #[inline]
    pub(crate) fn spend(&mut self, steps: i64, span: Span) -> bool {
        self.fuel -= steps.max(0);
        if self.fuel <= self.audit_at {
            self.audit(span);
        }
        self.fuel > 0
    }

    /// Refills the allowance of steps, and tells whether no rule has failed.
    #[inline]
    pub(crate) fn refuel(&mut self) -> bool {
        self.audit_at += FUEL - self.fuel + STEPS_OF_A_PLY;
        self.fuel = FUEL;
        if self.audit_at >= FUEL {
            self.audit(Span::NONE);
            self.fuel = FUEL;
        }
        self.fault.is_none()
    }

    /// The first fault since the last call, if there was one. Also refills the allowance of steps.
    #[inline]
    pub(crate) fn take_fault(&mut self) -> Result<(), Box<Fault>> {
        self.effort += (FUEL - self.fuel) as u64;
        if self.refuel() { Ok(()) } else { self.fault.take().map_or(Ok(()), Err) }
    }

    /// Has the next step look at the clock. A search that makes a fresh copy for each move would otherwise never.
    pub(crate) fn audit_soon(&mut self) {
        (self.audit_at, self.audit_period) = (self.fuel, 0);
    }

    #[cold]
    fn audit(&mut self, span: Span) {
        let spent = self.audit_period + self.audit_at - self.fuel;
        self.audit_period = AUDIT_PERIOD.min(self.fuel.max(0));
        self.audit_at = self.fuel.max(0) - self.audit_period;
        if self.fuel <= 0 {
            self.fail(span, "this rule takes too many steps; it may never finish");
        }
        if self.fault.is_some() {
            return;
        }
        let spent = if self.asking.for_a_table { 0 } else { spent };
        self.steps_so_far += spent;
        if self.budget.as_ref().is_some_and(|budget| !budget.charge(spent)) {
            let message = "the time or the work allowed ran out in this rule".to_owned();
            (self.fault, self.fuel) = (Some(Box::new(Fault { span, message, is_timeout: true })), 0);
            return;
        }
        let message = match self.state.bulk() {
            (height, _) if height > MAX_HEIGHT => format!("a stack has grown past {MAX_HEIGHT} pieces in this rule"),
            (_, items) if items > MAX_ITEMS => {
                format!("the stacks and remembered values have grown past {MAX_ITEMS} items in this rule")
            }
            _ if self.steps_so_far > STEPS_OF_A_GAME => {
                format!("one game has taken more than {STEPS_OF_A_GAME} steps, the last of them in this rule")
            }
            _ => return,
        };
        // Between plies there is no rule to blame, so the next loop that runs is.
        if span.is_none() { self.audit_soon() } else { self.fail(span, message) }
    }
}
