//! The nodes that record actions, perform them or write to the position.

use std::mem::offset_of;

use cranelift_codegen::ir::types::{I8, I16};
use gdc_ir::schema::{Register, Tally};
use gdc_ir::{Kernel, MoveFact, MovePart, Op, TurnField};
use gdc_runtime::Action;
use gdc_runtime::state::Turn;

use super::actions::Sink;
use super::assembler::Values;
use super::control::{Goal, Translator};
use super::memory::Region;
use super::moves::Giving;
use super::value::Value;
use crate::graph::Id;
use crate::machine::{Link, Span, notes_ends, offsets};
use crate::{Machine, Move};

impl<'t> Translator<'t> {
    pub(super) fn effect(&self, id: Id) -> Values<'t> {
        let (asm, graph, node) = (self.asm, self.graph, self.graph.node(id));
        let (args, arg) = (&node.args[..], |index: usize| self.int(node.args[index]));
        match node.op {
            Op::Seq => args.iter().for_each(|&part| self.run(part)),
            Op::ForEach(_) | Op::While => self.looped(id, Goal::Effect),
            Op::Act(verb, on) => self.act(id, verb, on, self.sink.get()),
            Op::Follow(consequence) => {
                self.deliver(Action::Then(consequence), self.sink.get(), |_| ())
            }
            Op::Replay if let Op::ActionsOf(part) = *graph.op(args[0]) => {
                asm.rust([self.int(graph.arg(args[0], 0))], move |m, [held]| {
                    m.record_part(*m.held(held), part)
                });
            }
            Op::Replay => {
                let span = self.translate(args[0], Goal::Span);
                asm.rust([span[0], span[1]], |m, [start, length]| {
                    m.recording
                        .extend_from_slice(&m.listing.actions[start as usize..][..length as usize]);
                });
            }
            Op::Apply => {
                let [first, actions, links] =
                    [asm.listed(), asm.actions(), asm.links()].map(|stack| stack.length());
                self.translate(args[0], Goal::Moves(Giving::default()));
                asm.rust([first], |m, [first]| m.record_moves(first as usize));
                asm.actions().cut(actions);
                asm.links().cut(links);
            }
            Op::Perform => self.perform(args[0]),
            Op::SetLocal(local) => self.set_local(local, args[0]),
            Op::StoreTurn(field) => match (offsets::of_field(field), arg(0)) {
                (Some(offset), number) => asm.field(Region::Turn, offset).set(number),
                (None, number) => {
                    let flag = if field == TurnField::IsOver {
                        offset_of!(Turn, over)
                    } else {
                        offset_of!(Turn, chose_next)
                    };
                    asm.field(Region::Turn, offset_of!(Machine, state.turn) + flag)
                        .set(number.differs(0));
                }
            },
            Op::StorePlayer(standing) => {
                let player = arg(0);
                let is_member = arg(1);
                let players = asm.field(Region::Turn, offsets::of_players(standing));
                let bit = player.below(32).int() << player;
                players.set(players.int().without(bit) | (bit * is_member));
            }
            Op::StoreRegister(first) => {
                self.set_register(self.register_after(first, args[0]), arg(1))
            }
            Op::StoreTally(tally) => match self
                .player(args[0])
                .filter(|_| !matches!(tally, Tally::Team | Tally::Seat))
            {
                Some(player) => {
                    self.set_register(asm.int(Register::of(tally, player).0 as i32), arg(1))
                }
                None => {
                    _ = asm.rust([arg(0), arg(1)], move |m, [player, number]| {
                        m.state.set_tally(tally, player, number)
                    })
                }
            },
            Op::StoreList(list) if graph.is_nothing(args[0]) => {
                asm.when(self.stored(list).length(), || {
                    _ = asm.rust([], move |m, []| m.state.clear(list))
                });
            }
            Op::StoreList(list) => {
                asm.rust([self.appended(args[0])], move |m, [start]| {
                    m.state.clear(list);
                    m.numbers
                        .drain(start as usize..)
                        .for_each(|number| m.state.append(list, number));
                });
            }
            Op::Kernel(Kernel::NoteMove) => self.note_move(arg(0)),
            Op::Kernel(Kernel::NoteEnds { afresh })
                if *graph.op(args[0]) == Op::Traced && notes_ends(graph.schema()) =>
            {
                self.note_ends(graph.arg(args[0], 0), afresh);
            }
            Op::Kernel(Kernel::NotePosition {
                scope,
                situational: false,
            }) => {
                asm.rust([], move |m, []| {
                    m.state.extend_history(scope, m.state.turn.hash)
                });
            }
            Op::Kernel(ref kernel) => _ = self.kernel(id, kernel),
            ref op => unreachable!("{op:?} is not an effect"),
        }
        Values::new()
    }

    /// The loops that serve both effects and moves.
    pub(super) fn looped(&self, id: Id, goal: Goal<'t>) {
        let (asm, args) = (self.asm, &self.graph.node(id).args[..]);
        if *self.graph.op(id) != Op::While {
            return self.each(id, goal, &|item, _, _| _ = self.with_int(id, item, goal));
        }
        asm.repeat(asm.block(), |[again, done]| {
            self.spend(1, self.origin(id), done);
            self.require(|goal| self.translate(args[0], goal), done);
            self.translate(args[1], goal);
            asm.jump(again);
        });
    }

    fn set_register(&self, index: Value<'t>, number: Value<'t>) {
        let usual = |otherwise| {
            self.asm
                .require(self.asm.checkpoints().int().equals(0), otherwise);
            self.register(index).set(number);
            Values::new()
        };
        self.asm.unless(usual, || {
            self.asm.rust([index, number], |m, [index, number]| {
                m.state.set_register(Register(index as u32), number)
            });
            Values::new()
        });
    }

    /// Runs an effect, and shows `read` where the actions that it performed begin in the trace.
    pub(super) fn tracing(
        &self,
        effect: Id,
        read: impl Fn(&mut Machine, usize) -> usize + Send + Sync + 'static,
    ) -> Value<'t> {
        let asm = self.asm;
        let first = asm
            .field(Region::Other, offset_of!(Machine, trace))
            .length();
        let was_tracing = asm.is_tracing().get(I8);
        asm.is_tracing().set(asm.constant(I8, 1));
        self.run(effect);
        asm.rust(
            [first, was_tracing.int()],
            move |m, [first, was_tracing]| {
                let number = read(m, first as usize);
                m.is_tracing = was_tracing != 0;
                if !m.is_tracing {
                    m.trace.truncate(first as usize);
                }
                number as i32
            },
        )
    }

    fn note_ends(&self, effect: Id, afresh: bool) {
        let (asm, ends, earlier) = (self.asm, self.asm.ends(), self.asm.ends().word());
        let touched = asm.field(Region::Turn, offset_of!(Machine, state.turn.touched));
        ends.set(asm.word(!0));
        self.run(effect);
        let (last, has_any) = (ends.word(), ends.word().differs(!0u64));
        touched.set(if afresh {
            last
        } else {
            has_any.pick(last, touched.word())
        });
        // Most places have the number of their site.
        let is_site = |place: Value<'t>| {
            place
                .to(I16)
                .int()
                .below(self.graph.schema().layout.numbered())
        };
        asm.rarely(
            has_any & (is_site(last) & is_site(last >> 16)).equals(0),
            || _ = asm.rust([], |m, []| m.note_ends(false)),
        );
        ends.set(has_any.pick(last, earlier));
    }

    fn perform(&self, effect: Id) {
        let (asm, graph, node) = (self.asm, self.graph, self.graph.node(effect));
        let replayed = node
            .args
            .first()
            .filter(|_| node.op == Op::Replay)
            .map(|&actions| graph.node(actions));
        match (
            &node.op,
            replayed.map(|actions| (&actions.op, &actions.args)),
        ) {
            (&Op::Act(verb, on), _) => self.act(effect, verb, on, Sink::Position),
            (&Op::Follow(consequence), _) => {
                self.follow([consequence.0, Link::NONE.earlier].map(|half| asm.int(half as i32)))
            }
            (_, Some((Op::ActionsOf(MovePart::Own), listed))) => {
                let span = self
                    .held_move(self.int(listed[0]))
                    .at(offset_of!(Move, actions));
                let ends @ [start, end] =
                    [offset_of!(Span, start), offset_of!(Span, end)].map(|at| span.at(at).int());
                asm.when(start.differs(end), || {
                    asm.rust(ends, |m, [start, end]| {
                        m.perform_listed(Span::new(start as usize, end as usize))
                    });
                });
            }
            (_, Some((Op::ActionsOf(MovePart::Consequences), listed))) => {
                let link = self
                    .held_move(self.int(listed[0]))
                    .at(offset_of!(Move, then));
                let both = [offset_of!(Link, function), offset_of!(Link, earlier)]
                    .map(|at| link.at(at).int());
                asm.when(both[0].differs(Link::NONE.function.0), || self.follow(both));
            }
            _ => {
                let (first, outer) = (asm.recording().length(), self.sink.replace(Sink::Recording));
                self.run(effect);
                self.sink.set(outer);
                self.perform_recorded(first);
            }
        }
    }

    /// Like [`Turn::record`], which it leaves the passes to.
    fn note_move(&self, index: Value<'t>) {
        macro_rules! turn {
            ($($field:ident).+) => { self.asm.field(Region::Turn, offset_of!(Machine, state.turn.$($field).+)) };
        }
        let (asm, fact) = (self.asm, |fact| self.move_fact(index, fact));
        let from = fact(MoveFact::From);
        let mover = fact(MoveFact::Mover).to(I8);
        let is_pass = fact(MoveFact::IsPass).to(I8);
        turn!(last.from).set(from);
        turn!(last.to).set(fact(MoveFact::To));
        turn!(last.level_from).set(fact(MoveFact::FromLevel).to(I16));
        turn!(last.level_to).set(fact(MoveFact::ToLevel).to(I16));
        turn!(last.on).set(
            self.held_move(index)
                .at(offset_of!(Move, label.on))
                .get(I16),
        );
        turn!(last.is_pass).set(is_pass);
        turn!(plies).set(turn!(plies).int() + 1);
        let usual = |otherwise| {
            let before = turn!(run.mover).get(I8);
            let length = turn!(run.length).get(I8);
            let new = asm.block();
            let done = asm.block();
            asm.require(turn!(run.began_with_pass).get(I8).equals(0), otherwise);
            asm.require(before.equals(mover), new);
            asm.require((length - 1).below(u32::from(u8::MAX) - 1), otherwise);
            turn!(run.length).set(length + 1);
            asm.jump(done);
            asm.enter(new);
            turn!(run.mover).set(mover);
            turn!(run.length).set(asm.constant(I8, 1));
            turn!(run.began_with_pass).set(is_pass);
            turn!(run.passes_before).set(asm.constant(I8, 0));
            turn!(run.from).set(from.to(I16));
            turn!(run.after).set(before);
            asm.jump(done);
            asm.land(done)
        };
        asm.unless(usual, || {
            asm.rust([mover.int()], |m, [mover]| {
                m.state.turn.record(mover as u8, m.state.turn.last)
            });
            Values::new()
        });
    }
}
