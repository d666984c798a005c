//! Points on a plane for the games: by classical scaling, or as principal components.

use gdc_engine::mix;
use nalgebra::DMatrix;

use crate::distance::Matrix;

/// The axes are sought in a Krylov space of so many steps from so many vectors. For a small library that is all space.
const STEPS: usize = 10;
const BLOCK: usize = 4;

#[derive(Clone, Debug)]
pub struct Plane {
    pub points: Vec<[f64; 2]>,
    /// The share of the variance that the two axes hold.
    pub share: f64,
}

fn centred(mut vectors: DMatrix<f64>) -> DMatrix<f64> {
    for mut column in vectors.column_iter_mut() {
        column.add_scalar_mut(-column.mean());
    }
    vectors
}

/// Multiplies each column by the matrix of a function of the distances, without ever storing that matrix.
fn times(matrix: &Matrix, entry: impl Fn(f64) -> f64, vectors: &DMatrix<f64>) -> DMatrix<f64> {
    let mut product = DMatrix::zeros(vectors.nrows(), vectors.ncols());
    let size = vectors.nrows();
    let columns = vectors.as_slice().chunks(size);
    for (vector, product) in columns.zip(product.as_mut_slice().chunks_mut(size)) {
        for (a, row) in matrix.upper_rows() {
            let mut sum = 0.0;
            for ((&distance, other), out) in
                row.iter().zip(&vector[a + 1..]).zip(&mut product[a + 1..])
            {
                let entry = entry(distance.into());
                sum += entry * other;
                *out += entry * vector[a];
            }
            product[a] += sum;
        }
    }
    product
}

impl Plane {
    /// From the two greatest eigenvalues of a Gram matrix with this trace, by the Rayleigh-Ritz method.
    fn of_gram(games: usize, trace: f64, gram: impl Fn(DMatrix<f64>) -> DMatrix<f64>) -> Self {
        let width = games.min(STEPS * BLOCK);
        let arbitrary = |row, column| mix(column as u64, row as u64) as f64 / u64::MAX as f64 - 0.5;
        let mut basis = DMatrix::from_fn(games, width, arbitrary);
        let mut images = DMatrix::zeros(games, width);
        for first in (0..width).step_by(BLOCK) {
            let count = BLOCK.min(width - first);
            // Householder's Q is orthonormal even where the new columns add nothing to the old.
            let whole = basis.columns(0, first + count).into_owned().qr().q();
            let block = whole.columns(first, count).into_owned();
            basis.columns_mut(first, count).copy_from(&block);
            let image = gram(block);
            images.columns_mut(first, count).copy_from(&image);
            let next = count.min(width - first - count);
            basis
                .columns_mut(first + count, next)
                .copy_from(&image.columns(0, next));
        }
        let eigen = basis.tr_mul(&images).symmetric_eigen();
        let mut order: Vec<usize> = (0..width).collect();
        order.sort_by(|&a, &b| eigen.eigenvalues[b].total_cmp(&eigen.eigenvalues[a]));
        let (mut points, mut held) = (vec![[0.0; 2]; games], 0.0);
        for (axis, &which) in order.iter().take(2).enumerate() {
            // Distances that no flat space has give negative eigenvalues, which are no use as axes.
            let variance = eigen.eigenvalues[which].max(0.0);
            let vector = &basis * eigen.eigenvectors.column(which);
            let length = variance.sqrt().copysign(vector[vector.iamax()]);
            (points.iter_mut().zip(&vector))
                .for_each(|(point, along)| point[axis] = along * length);
            held += variance;
        }
        let share = if trace > 0.0 {
            (held / trace).min(1.0)
        } else {
            1.0
        };
        Self { points, share }
    }
}

/// Over the whole matrix.
fn sum_of_squares(matrix: &Matrix) -> f64 {
    let distances = matrix.upper_rows().flat_map(|(_, row)| row);
    2.0 * distances
        .map(|&distance| f64::from(distance).powi(2))
        .sum::<f64>()
}

/// Classical multidimensional scaling: the points' distances are close to the games'.
pub fn scale(matrix: &Matrix) -> Plane {
    let (games, entry) = (matrix.games(), |distance: f64| -0.5 * distance * distance);
    let gram = |vectors| centred(times(matrix, entry, &centred(vectors)));
    Plane::of_gram(games, sum_of_squares(matrix) / (2 * games) as f64, gram)
}

/// Shcherbakov et al.'s map, in which a game's variables are its similarities to every game. Distances, being 1 less
/// those, have the same components.
pub fn principal_components(matrix: &Matrix) -> Plane {
    let games = matrix.games();
    let product = |vectors: &DMatrix<f64>| times(matrix, |distance| distance, vectors);
    let sums = product(&DMatrix::repeat(games, 1, 1.0));
    let trace = sum_of_squares(matrix) - sums.norm_squared() / games as f64;
    Plane::of_gram(games, trace, |vectors| {
        centred(product(&product(&centred(vectors))))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn apart(points: &[[f64; 2]], a: usize, b: usize) -> f64 {
        (points[a][0] - points[b][0]).hypot(points[a][1] - points[b][1])
    }

    #[test]
    fn points_of_a_plane_come_back_as_far_apart_as_they_were() {
        let point = |game| [0, 1].map(|axis| (mix(axis, game) % 100) as f64 / 10.0);
        let points: Vec<_> = (0..90).map(point).collect();
        for count in [1, 2, 3, 5, 41, 90] {
            let found = scale(&Matrix::new(count, |a, b| apart(&points, a, b), |_| {}));
            for (a, b) in (0..count).flat_map(|a| (0..a).map(move |b| (a, b))) {
                assert!((apart(&found.points, a, b) - apart(&points, a, b)).abs() < 1e-3);
            }
            assert!(found.share > 0.999);
        }
    }

    #[test]
    fn the_components_of_the_papers_shogi_table_are_those_that_numpy_finds() {
        // Its table B.1, above the diagonal.
        let similarities: [&[f64]; 6] = [
            &[0.5280, 0.4469, 0.4720, 0.4702, 0.4782, 0.5348],
            &[0.8783, 0.9172, 0.9329, 0.8634, 0.9236],
            &[0.7960, 0.7618, 0.7693, 0.8166],
            &[0.8092, 0.8213, 0.8536],
            &[0.8354, 0.8536],
            &[0.8182],
        ];
        let matrix = Matrix::new(7, |a, b| 1.0 - similarities[a][b - a - 1], |_| {});
        let found = principal_components(&matrix);
        assert!((found.share - 0.91119).abs() < 1e-4, "{found:?}");
        assert!((found.points[0][0] - 0.91315).abs() < 1e-4, "{found:?}");
    }
}
