//! The nodes that record actions, perform them or write to the position, and the loops that serve moves too.

use gdc_board::SiteType;
use gdc_ir::{Kernel, MovePart, Op, Type, Verb};
use gdc_runtime::state::LastMove;
use gdc_runtime::{Action, Marks, primitives};

use super::Compiler;
use super::operands::{Address, Body, Int, Operand};
use crate::graph::Id;
use crate::machine::{NO_ENDS, notes_ends};
use crate::{Machine, Move};

/// What becomes of an action.
#[derive(Clone, Copy)]
enum Sink {
    Recording,
    Listing,
    Position,
}

impl Sink {
    fn of(self, make: impl Fn(&mut Machine) -> Action + Send + Sync + 'static) -> Body {
        match self {
            Self::Position => Body::new(move |m| {
                let action = make(m);
                m.perform(action);
            }),
            _ => Body::new(move |m| {
                let action = make(m);
                if let Self::Listing = self {
                    &mut m.listing.actions
                } else {
                    &mut m.recording
                }
                .push(action);
            }),
        }
    }
}

impl Compiler<'_> {
    pub(super) fn statement(&mut self, id: Id) -> Body {
        let (graph, node, origin) = (self.graph, self.graph.node(id), self.origin(id));
        let args = &node.args[..];
        match node.op {
            Op::Seq => self.sequence_of(args),
            Op::If if graph.is_nothing(args[2]) => {
                let (mut guards, body) = (self.conjuncts(args[0]), self.body(args[1]));
                guards.extend(body.guards);
                Body {
                    guards: guards.into(),
                    code: body.code,
                }
            }
            Op::ForEach(local) => {
                let (each, body): (_, Body) = self.looping(id, local);
                Body::new(move |m| each.each(m, |m, _| body.run(m)))
            }
            Op::While => {
                let (test, body) = (self.test(args[0]), self.body(args[1]));
                Body::new(move |m| {
                    while m.spend(1, origin) && test.holds(m) {
                        body.run(m);
                    }
                })
            }
            Op::Call(function) => Body::new(move |m| _ = m.call(function, origin)),
            _ => self.control(id).unwrap_or_else(|| {
                if node.ty == Type::Moves {
                    self.moves(id)
                } else {
                    self.effect(id)
                }
            }),
        }
    }

    /// Numbers that are stored one after another need no closure each.
    fn sequence_of(&mut self, parts: &[Id]) -> Body {
        let graph = self.graph;
        let address = |part: Id| {
            if let Op::StoreTurn(field) = *graph.op(part) {
                Address::of_field(field)
            } else {
                None
            }
        };
        let mut compile = |run: &[Id]| {
            if address(run[0]).is_none() {
                return self.body(run[0]);
            }
            let stores: Box<[_]> = run
                .iter()
                .filter_map(|&part| Some((address(part)?, self.int(graph.arg(part, 0)))))
                .collect();
            Body::new(move |m| {
                for (address, number) in &stores {
                    let number = number.get(m);
                    address.write(m, number);
                }
            })
        };
        let mut parts: Vec<Body> = parts
            .chunk_by(|&a, &b| address(a).and(address(b)).is_some())
            .map(&mut compile)
            .collect();
        match parts.len() {
            1 => parts.remove(0),
            2 => {
                let (second, first) = (parts.remove(1), parts.remove(0));
                Body::new(move |m| {
                    first.run(m);
                    second.run(m);
                })
            }
            _ => Body::new(move |m| parts.iter().for_each(|part| part.run(m))),
        }
    }

    fn effect(&mut self, id: Id) -> Body {
        let (graph, node) = (self.graph, self.graph.node(id));
        let args = &node.args[..];
        let sink = if self.lists_actions {
            Sink::Listing
        } else {
            Sink::Recording
        };
        match node.op {
            Op::Act(verb, on) => self.act(id, verb, on, sink),
            Op::Follow(consequence) => sink.of(move |_| Action::Then(consequence)),
            Op::Replay => match *graph.op(args[0]) {
                Op::ActionsOf(part) => self.with_number(graph.arg(args[0], 0), move |m, held| {
                    m.record_part(*m.held(held), part)
                }),
                _ => {
                    let actions = self.list(args[0]);
                    Body::new(move |m| {
                        let actions = actions.get(m);
                        m.recording
                            .extend_from_slice(&m.listing.actions[actions.range()]);
                    })
                }
            },
            Op::Apply => {
                let moves = self.body(args[0]);
                Body::new(move |m| {
                    let first = m.listing.moves.len();
                    let actions = m.listing.actions.len();
                    let links = m.listing.links.len();
                    moves.run(m);
                    m.record_moves(first);
                    m.listing.actions.truncate(actions);
                    m.listing.links.truncate(links);
                })
            }
            Op::Perform => self.perform(args[0]),
            Op::SetLocal(local) => self.set_local(local, args[0]),
            Op::StoreTurn(field) => match Address::of_field(field) {
                Some(address) => {
                    self.with_number(args[0], move |m, number| address.write(m, number))
                }
                None => self.with_number(args[0], move |m, number| {
                    primitives::store(&mut m.state.turn, field, number)
                }),
            },
            Op::StorePlayer(standing) => {
                let address = Address::of_players(standing);
                self.with_two(args, move |m, player, is_member| {
                    let bit = 1i32.unbounded_shl(player as u32);
                    address.write(m, address.read(m) & !bit | bit & is_member.wrapping_neg());
                })
            }
            Op::StoreRegister(first) => self.with_two(args, move |m, offset, number| {
                m.state.set_register(first.plus(offset as usize), number)
            }),
            Op::StoreTally(tally) => self.with_two(args, move |m, player, number| {
                m.state.set_tally(tally, player, number)
            }),
            Op::StoreList(list) if graph.is_nothing(args[0]) => {
                Body::new(move |m| m.state.clear(list))
            }
            Op::StoreList(list) => {
                let numbers = self.list(args[0]);
                Body::new(move |m| {
                    numbers.with(m, |m, span| {
                        m.state.clear(list);
                        m.numbers[span.range()]
                            .iter()
                            .for_each(|&number| m.state.append(list, number));
                    });
                })
            }
            Op::Kernel(Kernel::NoteMove) => self.with_number(args[0], |m, held| {
                let &Move {
                    label,
                    mover,
                    sites: [from, to],
                    levels,
                    ..
                } = m.held(held);
                let [level_from, level_to] = levels.map(|level| level as i16);
                m.state.turn.record(
                    mover as u8,
                    LastMove {
                        from,
                        to,
                        level_from,
                        level_to,
                        on: label.on,
                        is_pass: label.kind.is_pass(),
                    },
                );
                m.state.turn.plies += 1;
            }),
            Op::Kernel(Kernel::NoteEnds { afresh })
                if *graph.op(args[0]) == Op::Traced && notes_ends(graph.schema()) =>
            {
                let effect = self.body(graph.arg(args[0], 0));
                Body::new(move |m| {
                    let earlier = std::mem::replace(&mut m.ends, NO_ENDS);
                    effect.run(m);
                    m.note_ends(afresh);
                    if m.ends == NO_ENDS {
                        m.ends = earlier;
                    }
                })
            }
            Op::Kernel(ref kernel) => {
                let run = self.kernel(id, kernel);
                Body::new(move |m| drop(run(m)))
            }
            _ => self.give_up(),
        }
    }

    fn with_number(
        &mut self,
        number: Id,
        run: impl Fn(&mut Machine, i32) + Send + Sync + 'static,
    ) -> Body {
        let number = self.int(number);
        Body::new(move |m| {
            let number = number.get(m);
            run(m, number);
        })
    }

    fn with_two(
        &mut self,
        args: &[Id],
        run: impl Fn(&mut Machine, i32, i32) + Send + Sync + 'static,
    ) -> Body {
        let (a, b) = (self.scalar(args[0]), self.scalar(args[1]));
        Body::new(move |m| {
            let (a, b) = (a.get(m), b.get(m));
            run(m, a, b);
        })
    }

    fn perform(&mut self, effect: Id) -> Body {
        let (graph, node) = (self.graph, self.graph.node(effect));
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
            (&Op::Follow(consequence), _) => Body::new(move |m| m.follow(consequence)),
            (_, Some((Op::ActionsOf(MovePart::Own), listed))) => {
                self.with_number(listed[0], |m, held| m.perform_listed(m.held(held).actions))
            }
            (_, Some((Op::ActionsOf(MovePart::Consequences), listed))) => {
                self.with_number(listed[0], |m, held| m.follow_all(m.held(held).then))
            }
            _ => {
                let effect = self.body(effect);
                Body::new(move |m| {
                    let first = m.recording.len();
                    effect.run(m);
                    m.perform_recorded(first);
                })
            }
        }
    }

    fn act(&mut self, id: Id, verb: Verb, on: [SiteType; 2], sink: Sink) -> Body {
        let (graph, origin, args) = (self.graph, self.origin(id), &self.graph.node(id).args[..]);
        let schema = graph.schema();
        let known: Vec<Option<i32>> = args.iter().map(|&arg| graph.as_int(arg)).collect();
        let [first, second] = on.map(|on| schema.layout.layer(on));
        let fixed = known.iter().copied().collect::<Option<Vec<i32>>>();
        if let Some(Ok(action)) =
            fixed.map(|numbers| primitives::action(schema, verb, on, &numbers))
        {
            return sink.of(move |_| action);
        }
        match (verb, &known[..]) {
            (
                Verb::Move,
                &[
                    _,
                    _,
                    Some(from_level),
                    Some(to_level),
                    Some(-1),
                    Some(-1),
                    Some(-1),
                ],
            ) => {
                let from = self.int(args[0]);
                let to = self.int(args[1]);
                let from_level = from_level as i16;
                let to_level = to_level as i16;
                sink.of(move |m| Action::Move {
                    from: first.place(from.get(m)),
                    to: second.place(to.get(m)),
                    from_level,
                    to_level,
                    marks: Marks::KEEP,
                })
            }
            (Verb::Add, &[_, Some(what), Some(1), Some(-1), Some(-1), Some(-1)])
                if schema.piece(what).is_some() =>
            {
                let site = self.int(args[0]);
                sink.of(move |m| Action::add(first.place(site.get(m)), what as u16))
            }
            (Verb::Remove, &[_, Some(level)]) => {
                let site = self.int(args[0]);
                sink.of(move |m| Action::Remove {
                    at: first.place(site.get(m)),
                    level: level as i16,
                })
            }
            _ => {
                let numbers: Box<[Int]> = self.scalars(args);
                sink.of(move |m| {
                    let mut values = [0; 7];
                    values
                        .iter_mut()
                        .zip(&numbers)
                        .for_each(|(value, number)| *value = number.get(m));
                    primitives::action(m.schema, verb, on, &values).unwrap_or_else(|fault| {
                        m.fail(origin, fault.message);
                        Action::Cross(-1)
                    })
                })
            }
        }
    }
}
