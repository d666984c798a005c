//! An agent's search, on a thread of its own so that the page is answered meanwhile.

use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::Sender;

use gdc_agents::{Strategy, Table};
use gdc_engine::{Budget, Position};

use super::protocol::Event;
use crate::cli::STACK_BYTES;

static SEARCHES: AtomicU64 = AtomicU64::new(0);

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Purpose {
    Move,
    HurriedMove,
    Hint,
}

/// Dropping it stops the search.
pub(super) struct Search {
    pub(super) number: u64,
    pub(super) purpose: Purpose,
    budget: Arc<Budget>,
}

impl Search {
    /// Its choice comes as an [`Event::Thought`].
    pub(super) fn start(
        purpose: Purpose,
        strategy: Strategy,
        mut position: Position,
        seed: u64,
        events: Sender<Event>,
    ) -> io::Result<Self> {
        let number = SEARCHES.fetch_add(1, Ordering::Relaxed);
        let budget = Budget::new(None, None, None);
        position.set_budget(Some(Arc::clone(&budget)));
        let think = move || {
            // The roll is made first, so that the agent chooses under the one that counts.
            let listed = position.move_count();
            let chosen = listed.and_then(|_| Table::of([&strategy], seed).choose(&mut position));
            events.send(Event::Thought(number, chosen)).ok();
        };
        std::thread::Builder::new()
            .stack_size(STACK_BYTES)
            .spawn(think)?;
        Ok(Self {
            number,
            purpose,
            budget,
        })
    }
}

impl Drop for Search {
    fn drop(&mut self) {
        self.budget.charge(i64::MAX);
    }
}
