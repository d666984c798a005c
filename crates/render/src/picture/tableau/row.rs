//! The things that moves choose among, such as doors, as a row of cards. Each is tagged with what is known of it.

use std::collections::{BTreeMap, BTreeSet};

use gdc_engine::Outline;
use gdc_engine::board::{Point, point};
use gdc_engine::logic::Logic;
use gdc_engine::schema::Place;

use super::{word, words};
use crate::picture::figures::placed;
use crate::picture::ground::{GRAIN, WOOD};
use crate::picture::plan::Spot;
use crate::picture::svg::{BOLD, Svg, around, fill, outlined};
use crate::picture::{Colour, Scene, art};

const MOST_MEMBERS: usize = 12;
const ABREAST: Place = 4;
const MOST_TAGS: usize = 3;
const REACH: Point = Point {
    x: 70.0,
    y: 112.0,
    z: 0.0,
};

#[derive(Clone)]
pub(in crate::picture) struct Row {
    /// The relation that lists them, as `door` does in `(door left)`.
    sort: String,
    pub(super) members: Vec<String>,
}

/// The name and the argument of a term that has only one.
fn unary(term: &str) -> Option<[String; 2]> {
    words(term).try_into().ok()
}

impl Row {
    /// Of the sorts whose every member some move names, the largest.
    pub(super) fn find(logic: &Logic, sentences: &Outline) -> Option<Self> {
        let Outline::List(sentences) = sentences else {
            return None;
        };
        let mut sorts: BTreeMap<String, Vec<String>> = BTreeMap::new();
        for form in sentences.iter().filter_map(Outline::form) {
            let atoms: Option<Vec<String>> = form.values().map(word).collect();
            if let (Some([sort, member]), "term") = (atoms.as_deref(), form.name) {
                sorts.entry(sort.clone()).or_default().push(member.clone());
            }
        }
        let moves = logic.moves.iter().filter_map(|name| unary(name));
        let chosen: BTreeSet<String> = moves.map(|[_, member]| member).collect();
        sorts.retain(|_, members| {
            (2..=MOST_MEMBERS).contains(&members.len())
                && members.iter().all(|member| chosen.contains(member))
        });
        let (sort, members) = sorts.into_iter().max_by_key(|(_, it)| it.len())?;
        Some(Self { sort, members })
    }

    pub(super) fn spot(place: Place) -> Spot {
        let [column, row] = [place % ABREAST, place / ABREAST].map(f64::from);
        let step = REACH * 2.0 + point(16, 16);
        Spot::oblong(place, point(column * step.x, row * step.y), REACH)
    }

    /// The member that a fact or a move is about.
    pub(super) fn place_in(&self, term: &str) -> Option<Place> {
        let [_, named] = unary(term)?;
        let place = self.members.iter().position(|member| *member == named)?;
        Some(place as Place)
    }

    pub(super) fn draw_card(&self, svg: &mut Svg, spot: &Spot) {
        let member = &self.members[usize::from(spot.place)];
        let paint = outlined(WOOD.towards(Colour::WHITE, 0.5), GRAIN, 1.5);
        svg.rectangle(around(spot.centre, REACH), 12.0, paint);
        let figure = [&format!("{}{member}", self.sort), member, &self.sort]
            .into_iter()
            .filter_map(|name| art::find(name))
            .find(|figure| figure.family == art::Family::Emblem);
        let (middle, ink) = (spot.centre - point(0, 16), Colour(0x5B_3A_1A));
        match figure {
            Some(figure) => placed(svg, middle, [58.0; 2], 0.0, |svg| {
                figure.layer(svg, 0, fill(ink))
            }),
            None => svg.fitted(middle, 56.0, 124.0, fill(ink), member),
        }
        let (top, caption) = (
            spot.centre - point(0, 94),
            format!("{}: {member}", self.sort),
        );
        svg.fitted(top, 16.0, 128.0, fill(Colour::INK), &caption);
    }

    pub(super) fn draw_tags(&self, svg: &mut Svg, spot: &Spot, scene: &Scene) {
        let verb = |term: &str| {
            let [verb, _] = unary(term).filter(|_| self.place_in(term) == Some(spot.place))?;
            Some(verb)
        };
        let facts = (scene.facts.iter()).filter_map(|fact| Some((verb(fact)?, Colour::INK)));
        let moves = (scene.moves.iter())
            .filter_map(|(role, name)| Some((format!("{role}: {}", verb(name)?), Colour::BLUE)));
        for (nth, (text, colour)) in facts.chain(moves).take(MOST_TAGS).enumerate() {
            let at = spot.centre + point(0, 94.0 - 25.0 * nth as f64);
            svg.rectangle(around(at, point(62, 11)), 11.0, fill(colour));
            let paint = format!("{} {BOLD}", fill(Colour::WHITE));
            svg.fitted(at, 14.0, 116.0, paint, &text);
        }
    }
}
