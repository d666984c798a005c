//! The changes that part some games, each with one vote however many features it moved and whatever they weigh.
//!
//! A distance lets one weighty change, such as a new goal, outvote several slight ones. But a weighty change is no less
//! likely to have come about twice.

use std::collections::{BTreeSet, HashMap};

use gdc_engine::mix;

use crate::distance::Matrix;
use crate::distance::print::Print;

/// A feature is evidence only if games either have it or lack it, whichever trials are taken. This is how far from
/// all or nothing it may be on average.
const MOST_DOUBT: f32 = 0.02;

pub(super) struct Changes {
    games: usize,
    /// For each change, the games on one side of it.
    sides: Vec<Vec<usize>>,
}

#[derive(Default)]
struct Feature {
    greatest: f32,
    holders: Vec<usize>,
    /// The sum over the games.
    doubt: f32,
}

/// The sides that the clear features of one block divide the games into. Features that divide them alike may well have
/// changed together, and count once.
fn sides(prints: &[&Print], block: usize) -> BTreeSet<Vec<usize>> {
    let mut features: HashMap<u64, Feature> = HashMap::new();
    for (key, weight) in prints.iter().flat_map(|print| print.bags[block].keyed()) {
        let feature = features.entry(key).or_default();
        feature.greatest = feature.greatest.max(weight);
    }
    for (game, &print) in prints.iter().enumerate() {
        let samples = match &print.resamples[..] {
            [] => std::slice::from_ref(print),
            samples => samples,
        };
        for (key, weight) in print.bags[block].keyed() {
            let Some(feature) = features.get_mut(&key) else {
                continue;
            };
            let is_held = 2.0 * weight > feature.greatest;
            feature.holders.extend(is_held.then_some(game));
            for sample in samples {
                let level = (sample.bags[block].weight_at(key) / feature.greatest).min(1.0);
                feature.doubt += (level - f32::from(is_held)).abs() / samples.len() as f32;
            }
        }
    }
    let games = prints.len();
    let without_first = |holders: Vec<usize>| match holders.first() {
        Some(0) => (0..games)
            .filter(|game| holders.binary_search(game).is_err())
            .collect(),
        _ => holders,
    };
    features
        .into_values()
        .filter(|feature| feature.doubt < MOST_DOUBT * games as f32)
        .map(|feature| without_first(feature.holders))
        .filter(|side| !side.is_empty())
        .collect()
}

impl Changes {
    pub(super) fn new(prints: &[&Print]) -> Self {
        let blocks = prints.first().map_or(0, |print| print.bags.len());
        Self {
            games: prints.len(),
            sides: (0..blocks).flat_map(|block| sides(prints, block)).collect(),
        }
    }

    /// Of a bootstrap sample of the changes, the share that parts each two games.
    pub(super) fn resampled(&self, draw: u64) -> Matrix {
        let count = self.sides.len();
        let mut rows = vec![vec![0u64; count.div_ceil(64)]; self.games];
        for place in 0..count {
            for &game in &self.sides[(mix(draw, place as u64) % count as u64) as usize] {
                rows[game][place / 64] |= 1 << (place % 64);
            }
        }
        let apart = |a: usize, b: usize| {
            let words = rows[a].iter().zip(&rows[b]);
            let parting: u32 = words.map(|(a, b)| (a ^ b).count_ones()).sum();
            f64::from(parting) / count.max(1) as f64
        };
        Matrix::new(self.games, apart, |_| {})
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn features_that_divide_the_games_alike_are_one_change_and_one_of_degree_is_none() {
        let games: [&[(&str, f32)]; 4] = [
            &[("board", 1.0), ("hops", 3.0), ("takes", 1.0), ("long", 1.0)],
            &[("board", 1.0), ("hops", 3.0), ("takes", 1.0), ("long", 0.3)],
            &[("board", 1.0), ("steps", 2.0), ("long", 0.7)],
            &[("board", 1.0), ("steps", 2.0), ("dice", 1.0)],
        ];
        let prints = games.map(|features| Print::of_bag(features.iter().copied().collect()));
        assert_eq!(
            Changes::new(&prints.each_ref()).sides,
            [vec![2, 3], vec![3]]
        );
    }
}
