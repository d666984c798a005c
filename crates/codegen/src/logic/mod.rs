//! Two quick ways to run a game's [`Logic`]: one position by what has changed, and many random games at once.

mod lanes;
mod propagator;

use std::cell::RefCell;
use std::sync::{Arc, Weak};

use gdc_ir::Origin;
use gdc_ir::logic::{Logic, Wire};
use gdc_runtime::kernels::logic as plain;
pub use lanes::{Finish, Lanes};

use self::propagator::Propagator;
use crate::Machine;

thread_local! {
    /// A propagator is as large as its net and can go on from any position, so a thread's positions share one for each game.
    static PROPAGATORS: RefCell<Vec<(Weak<Logic>, Propagator)>> = const { RefCell::new(Vec::new()) };
}

fn with_propagator<T>(logic: &Arc<Logic>, ask: impl FnOnce(&mut Propagator) -> T) -> T {
    PROPAGATORS.with_borrow_mut(|all| {
        let index = all
            .iter()
            .position(|(own, _)| own.as_ptr() == Arc::as_ptr(logic))
            .unwrap_or_else(|| {
                all.retain(|(own, _)| own.strong_count() > 0);
                all.push((Arc::downgrade(logic), Propagator::new(logic)));
                all.len() - 1
            });
        ask(&mut all[index].1)
    })
}

impl Machine<'_> {
    /// Whether a wire of the game's logic holds that does not depend on the moves.
    pub fn holds(&self, wire: Wire) -> bool {
        self.schema
            .logic
            .as_ref()
            .is_some_and(|logic| match self.rules.closures() {
                Some(_) => with_propagator(logic, |propagator| {
                    propagator.holds(logic, &self.state, wire)
                }),
                None => plain::holds(logic, &self.state, wire),
            })
    }

    /// The numbers of the legal moves of the role with this index.
    pub fn legal(&mut self, role: usize) -> Vec<i32> {
        let first = self.numbers.len();
        match (&self.schema.logic, self.rules.closures()) {
            (Some(logic), None) => self.numbers.extend(plain::legal(logic, &self.state, role)),
            _ => self.push_legal(role),
        }
        self.numbers.split_off(first)
    }

    pub(crate) fn push_legal(&mut self, role: usize) {
        if let Some(logic) = &self.schema.logic {
            with_propagator(logic, |propagator| {
                propagator.legal(logic, &self.state, role, &mut self.numbers)
            });
        }
    }

    pub(crate) fn advance(&mut self, origin: Option<Origin>) {
        if let Some(logic) = &self.schema.logic {
            with_propagator(logic, |propagator| {
                let next = propagator.next(logic, &self.state);
                plain::remember(self.schema, logic, &mut self.state, next);
            });
            self.spend(plain::steps(logic), origin);
        }
    }
}
