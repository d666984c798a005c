//! The nodes that give a list, or a set as a list.

use std::ops::ControlFlow::Continue;

use gdc_ir::{Op, Type};
use gdc_runtime::primitives;
use smallvec::SmallVec;

use super::Compiler;
use super::items::{row, window};
use super::operands::{Int, List, Operand, Test};
use super::scope::Home;
use crate::Machine;
use crate::graph::Id;
use crate::machine::{Seen, Span, rearrangement};

fn rearranged(list: List, op: &Op) -> List {
    let change = rearrangement(op);
    List::pushed(move |m| {
        let span = list.append(m);
        change(&mut m.numbers, span.start as usize);
    })
}

impl Compiler<'_> {
    pub(super) fn sequence(&mut self, id: Id) -> List {
        let node = self.graph.node(id);
        if matches!(node.ty, Type::Listing | Type::Actions) {
            return self.gathered(id);
        }
        let is_a_list_already = match node.op {
            Op::Local(local) => !matches!(self.home(local), Home::Bits(..)),
            _ => matches!(node.op, Op::Numbers(_) | Op::Row(_)),
        };
        if self.width(id).is_none() || is_a_list_already {
            let list = self.listed_numbers(id);
            return self.releasing(id, list);
        }
        let items = self.items(id, self.origin(id));
        List::pushed(move |m| {
            items.visit(m, |m, item| {
                m.numbers.push(item);
                Continue(())
            });
        })
    }

    /// It never makes bits of the node itself.
    pub(super) fn listed_numbers(&mut self, id: Id) -> List {
        let (graph, node, origin) = (self.graph, self.graph.node(id), self.origin(id));
        let args = &node.args[..];
        let as_typed = |list| {
            if node.ty == Type::Set {
                rearranged(list, &Op::Convert)
            } else {
                list
            }
        };
        match node.op {
            Op::Numbers(ref numbers) => {
                let numbers = numbers.clone();
                List::pushed(move |m| m.numbers.extend_from_slice(&numbers))
            }
            Op::Row(ref rows) => {
                let (rows, key) = (rows.clone(), self.int(args[0]));
                List::pushed(move |m| {
                    let row = row(&rows, key.get(m));
                    m.numbers.extend_from_slice(row);
                })
            }
            Op::Local(local) => match self.home(local) {
                Home::Variable(slot) => List::pushed(move |m| {
                    m.push_variable(m.frame[usize::from(slot)] as usize, origin)
                }),
                home => List::new(move |m| Span::unpacked(m.frame[usize::from(home.slot())])),
            },
            Op::Kernel(gdc_ir::Kernel::Legal(role)) => List::pushed(move |m| m.push_legal(role)),
            Op::Stored(list) => {
                List::pushed(move |m| m.numbers.extend_from_slice(m.state.list(list)))
            }
            Op::Plane(plane, on) => {
                let (number, layer) = (self.int(args[0]), graph.schema().layout.layer(on));
                List::pushed(move |m| {
                    let number = number.get(m);
                    primitives::plane(m.schema, &m.state, layer, plane, number, &mut m.numbers);
                })
            }
            Op::Board(ref geometry, on) => {
                let (geometry, args) = (geometry.clone(), self.scalars(args));
                List::pushed(move |m| {
                    let args: SmallVec<[i32; 3]> = args.iter().map(|arg| arg.get(m)).collect();
                    primitives::board(m.schema, on, &geometry, &args, &mut m.numbers);
                })
            }
            Op::ListOf => {
                let numbers = self.scalars(args);
                List::pushed(move |m| {
                    for number in &numbers {
                        let number = number.get(m);
                        m.numbers.push(number);
                    }
                })
            }
            Op::Range => {
                let (first, last) = (self.int(args[0]), self.int(args[1]));
                List::pushed(move |m| {
                    let (first, last) = (first.get(m), last.get(m));
                    let length = m.length_of_range(first, last, origin);
                    if m.spend_on_list(length, origin) {
                        m.numbers.extend((first..=last).take(length));
                    }
                })
            }
            Op::Convert => as_typed(self.list(args[0])),
            Op::Join => {
                let parts: Box<[List]> = args.iter().map(|&part| self.list(part)).collect();
                as_typed(List::pushed(move |m| {
                    parts.iter().for_each(|part| _ = part.append(m))
                }))
            }
            Op::Intersect | Op::Subtract => {
                let kept = self.list(args[0]);
                let others = self.list(args[1]);
                let is_common = node.op == Op::Intersect;
                List::pushed(move |m| {
                    let starts = [kept.append(m), others.append(m)].map(|span| span.start as usize);
                    m.compare_lists(starts, is_common, origin);
                })
            }
            Op::Slice => {
                let list = self.list(args[0]);
                let first = self.int(args[1]);
                let count = self.int(args[2]);
                List::new(move |m| {
                    let span = list.get(m);
                    let part = window(span.len(), first.get(m), count.get(m));
                    Span::new(
                        span.start as usize + part.start,
                        span.start as usize + part.end,
                    )
                })
            }
            Op::Reverse | Op::Sort | Op::Distinct => rearranged(self.list(args[0]), &node.op),
            Op::Filter(local) | Op::TakeWhile(local) => {
                let (each, test): (_, Test) = self.looping(id, local);
                let stops = matches!(node.op, Op::TakeWhile(_));
                List::pushed(move |m| {
                    each.any(m, |m, item| {
                        let holds = test.holds(m);
                        m.numbers.extend(holds.then_some(item));
                        stops && !holds
                    });
                })
            }
            Op::Map(local) => {
                let (each, number): (_, Int) = self.looping(id, local);
                List::pushed(move |m| {
                    each.each(m, |m, _| {
                        let number = number.get(m);
                        m.numbers.push(number);
                    });
                })
            }
            Op::Image(local) => {
                let (each, part): (_, List) = self.looping(id, local);
                as_typed(List::pushed(move |m| {
                    each.each(m, |m, _| _ = part.append(m))
                }))
            }
            Op::Flood(local) => {
                let seeds = self.list(args[0]);
                let (home, next) = self.binding(local, args[1], |compiler| compiler.list(args[1]));
                let toll = graph.toll(id);
                as_typed(List::pushed(move |m| {
                    flood(m, &seeds, home.slot(), &next, toll, origin)
                }))
            }
            Op::ActionFacts(fact) => {
                let actions = self.list(args[0]);
                List::pushed(move |m| {
                    let actions = actions.get(m);
                    primitives::facts(
                        m.schema,
                        &m.listing.actions[actions.range()],
                        fact,
                        &mut m.numbers,
                    );
                })
            }
            _ => self.control(id).unwrap_or_else(|| self.give_up()),
        }
    }
}

fn flood(
    m: &mut Machine,
    seeds: &List,
    slot: u8,
    next: &List,
    toll: usize,
    origin: Option<gdc_ir::Origin>,
) {
    let (mut seen, mut done) = (Seen::default(), seeds.append(m).start as usize);
    seen.sift(&mut m.numbers, done);
    m.keeping(slot, |m| {
        while let Some(here) = m
            .numbers
            .get(done)
            .copied()
            .filter(|_| toll == 0 || m.spend(toll, origin))
        {
            m.set_slot(slot, here);
            let beyond = next.append(m);
            seen.sift(&mut m.numbers, beyond.start as usize);
            done += 1;
        }
    });
}
