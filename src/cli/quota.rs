//! Handing out numbered trials to any number of threads, until enough are played or the time is up.

use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use indicatif::ProgressBar;

use super::output;

/// Batches grow until they take this long, so that watching the clock costs nothing.
const BATCH: Duration = Duration::from_millis(10);

/// A game that is under way when the time is up may go on for this long.
const GRACE: Duration = Duration::from_millis(100);

pub(super) struct Quota {
    next: AtomicU64,
    trials: u64,
    time: Option<Duration>,
    began: Instant,
    bar: ProgressBar,
}

impl Quota {
    /// So many trials, or with a `time` as many as fit in it.
    pub(super) fn new(trials: u64, time: Option<Duration>) -> Self {
        let bar = output::progress(time.map_or(trials, |time| time.as_secs()), "Playing");
        let trials = if time.is_some() { u64::MAX } else { trials };
        Self {
            next: AtomicU64::new(0),
            trials,
            time,
            began: Instant::now(),
            bar,
        }
    }

    /// When any game that is still going must be given up.
    pub(super) fn deadline(&self) -> Option<Instant> {
        self.began.checked_add(self.time?.saturating_add(GRACE))
    }

    /// Has `play` take batches, the first of this `size`. They go out in order, so when a failure stops every thread,
    /// each earlier trial has been given to one of them.
    pub(super) fn work<E>(
        &self,
        mut size: u64,
        mut play: impl FnMut(Range<u64>) -> Result<(), E>,
    ) -> Result<(), E> {
        while let Some(numbers) = self.take(size) {
            let (batch, end) = (Instant::now(), numbers.end);
            play(numbers).inspect_err(|_| self.next.store(u64::MAX, Relaxed))?;
            size *= if batch.elapsed() < BATCH { 2 } else { 1 };
            self.bar
                .set_position(self.time.map_or(end, |_| self.began.elapsed().as_secs()));
        }
        Ok(())
    }

    fn take(&self, size: u64) -> Option<Range<u64>> {
        let is_late = self.time.is_some_and(|time| self.began.elapsed() >= time);
        let end = |first: u64| first.saturating_add(size).min(self.trials);
        let advance = |first| (first == 0 || (first < self.trials && !is_late)).then(|| end(first));
        self.next
            .fetch_update(Relaxed, Relaxed, advance)
            .ok()
            .map(|first| first..end(first))
    }
}
