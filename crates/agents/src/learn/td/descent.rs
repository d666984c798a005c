//! Moving weights so that the hyperbolic tangent of their sum comes closer to some targets.

use rand::seq::SliceRandom;

use crate::agent::Random;

/// So many samples make one step.
const BATCH: usize = 64;

/// Few samples are gone through again until they have made so many steps, but at most so many times.
const MIN_STEPS: usize = 200;
const MAX_EPOCHS: usize = 8;

/// The pull of a single site's weight towards 0. It leaves to material all that a piece is worth wherever it stands.
const LOCAL_PULL: f32 = 0.01;

/// A feature of the whole board is seen in every position, so it can bear so many times the step.
const GENERAL_HASTE: f32 = 3.0;

/// How slowly the mean and the mean square of a gradient forget.
const MEMORY: [f32; 2] = [0.9, 0.99];

pub(super) struct Sample {
    /// Each feature at most once, with its value.
    features: Vec<(usize, f32)>,
    pub(super) target: f32,
}

impl Sample {
    /// From amounts that add up to the value of each feature.
    pub(super) fn new(mut features: Vec<(usize, f32)>) -> Self {
        features.sort_by_key(|&(feature, _)| feature);
        let total = |run: &[(usize, f32)]| (run[0].0, run.iter().map(|part| part.1).sum());
        Self {
            features: features.chunk_by(|a, b| a.0 == b.0).map(total).collect(),
            target: 0.0,
        }
    }
}

/// Descends the cross-entropy by Adam, whose steps suit rare and common features alike. Gives the standard deviation of
/// each feature.
pub(super) fn descend(
    weights: &mut [f32],
    mut samples: Vec<Sample>,
    step: f32,
    is_local: impl Fn(usize) -> bool,
    random: &mut Random,
) -> Vec<f32> {
    let (size, share) = (weights.len(), 1.0 / samples.len().max(1) as f64);
    let (mut means, mut squares) = (vec![0.0; size], vec![0.0; size]);
    for &(feature, value) in samples.iter().flat_map(|sample| &sample.features) {
        means[feature] += share * f64::from(value);
        squares[feature] += share * f64::from(value).powi(2);
    }
    let haste = |feature| {
        if is_local(feature) {
            1.0
        } else {
            GENERAL_HASTE
        }
    };
    // A feature with large values, such as a score, takes small steps.
    let steps: Vec<f32> = (0..size)
        .map(|at| step * haste(at) / squares[at].sqrt().max(1.0) as f32)
        .collect();

    let (mut gradient, mut drift, mut power) = (vec![0.0; size], vec![0.0; size], vec![0.0; size]);
    let mut unfilled = [1.0; 2];
    for _ in 0..(MIN_STEPS * BATCH)
        .div_ceil(samples.len().max(1))
        .min(MAX_EPOCHS)
    {
        samples.shuffle(random);
        for batch in samples.chunks(BATCH) {
            (0..size).for_each(|at| {
                gradient[at] = if is_local(at) {
                    LOCAL_PULL * weights[at]
                } else {
                    0.0
                }
            });
            for Sample { features, target } in batch {
                let sum: f32 = features
                    .iter()
                    .map(|&(feature, value)| weights[feature] * value)
                    .sum();
                let error = (sum.tanh() - target) / BATCH as f32;
                features
                    .iter()
                    .for_each(|&(feature, value)| gradient[feature] += error * value);
            }
            unfilled = [0, 1].map(|moment| unfilled[moment] * MEMORY[moment]);
            for at in 0..size {
                drift[at] += (1.0 - MEMORY[0]) * (gradient[at] - drift[at]);
                power[at] += (1.0 - MEMORY[1]) * (gradient[at].powi(2) - power[at]);
                let typical = f32::sqrt(power[at] / (1.0 - unfilled[1])) + 1e-3;
                weights[at] -= steps[at] * drift[at] / (1.0 - unfilled[0]) / typical;
            }
        }
    }
    means
        .iter()
        .zip(squares)
        .map(|(mean, square)| (square - mean * mean).max(0.0).sqrt() as f32)
        .collect()
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::agent::seeded;

    #[test]
    fn it_recovers_the_weights_behind_its_targets() {
        let mut random = seeded(1);
        let sample = |_| {
            let (small, large) = (
                random.random_range(-1.0..1.0f32),
                random.random_range(-10.0..10.0),
            );
            Sample {
                target: (0.8 * small - 0.1 * large).tanh(),
                ..Sample::new(vec![(0, small), (1, large)])
            }
        };
        let (samples, mut weights) = ((0..20_000).map(sample).collect(), [0.0; 2]);
        let spreads = descend(&mut weights, samples, 0.01, |_| false, &mut random);
        assert!(
            (weights[0] - 0.8).abs() < 0.02 && (weights[1] + 0.1).abs() < 0.005,
            "{weights:?}"
        );
        // A uniform variable's deviation is its half-width over the root of 3.
        assert!((spreads[1] - 5.77).abs() < 0.1, "{spreads:?}");
    }
}
