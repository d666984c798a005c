//! Means and rates of the results of games, with their intervals.

use serde::Serialize;

/// The normal deviate of a two-sided 95% interval.
pub const Z: f64 = 1.959_964;

/// Wilson's 95% interval for a rate.
pub fn rate_interval(successes: u64, trials: u64) -> [f64; 2] {
    share_interval(successes as f64, trials as f64)
}

/// The same where a trial may succeed in part, as in a drawn game. It is then wider than it need be.
pub(crate) fn share_interval(successes: f64, trials: f64) -> [f64; 2] {
    if trials == 0.0 {
        return [0.0, 1.0];
    }
    let spread = Z * (successes * (trials - successes) / trials + Z * Z / 4.0).sqrt();
    [-spread, spread]
        .map(|spread| ((successes + Z * Z / 2.0 + spread) / (trials + Z * Z)).clamp(0.0, 1.0))
}

/// A running mean.
#[derive(Clone, Copy, Debug, Default)]
pub struct Mean {
    count: f64,
    sum: f64,
    sum_of_squares: f64,
}

impl Mean {
    pub fn add(&mut self, value: f64) {
        *self = Self {
            count: self.count + 1.0,
            sum: self.sum + value,
            sum_of_squares: self.sum_of_squares + value * value,
        };
    }

    /// `None` of no values.
    pub fn value(self) -> Option<f64> {
        (self.count > 0.0).then(|| self.sum / self.count)
    }

    /// Half the width of the 95% interval, by the normal approximation.
    pub fn margin(self) -> f64 {
        if self.count > 1.0 {
            Z * (self.variance() / self.count).sqrt()
        } else {
            0.0
        }
    }

    /// The standard deviation of the sample.
    pub fn deviation(self) -> f64 {
        if self.count > 1.0 {
            self.variance().sqrt()
        } else {
            0.0
        }
    }

    fn variance(self) -> f64 {
        ((self.sum_of_squares - self.sum * self.sum / self.count) / (self.count - 1.0)).max(0.0)
    }
}

impl FromIterator<f64> for Mean {
    fn from_iter<I: IntoIterator<Item = f64>>(values: I) -> Self {
        let mut mean = Self::default();
        values.into_iter().for_each(|value| mean.add(value));
        mean
    }
}

impl Serialize for Mean {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.value().serialize(serializer)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wilsons_interval_solves_the_score_equation() {
        for bound in rate_interval(81, 263) {
            let deviate = (81.0 / 263.0 - bound).abs() / (bound * (1.0 - bound) / 263.0).sqrt();
            assert!((deviate - 1.96).abs() < 1e-3);
        }
    }
}
