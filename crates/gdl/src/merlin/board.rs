//! Choosing the projection that a game is drawn on.
//!
//! Merlin's board is a projection that never changes. Many games leave an empty site out of the state, and so have none.
//! There it is a key of a relation: attributes that no two facts share, and that look like coordinates.

use std::cmp::Reverse;

use foldhash::{HashMap, HashSet};
use gdc_board::{BoardSpec, Site};

use super::grid::{self, Cell};
use super::projections::{Projection, Relation, picked, relations, some_states};
use crate::propnet::Propnet;
use crate::samples::{Facts, Sample};
use crate::terms::{Functor, Term, Terms, split_number};

const SITES: std::ops::RangeInclusive<usize> = 3..=2500;
const MAX_KINDS: usize = 200;

pub(crate) struct Board {
    pub(super) relation: Functor,
    pub(super) columns: Vec<usize>,
    /// Every site always has a fact, even if only to say that it is blank.
    pub(super) is_full: bool,
    /// By their coordinates.
    sites: HashMap<Vec<Term>, Site>,
    /// By site.
    pub(super) coordinates: Vec<Vec<Term>>,
    pub(super) cells: Vec<Cell>,
    pub(crate) spec: BoardSpec,
}

impl Board {
    pub(super) fn find(terms: &Terms, propnet: &Propnet, samples: &[Sample]) -> Option<Self> {
        let (states, relations) = (some_states(samples), relations(terms, &propnet.facts));
        let candidates = relations
            .iter()
            .filter(|relation| !is_piling(terms, propnet, relation))
            .filter_map(|relation| Some((relation, best_of(terms, propnet, relation, &states)?)));
        let (relation, projection) = candidates.min_by_key(|(relation, projection)| {
            let facts: usize = states
                .iter()
                .map(|state| relation.within(state).len())
                .sum();
            let changes = states
                .iter()
                .any(|state| relation.within(state) != relation.within(states[0]));
            (
                !changes,
                projection.columns.len() < 2,
                Reverse(facts),
                relation.rows.len(),
            )
        })?;
        let Projection {
            columns,
            is_invariant,
            ..
        } = projection;
        let rows = match is_invariant {
            true => relation
                .within(states[0])
                .iter()
                .map(|fact| relation.rows[fact - relation.facts.start])
                .collect(),
            false => relation.rows.clone(),
        };
        let tuples: HashSet<Vec<Term>> =
            rows.into_iter().map(|row| picked(row, &columns)).collect();
        let (cells, coordinates): (Vec<Cell>, Vec<_>) =
            grid::laid_out(terms, tuples, !is_invariant)
                .into_iter()
                .unzip();
        let (sites, spec) = (
            coordinates.iter().cloned().zip(0..).collect(),
            grid::drawn(&cells)?,
        );
        Some(Self {
            relation: relation.functor,
            columns,
            is_full: is_invariant,
            sites,
            coordinates,
            cells,
            spec,
        })
    }

    pub(super) fn site(&self, coordinates: &[Term]) -> Option<Site> {
        self.sites.get(coordinates).copied()
    }

    /// The site whose coordinates are the arguments from this one on.
    pub(super) fn site_at(&self, args: &[Term], first: usize) -> Option<Site> {
        self.site(args.get(first..first + self.columns.len())?)
    }

    /// Whether some sites, in the order of their numbers, are evenly spaced along a straight line.
    pub(super) fn are_in_line(&self, sites: &[Site]) -> bool {
        let step = |pair: &[Site]| {
            [0, 1]
                .map(|axis| self.cells[pair[1] as usize][axis] - self.cells[pair[0] as usize][axis])
        };
        sites.windows(2).all(|pair| step(pair) == step(sites))
    }
}

/// In `(on 1 left)` the first is a thing and the second its place. It would pass for a board of things with places on them.
fn is_piling(terms: &Terms, propnet: &Propnet, relation: &Relation) -> bool {
    let (name, arity) = relation.functor;
    let mut values = relation.rows.iter().flat_map(|row| row.iter());
    arity == 2
        && terms.spelling(name).eq_ignore_ascii_case("on")
        && values.all(|value| !propnet.roles.contains(value))
}

/// Whether some values are numbers, or one word with different numbers, or a run of the alphabet.
fn are_ordered(terms: &Terms, values: &HashSet<Term>) -> bool {
    let names: Vec<String> = values
        .iter()
        .map(|&value| terms.name(value).to_lowercase())
        .collect();
    let is_numbered = |name: &String| matches!(split_number(name), (stem, Some(_)) if stem == split_number(&names[0]).0);
    let is_early_letter = |name: &String| matches!(name.as_bytes(), [letter @ b'a'..=b'z'] if usize::from(letter - b'a') < names.len());
    names.len() > 1
        && values.iter().all(|&value| terms.args(value).is_empty())
        && (names.iter().all(is_numbered) || names.len() > 2 && names.iter().all(is_early_letter))
}

fn best_of(
    terms: &Terms,
    propnet: &Propnet,
    relation: &Relation,
    states: &[&Facts],
) -> Option<Projection> {
    let values = |column: usize| {
        relation
            .rows
            .iter()
            .map(|row| row[column])
            .collect::<HashSet<Term>>()
    };
    let (arity, all) = (
        relation.functor.1,
        (0..relation.functor.1).map(values).collect::<Vec<_>>(),
    );
    let is_of_roles = |column: usize| {
        all[column]
            .iter()
            .all(|value| propnet.roles.contains(value))
    };
    let is_coordinate: Vec<bool> = (0..arity)
        .map(|column| are_ordered(terms, &all[column]) && !is_of_roles(column))
        .collect();
    let is_played_on = |column: usize| {
        let named: HashSet<Term> = propnet
            .moves
            .iter()
            .flat_map(|&offer| terms.args(offer))
            .copied()
            .collect();
        2 * all[column].intersection(&named).count() > all[column].len()
    };
    let may_be = |columns: &Vec<usize>| match columns[..] {
        [only] => arity > 1 && !is_of_roles(only),
        _ => columns.len() <= 4 && columns.iter().all(|&column| is_coordinate[column]),
    };
    let fits = |projection: &Projection| {
        let rest: Vec<usize> = (0..arity)
            .filter(|column| !projection.columns.contains(column))
            .collect();
        let kinds: HashSet<_> = relation.rows.iter().map(|row| picked(row, &rest)).collect();
        let sites = if projection.is_invariant {
            projection.at_start
        } else {
            projection.possible
        };
        let is_spatial = match projection.columns[..] {
            // The places of some named pieces are no board of names.
            [only] => {
                (projection.is_invariant || is_played_on(only))
                    && (is_coordinate[only] || arity == 2)
            }
            [_, _] => true,
            // A few of very many are not layers, but something like the two ends of a line.
            ref columns => 2 * sites >= columns.iter().map(|&column| all[column].len()).product(),
        };
        (projection.is_key || projection.columns.len() == 2)
            && is_spatial
            && SITES.contains(&sites)
            && kinds.len() <= MAX_KINDS
    };
    let projections = relation
        .subsets()
        .into_iter()
        .filter(may_be)
        .map(|columns| relation.project(columns, states));
    projections.filter(fits).min_by_key(
        |Projection {
             columns,
             is_invariant,
             is_key,
             ..
         }| {
            let is_scattered = columns[columns.len() - 1] - columns[0] >= columns.len();
            (
                !is_key,
                !is_invariant || columns.len() == arity,
                columns.len() == 1,
                columns.len(),
                is_scattered,
            )
        },
    )
}
