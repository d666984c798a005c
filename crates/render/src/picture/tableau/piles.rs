//! Things that lie on one another, as facts such as `(on a b)` say: discs on pegs, or else blocks on the ground.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use gdc_engine::Outline;
use gdc_engine::board::{Bounds, point};
use gdc_engine::logic::Logic;
use gdc_engine::schema::Place;

use super::{word, words};
use crate::picture::Colour;
use crate::picture::heaps::hook;
use crate::picture::plan::Spot;
use crate::picture::svg::{BOLD, Svg, around, fill, outlined};

const MOST_THINGS: usize = 16;
const MOST_PEGS: usize = 8;
const STAND: Colour = Colour(0x8A_5A_2E);
const PAINTS: [Colour; 7] = [
    Colour::RED,
    Colour::ORANGE,
    Colour::GREEN,
    Colour::SKY,
    Colour::PURPLE,
    Colour::YELLOW,
    Colour::BLUE,
];

#[derive(Clone)]
pub(in crate::picture) struct Piles {
    /// The smallest first.
    things: Vec<String>,
    /// With none, each thing has a place of its own on the ground.
    pegs: Vec<String>,
}

/// The thing that a fact puts on another, and that other.
pub(super) fn lies_on(fact: &str) -> Option<(String, String)> {
    let [on, upper, lower] = words(fact).try_into().ok()?;
    (on == "on").then_some((upper, lower))
}

impl Piles {
    pub(super) fn find(logic: &Logic, sentences: &Outline) -> Option<Self> {
        let (mut things, lower): (Vec<_>, Vec<_>) = (logic.facts.iter())
            .filter_map(|fact| lies_on(&fact.name))
            .unzip();
        things.sort_by(|a, b| (a.len(), a).cmp(&(b.len(), b)));
        things.dedup();
        (2..=MOST_THINGS).contains(&things.len()).then_some(())?;
        // If the table is on something, `on` means something else.
        things.iter().all(|it| it != "table").then_some(())?;
        let mut pegs: Vec<String> = Vec::new();
        // In the order of the text, since `left`, `middle` and `right` have no other.
        let written = (sentences.forms()).flat_map(|form| form.values().filter_map(word));
        for name in written {
            if !things.contains(&name) && !pegs.contains(&name) && lower.contains(&name) {
                pegs.push(name);
            }
        }
        if pegs.len() == 1 {
            // It is the table.
            pegs.clear();
        }
        (pegs.len() <= MOST_PEGS).then_some(Self { things, pegs })
    }

    pub(super) fn columns(&self) -> &[String] {
        match self.pegs.is_empty() {
            true => &self.things,
            false => &self.pegs,
        }
    }

    /// How wide a column is, and how high a thing.
    fn measures(&self) -> (f64, f64) {
        match self.pegs.is_empty() {
            true => (72.0, 54.0),
            false => (170.0, 28.0),
        }
    }

    pub(super) fn spot(&self, place: Place) -> Spot {
        let (width, rise) = self.measures();
        let height = rise * (self.things.len() as f64 + 0.5) + 40.0;
        let centre = point(width * f64::from(place), -height / 2.0);
        Spot::oblong(place, centre, point(width, height) * 0.5)
    }

    /// The column that a thing or a peg is in, and on how many others it lies.
    fn locate<'a>(
        &self,
        supports: &'a BTreeMap<String, String>,
        name: &'a String,
    ) -> Option<(Place, usize)> {
        let under = std::iter::successors(Some(name), |&upper| supports.get(upper));
        // Faulty rules may put things in a ring.
        let chain: Vec<_> = under.take(self.things.len() + 1).collect();
        let column = |name| self.columns().iter().position(|each| each == name);
        let column = chain.iter().rev().find_map(|&name| column(name))?;
        Some((column as Place, chain.len()))
    }

    pub(super) fn ends(&self, facts: &[String], name: &str) -> Option<[Place; 2]> {
        let supports = facts.iter().filter_map(|fact| lies_on(fact)).collect();
        let named = words(name);
        let mut columns = (named.iter().skip(1)).filter_map(|name| self.locate(&supports, name));
        let (from, _) = columns.next()?;
        Some([from, columns.next_back().map_or(from, |(to, _)| to)])
    }

    pub(super) fn draw_ground(&self, svg: &mut Svg, spots: &[Spot]) {
        let outlines: Vec<_> = spots.iter().flat_map(Spot::outline).copied().collect();
        let Bounds { low, high } = Bounds::of(&outlines);
        let wood = outlined(STAND, STAND.towards(Colour::INK, 0.5), 1.2);
        for spot in spots.iter().take(self.pegs.len()) {
            let x = spot.centre.x;
            let pole = [point(x - 6.0, low.y + 12.0), point(x + 6.0, 6.0)];
            svg.rectangle(Bounds::of(&pole), 6.0, &wood);
        }
        let base = [point(low.x, 0), point(high.x, 24)];
        svg.rectangle(Bounds::of(&base), 6.0, &wood);
        for (spot, name) in spots.iter().zip(&self.pegs) {
            let at = point(spot.centre.x, 12);
            svg.fitted(at, 15.0, 150.0, fill(Colour::WHITE), name);
        }
    }

    pub(super) fn draw_pile(&self, svg: &mut Svg, spot: &Spot, facts: &[String]) {
        let supports = facts.iter().filter_map(|fact| lies_on(fact)).collect();
        let here = self.things.iter().enumerate().filter_map(|(size, name)| {
            let (column, depth) = self.locate(&supports, name)?;
            (column == spot.place).then_some((depth, Reverse(size)))
        });
        let mut pile: Vec<_> = here.collect();
        pile.sort_unstable();
        let (width, rise) = self.measures();
        for (level, (_, Reverse(size))) in pile.into_iter().enumerate() {
            let (share, rounding) = match self.pegs.is_empty() {
                true => (0.8, 5.0),
                false => {
                    let rank = size as f64 / (self.things.len() - 1) as f64;
                    (0.36 + 0.56 * rank, rise / 2.0)
                }
            };
            let at = point(spot.centre.x, -rise * (level as f64 + 0.5));
            let (paint, breadth) = (PAINTS[size % PAINTS.len()], share * width);
            svg.group(hook(spot, level), |svg| {
                let body = around(at, point(breadth, rise) * 0.5);
                svg.rectangle(body, rounding, outlined(paint, Colour::INK, 1.2));
                let ink = format!("{} {BOLD}", fill(paint.contrast()));
                svg.fitted(at, 0.5 * rise, breadth - 8.0, ink, &self.things[size]);
            });
        }
    }
}
