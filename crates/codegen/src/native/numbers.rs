//! The nodes that give a number, or a move.

use std::mem::offset_of;

use cranelift_codegen::ir::types::{I8, I16, I32};
use gdc_ir::schema::{Register, TALLIES};
use gdc_ir::{Arith, Kernel, Op, Standing, Table, TurnField, Type};
use gdc_runtime::kernels;
use gdc_runtime::state::State;
use gdc_runtime::{Generator, primitives};
use smallvec::{SmallVec, smallvec};

use super::assembler::Values;
use super::control::{Binding, Goal, Translator};
use super::items::Items;
use super::memory::{Memory, Region};
use super::value::{Value, Var};
use crate::Machine;
use crate::graph::{Id, Interval};
use crate::machine::offsets;

impl<'t> Translator<'t> {
    pub(super) fn number(&self, id: Id) -> Value<'t> {
        let asm = self.asm;
        let graph = self.graph;
        let node = self.graph.node(id);
        let origin = self.origin(id);
        let (args, arg) = (&node.args[..], |index: usize| self.int(node.args[index]));
        match node.op {
            Op::Int(number) => asm.int(number),
            Op::Local(local) => match self.binding(local) {
                Binding::Int(number) => number,
                Binding::Vars(vars) => vars[0].get(),
                _ => self.slot(local.index).word().int(),
            },
            Op::Arith(op) => self.arithmetic(id, op, arg(0), arg(1), graph.range(args[1])),
            Op::RealArith(op) => {
                asm.rust([arg(0), arg(1)], move |m, both| m.real(op, both, origin))
            }
            Op::Lookup(ref table) => self.look_up(table, args[0]),
            Op::Clamp([least, _]) => {
                let number = arg(0);
                (number - least)
                    .below(graph.range(id).count())
                    .pick(number, least)
            }
            Op::Uniform => self.uniform(if graph.range(args[0]).least < 0 {
                arg(0).max(0)
            } else {
                arg(0)
            }),
            Op::Draw => asm.rust([arg(0)], |m, [count]| {
                m.chance.choose(count.max(0) as usize) as i32
            }),
            Op::Roll => asm.rust([arg(0), arg(1)], |m, [die, faces]| {
                m.chance.roll(die as usize, faces.max(0) as usize) as i32
            }),
            Op::DrawWeighted => asm.rust([self.appended(args[0])], |m, [start]| {
                m.draw_weighted(start as usize)
            }),
            Op::Turn(field) => self.turn_field(field),
            Op::Register(first) => self.register(self.register_after(first, args[0])).int(),
            Op::Tally(tally) => {
                let (player, count) = (arg(0), graph.schema().players as usize + 2);
                let own = self
                    .register(player.unsigned_min(count - 1) * TALLIES + Register::of(tally, 0).0)
                    .int();
                if graph.range(args[0]).is_within(Interval::below(count)) {
                    own
                } else {
                    player.below(count).pick(own, -1)
                }
            }
            Op::Cell(field, on) => self.cell(field, on, args[0], None),
            Op::CellAt(field, on) => self.cell(field, on, args[0], Some(args[1])),
            Op::Board(..) => {
                let start = asm.numbers().length();
                self.board(id);
                asm.rust([start], |m, [start]| {
                    m.numbers.drain(start as usize..).next().unwrap_or(0)
                })
            }
            Op::Len => self.length(id, args[0]),
            Op::Nth => self.nth(id, args),
            Op::IndexOf => self.of_items(id, |items| {
                let (wanted, index, found) = (arg(1), Var::new(asm.int(0)), Var::new(asm.int(-1)));
                self.walk(args[0], items, &|item, exits| {
                    found.set(item.equals(wanted).pick(index.get(), -1));
                    asm.require(item.differs(wanted), exits.done);
                    index.set(index.get() + 1);
                });
                found.get()
            }),
            Op::Reduce(op) => self.reduce(id, op),
            Op::MoveFact(fact) => self.move_fact(arg(0), fact),
            Op::Kernel(Kernel::PlayerAfter) => {
                let player = arg(0);
                let active = asm
                    .field(Region::Turn, offsets::of_players(Standing::Active))
                    .int();
                let later = active & asm.int(-2) << player;
                later.pick(later, active).lowest_bit() & 31
            }
            Op::Kernel(Kernel::StopAfter) => asm.rust([0, 1, 2, 3].map(arg), move |m, numbers| {
                m.stop_after(numbers, origin)
            }),
            Op::Kernel(Kernel::LineOfLevels(on)) => {
                let (layer, mut numbers) = (graph.schema().layout.layer(on), self.ints(&args[..4]));
                numbers.push(self.appended(args[4]));
                asm.rust_with_many(
                    &numbers,
                    move |m, &[site, direction, length, is_exact, start, ..]| {
                        let numbers = [site, direction, length, is_exact];
                        let kinds = m.numbers.drain(start as usize..);
                        kernels::has_line_of_levels(
                            m.schema,
                            &m.state,
                            layer,
                            numbers,
                            kinds.as_slice(),
                        )
                    },
                )
            }
            Op::Kernel(Kernel::IsRepeated {
                scope,
                situational: false,
            }) => asm.rust([], move |m, []| {
                m.state.history(scope).contains(m.state.turn.hash)
            }),
            Op::Kernel(ref kernel) => self.kernel(id, kernel),
            ref op => unreachable!("{op:?} gives no number"),
        }
    }

    /// A number, or `count` in the place of one that is not below that.
    pub(super) fn key(&self, id: Id, count: usize) -> Value<'t> {
        let key = self.int(id);
        if self.graph.range(id).is_within(Interval::below(count + 1)) {
            key
        } else {
            key.unsigned_min(count)
        }
    }

    /// A table takes as few bytes for each value as it can.
    fn look_up(&self, table: &Table, key: Id) -> Value<'t> {
        let all = || table.values.iter().copied().chain([table.otherwise]);
        let fits = |bits: u32| all().all(|value| matches!(value >> (bits - 1), 0 | -1));
        let ty = [I8, I16]
            .into_iter()
            .find(|ty| fits(ty.bits()))
            .unwrap_or(I32);
        let size = ty.bytes() as usize;
        let bytes = || {
            all()
                .flat_map(|value| value.to_le_bytes().into_iter().take(size))
                .collect()
        };
        self.table(table, 0, bytes)
            .index(self.key(key, table.values.len()), size)
            .get(ty)
            .signed()
    }

    /// Like [`Generator::below`].
    pub(super) fn uniform(&self, count: Value<'t>) -> Value<'t> {
        let state = self
            .asm
            .field(Region::Random, offset_of!(Machine, chance.generator.moves));
        let next = state.word() + Generator::WYRAND[0];
        let other = next ^ Generator::WYRAND[1];
        state.set(next);
        (next.high_product(other) ^ (next * other))
            .high_product(count.wide())
            .int()
    }

    pub(super) fn register(&self, index: Value<'t>) -> Memory<'t> {
        self.asm
            .array(Region::Registers, State::OFFSETS.registers)
            .index(index, 4)
    }

    pub(super) fn register_after(&self, first: Register, offset: Id) -> Value<'t> {
        self.key(
            offset,
            self.graph.schema().registers.len() - 1 - first.0 as usize,
        ) + first.0
    }

    fn turn_field(&self, field: TurnField) -> Value<'t> {
        use TurnField::*;
        let asm = self.asm;
        let at = |offset: usize| self.asm.field(Region::Turn, offset);
        let slowly = || {
            asm.rust([], move |m, []| {
                primitives::turn_field(&m.state.turn, field, m.schema.players)
            })
        };
        let touched = |index: usize| {
            at(offset_of!(Machine, state.turn.touched) + 2 * index)
                .get(I16)
                .signed()
        };
        match field {
            _ if let Some(offset) = offsets::of_field(field) => at(offset).int(),
            IsOver => at(offset_of!(Machine, state.turn.over)).get(I8).int(),
            ChoseNext => at(offset_of!(Machine, state.turn.chose_next)).get(I8).int(),
            DiceEqual => at(offset_of!(Machine, state.turn.dice_equal)).get(I8).int(),
            LastIsPass => at(offset_of!(Machine, state.turn.last.is_pass))
                .get(I8)
                .int(),
            LastFromType => at(offset_of!(Machine, state.turn.last.on)).get(I8).int(),
            LastToType => at(offset_of!(Machine, state.turn.last.on) + 1)
                .get(I8)
                .int(),
            LastFromLevel => at(offset_of!(Machine, state.turn.last.level_from))
                .get(I16)
                .signed(),
            LastToLevel => at(offset_of!(Machine, state.turn.last.level_to))
                .get(I16)
                .signed(),
            TouchedFrom => touched(0),
            TouchedTo => touched(1),
            TouchedFromLevel => touched(2),
            TouchedToLevel => touched(3),
            AllPassed => {
                let all = Var::new(asm.int(0));
                asm.rarely(self.turn_field(LastIsPass), || all.set(slowly()));
                all.get()
            }
            _ => slowly(),
        }
    }

    fn arithmetic(
        &self,
        id: Id,
        op: Arith,
        a: Value<'t>,
        b: Value<'t>,
        second: Interval,
    ) -> Value<'t> {
        let origin = self.origin(id);
        let slowly = || {
            self.asm.rust([a, b], move |m, [a, b]| {
                op.apply(a, b).unwrap_or_else(|| m.divided_by_zero(origin))
            })
        };
        let divided = || {
            if op == Arith::Div {
                a.quotient(b)
            } else {
                a - a.quotient(b) * b
            }
        };
        match op {
            Arith::Add => a + b,
            Arith::Sub => a - b,
            Arith::Mul => a * b,
            Arith::Min => a.min(b),
            Arith::Max => a.max(b),
            Arith::Pow => slowly(),
            _ if second.least > 0 && second.count() > 0 => divided(),
            _ => {
                let usual = |otherwise| {
                    self.asm.require(b.greater(0), otherwise);
                    smallvec![divided()]
                };
                self.asm.unless(usual, || smallvec![slowly()])[0]
            }
        }
    }

    /// What `read` makes of the items of a node's first argument.
    fn of_items(&self, id: Id, read: impl FnOnce(&Items<'t>) -> Value<'t>) -> Value<'t> {
        let (items, mark) = self.items(self.graph.arg(id, 0), id);
        self.releasing(mark, Goal::Int, |_| smallvec![read(&items)])[0]
    }

    fn length(&self, id: Id, sequence: Id) -> Value<'t> {
        let (graph, node) = (self.graph, self.graph.node(sequence));
        match node.op {
            Op::Row(ref rows) => self.row(rows, node.args[0]).length(),
            Op::Filter(_) if !graph.releases(sequence) && node.ty != Type::Listing => {
                let count = Var::new(self.asm.int(0));
                self.each(sequence, Goal::Effect, &|item, _, _| {
                    let holds = self.with_int(sequence, item, Goal::Int)[0];
                    count.set(count.get() + holds);
                });
                count.get()
            }
            _ => self.of_items(id, Items::length),
        }
    }

    fn nth(&self, id: Id, args: &[Id]) -> Value<'t> {
        let (asm, node) = (self.asm, self.graph.node(args[0]));
        let read = |items: &Items<'t>| {
            let index = self.int(args[1]);
            let is_item = index.below(items.length());
            match (items, self.graph.as_int(args[2])) {
                (Items::Table(first, _), Some(otherwise)) => {
                    let address = is_item.pick(
                        first.index(index, 4).address(),
                        asm.address(asm.keep(vec![otherwise])),
                    );
                    address.memory(Region::Other).int()
                }
                (Items::Range(..) | Items::Bits(_), Some(otherwise)) => {
                    is_item.pick(items.item(index), otherwise)
                }
                _ => {
                    let (missing, done) = (asm.block(), asm.block());
                    asm.require(is_item, missing);
                    asm.jump_with(done, &[items.item(index)]);
                    asm.enter(missing);
                    asm.jump_with(done, &[self.int(args[2])]);
                    asm.land(done)[0]
                }
            }
        };
        match (
            &node.op,
            self.graph.as_int(args[1]),
            self.graph.as_int(args[2]),
        ) {
            (Op::Row(rows), ..) => read(&self.row(rows, node.args[0])),
            (_, Some(0), Some(otherwise)) if let Some(width) = self.width(args[0]) => {
                let words = self.words(args[0], width).into_iter().enumerate();
                words.rfold(asm.int(otherwise), |later, (index, word)| {
                    word.pick(word.lowest_bit() + 64 * index, later)
                })
            }
            _ => self.of_items(id, read),
        }
    }

    fn reduce(&self, id: Id, op: Arith) -> Value<'t> {
        let graph = self.graph;
        let [sequence, first] = [0, 1].map(|index| self.graph.arg(id, index));
        let combine =
            |all: Var<'t>, next| all.set(self.arithmetic(id, op, all.get(), next, Interval::ANY));
        if matches!(graph.op(sequence), Op::Map(_))
            && graph.as_int(first).is_some()
            && graph.is_idle(id)
            && !graph.releases(sequence)
        {
            let all = Var::new(self.int(first));
            self.each(sequence, Goal::Effect, &|item, _, _| {
                combine(all, self.with_int(sequence, item, Goal::Int)[0])
            });
            return all.get();
        }
        self.of_items(id, |items| {
            let all = Var::new(self.int(first));
            self.walk(sequence, items, &|item, _| combine(all, item));
            all.get()
        })
    }

    /// Any kernel, with its arguments as the evaluator's values.
    pub(super) fn kernel(&self, id: Id, kernel: &Kernel) -> Value<'t> {
        use gdc_runtime::Value::{Actions, Bool, Int, Numbers};
        let (graph, mark, mut numbers) = (self.graph, self.asm.numbers().length(), Values::new());
        let types: Vec<Type> = graph
            .node(id)
            .args
            .iter()
            .map(|&arg| graph.ty(arg))
            .collect();
        for &arg in &graph.node(id).args {
            match graph.ty(arg) {
                Type::Int | Type::Bool => numbers.push(self.int(arg)),
                Type::Actions => numbers.extend(self.translate(arg, Goal::Span)),
                _ => numbers.extend([self.appended(arg), self.asm.numbers().length() - mark]),
            }
        }
        let kernel = kernel.clone();
        let origin = self.origin(id);
        let has_list = types.contains(&Type::List);
        let result = self.asm.rust_with_many(&numbers, move |m, numbers| {
            let mut numbers = numbers.iter().copied();
            let mut next = || numbers.next().unwrap_or(0);
            let value = |ty: &Type| match ty {
                Type::Int => Int(next()),
                Type::Bool => Bool(next() != 0),
                Type::Actions => {
                    Actions(m.listing.actions[next() as usize..][..next() as usize].into())
                }
                _ => Numbers(m.numbers[next() as usize..][..next() as usize].into()),
            };
            let args: SmallVec<[_; 2]> = types.iter().map(value).collect();
            let value = m.run_kernel(&kernel, &args, origin);
            if matches!(value, Int(_) | Bool(_)) {
                value.scalar()
            } else {
                0
            }
        });
        if has_list {
            self.asm.numbers().cut(mark);
        }
        result
    }
}
