//! Logistic regression with a normal prior on each weight.

use nalgebra::{DMatrix, DVector};

const MAX_ITERATIONS: usize = 40;

/// It stops when a step would add less than this to the logarithm of the likelihood.
const CONVERGED: f64 = 1e-6;

pub struct Observation {
    pub features: Vec<f64>,
    /// From 0 to 1.
    pub outcome: f64,
    /// How many observations it counts for.
    pub weight: f64,
}

#[derive(Clone, Copy, Debug)]
pub struct Prior {
    pub mean: f64,
    pub deviation: f64,
}

pub struct Fit {
    pub weights: Vec<f64>,
    /// Of the logarithm of the posterior, negated. Its inverse is about the weights' covariance.
    curvature: Vec<Vec<f64>>,
}

pub fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

pub fn sigmoid(log_odds: f64) -> f64 {
    1.0 / (1.0 + (-log_odds).exp())
}

impl Fit {
    /// The likeliest weights, by Newton's method.
    pub fn new(observations: &[Observation], priors: &[Prior]) -> Self {
        let size = priors.len();
        let (mut weights, mut curvature) = (vec![0.0; size], Vec::new());
        for _ in 0..MAX_ITERATIONS {
            let mut slope = vec![0.0; size];
            curvature = vec![vec![0.0; size]; size];
            for (at, prior) in priors.iter().enumerate() {
                curvature[at][at] = prior.deviation.powi(-2);
                slope[at] = (prior.mean - weights[at]) * curvature[at][at];
            }
            for each in observations {
                let expected = sigmoid(dot(&weights, &each.features));
                let spread = each.weight * expected * (1.0 - expected);
                for (at, &down) in each.features.iter().enumerate() {
                    if down != 0.0 {
                        slope[at] += each.weight * (each.outcome - expected) * down;
                        let row = curvature[at].iter_mut().zip(&each.features);
                        row.for_each(|(cell, across)| *cell += spread * down * across);
                    }
                }
            }
            let step = solve(curvature.clone(), slope.clone());
            (0..size).for_each(|at| weights[at] += step[at]);
            if dot(&step, &slope) < CONVERGED {
                break;
            }
        }
        Self { weights, curvature }
    }

    /// The covariance of each weight with a weighted sum of them all.
    pub fn covariance_with(&self, sum: Vec<f64>) -> Vec<f64> {
        solve(self.curvature.clone(), sum)
    }
}

/// Solves a linear system whose matrix is positive definite, and so has an inverse.
pub(crate) fn solve(matrix: Vec<Vec<f64>>, right: Vec<f64>) -> Vec<f64> {
    let size = right.len();
    // A tournament of one agent has no unknowns, and nalgebra cannot take that.
    if size == 0 {
        return right;
    }
    let matrix = DMatrix::from_row_iterator(size, size, matrix.into_iter().flatten());
    let solution = matrix.lu().solve(&DVector::from_vec(right));
    solution.map_or(vec![0.0; size], |solution| solution.data.into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn two_groups_get_their_log_odds_and_woolfs_variance() {
        // 30 of 40 succeed without the feature, and 10 of 50 with it.
        let group = |feature, successes: f64, trials| Observation {
            features: vec![1.0, feature],
            outcome: successes / trials,
            weight: trials,
        };
        let flat = Prior {
            mean: 0.0,
            deviation: 1e6,
        };
        let fit = Fit::new(
            &[group(0.0, 30.0, 40.0), group(1.0, 10.0, 50.0)],
            &[flat; 2],
        );
        let variance = fit.covariance_with(vec![0.0, 1.0])[1];
        let woolf = 1.0 / 30.0 + 1.0 / 10.0 + 1.0 / 10.0 + 1.0 / 40.0;
        assert!((fit.weights[0] - 3f64.ln()).abs() < 1e-6);
        assert!((fit.weights[1] + 12f64.ln()).abs() < 1e-6 && (variance - woolf).abs() < 1e-3);
    }
}
