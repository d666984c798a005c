//! How a model's search judges the positions where it stops.

use std::sync::Arc;

use gdc_engine::{PlayError, Position};

use super::sowing::{Feature, Rows};
use super::td::Survey;
use crate::search::Judge;

/// Cheap to clone.
#[derive(Clone)]
pub(super) enum Guide {
    /// The lead in captured seeds: the paper's plain minimax.
    Captures(Arc<Rows>),
    /// A weighted sum, from the searcher's side.
    Evolved(Arc<Rows>, Arc<[Feature]>, Arc<[f32]>),
    /// A weighted sum, from the side of the player who is not to move.
    Discriminant(Arc<Rows>, Arc<[Feature]>, Arc<[f32]>),
    /// The expected result, from features that any game has.
    General(Arc<Survey>, Arc<[f32]>),
}

impl Judge for Guide {
    fn judge(
        &self,
        position: &Position,
        player: usize,
        scratch: &mut Position,
    ) -> Result<f64, PlayError> {
        let sum = f64::from(match self {
            Self::Captures(rows) => rows.lead(position, player),
            Self::Evolved(rows, features, weights) => {
                Feature::weighted_sum(features, weights, rows, &rows.pits(position, player))
            }
            Self::Discriminant(rows, features, weights) => {
                let pits = rows.waiting(position);
                sign(pits.player == player) * Feature::weighted_sum(features, weights, rows, &pits)
            }
            Self::General(survey, weights) => {
                let mut sum = 0.0;
                survey.visit(position, scratch, |feature, value| {
                    sum += weights[feature] * value
                })?;
                sign(player == 1) * sum
            }
        });
        Ok(squashed(sum))
    }
}

pub(super) fn sign(is_positive: bool) -> f32 {
    if is_positive { 1.0 } else { -1.0 }
}

/// Brings a sum between -1 and 1. Unlike `tanh` it keeps large sums apart, so a player who is far ahead still tries.
fn squashed(sum: f64) -> f64 {
    sum / (sum.abs() + 1.0)
}

/// The result that a search's value predicts under [`Guide::General`], from -1 to 1.
pub(super) fn expected_result(value: f64) -> f32 {
    (if value.abs() < 1.0 {
        (value / (1.0 - value.abs())).tanh()
    } else {
        value.signum()
    }) as f32
}
