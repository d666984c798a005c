//! A ceiling on where a piece can go, from the geometry of the rules that move it, with their conditions left out.

use std::collections::HashSet;

use gdc_engine::board::{Absolute, Site, Sites, Turtle};
use gdc_engine::schema::{Features, Piece, Setting};
use gdc_engine::{Form, Outline};

use super::views::{directions, verb, words};

/// The ludemes of a description that move pieces.
pub(super) struct Movers<'a> {
    /// Each with the family of piece that it alone can move, if there is one.
    geometric: Vec<(&'a Form, Option<&'a str>)>,
    /// Some rule moves pieces in a way that has no simple geometry.
    unbounded: bool,
}

impl<'a> Movers<'a> {
    pub(super) fn new(description: &'a Outline) -> Self {
        let mut movers = Self {
            geometric: Vec::new(),
            unbounded: false,
        };
        movers.collect(description, None);
        movers
    }

    /// Whether no rule moves a piece at all.
    pub(super) fn is_empty(&self) -> bool {
        self.geometric.is_empty() && !self.unbounded
    }

    fn collect(&mut self, value: &'a Outline, mut family: Option<&'a str>) {
        let node = match value {
            Outline::List(items) => {
                return items.iter().for_each(|item| self.collect(item, family));
            }
            Outline::Form(node) => node,
            _ => return,
        };
        match (node.kind, verb(node).as_str()) {
            // Conditions, numbers and regions only ask about moves.
            ("Cond" | "Int" | "Region", _) => return,
            ("Moves", "step" | "slide" | "hop" | "leap") => {
                let parts = || node.values().filter_map(Outline::form);
                let is_elsewhere = |part: &Form| part.head == "from" && !part.args.is_empty();
                self.unbounded |= node.values().any(|arg| matches!(arg, Outline::Text(_)));
                self.geometric
                    .push((node, family.filter(|_| !parts().any(is_elsewhere))));
            }
            ("Moves", "move" | "fromto" | "sow" | "push" | "attract" | "pieces") => {
                self.unbounded = true
            }
            ("Moves", "piece") => family = None,
            (_, "piece") => {
                let name = node.values().find_map(|arg| {
                    if let Outline::Text(name) = arg {
                        Some(&**name)
                    } else {
                        None
                    }
                });
                family = name.or(family);
            }
            _ => {}
        }
        node.values().for_each(|arg| self.collect(arg, family));
    }

    /// The most sites that this kind of piece could reach from any one.
    pub(super) fn ceiling(&self, setting: &Setting, piece: &Piece) -> Option<usize> {
        if self.unbounded || setting.has(Features::GRAVITY) {
            return None;
        }
        let sites = setting.sites(setting.layout.default_layer());
        let facing =
            (!setting.has(Features::ROTATION)).then(|| piece.facing.unwrap_or(Absolute::N));
        let own = self
            .geometric
            .iter()
            .filter(|(_, family)| family.is_none_or(|family| piece.name.starts_with(family)));
        let reaches: Vec<Reach> = own
            .map(|(node, _)| Reach::of(node, sites, facing))
            .collect::<Option<_>>()?;
        let from = |site| {
            reaches
                .iter()
                .flat_map(|reach| reach.from(sites, site))
                .collect::<HashSet<Site>>()
                .len()
        };
        (0..sites.count() as Site).map(from).max()
    }
}

enum Reach {
    /// These distances along straight lines.
    Along(
        gdc_engine::board::Directions,
        std::ops::RangeInclusive<usize>,
    ),
    Walks(Vec<Vec<Turtle>>),
}

impl Reach {
    fn of(node: &Form, sites: &Sites, facing: Option<Absolute>) -> Option<Self> {
        let along = |distances| Some(Self::Along(directions(node, sites, facing), distances));
        let is_long = |part: &Form| {
            let is_distance = |arg: &Outline| {
                matches!(arg, Outline::Int(_))
                    || arg
                        .form()
                        .is_some_and(|inner| matches!(inner.kind, "Int" | "Range"))
            };
            part.head == "between" && part.values().any(is_distance)
        };
        match verb(node).as_str() {
            "step" => along(1..=1),
            "hop" if !node.values().filter_map(Outline::form).any(is_long) => along(2..=2),
            "leap" => {
                let turtle = |word| {
                    [("F", Turtle::F), ("L", Turtle::L), ("R", Turtle::R)]
                        .into_iter()
                        .find(|&(name, _)| name == word)
                };
                let Outline::List(walks) =
                    node.values().find(|arg| matches!(arg, Outline::List(_)))?
                else {
                    return None;
                };
                Some(Self::Walks(
                    walks
                        .iter()
                        .map(|walk| {
                            words(walk)
                                .into_iter()
                                .filter_map(turtle)
                                .map(|(_, step)| step)
                                .collect()
                        })
                        .collect(),
                ))
            }
            _ => along(1..=usize::MAX),
        }
    }

    fn from(&self, sites: &Sites, site: Site) -> Vec<Site> {
        match self {
            Self::Walks(walks) => sites.walk_ends(site, walks, true).collect(),
            Self::Along(directions, distances) => {
                let radials = directions
                    .iter()
                    .flat_map(|&direction| sites.radials(site, direction));
                radials
                    .flat_map(|radial| (0..).zip(radial))
                    .filter(|(steps, _)| distances.contains(steps))
                    .map(|(_, &to)| to)
                    .collect()
            }
        }
    }
}
