//! Intervals for rates and means, and one that stays valid however early the sampling stops.

use serde::Serialize;

/// The normal deviate of a two-sided 95% interval.
const Z: f64 = 1.959_964;

/// Wilson's 95% interval for a rate.
pub(crate) fn rate_interval(successes: u64, trials: u64) -> [f64; 2] {
    share_interval(successes as f64, trials as f64)
}

/// The same where a trial may succeed in part, as in a drawn game. It is then wider than it need be.
pub(crate) fn share_interval(successes: f64, trials: f64) -> [f64; 2] {
    if trials == 0.0 {
        return [0.0, 1.0];
    }
    let spread = Z * (successes * (trials - successes) / trials + Z * Z / 4.0).sqrt();
    [-spread, spread].map(|spread| ((successes + Z * Z / 2.0 + spread) / (trials + Z * Z)).clamp(0.0, 1.0))
}

/// A running mean.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Mean {
    count: f64,
    sum: f64,
    sum_of_squares: f64,
}

impl Mean {
    pub(crate) fn add(&mut self, value: f64) {
        *self = Self {
            count: self.count + 1.0,
            sum: self.sum + value,
            sum_of_squares: self.sum_of_squares + value * value,
        };
    }

    /// `None` of no values.
    pub(crate) fn value(self) -> Option<f64> {
        (self.count > 0.0).then(|| self.sum / self.count)
    }

    /// Half the width of the 95% interval, by the normal approximation.
    pub(crate) fn margin(self) -> f64 {
        if self.count > 1.0 { Z * (self.variance() / self.count).sqrt() } else { 0.0 }
    }

    /// The standard deviation of the sample.
    pub(crate) fn deviation(self) -> f64 {
        if self.count > 1.0 { self.variance().sqrt() } else { 0.0 }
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

/// The steps into which the means from 0 to 1 are divided.
const GRID: usize = 1000;

/// The stakes tried against each mean, as shares of the most that could be staked without risking ruin.
const STAKES: [f64; 6] = [0.03, 0.06, 0.12, 0.25, 0.5, 0.9];

/// A confidence sequence for the mean of values from 0 to 1: the chance that it *ever* leaves out the true mean is at
/// most the error rate, so one may look after every game and stop at will.
///
/// For each candidate mean, gamblers bet that the values run above it, and others that they run below. Were it the true
/// mean, their average wealth would be a martingale, which by Ville's inequality ever reaches `1 / error` with a chance
/// of at most `error`. A candidate is ruled out when that happens.
#[derive(Clone, Debug)]
pub(crate) struct Evidence {
    error: f64,
    mean: Mean,
    /// For each candidate, the wealth of those who bet that the truth is higher, and of those who bet lower.
    wealth: Vec<[[f64; STAKES.len()]; 2]>,
    /// The highest candidate that the truth is known to be above, and the lowest that it is known to be below.
    bounds: [usize; 2],
}

impl Evidence {
    pub(crate) fn new(error: f64) -> Self {
        Self { error, mean: Mean::default(), wealth: vec![[[1.0; STAKES.len()]; 2]; GRID + 1], bounds: [0, GRID] }
    }

    pub(crate) fn add(&mut self, value: f64) {
        self.mean.add(value);
        // Each side has half of the error.
        let convincing = 2.0 / self.error * STAKES.len() as f64;
        for index in self.bounds[0] + 1..self.bounds[1] {
            let candidate = index as f64 / GRID as f64;
            let gains = [(value - candidate) / candidate, (candidate - value) / (1.0 - candidate)];
            for (side, gain) in gains.into_iter().enumerate() {
                let wealth = &mut self.wealth[index][side];
                wealth.iter_mut().zip(STAKES).for_each(|(wealth, stake)| *wealth *= 1.0 + stake * gain);
                if wealth.iter().sum::<f64>() >= convincing && (self.bounds[0] + 1..self.bounds[1]).contains(&index) {
                    self.bounds[side] = index;
                }
            }
        }
    }

    pub(crate) fn mean(&self) -> f64 {
        self.mean.value().unwrap_or(0.5)
    }

    pub(crate) fn deviation(&self) -> f64 {
        self.mean.deviation()
    }

    /// It is widened if need be to hold the mean so far, which an interval that only ever narrows may not.
    pub(crate) fn interval(&self) -> [f64; 2] {
        let [low, high] = self.bounds.map(|bound| bound as f64 / GRID as f64);
        [low.min(self.mean()), high.max(self.mean())]
    }
}

#[cfg(test)]
mod tests {
    use rand::rngs::Xoshiro256PlusPlus;
    use rand::{RngExt, SeedableRng};

    use super::*;

    #[test]
    fn wilsons_interval_solves_the_score_equation() {
        for bound in rate_interval(81, 263) {
            let deviate = (81.0 / 263.0 - bound).abs() / (bound * (1.0 - bound) / 263.0).sqrt();
            assert!((deviate - 1.96).abs() < 1e-3);
        }
    }

    #[test]
    fn looking_after_every_toss_rarely_rules_out_the_true_bias() {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(5);
        let (runs, error, bias) = (200, 0.2, 0.3);
        let mut misled = 0;
        for _ in 0..runs {
            let mut evidence = Evidence::new(error);
            (0..400).for_each(|_| evidence.add(f64::from(random.random_bool(bias))));
            let [low, high] = evidence.interval();
            assert!(high - low < 0.2);
            misled += u32::from(!(low..=high).contains(&bias));
        }
        assert!(f64::from(misled) <= error * f64::from(runs), "{misled}");
    }
}
