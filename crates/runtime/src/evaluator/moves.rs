//! The ops that give moves or look at them.

use std::sync::Arc;

use gdc_ir::{Local, Node, NodeId, Op, Question, Type};

use super::{Evaluator, Tracer};
use crate::fault::{MAX_ITEMS, Outcome, fault};
use crate::primitives::facts;
use crate::{Move, Value};

/// Which moves the list that is being made is for.
#[derive(Clone, Copy)]
pub(super) struct Wanted {
    /// Where it begins among the evaluator's moves.
    base: usize,
    /// Only those that go to this site.
    target: Option<i32>,
    /// Only the first, and not its actions.
    is_one_enough: bool,
}

impl Wanted {
    pub(super) fn all(base: usize) -> Self {
        Self {
            base,
            target: None,
            is_one_enough: false,
        }
    }
}

impl<'p, T: Tracer> Evaluator<'p, T> {
    /// The moves of a node, apart from any list that is being made.
    pub(super) fn list(&mut self, moves: NodeId) -> Outcome<Vec<Move>> {
        self.list_as(Wanted::all(self.moves.len()), moves)
    }

    fn list_as(&mut self, wanted: Wanted, moves: NodeId) -> Outcome<Vec<Move>> {
        let outer = std::mem::replace(&mut self.wanted, wanted);
        let outcome = self.eval(moves);
        self.wanted = outer;
        outcome.map(|_| self.moves.split_off(wanted.base))
    }

    fn is_wanted(&self, to: i32) -> bool {
        self.wanted.target.is_none_or(|target| target == to)
    }

    /// Whether a loop may stop. One that records actions or changes the position never may.
    fn has_enough(&self, node: &Node) -> bool {
        node.ty == Type::Moves && self.wanted.is_one_enough && self.moves.len() > self.wanted.base
    }

    fn offer(&mut self, listed: Move) -> Outcome<()> {
        if self.is_wanted(listed.sites[1]) {
            self.moves.push(listed);
        }
        if self.moves.len() > MAX_ITEMS {
            fault("this rule gives too many moves")
        } else {
            Ok(())
        }
    }

    fn offer_with(&mut self, listed: Move, effect: NodeId) -> Outcome<()> {
        let is_needed = self.is_wanted(listed.sites[1]) && !self.wanted.is_one_enough;
        let actions = if is_needed {
            self.record(effect)?
        } else {
            Vec::new()
        };
        self.offer(Move {
            actions,
            consequences: Vec::new(),
            ..listed
        })
    }

    /// Adds the moves of a node, and tells whether it has any, whatever site they go to.
    fn offer_any(&mut self, moves: NodeId) -> Outcome<bool> {
        let base = self.moves.len();
        if self.wanted.target.is_none() {
            return self.eval(moves).map(|_| self.moves.len() > base);
        }
        let listed = self.list(moves)?;
        let has_any = !listed.is_empty();
        listed
            .into_iter()
            .try_for_each(|listed| self.offer(listed))
            .map(|()| has_any)
    }

    /// Adds the moves of a node, and then changes each.
    fn amend(&mut self, moves: NodeId, change: impl FnMut(&mut Move)) -> Outcome<()> {
        let base = self.moves.len();
        self.eval(moves)
            .map(|_| self.moves[base..].iter_mut().for_each(change))
    }

    fn about(&mut self, local: Local, listed: Move, question: NodeId) -> Outcome<(Move, Value)> {
        let listed = Arc::new(listed);
        let answer = self.with(local, Value::Move(Arc::clone(&listed)), |this| {
            this.eval(question)
        })?;
        Ok((Arc::unwrap_or_clone(listed), answer))
    }

    /// The ops that give moves, and the loops that also serve effects.
    pub(super) fn generate(&mut self, node: &'p Node) -> Outcome<()> {
        let args = &node.args[..];
        match node.op {
            Op::Seq => {
                for &part in args {
                    if !self.has_enough(node) {
                        self.eval(part)?;
                    }
                }
            }
            Op::While => {
                while !self.has_enough(node) && self.bool(args[0])? {
                    self.eval(args[1])?;
                }
            }
            Op::ForEach(local) => {
                let items = self.eval(args[0])?;
                for item in (0..items.count()).filter_map(|index| items.item(index)) {
                    if !self.has_enough(node) {
                        self.with(local, item, |this| this.eval(args[1]))?;
                    }
                }
            }
            Op::FirstGiving(local) => {
                let items = self.eval(args[0])?;
                for item in (0..items.count()).filter_map(|index| items.item(index)) {
                    if self.with(local, item, |this| this.offer_any(args[1]))? {
                        break;
                    }
                }
            }
            Op::FirstNonEmpty => {
                for (index, &rule) in args.iter().enumerate() {
                    if index + 1 == args.len() {
                        self.eval(rule)?;
                    } else if self.offer_any(rule)? {
                        break;
                    }
                }
            }
            _ => self.make_moves(node)?,
        }
        Ok(())
    }

    fn make_moves(&mut self, node: &'p Node) -> Outcome<()> {
        let args = &node.args[..];
        match node.op {
            Op::Emit(label) => {
                let numbers = self.ints(&args[..4])?;
                let (sites, levels) = ([numbers[0], numbers[1]], [numbers[2], numbers[3]]);
                self.offer_with(
                    Move {
                        label,
                        sites,
                        levels,
                        ..Move::blank(label.kind, self.state.turn.mover)
                    },
                    args[4],
                )
            }
            Op::Offer => {
                let listed = self.eval(args[0])?.as_move().clone();
                self.offer(listed)
            }
            Op::Reissue => {
                let mut listed = self.eval(args[0])?.as_move().clone();
                listed.label.is_decision = self.bool(args[1])?;
                self.offer_with(listed, args[2])
            }
            Op::Then(consequence) => {
                self.amend(args[0], |listed| listed.consequences.push(consequence))
            }
            Op::Before => {
                let actions = self.record(args[0])?;
                self.amend(args[1], |listed| {
                    _ = listed.actions.splice(..0, actions.iter().copied())
                })
            }
            Op::After => {
                let actions = self.record(args[0])?;
                self.amend(args[1], |listed| listed.actions.extend_from_slice(&actions))
            }
            Op::Credit => {
                let player = self.int(args[0])?;
                self.amend(args[1], |listed| listed.mover = player)
            }
            Op::Keep(local) => {
                let wanted = Wanted {
                    target: self.wanted.target,
                    ..Wanted::all(self.moves.len())
                };
                for listed in self.list_as(wanted, args[0])? {
                    if !self.has_enough(node)
                        && let (listed, Value::Bool(true)) = self.about(local, listed, args[1])?
                    {
                        self.offer(listed)?;
                    }
                }
                Ok(())
            }
            Op::Pick(local) => {
                let mut left = self.list(args[0])?;
                while !left.is_empty() {
                    let drawn = left.swap_remove(self.chance.uniform(left.len()));
                    if let (drawn, Value::Bool(true)) = self.about(local, drawn, args[1])? {
                        return self.offer(drawn);
                    }
                }
                Ok(())
            }
            // If there is any move, there is a best one.
            Op::Best(_) if self.wanted.is_one_enough && self.wanted.target.is_none() => {
                self.eval(args[0]).map(drop)
            }
            Op::Best(local) => {
                let mut listed = self.list(args[0])?;
                if listed.len() > 1 {
                    let measured = listed
                        .into_iter()
                        .map(|listed| self.about(local, listed, args[1]));
                    let measured: Vec<(Move, Value)> = measured.collect::<Outcome<_>>()?;
                    let best = measured.iter().map(|(_, measure)| measure.int()).max();
                    listed = measured
                        .into_iter()
                        .filter(|each| Some(each.1.int()) == best)
                        .map(|each| each.0)
                        .collect();
                }
                listed.into_iter().try_for_each(|listed| self.offer(listed))
            }
            ref op => unreachable!("{op:?} gives no moves"),
        }
    }

    pub(super) fn about_moves(&mut self, node: &'p Node) -> Outcome {
        let args = &node.args[..];
        let first_only = Wanted {
            is_one_enough: true,
            ..Wanted::all(self.moves.len())
        };
        Ok(match node.op {
            Op::Listed => Value::Listing(self.list(args[0])?.into_iter().map(Arc::new).collect()),
            Op::AnyMove => Value::Bool(!self.list_as(first_only, args[0])?.is_empty()),
            Op::Reaches => {
                let target = Some(self.int(args[0])?);
                Value::Bool(
                    !self
                        .list_as(
                            Wanted {
                                target,
                                ..first_only
                            },
                            args[1],
                        )?
                        .is_empty(),
                )
            }
            Op::Asked(Question::AnyMove) => {
                Value::Bool(self.wanted.is_one_enough && self.wanted.target.is_none())
            }
            Op::Asked(Question::Reaches) => Value::Bool(self.wanted.target.is_some()),
            Op::MoveFact(fact) => Value::Int(self.eval(args[0])?.as_move().fact(fact)),
            Op::ActionsOf(part) => {
                Value::Actions(self.eval(args[0])?.as_move().part(part).collect())
            }
            Op::Recorded => Value::Actions(self.record(args[0])?.into()),
            Op::Traced => {
                let outer = self.trace.replace(Vec::new());
                let outcome = self.eval(args[0]);
                let performed = std::mem::replace(&mut self.trace, outer).unwrap_or_default();
                self.trace
                    .iter_mut()
                    .for_each(|outer| outer.extend_from_slice(&performed));
                outcome.map(|_| Value::Actions(performed.into()))?
            }
            Op::ActionFacts(fact) => {
                let (actions, mut found) = (self.eval(args[0])?, Vec::new());
                facts(&self.program.schema, actions.actions(), fact, &mut found);
                Value::list(found)
            }
            ref op => unreachable!("{op:?} is not about moves"),
        })
    }
}
