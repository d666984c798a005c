//! How far the distances among some games are from those along a tree.
//!
//! Descent alone gives distances that add up along the branches. What is left over is from chance and from games that
//! came to be alike by themselves, and those can make a false branch of about that length.

use super::Family;
use crate::distance::Matrix;

/// A branch is judged among so many games, so that a close family is not blamed for the rest of a library.
const NEIGHBOURS: usize = 16;

/// The way up a tree.
pub(super) struct Paths {
    /// Each node's parent, which comes after it, and the length of the branch to it. The root is its own parent.
    up: Vec<(usize, f64)>,
    games: usize,
}

impl Paths {
    pub(super) fn new(family: &Family) -> Self {
        let mut up: Vec<_> = (0..family.nodes()).map(|node| (node, 0.0)).collect();
        for (fork, node) in family.forks.iter().zip(family.leaves..) {
            for &(child, length) in fork {
                up[child] = (node, length);
            }
        }
        let games = family.leaves;
        Self { up, games }
    }

    fn between(&self, mut a: usize, mut b: usize) -> f64 {
        let mut length = 0.0;
        while a != b {
            let (parent, branch) = self.up[a.min(b)];
            (a, b, length) = (a.max(b), parent, length + branch);
        }
        length
    }

    /// The games nearest to a node.
    pub(super) fn around(&self, node: usize) -> Vec<usize> {
        let mut games: Vec<usize> = (0..self.games).collect();
        // The bits of numbers that are not negative sort as the numbers do.
        games.sort_by_cached_key(|&game| self.between(node, game).to_bits());
        games[..self.games.min(NEIGHBOURS)].to_vec()
    }

    /// The root mean square, over the pairs of these games, of their distance less the path between them.
    pub(super) fn misfit(&self, matrix: &Matrix, games: &[usize]) -> f64 {
        let (mut squares, mut pairs) = (0.0, 0u32);
        for (place, &a) in games.iter().enumerate() {
            for &b in &games[..place] {
                squares += (f64::from(matrix.get(a, b)) - self.between(a, b)).powi(2);
                pairs += 1;
            }
        }
        (squares / f64::from(pairs.max(1))).sqrt()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::distance::map::Method;

    #[test]
    fn points_on_a_line_fit_a_tree_and_the_corners_of_a_square_do_not() {
        let misfit = |distance: fn(usize, usize) -> f64| {
            let matrix = Matrix::new(4, distance, |_| {});
            Paths::new(&Family::new(&matrix, Method::Nj)).misfit(&matrix, &[0, 1, 2, 3])
        };
        assert!(misfit(|a, b| a.abs_diff(b) as f64) < 1e-6);
        // Two sides fit. The other two, of 1, and the diagonals, of 2, all get paths of 1.5.
        let square = misfit(|a, b| (a ^ b).count_ones().into());
        assert!((square - (4.0 * 0.25 / 6.0f64).sqrt()).abs() < 1e-6);
    }
}
