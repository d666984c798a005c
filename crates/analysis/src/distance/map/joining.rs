//! Saitou and Nei's neighbour joining.

use crate::distance::Matrix;

/// More than the rounding of any score.
const SLACK: f32 = 1e-6;

fn cell<'a>(rows: &'a mut [&mut [f32]], a: usize, b: usize) -> &'a mut f32 {
    &mut rows[a.max(b)][a.min(b)]
}

/// The forks in the order that they are joined. Each has two children, with the lengths of their branches.
pub(super) fn join(matrix: &Matrix) -> Vec<[(usize, f64); 2]> {
    let leaves = matrix.games();
    // One allocation goes back to the system when it is freed, where a row each would stay with the process.
    let mut cells = Vec::with_capacity(leaves * leaves.saturating_sub(1) / 2);
    (0..leaves).for_each(|a| cells.extend(matrix.row(a).take(a)));
    let mut rest = &mut cells[..];
    // Row `i` holds the distances to the rows before it.
    let mut rows: Vec<&mut [f32]> = (0..leaves)
        .filter_map(|a| rest.split_off_mut(..a))
        .collect();
    let mut totals: Vec<f64> = (0..leaves)
        .map(|a| matrix.row(a).map(f64::from).sum())
        .collect();
    let (mut nodes, mut forks): (Vec<usize>, _) = ((0..leaves).collect(), Vec::new());
    let mut search = Search {
        remoteness: vec![0.0; leaves],
        bounds: vec![f32::NEG_INFINITY; leaves],
    };
    let mut changed = [0; 2];
    while nodes.len() > 1 {
        let others = (nodes.len() - 2).max(1) as f64;
        let remoteness = totals.iter().map(|total| (total / others) as f32);
        search.update(&rows, remoteness.collect(), changed);
        let (high, low) = search.best_pair(&rows);
        let apart = f64::from(rows[high][low]);
        let to_low =
            ((apart + (totals[low] - totals[high]) / others) / 2.0).clamp(0.0, apart.max(0.0));
        forks.push([
            (nodes[low], to_low),
            (nodes[high], (apart - to_low).max(0.0)),
        ]);

        // The new node takes the place of `low`, and the last row that of `high`.
        (nodes[low], totals[low]) = (leaves + forks.len() - 1, 0.0);
        for other in (0..nodes.len()).filter(|&other| other != low && other != high) {
            let both =
                f64::from(*cell(&mut rows, low, other)) + f64::from(*cell(&mut rows, high, other));
            let joined = (both - apart) / 2.0;
            *cell(&mut rows, low, other) = joined as f32;
            totals[other] += joined - both;
            totals[low] += joined;
        }
        let last = rows.pop().unwrap_or_default();
        for (other, &distance) in last.iter().enumerate() {
            if other != high && high < last.len() {
                *cell(&mut rows, high, other) = distance;
            }
        }
        nodes.swap_remove(high);
        totals.swap_remove(high);
        changed = [low, high];
    }
    forks
}

/// Finds the pair to join without reading every row, which would take minutes for 10,000 games.
struct Search {
    /// About each row's mean distance from the rest.
    remoteness: Vec<f32>,
    /// For each row, no distance in it less the other's remoteness is below this.
    bounds: Vec<f32>,
}

impl Search {
    /// Keeps the bounds true after a join, which has put other nodes in two rows and columns.
    fn update(&mut self, rows: &[&mut [f32]], remoteness: Vec<f32>, changed: [usize; 2]) {
        let kept = (0..rows.len()).filter(|row| !changed.contains(row));
        let rises = kept.map(|row| remoteness[row] - self.remoteness[row]);
        let rise = rises.fold(0.0, f32::max) + SLACK;
        self.bounds.truncate(rows.len());
        for (row, bound) in self.bounds.iter_mut().enumerate() {
            let fresh = changed.iter().filter(|&&column| column < row);
            let fresh = fresh.map(|&column| rows[row][column] - remoteness[column]);
            *bound = match changed.contains(&row) {
                true => f32::NEG_INFINITY,
                false => fresh.fold(*bound - rise, f32::min),
            };
        }
        self.remoteness = remoteness;
    }

    /// The two rows that are nearest each other for how remote they are from the rest, the later first.
    fn best_pair(&mut self, rows: &[&mut [f32]]) -> (usize, usize) {
        let mut best = (f32::INFINITY, 1, 0);
        for (high, row) in rows.iter().enumerate() {
            if self.bounds[high] - self.remoteness[high] >= best.0 {
                continue;
            }
            let mut least = (f32::INFINITY, 0);
            for (low, (distance, remoteness)) in row.iter().zip(&self.remoteness).enumerate() {
                if distance - remoteness < least.0 {
                    least = (distance - remoteness, low);
                }
            }
            self.bounds[high] = least.0;
            if least.0 - self.remoteness[high] < best.0 {
                best = (least.0 - self.remoteness[high], high, least.1);
            }
        }
        (best.1, best.2)
    }
}
