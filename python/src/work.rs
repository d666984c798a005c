//! Where rules run: on a stack that is deep enough, and for long work without the GIL and until Ctrl-C.

use std::cell::RefCell;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

use corosensei::stack::DefaultStack;
use gdc::engine::Budget;
use pyo3::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::failure::{Failure, Outcome};

/// Room for rules that nest to the limit, which Python's threads lack. Only the pages that are used cost memory.
const STACK_BYTES: usize = 32 << 20;

/// How long Ctrl-C may go unnoticed.
const PATIENCE: Duration = Duration::from_millis(50);

const MAX_THREADS: usize = 1024;

thread_local!(static STACK: RefCell<Option<DefaultStack>> = const { RefCell::new(None) });

/// For work of about one move. It must not call Python.
#[inline]
pub(crate) fn briefly<T>(work: impl FnOnce() -> Outcome<T>) -> Outcome<T> {
    STACK.with_borrow_mut(|stack| {
        let stack = match stack {
            Some(stack) => stack,
            None => stack.insert(DefaultStack::new(STACK_BYTES).map_err(Failure::system)?),
        };
        corosensei::on_stack(stack, work)
    })
}

/// For work that can pause. It is called, with the time at which to pause, until it says that it is done.
pub(crate) fn in_slices(
    py: Python,
    mut work: impl FnMut(Instant) -> Outcome<bool> + Send,
) -> PyResult<()> {
    while !py.detach(|| briefly(|| work(Instant::now() + PATIENCE)))? {
        py.check_signals()?;
    }
    Ok(())
}

/// With `None`, a thread for each core. No pool is shared, since a forked process would have none of its threads.
pub(crate) fn pool(threads: Option<usize>) -> Outcome<ThreadPool> {
    if threads.is_some_and(|threads| !(1..=MAX_THREADS).contains(&threads)) {
        return Err(Failure::invalid(format!(
            "threads must be from 1 to {MAX_THREADS}"
        )));
    }
    let builder = ThreadPoolBuilder::new().num_threads(threads.unwrap_or(0));
    (builder.stack_size(STACK_BYTES).build()).map_err(Failure::system)
}

/// For work that cannot pause. Ctrl-C spends the budget that it is given, and does not wait for it to notice.
pub(crate) fn interruptibly<T: Send + 'static>(
    py: Python,
    threads: Option<usize>,
    work: impl FnOnce(Arc<Budget>) -> Outcome<T> + Send + 'static,
) -> PyResult<T> {
    let (pool, budget) = (pool(threads)?, Budget::new(None, None, None));
    let ((sender, mut receiver), shared) = (mpsc::channel(), Arc::clone(&budget));
    pool.spawn(move || _ = sender.send(catch_unwind(AssertUnwindSafe(|| work(shared)))));
    loop {
        let waiting = &mut receiver;
        if let Ok(outcome) = py.detach(move || waiting.recv_timeout(PATIENCE)) {
            return Ok(outcome.unwrap_or_else(|panic| resume_unwind(panic))?);
        }
        py.check_signals()
            .inspect_err(|_| _ = budget.charge(i64::MAX))?;
    }
}

/// Fails once Ctrl-C has spent the budget.
pub(crate) fn go_on(budget: &Budget) -> Outcome<()> {
    (budget.charge(0).then_some(())).ok_or_else(|| Failure::system("interrupted"))
}

/// The seed, or one that differs at every call.
pub(crate) fn or_fresh(seed: Option<u64>) -> u64 {
    use std::hash::{BuildHasher, RandomState};
    // A forked process inherits the hasher's keys.
    seed.unwrap_or_else(|| RandomState::new().hash_one(Instant::now()))
}
