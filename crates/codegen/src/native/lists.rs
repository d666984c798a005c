//! The nodes that give a list, or a set as a list, which are made on top of the stack of numbers.

use gdc_ir::{Op, Type};
use gdc_runtime::primitives;

use super::assembler::Values;
use super::control::{Binding, Goal, Translator};
use super::value::{Value, Var};
use crate::graph::Id;
use crate::machine::{Seen, rearrangement};

impl<'t> Translator<'t> {
    /// Gives where its numbers start.
    pub(super) fn appended(&self, id: Id) -> Value<'t> {
        let start = self.asm.numbers().length();
        self.translate(id, Goal::Append);
        start
    }

    pub(super) fn append(&self, id: Id) -> Values<'t> {
        let asm = self.asm;
        let graph = self.graph;
        let node = self.graph.node(id);
        let origin = self.origin(id);
        let args = &node.args[..];
        let start = asm.numbers().length();
        let push = |number| asm.numbers().push().set(number);
        let rearrange = |op: &Op| {
            let change = rearrangement(op);
            asm.rust([start], move |m, [start]| {
                change(&mut m.numbers, start as usize)
            });
        };
        let copy = || {
            let (items, mark) = self.items(id, id);
            self.releasing(mark, Goal::Append, |_| {
                self.walk(id, &items, &|item, _| push(item));
                Values::new()
            });
        };
        match node.op {
            Op::Local(local) if let Binding::Variable(variable) = self.binding(local) => {
                asm.rust([variable], move |m, [variable]| {
                    m.push_variable(variable as usize, origin)
                });
            }
            _ if self.width(id).is_some() => copy(),
            Op::Numbers(_)
            | Op::Row(_)
            | Op::Local(_)
            | Op::Stored(_)
            | Op::Range
            | Op::Slice
            | Op::TakeWhile(_) => copy(),
            Op::Plane(plane, on) => {
                let layer = graph.schema().layout.layer(on);
                asm.rust([self.int(args[0])], move |m, [number]| {
                    primitives::plane(m.schema, &m.state, layer, plane, number, &mut m.numbers);
                });
            }
            Op::Board(..) => self.board(id),
            Op::Kernel(gdc_ir::Kernel::Legal(role)) => {
                _ = asm.rust([], move |m, []| m.push_legal(role))
            }
            Op::ListOf => args.iter().for_each(|&number| push(self.int(number))),
            Op::Convert | Op::Join => args
                .iter()
                .for_each(|&part| _ = self.translate(part, Goal::Append)),
            Op::Intersect | Op::Subtract
                if let Some(width) = self.width_of_range(graph.range(args[1]))
                    && graph.is_idle(id) =>
            {
                let (others, (items, mark)) = (self.words(args[1], width), self.items(args[0], id));
                self.releasing(mark, Goal::Append, |_| {
                    self.walk(args[0], &items, &|item, _| {
                        let is_common = super::sets::contains(&others, item, graph.range(args[0]));
                        asm.when(
                            is_common.equals(i32::from(node.op == Op::Intersect)),
                            || push(item),
                        );
                    });
                    Values::new()
                });
            }
            Op::Intersect | Op::Subtract => {
                let starts = [self.appended(args[0]), self.appended(args[1])];
                let is_common = node.op == Op::Intersect;
                asm.rust(starts, move |m, starts| {
                    m.compare_lists(starts.map(|start| start as usize), is_common, origin)
                });
            }
            Op::Reverse | Op::Sort | Op::Distinct => {
                self.appended(args[0]);
                rearrange(&node.op);
            }
            Op::Filter(_) => self.each(id, Goal::Append, &|item, exits, _| {
                self.require(|goal| self.with_int(id, item, goal), exits.next);
                push(item);
            }),
            Op::Map(_) => self.each(id, Goal::Append, &|item, _, _| {
                push(self.with_int(id, item, Goal::Int)[0])
            }),
            Op::Image(_) => self.each(id, Goal::Append, &|item, _, goal| {
                _ = self.with_int(id, item, goal)
            }),
            Op::Flood(_) => self.flood(id, start),
            Op::ActionFacts(fact) => {
                let actions = self.translate(args[0], Goal::Span);
                asm.rust([actions[0], actions[1]], move |m, [start, length]| {
                    let actions = &m.listing.actions[start as usize..][..length as usize];
                    primitives::facts(m.schema, actions, fact, &mut m.numbers);
                });
            }
            ref op => unreachable!("{op:?} gives no list"),
        }
        if node.ty == Type::Set
            && self.width(id).is_none()
            && matches!(
                node.op,
                Op::Convert | Op::Join | Op::Image(_) | Op::Flood(_)
            )
        {
            rearrange(&Op::Convert);
        }
        Values::new()
    }

    /// Appends an entry of a table of the board.
    pub(super) fn board(&self, id: Id) {
        let node = self.graph.node(id);
        let Op::Board(geometry, on) = node.op.clone() else {
            return;
        };
        self.asm
            .rust_with_many(&self.ints(&node.args), move |m, args| {
                primitives::board(m.schema, on, &geometry, args, &mut m.numbers);
            });
    }

    pub(super) fn flood(&self, id: Id, start: Value<'t>) {
        let (asm, graph, numbers) = (self.asm, self.graph, self.asm.numbers());
        let (width, here) = (self.width_of_range(graph.range(id)), Var::new(start));
        let seen = asm.room(8 * width.unwrap_or(1));
        // Keeps those of the numbers from some place on that have not been met.
        let sift = |first: Value<'t>| {
            if width.is_none() {
                asm.rust([first], |m, [first]| {
                    m.floods
                        .last_mut()
                        .into_iter()
                        .for_each(|seen| seen.sift(&mut m.numbers, first as usize));
                });
                return;
            }
            let end = Var::new(first);
            super::items::Items::Stack(first, numbers.length() - first).walk(&|number, _| {
                let (word, bit) = (seen.index(number >> 6, 8), asm.word(1) << number);
                let before = word.word();
                numbers.item(end.get()).set(number);
                word.set(before | bit);
                end.set(end.get() + (before & bit).equals(0).int());
            });
            numbers.cut(end.get());
        };
        self.appended(graph.arg(id, 0));
        match width {
            Some(width) => (0..width).for_each(|word| seen.at(8 * word).set(asm.word(0))),
            None => _ = asm.rust([], |m, []| m.floods.push(Seen::default())),
        }
        sift(start);
        self.keeping(id, Goal::Append, |goal| {
            asm.repeat(asm.block(), |[again, done]| {
                let first = numbers.length();
                asm.require(here.get().below(first), done);
                self.spend(graph.toll(id), self.origin(id), done);
                self.with_int(id, numbers.item(here.get()).int(), goal);
                sift(first);
                here.set(here.get() + 1);
                asm.jump(again);
            });
            Values::new()
        });
        if width.is_none() {
            asm.rust([], |m, []| drop(m.floods.pop()));
        }
    }
}
