//! Mobility: the most sites that a piece may occupy in the next position.

use gdc_engine::schema::Setting;
use serde::Serialize;

use super::reach::Movers;
use super::survey::Survey;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Bound {
    /// The figure was reached, and the geometry of the rules allows no more.
    Exact,
    /// The figure was reached, and some position may allow more.
    Lower,
}

#[derive(Clone, Debug, Serialize)]
pub struct PieceMobility {
    pub name: String,
    pub mobility: usize,
    pub bound: Bound,
    /// The most that the geometry of the rules allows, if it sets a limit.
    pub at_most: Option<usize>,
}

/// A piece that never moves may occupy one site: its own. So may the blank, which is kind 0.
pub(super) fn of_pieces(setting: &Setting, movers: &Movers, survey: &Survey) -> Vec<PieceMobility> {
    let blank = PieceMobility {
        name: "blank".to_owned(),
        mobility: 1,
        bound: Bound::Exact,
        at_most: Some(1),
    };
    let pieces = setting.each_piece().map(|(what, piece)| {
        let mobility = survey.kinds[what as usize].most.max(1);
        let ceiling = if piece.faces.is_empty() && !survey.sampled {
            movers.ceiling(setting, piece)
        } else {
            None
        };
        let at_most = ceiling
            .map(|most| most.max(1))
            .filter(|&most| most >= mobility);
        let bound = if at_most == Some(mobility) {
            Bound::Exact
        } else {
            Bound::Lower
        };
        PieceMobility {
            name: piece.name.clone(),
            mobility,
            bound,
            at_most,
        }
    });
    [blank].into_iter().chain(pieces).collect()
}
