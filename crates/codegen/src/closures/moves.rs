//! The nodes that give moves, a listing or actions.

use gdc_ir::{Local, MovePart, Op};

use super::Compiler;
use super::operands::{Body, Int, List, Operand, Test};
use crate::graph::Id;
use crate::machine::{Given, Link, Span};
use crate::{Machine, Move};

impl Machine<'_> {
    /// The actions of an effect, as a run of the listing's.
    #[inline(always)]
    fn recorded(&mut self, effect: impl FnOnce(&mut Self)) -> Span {
        let first = self.recording.len();
        effect(self);
        self.list_recorded(first)
    }

    /// Runs an effect, and shows `read` where the actions that it performed begin in the trace.
    #[inline(always)]
    fn tracing<T>(&mut self, effect: &Body, read: impl FnOnce(&mut Self, usize) -> T) -> T {
        let first = self.trace.len();
        let was_tracing = std::mem::replace(&mut self.is_tracing, true);
        effect.run(self);
        let value = read(self, first);
        self.is_tracing = was_tracing;
        if !was_tracing {
            self.trace.truncate(first);
        }
        value
    }

    /// Runs a generator, and tells where its moves begin.
    #[inline(always)]
    fn generate(&mut self, moves: &Body) -> usize {
        let first = self.listing.moves.len();
        moves.run(self);
        first
    }

    /// Asks something about a move, which is put in a slot.
    #[inline(always)]
    fn about<T: Operand>(&mut self, listed: Move, slot: u8, question: &T) -> T::Value {
        let index = self.held.len();
        self.held.push(listed);
        let answer = self.keeping(slot, |m| {
            m.set_slot(slot, index as i32);
            question.get(m)
        });
        self.held.truncate(index);
        answer
    }
}

/// The effect of one move.
struct Deeds {
    effect: Body,
    is_listed_at_once: bool,
}

impl Deeds {
    #[inline(always)]
    fn list(&self, m: &mut Machine) -> Span {
        if !self.is_listed_at_once {
            return m.recorded(|m| self.effect.run(m));
        }
        let start = m.listing.actions.len();
        self.effect.run(m);
        Span::new(start, m.listing.actions.len())
    }
}

impl Compiler<'_> {
    fn deeds(&mut self, effect: Id) -> Deeds {
        let is_listed_at_once = !self.graph.facts(effect).nests;
        let outer = std::mem::replace(&mut self.lists_actions, is_listed_at_once);
        let effect = self.body(effect);
        self.lists_actions = outer;
        Deeds {
            effect,
            is_listed_at_once,
        }
    }

    /// The moves of a node that asks something about each, the slot for the move, and the question.
    fn asking<T: Operand>(&mut self, args: &[Id], local: Local) -> (Body, u8, T) {
        let moves = self.body(args[0]);
        let (home, question) =
            self.binding(local, args[1], |compiler| T::compile(compiler, args[1]));
        (moves, home.slot(), question)
    }

    pub(super) fn moves(&mut self, id: Id) -> Body {
        let (node, origin) = (self.graph.node(id), self.origin(id));
        let args = &node.args[..];
        match node.op {
            Op::Emit(label) => {
                let [from, to, from_level, to_level] =
                    [0, 1, 2, 3].map(|index| self.int(args[index]));
                let deeds = self.deeds(args[4]);
                Body::new(move |m| {
                    let sites = [from.get(m), to.get(m)];
                    let levels = [from_level.get(m), to_level.get(m)];
                    let (mover, actions) = (m.state.turn.mover, deeds.list(m));
                    m.listing.moves.push(Move {
                        label,
                        mover,
                        sites,
                        levels,
                        actions,
                        then: Link::NONE,
                    });
                })
            }
            Op::Offer => {
                let held = self.int(args[0]);
                Body::new(move |m| {
                    let held = held.get(m);
                    m.listing.moves.push(*m.held(held));
                })
            }
            Op::Reissue => {
                let held = self.int(args[0]);
                let is_decision = self.test(args[1]);
                let deeds = self.deeds(args[2]);
                Body::new(move |m| {
                    let held = held.get(m);
                    let mut listed = Move {
                        then: Link::NONE,
                        ..*m.held(held)
                    };
                    (listed.label.is_decision, listed.actions) =
                        (is_decision.holds(m), deeds.list(m));
                    m.listing.moves.push(listed);
                })
            }
            Op::FirstNonEmpty => {
                let rules: Box<[Body]> = args.iter().map(|&rule| self.body(rule)).collect();
                Body::new(move |m| {
                    _ = rules
                        .iter()
                        .any(|rule| m.generate(rule) < m.listing.moves.len())
                })
            }
            Op::FirstGiving(local) => {
                let (each, moves): (_, Body) = self.looping(id, local);
                Body::new(move |m| {
                    _ = each.any(m, |m, _| m.generate(&moves) < m.listing.moves.len())
                })
            }
            Op::Then(consequence) => {
                let moves = self.body(args[0]);
                Body::new(move |m| {
                    let first = m.generate(&moves);
                    m.add_consequence(Given::From(first), consequence);
                })
            }
            Op::Before | Op::After => {
                let deeds = self.deeds(args[0]);
                let moves = self.body(args[1]);
                let is_before = node.op == Op::Before;
                Body::new(move |m| {
                    let (more, first) = (deeds.list(m), m.generate(&moves));
                    m.add_actions(Given::From(first), more, is_before, origin);
                })
            }
            Op::Credit => {
                let (player, moves) = (self.int(args[0]), self.body(args[1]));
                Body::new(move |m| {
                    let (player, first) = (player.get(m), m.generate(&moves));
                    m.listing.moves[first..]
                        .iter_mut()
                        .for_each(|listed| listed.mover = player);
                })
            }
            Op::Keep(local) => {
                let (moves, slot, test): (_, _, Test) = self.asking(args, local);
                Body::new(move |m| {
                    let first = m.generate(&moves);
                    let mut kept = first;
                    for index in first..m.listing.moves.len() {
                        let listed = m.listing.moves[index];
                        m.listing.moves[kept] = listed;
                        kept +=
                            usize::from(m.spend(1, origin) && m.about(listed, slot, &test) != 0);
                    }
                    m.listing.moves.truncate(kept);
                })
            }
            Op::Pick(local) => {
                let (moves, slot, test): (_, _, Test) = self.asking(args, local);
                Body::new(move |m| {
                    let first = m.generate(&moves);
                    while m.listing.moves.len() > first && m.spend(1, origin) {
                        let drawn = m
                            .listing
                            .moves
                            .swap_remove(first + m.chance.uniform(m.listing.moves.len() - first));
                        if m.about(drawn, slot, &test) != 0 {
                            m.listing.moves.truncate(first);
                            return m.listing.moves.push(drawn);
                        }
                    }
                })
            }
            Op::Best(local) => {
                let (moves, slot, measure): (_, _, Int) = self.asking(args, local);
                Body::new(move |m| {
                    let first = m.generate(&moves);
                    let count = m.listing.moves.len() - first;
                    let mut kept = first;
                    let mut best = i32::MIN;
                    if count < 2 {
                        return;
                    }
                    for index in first..first + count {
                        let listed = m.listing.moves[index];
                        if !m.spend(1, origin) {
                            break;
                        }
                        let measured = m.about(listed, slot, &measure);
                        if measured > best {
                            (kept, best) = (first, measured);
                        }
                        m.listing.moves[kept] = if measured == best { listed } else { continue };
                        kept += 1;
                    }
                    m.listing.moves.truncate(kept);
                })
            }
            _ => self.give_up(),
        }
    }

    /// A listing, or actions.
    pub(super) fn gathered(&mut self, id: Id) -> List {
        let node = self.graph.node(id);
        let args = &node.args[..];
        match node.op {
            Op::Local(local) => {
                let slot = self.home(local).slot();
                List::new(move |m| Span::unpacked(m.frame[usize::from(slot)]))
            }
            Op::Listed => {
                let moves = self.body(args[0]);
                List::new(move |m| {
                    let first = m.generate(&moves);
                    m.hold(first)
                })
            }
            Op::Filter(local) => {
                let (each, test): (_, Test) = self.looping(id, local);
                List::new(move |m| {
                    let mut count = 0;
                    each.each(m, |m, held| {
                        if test.holds(m) {
                            m.held.push(*m.held(held));
                            count += 1;
                        }
                    });
                    Span::new(m.held.len() - count, m.held.len())
                })
            }
            Op::ActionsOf(part) => {
                let held = self.int(args[0]);
                List::new(move |m| {
                    let held = held.get(m);
                    let listed = *m.held(held);
                    if part == MovePart::Own {
                        listed.actions
                    } else {
                        m.recorded(|m| m.record_part(listed, part))
                    }
                })
            }
            Op::Recorded => {
                let deeds = self.deeds(args[0]);
                List::new(move |m| deeds.list(m))
            }
            Op::Traced => {
                let effect = self.body(args[0]);
                List::new(move |m| {
                    m.tracing(&effect, |m, first| {
                        let start = m.listing.actions.len();
                        m.listing.actions.extend_from_slice(&m.trace[first..]);
                        Span::new(start, m.listing.actions.len())
                    })
                })
            }
            _ => self.control(id).unwrap_or_else(|| self.give_up()),
        }
    }
}
