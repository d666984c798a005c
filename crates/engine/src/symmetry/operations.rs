//! The ops whose value depends on their arguments alone. Where those are known, it is simply worked out in both runs.

use gdc_ir::schema::Setting;
use gdc_ir::{Arith, Node, Op, Type};
use gdc_runtime::primitives::board;
use smallvec::smallvec;

use super::proof::Prover;
use super::relation::{Numbers, Relation, zipped};

/// Equal arguments with more combinations than this give a value that is known only to be equal.
const MAX_EQUAL_CASES: usize = 64;
const MAX_RANGE: i32 = 4096;

pub(super) fn is_operation(op: &Op) -> bool {
    use Op::*;
    matches!(
        op,
        Int(_) | Real(_) | Direction(_) | Bool(_) | Numbers(_) | Lookup(_) | Row(_) | Board(..)
    ) || matches!(op, Arith(_) | RealArith(_) | Clamp(_) | Compare(_) | Not)
        || matches!(op, ListOf | Range | Convert | Join | Intersect | Subtract)
        || matches!(op, Slice | Reverse | Distinct | Sort)
        || matches!(op, Len | Nth | IndexOf | Member | Reduce(_))
}

pub(super) fn commutes(op: Arith) -> bool {
    matches!(op, Arith::Add | Arith::Mul | Arith::Min | Arith::Max)
}

impl Prover<'_> {
    pub(super) fn operate(&mut self, nodes: [&Node; 2]) -> Option<Relation> {
        let ([node, other], before) = (nodes, self.effects);
        let mut args = self.arguments(nodes)?;
        if node.op == Op::Nth {
            // Its last argument may be evaluated in only one of the runs.
            self.is_pure_since(before).then_some(())?;
        }
        let is_listing = |&arg| self.program.node(arg).ty == Type::Listing;
        if node.args.iter().any(is_listing) {
            return (node.op == Op::Len).then_some(Relation::Equal);
        }
        let is_same = node.op == other.op && args.iter().all(Relation::is_equal);
        let keys = match &node.op {
            Op::Lookup(table) => table.values.len(),
            Op::Row(rows) => rows.len(),
            _ => 0,
        };
        if keys > 0 && is_same && args[0].pairs().is_none() {
            args[0] = Relation::numbers((-1..keys as i32).map(|key| [key; 2]));
        }
        match self.tabulate(nodes, &args, is_same) {
            Some(value) => (node.ty != Type::Bool || value.is_equal()).then_some(value),
            None if is_same => Some(Relation::Equal),
            None if node.op == other.op => self.on_sequences(node, &args),
            None => None,
        }
    }

    /// The values for every combination of the arguments.
    fn tabulate(
        &mut self,
        nodes: [&Node; 2],
        args: &[Relation],
        is_same: bool,
    ) -> Option<Relation> {
        let args: Vec<_> = args.iter().map(Relation::pairs).collect::<Option<_>>()?;
        let cases = (args.iter()).try_fold(1usize, |cases, arg| cases.checked_mul(arg.len()))?;
        if is_same && cases > MAX_EQUAL_CASES {
            return None;
        }
        self.spend(cases)?;
        let mut values = Vec::new();
        for case in 0..cases {
            let [own, other] = [0, 1].map(|side| {
                let (mut chosen, mut rest) = (Vec::new(), case);
                for arg in &args {
                    chosen.push(&arg[rest % arg.len()][side][..]);
                    rest /= arg.len();
                }
                value_of(&self.program.schema, nodes[side], &chosen)
            });
            let pair = [own?, other?];
            self.spend(pair[0].len() / 8)?;
            values.push(pair);
        }
        Some(Relation::one_of(values))
    }

    /// For arguments that are neither all known nor all equal.
    fn on_sequences(&self, node: &Node, args: &[Relation]) -> Option<Relation> {
        let (symmetry, ty) = (self.symmetry, node.ty);
        let agree = |first: &Relation, second: Relation| {
            let both = symmetry.union(Type::Int, vec![first.clone(), second])?;
            both.is_one_to_one().then_some(())
        };
        // A set is in ascending order, which the symmetry need not keep.
        let collected = |(items, is_in_order): (Relation, bool)| {
            (ty != Type::Set || items.is_one_to_one())
                .then(|| Relation::matched(ty, items, is_in_order && ty != Type::Set))
        };
        let by_index = || {
            args[1].is_equal().then_some(())?;
            match args[0].pairs() {
                Some(pairs) => zipped(pairs),
                None => symmetry.items(&args[0]).filter(|it| it.1).map(|it| it.0),
            }
        };
        match node.op {
            Op::ListOf => collected((symmetry.union(Type::Int, args.to_vec())?, true)),
            Op::Convert | Op::Join | Op::Reverse => collected(symmetry.all_items(args)?),
            Op::Len => symmetry.items(&args[0]).map(|_| Relation::Equal),
            Op::Distinct => symmetry
                .items(&args[0])
                .filter(|(items, _)| items.is_one_to_one())
                .and_then(collected),
            Op::Intersect | Op::Subtract => {
                let (items, is_in_order) = symmetry.items(&args[0])?;
                agree(&items, symmetry.items(&args[1])?.0)?;
                collected((items, is_in_order))
            }
            Op::Member => agree(&args[1], symmetry.items(&args[0])?.0).map(|()| Relation::Equal),
            Op::Reduce(op) => {
                let (items, _) = symmetry.items(&args[0])?;
                (commutes(op) && items.is_equal() && args[1].is_equal()).then_some(Relation::Equal)
            }
            Op::Nth => symmetry.union(Type::Int, vec![by_index()?, args[2].clone()]),
            Op::Slice if args[2].is_equal() => collected((by_index()?, true)),
            _ => None,
        }
    }
}

/// As a set or a list has them.
pub(super) fn collect(ty: Type, numbers: impl Iterator<Item = i32>) -> Numbers {
    let mut numbers = Numbers::from_iter(numbers);
    if ty == Type::Set {
        numbers.retain(|number| *number >= 0);
        numbers.sort_unstable();
        numbers.dedup();
    }
    numbers
}

/// `None` for a fault, and for what is not worth working out.
fn value_of(schema: &Setting, node: &Node, args: &[&[i32]]) -> Option<Numbers> {
    let int = |index: usize| args[index][0];
    let each = || args[0].iter().copied();
    let one = |number: i32| smallvec![number];
    let is_in_second = |number: &i32| args[1].contains(number);
    Some(match &node.op {
        &Op::Int(number) => one(number),
        &Op::Direction(direction) => one(direction as i32),
        &Op::Bool(holds) => one(holds.into()),
        Op::Numbers(numbers) => numbers[..].into(),
        Op::Lookup(table) => one(table.get(int(0))),
        Op::Row(rows) => (rows.get(int(0) as usize)).map_or(Numbers::new(), |row| row[..].into()),
        Op::Board(geometry, on) => {
            let mut found = Vec::new();
            board(schema, *on, geometry, &args.concat(), &mut found);
            match node.ty {
                Type::Int => one(found.first().copied().unwrap_or(0)),
                _ => found.into(),
            }
        }
        Op::Arith(op) => one(op.apply(int(0), int(1))?),
        &Op::Clamp([least, most]) if (least..=most).contains(&int(0)) => one(int(0)),
        &Op::Clamp([least, _]) => one(least),
        Op::Compare(comparison) => one(comparison.holds(int(0), int(1)).into()),
        Op::Not => one(1 - int(0)),
        Op::ListOf => args.concat().into(),
        Op::Convert | Op::Join => collect(node.ty, args.concat().into_iter()),
        Op::Range if int(1).saturating_sub(int(0)) < MAX_RANGE => (int(0)..=int(1)).collect(),
        Op::Intersect => each().filter(is_in_second).collect(),
        Op::Subtract => each().filter(|number| !is_in_second(number)).collect(),
        Op::Slice => {
            let [first, count] = [1, 2].map(|index| int(index).max(0) as usize);
            each().skip(first).take(count).collect()
        }
        Op::Reverse => each().rev().collect(),
        Op::Distinct => {
            let is_first = |&(at, number): &(usize, i32)| !args[0][..at].contains(&number);
            each().enumerate().filter(is_first).map(|it| it.1).collect()
        }
        Op::Len => one(args[0].len() as i32),
        Op::Nth => one(args[0].get(int(1) as usize).copied().unwrap_or(int(2))),
        Op::Member => one(args[0].contains(&int(1)).into()),
        Op::Reduce(op) => one(each().try_fold(int(1), |so_far, next| op.apply(so_far, next))?),
        _ => return None,
    })
}
