//! The ops on sets, lists and listings.

use std::collections::HashSet;
use std::sync::Arc;

use gdc_ir::{Local, Node, NodeId, Op, Type};

use super::{Evaluator, Tracer};
use crate::Value;
use crate::fault::{MAX_ITEMS, Outcome, fault};

impl<'p, T: Tracer> Evaluator<'p, T> {
    pub(super) fn of_sequences(&mut self, node: &'p Node) -> Outcome {
        let args = &node.args[..];
        let value = match &node.op {
            Op::Numbers(numbers) => return Ok(Value::Numbers(Arc::clone(numbers))),
            Op::Row(rows) => Value::Numbers(
                rows.get(self.int(args[0])? as usize)
                    .map_or(&[][..], |row| row)
                    .into(),
            ),
            Op::ListOf => Value::list(self.ints(args)?),
            Op::Range => {
                let (first, last) = (self.int(args[0])?, self.int(args[1])?);
                limited((i64::from(last) - i64::from(first)).max(0) as usize)?;
                Value::list(first..=last)
            }
            Op::Join => {
                let mut all = Vec::new();
                for &part in args {
                    all.extend_from_slice(self.eval(part)?.numbers());
                    limited(all.len())?;
                }
                Value::collected(node.ty, all)
            }
            Op::Len => return Ok(Value::Int(self.eval(args[0])?.count() as i32)),
            Op::Nth => {
                let item = self.eval(args[0])?.item(self.int(args[1])? as usize);
                return item.map_or_else(|| self.eval(args[2]), Ok);
            }
            _ => {
                let first = self.eval(args[0])?;
                return self.of_numbers(node, first.numbers());
            }
        };
        self.spend(value.count()).map(|()| value)
    }

    /// The ops whose first argument is a set or a list.
    fn of_numbers(&mut self, node: &'p Node, numbers: &[i32]) -> Outcome {
        let (args, each) = (&node.args[..], numbers.iter().copied());
        self.spend(numbers.len())?;
        Ok(match node.op {
            Op::Convert => Value::collected(node.ty, each),
            Op::Intersect | Op::Subtract => {
                let mut others = self.eval(args[1])?.numbers().to_vec();
                others.sort_unstable();
                Value::list(each.filter(|number| {
                    others.binary_search(number).is_ok() == (node.op == Op::Intersect)
                }))
            }
            Op::Slice => {
                let [first, count] =
                    [self.int(args[1])?, self.int(args[2])?].map(|number| number.max(0) as usize);
                Value::list(each.skip(first).take(count))
            }
            Op::Reverse => Value::list(each.rev()),
            Op::Distinct => {
                let mut seen = HashSet::new();
                Value::list(each.filter(|&number| seen.insert(number)))
            }
            Op::Sort => {
                let mut sorted = numbers.to_vec();
                sorted.sort_unstable();
                Value::list(sorted)
            }
            Op::IndexOf => {
                let wanted = self.int(args[1])?;
                Value::Int(
                    numbers
                        .iter()
                        .position(|&number| number == wanted)
                        .map_or(-1, |index| index as i32),
                )
            }
            Op::Member => Value::Bool(numbers.contains(&self.int(args[1])?)),
            Op::Reduce(op) => match numbers
                .iter()
                .try_fold(self.int(args[1])?, |so_far, &next| op.apply(so_far, next))
            {
                Some(result) => Value::Int(result),
                None => return fault("this divides by zero"),
            },
            ref op => unreachable!("{op:?} is not an op on numbers"),
        })
    }

    /// The loops that give a value.
    pub(super) fn over_items(&mut self, node: &'p Node, local: Local) -> Outcome {
        let (items, body) = (self.eval(node.args[0])?, node.args[1]);
        if let Op::Flood(_) = node.op {
            return Ok(Value::collected(
                node.ty,
                self.flood(local, items.numbers(), body)?,
            ));
        }
        let (mut numbers, mut moves) = (Vec::new(), Vec::new());
        for item in (0..items.count()).filter_map(|index| items.item(index)) {
            match (
                &node.op,
                self.with(local, item.clone(), |this| this.eval(body))?,
                item,
            ) {
                (Op::Exists(_), Value::Bool(true), _) => return Ok(Value::Bool(true)),
                (Op::TakeWhile(_), Value::Bool(false), _) => break,
                (_, Value::Bool(false), _) => {}
                (_, Value::Bool(true), Value::Move(kept)) => moves.push(kept),
                (_, Value::Bool(true), kept) => numbers.push(kept.int()),
                (_, Value::Int(number), _) => numbers.push(number),
                (_, more, _) => numbers.extend_from_slice(more.numbers()),
            }
            limited(numbers.len())?;
        }
        Ok(match node.ty {
            Type::Bool => Value::Bool(false),
            Type::Listing => Value::Listing(moves.into()),
            ty => Value::collected(ty, numbers),
        })
    }

    fn flood(&mut self, local: Local, seeds: &[i32], next: NodeId) -> Outcome<Vec<i32>> {
        let mut seen = HashSet::new();
        let mut reached: Vec<i32> = seeds
            .iter()
            .copied()
            .filter(|&seed| seen.insert(seed))
            .collect();
        let mut done = 0;
        while let Some(&here) = reached.get(done) {
            let beyond = self.with(local, Value::Int(here), |this| this.eval(next))?;
            reached.extend(
                beyond
                    .numbers()
                    .iter()
                    .filter(|&&number| seen.insert(number)),
            );
            limited(reached.len())?;
            done += 1;
        }
        Ok(reached)
    }
}

fn limited(length: usize) -> Outcome<()> {
    if length > MAX_ITEMS {
        fault(format!(
            "this rule makes a list of more than {MAX_ITEMS} numbers"
        ))
    } else {
        Ok(())
    }
}
