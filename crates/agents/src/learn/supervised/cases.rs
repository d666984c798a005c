//! Remembered positions, recalled by their product-moment correlation with a new one.

use serde::{Deserialize, Serialize};

use crate::learn::sowing::Pits;

/// At most so many of the most similar cases are recalled.
const RECALLED: usize = 48;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Case {
    /// As in [`Pits::seeds`], for the player who is not to move.
    pub(super) pits: Vec<u16>,
    /// In seeds, for that player.
    pub value: f32,
}

impl Case {
    pub(super) fn new(pits: &Pits, value: f32) -> Self {
        Self {
            pits: pits.seeds.to_vec(),
            value: (value * 100.0).round() / 100.0,
        }
    }
}

pub(super) struct Library {
    /// For each pit, its [`standardised`] seeds in every case. A correlation is then a plain sum of products.
    columns: Vec<Vec<f32>>,
    values: Vec<f32>,
    beta: f32,
}

/// With a mean of 0 and a length of 1, or all 0 if the pits are all alike.
fn standardised(pits: &[u16]) -> impl Iterator<Item = f32> {
    let mean = pits.iter().copied().map(f32::from).sum::<f32>() / pits.len() as f32;
    let offsets = pits.iter().map(move |&seeds| f32::from(seeds) - mean);
    let length = offsets
        .clone()
        .map(|offset| offset * offset)
        .sum::<f32>()
        .sqrt()
        .max(f32::EPSILON);
    offsets.map(move |offset| offset / length)
}

impl Library {
    /// Each case has so many pits. `beta` is the least correlation at which one is recalled.
    pub(super) fn new(cases: &[Case], pits: usize, beta: f32) -> Self {
        let mut columns = vec![Vec::new(); pits];
        for case in cases {
            columns
                .iter_mut()
                .zip(standardised(&case.pits))
                .for_each(|(column, seeds)| column.push(seeds));
        }
        Self {
            columns,
            values: cases.iter().map(|case| case.value).collect(),
            beta,
        }
    }

    fn correlations(&self, pits: &[u16]) -> Vec<f32> {
        let mut sums = vec![0.0; self.values.len()];
        for (column, seeds) in self.columns.iter().zip(standardised(pits)) {
            sums.iter_mut()
                .zip(column)
                .for_each(|(sum, known)| *sum += seeds * known);
        }
        sums
    }

    /// The sum of the values of the cases that a position recalls, and how many they are.
    pub(super) fn recall(&self, pits: &[u16]) -> (f32, usize) {
        // Rounding must not keep a position from recalling itself.
        let is_similar = |(correlation, _): &(f32, usize)| *correlation >= self.beta - 1e-6;
        let mut similar: Vec<(f32, usize)> = self
            .correlations(pits)
            .into_iter()
            .zip(0..)
            .filter(is_similar)
            .collect();
        if similar.len() > RECALLED {
            similar
                .select_nth_unstable_by(RECALLED, |a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
            similar.truncate(RECALLED);
            // The order of a sum decides its last digit.
            similar.sort_unstable_by_key(|&(_, case)| case);
        }
        (
            similar.iter().map(|&(_, case)| self.values[case]).sum(),
            similar.len(),
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cases_are_recalled_by_correlation() {
        let cases = [
            ([3, 5, 7, 9], 1.0),
            ([4, 3, 2, 1], 10.0),
            ([1, 3, 2, 4], 100.0),
            ([2, 2, 2, 2], 1000.0),
        ];
        let cases = cases.map(|(pits, value)| Case {
            pits: pits.into(),
            value,
        });
        // For the third, the products of the offsets add up to 4, and each side's squares to 5.
        let found = Library::new(&cases, 4, 0.0).correlations(&[1, 2, 3, 4]);
        assert!(
            found
                .iter()
                .zip([1.0, -1.0, 0.8, 0.0])
                .all(|(found, wanted)| (found - wanted).abs() < 1e-6)
        );
        let recalled =
            [1.0, 0.81, 0.79, -1.0].map(|beta| Library::new(&cases, 4, beta).recall(&[1, 2, 3, 4]));
        assert_eq!(recalled, [(1.0, 1), (1.0, 1), (101.0, 2), (1111.0, 4)]);
    }
}
