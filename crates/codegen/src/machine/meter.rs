//! Limits on time, work and memory, which hold in the middle of a ply.
//!
//! A step is about one turn of a loop that could take long, or one call. Closures and native code count the same steps.
//! After a fault no such loop runs, so the ply soon ends, with any values that are within their bounds.

use gdc_ir::Origin;
use gdc_runtime::{Fault, MAX_ITEMS};

use super::Machine;

/// How many steps one ply may take.
const FUEL: i64 = 100_000_000;

/// How many all the plies of one game may take.
const STEPS_OF_A_GAME: i64 = 2_000_000_000;

/// The clock and the size of the position are looked at once in so many steps.
const AUDIT_PERIOD: i64 = 1 << 14;

/// What listing or playing a move counts for, besides its loops.
pub(crate) const STEPS_OF_A_PLY: i64 = 256;

/// Work on a shorter list is not counted.
pub(crate) const LONG_LIST: usize = 64;

/// How many numbers of long lists one ply may go through, and after how many the clock is looked at.
const ITEMS_OF_A_PLY: usize = 2_000_000_000;
const ITEMS_OF_AN_AUDIT: usize = 1 << 18;

/// The most pieces in one stack, so that a level always fits in an `i16`.
const MAX_HEIGHT: usize = 30_000;

/// The most pieces under the tops of stacks and values in remembered lists, together.
const MAX_STORED: usize = 1_000_000;

#[derive(Clone, Debug, Default)]
pub(crate) struct Meter {
    /// The steps until the next audit, of the `period` that was allowed at the last.
    pub(crate) left: i64,
    period: i64,
    /// All the steps before that audit, and those that came before this ply, to within a period.
    audited: i64,
    before_ply: i64,
    pub(crate) plies: i64,
    audited_plies: i64,
    /// The numbers of long lists that the ply of this number has gone through. Back ends differ in that.
    items: (i64, usize),
}

impl Meter {
    fn steps(&self) -> i64 {
        self.audited + self.period - self.left
    }
}

impl Machine<'_> {
    /// Pays for the steps of a loop, and tells whether it may run.
    #[inline(always)]
    pub(crate) fn spend(&mut self, steps: usize, origin: Option<Origin>) -> bool {
        self.meter.left -= steps as i64;
        self.meter.left > 0 || self.audit(origin)
    }

    /// Begins a ply, and tells whether no rule has failed.
    #[inline(always)]
    pub(crate) fn refuel(&mut self) -> bool {
        self.meter.plies += 1;
        self.spend(STEPS_OF_A_PLY as usize, None)
    }

    /// Pays for going through a list, and tells whether that may be done.
    #[inline(always)]
    pub(crate) fn spend_on_list(&mut self, length: usize, origin: Option<Origin>) -> bool {
        length < LONG_LIST || self.spend_on_long_list(length, origin)
    }

    #[cold]
    fn spend_on_long_list(&mut self, length: usize, origin: Option<Origin>) -> bool {
        let before = if self.meter.items.0 == self.meter.plies {
            self.meter.items.1
        } else {
            0
        };
        self.meter.items = (self.meter.plies, before + length);
        if before / ITEMS_OF_AN_AUDIT != self.meter.items.1 / ITEMS_OF_AN_AUDIT {
            if self.budget.as_ref().is_some_and(|budget| !budget.charge(0)) {
                self.halt(Fault::timeout(origin));
            } else if let Some(message) = self.excess() {
                self.fail(origin, message);
            }
        }
        self.fault.is_none()
    }

    /// Leaves a fresh machine only so many steps.
    pub(crate) fn limit_steps(&mut self, steps: i64) {
        self.meter.before_ply = self.meter.steps() + steps - FUEL;
        self.meter.items.1 = ITEMS_OF_A_PLY.saturating_sub(8 * steps as usize);
    }

    /// The steps of all the loops that this machine has run, as a measure of work that does not depend on the clock.
    pub fn effort(&self) -> u64 {
        (self.meter.steps() - self.meter.plies * STEPS_OF_A_PLY) as u64
    }

    /// Stops the game, unless an earlier fault has.
    #[cold]
    pub(crate) fn fail(&mut self, origin: Option<Origin>, message: impl Into<String>) {
        self.halt(Fault::new(origin, message));
    }

    #[cold]
    pub(crate) fn halt(&mut self, fault: Fault) {
        self.fault.get_or_insert_with(|| Box::new(fault));
        self.audit_soon();
    }

    #[inline]
    pub(crate) fn has_failed(&self) -> bool {
        self.fault.is_some()
    }

    /// The first fault since the last call, if there was one. The position is then fit only to be overwritten.
    #[inline]
    pub fn take_fault(&mut self) -> Result<(), Box<Fault>> {
        self.fault.take().map_or(Ok(()), Err)
    }

    /// Has the next step look at the clock. A search that makes a fresh copy for each move would otherwise never.
    pub fn audit_soon(&mut self) {
        self.meter.period -= std::mem::take(&mut self.meter.left);
    }

    #[cold]
    pub(crate) fn audit(&mut self, origin: Option<Origin>) -> bool {
        let spent = self.meter.period - self.meter.left;
        self.meter = Meter {
            left: 0,
            period: 0,
            audited: self.meter.steps(),
            ..self.meter
        };
        if std::mem::replace(&mut self.meter.audited_plies, self.meter.plies) != self.meter.plies {
            self.meter.before_ply = self.meter.audited;
        }
        self.steps_so_far += spent;
        if self.fault.is_some() {
            return false;
        } else if self
            .budget
            .as_ref()
            .is_some_and(|budget| !budget.charge(spent))
        {
            self.halt(Fault::timeout(origin));
            return false;
        }
        match self.excess() {
            None => (self.meter.left, self.meter.period) = (AUDIT_PERIOD, AUDIT_PERIOD),
            // Where there is no rule to blame, the next loop that runs is, if one does soon.
            Some(_) if origin.is_none() && self.pardons < 100 => self.pardons += 1,
            Some(message) => self.fail(origin, message),
        }
        self.fault.is_none()
    }

    /// The limit that has been passed, in words.
    fn excess(&self) -> Option<String> {
        let (height, stored) = self.state.bulk();
        let listed = [
            self.listing.moves.len(),
            self.listing.actions.len() / 4,
            self.recording.len(),
            self.held.len(),
        ];
        let items = if self.meter.items.0 == self.meter.plies {
            self.meter.items.1
        } else {
            0
        };
        Some(
            if self.meter.audited - self.meter.before_ply > FUEL || items > ITEMS_OF_A_PLY {
                "this rule takes too many steps; it may never finish".to_owned()
            } else if listed.into_iter().any(|count| count > MAX_ITEMS) {
                "this rule gives too many moves".to_owned()
            } else if self.numbers.len() > 4 * MAX_ITEMS {
                format!("this rule makes a list of more than {MAX_ITEMS} numbers")
            } else if height > MAX_HEIGHT {
                format!("a stack has grown past {MAX_HEIGHT} pieces in this rule")
            } else if stored > MAX_STORED {
                format!(
                    "the stacks and remembered values have grown past {MAX_STORED} items in this rule"
                )
            } else if self.steps_so_far > STEPS_OF_A_GAME {
                format!(
                    "one game has taken more than {STEPS_OF_A_GAME} steps, the last of them in this rule"
                )
            } else {
                return None;
            },
        )
    }
}
