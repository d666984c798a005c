//! The nodes that give moves, a listing or actions.

use std::mem::offset_of;

use cranelift_codegen::ir::types::I8;
use gdc_ir::{FunctionId, Kind, Label, MoveFact, MovePart, Op, TurnField};
use smallvec::smallvec;

use super::actions::Sink;
use super::assembler::Values;
use super::control::{Goal, Translator};
use super::items::Items;
use super::memory::{Memory, Region};
use super::value::{Value, Var};
use crate::graph::Id;
use crate::machine::{Given, Link, Span, offsets};
use crate::{Machine, Move};

/// Where moves go, and what the rules around their generator do to each.
#[derive(Clone, Copy, Default)]
pub(super) struct Giving<'t> {
    /// For a generator that gives one move at most: the held move that it writes, and whether it has. Otherwise they
    /// are listed.
    one: Option<(Value<'t>, Var<'t>)>,
    /// The innermost last.
    then: [Option<FunctionId>; 3],
    mover: Option<Value<'t>>,
}

impl Giving<'_> {
    pub(super) fn is_one(self) -> bool {
        self.one.is_some()
    }

    fn plain(self) -> Self {
        Self {
            one: self.one,
            ..Self::default()
        }
    }
}

/// The bytes of a label.
fn packed(label: Label) -> i32 {
    let mut bytes = [0; size_of::<Label>()];
    bytes[offset_of!(Label, kind)] = label.kind as u8;
    bytes[offset_of!(Label, is_decision)] = label.is_decision.into();
    bytes[offset_of!(Label, on)..][..2].copy_from_slice(&label.on.map(|on| on as u8));
    i32::from_ne_bytes(bytes)
}

fn copy<'t>(target: Memory<'t>, source: Memory<'t>) {
    target.copy_from(source, size_of::<Move>());
}

impl<'t> Translator<'t> {
    pub(super) fn held_move(&self, index: Value<'t>) -> Memory<'t> {
        let held = self.asm.held();
        let is_sure = self
            .held
            .borrow()
            .iter()
            .any(|known| known.raw == index.raw);
        if is_sure {
            return held.item(index);
        }
        index
            .below(held.length())
            .pick(
                held.item(index).address(),
                self.asm.address(const { &Move::BLANK }),
            )
            .memory(Region::Moves)
    }

    /// Holds a move that is still to be written.
    fn hold(&self) -> Value<'t> {
        let index = self.asm.held().add();
        self.held.borrow_mut().push(index);
        index
    }

    pub(super) fn move_fact(&self, index: Value<'t>, fact: MoveFact) -> Value<'t> {
        let listed = self.held_move(index);
        let kind =
            || listed.at(offset_of!(Move, label)).int() >> (8 * offset_of!(Label, kind)) & 0xFF;
        match fact {
            MoveFact::From => listed.at(offset_of!(Move, sites)).int(),
            MoveFact::To => listed.at(offset_of!(Move, sites) + 4).int(),
            MoveFact::FromLevel => listed.at(offset_of!(Move, levels)).int(),
            MoveFact::ToLevel => listed.at(offset_of!(Move, levels) + 4).int(),
            MoveFact::Mover => listed.at(offset_of!(Move, mover)).int(),
            MoveFact::IsDecision => listed.at(offset_of!(Move, label.is_decision)).get(I8).int(),
            MoveFact::IsPass => {
                self.asm
                    .int(Kind::PASSES.iter().map(|&pass| 1 << pass as i32).sum())
                    >> kind()
                    & 1
            }
            MoveFact::Is(wanted) => kind().equals(wanted as i32).int(),
        }
    }

    /// Holds the move of a generator that gives one at most, and tells whether it gave it.
    pub(super) fn one_move(&self, moves: Id) -> (Value<'t>, Value<'t>) {
        let (index, found) = (self.hold(), Var::new(self.asm.int(0)));
        self.give_moves(
            moves,
            Giving {
                one: Some((index, found)),
                ..Giving::default()
            },
        );
        (index, found.get())
    }

    fn give_moves(&self, id: Id, giving: Giving<'t>) {
        self.translate(id, Goal::Moves(giving));
    }

    /// Where the next move is to be written.
    fn target(&self, giving: Giving<'t>) -> Memory<'t> {
        let Some((index, found)) = giving.one else {
            return self.asm.listed().push();
        };
        found.set(self.asm.int(1));
        self.asm.held().item(index)
    }

    /// Runs `generate`, and tells whether it gave any move.
    fn gives_any(&self, giving: Giving<'t>, generate: impl FnOnce()) -> Value<'t> {
        let first = self.asm.listed().length();
        generate();
        giving.one.map_or_else(
            || self.asm.listed().length().differs(first),
            |(_, found)| found.get(),
        )
    }

    /// Runs `generate`, and has Rust change the moves that it gave, with two more numbers.
    fn amending(
        &self,
        giving: Giving<'t>,
        generate: impl FnOnce(),
        numbers: [Value<'t>; 2],
        change: impl Fn(&mut Machine, Given, [i32; 2]) + Send + Sync + 'static,
    ) {
        let first = giving
            .one
            .map_or_else(|| self.asm.listed().length(), |one| one.0);
        let is_held = giving.one.is_some();
        self.asm.when(self.gives_any(giving, generate), || {
            self.asm
                .rust([first, numbers[0], numbers[1]], move |m, [first, a, b]| {
                    change(
                        m,
                        if is_held {
                            Given::Held(first as usize)
                        } else {
                            Given::From(first as usize)
                        },
                        [a, b],
                    );
                });
        });
    }

    /// For a generator that cannot itself do what the rules around it ask.
    fn give_plainly(&self, giving: Giving<'t>, generate: impl FnOnce()) {
        let (then, is_credited, none) = (giving.then, giving.mover.is_some(), self.asm.int(0));
        if then[0].is_none() && !is_credited {
            return generate();
        }
        self.amending(
            giving,
            generate,
            [giving.mover.unwrap_or(none), none],
            move |m, given, [mover, _]| {
                then.iter()
                    .rev()
                    .flatten()
                    .for_each(|&consequence| m.add_consequence(given, consequence));
                m.given(given)
                    .0
                    .iter_mut()
                    .filter(|_| is_credited)
                    .for_each(|listed| listed.mover = mover);
            },
        );
    }

    /// For one that can only add to the listing.
    pub(super) fn give_by_listing(&self, giving: Giving<'t>, generate: impl FnOnce()) {
        self.give_plainly(giving, || {
            let (listed, first) = (self.asm.listed(), self.asm.listed().length());
            generate();
            if giving.one.is_some() {
                self.asm.when(listed.length().differs(first), || {
                    copy(self.target(giving), listed.item(first));
                    listed.cut(first);
                });
            }
        });
    }

    pub(super) fn moves(&self, id: Id, giving: Giving<'t>) -> Values<'t> {
        let (asm, node, origin) = (self.asm, self.graph.node(id), self.origin(id));
        let (args, plain) = (&node.args[..], giving.plain());
        match node.op {
            Op::Emit(label) => self.emit(label, args, giving),
            Op::Seq => args.iter().for_each(|&part| self.give_moves(part, giving)),
            Op::ForEach(_) | Op::While => self.looped(id, Goal::Moves(giving)),
            Op::FirstNonEmpty => {
                let done = asm.block();
                for &rule in args {
                    asm.require(
                        self.gives_any(giving, || self.give_moves(rule, giving))
                            .equals(0),
                        done,
                    );
                }
                asm.jump(done);
                asm.enter(done);
            }
            Op::FirstGiving(_) => self.each(id, Goal::Effect, &|item, exits, _| {
                asm.require(
                    self.gives_any(giving, || _ = self.with_int(id, item, Goal::Moves(giving)))
                        .equals(0),
                    exits.done,
                );
            }),
            Op::Then(consequence) => match giving.then.iter().position(Option::is_none) {
                Some(free) => {
                    let mut inner = giving;
                    inner.then[free] = Some(consequence);
                    self.give_moves(args[0], inner);
                }
                None => self.give_plainly(giving, || _ = self.moves(id, plain)),
            },
            Op::Credit => self.give_moves(
                args[1],
                Giving {
                    mover: giving.mover.or(Some(self.int(args[0]))),
                    ..giving
                },
            ),
            Op::Before | Op::After => {
                let (more, is_before) = (self.deeds(args[0]), node.op == Op::Before);
                self.amending(
                    giving,
                    || self.give_moves(args[1], giving),
                    more,
                    move |m, given, [start, end]| {
                        m.add_actions(
                            given,
                            Span::new(start as usize, end as usize),
                            is_before,
                            origin,
                        );
                    },
                );
            }
            Op::Offer => self.give_plainly(giving, || {
                let index = self.int(args[0]);
                copy(self.target(giving), self.held_move(index));
            }),
            Op::Reissue => self.give_plainly(giving, || {
                let index = self.int(args[0]);
                let is_decision = self.int(args[1]);
                let actions = self.deeds(args[2]);
                let target = self.target(giving);
                copy(target, self.held_move(index));
                target
                    .at(offset_of!(Move, label.is_decision))
                    .set(is_decision.to(I8));
                self.finish_move(
                    target,
                    actions,
                    [Link::NONE.function.0, Link::NONE.earlier].map(|none| asm.int(none as i32)),
                );
            }),
            Op::Keep(_) if let Some((index, found)) = giving.one => {
                self.give_plainly(giving, || {
                    self.give_moves(args[0], plain);
                    asm.when(found.get(), || {
                        let done = asm.block();
                        found.set(asm.int(0));
                        self.spend(1, origin, done);
                        found.set(self.about(id, index));
                        asm.jump(done);
                        asm.enter(done);
                    });
                })
            }
            _ => self.give_by_listing(giving, || self.choose_among(id)),
        }
        Values::new()
    }

    fn emit(&self, label: Label, args: &[Id], giving: Giving<'t>) {
        let (asm, numbers) = (self.asm, self.ints(&args[..4]));
        let mover = || {
            asm.field(
                Region::Turn,
                offsets::of_field(TurnField::Mover).unwrap_or(0),
            )
            .int()
        };
        let (mover, actions) = (giving.mover.unwrap_or_else(mover), self.deeds(args[4]));
        let mut link = [Link::NONE.function.0, Link::NONE.earlier].map(|none| asm.int(none as i32));
        for (index, consequence) in giving.then.iter().rev().flatten().enumerate() {
            if index > 0 {
                let earlier = asm.links().add();
                self.write_link(asm.links().item(earlier), link);
                link[1] = earlier;
            }
            link[0] = asm.int(consequence.0 as i32);
        }
        let target = self.target(giving);
        target
            .at(offset_of!(Move, label))
            .set(asm.int(packed(label)));
        target.at(offset_of!(Move, mover)).set(mover);
        for end in 0..2 {
            target
                .at(offset_of!(Move, sites) + 4 * end)
                .set(numbers[end]);
            target
                .at(offset_of!(Move, levels) + 4 * end)
                .set(numbers[2 + end]);
        }
        self.finish_move(target, actions, link);
    }

    fn write_link(&self, target: Memory<'t>, [function, earlier]: [Value<'t>; 2]) {
        target.at(offset_of!(Link, function)).set(function);
        target.at(offset_of!(Link, earlier)).set(earlier);
    }

    fn finish_move(&self, target: Memory<'t>, [start, end]: [Value<'t>; 2], link: [Value<'t>; 2]) {
        target.at(offset_of!(Move, actions.start)).set(start);
        target.at(offset_of!(Move, actions.end)).set(end);
        self.write_link(target.at(offset_of!(Move, then)), link);
    }

    /// The start and the end of the actions of an effect, in the listing.
    fn deeds(&self, effect: Id) -> [Value<'t>; 2] {
        let (asm, nests) = (self.asm, self.graph.facts(effect).nests);
        if self.graph.is_nothing(effect) {
            return [asm.int(0); 2];
        }
        let first = if nests {
            asm.recording()
        } else {
            asm.actions()
        }
        .length();
        let outer = self.sink.replace(if nests {
            Sink::Recording
        } else {
            Sink::Listing
        });
        self.run(effect);
        self.sink.set(outer);
        let start = if nests {
            asm.rust([first], |m, [first]| {
                m.list_recorded(first as usize).start as i32
            })
        } else {
            first
        };
        [start, asm.actions().length()]
    }

    /// What the last argument of a binder makes of a held move.
    fn about(&self, id: Id, index: Value<'t>) -> Value<'t> {
        self.keeping(id, Goal::Int, |goal| self.with_int(id, index, goal))[0]
    }

    /// The ops that list some moves, and then ask something about each.
    fn choose_among(&self, id: Id) {
        let (asm, node, origin) = (self.asm, self.graph.node(id), self.origin(id));
        let (listed, first, done) = (asm.listed(), asm.listed().length(), asm.block());
        self.give_moves(node.args[0], Giving::default());
        let (count, kept) = (listed.length() - first, Var::new(first));
        asm.require(
            count.greater(i32::from(matches!(node.op, Op::Best(_)))),
            done,
        );
        let index = self.hold();
        let keep = || {
            copy(listed.item(kept.get()), asm.held().item(index));
            kept.set(kept.get() + 1);
        };
        if let Op::Pick(_) = node.op {
            asm.repeat(asm.block(), |[again, done]| {
                self.spend(1, origin, done);
                let last = listed.length() - 1;
                let drawn = listed.item(first + self.uniform(listed.length() - first));
                copy(asm.held().item(index), drawn);
                if self.graph.as_bool(node.args[1]) != Some(true) {
                    let refused = asm.block();
                    copy(drawn, listed.item(last));
                    listed.cut(last);
                    asm.require(self.about(id, index), refused);
                    keep();
                    asm.jump(done);
                    asm.enter(refused);
                    return asm.branch(last.differs(first), [again, done]);
                }
                keep();
                asm.jump(done);
            });
        } else {
            let best = Var::new(asm.int(i32::MIN));
            Items::Range(first, count, 1).walk(&|at, exits| {
                self.spend(1, origin, exits.done);
                copy(asm.held().item(index), listed.item(at));
                let answer = self.about(id, index);
                if let Op::Best(_) = node.op {
                    kept.set(answer.greater(best.get()).pick(first, kept.get()));
                    best.set(best.get().max(answer));
                    asm.when(answer.equals(best.get()), keep);
                } else {
                    asm.when(answer, keep);
                }
            });
        }
        listed.cut(kept.get());
        asm.held().cut(index);
        asm.jump(done);
        asm.enter(done);
    }

    /// A listing, or actions.
    pub(super) fn gathered(&self, id: Id) -> Values<'t> {
        let (asm, node) = (self.asm, self.graph.node(id));
        let (args, held) = (&node.args[..], asm.held());
        let [start, end] = match node.op {
            Op::Local(_) => {
                let (items, _) = self.items(id, id);
                return smallvec![items.item(asm.int(0)), items.length()];
            }
            Op::Listed => {
                let first = asm.listed().length();
                self.give_moves(args[0], Giving::default());
                [
                    asm.rust([first], |m, [first]| m.hold(first as usize).start as i32),
                    held.length(),
                ]
            }
            Op::Filter(_) => {
                let count = Var::new(asm.int(0));
                self.each(id, Goal::Effect, &|index, exits, _| {
                    self.require(|goal| self.with_int(id, index, goal), exits.next);
                    copy(held.push(), held.item(index));
                    count.set(count.get() + 1);
                });
                [held.length() - count.get(), held.length()]
            }
            Op::ActionsOf(MovePart::Own) => {
                let listed = self.held_move(self.int(args[0]));
                [
                    offset_of!(Move, actions.start),
                    offset_of!(Move, actions.end),
                ]
                .map(|at| listed.at(at).int())
            }
            Op::ActionsOf(part) => {
                let start = asm.rust([self.int(args[0])], move |m, [index]| {
                    let first = m.recording.len();
                    m.record_part(*m.held(index), part);
                    m.list_recorded(first).start as i32
                });
                [start, asm.actions().length()]
            }
            Op::Recorded => self.deeds(args[0]),
            Op::Traced => {
                let start = self.tracing(args[0], |m, first| {
                    m.listing.actions.extend_from_slice(&m.trace[first..]);
                    m.listing.actions.len() - (m.trace.len() - first)
                });
                [start, asm.actions().length()]
            }
            ref op => unreachable!("{op:?} gives neither moves nor actions"),
        };
        smallvec![start, end - start]
    }
}
