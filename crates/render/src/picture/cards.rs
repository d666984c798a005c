//! The card style: each chain of related sites gets a value of some property, which only its cards show.
//!
//! Chains that meet need different properties. The first four are the paper's: symbol, number, ink and background.
//! Any more are written as small tags.

use std::collections::BTreeSet;

use gdc_analysis::structure::{BoardGraph, links};
use gdc_engine::board::{Point, Site, point};
use gdc_engine::schema::Setting;

use super::plan::{PITCH, Spot};
use super::svg::{Svg, around, fill, outlined};
use super::{Colour, Design};

/// Half of a card's width and height. Its diagonal is shorter than the distance between cards.
pub(super) const REACH: Point = Point {
    x: 0.6 * PITCH,
    y: 0.76 * PITCH,
    z: 0.0,
};

const SYMBOLS: &str = "♥♠♣♦★●▲■✚☾✿✖♪☂⚑✈☀⚓♞";
const COLOURS: [Colour; 8] = [
    Colour::RED,
    Colour::BLUE,
    Colour::GREEN,
    Colour::PURPLE,
    Colour::ORANGE,
    Colour::SKY,
    Colour::GREY,
    Colour(0x6B_4C_1E),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Dimension {
    Symbol,
    Number,
    Ink,
    Background,
    /// With the number of its letter.
    Tag(usize),
}

#[derive(Clone)]
struct Property {
    dimension: Dimension,
    /// The relation whose chains it shows.
    relation: String,
    /// By site.
    values: Vec<Option<usize>>,
    count: usize,
}

#[derive(Clone)]
pub(super) struct Deck {
    properties: Vec<Property>,
    symbols: Vec<String>,
    numbers: Vec<String>,
    inks: Vec<Colour>,
    backgrounds: Vec<Colour>,
}

fn or_else<T: Clone>(chosen: &[T], default: impl IntoIterator<Item = T>) -> Vec<T> {
    if chosen.is_empty() {
        default.into_iter().collect()
    } else {
        chosen.to_vec()
    }
}

/// a to z, then aa, ab and so on.
fn letters(number: usize) -> String {
    let last = char::from(b'a' + (number % 26) as u8);
    if number < 26 {
        last.to_string()
    } else {
        format!("{}{last}", letters(number / 26 - 1))
    }
}

impl Deck {
    pub(super) fn deal(setting: &Setting, graph: &BoardGraph, design: &Design) -> Self {
        let count = setting.layout.default_layer().count();
        let mut deck = Self {
            properties: Vec::new(),
            symbols: or_else(&design.card_symbols, SYMBOLS.chars().map(String::from)),
            numbers: or_else(
                &design.card_numbers,
                (1..=count).map(|number| number.to_string()),
            ),
            inks: or_else(&design.card_inks, COLOURS),
            backgrounds: or_else(
                &design.card_backgrounds,
                COLOURS
                    .map(|colour| colour.towards(Colour::WHITE, 0.76))
                    .into_iter()
                    .rev(),
            ),
        };
        for relation in &graph.relations {
            // Every card would share a whole track, so each of its steps stands alone.
            let steps = || {
                relation
                    .chains
                    .iter()
                    .flat_map(|chain| links(chain))
                    .map(Vec::from)
                    .collect()
            };
            let chains: Vec<Vec<Site>> = if relation.is_track {
                steps()
            } else {
                relation.chains.clone()
            };
            chains
                .into_iter()
                .for_each(|chain| deck.add(&relation.name, BTreeSet::from_iter(chain), count));
        }
        let mut free = vec![
            (Dimension::Symbol, deck.symbols.len()),
            (Dimension::Number, deck.numbers.len()),
            (Dimension::Ink, deck.inks.len()),
            (Dimension::Background, deck.backgrounds.len()),
        ];
        let mut tags = (0..).map(Dimension::Tag);
        for property in &mut deck.properties {
            let Some(index) = free
                .iter()
                .position(|&(_, supply)| supply >= property.count)
            else {
                property.dimension = tags.next().unwrap_or(property.dimension);
                continue;
            };
            let (dimension, supply) = free.remove(index);
            property.dimension = dimension;
            // Cards outside every chain would otherwise seem to share the lack of a value.
            let outsiders = property
                .values
                .iter_mut()
                .filter(|value| value.is_none())
                .collect::<Vec<_>>();
            if property.count + outsiders.len() <= supply.min(COLOURS.len()) {
                outsiders
                    .into_iter()
                    .zip(property.count..)
                    .for_each(|(value, own)| *value = Some(own));
            }
        }
        deck
    }

    fn add(&mut self, relation: &str, chain: BTreeSet<Site>, sites: usize) {
        let values = |property: &Property| {
            chain
                .iter()
                .map(|&site| property.values[site as usize])
                .collect::<BTreeSet<_>>()
        };
        let is_shared =
            |values: BTreeSet<Option<usize>>| values.len() == 1 && !values.contains(&None);
        if chain.len() < 2 || self.properties.iter().map(values).any(is_shared) {
            return;
        }
        let has_room = |property: &Property| {
            property.relation == relation && values(property) == BTreeSet::from([None])
        };
        let index = self
            .properties
            .iter()
            .position(has_room)
            .unwrap_or_else(|| {
                let relation = relation.to_owned();
                self.properties.push(Property {
                    dimension: Dimension::Tag(0),
                    relation,
                    values: vec![None; sites],
                    count: 0,
                });
                self.properties.len() - 1
            });
        let property = &mut self.properties[index];
        chain
            .iter()
            .for_each(|&site| property.values[site as usize] = Some(property.count));
        property.count += 1;
    }

    fn value(&self, dimension: Dimension, site: Site) -> Option<usize> {
        self.properties
            .iter()
            .find(|property| property.dimension == dimension)?
            .values[site as usize]
    }

    /// Everything that is printed on a card. A colour has a letter, so that it is never the only cue.
    pub(super) fn marks(&self, site: Site) -> impl Iterator<Item = (bool, String)> {
        self.properties.iter().filter_map(move |property| {
            let value = property.values[site as usize]?;
            Some(match property.dimension {
                Dimension::Symbol => (false, self.symbols[value].clone()),
                Dimension::Number => (false, self.numbers[value].clone()),
                Dimension::Ink => (false, letters(value).to_uppercase()),
                Dimension::Background => (false, letters(value)),
                Dimension::Tag(tag) => (true, format!("{}{}", letters(tag), value + 1)),
            })
        })
    }

    /// What sharing each property means.
    pub(super) fn key(&self) -> Vec<String> {
        let of_relation = |properties: &[Property]| {
            let name = |property: &Property| match property.dimension {
                Dimension::Symbol => "symbol".to_owned(),
                Dimension::Number => "number".to_owned(),
                Dimension::Ink => "ink (capital letter)".to_owned(),
                Dimension::Background => "background (small letter)".to_owned(),
                Dimension::Tag(_) => "tag".to_owned(),
            };
            let names: BTreeSet<String> = properties.iter().map(name).collect();
            format!(
                "{}: same {}",
                properties[0].relation,
                Vec::from_iter(names).join(" or ")
            )
        };
        self.properties
            .chunk_by(|a, b| a.relation == b.relation)
            .map(of_relation)
            .collect()
    }

    pub(super) fn draw(&self, svg: &mut Svg, spot: &Spot) {
        let site = Site::from(spot.place);
        let [symbol, number, ink, background] = [
            Dimension::Symbol,
            Dimension::Number,
            Dimension::Ink,
            Dimension::Background,
        ]
        .map(|each| self.value(each, site));
        let colour = ink.map_or(Colour::INK, |ink| self.inks[ink]);
        let paper = background.map_or(Colour::WHITE, |background| self.backgrounds[background]);
        svg.rectangle(
            around(spot.centre, REACH),
            7.0,
            outlined(paper, colour, if ink.is_some() { 3.0 } else { 1.2 }),
        );
        let paint = format!(r#"{} font-weight="bold""#, fill(colour));
        let mut print = |x: f64, y: f64, size: f64, text: &str| {
            svg.fitted(
                spot.centre + point(x * REACH.x, y * REACH.y),
                size,
                0.85 * REACH.x,
                &paint,
                text,
            );
        };
        symbol
            .into_iter()
            .for_each(|symbol| print(-0.48, -0.64, 27.0, &self.symbols[symbol]));
        number
            .into_iter()
            .for_each(|number| print(0.48, -0.64, 22.0, &self.numbers[number]));
        ink.into_iter()
            .for_each(|ink| print(-0.72, 0.78, 13.0, &letters(ink).to_uppercase()));
        background
            .into_iter()
            .for_each(|background| print(0.72, 0.78, 13.0, &letters(background)));
        let tags: Vec<String> = self
            .marks(site)
            .filter(|mark| mark.0)
            .map(|mark| mark.1)
            .collect();
        let across = (tags.len() as f64 / 2.0).sqrt().ceil().max(2.0) as usize;
        let leading = (1.0 * REACH.y / tags.len().div_ceil(across) as f64).min(13.0);
        for (row, tags) in tags.chunks(across).enumerate() {
            let at = spot.centre + point(0, -0.3 * REACH.y + leading * (row as f64 + 0.5));
            svg.fitted(
                at,
                0.88 * leading,
                1.8 * REACH.x,
                fill(paper.contrast()),
                &tags.join(" "),
            );
        }
    }
}
