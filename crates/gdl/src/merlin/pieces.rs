//! Pieces: what a fact says about a site, besides which it is.

use foldhash::HashMap;
use gdc_board::Site;
use gdc_ir::schema::Piece;

use super::Board;
use super::projections::{Relation, picked, relations};
use crate::propnet::Propnet;
use crate::samples::{Choice, Facts, Sample};
use crate::terms::{Term, Terms};

/// What authors call an empty site, the likeliest first.
const BLANKS: [&str; 9] = [
    "blank", "empty", "none", "nil", "free", "open", "b", "e", "0",
];
/// Another relation about the same sites is drawn too, if it has no more kinds than this.
const MAX_OTHER_KINDS: usize = 8;

pub(crate) struct Pieces {
    /// Kind 0 is the blank.
    pub(crate) kinds: Vec<Piece>,
    /// By fact: its site and kind, if it is about a site. Those of the board's own relation have the lower kinds.
    pub(crate) places: Vec<Option<(Site, u16)>>,
    /// How many kinds that relation has, with the blank.
    pub(super) own_kinds: u16,
    sites: usize,
}

impl Pieces {
    pub(super) fn find(
        terms: &Terms,
        propnet: &Propnet,
        board: &Board,
        samples: &[Sample],
    ) -> Self {
        let places = vec![None; propnet.facts.len()];
        let mut pieces = Self {
            kinds: vec![Piece::default()],
            places,
            own_kinds: 0,
            sites: board.cells.len(),
        };
        let (own, others): (Vec<_>, Vec<_>) = relations(terms, &propnet.facts)
            .into_iter()
            .partition(|it| it.functor == board.relation);
        for relation in &own {
            pieces.add(terms, propnet, board, relation, &board.columns);
        }
        pieces.own_kinds = pieces.kinds.len() as u16;
        let width = board.columns.len();
        for relation in others
            .iter()
            .filter(|it| width > 1 && (width..=width + 1).contains(&it.functor.1))
        {
            let is_at = |&first: &usize| {
                relation
                    .rows
                    .iter()
                    .all(|row| board.site_at(row, first).is_some())
            };
            let is_small = |_: &usize| {
                relation.rows.len() <= MAX_OTHER_KINDS * pieces.sites && pieces.kinds.len() < 256
            };
            if let Some(first) = (0..2).find(is_at).filter(is_small) {
                pieces.add(
                    terms,
                    propnet,
                    board,
                    relation,
                    &Vec::from_iter(first..first + width),
                );
            }
        }
        pieces.find_owners(propnet, samples);
        let mut taken: HashMap<String, usize> = HashMap::default();
        for piece in &mut pieces.kinds[1..] {
            let name = format!("{}{}", piece.family, piece.owner);
            let earlier = *taken
                .entry(name)
                .and_modify(|earlier| *earlier += 1)
                .or_default();
            piece.family += &"'".repeat(earlier);
            piece.name = format!("{}{}", piece.family, piece.owner);
        }
        pieces
    }

    fn add(
        &mut self,
        terms: &Terms,
        propnet: &Propnet,
        board: &Board,
        relation: &Relation,
        columns: &[usize],
    ) {
        let rest: Vec<usize> = (0..relation.functor.1)
            .filter(|column| !columns.contains(column))
            .collect();
        let mut contents: Vec<Vec<Term>> =
            relation.rows.iter().map(|row| picked(row, &rest)).collect();
        let each = contents.clone();
        contents.sort_unstable();
        contents.dedup();
        contents.sort_by(|a, b| {
            a.iter()
                .zip(b)
                .fold(std::cmp::Ordering::Equal, |order, (&a, &b)| {
                    order.then_with(|| terms.compare(a, b))
                })
        });
        let is_own = relation.functor == board.relation;
        if !is_own && contents.len() > MAX_OTHER_KINDS {
            return;
        }
        let is_called = |content: &[Term], name: &str| {
            let has_name = |&term: &Term| {
                terms.name(term).eq_ignore_ascii_case(name) && !propnet.roles.contains(&term)
            };
            content.iter().any(has_name)
        };
        let blank = BLANKS
            .iter()
            .find_map(|name| contents.iter().find(|content| is_called(content, name)));
        // Where sites may have no fact, `b` beside `w` or `r` is more likely to be black.
        let is_a_colour = contents
            .iter()
            .any(|content| is_called(content, "w") || is_called(content, "r"));
        let (blank, mut kinds) = (
            blank.filter(|_| is_own && (board.is_full || !is_a_colour)),
            HashMap::default(),
        );
        for content in contents.iter().filter(|&content| Some(content) != blank) {
            let player = |term: &Term| {
                propnet.logic.roles[propnet.roles.iter().position(|role| role == term)?].player
            };
            let words = content
                .iter()
                .filter(|term| player(term).is_none())
                .map(|&term| terms.name(term));
            let words = (!is_own)
                .then(|| terms.spelling(relation.functor.0))
                .into_iter()
                .chain(words);
            let family: String = words.flat_map(capitalised).collect();
            let family = if family.is_empty() {
                "Disc".to_owned()
            } else {
                family
            };
            kinds.insert(content, self.kinds.len() as u16);
            self.kinds.push(Piece {
                family,
                owner: content.iter().find_map(player).unwrap_or(0) as i32,
                ..Piece::default()
            });
        }
        for ((fact, row), content) in relation.facts.clone().zip(&relation.rows).zip(&each) {
            let site = board.site(&picked(row, columns));
            self.places[fact] = site.map(|site| (site, kinds.get(content).copied().unwrap_or(0)));
        }
    }

    /// A kind that is not named after a role belongs to the one player whose moves bring it to new sites.
    fn find_owners(&mut self, propnet: &Propnet, samples: &[Sample]) {
        let roles = &propnet.logic.roles;
        let mut arrivals = vec![vec![0; roles.len()]; self.kinds.len()];
        for (before, step, after) in samples.iter().flat_map(Sample::transitions) {
            let mut free = (0..roles.len()).filter(|&role| step[role].is_free);
            if let (Some(role), None) = (free.next(), free.next()) {
                self.gained(before, after)
                    .for_each(|(_, kind)| arrivals[usize::from(kind)][role] += 1);
            }
        }
        let has_rivals = roles.iter().filter(|role| role.player.is_some()).count() > 1;
        for (piece, arrivals) in self
            .kinds
            .iter_mut()
            .zip(arrivals)
            .skip(1)
            .filter(|(piece, _)| piece.owner == 0)
        {
            let all: usize = arrivals.iter().sum();
            let owner = roles
                .iter()
                .zip(arrivals)
                .find(|&(_, own)| has_rivals && 10 * own > 9 * all);
            piece.owner = owner.and_then(|(role, _)| role.player).unwrap_or(0) as i32;
        }
    }

    /// The pieces of one state that another lacks.
    pub(super) fn gained(
        &self,
        before: &Facts,
        after: &Facts,
    ) -> impl Iterator<Item = (Site, u16)> {
        let mut old = before.iter().peekable();
        let fresh = after.iter().filter(move |&fact| {
            while old.next_if(|&old| old < fact).is_some() {}
            old.peek() != Some(&fact)
        });
        fresh
            .filter_map(|&fact| self.places[fact])
            .filter(|&(_, kind)| kind != 0)
    }

    /// Each step of the samples, with the sites whose pieces it changed.
    pub(super) fn changes<'a>(
        &self,
        samples: &'a [Sample],
    ) -> Vec<(&'a Facts, &'a [Choice], Vec<Site>)> {
        let change = |(before, step, after)| {
            let either = self.gained(before, after).chain(self.gained(after, before));
            (
                before,
                step,
                either
                    .filter(|&(_, kind)| kind < self.own_kinds)
                    .map(|(site, _)| site)
                    .collect(),
            )
        };
        samples
            .iter()
            .flat_map(Sample::transitions)
            .map(change)
            .collect()
    }

    /// The facts of a state that put a piece of the board's own relation on a site, each with its site and kind.
    pub(super) fn standing<'a>(
        &'a self,
        state: &'a Facts,
    ) -> impl Iterator<Item = (usize, Site, u16)> {
        let placed = state
            .iter()
            .filter_map(|&fact| self.places[fact].map(|(site, kind)| (fact, site, kind)));
        placed.filter(|(.., kind)| (1..self.own_kinds).contains(kind))
    }

    /// By site, the fact that puts a kind there.
    pub(super) fn facts_of(&self, kind: u16) -> Vec<Option<usize>> {
        let mut facts = vec![None; self.sites];
        for (fact, place) in self.places.iter().enumerate() {
            place
                .iter()
                .filter(|place| place.1 == kind)
                .for_each(|&(site, _)| facts[site as usize] = Some(fact));
        }
        facts
    }

    pub(super) fn owner(&self, kind: u16) -> usize {
        self.kinds[usize::from(kind)].owner as usize
    }
}

fn capitalised(word: &str) -> impl Iterator<Item = char> {
    word.chars()
        .take(1)
        .flat_map(char::to_uppercase)
        .chain(word.chars().skip(1))
}
