//! The relations of the state, and how their projections behave in play.

use std::ops::Range;

use foldhash::{HashMap, HashSet};
use gdc_ir::logic::Invariant;

use super::Board;
use crate::samples::{Facts, Sample};
use crate::terms::{Functor, Term, Terms};

/// A relation with more attributes has too many projections to try.
const MAX_ARITY: usize = 6;
/// About so many states are looked at.
const STATES: usize = 256;

/// The facts of one name, which are neighbours in the order of all.
pub(super) struct Relation<'a> {
    pub(super) functor: Functor,
    pub(super) facts: Range<usize>,
    /// The arguments of each.
    pub(super) rows: Vec<&'a [Term]>,
}

pub(super) struct Projection {
    pub(super) columns: Vec<usize>,
    /// How many different rows it may ever have, and how many it has at the start.
    pub(super) possible: usize,
    pub(super) at_start: usize,
    /// It has the same rows in every state that was seen.
    pub(super) is_invariant: bool,
    /// It seldom or never has one row for two facts that hold.
    pub(super) is_key: bool,
}

pub(super) fn relations<'a>(terms: &'a Terms, facts: &[Term]) -> Vec<Relation<'a>> {
    let (runs, mut end) = (
        facts.chunk_by(|&a, &b| terms.functor(a) == terms.functor(b)),
        0,
    );
    let relation = |run: &[Term]| {
        end += run.len();
        let rows = run.iter().map(|&fact| terms.args(fact)).collect();
        Relation {
            functor: terms.functor(run[0]),
            facts: end - run.len()..end,
            rows,
        }
    };
    runs.map(relation)
        .filter(|relation| (1..=MAX_ARITY).contains(&relation.functor.1))
        .collect()
}

/// The first state, and others from all through the games.
pub(super) fn some_states(samples: &[Sample]) -> Vec<&Facts> {
    let all = || samples.iter().flat_map(|sample| &sample.states);
    // An odd stride meets both players' turns.
    all().step_by(all().count().div_ceil(STATES) | 1).collect()
}

impl Relation<'_> {
    /// Its facts among those of a state.
    pub(super) fn within<'f>(&self, state: &'f Facts) -> &'f [usize] {
        let [start, end] = [self.facts.start, self.facts.end]
            .map(|bound| state.partition_point(|&fact| fact < bound));
        &state[start..end]
    }

    /// Every choice of its columns, the fewest first.
    pub(super) fn subsets(&self) -> Vec<Vec<usize>> {
        let subset = |mask: usize| {
            (0..self.functor.1)
                .filter(|column| mask >> column & 1 != 0)
                .collect()
        };
        let mut all: Vec<Vec<usize>> = (1..1 << self.functor.1).map(subset).collect();
        all.sort_by_key(Vec::len);
        all
    }

    pub(super) fn project(&self, columns: Vec<usize>, states: &[&Facts]) -> Projection {
        let mut numbers: HashMap<Vec<Term>, usize> = HashMap::default();
        let number = |row: &&[Term]| {
            let next = numbers.len();
            *numbers.entry(picked(row, &columns)).or_insert(next)
        };
        let numbered: Vec<usize> = self.rows.iter().map(number).collect();
        let rows = |state| -> HashSet<usize> {
            self.within(state)
                .iter()
                .map(|fact| numbered[fact - self.facts.start])
                .collect()
        };
        let (first, mut is_invariant, mut clashes) = (rows(states[0]), true, 0);
        for &state in states {
            let now = rows(state);
            is_invariant &= now == first && !now.is_empty();
            clashes += usize::from(now.len() < self.within(state).len());
        }
        Projection {
            columns,
            possible: numbers.len(),
            at_start: first.len(),
            is_invariant,
            is_key: 10 * clashes <= states.len(),
        }
    }
}

pub(super) fn picked(row: &[Term], columns: &[usize]) -> Vec<Term> {
    columns.iter().map(|&column| row[column]).collect()
}

/// The board, and the other invariant projections that are part of no larger one.
pub(super) fn invariants(
    terms: &Terms,
    facts: &[Term],
    samples: &[Sample],
    board: Option<&Board>,
) -> Vec<Invariant> {
    let invariant = |(symbol, _): Functor, columns: &[usize], rows, is_board| Invariant {
        relation: terms.spelling(symbol).to_owned(),
        attributes: columns
            .iter()
            .map(|column| (column + 1).to_string())
            .collect(),
        rows,
        is_board,
    };
    let mut found = Vec::from_iter(
        board.map(|board| invariant(board.relation, &board.columns, board.cells.len(), true)),
    );
    let states = some_states(samples);
    for relation in relations(terms, facts) {
        let own = board.filter(|board| board.relation == relation.functor);
        let mut larger = Vec::from_iter(own.map(|board| board.columns.clone()));
        for columns in relation.subsets().into_iter().rev() {
            if !larger
                .iter()
                .any(|larger| columns.iter().all(|column| larger.contains(column)))
                && let Projection {
                    columns,
                    at_start,
                    is_invariant: true,
                    ..
                } = relation.project(columns, &states)
            {
                found.push(invariant(relation.functor, &columns, at_start, false));
                larger.push(columns);
            }
        }
    }
    found
}
