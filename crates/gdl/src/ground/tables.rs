//! The atoms that may hold, and for each pattern of the rules a table of the ways that it matches them.

use foldhash::{HashMap, HashSet};
use smallvec::SmallVec;

use crate::rules::{Pattern, Variables, each_variable};
use crate::terms::{Functor, Term, Terms, hash};

const NONE: u32 = u32::MAX;

/// The rows of a table by the hash of some columns, each leading to the one before it with that hash.
#[derive(Default)]
pub(super) struct Index {
    latest: HashMap<u64, u32>,
    earlier: Vec<u32>,
}

impl Index {
    /// Rows that are likely to have these values in its columns.
    pub(super) fn rows(&self, key: &[Term]) -> impl Iterator<Item = usize> {
        let latest = self.latest.get(&hash(0, key)).map(|&row| row as usize);
        std::iter::successors(latest, |&row| {
            Some(self.earlier[row])
                .filter(|&row| row != NONE)
                .map(|row| row as usize)
        })
    }
}

/// A column for each variable of a pattern, and a last for the atom.
pub(super) struct Table {
    pattern: Pattern,
    pub(super) width: usize,
    cells: Vec<Term>,
    /// By column.
    values: Vec<HashSet<Term>>,
    pub(super) indexes: HashMap<Variables, Index>,
    /// The rules that join it.
    pub(super) readers: Vec<usize>,
}

impl Table {
    pub(super) fn len(&self) -> usize {
        self.cells.len() / (self.width + 1)
    }

    pub(super) fn row(&self, row: usize) -> &[Term] {
        &self.cells[row * (self.width + 1)..][..=self.width]
    }

    /// How many different values a column has.
    pub(super) fn variety(&self, column: usize) -> usize {
        self.values[column].len()
    }

    /// Brings the index of some columns up to date, and tells how many rows that took.
    pub(super) fn index(&mut self, columns: Variables) -> usize {
        let mut index = self.indexes.remove(&columns).unwrap_or_default();
        let (fresh, each): (_, Vec<usize>) = (
            index.earlier.len()..self.len(),
            each_variable(columns).collect(),
        );
        for row in fresh.clone() {
            let key: SmallVec<[Term; 8]> =
                each.iter().map(|&column| self.row(row)[column]).collect();
            index.earlier.push(
                index
                    .latest
                    .insert(hash(0, &key), row as u32)
                    .unwrap_or(NONE),
            );
        }
        self.indexes.insert(columns, index);
        fresh.len()
    }
}

#[derive(Default)]
pub(super) struct Tables {
    pub(super) all: Vec<Table>,
    by_pattern: HashMap<Pattern, usize>,
    /// Those whose patterns have variables.
    by_relation: HashMap<Functor, Vec<usize>>,
    /// By relation, the atoms that may hold.
    atoms: HashMap<Functor, Vec<Term>>,
    /// By term.
    is_possible: Vec<bool>,
    /// The tables that have gained a row, with repeats.
    pub(super) grown: Vec<usize>,
    /// Patterns tried and cells written, since it was last taken.
    pub(super) work: usize,
}

impl Tables {
    /// The table of a normalised pattern that has so many variables.
    pub(super) fn of(&mut self, terms: &Terms, pattern: Pattern, width: usize) -> usize {
        if let Some(&known) = self.by_pattern.get(&pattern) {
            return known;
        }
        let (table, relation) = (self.all.len(), pattern.functor(terms));
        let known = match pattern {
            Pattern::Ground(atom) => Vec::from_iter(self.may_hold(atom).then_some(atom)),
            _ => {
                self.by_relation.entry(relation).or_default().push(table);
                self.atoms(relation).to_vec()
            }
        };
        self.by_pattern.insert(pattern.clone(), table);
        let (cells, indexes, readers) = Default::default();
        self.all.push(Table {
            pattern,
            width,
            cells,
            values: vec![HashSet::default(); width],
            indexes,
            readers,
        });
        known
            .into_iter()
            .for_each(|atom| self.offer(terms, table, atom));
        table
    }

    pub(super) fn atoms(&self, relation: Functor) -> &[Term] {
        self.atoms.get(&relation).map_or(&[], Vec::as_slice)
    }

    pub(super) fn may_hold(&self, atom: Term) -> bool {
        self.is_possible.get(atom as usize) == Some(&true)
    }

    pub(super) fn add(&mut self, terms: &Terms, atom: Term) {
        self.is_possible.resize(terms.len(), false);
        if std::mem::replace(&mut self.is_possible[atom as usize], true) {
            return;
        }
        let relation = terms.functor(atom);
        self.atoms.entry(relation).or_default().push(atom);
        let ground = self.by_pattern.get(&Pattern::Ground(atom));
        let tables = self
            .by_relation
            .get(&relation)
            .into_iter()
            .flatten()
            .chain(ground);
        for table in tables.copied().collect::<SmallVec<[usize; 16]>>() {
            self.offer(terms, table, atom);
        }
    }

    fn offer(&mut self, terms: &Terms, number: usize, atom: Term) {
        let (table, mut row) = (&mut self.all[number], Vec::new());
        self.work += 1;
        if table.pattern.matches(terms, atom, &mut row) {
            self.work += table.width;
            table
                .values
                .iter_mut()
                .zip(&row)
                .for_each(|(values, &value)| _ = values.insert(value));
            table.cells.extend(row.into_iter().chain([atom]));
            self.grown.push(number);
        }
    }
}
