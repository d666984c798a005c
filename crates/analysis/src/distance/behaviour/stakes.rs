//! What is won and lost, where that is more than the game.

use super::quantity::about;
use super::summary::{Trials, events};
use super::those;
use crate::distance::bag::Bag;

pub(super) fn stakes(trials: Trials) -> Bag {
    let paid: Vec<Vec<f64>> = (trials.iter())
        .filter_map(|trial| trial.end.payoffs())
        .collect();
    let payoffs = || paid.iter().flatten().copied();
    let mut features: Vec<_> =
        those([("betting", events(trials).any(|event| event.bets))]).collect();
    // GDL has no other way to say loss, draw and win.
    let is_logic = trials
        .iter()
        .any(|trial| trial.end.game().logic().is_some());
    let is_plain = |payoff: f64| is_logic && [0.0, 50.0, 100.0].contains(&payoff);
    if payoffs().all(is_plain) {
        return features.into_iter().collect();
    }
    let totals = || paid.iter().map(|each| each.iter().sum::<f64>());
    let margins = || {
        let margin = |each: &Vec<f64>| spread(each.iter().copied());
        paid.iter().map(margin).filter(|&margin| margin > 0.0)
    };
    let is_constant_sum = spread(totals()) < 1e-6;
    features.extend(those([
        ("one player's gain is another's loss", is_constant_sum),
        ("the players can gain or lose together", !is_constant_sum),
        ("some wins pay more than others", spread(margins()) > 1e-6),
    ]));
    let largest = payoffs().map(f64::abs).fold(0.0, f64::max);
    features.extend(about(largest as f32, "at stake"));
    features.into_iter().collect()
}

/// The greatest less the least.
fn spread(values: impl Iterator<Item = f64>) -> f64 {
    let bounds = |(low, high): (f64, f64), value: f64| (low.min(value), high.max(value));
    let (low, high) = values.fold((f64::INFINITY, f64::NEG_INFINITY), bounds);
    (high - low).max(0.0)
}
