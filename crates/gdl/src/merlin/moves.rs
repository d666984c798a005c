//! The sites that a move goes from and to, read from its arguments and checked against what it changes.

use foldhash::HashMap;
use gdc_board::Site;

use super::Board;
use super::pieces::Pieces;
use crate::samples::{Facts, Sample};
use crate::terms::{Functor, Term, Terms};

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) enum Target {
    #[default]
    Nowhere,
    Site(Site),
    /// The first of these that is empty, as where a piece is dropped down a column.
    FirstEmpty(Vec<Site>),
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Ends {
    /// Unless that is the target too.
    pub(crate) from: Option<Site>,
    pub(crate) to: Target,
}

/// A move that was seen: its arguments, the state before it and the sites that changed.
type Seen<'a> = (&'a [Term], &'a Facts, &'a [Site]);

pub(super) fn ends(
    terms: &Terms,
    moves: &[Term],
    board: &Board,
    pieces: &Pieces,
    samples: &[Sample],
) -> Vec<Ends> {
    let (changes, mut seen) = (
        pieces.changes(samples),
        HashMap::<Functor, Vec<Seen>>::default(),
    );
    for (before, step, changed) in changes.iter().filter(|change| !change.2.is_empty()) {
        for made in step.iter().map(|choice| moves[choice.number]) {
            seen.entry(terms.functor(made))
                .or_default()
                .push((terms.args(made), before, changed));
        }
    }
    let mut shapes: HashMap<Functor, Vec<&[Term]>> = HashMap::default();
    moves.iter().for_each(|&each| {
        shapes
            .entry(terms.functor(each))
            .or_default()
            .push(terms.args(each))
    });
    let reading = |(functor, all): (Functor, Vec<&[Term]>)| {
        let seen = seen.get(&functor).map_or(&[][..], Vec::as_slice);
        let places = places(board, &all, seen);
        let fall = places
            .is_empty()
            .then(|| Fall::find(board, pieces, functor.1, seen))
            .flatten();
        (functor, (places, fall))
    };
    let readings: HashMap<_, _> = shapes.into_iter().map(reading).collect();
    let ends = |&each: &Term| {
        let (args, (places, fall)) = (terms.args(each), &readings[&terms.functor(each)]);
        let sites: Vec<Site> = places
            .iter()
            .filter_map(|&first| board.site_at(args, first))
            .collect();
        match (&sites[..], fall) {
            (&[from, .., to], _) => Ends {
                from: Some(from),
                to: Target::Site(to),
            },
            (&[to], _) => Ends {
                from: None,
                to: Target::Site(to),
            },
            ([], Some(fall)) => Ends {
                from: None,
                to: Target::FirstEmpty(fall.line(board, args)),
            },
            ([], None) => Ends::default(),
        }
    };
    moves.iter().map(ends).collect()
}

/// Where among the arguments of some moves of one name the coordinates of a site begin.
fn places(board: &Board, all: &[&[Term]], seen: &[Seen]) -> Vec<usize> {
    let is_mostly_a_site = |&first: &usize| {
        2 * all
            .iter()
            .filter(|args| board.site_at(args, first).is_some())
            .count()
            > all.len()
    };
    let hits = |first| {
        seen.iter()
            .filter(|(args, _, changed)| {
                board
                    .site_at(args, first)
                    .is_some_and(|site| changed.contains(&site))
            })
            .count()
    };
    let mut candidates: Vec<(usize, usize)> = (0..all[0].len())
        .filter(is_mostly_a_site)
        .map(|first| (hits(first), first))
        .collect();
    // In tenths, so that of two that do about as well the earlier wins.
    candidates.sort_by_key(|&(hits, _)| {
        std::cmp::Reverse((10 * hits + seen.len() / 2) / seen.len().max(1))
    });
    let mut chosen: Vec<usize> = Vec::new();
    for (hits, first) in candidates {
        if 2 * hits >= seen.len()
            && chosen
                .iter()
                .all(|other| other.abs_diff(first) >= board.columns.len())
        {
            chosen.push(first);
        }
    }
    chosen.sort_unstable();
    chosen
}

/// A move that names a line of the board, and fills its first empty site.
struct Fall {
    argument: usize,
    axis: usize,
    is_reversed: bool,
}

impl Fall {
    fn find(board: &Board, pieces: &Pieces, arity: usize, seen: &[Seen]) -> Option<Self> {
        let ways = (0..arity).flat_map(|argument| {
            (0..4).map(move |way| Self {
                argument,
                axis: way / 2,
                is_reversed: way % 2 == 1,
            })
        });
        ways.filter(|_| board.columns.len() == 2 && !seen.is_empty())
            .find(|fall| {
                let is_right = |(args, before, changed): &&Seen| {
                    let is_empty =
                        |&site: &Site| pieces.standing(before).all(|(_, taken, _)| taken != site);
                    fall.line(board, args)
                        .into_iter()
                        .find(is_empty)
                        .is_some_and(|site| changed.contains(&site))
                };
                let some = || seen.iter().take(200);
                10 * some().filter(is_right).count() >= 9 * some().count()
            })
    }

    fn line(&self, board: &Board, args: &[Term]) -> Vec<Site> {
        let sites = (0..)
            .zip(&board.coordinates)
            .filter(|(_, at)| at[self.axis] == args[self.argument]);
        let mut line: Vec<Site> = sites.map(|(site, _)| site).collect();
        if self.is_reversed {
            line.reverse();
        }
        line
    }
}
