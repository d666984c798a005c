//! The distances between every pair of some games.

use rayon::prelude::*;

/// A symmetric matrix with zeros on its diagonal. Only the upper half is kept, so 10,000 games take 200 MB.
#[derive(Clone, Debug)]
pub struct Matrix {
    /// Row `i` begins with the distance to game `i + 1`.
    rows: Vec<Vec<f32>>,
}

impl Matrix {
    /// Measures each pair once, in parallel, and tells `done` how many pairs each finished row had.
    pub fn new(
        size: usize,
        measure: impl Fn(usize, usize) -> f64 + Sync,
        done: impl Fn(usize) + Sync,
    ) -> Self {
        let row = |a| {
            let row: Vec<f32> = (a + 1..size).map(|b| measure(a, b) as f32).collect();
            done(row.len());
            row
        };
        Self {
            rows: (0..size).into_par_iter().with_max_len(1).map(row).collect(),
        }
    }

    pub fn games(&self) -> usize {
        self.rows.len()
    }

    #[inline]
    pub fn get(&self, a: usize, b: usize) -> f32 {
        if a == b {
            0.0
        } else {
            self.rows[a.min(b)][a.abs_diff(b) - 1]
        }
    }

    pub fn row(&self, a: usize) -> impl Iterator<Item = f32> {
        (0..self.games()).map(move |b| self.get(a, b))
    }

    /// The upper half, row by row.
    pub(super) fn condensed(&self) -> Vec<f32> {
        self.rows.concat()
    }

    /// Each game, with its distances to those after it.
    pub fn upper_rows(&self) -> impl Iterator<Item = (usize, &[f32])> {
        self.rows.iter().map(Vec::as_slice).enumerate()
    }
}
