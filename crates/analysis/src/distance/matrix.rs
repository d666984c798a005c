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
        let row = |a| (a + 1..size).map(|b| measure(a, b) as f32).collect();
        Self::of_rows(size, row, done)
    }

    /// The same, from each game's distances to those after it.
    pub(super) fn of_rows(
        size: usize,
        row: impl Fn(usize) -> Vec<f32> + Sync,
        done: impl Fn(usize) + Sync,
    ) -> Self {
        let row = |a| {
            let row = row(a);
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

    /// The games nearest to one, the nearest first.
    pub fn nearest(&self, game: usize, count: usize) -> Vec<usize> {
        let others = self.row(game).zip(0..).filter(|other| other.1 != game);
        // The bits of numbers that are not negative sort as the numbers do.
        let mut others: Vec<_> = others.map(|(far, other)| (far.to_bits(), other)).collect();
        if count < others.len() {
            others.select_nth_unstable(count);
            others.truncate(count);
        }
        others.sort_unstable();
        others.iter().map(|other| other.1).collect()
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
