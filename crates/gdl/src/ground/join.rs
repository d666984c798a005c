//! Finding the instances of one rule, a table at a time.

use std::ops::Range;

use foldhash::HashSet;
use gdc_ir::logic::Wire;
use hashbrown::HashTable;
use smallvec::SmallVec;

use super::plan::Query;
use super::tables::Tables;
use super::{Allowance, TooLarge};
use crate::circuit::Circuit;
use crate::rules::{Filter, Pattern, Variables, each_variable};
use crate::terms::{Functor, Term, Terms, hash};

/// The values of some variables, each row with the wire that holds when it does.
#[derive(Default)]
pub(super) struct Rows {
    pub(super) variables: Vec<usize>,
    cells: Vec<Term>,
    pub(super) wires: Vec<Wire>,
    /// Each row, and whether its wire is a gate that was made for merging into it.
    distinct: HashTable<(u32, bool)>,
}

impl Rows {
    pub(super) fn load(&self, row: usize, values: &mut [Term]) {
        let cells = &self.cells[row * self.variables.len()..];
        self.variables
            .iter()
            .zip(cells)
            .for_each(|(&variable, &value)| values[variable] = value);
    }

    fn push(&mut self, values: &[Term], wire: Wire) {
        self.cells
            .extend(self.variables.iter().map(|&variable| values[variable]));
        self.wires.push(wire);
    }

    fn merge(&mut self, values: &[Term], wire: Wire, circuit: &mut Circuit) {
        let key: SmallVec<[Term; 8]> = self
            .variables
            .iter()
            .map(|&variable| values[variable])
            .collect();
        let cells = |row: u32| &self.cells[row as usize * key.len()..][..key.len()];
        match self
            .distinct
            .find_mut(hash(0, &key), |&(row, _)| *cells(row) == *key)
        {
            Some((row, is_merged)) => {
                let own = &mut self.wires[*row as usize];
                if *own == Wire::TRUE || wire == Wire::TRUE {
                    *own = Wire::TRUE;
                } else if std::mem::replace(is_merged, true) {
                    circuit.link(*own, wire);
                } else {
                    *own = circuit.gate(true, *own, wire);
                }
            }
            None => {
                let row = (self.wires.len() as u32, false);
                self.distinct
                    .insert_unique(hash(0, &key), row, |&(row, _)| hash(0, cells(row)));
                self.push(values, wire);
            }
        }
    }
}

pub(super) struct Join<'a> {
    pub(super) terms: &'a Terms,
    pub(super) tables: &'a mut Tables,
    pub(super) circuit: &'a mut Circuit,
    /// By atom. While it is empty, an atom that depends on play counts as true, and so does its negation.
    pub(super) wires: &'a [Wire],
    /// The relations that depend on play.
    pub(super) dynamic: &'a HashSet<Functor>,
    pub(super) allowance: &'a mut Allowance,
}

impl Join<'_> {
    /// The values of the head's variables. `first` has the rows to take of the first operand.
    pub(super) fn run(
        &mut self,
        query: &Query,
        filters: &[Filter],
        order: &[usize],
        first: Range<usize>,
    ) -> Result<Rows, TooLarge> {
        let (mut rows, mut values, mut bound) = (Rows::default(), [0; Variables::BITS as usize], 0);
        let ready = |is_due: &dyn Fn(Variables) -> bool| -> Vec<&Filter> {
            filters
                .iter()
                .zip(&query.filters)
                .filter(|(_, variables)| is_due(**variables))
                .map(|pair| pair.0)
                .collect()
        };
        let wire = self.filtered(Wire::TRUE, &ready(&|variables| variables == 0), &values);
        rows.wires.extend((wire != Wire::FALSE).then_some(wire));
        for (step, &operand) in order.iter().enumerate() {
            let operand = &query.operands[operand];
            let now = bound | operand.variables;
            let due = ready(&|variables| variables & !bound != 0 && variables & !now == 0);
            let live = query.live(now, order[step + 1..].iter().copied());
            let mut next = Rows {
                variables: each_variable(live).collect(),
                ..Rows::default()
            };
            let drops = rows
                .variables
                .iter()
                .chain(&operand.columns)
                .any(|variable| live >> variable & 1 == 0);
            let columns = operand.columns.iter().copied().enumerate();
            let (keys, fresh): (Vec<_>, Vec<_>) =
                columns.partition(|(_, variable)| bound >> variable & 1 != 0);
            let keyed = keys.iter().fold(0, |all, (column, _)| all | 1 << column);
            if keyed != 0 && !rows.wires.is_empty() {
                self.allowance
                    .spend(4 * self.tables.all[operand.table].index(keyed))?;
            }
            let mut matches = Vec::new();
            for (row, &before) in rows.wires.iter().enumerate() {
                rows.load(row, &mut values);
                let table = &self.tables.all[operand.table];
                let key: SmallVec<[Term; 8]> =
                    keys.iter().map(|&(_, variable)| values[variable]).collect();
                let agrees = |&row: &usize| {
                    keys.iter()
                        .zip(&key)
                        .all(|(&(column, _), &value)| table.row(row)[column] == value)
                };
                match table.indexes.get(&keyed) {
                    Some(index) => matches.extend(index.rows(&key).filter(agrees)),
                    None => matches.extend(if step == 0 {
                        first.clone()
                    } else {
                        0..table.len()
                    }),
                }
                self.allowance.spend(1 + matches.len() * (1 + due.len()))?;
                for found in matches.drain(..) {
                    let found = self.tables.all[operand.table].row(found);
                    fresh
                        .iter()
                        .for_each(|&(column, variable)| values[variable] = found[column]);
                    let atom = self
                        .wires
                        .get(found[found.len() - 1] as usize)
                        .copied()
                        .unwrap_or(Wire::TRUE);
                    let passed = self.filtered(atom, &due, &values);
                    match self.circuit.both(before, passed) {
                        Wire::FALSE => {}
                        wire if drops => next.merge(&values, wire, self.circuit),
                        wire => next.push(&values, wire),
                    }
                }
                self.allowance
                    .hold(next.cells.len() + 2 * self.circuit.size())?;
            }
            (rows, bound) = (next, now);
        }
        Ok(rows)
    }

    fn filtered(&mut self, mut wire: Wire, filters: &[&Filter], values: &[Term]) -> Wire {
        for filter in filters {
            if wire != Wire::FALSE {
                let passes = self.passes(filter, values);
                wire = self.circuit.both(wire, passes);
            }
        }
        wire
    }

    fn passes(&mut self, filter: &Filter, values: &[Term]) -> Wire {
        match filter {
            Filter::Compare {
                sides: [a, b],
                are_same,
            } => Wire::FALSE.negated_if(self.is_same(a, b, values) == *are_same),
            Filter::Not(atom) => match atom
                .pattern
                .find(self.terms, values)
                .filter(|&atom| self.tables.may_hold(atom))
            {
                None => Wire::TRUE,
                Some(atom) if let Some(&wire) = self.wires.get(atom as usize) => !wire,
                Some(atom) => {
                    Wire::FALSE.negated_if(self.dynamic.contains(&self.terms.functor(atom)))
                }
            },
            Filter::All(parts) => parts
                .iter()
                .fold(Wire::TRUE, |all, part| self.filtered(all, &[part], values)),
            Filter::Any(parts) => parts.iter().fold(Wire::FALSE, |any, part| {
                let passes = self.passes(part, values);
                self.circuit.either(any, passes)
            }),
        }
    }

    fn is_same(&self, a: &Pattern, b: &Pattern, values: &[Term]) -> bool {
        match (a, b) {
            (Pattern::Compound(head, own), Pattern::Compound(other, others)) => {
                (head, own.len()) == (other, others.len())
                    && own
                        .iter()
                        .zip(others)
                        .all(|(a, b)| self.is_same(a, b, values))
            }
            // One of them is a term that has been made.
            _ => a.find(self.terms, values) == b.find(self.terms, values),
        }
    }
}
