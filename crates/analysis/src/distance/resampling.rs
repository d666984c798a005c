//! The distances of a replicate: those that other trials, and another view of what matters, might have given.

use gdc_engine::mix;

use super::bag::key_of;
use super::behaviour;
use super::print::Print;
use super::rarity::GAMES;

/// Under most measures, the share of features that a replicate lacks: 1/e, as in a bootstrap sample.
const FEATURES_LEFT_OUT: f64 = 0.37;

/// How often an aspect of behaviour is left out. It is over a tenth, so that no one aspect earns a support of 90.
const ASPECTS_LEFT_OUT: f64 = 0.15;

/// Between 0 and 1, and neither.
fn uniform(draw: u64) -> f64 {
    ((draw >> 12) as f64 + 0.5) / (1u64 << 52) as f64
}

/// A weight of the Bayesian bootstrap, whose mean is 1. Being never 0, it spares a branch that nothing speaks against.
fn exponential(draw: u64) -> f64 {
    -uniform(draw).ln()
}

/// Other weights for the blocks of `behaviour`, which add up to 1 unless all are left out.
pub(super) fn block_weights(draw: u64) -> Vec<f64> {
    let weigh = |(weight, aspect): (f64, behaviour::Aspect)| {
        let draw = mix(draw, aspect as u64);
        let is_kept = uniform(mix(draw, 0)) >= ASPECTS_LEFT_OUT;
        weight * f64::from(is_kept) * exponential(mix(draw, 1))
    };
    let blocks = behaviour::weights().into_iter().zip(behaviour::aspects());
    let weights: Vec<f64> = blocks.map(weigh).collect();
    let total = weights.iter().sum::<f64>().max(f64::MIN_POSITIVE);
    weights.iter().map(|weight| weight / total).collect()
}

impl Print {
    /// From the sample of trials that one number picks, with the features that the other picks.
    pub(super) fn resampled(&self, trials: u64, features: u64, is_behaviour: bool) -> Self {
        let sample = trials % self.resamples.len().max(1) as u64;
        let sample = self.resamples.get(sample as usize).unwrap_or(self);
        let bags = sample.bags.iter().zip(0..).map(|(bag, number)| {
            let factor = |name: &str| {
                let draw = mix(mix(features, number), key_of(name));
                match name {
                    GAMES => 1.0,
                    // A cosine takes the squares.
                    _ if is_behaviour => exponential(draw).sqrt() as f32,
                    _ => f32::from(uniform(draw) >= FEATURES_LEFT_OUT),
                }
            };
            bag.reweighted(|name, weight| weight * factor(name))
        });
        Self {
            bags: bags.collect(),
            sequences: sample.sequences.clone(),
            series: sample.series.clone(),
            trees: sample.trees.clone(),
            grams: sample.grams.clone(),
            ..Self::default()
        }
    }
}
