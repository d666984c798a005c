//! An interval for a mean that stays valid however early the sampling stops.

use gdc_agents::statistics::Mean;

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
pub struct Evidence {
    error: f64,
    mean: Mean,
    /// For each candidate, the wealth of those who bet that the truth is higher, and of those who bet lower.
    wealth: Vec<[[f64; STAKES.len()]; 2]>,
    /// The highest candidate that the truth is known to be above, and the lowest that it is known to be below.
    bounds: [usize; 2],
}

impl Evidence {
    pub fn new(error: f64) -> Self {
        Self {
            error,
            mean: Mean::default(),
            wealth: vec![[[1.0; STAKES.len()]; 2]; GRID + 1],
            bounds: [0, GRID],
        }
    }

    pub fn add(&mut self, value: f64) {
        self.mean.add(value);
        // Each side has half of the error.
        let convincing = 2.0 / self.error * STAKES.len() as f64;
        for index in self.bounds[0] + 1..self.bounds[1] {
            let candidate = index as f64 / GRID as f64;
            let gains = [
                (value - candidate) / candidate,
                (candidate - value) / (1.0 - candidate),
            ];
            for (side, gain) in gains.into_iter().enumerate() {
                let wealth = &mut self.wealth[index][side];
                wealth
                    .iter_mut()
                    .zip(STAKES)
                    .for_each(|(wealth, stake)| *wealth *= 1.0 + stake * gain);
                if wealth.iter().sum::<f64>() >= convincing
                    && (self.bounds[0] + 1..self.bounds[1]).contains(&index)
                {
                    self.bounds[side] = index;
                }
            }
        }
    }

    pub fn mean(&self) -> f64 {
        self.mean.value().unwrap_or(0.5)
    }

    pub fn deviation(&self) -> f64 {
        self.mean.deviation()
    }

    /// It is widened if need be to hold the mean so far, which an interval that only ever narrows may not.
    pub fn interval(&self) -> [f64; 2] {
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
