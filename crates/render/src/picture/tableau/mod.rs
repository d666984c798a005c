//! Pictures of games of logic that have no board, read from the names in their facts and moves.
//!
//! A tableau has places of its own, which the engine knows nothing of.

mod piles;
mod row;

use gdc_engine::schema::Place;
use gdc_engine::{Outline, Position};

use self::piles::Piles;
use self::row::Row;
use super::Scene;
use super::plan::Spot;
use super::svg::Svg;

#[derive(Clone)]
pub(super) enum Tableau {
    Piles(Piles),
    Row(Row),
}

/// The words of a fact or a move, in small letters.
fn words(term: &str) -> Vec<String> {
    let words = term.split(|c: char| c.is_whitespace() || "()".contains(c));
    (words.filter(|word| !word.is_empty()))
        .map(str::to_lowercase)
        .collect()
}

fn word(outline: &Outline) -> Option<String> {
    match outline {
        Outline::Text(text) => Some(text.to_string()),
        Outline::Int(number) => Some(number.to_string()),
        _ => None,
    }
}

impl Tableau {
    pub(super) fn of(position: &Position) -> Option<Self> {
        let game = position.game();
        let logic = game.logic().filter(|_| game.site_count() == 0)?;
        let sentences = position.description().outline();
        // A thing whose place is not known would seem to lie on the ground.
        let piles = Piles::find(logic, sentences).filter(|_| !game.hides_information());
        (piles.map(Self::Piles)).or_else(|| Row::find(logic, sentences).map(Self::Row))
    }

    /// By place.
    pub(super) fn names(&self) -> &[String] {
        match self {
            Self::Piles(piles) => piles.columns(),
            Self::Row(row) => &row.members,
        }
    }

    pub(super) fn spots(&self) -> Vec<Spot> {
        let spot = |place| match self {
            Self::Piles(piles) => piles.spot(place),
            Self::Row(_) => Row::spot(place),
        };
        (0..self.names().len() as Place).map(spot).collect()
    }

    pub(super) fn draw_ground(&self, svg: &mut Svg, spots: &[Spot]) {
        match self {
            Self::Piles(piles) => piles.draw_ground(svg, spots),
            Self::Row(row) => spots.iter().for_each(|spot| row.draw_card(svg, spot)),
        }
    }

    pub(super) fn draw_contents(&self, svg: &mut Svg, spot: &Spot, scene: &Scene) {
        match self {
            Self::Piles(piles) => piles.draw_pile(svg, spot, &scene.facts),
            Self::Row(row) => row.draw_tags(svg, spot, scene),
        }
    }

    /// The places that a move goes from and to.
    pub(super) fn ends(&self, scene: &Scene, name: &str) -> Option<[Place; 2]> {
        match self {
            Self::Piles(piles) => piles.ends(&scene.facts, name),
            Self::Row(row) => row.place_in(name).map(|place| [place; 2]),
        }
    }

    pub(super) fn shows(&self, fact: &str) -> bool {
        match self {
            Self::Piles(_) => piles::lies_on(fact).is_some(),
            Self::Row(row) => row.place_in(fact).is_some(),
        }
    }
}
