//! Making an action, and recording or performing it.

use std::mem::offset_of;

use cranelift_codegen::ir::types::{I8, I16};
use gdc_board::SiteType;
use gdc_ir::Verb;
use gdc_ir::schema::{Register, Tally};
use gdc_runtime::{Action, Marks, primitives};

use super::assembler::Values;
use super::control::Translator;
use super::memory::{Memory, Region};
use super::value::Value;
use crate::Machine;
use crate::graph::{Id, Interval};
use crate::machine::notes_ends;

/// What becomes of an action.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Sink {
    Recording,
    /// It is one of the move that is being made.
    Listing,
    Position,
}

/// How an action holds one of its verb's numbers.
#[derive(Clone, Copy, PartialEq)]
enum Form {
    Place,
    Kind,
    Short,
    Mark,
    Int,
    /// Only as the constant that it was made with.
    Fixed,
}

/// The offset and the form of each number of an action, in the order of its verb. `None` for the rarer ones.
fn fields(action: &Action) -> Option<Vec<(usize, Form)>> {
    use Form::*;
    macro_rules! fields {
        ($($field:expr => $form:ident),* $(; $marks:ident)?) => {
            vec![$((std::ptr::from_ref($field).addr() - std::ptr::from_ref(action).addr(), $form)),*]
                $(.into_iter().chain({
                    let Marks { state, rotation, value } = $marks;
                    fields!(state => Mark, rotation => Mark, value => Int)
                }).collect())?
        };
    }
    Some(match action {
        Action::Add {
            at,
            what,
            count,
            marks,
        } => fields!(at => Place, what => Kind, count => Int; marks),
        Action::Move {
            from,
            to,
            from_level,
            to_level,
            marks,
        } => {
            fields!(from => Place, to => Place, from_level => Short, to_level => Short; marks)
        }
        Action::MoveMany { from, to, count } => fields!(from => Place, to => Place, count => Int),
        Action::Drop { from, to } | Action::Copy { from, to } => {
            fields!(from => Place, to => Place)
        }
        Action::Sow {
            from,
            to,
            track,
            stop,
            seeds,
            ..
        } => {
            fields!(from => Place, to => Place, track => Short, stop => Short, seeds => Int, action => Fixed)
        }
        Action::Remove { at, level } => fields!(at => Place, level => Short),
        Action::Doom { at } | Action::UseDie { site: at } => fields!(at => Place),
        Action::Promote { at, what } => fields!(at => Place, what => Kind),
        Action::Select {
            from,
            to,
            from_level,
            to_level,
        } => {
            fields!(from => Place, to => Place, from_level => Short, to_level => Short)
        }
        Action::Mark { at, level, marks } => fields!(at => Place, level => Short; marks),
        Action::SetDie { site, face } => fields!(site => Place, face => Int),
        Action::Set(_, number) => fields!(action => Fixed, number => Int),
        Action::SetTally(_, player, number) | Action::AddScore(player, number) => {
            fields!(player => Int, number => Int)
        }
        Action::SetNext(number) | Action::SetCounter(number) | Action::SetPending(number) => {
            fields!(number => Int)
        }
        Action::Remember(_, number) | Action::Forget(_, number) => fields!(number => Int),
        _ => return None,
    })
}

impl<'t> Translator<'t> {
    /// Hands over an action that is a copy of another, with what `fill` changes.
    pub(super) fn deliver(&self, action: Action, sink: Sink, fill: impl FnOnce(Memory<'t>)) {
        let asm = self.asm;
        let target = match sink {
            Sink::Recording => asm.recording().push(),
            Sink::Listing => asm.actions().push(),
            Sink::Position => asm.room(size_of::<Action>()),
        };
        target.copy_from(
            asm.address(asm.keep(vec![action])).memory(Region::Fixed),
            size_of::<Action>(),
        );
        fill(target);
        if sink == Sink::Position {
            // With the verb known, only its own fields are read, each as it was written.
            macro_rules! by_verb {
                ($($verb:ident { $($field:ident),* }),*) => {
                    match action {
                        $(Action::$verb { .. } => asm.rust_with(target.address(), |m, action: &Action| {
                            if let &Action::$verb { $($field),* } = action {
                                m.perform(Action::$verb { $($field),* });
                            }
                        }),)*
                        _ => asm.rust_with(target.address(), |m, &action: &Action| m.perform(action)),
                    }
                };
            }
            by_verb!(
                Move {
                    from,
                    to,
                    from_level,
                    to_level,
                    marks
                },
                MoveMany { from, to, count },
                Sow {
                    from,
                    to,
                    track,
                    stop,
                    seeds,
                    skips_start
                },
                Drop { from, to },
                Copy { from, to },
                Remove { at, level },
                SetDie { site, face }
            );
        }
    }

    pub(super) fn act(&self, id: Id, verb: Verb, on: [SiteType; 2], sink: Sink) {
        let (asm, graph, args) = (self.asm, self.graph, &self.graph.node(id).args[..]);
        let (numbers, known) = (self.ints(args), |index: usize| graph.as_int(args[index]));
        let turn = |offset| asm.field(Region::Turn, offset);
        let register = match verb {
            Verb::Set(first)
                if first != Register::UNNAMED || !graph.schema().dimensions().hashing =>
            {
                known(0).map(|offset| first.plus(offset as usize))
            }
            Verb::UseDie => known(0).and_then(|site| graph.schema().die_register(site)),
            Verb::SetTally(Tally::Team | Tally::Seat) => None,
            Verb::SetTally(tally) => self
                .player(args[0])
                .map(|player| Register::of(tally, player)),
            Verb::AddScore => self
                .player(args[0])
                .map(|player| Register::of(Tally::Score, player)),
            _ => None,
        };
        let is_in_turn = matches!(
            verb,
            Verb::Technique(_) | Verb::Select | Verb::Cross | Verb::SetNext | Verb::SetCounter
        );
        if sink != Sink::Position
            || !(is_in_turn || register.is_some() || self.can_write(verb, args))
        {
            return self.act_plainly(id, verb, on, &numbers, sink);
        }
        let usual = |otherwise| {
            let logs = if is_in_turn {
                asm.int(0)
            } else {
                asm.checkpoints().int()
            };
            asm.require((logs | asm.is_tracing().get(I8).int()).equals(0), otherwise);
            match (
                verb,
                register.map(|register| self.register(asm.int(register.0 as i32))),
            ) {
                (Verb::AddScore, Some(score)) => score.set(score.int() + numbers[1]),
                (_, Some(register)) => {
                    register.set(numbers.get(1).copied().unwrap_or_else(|| asm.int(0)))
                }
                (Verb::SetNext, _) => {
                    turn(offset_of!(Machine, state.turn.next)).set(numbers[0]);
                    turn(offset_of!(Machine, state.turn.chose_next)).set(asm.constant(I8, 1));
                }
                (Verb::SetCounter, _) => {
                    turn(offset_of!(Machine, state.turn.counter)).set(numbers[0])
                }
                _ if is_in_turn => {}
                _ => self.write(verb, on, args, &numbers, otherwise),
            }
            self.keep_ends(verb, on, args, &numbers);
            Values::new()
        };
        asm.unless(usual, || {
            self.act_plainly(id, verb, on, &numbers, sink);
            Values::new()
        });
    }

    /// Like [`Action::ends`], for the verbs that are performed in place.
    fn keep_ends(&self, verb: Verb, on: [SiteType; 2], args: &[Id], numbers: &[Value<'t>]) {
        let (to, levels) = match verb {
            _ if !notes_ends(self.graph.schema()) => return,
            Verb::Move | Verb::Select => (1, Some([2, 3])),
            Verb::MoveMany | Verb::Drop => (1, None),
            Verb::Remove => (0, Some([1, 1])),
            Verb::Add | Verb::Mark | Verb::SetDie | Verb::UseDie => (0, None),
            _ => return,
        };
        let place = |end: usize| {
            self.place(
                self.graph.schema().layout.layer(on[end]),
                numbers[end],
                self.graph.range(args[end]),
            )
            .index
        };
        let levels = levels
            .into_iter()
            .flatten()
            .map(|level| numbers[level].to(I16).signed().max(0));
        let parts = [place(0), place(to)]
            .into_iter()
            .chain(levels)
            .zip([0, 16, 32, 48]);
        self.asm
            .ends()
            .set(parts.fold(self.asm.word(0), |all, (part, shift)| {
                all | part.wide() << shift
            }));
    }

    /// A constant that is nobody, a player or everybody.
    pub(super) fn player(&self, id: Id) -> Option<i32> {
        self.graph
            .as_int(id)
            .filter(|player| (0..=self.graph.schema().everybody()).contains(player))
    }

    fn act_plainly(
        &self,
        id: Id,
        verb: Verb,
        on: [SiteType; 2],
        numbers: &[Value<'t>],
        sink: Sink,
    ) {
        let (graph, schema, origin) = (self.graph, self.graph.schema(), self.origin(id));
        let args = &graph.node(id).args[..];
        // Any number of its range will do for one that is filled in later.
        let sample: Vec<i32> = args
            .iter()
            .map(|&arg| graph.range(arg).greatest.min(graph.range(arg).least.max(0)))
            .collect();
        let unknown = || (0..args.len()).filter(|&index| graph.as_int(args[index]).is_none());
        let template = primitives::action(schema, verb, on, &sample)
            .ok()
            .and_then(|action| {
                let fields = if unknown().count() == 0 {
                    Vec::new()
                } else {
                    fields(&action)?
                };
                let is_fit = |index: usize| match fields[index].1 {
                    Form::Kind => graph
                        .range(args[index])
                        .is_within(Interval::below(schema.pieces.len())),
                    form => form != Form::Fixed,
                };
                unknown().all(is_fit).then_some((action, fields))
            });
        let Some((action, fields)) = template else {
            self.asm.rust_with_many(numbers, move |m, numbers| {
                match (primitives::action(m.schema, verb, on, numbers), sink) {
                    (Err(fault), _) => m.fail(origin, fault.message),
                    (Ok(action), Sink::Recording) => m.recording.push(action),
                    (Ok(action), Sink::Listing) => m.listing.actions.push(action),
                    (Ok(action), Sink::Position) => m.perform(action),
                }
            });
            return;
        };
        self.deliver(action, sink, |target| {
            for index in unknown() {
                let ((offset, form), number) = (fields[index], numbers[index]);
                target.at(offset).set(match form {
                    Form::Place => self
                        .place(
                            schema.layout.layer(on[index]),
                            number,
                            graph.range(args[index]),
                        )
                        .index
                        .to(I16),
                    Form::Mark => number.max(-1).min(i32::from(i16::MAX)).to(I16),
                    Form::Int => number,
                    _ => number.to(I16),
                });
            }
        });
    }
}
