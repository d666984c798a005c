//! What one measure keeps of a game.

use serde::{Deserialize, Serialize};

use super::bag::Bag;
use super::edit::{Label, Tree};

/// A measure fills only the fields that it compares.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Print {
    pub(super) bags: Vec<Bag>,
    pub(super) sequences: Vec<Vec<u64>>,
    pub(super) series: Vec<Vec<f32>>,
    pub(super) trees: Vec<Tree>,
    /// For each length, the commonest n-grams with their frequencies.
    pub(super) grams: Vec<Vec<(Vec<Label>, f32)>>,
    /// How many trials it rests on, if it rests on any.
    pub(super) trials: Option<u32>,
    /// How far a profile from another seed would be, if that is known.
    pub(super) noise: Option<f32>,
    /// The same from other samples of trials, if those were asked for.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) resamples: Vec<Print>,
}

impl Print {
    pub(super) fn of_bag(bag: Bag) -> Self {
        Self {
            bags: vec![bag],
            ..Self::default()
        }
    }

    pub(super) fn resting_on(self, trials: usize) -> Self {
        Self {
            trials: Some(trials as u32),
            ..self
        }
    }
}

/// The mean distance between the items at the same places in two lists.
pub(super) fn mean_distance<T>(a: &[T], b: &[T], distance: impl Fn(&T, &T) -> f64) -> f64 {
    match a.len().min(b.len()) {
        0 => f64::from(a.len() != b.len()),
        pairs => a.iter().zip(b).map(|(a, b)| distance(a, b)).sum::<f64>() / pairs as f64,
    }
}
