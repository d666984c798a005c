//! The nodes that give a number, or a move.

use gdc_ir::schema::{Layer, count_bits, nth_bit};
use gdc_ir::{Arith, Field, Kernel, Op, Type};
use gdc_runtime::state::Slot;
use gdc_runtime::{Value, primitives};
use smallvec::SmallVec;

use super::items::row;
use super::operands::{Address, Int, List, Operand, Test};
use super::sets::{Set, with_width};
use super::{Code, Compiler, code};
use crate::Machine;
use crate::graph::Id;

fn binary(a: Int, b: Int, combine: impl Fn(i32, i32) -> i32 + Send + Sync + 'static) -> Int {
    Int::new(move |m| combine(a.get(m), b.get(m)))
}

fn top(layer: Layer, site: Int, read: impl Fn(&Slot) -> i32 + Send + Sync + 'static) -> Int {
    match layer.is_default() {
        true => Int::new(move |m| {
            let site = site.get(m);
            read(m.state.site(site))
        }),
        false => Int::new(move |m| {
            let place = layer.place(site.get(m));
            read(&m.state.top(place))
        }),
    }
}

/// Member number `index` of a set.
#[inline(always)]
fn select(words: &[u64], index: i32) -> Option<i32> {
    let mut left = index as usize;
    words
        .iter()
        .zip((0..).step_by(64))
        .find_map(|(&word, base)| {
            let count = count_bits(word);
            let found = (left < count).then(|| base + nth_bit(word, left as u32) as i32);
            left = left.wrapping_sub(count);
            found
        })
}

impl Compiler<'_> {
    pub(super) fn number(&mut self, id: Id) -> Int {
        let (graph, node, origin) = (self.graph, self.graph.node(id), self.origin(id));
        let (args, layer) = (&node.args[..], |on| graph.schema().layout.layer(on));
        match node.op {
            Op::Int(number) => Int::constant(number),
            Op::Local(local) => Int::at(Address::of_slot(self.home(local).slot())),
            Op::Arith(op) => self.arithmetic(id, op),
            Op::RealArith(op) => {
                let (a, b) = (self.int(args[0]), self.int(args[1]));
                Int::new(move |m| {
                    let numbers = [a.get(m), b.get(m)];
                    m.real(op, numbers, origin)
                })
            }
            Op::Lookup(ref table) => {
                let values = table.values.clone();
                let otherwise = table.otherwise;
                let key = self.int(args[0]);
                Int::new(move |m| {
                    values
                        .get(key.get(m) as usize)
                        .copied()
                        .unwrap_or(otherwise)
                })
            }
            Op::Clamp([least, greatest]) => self.unary(args[0], move |_, number| {
                if (least..=greatest).contains(&number) {
                    number
                } else {
                    least
                }
            }),
            Op::Draw => self.unary(args[0], |m, count| {
                m.chance.choose(count.max(0) as usize) as i32
            }),
            Op::Uniform => self.unary(args[0], |m, count| {
                m.chance.uniform(count.max(0) as usize) as i32
            }),
            Op::DrawWeighted => {
                let weights = self.list(args[0]);
                Int::new(move |m| {
                    let start = weights.append(m).start;
                    m.draw_weighted(start as usize)
                })
            }
            Op::Roll => {
                let (die, faces) = (self.int(args[0]), self.int(args[1]));
                Int::new(move |m| {
                    let (die, faces) = (die.get(m), faces.get(m));
                    m.chance.roll(die as usize, faces.max(0) as usize) as i32
                })
            }
            Op::Turn(gdc_ir::TurnField::IsOver) => Int::new(|m| m.state.turn.over.into()),
            Op::Turn(field) => Address::of_field(field).map_or_else(
                || {
                    Int::new(move |m| {
                        primitives::turn_field(&m.state.turn, field, m.schema.players)
                    })
                },
                Int::at,
            ),
            Op::Register(first) => self.unary(args[0], move |m, offset| {
                m.state.register(first.plus(offset as usize))
            }),
            Op::Tally(tally) => self.unary(args[0], move |m, player| m.state.tally(tally, player)),
            Op::Cell(field, on) => {
                let (layer, site) = (layer(on), self.int(args[0]));
                match field {
                    Field::What => top(layer, site, |top| top.what.into()),
                    Field::Who => top(layer, site, |top| top.who.into()),
                    Field::Height if !graph.schema().dimensions().stacking => {
                        top(layer, site, |top| (top.count != 0).into())
                    }
                    Field::Count | Field::Height => top(layer, site, |top| top.count),
                    Field::State => top(layer, site, |top| top.state),
                    Field::Rotation => top(layer, site, |top| top.rotation.into()),
                    Field::Value => top(layer, site, |top| top.value),
                }
            }
            Op::CellAt(field, on) => {
                let (layer, site, level) = (layer(on), self.int(args[0]), self.int(args[1]));
                Int::new(move |m| {
                    let (place, level) = (layer.place(site.get(m)), level.get(m));
                    primitives::read(m.state.at_level(place, level), field, m.state.height(place))
                })
            }
            Op::Board(..) => {
                let count = self.listed_numbers(id);
                Int::new(move |m| {
                    count.with(m, |m, found| {
                        m.numbers[found.range()].first().copied().unwrap_or(0)
                    })
                })
            }
            Op::Len => self.length(args[0]),
            Op::Nth => self.nth(args),
            Op::IndexOf => {
                let (list, wanted) = (self.list(args[0]), self.int(args[1]));
                Int::new(move |m| {
                    list.with(m, |m, span| {
                        let wanted = wanted.get(m);
                        m.numbers[span.range()]
                            .iter()
                            .position(|&number| number == wanted)
                            .map_or(-1, |index| index as i32)
                    })
                })
            }
            Op::Reduce(op) => self.reduce(id, op),
            Op::MoveFact(fact) => self.unary(args[0], move |m, index| m.held(index).fact(fact)),
            Op::Kernel(Kernel::PlayerAfter) => {
                self.unary(args[0], |m, player| m.state.turn.active.after(player))
            }
            Op::Kernel(Kernel::StopAfter) => {
                let [track, stop, seeds, skipped] = [0, 1, 2, 3].map(|index| self.int(args[index]));
                Int::new(move |m| {
                    let numbers = [track.get(m), stop.get(m), seeds.get(m), skipped.get(m)];
                    m.stop_after(numbers, origin)
                })
            }
            Op::Kernel(ref kernel) => {
                let run = self.kernel(id, kernel);
                Int::new(move |m| run(m).scalar())
            }
            Op::Call(function) => Int::new(move |m| m.call(function, origin)),
            _ => self.control(id).unwrap_or_else(|| self.give_up()),
        }
    }

    fn unary(
        &mut self,
        arg: Id,
        run: impl Fn(&mut Machine, i32) -> i32 + Send + Sync + 'static,
    ) -> Int {
        let arg = self.int(arg);
        Int::new(move |m| {
            let arg = arg.get(m);
            run(m, arg)
        })
    }

    fn of_list(
        &mut self,
        list: Id,
        run: impl Fn(&mut Machine, std::ops::Range<usize>) -> i32 + Send + Sync + 'static,
    ) -> Int {
        let list = self.list(list);
        Int::new(move |m| list.with(m, |m, span| run(m, span.range())))
    }

    fn arithmetic(&mut self, id: Id, op: Arith) -> Int {
        let [first, second] = [0, 1].map(|index| self.graph.arg(id, index));
        let origin = self.origin(id);
        let a = self.int(first);
        let b = self.int(second);
        let is_small = self
            .graph
            .range(first)
            .is_within(crate::graph::Interval::below(1 << 16));
        match (op, self.graph.as_int(second)) {
            (Arith::Add, Some(number)) => a.plus(number),
            (Arith::Add, _) => binary(a, b, i32::wrapping_add),
            (Arith::Sub, _) => binary(a, b, i32::wrapping_sub),
            (Arith::Mul, _) => binary(a, b, i32::wrapping_mul),
            (Arith::Min, _) => binary(a, b, i32::min),
            (Arith::Max, _) => binary(a, b, i32::max),
            // For numbers of 16 bits, multiplying by the inverse is exact.
            (Arith::Div | Arith::Rem, Some(divisor @ 1..=0xFFFF)) if is_small => {
                let inverse = (1u64 << 32).div_ceil(divisor as u64);
                let quotient = move |number: i32| ((number as u32 as u64 * inverse) >> 32) as i32;
                match op {
                    Arith::Div => Int::new(move |m| quotient(a.get(m))),
                    _ => Int::new(move |m| {
                        let number = a.get(m);
                        number.wrapping_sub(quotient(number).wrapping_mul(divisor))
                    }),
                }
            }
            _ => Int::new(move |m| {
                op.apply(a.get(m), b.get(m))
                    .unwrap_or_else(|| m.divided_by_zero(origin))
            }),
        }
    }

    fn length(&mut self, sequence: Id) -> Int {
        let node = self.graph.node(sequence);
        match (&node.op, self.width(sequence)) {
            (Op::Row(rows), _) => {
                let rows = rows.clone();
                self.unary(node.args[0], move |_, key| row(&rows, key).len() as i32)
            }
            (&Op::Stored(list), _) => Int::new(move |m| m.state.list(list).len() as i32),
            (&Op::Filter(local) | &Op::TakeWhile(local), _) => {
                let (each, test): (_, Test) = self.looping(sequence, local);
                let stops = matches!(node.op, Op::TakeWhile(_));
                let count = Int::new(move |m| {
                    let mut count = 0;
                    each.any(m, |m, _| {
                        let holds = test.holds(m);
                        count += i32::from(holds);
                        stops && !holds
                    });
                    count
                });
                self.releasing(sequence, count)
            }
            (_, Some(width)) => with_width!(width, N => {
                let set: Set<N> = self.set(sequence);
                Int::new(move |m| set.get(m).into_iter().map(count_bits).sum::<usize>() as i32)
            }),
            (_, None) => self.of_list(sequence, |_, span| span.len() as i32),
        }
    }

    fn nth(&mut self, args: &[Id]) -> Int {
        let node = self.graph.node(args[0]);
        let index = self.int(args[1]);
        let otherwise = self.int(args[2]);
        match (&node.op, self.width(args[0])) {
            (Op::Row(rows), _) => {
                let (rows, key) = (rows.clone(), self.int(node.args[0]));
                Int::new(move |m| {
                    row(&rows, key.get(m))
                        .get(index.get(m) as usize)
                        .copied()
                        .unwrap_or_else(|| otherwise.get(m))
                })
            }
            (Op::Numbers(numbers), _) => {
                let numbers = numbers.clone();
                Int::new(move |m| {
                    numbers
                        .get(index.get(m) as usize)
                        .copied()
                        .unwrap_or_else(|| otherwise.get(m))
                })
            }
            (_, Some(width)) => with_width!(width, N => {
                let set: Set<N> = self.set(args[0]);
                Int::new(move |m| select(&set.get(m), index.get(m)).unwrap_or_else(|| otherwise.get(m)))
            }),
            (_, None) => {
                let (list, are_moves) = (self.list(args[0]), node.ty == Type::Listing);
                Int::new(move |m| {
                    let item = list.with(m, |m, span| {
                        let at = span.range().nth(index.get(m) as usize)?;
                        Some(if are_moves { at as i32 } else { m.numbers[at] })
                    });
                    item.unwrap_or_else(|| otherwise.get(m))
                })
            }
        }
    }

    fn reduce(&mut self, id: Id, op: Arith) -> Int {
        let (graph, origin) = (self.graph, self.origin(id));
        let (sequence, first) = (graph.arg(id, 0), graph.arg(id, 1));
        match (graph.op(sequence), graph.as_int(first)) {
            (&Op::Map(local), Some(first)) if op == Arith::Add => {
                let (each, number): (_, Int) = self.looping(sequence, local);
                let sum = Int::new(move |m| {
                    let mut sum = first;
                    each.each(m, |m, _| sum = sum.wrapping_add(number.get(m)));
                    sum
                });
                self.releasing(sequence, sum)
            }
            _ => {
                let (list, first) = (self.list(sequence), self.int(first));
                Int::new(move |m| {
                    list.with(m, |m, span| {
                        let first = first.get(m);
                        let result = m.numbers[span.range()]
                            .iter()
                            .try_fold(first, |all, &next| op.apply(all, next));
                        result.unwrap_or_else(|| m.divided_by_zero(origin))
                    })
                })
            }
        }
    }

    /// Any kernel, with its arguments as the evaluator's values.
    pub(super) fn kernel(&mut self, id: Id, kernel: &Kernel) -> Code<Value> {
        let args: Box<[Code<Value>]> = self
            .graph
            .node(id)
            .args
            .iter()
            .map(|&arg| self.value(arg))
            .collect();
        let (kernel, origin) = (kernel.clone(), self.origin(id));
        code(move |m| {
            let args: SmallVec<[Value; 2]> = args.iter().map(|arg| arg(m)).collect();
            m.run_kernel(&kernel, &args, origin)
        })
    }

    fn value(&mut self, id: Id) -> Code<Value> {
        match self.graph.ty(id) {
            Type::Int => {
                let number = self.int(id);
                code(move |m| Value::Int(number.get(m)))
            }
            Type::Bool => {
                let test = self.test(id);
                code(move |m| Value::Bool(test.holds(m)))
            }
            Type::Actions => {
                let actions: List = self.list(id);
                code(move |m| {
                    actions.with(m, |m, span| {
                        Value::Actions(m.listing.actions[span.range()].into())
                    })
                })
            }
            _ => {
                let list = self.list(id);
                code(move |m| {
                    list.with(m, |m, span| Value::Numbers(m.numbers[span.range()].into()))
                })
            }
        }
    }
}
