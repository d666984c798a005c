//! Fisher's linear discriminant.

use super::Example;
use crate::regression::solve;

/// Added to each variance, since a feature may never vary or may be a sum of others.
const RIDGE: f64 = 1e-3;

/// The weights of `size` features, of which the first is the constant 1: the difference of the classes' means, divided
/// by the covariance within them. The sum is 0 half way between the means, and estimates the log-odds of the classes.
pub(super) fn discriminant(examples: &[&Example], size: usize) -> Vec<f32> {
    let class = |example: &Example| usize::from(example.value > 0.0);
    let (mut counts, mut means) = ([0.0; 2], [vec![0.0; size], vec![0.0; size]]);
    for example in examples {
        counts[class(example)] += 1.0;
        means[class(example)]
            .iter_mut()
            .zip(&example.features)
            .for_each(|(sum, &value)| *sum += f64::from(value));
    }
    if counts.contains(&0.0) {
        return vec![0.0; size];
    }
    means
        .iter_mut()
        .zip(counts)
        .for_each(|(mean, count)| mean.iter_mut().for_each(|sum| *sum /= count));

    let (mut covariance, mut offset) = (vec![vec![0.0; size]; size], vec![0.0; size]);
    for example in examples {
        (0..size).for_each(|at| {
            offset[at] = f64::from(example.features[at]) - means[class(example)][at]
        });
        for (row, down) in covariance.iter_mut().zip(&offset) {
            row.iter_mut()
                .zip(&offset)
                .for_each(|(cell, across)| *cell += down * across);
        }
    }
    for (at, row) in covariance.iter_mut().enumerate() {
        row.iter_mut()
            .for_each(|cell| *cell /= examples.len() as f64);
        row[at] += RIDGE;
    }
    let mut weights = solve(
        covariance,
        (0..size).map(|at| means[1][at] - means[0][at]).collect(),
    );
    weights[0] = -(1..size)
        .map(|at| weights[at] * (means[0][at] + means[1][at]) / 2.0)
        .sum::<f64>();
    weights.into_iter().map(|weight| weight as f32).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_allows_for_the_covariance_within_classes() {
        // The covariance is [[1, 1], [1, 2]], whose inverse is [[2, -1], [-1, 1]]. The means are (0, 0) and (3, 1), so
        // the weights are (5, -2), and the sum is 6.5 at the midpoint.
        let cloud = [[1.0, 2.0], [1.0, 0.0], [-1.0, 0.0], [-1.0, -2.0]];
        let classes = cloud.map(|[x, y]| {
            [
                Example::at(&[x, y], -1.0),
                Example::at(&[x + 3.0, y + 1.0], 1.0),
            ]
        });
        let weights = discriminant(&classes.iter().flatten().collect::<Vec<_>>(), 3);
        assert!(
            weights
                .iter()
                .zip([-6.5, 5.0, -2.0])
                .all(|(found, wanted)| (found - wanted).abs() < 0.02),
            "{weights:?}"
        );
    }
}
