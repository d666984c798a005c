//! The numbers that describe a position of a sowing game, and the sets of them that the methods use.

use serde::{Deserialize, Serialize};

use super::Whose::{self, Own, Rival};
use super::{Pits, Rows, tchoukaillon};

/// Something about one player's row.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Measure {
    Seeds(usize),
    Captured,
    Exposed(usize),
    Attacking(usize),
    Reaching,
    Lapping,
    Empty,
    Small,
    MovesInHand,
    Tchoukaillon,
}

use Measure::{
    Attacking, Captured, Empty, Exposed, Lapping, MovesInHand, Reaching, Seeds, Small, Tchoukaillon,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Feature(Option<(Whose, Measure)>);

impl Feature {
    /// Those of the paper's equation 6, in its order.
    pub(crate) fn six() -> Vec<Self> {
        let exposed = [Rival, Own]
            .map(|whose| [(whose, Exposed(2)), (whose, Exposed(3))])
            .concat();
        exposed
            .into_iter()
            .chain([(Rival, Captured), (Own, Captured)])
            .map(Some)
            .map(Self)
            .collect()
    }

    /// Those of the paper's equation 7, in its order.
    pub(crate) fn twelve() -> Vec<Self> {
        let attacking = [Rival, Own]
            .map(|whose| [(whose, Attacking(2)), (whose, Attacking(3))])
            .concat();
        let others = [Reaching, Lapping, Captured, Empty]
            .map(|measure| [(Rival, measure), (Own, measure)])
            .concat();
        attacking
            .into_iter()
            .chain(others)
            .map(Some)
            .map(Self)
            .collect()
    }

    /// The input of the classifiers: a constant, and then the twelve and more about each row.
    pub fn all(rows: &Rows) -> Vec<Self> {
        let counts = [
            Captured,
            Attacking(2),
            Attacking(3),
            Reaching,
            Lapping,
            Empty,
            Small,
            MovesInHand,
            Tchoukaillon,
        ];
        let measures = counts.into_iter().chain((0..rows.width()).map(Seeds));
        let both = measures.flat_map(|measure| [Own, Rival].map(|whose| Some((whose, measure))));
        std::iter::once(None).chain(both).map(Self).collect()
    }

    /// 1 if more of it is plainly good for the player, and -1 if it is plainly bad. Only the twelve are judged.
    pub(crate) fn sense(self) -> f32 {
        if self
            .0
            .is_none_or(|(whose, measure)| (whose == Own) != (measure == Empty))
        {
            1.0
        } else {
            -1.0
        }
    }

    pub fn name(self) -> String {
        let Some((whose, measure)) = self.0 else {
            return "constant".to_owned();
        };
        let what = match measure {
            Seeds(pit) => &format!("seeds in pit {}", pit + 1),
            Captured => "seeds captured",
            Exposed(seeds) => &format!("pits open to a capture of {seeds}"),
            Attacking(seeds) => &format!("pits that can capture {seeds}"),
            Reaching => "pits that reach the other row",
            Lapping => "pits with more than a lap of seeds",
            Empty => "empty pits",
            Small => "pits with 1 or 2 seeds",
            MovesInHand => "moves in hand",
            Tchoukaillon => "Tchoukaillon position",
        };
        format!("{} {what}", if whose == Own { "own" } else { "rival's" })
    }

    pub fn of(self, rows: &Rows, pits: &Pits) -> f32 {
        let Some((whose, measure)) = self.0 else {
            return 1.0;
        };
        let row = rows.row(pits, whose);
        let count = match measure {
            Seeds(pit) => row.seeds[pit].into(),
            Captured => return pits.captured[whose as usize] as f32,
            Exposed(seeds) => rows
                .row(pits, if whose == Own { Rival } else { Own })
                .targets(seeds),
            Attacking(seeds) => row.attackers(seeds),
            Reaching => row.reaching(),
            Lapping => row.pits_with(|seeds| seeds > 2 * rows.width()),
            Empty => row.pits_with(|seeds| seeds == 0),
            Small => row.pits_with(|seeds| seeds == 1 || seeds == 2),
            MovesInHand => row.moves_in_hand(),
            Tchoukaillon => tchoukaillon::holds(row).into(),
        };
        count as f32
    }

    pub fn values(features: &[Self], rows: &Rows, pits: &Pits) -> Vec<f32> {
        features
            .iter()
            .map(|feature| feature.of(rows, pits))
            .collect()
    }

    pub(crate) fn weighted_sum(
        features: &[Self],
        weights: &[f32],
        rows: &Rows,
        pits: &Pits,
    ) -> f32 {
        features
            .iter()
            .zip(weights)
            .map(|(feature, weight)| weight * feature.of(rows, pits))
            .sum()
    }
}

/// Three readings of the "mobility strength" that the paper leaves undefined.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Mobility {
    #[serde(rename = "pits with seeds")]
    Pits,
    #[serde(rename = "pits that stop short of the other row")]
    QuietPits,
    #[serde(rename = "moves in hand")]
    MovesInHand,
}

impl Mobility {
    pub const ALL: [Self; 3] = [Self::Pits, Self::QuietPits, Self::MovesInHand];

    /// The player's, less the rival's.
    pub(crate) fn lead(self, rows: &Rows, pits: &Pits) -> f32 {
        let [own, rival] = [Own, Rival]
            .map(|whose| rows.row(pits, whose))
            .map(|row| match self {
                Self::Pits => row.pits_with(|seeds| seeds > 0),
                Self::QuietPits => row.pits_with(|seeds| seeds > 0) - row.reaching(),
                Self::MovesInHand => row.moves_in_hand(),
            });
        own as f32 - rival as f32
    }
}

#[cfg(test)]
mod tests {
    use gdc::Game;

    use super::*;

    fn rows(name: &str) -> Rows {
        Rows::of(&Game::bundled(name).unwrap()).unwrap()
    }

    fn pits(player: usize, seeds: [u16; 12]) -> Pits {
        Pits {
            player,
            seeds: seeds[..].into(),
            captured: [7, 5],
        }
    }

    #[test]
    fn the_six_and_the_twelve_are_as_counted_by_hand() {
        // Own pits 4 and 5 make two in the rival's first, and pit 6 laps to make three there.
        // The rival's pit 6 makes three in the second, and pit 4 leaves one in the first.
        let (rows, seeds) = (rows("awale"), [0, 2, 0, 3, 2, 12, 1, 13, 0, 3, 1, 2]);
        for player in [1, 2] {
            let values =
                |features: Vec<Feature>| Feature::values(&features, &rows, &pits(player, seeds));
            assert_eq!(values(Feature::six()), [1.0, 1.0, 0.0, 1.0, 5.0, 7.0]);
            assert_eq!(
                values(Feature::twelve()),
                [0.0, 1.0, 2.0, 1.0, 3.0, 3.0, 1.0, 0.0, 5.0, 7.0, 1.0, 2.0]
            );
        }
        let senses: Vec<f32> = Feature::twelve().into_iter().map(Feature::sense).collect();
        assert_eq!(
            senses,
            [
                -1.0, -1.0, 1.0, 1.0, -1.0, 1.0, -1.0, 1.0, -1.0, 1.0, 1.0, -1.0
            ]
        );
    }

    #[test]
    fn a_store_on_the_track_takes_a_seed() {
        let pits = pits(1, [0, 0, 0, 0, 2, 1, 0, 0, 0, 0, 0, 0]);
        assert_eq!(
            ["awale", "kalah"].map(|name| rows(name).row(&pits, Own).reaching()),
            [2, 0]
        );
    }

    #[test]
    fn mobility_is_as_counted_by_hand() {
        // In hand: 2 0 1 becomes 0 1 2, and then 0 0 3. The rival's lone seed walks five pits.
        let pits = pits(1, [9, 0, 0, 2, 0, 1, 1, 0, 0, 0, 0, 0]);
        assert_eq!(
            Mobility::ALL.map(|reading| reading.lead(&rows("awale"), &pits)),
            [2.0, 0.0, -3.0]
        );
    }
}
