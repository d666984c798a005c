//! A move as someone has typed it, which need not be legal.

use std::rc::Rc;

use gdc_board::SiteType;
use gdc_ir::Label;
use gdc_ir::schema::{Place, Setting};

use crate::position::{move_name, place_name};

#[derive(Clone)]
pub(super) struct Wanted(Rc<Typed>);

struct Typed {
    /// As the texts of moves spell it.
    name: String,
    /// The names of its two sites, if it has any.
    ends: Option<[String; 2]>,
    /// The numbers that those have, among the sites of any type.
    sites: [Vec<i32>; 2],
    on: SiteType,
    /// The words after its name, in lower case.
    details: String,
}

impl Wanted {
    /// Reads `E2-E4`, `e2e4`, `E2 E4`, `C3`, `pass` or `E8 Queen1`.
    pub(super) fn parse(schema: &Setting, text: &str) -> Self {
        let places = 0..schema.layout.places() as Place;
        let names: Vec<String> = places.map(|place| place_name(schema, place)).collect();
        // `gdc play` has names of its own for hands, and puts `x` before a piece that is taken off.
        let shown = crate::place_names(schema);
        let known = |typed: &str| {
            let among =
                |all: &[String]| all.iter().position(|name| name.eq_ignore_ascii_case(typed));
            among(&names)
                .or_else(|| among(&shown))
                .map(|place| &names[place])
        };
        let pair = |from: &str, to: &str| Some([known(from)?.clone(), known(to)?.clone()]);

        let mut words = text.split_whitespace().peekable();
        let first = words.next().unwrap_or_default();
        let bare = first
            .strip_prefix('x')
            .filter(|it| known(first).is_none() && known(it).is_some());
        let first = bare.unwrap_or(first);
        let ends = match known(first) {
            Some(_) => pair(
                first,
                words.next_if(|it| known(it).is_some()).unwrap_or(first),
            ),
            None => (first.char_indices().take(40))
                .find_map(|(at, _)| pair(&first[..at], first[at..].trim_start_matches('-'))),
        };
        let places = |end: usize| {
            let name = ends.as_ref().map(|ends| &ends[end]);
            let named = (0..).zip(&names).filter(move |(_, own)| Some(*own) == name);
            named.map(|(place, _)| schema.layout.site_at(place))
        };
        let mut types = places(1).map(|(on, _)| on);
        let played_on = schema.board.default_type;
        Self(Rc::new(Typed {
            name: match &ends {
                Some([from, to]) if from != to => format!("{from}-{to}"),
                Some([only, _]) => only.clone(),
                None => first.to_lowercase(),
            },
            sites: [0, 1].map(|end| places(end).map(|(_, site)| site).collect()),
            on: match types.clone().any(|on| on == played_on) {
                true => played_on,
                false => types.next().unwrap_or(played_on),
            },
            details: words.collect::<Vec<_>>().join(" ").to_lowercase(),
            ends: ends.clone(),
        }))
    }

    pub(super) fn name(&self) -> &str {
        &self.0.name
    }

    pub(super) fn on(&self) -> SiteType {
        self.0.on
    }

    pub(super) fn has_sites(&self) -> bool {
        self.0.ends.is_some()
    }

    pub(super) fn is_journey(&self) -> bool {
        self.0.ends.as_ref().is_some_and(|[from, to]| from != to)
    }

    /// The numbers of the site that it leaves, of the one that it reaches, or of both.
    pub(super) fn sites(&self, ends: [bool; 2]) -> Vec<i32> {
        let chosen = self.0.sites.iter().zip(ends).filter(|end| end.1);
        let mut sites: Vec<i32> = chosen.flat_map(|end| end.0).copied().collect();
        sites.dedup();
        sites
    }

    /// Whether a move has its name.
    pub(super) fn fits(&self, schema: &Setting, label: Label, sites: [i32; 2]) -> bool {
        let is_near = (0..2).all(|end| sites[end] < 0 || self.0.sites[end].contains(&sites[end]));
        (is_near || !self.has_sites())
            && move_name(schema, crate::Move::labelled(label, sites, [0; 2])) == self.0.name
    }

    /// Which of the texts of some moves of its name it means: just the one that it spells out, or else all that have
    /// its details.
    pub(super) fn among<'a>(&self, texts: impl Iterator<Item = &'a String>) -> Vec<usize> {
        let details = |text: &String| text[self.0.name.len()..].trim().to_lowercase();
        let all: Vec<String> = texts.map(details).collect();
        if let Some(exact) = all.iter().position(|own| *own == self.0.details) {
            return vec![exact];
        }
        let has = |own: &String| format!(" {own} ").contains(&format!(" {} ", self.0.details));
        (0..all.len())
            .filter(|&at| self.0.details.is_empty() || has(&all[at]))
            .collect()
    }

    pub(super) fn out_of_reach(&self) -> String {
        match &self.0.ends {
            Some([from, to]) if from != to => {
                format!("this rule does not lead from {from} to {to}")
            }
            _ => format!("this rule does not lead to {}", self.0.name),
        }
    }
}
