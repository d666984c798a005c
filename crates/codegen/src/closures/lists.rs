//! The nodes that give a list, or a set as a list.

use std::ops::ControlFlow::Continue;

use gdc_ir::schema::SiteSet;
use gdc_ir::{Op, Type};
use gdc_runtime::{MAX_ITEMS, primitives};
use smallvec::SmallVec;

use super::Compiler;
use super::items::{row, window};
use super::operands::{Int, List, Operand, Test};
use super::scope::Home;
use crate::Machine;
use crate::graph::Id;
use crate::machine::Span;

/// The numbers that have been met, of any size.
#[derive(Default)]
struct Seen {
    small: SiteSet,
    others: Option<foldhash::HashSet<i32>>,
}

impl Seen {
    #[inline]
    fn insert(&mut self, number: i32) -> bool {
        if SiteSet::can_hold(number) {
            self.small.insert(number)
        } else {
            self.others.get_or_insert_default().insert(number)
        }
    }

    #[inline]
    fn contains(&self, number: i32) -> bool {
        self.small.contains(number) || self.others.as_ref().is_some_and(|others| others.contains(&number))
    }
}

/// Keeps those of the numbers from `start` to the top of the stack that `keep` accepts.
#[inline(always)]
fn retain(numbers: &mut Vec<i32>, start: usize, mut keep: impl FnMut(i32) -> bool) {
    let mut end = start;
    for index in start..numbers.len() {
        numbers[end] = numbers[index];
        end += usize::from(keep(numbers[end]));
    }
    numbers.truncate(end);
}

/// The same numbers, as a set.
fn ordered(list: List) -> List {
    List::pushed(move |m| {
        let span = list.append(m);
        let set: SiteSet = m.numbers.drain(span.range()).collect();
        m.numbers.extend(set.iter());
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
        let as_typed = |list| if node.ty == Type::Set { ordered(list) } else { list };
        let changed = |compiler: &mut Self, change: fn(&mut Vec<i32>, usize)| {
            let list = compiler.list(args[0]);
            List::pushed(move |m| {
                let span = list.append(m);
                m.spend(span.len(), origin);
                change(&mut m.numbers, span.start as usize);
            })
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
                    let variable = m.frame[usize::from(slot)] as usize;
                    if m.spend(m.variables[variable].len() / 4, origin) {
                        m.numbers.extend_from_slice(&m.variables[variable]);
                    }
                }),
                home => List::new(move |m| Span::unpacked(m.frame[usize::from(home.slot())])),
            },
            Op::Stored(list) => List::pushed(move |m| m.numbers.extend_from_slice(m.state.list(list))),
            Op::Plane(plane, on) => {
                let (number, layer) = (self.int(args[0]), graph.schema().layout.layer(on));
                List::pushed(move |m| {
                    let number = number.get(m);
                    m.numbers.extend_from_slice(primitives::plane(m.schema, &m.state, layer, plane, number).numbers());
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
                    let count = (i64::from(last) - i64::from(first)).max(0) as usize;
                    if count > MAX_ITEMS {
                        m.fail(origin, format!("this rule makes a list of more than {MAX_ITEMS} numbers"));
                    } else if m.spend(count / 4, origin) {
                        m.numbers.extend(first..=last);
                    }
                })
            }
            Op::Convert => as_typed(self.list(args[0])),
            Op::Join => {
                let parts: Box<[List]> = args.iter().map(|&part| self.list(part)).collect();
                as_typed(List::pushed(move |m| parts.iter().for_each(|part| _ = part.append(m))))
            }
            Op::Intersect | Op::Subtract => {
                let (kept, others, is_common) = (self.list(args[0]), self.list(args[1]), node.op == Op::Intersect);
                List::pushed(move |m| {
                    let (span, mut seen) = (kept.append(m), Seen::default());
                    others.with(m, |m, others| {
                        m.numbers[others.range()].iter().for_each(|&other| _ = seen.insert(other))
                    });
                    m.spend(span.len(), origin);
                    retain(&mut m.numbers, span.start as usize, |number| seen.contains(number) == is_common);
                })
            }
            Op::Slice => {
                let (list, first, count) = (self.list(args[0]), self.int(args[1]), self.int(args[2]));
                List::new(move |m| {
                    let span = list.get(m);
                    let part = window(span.len(), first.get(m), count.get(m));
                    Span::new(span.start as usize + part.start, span.start as usize + part.end)
                })
            }
            Op::Reverse => changed(self, |numbers, start| numbers[start..].reverse()),
            Op::Sort => changed(self, |numbers, start| numbers[start..].sort_unstable()),
            Op::Distinct => changed(self, |numbers, start| {
                let mut seen = Seen::default();
                retain(numbers, start, |number| seen.insert(number));
            }),
            Op::Filter(local) | Op::TakeWhile(local) => {
                let ((each, test), stops): ((_, Test), _) =
                    (self.looping(id, local), matches!(node.op, Op::TakeWhile(_)));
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
                as_typed(List::pushed(move |m| each.each(m, |m, _| _ = part.append(m))))
            }
            Op::Flood(local) => {
                let seeds = self.list(args[0]);
                let (home, next) = self.binding(local, args[1], |compiler| compiler.list(args[1]));
                as_typed(List::pushed(move |m| flood(m, &seeds, home.slot(), &next, origin)))
            }
            Op::ActionFacts(fact) => {
                let actions = self.list(args[0]);
                List::pushed(move |m| {
                    let actions = actions.get(m);
                    primitives::facts(m.schema, &m.listing.actions[actions.range()], fact, &mut m.numbers);
                })
            }
            _ => self.control(id).unwrap_or_else(|| self.give_up()),
        }
    }
}

fn flood(m: &mut Machine, seeds: &List, slot: u8, next: &List, origin: Option<gdc_ir::Origin>) {
    let (mut seen, mut done) = (Seen::default(), seeds.append(m).start as usize);
    retain(&mut m.numbers, done, |seed| seen.insert(seed));
    m.keeping(slot, |m| {
        while let Some(here) = m.numbers.get(done).copied().filter(|_| m.spend(1, origin)) {
            m.set_slot(slot, here);
            let beyond = next.append(m);
            retain(&mut m.numbers, beyond.start as usize, |number| seen.insert(number));
            done += 1;
        }
    });
}
