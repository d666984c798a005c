//! Classical multidimensional scaling: points on a plane whose distances are close to the games'.

use gdc_engine::mix;

use crate::distance::Matrix;

const MAX_ROUNDS: usize = 300;

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

fn centre(values: &mut [f64]) {
    let mean = values.iter().sum::<f64>() / values.len() as f64;
    values.iter_mut().for_each(|value| *value -= mean);
}

/// Multiplies a centred vector by the doubly centred matrix of squared distances, without ever storing that matrix.
fn gram_times(matrix: &Matrix, vector: &[f64]) -> Vec<f64> {
    let mut product = vec![0.0; vector.len()];
    for (a, row) in matrix.upper_rows() {
        for (b, &distance) in (a + 1..).zip(row) {
            let entry = -0.5 * f64::from(distance).powi(2);
            product[a] += entry * vector[b];
            product[b] += entry * vector[a];
        }
    }
    centre(&mut product);
    product
}

/// The eigenvector with the eigenvalue furthest from `-shift` among those across `known`, by power iteration.
fn dominant(matrix: &Matrix, known: &[(Vec<f64>, f64)], shift: f64) -> (Vec<f64>, f64) {
    let arbitrary = |game| mix(known.len() as u64, game as u64) as f64 / u64::MAX as f64;
    let (mut vector, mut value): (Vec<f64>, _) =
        ((0..matrix.games()).map(arbitrary).collect(), f64::INFINITY);
    for round in 1.. {
        centre(&mut vector);
        for (axis, _) in known {
            let along = dot(&vector, axis);
            vector
                .iter_mut()
                .zip(axis)
                .for_each(|(own, axis)| *own -= along * axis);
        }
        let norm = dot(&vector, &vector).sqrt();
        if norm < 1e-12 {
            return (vec![0.0; matrix.games()], 0.0);
        }
        vector.iter_mut().for_each(|own| *own /= norm);
        let product = gram_times(matrix, &vector);
        let before = std::mem::replace(&mut value, dot(&vector, &product));
        if (value - before).abs() <= 1e-11 * value.abs() || round == MAX_ROUNDS {
            break;
        }
        vector
            .iter_mut()
            .zip(product)
            .for_each(|(own, product)| *own = product + shift * *own);
    }
    (vector, value)
}

/// A point for each game, and the share of the variance that the two axes hold.
pub fn scale(matrix: &Matrix) -> (Vec<[f64; 2]>, f64) {
    let mut axes = Vec::new();
    while axes.len() < 2 {
        let axis = dominant(matrix, &axes, 0.0);
        // Distances that no flat space has give negative eigenvalues, which are no use as axes.
        axes.push(if axis.1 < 0.0 {
            dominant(matrix, &axes, -axis.1)
        } else {
            axis
        });
    }
    let squares: f64 = matrix
        .upper_rows()
        .flat_map(|(_, row)| row)
        .map(|&distance| f64::from(distance).powi(2))
        .sum();
    let held: f64 = axes.iter().map(|axis| axis.1.max(0.0)).sum();
    let point = |game: usize| [0, 1].map(|axis| axes[axis].0[game] * axes[axis].1.max(0.0).sqrt());
    let share = if squares > 0.0 {
        (held * matrix.games() as f64 / squares).min(1.0)
    } else {
        1.0
    };
    ((0..matrix.games()).map(point).collect(), share)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn points_of_a_plane_come_back_as_far_apart_as_they_were() {
        let apart = |points: &[[f64; 2]], a: usize, b: usize| {
            (points[a][0] - points[b][0]).hypot(points[a][1] - points[b][1])
        };
        let points = [[0.0, 0.0], [3.0, 0.0], [0.0, 4.0], [9.0, 5.0], [-2.0, 1.0]];
        for count in 1..=points.len() {
            let (found, share) = scale(&Matrix::new(count, |a, b| apart(&points, a, b), |_| {}));
            for (a, b) in (0..count).flat_map(|a| (0..a).map(move |b| (a, b))) {
                assert!((apart(&found, a, b) - apart(&points, a, b)).abs() < 1e-3);
            }
            assert!(share > 0.999);
        }
    }
}
