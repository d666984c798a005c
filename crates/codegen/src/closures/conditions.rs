//! The nodes that give a truth.

use gdc_ir::{Comparison, Op};
use gdc_runtime::primitives;

use super::Compiler;
use super::items::row;
use super::operands::{Address, Int, Operand, Test};
use super::sets::{Set, contains, with_width};
use crate::graph::{Id, Interval};

const TRUE: Interval = Interval::new(1, 1);
const ZERO: Interval = Interval::new(0, 0);

fn binary(a: Int, b: Int, holds: impl Fn(i32, i32) -> bool + Send + Sync + 'static) -> Test {
    Test::new(move |m| holds(a.get(m), b.get(m)))
}

/// Whether all of some tests hold.
fn all(tests: Vec<Test>) -> Test {
    match <[Test; 2]>::try_from(tests) {
        Ok([a, b]) => Test::new(move |m| a.holds(m) && b.holds(m)),
        Err(tests) => Test::new(move |m| tests.iter().all(|test| test.holds(m))),
    }
}

impl Compiler<'_> {
    pub(super) fn condition(&mut self, id: Id) -> Test {
        let node = self.graph.node(id);
        let args = &node.args[..];
        match node.op {
            Op::Bool(holds) => Int::constant(holds.into()).within(TRUE),
            Op::Local(_) | Op::Call(_) | Op::Kernel(_) => self.number(id).within(TRUE),
            Op::Not => self.test(args[0]).negated(),
            Op::All => all(self.conjuncts(id)),
            Op::Any => all(args.iter().map(|&arg| self.test(arg).negated()).collect()).negated(),
            Op::Compare(comparison) => self.comparison(comparison, args[0], args[1]),
            Op::Member => self.member(args[0], args[1]),
            Op::Exists(member)
                if self.graph.is_search(id)
                    && let (&Op::Flood(item), Some(width)) =
                        (self.graph.op(args[0]), self.width(args[0])) =>
            {
                with_width!(width, N => self.search::<N>(id, member, item))
            }
            Op::Exists(local) => {
                let (each, test): (_, Test) = self.looping(id, local);
                Test::new(move |m| each.any(m, |m, _| test.holds(m)))
            }
            Op::Hidden(aspect, on) => {
                let layer = self.graph.schema().layout.layer(on);
                let [site, level, player] = [0, 1, 2].map(|index| self.int(args[index]));
                Test::new(move |m| {
                    let at = layer.place(site.get(m));
                    let level = level.get(m);
                    let player = player.get(m);
                    primitives::is_hidden(m.schema, &m.state, at, level, player, aspect)
                })
            }
            _ => self.control(id).unwrap_or_else(|| self.give_up()),
        }
    }

    /// Tests that all hold when a condition does.
    pub(super) fn conjuncts(&mut self, id: Id) -> Vec<Test> {
        let node = self.graph.node(id);
        if node.op == Op::All {
            node.args.iter().map(|&arg| self.test(arg)).collect()
        } else {
            vec![self.test(id)]
        }
    }

    fn comparison(&mut self, comparison: Comparison, first: Id, second: Id) -> Test {
        use Comparison::*;
        let Some(number) = self.graph.as_int(second) else {
            let (a, b) = (self.int(first), self.int(second));
            return match comparison {
                Equal => binary(a, b, |a, b| a == b),
                NotEqual => binary(a, b, |a, b| a == b).negated(),
                Less => binary(a, b, |a, b| a < b),
                AtLeast => binary(a, b, |a, b| a < b).negated(),
                Greater => binary(a, b, |a, b| a > b),
                AtMost => binary(a, b, |a, b| a > b).negated(),
            };
        };
        // Whether a set is empty needs no count.
        let value = match self.graph.op(first) {
            Op::Len if number == 0 && matches!(comparison, Equal | NotEqual) => {
                self.any_member(self.graph.arg(first, 0))
            }
            _ => None,
        };
        let value = value.unwrap_or_else(|| self.int(first));
        match comparison {
            Equal => value.within(Interval::new(number, number)),
            NotEqual => value.within(Interval::new(number, number)).negated(),
            AtMost => value.within(Interval::new(i32::MIN, number)),
            Greater => value.within(Interval::new(i32::MIN, number)).negated(),
            AtLeast => value.within(Interval::new(number, i32::MAX)),
            Less => value.within(Interval::new(number, i32::MAX)).negated(),
        }
    }

    /// A number that is 0 just if a set is empty.
    fn any_member(&mut self, set: Id) -> Option<Int> {
        if let Op::Players(standing) = *self.graph.op(set) {
            return Some(Int::at(Address::of_players(standing)));
        }
        Some(with_width!(self.width(set)?, N => {
            let set: Set<N> = self.set(set);
            Int::new(move |m| (set.get(m) != [0; N]).into())
        }))
    }

    fn member(&mut self, sequence: Id, item: Id) -> Test {
        let node = self.graph.node(sequence);
        let range = self.graph.range(sequence);
        let number = self.int(item);
        let width = Self::width_of(range).filter(|_| range.least >= 0);
        match (&node.op, width) {
            (Op::Numbers(numbers), _) if numbers.iter().copied().eq(range.iter()) => {
                number.within(range)
            }
            (&Op::Stored(list), _) if self.graph.is_idle(item) => Test::new(move |m| {
                let number = number.get(m);
                m.state.list(list).contains(&number)
            }),
            (&Op::Players(standing), _) if self.graph.is_idle(item) => {
                let address = Address::of_players(standing);
                Int::new(move |m| {
                    (address.read(m) as u32).unbounded_shr(number.get(m) as u32) as i32 & 1
                })
                .within(ZERO)
                .negated()
            }
            (Op::Numbers(_) | Op::Row(_), Some(width)) | (_, Some(width @ 1..=2)) => {
                self.bit(sequence, number, width)
            }
            (_, Some(width)) if self.width(sequence).is_some() => self.bit(sequence, number, width),
            (Op::Row(rows), _) => {
                let (rows, key) = (rows.clone(), self.int(node.args[0]));
                Test::new(move |m| row(&rows, key.get(m)).contains(&number.get(m)))
            }
            _ => {
                let list = self.list(sequence);
                Test::new(move |m| {
                    list.with(m, |m, span| {
                        let number = number.get(m);
                        m.numbers[span.range()].contains(&number)
                    })
                })
            }
        }
    }

    fn bit(&mut self, set: Id, number: Int, width: usize) -> Test {
        with_width!(width, N => {
            let set: Set<N> = self.set(set);
            Test::new(move |m| contains(&set.get(m), number.get(m)))
        })
    }
}
