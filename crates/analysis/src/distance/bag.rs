//! Sparse vectors of weighted features, and the ways of comparing two.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

/// A hash that is the same on every machine and in every version.
pub(super) fn key_of(name: &str) -> u64 {
    xxhash_rust::xxh3::xxh3_64(name.as_bytes())
}

/// Named features, each with a positive weight.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(from = "BTreeMap<String, f32>", into = "BTreeMap<String, f32>")]
pub(super) struct Bag {
    /// Ascending hashes of the names, so that comparing two bags is a merge of integers.
    keys: Vec<u64>,
    weights: Vec<f32>,
    names: Vec<Box<str>>,
    sum: f64,
    sum_of_squares: f64,
}

/// Adds up the weights of equal names.
impl<S: AsRef<str>> FromIterator<(S, f32)> for Bag {
    fn from_iter<I: IntoIterator<Item = (S, f32)>>(features: I) -> Self {
        let mut totals: BTreeMap<u64, (S, f32)> = BTreeMap::new();
        for (name, weight) in features
            .into_iter()
            .filter(|&(_, weight)| weight > 0.0 && weight.is_finite())
        {
            totals.entry(key_of(name.as_ref())).or_insert((name, 0.0)).1 += weight;
        }
        let weights: Vec<f32> = totals.values().map(|&(_, weight)| weight).collect();
        Self {
            keys: totals.keys().copied().collect(),
            names: totals
                .values()
                .map(|(name, _)| name.as_ref().into())
                .collect(),
            sum: weights.iter().map(|&weight| f64::from(weight)).sum(),
            sum_of_squares: weights
                .iter()
                .map(|&weight| f64::from(weight) * f64::from(weight))
                .sum(),
            weights,
        }
    }
}

impl From<BTreeMap<String, f32>> for Bag {
    fn from(features: BTreeMap<String, f32>) -> Self {
        features.into_iter().collect()
    }
}

impl From<Bag> for BTreeMap<String, f32> {
    fn from(bag: Bag) -> Self {
        bag.iter()
            .map(|(name, weight)| (name.to_owned(), weight))
            .collect()
    }
}

/// One less a ratio. Two things that are both empty are the same.
fn complement(part: f64, whole: f64, both_empty: bool) -> f64 {
    if whole > 0.0 {
        (1.0 - part / whole).clamp(0.0, 1.0)
    } else {
        f64::from(!both_empty)
    }
}

/// From the product of two vectors and the sum of each one's squares.
pub(super) fn cosine_distance(product: f64, [a, b]: [f64; 2]) -> f64 {
    complement(product, (a * b).sqrt(), a == 0.0 && b == 0.0)
}

impl Bag {
    /// Gives each name the weight 1. No name may occur twice.
    pub(super) fn of_set<S: AsRef<str>>(names: impl IntoIterator<Item = S>) -> Self {
        names.into_iter().map(|name| (name, 1.0)).collect()
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = (&str, f32)> {
        self.names
            .iter()
            .map(AsRef::as_ref)
            .zip(self.weights.iter().copied())
    }

    /// The hashes of the names, ascending, with their weights.
    pub(super) fn keyed(&self) -> impl Iterator<Item = (u64, f32)> {
        self.keys.iter().copied().zip(self.weights.iter().copied())
    }

    pub(super) fn len(&self) -> usize {
        self.keys.len()
    }

    pub(super) fn sum_of_squares(&self) -> f64 {
        self.sum_of_squares
    }

    /// The share of the squared length that a feature of this weight has.
    pub(super) fn share(&self, weight: f32) -> f32 {
        weight * weight / self.sum_of_squares as f32
    }

    pub(super) fn weight(&self, name: &str) -> f32 {
        self.weight_at(key_of(name))
    }

    pub(super) fn weight_at(&self, key: u64) -> f32 {
        self.keys
            .binary_search(&key)
            .map_or(0.0, |index| self.weights[index])
    }

    pub(super) fn reweighted(&self, weigh: impl Fn(&str, f32) -> f32) -> Self {
        self.iter()
            .map(|(name, weight)| (name, weigh(name, weight)))
            .collect()
    }

    /// Sums a function of the two weights of each feature that both bags have.
    #[inline]
    fn sum_shared(&self, other: &Self, term: impl Fn(f64, f64) -> f64) -> f64 {
        let (mut own, mut their, mut sum) = (0, 0, 0.0);
        while let (Some(&a), Some(&b)) = (self.keys.get(own), other.keys.get(their)) {
            if a == b {
                sum += term(self.weights[own].into(), other.weights[their].into());
            }
            own += usize::from(a <= b);
            their += usize::from(b <= a);
        }
        sum
    }

    /// The weight that two bags have in common.
    pub(super) fn overlap(&self, other: &Self) -> f64 {
        self.sum_shared(other, f64::min)
    }

    fn both_empty(&self, other: &Self) -> bool {
        self.keys.is_empty() && other.keys.is_empty()
    }

    pub(super) fn cosine_distance(&self, other: &Self) -> f64 {
        let squares = [self.sum_of_squares, other.sum_of_squares];
        cosine_distance(self.sum_shared(other, |a, b| a * b), squares)
    }

    /// For sets, one less the intersection over the union.
    pub(super) fn jaccard_distance(&self, other: &Self) -> f64 {
        let overlap = self.overlap(other);
        complement(
            overlap,
            self.sum + other.sum - overlap,
            self.both_empty(other),
        )
    }

    /// The share of the smaller bag that the larger lacks.
    pub(super) fn containment_distance(&self, other: &Self) -> f64 {
        complement(self.overlap(other), self.sum.min(other.sum), true)
    }

    /// The sum of the differences in weight.
    pub(super) fn manhattan_distance(&self, other: &Self) -> f64 {
        (self.sum + other.sum - 2.0 * self.overlap(other)).max(0.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn distances_match_those_worked_by_hand() {
        let a: Bag = [("x", 1.0), ("y", 4.0), ("x", 2.0)].into_iter().collect();
        let b: Bag = [("y", 12.0), ("z", 5.0)].into_iter().collect();
        assert!((a.cosine_distance(&b) - (1.0 - 48.0 / 65.0)).abs() < 1e-12);
        assert!((a.jaccard_distance(&b) - (1.0 - 4.0 / 20.0)).abs() < 1e-12);
        assert!((a.containment_distance(&b) - 3.0 / 7.0).abs() < 1e-12);
        assert_eq!(a.manhattan_distance(&b), 3.0 + 8.0 + 5.0);
    }

    #[test]
    fn an_empty_bag_is_like_itself_and_unlike_any_other() {
        let (empty, full) = (Bag::default(), Bag::of_set(["x"]));
        assert_eq!(
            [
                empty.cosine_distance(&empty),
                empty.jaccard_distance(&empty)
            ],
            [0.0; 2]
        );
        assert_eq!(
            [empty.cosine_distance(&full), full.jaccard_distance(&empty)],
            [1.0; 2]
        );
    }
}
