//! What can be said of a game in a person's words, and what two games share or differ in.

use serde::Serialize;

use super::bag::{Bag, key_of};

/// Two figures are alike if the larger is at most so many times the smaller, and differ from so many times on.
const ALIKE: f32 = 1.25;
const UNLIKE: f32 = 1.5;

/// How a figure is worded: when it is 1, and otherwise with `{}` for it.
pub(super) type Wording = &'static [&'static str; 2];

#[derive(Clone, Debug)]
enum Claim {
    Fact(Box<str>),
    Figure(Wording, f32),
}

#[derive(Clone, Debug)]
pub(super) struct Trait {
    key: u64,
    claim: Claim,
    /// Which part of the metric it belongs to.
    part: u16,
    /// The share of a distance that can turn on it.
    pub(super) salience: f32,
    /// A trait that play shows only now and then is neither claimed nor denied.
    pub(super) is_clear: bool,
}

/// The traits of one game, as a [`Metric`](super::Metric) sees it.
#[derive(Clone, Debug, Default)]
pub struct Traits(Vec<Trait>);

/// Why two games are as far apart as they are, the weightiest first.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Reasons {
    pub shared: Vec<String>,
    pub only_first: Vec<String>,
    pub only_second: Vec<String>,
}

fn shown(figure: f32) -> String {
    let places = usize::from(figure < 10.0);
    format!("{figure:.places$}").replace(".0", "")
}

fn worded([one, many]: Wording, figure: &str) -> String {
    if figure == "1" {
        (*one).to_owned()
    } else {
        many.replace("{}", figure)
    }
}

impl Trait {
    pub(super) fn fact(text: &str, salience: f32, is_clear: bool) -> Self {
        Self {
            key: key_of(text),
            claim: Claim::Fact(text.into()),
            part: 0,
            salience,
            is_clear,
        }
    }

    pub(super) fn figure(wording: Wording, figure: f32, salience: f32) -> Self {
        Self {
            claim: Claim::Figure(wording, figure),
            ..Self::fact(wording[1], salience, true)
        }
    }

    /// The features of a bag under their own names, less the traces that sampling leaves.
    pub(super) fn of_bag(bag: &Bag) -> impl Iterator<Item = Self> {
        let heaviest = bag.iter().map(|feature| feature.1).fold(0.0, f32::max);
        bag.iter().map(move |(name, weight)| {
            Self::fact(name, bag.share(weight), weight > 0.02 * heaviest)
        })
    }

    fn text(&self) -> String {
        match &self.claim {
            Claim::Fact(text) => text.to_string(),
            Claim::Figure(wording, figure) => worded(wording, &shown(*figure)),
        }
    }

    /// As it is said of a group of games, with a figure widened to the powers of two around it.
    pub(super) fn class(&self) -> String {
        let Claim::Figure(wording, figure) = self.claim else {
            return self.text();
        };
        match 1u64 << (figure.round() as u64).max(1).ilog2() {
            1 => worded(wording, "1"),
            low => worded(wording, &format!("{low} to {}", low - 1 + low)),
        }
    }
}

impl Traits {
    /// From each part's weight and traits.
    pub(super) fn new(parts: impl IntoIterator<Item = (f64, Vec<Trait>)>) -> Self {
        let mut all = Vec::new();
        for ((weight, traits), part) in parts.into_iter().zip(0..) {
            all.extend(traits.into_iter().map(|each| Trait {
                part,
                salience: each.salience * weight as f32,
                ..each
            }));
        }
        all.sort_by_key(|each| each.key);
        all.dedup_by(|later, first| {
            let is_same = later.key == first.key;
            if is_same {
                first.salience += later.salience;
                first.is_clear |= later.is_clear;
            }
            is_same
        });
        all.shrink_to_fit();
        Self(all)
    }

    pub(super) fn clear(&self) -> impl Iterator<Item = &Trait> {
        self.0.iter().filter(|each| each.is_clear)
    }

    fn counterpart(&self, other: &Trait) -> Option<&Trait> {
        let place = self.0.binary_search_by_key(&other.key, |each| each.key);
        place.ok().map(|place| &self.0[place])
    }

    /// The few reasons that matter most: at most `count` of each kind.
    pub fn reasons(&self, other: &Self, count: usize) -> Reasons {
        // No one part of a metric may crowd out the rest.
        self.compare(other, count, count / 2)
    }

    pub(super) fn all_reasons(&self, other: &Self) -> Reasons {
        self.compare(other, usize::MAX, usize::MAX)
    }

    fn compare(&self, other: &Self, count: usize, from_a_part: usize) -> Reasons {
        let parts = self.0.iter().map(|each| each.part + 1).max().unwrap_or(1);
        let from_a_part = from_a_part.max(count.div_ceil(parts.into()));
        let leading = |mut found: Vec<(f32, &Trait, Option<f32>)>| {
            found.sort_by(|a, b| b.0.total_cmp(&a.0));
            let mut taken = Vec::new();
            found.retain(|(_, each, _)| {
                let has_room = taken.len() < count
                    && (from_a_part >= count
                        || taken.iter().filter(|&&part| part == each.part).count() < from_a_part);
                taken.extend(has_room.then_some(each.part));
                has_room
            });
            let text = |(_, each, theirs): (_, &Trait, Option<f32>)| match (&each.claim, theirs) {
                (Claim::Figure(wording, own), Some(theirs)) if shown(*own) != shown(theirs) => {
                    worded(wording, &format!("{} and {}", shown(*own), shown(theirs)))
                }
                _ => each.text(),
            };
            found.into_iter().map(text).collect()
        };
        let shared = self.clear().filter_map(|own| {
            let theirs = other.counterpart(own).filter(|theirs| theirs.is_clear)?;
            let salience = (own.salience * theirs.salience).sqrt();
            (ratio(own, theirs) <= ALIKE).then_some((salience, own, figure(theirs)))
        });
        let only = |own: &'_ Self, other: &Self| {
            let differs = |each: &&Trait| {
                (other.counterpart(each)).is_none_or(|theirs| ratio(each, theirs) >= UNLIKE)
            };
            let found = own.clear().filter(differs);
            leading(found.map(|each| (each.salience, each, None)).collect())
        };
        Reasons {
            shared: leading(shared.collect()),
            only_first: only(self, other),
            only_second: only(other, self),
        }
    }
}

fn figure(each: &Trait) -> Option<f32> {
    match each.claim {
        Claim::Figure(_, figure) => Some(figure),
        Claim::Fact(_) => None,
    }
}

/// The larger figure over the smaller, or 1 for facts. It errs upwards, so that 3 against 2 counts as one and a half.
fn ratio(a: &Trait, b: &Trait) -> f32 {
    (figure(a).zip(figure(b))).map_or(1.0, |(a, b)| a.max(b) / a.min(b) + 1e-4)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn figures_are_shared_if_near_and_given_for_each_game_if_far_apart() {
        let game = |sites, moves, fact| {
            let traits = vec![
                Trait::figure(&["one site", "{} sites"], sites, 0.3),
                Trait::figure(&["one move", "{} moves"], moves, 0.2),
                Trait::fact(fact, 0.4, true),
                Trait::fact("rare", 0.1, sites > 100.0),
            ];
            Traits::new([(1.0, traits)])
        };
        let reasons = game(121.0, 1.0, "dice").reasons(&game(100.0, 2.5, "cards"), 4);
        assert_eq!(reasons.shared, ["121 and 100 sites"]);
        assert_eq!(reasons.only_first, ["dice", "one move"]);
        assert_eq!(reasons.only_second, ["cards", "2.5 moves"]);
    }
}
