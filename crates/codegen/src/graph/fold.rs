//! Simplifying each node as it is made, by what is known of its arguments.

use gdc_ir::schema::Features;
use gdc_ir::{Arith, Comparison, Op, Table, Type};

use super::{Args, Graph, Id, Interval};
use crate::closures::Fragment;

/// A part with more parts than this is not spliced in. One that is shared would otherwise double at every level.
const MAX_SPLICED: usize = 64;

/// A longer set or list is not written out.
const MAX_NUMBERS: usize = 4096;

/// What working out a constant counts for against the allowance, if it turns out to take too long.
const COST_OF_FAILURE: i64 = 20_000;

impl Graph {
    /// A node that means this, in its simplest form.
    pub(crate) fn make(&mut self, op: Op, ty: Type, args: &[Id]) -> Id {
        if self.allowance < 0 {
            return self.add(op, ty, args);
        }
        self.fold(&op, ty, args).unwrap_or_else(|| {
            let id = self.add(op, ty, args);
            self.constant(id).unwrap_or(id)
        })
    }

    fn constant(&mut self, id: Id) -> Option<Id> {
        let (ty, range) = (self.ty(id), self.range(id));
        if !matches!(ty, Type::Int | Type::Bool | Type::Set | Type::List) || !self.is_idle(id) {
            return None;
        } else if ty == Type::Int && range.count() == 1 {
            return Some(self.int(range.least));
        } else if self.most(id) == 0 && ty != Type::Int {
            return Some(self.nothing(ty));
        } else if self.node(id).args.is_empty()
            || !self.is_static(id)
            || !self.footprint(id).free.is_empty()
        {
            return None;
        } else if let Some(&known) = self.constants.get(&id) {
            return Some(known);
        }
        let mut found = Vec::new();
        let is_done = Fragment::new(self, id, &[])
            .and_then(|fragment| fragment.run([[]], |numbers| found = numbers.to_vec()));
        let constant = match ty {
            _ if is_done.is_none() || found.len() > MAX_NUMBERS => {
                self.allowance -= COST_OF_FAILURE;
                id
            }
            Type::Int => self.int(found[0]),
            Type::Bool => self.bool(found[0] != 0),
            _ => self.numbers(ty, found),
        };
        self.constants.insert(id, constant);
        Some(constant)
    }

    fn fold(&mut self, op: &Op, ty: Type, args: &[Id]) -> Option<Id> {
        match (op, args) {
            (&Op::Arith(op), &[a, b]) => self.fold_arithmetic(op, a, b),
            (&Op::Compare(comparison), &[a, b]) => self.fold_comparison(comparison, a, b),
            (Op::Lookup(outer), &[key]) if let Op::Lookup(inner) = self.op(key) => {
                let values = inner.values.iter().map(|&value| outer.get(value)).collect();
                let otherwise = outer.get(inner.otherwise);
                let table = Table {
                    name: outer.name.clone(),
                    values,
                    otherwise,
                };
                Some(self.make(Op::Lookup(table.into()), ty, &[self.arg(key, 0)]))
            }
            (Op::Lookup(table), &[key]) => Some(self.int(table.get(self.as_int(key)?))),
            (&Op::Clamp([least, greatest]), &[number]) => self
                .range(number)
                .is_within(Interval::new(least, greatest))
                .then_some(number),
            (Op::Not, &[condition]) => self.fold_not(condition),
            (Op::All | Op::Any, _) => self.fold_connective(op, args),
            (Op::If, &[condition, yes, no]) => self.fold_if(ty, condition, yes, no),
            (Op::Switch, &[index, ref cases @ ..]) => match self.as_int(index) {
                Some(index) => Some(cases[(index as usize).min(cases.len() - 1)]),
                None => (self.is_idle(index) && cases.iter().all(|&case| case == cases[0]))
                    .then_some(cases[0]),
            },
            (&Op::Let(local), &[value, body]) => self.fold_let(local, value, body),
            (Op::Do, &[effect, value]) if self.is_idle(effect) => Some(value),
            (Op::Do, _) if ty == Type::Effect => Some(self.make(Op::Seq, ty, args)),
            (Op::Suppose, &[body]) => self.footprint(body).is_pure().then_some(body),
            (Op::While, &[condition, _]) => self.is_nothing(condition).then(|| self.nothing(ty)),
            (&Op::CellAt(field, on), &[site, level])
                if !self.schema().has(Features::STACKING) && self.is_idle(level) =>
            {
                Some(self.make(Op::Cell(field, on), ty, &[site]))
            }
            (Op::Seq | Op::FirstNonEmpty, _) => self.fold_parts(op, ty, args),
            (Op::Keep(_), &[moves, condition]) if self.as_bool(condition) == Some(true) => {
                Some(moves)
            }
            (Op::Then(_) | Op::Keep(_) | Op::Best(_) | Op::Pick(_), &[moves, ..]) => {
                self.is_nothing(moves).then_some(moves)
            }
            (Op::Before | Op::After, &[effect, moves]) if self.is_nothing(effect) => Some(moves),
            (Op::Before | Op::After | Op::Credit, &[first, moves]) => {
                (self.is_nothing(moves) && self.footprint(first).is_pure()).then_some(moves)
            }
            (Op::Apply | Op::Perform, &[body]) => self.is_nothing(body).then(|| self.nothing(ty)),
            (Op::Recorded, &[effect]) if *self.op(effect) == Op::Replay => {
                Some(self.arg(effect, 0))
            }
            (Op::Replay, &[actions]) => {
                (*self.op(actions) == Op::Recorded).then(|| self.arg(actions, 0))
            }
            _ => self.fold_sequence(op, ty, args),
        }
    }

    fn fold_arithmetic(&mut self, op: Arith, a: Id, b: Id) -> Option<Id> {
        let (first, second) = (self.range(a), self.range(b));
        let is_lower = first.greatest <= second.least;
        let is_higher = first.least >= second.greatest;
        Some(match (op, self.as_int(a), self.as_int(b)) {
            (_, Some(a), Some(b)) => self.int(op.apply(a, b)?),
            (Arith::Add | Arith::Mul | Arith::Min | Arith::Max, Some(_), None) => {
                self.arith(op, b, a)
            }
            (Arith::Add, _, Some(0)) | (Arith::Mul | Arith::Div, _, Some(1)) => a,
            (Arith::Sub, _, Some(number)) => {
                let opposite = self.int(number.wrapping_neg());
                self.arith(Arith::Add, a, opposite)
            }
            (Arith::Add, _, Some(number)) if *self.op(a) == Op::Arith(Arith::Add) => {
                let sum = self.int(self.as_int(self.arg(a, 1))?.wrapping_add(number));
                self.arith(op, self.arg(a, 0), sum)
            }
            (Arith::Min | Arith::Max, ..)
                if (is_lower || is_higher || a == b) && self.is_idle(a) && self.is_idle(b) =>
            {
                if is_lower == (op == Arith::Min) {
                    a
                } else {
                    b
                }
            }
            _ => return None,
        })
    }

    fn fold_comparison(&mut self, comparison: Comparison, a: Id, b: Id) -> Option<Id> {
        use Comparison::*;
        let (first, second) = (self.range(a), self.range(b));
        if self.is_idle(a) && self.is_idle(b) {
            let known = if a == b {
                Some(comparison.holds(0, 0))
            } else {
                settled(comparison, first, second)
            };
            if let Some(holds) = known {
                return Some(self.bool(holds));
            }
        }
        let Some(number) = self.as_int(b) else {
            return self
                .as_int(a)
                .map(|_| self.compare(comparison.mirrored(), b, a));
        };
        // A comparison that sets the least value apart is a test for that value.
        let least = first.least;
        let at_least = comparison.holds(least, number);
        let above = comparison.holds(least.saturating_add(1), number);
        if !matches!(comparison, Equal | NotEqual) && at_least != above {
            return Some(self.compare_with(if at_least { Equal } else { NotEqual }, a, least));
        }
        let args = self.args(a);
        match *self.op(a) {
            Op::Arith(Arith::Add)
                if first != Interval::ANY
                    && let Some(rest) = self
                        .as_int(args[1])
                        .and_then(|term| number.checked_sub(term)) =>
            {
                Some(self.compare_with(comparison, args[0], rest))
            }
            Op::If
                if args[1..]
                    .iter()
                    .all(|&branch| self.as_int(branch).is_some()) =>
            {
                let [yes, no] =
                    [args[1], args[2]].map(|branch| self.compare(comparison, branch, b));
                Some(self.choose(args[0], yes, no))
            }
            Op::Len if number == 0 && matches!(comparison, Equal | NotEqual) => {
                let has_any = self.first_item_suffices(args[0])?;
                Some(if comparison == Equal {
                    self.not(has_any)
                } else {
                    has_any
                })
            }
            _ => None,
        }
    }

    fn fold_not(&mut self, condition: Id) -> Option<Id> {
        let args = self.args(condition);
        Some(match *self.op(condition) {
            Op::Bool(holds) => self.bool(!holds),
            Op::Not => args[0],
            Op::Compare(comparison) => self.compare(comparison.opposite(), args[0], args[1]),
            ref op @ (Op::All | Op::Any) => {
                let dual = if *op == Op::All { Op::Any } else { Op::All };
                let parts: Args = args.into_iter().map(|part| self.not(part)).collect();
                self.make(dual, Type::Bool, &parts)
            }
            _ => return None,
        })
    }

    /// The parts, with those of the same op as the whole replaced by their own.
    pub(crate) fn spliced(&self, op: &Op, parts: &[Id]) -> Args {
        let mut all = Args::new();
        for &part in parts {
            let node = self.node(part);
            if node.op == *op && node.args.len() <= MAX_SPLICED {
                all.extend_from_slice(&node.args)
            } else {
                all.push(part)
            }
        }
        all
    }

    /// `None` if the parts are the `given` ones, and several.
    pub(super) fn joined(&mut self, op: &Op, ty: Type, parts: &[Id], given: &[Id]) -> Option<Id> {
        match *parts {
            [] => Some(self.nothing(ty)),
            [only] => Some(only),
            _ => (parts != given).then(|| self.make(op.clone(), ty, parts)),
        }
    }

    fn fold_connective(&mut self, op: &Op, given: &[Id]) -> Option<Id> {
        let (mut parts, decisive) = (self.spliced(op, given), *op == Op::Any);
        parts.retain(|part| self.as_bool(*part) != Some(!decisive));
        if let Some(last) = parts
            .iter()
            .position(|&part| self.as_bool(part) == Some(decisive))
        {
            let first = parts[..last]
                .iter()
                .rposition(|&part| !self.is_idle(part))
                .map_or(0, |busy| busy + 1);
            parts = parts[..first]
                .iter()
                .chain(&parts[last..=last])
                .copied()
                .collect();
        }
        // Where the order does not matter, the cheapest go first.
        for run in parts.chunk_by_mut(|&a, &b| self.is_idle(a) && self.is_idle(b)) {
            run.sort_by_key(|&part| {
                (
                    self.facts(part).loops && !self.is_static(part),
                    !self.is_static(part),
                )
            });
        }
        parts.dedup_by(|a, b| a == b && self.is_idle(*a));
        if parts.is_empty() {
            Some(self.bool(!decisive))
        } else {
            self.joined(op, Type::Bool, &parts, given)
        }
    }

    fn fold_if(&mut self, ty: Type, condition: Id, yes: Id, no: Id) -> Option<Id> {
        if let Some(holds) = self.as_bool(condition) {
            return Some(if holds { yes } else { no });
        } else if yes == no {
            return self.is_idle(condition).then_some(yes);
        }
        Some(match (self.as_bool(yes), self.as_bool(no)) {
            (_, Some(false)) => self.all(&[condition, yes]),
            (Some(true), _) => self.make(Op::Any, ty, &[condition, no]),
            (known, _) if known.or(self.as_bool(no)).is_some() || self.is_nothing(yes) => {
                let otherwise = self.not(condition);
                self.choose(otherwise, no, yes)
            }
            _ if self.is_nothing(no) && *self.op(yes) == Op::If && self.arg(yes, 2) == no => {
                self.when(&[condition, self.arg(yes, 0)], self.arg(yes, 1))
            }
            _ => return None,
        })
    }

    fn fold_parts(&mut self, op: &Op, ty: Type, given: &[Id]) -> Option<Id> {
        let mut parts = self.spliced(op, given);
        parts.retain(|part| !(self.is_nothing(*part) || ty == Type::Effect && self.is_idle(*part)));
        if *op == Op::FirstNonEmpty
            && let Some(sure) = parts
                .iter()
                .position(|&part| matches!(self.op(part), Op::Emit(_)))
        {
            parts.truncate(sure + 1);
        }
        self.joined(op, ty, &parts, given)
    }
}

/// How a comparison comes out, if that is the same for all numbers of two ranges.
fn settled(comparison: Comparison, a: Interval, b: Interval) -> Option<bool> {
    let overlap = a.least <= b.greatest && b.least <= a.greatest;
    let ways = [
        (a.least < b.greatest, 0, 1),
        (overlap, 0, 0),
        (a.greatest > b.least, 1, 0),
    ];
    let mut answers = ways
        .into_iter()
        .filter(|way| way.0)
        .map(|(_, a, b)| comparison.holds(a, b));
    answers
        .next()
        .filter(|&first| answers.all(|answer| answer == first))
}
