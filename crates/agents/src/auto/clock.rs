//! How much of a move's allowance has been used, in work or in time.

use std::time::{Duration, Instant};

/// A unit of work is about one position of alpha-beta.
pub(super) struct Clock {
    began: Instant,
    time: Option<Duration>,
    allowed: u64,
    pub(super) work: u64,
}

impl Clock {
    pub(super) fn new(began: Instant, time: Option<Duration>, allowed: u64) -> Self {
        Self {
            began,
            time,
            allowed,
            work: 0,
        }
    }

    /// From 0 to 1: the share of the work or of the time, whichever is greater.
    pub(super) fn used(&self) -> f64 {
        let of_time = |time| self.began.elapsed().div_duration_f64(time);
        (self.work as f64 / self.allowed as f64).max(self.time.map_or(0.0, of_time))
    }

    pub(super) fn is_late(&self) -> bool {
        self.time.is_some_and(|time| self.began.elapsed() >= time)
    }
}
