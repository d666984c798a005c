//! Simplifying the nodes about sets and lists, and the loops over them.

use gdc_ir::{Comparison, Local, Op, Table, Type};

use super::{Args, Graph, Id, Interval};

/// The numbers that a set can hold.
const SITES: Interval = Interval::new(0, (1 << 16) - 1);

impl Graph {
    pub(super) fn fold_sequence(&mut self, op: &Op, ty: Type, args: &[Id]) -> Option<Id> {
        let &[first, ref rest @ ..] = args else {
            return matches!(op, Op::Join | Op::ListOf).then(|| self.nothing(ty));
        };
        let (inner, is_about_items) = (self.args(first), self.ty(first).item().is_some());
        if let Op::Let(local) = *self.op(first)
            && is_about_items
            && !local.is_ambient()
            && !matches!(op, Op::Join | Op::SetLocal(_))
        {
            let args: Args = [inner[1]].into_iter().chain(rest.iter().copied()).collect();
            let body = self.make(op.clone(), ty, &args);
            return Some(self.with(local, inner[0], body));
        }
        let is_short = is_about_items && self.most(first) <= 1;
        match (op, self.op(first), rest) {
            (Op::Row(rows), &Op::Int(key), _) => {
                Some(self.numbers(ty, rows.get(key as usize).into_iter().flatten().copied()))
            }
            (Op::Join, ..) => {
                let mut parts = self.spliced(op, args);
                parts.retain(|part| !self.is_nothing(*part));
                parts.dedup_by(|a, b| a == b && ty == Type::Set && self.is_idle(*a));
                self.joined(op, ty, &parts, args)
            }
            (Op::Convert, ..) if self.ty(first) == ty => Some(first),
            (Op::Convert, Op::Convert, _) if self.ty(inner[0]) == Type::Set => Some(inner[0]),
            (Op::Distinct | Op::Sort | Op::Reverse, ..) if is_short => Some(first),
            (Op::Subtract, _, &[others]) if self.is_nothing(others) => Some(first),
            (Op::Intersect, _, &[others]) => {
                self.is_whole(others, self.range(first)).then_some(first)
            }
            (Op::Slice, _, &[start, count]) => {
                let is_all = self.as_int(start)? <= 0
                    && self.as_int(count)? as i64 >= self.most(first).into();
                is_all.then_some(first)
            }
            (Op::Len, Op::ListOf, _) if self.is_idle(first) => Some(self.int(inner.len() as i32)),
            (Op::Len, Op::Listed, _)
                if matches!(self.op(inner[0]), Op::Emit(_)) && self.is_idle(first) =>
            {
                Some(self.int(1))
            }
            (Op::Nth, Op::Numbers(numbers), &[index, otherwise])
                if ty == Type::Int
                    && let Some(otherwise) = self.as_int(otherwise) =>
            {
                let table = Table {
                    name: "items".to_owned(),
                    values: numbers[..].into(),
                    otherwise,
                };
                Some(self.make(Op::Lookup(table.into()), ty, &[index]))
            }
            (Op::IndexOf, Op::Numbers(numbers), &[wanted])
                if self.range(first).is_within(Interval::below(1024)) =>
            {
                let index = |key| {
                    numbers
                        .iter()
                        .position(|&number| number == key)
                        .map_or(-1, |index| index as i32)
                };
                let table = Table {
                    name: "indices".to_owned(),
                    values: (0..=self.range(first).greatest).map(index).collect(),
                    otherwise: -1,
                };
                Some(self.make(Op::Lookup(table.into()), ty, &[wanted]))
            }
            (Op::Len, Op::Range, _)
                if self.as_int(inner[0]) == Some(1) && self.range(inner[1]).is_within(SITES) =>
            {
                Some(inner[1])
            }
            (Op::Len, Op::Map(_), _) if self.is_idle(inner[1]) => Some(self.len(inner[0])),
            (Op::Nth, Op::ListOf, &[index, otherwise]) if self.is_idle(first) => Some(
                inner
                    .get(self.as_int(index)? as usize)
                    .copied()
                    .unwrap_or(otherwise),
            ),
            (Op::Nth, _, &[index, otherwise]) if self.is_nothing(first) && self.is_idle(index) => {
                Some(otherwise)
            }
            (&Op::Reduce(op), Op::ListOf, &[start]) if self.as_int(start).is_some() => Some(
                inner
                    .into_iter()
                    .fold(start, |all, next| self.arith(op, all, next)),
            ),
            (Op::Member, _, &[number]) => self.fold_member(first, number),
            (Op::Flood(_) | Op::Keep(_) | Op::Best(_) | Op::Pick(_), ..) => None,
            (_, _, &[body]) => self.fold_loop(op, op.binds()?, ty, first, body),
            _ => None,
        }
    }

    /// Whether it is a constant that has every number of a range.
    fn is_whole(&self, id: Id, range: Interval) -> bool {
        let Op::Numbers(numbers) = self.op(id) else {
            return false;
        };
        range.is_within(self.range(id)) && numbers.iter().copied().eq(self.range(id).iter())
    }

    /// Whether a sequence has any item, if that can be told without making it.
    pub(super) fn first_item_suffices(&mut self, sequence: Id) -> Option<Id> {
        let args = Some(self.args(sequence)).filter(|_| self.is_idle(sequence))?;
        let (local, items, test) = match *self.op(sequence) {
            Op::Filter(local) => (local, args[0], args[1]),
            Op::TakeWhile(local) => {
                let [start, count] = [0, 1].map(|number| self.int(number));
                (
                    local,
                    self.make(Op::Slice, Type::List, &[args[0], start, count]),
                    args[1],
                )
            }
            Op::Image(local) if !self.is_static(sequence) && self.facts(args[1]).loops => {
                (local, args[0], self.has_any(args[1]))
            }
            Op::Distinct | Op::Sort | Op::Reverse => return Some(self.has_any(args[0])),
            Op::Convert if self.range(args[0]).is_within(SITES) => {
                return Some(self.has_any(args[0]));
            }
            _ => return None,
        };
        Some(self.make(Op::Exists(local), Type::Bool, &[items, test]))
    }

    fn fold_member(&mut self, sequence: Id, number: Id) -> Option<Id> {
        let (op, args) = (self.op(sequence).clone(), self.args(sequence));
        if !self.is_idle(sequence) || !self.is_idle(number) {
            return None;
        } else if self.is_nothing(sequence) || self.is_whole(sequence, self.range(number)) {
            return Some(self.bool(!self.is_nothing(sequence)));
        }
        let split = |graph: &mut Self, number: Id| match op {
            Op::ListOf | Op::Join => {
                let each = |part| {
                    if op == Op::Join {
                        graph.member(part, number)
                    } else {
                        graph.compare(Comparison::Equal, number, part)
                    }
                };
                let each: Args = args.iter().copied().map(each).collect();
                graph.make(Op::Any, Type::Bool, &each)
            }
            Op::Intersect | Op::Subtract => {
                let [kept, other] = [args[0], args[1]].map(|part| graph.member(part, number));
                let other = if op == Op::Subtract {
                    graph.not(other)
                } else {
                    other
                };
                graph.all(&[kept, other])
            }
            Op::If => {
                let [yes, no] = [args[1], args[2]].map(|branch| graph.member(branch, number));
                graph.choose(args[0], yes, no)
            }
            Op::Filter(local) => {
                let tests = [
                    graph.member(args[0], number),
                    graph.with(local, number, args[1]),
                ];
                graph.all(&tests)
            }
            Op::Image(local) => {
                let test = graph.member(args[1], number);
                graph.make(Op::Exists(local), Type::Bool, &[args[0], test])
            }
            _ => {
                let is_held = graph.member(args[0], number);
                if graph.ty(sequence) != Type::Set || graph.range(args[0]).is_within(SITES) {
                    return is_held;
                }
                let least = graph.compare_with(Comparison::AtLeast, number, SITES.least);
                let greatest = graph.compare_with(Comparison::AtMost, number, SITES.greatest);
                graph.all(&[least, greatest, is_held])
            }
        };
        match op {
            Op::Numbers(ref numbers) if numbers.len() == 1 => {
                Some(self.compare_with(Comparison::Equal, number, numbers[0]))
            }
            // It will be a table.
            _ if self.is_static(sequence) && self.facts(sequence).reads_board => None,
            Op::ListOf
            | Op::Join
            | Op::Intersect
            | Op::Subtract
            | Op::If
            | Op::Filter(_)
            | Op::Image(_) => Some(self.bind(number, split)),
            Op::Convert | Op::Distinct | Op::Sort | Op::Reverse => Some(self.bind(number, split)),
            _ => None,
        }
    }

    /// Whether any item of a set passes a test, where the set is too wide for bits and would be made by sorting a list.
    fn without_sorting(&mut self, item: Local, set: Id, test: Id) -> Option<Id> {
        let is_wide = self.ty(set) == Type::Set && self.range(set).greatest == SITES.greatest;
        (is_wide && self.is_idle(set) && self.is_idle(test) && self.size(test) < 100)
            .then_some(())?;
        let (op, mut args) = (self.op(set).clone(), self.args(set));
        let exists = |graph: &mut Self, items, test| {
            graph.make(Op::Exists(item), Type::Bool, &[items, test])
        };
        match op {
            Op::Join | Op::If => {
                args[usize::from(op == Op::If)..]
                    .iter_mut()
                    .for_each(|part| *part = exists(self, *part, test));
                Some(self.make(if op == Op::If { op } else { Op::Any }, Type::Bool, &args))
            }
            Op::Convert if *self.op(args[0]) != Op::ListOf => {
                let any = self.fresh(Type::Int, super::Bounds::ANY);
                let name = self.get(any);
                let least = self.compare_with(Comparison::AtLeast, name, SITES.least);
                let greatest = self.compare_with(Comparison::AtMost, name, SITES.greatest);
                let test = self.with(item, name, test);
                let test = self.when(&[least, greatest], test);
                Some(self.make(Op::Exists(any), Type::Bool, &[args[0], test]))
            }
            _ => None,
        }
    }

    fn fold_loop(&mut self, op: &Op, local: Local, ty: Type, items: Id, body: Id) -> Option<Id> {
        let is_filter = matches!(op, Op::Filter(_) | Op::TakeWhile(_));
        if self.is_nothing(items) || self.is_nothing(body) && self.is_idle(items) {
            return Some(self.nothing(ty));
        } else if self.as_bool(body) == Some(true) {
            return Some(if is_filter {
                items
            } else {
                self.has_any(items)
            });
        } else if matches!(op, Op::Map(_))
            && *self.op(body) == Op::Local(local)
            && local.ty == Type::Int
        {
            return Some(self.make(Op::Convert, ty, &[items]));
        } else if matches!(op, Op::Exists(_))
            && let Some(test) = self.without_sorting(local, items, body)
        {
            return Some(test);
        } else if matches!(op, Op::TakeWhile(_)) {
            return (self.most(items) <= 1)
                .then(|| self.make(Op::Filter(local), ty, &[items, body]));
        }
        let (inner, is_map) = (self.args(items), matches!(op, Op::Map(_)));
        let once = |graph: &mut Self, item: Id| {
            let body = graph.with(local, item, body);
            if is_map {
                graph.make(Op::ListOf, ty, &[body])
            } else {
                body
            }
        };
        Some(match *self.op(items) {
            Op::Filter(earlier)
                if !is_map && !earlier.is_ambient() && self.is_steady_in(inner[1], body) =>
            {
                let item = self.get(earlier);
                let body = self.with(local, item, body);
                let (mut op, body) = (op.clone(), self.when(&[inner[1]], body));
                *op.local_mut()? = earlier;
                self.make(op, ty, &[inner[0], body])
            }
            Op::If if ty != Type::Listing && self.is_nothing(inner[2]) => {
                let whole = self.make(op.clone(), ty, &[inner[1], body]);
                self.when(&[inner[0]], whole)
            }
            _ if is_filter => return None,
            Op::ListOf if inner.len() == 1 => once(self, inner[0]),
            Op::Convert
                if self.ty(items) == Type::Set
                    && *self.op(inner[0]) == Op::ListOf
                    && self.most(inner[0]) == 1 =>
            {
                self.bind(self.arg(inner[0], 0), |graph, item| {
                    let sites = [
                        (Comparison::AtLeast, SITES.least),
                        (Comparison::AtMost, SITES.greatest),
                    ];
                    let is_site =
                        sites.map(|(comparison, end)| graph.compare_with(comparison, item, end));
                    let body = once(graph, item);
                    graph.when(&is_site, body)
                })
            }
            _ if self.most(items) == 1 && self.is_static(items) => {
                let (has_one, first) = (self.has_any(items), self.int(0));
                let item = self.item(items, first);
                let body = once(self, item);
                self.when(&[has_one], body)
            }
            _ => return None,
        })
    }
}
