//! Follows the end rules after a move, and notes what each of them saw.

use std::sync::Arc;

use gdc_ir::schema::Tally;
use gdc_ir::{EndCause, Kernel, NodeId, Op, Program, Type};
use gdc_runtime::{Move, Value};
use gdc_source::Span;

use super::blame::{Cause, Finding};
use super::examiner::{Examiner, items};
use super::shape::is_result;

#[derive(Default)]
pub(super) struct Ending {
    /// The results that were given, each with its node and the condition that led to it.
    pub(super) given: Vec<(NodeId, Finding)>,
    /// The conditions that kept a rule from giving its result.
    pub(super) unmet: Vec<Finding>,
    /// The effects that the move came to.
    pub(super) effects: Vec<NodeId>,
    /// The conditions that hold of the rules that are being followed, the outermost first.
    met: Vec<Finding>,
}

impl Ending {
    /// Plays a move on the examiner's position.
    pub(super) fn after(on: &mut Examiner, made: Move) -> Self {
        let (mut ending, play) = (Self::default(), on.program.play);
        on.with(Program::MOVE, Value::Move(Arc::new(made)), |on| {
            ending.follow(on, play)
        });
        ending
    }

    /// Evaluates an effect or a condition, and tells whether that holds.
    fn follow(&mut self, on: &mut Examiner, id: NodeId) -> Option<bool> {
        let (node, span) = (on.program.node(id), on.span(id));
        let args = &node.args[..];
        let outer = self.met.len();
        let holds = match node.op {
            _ if !on.shape.decides(id) => self.run(on, id),
            ref op if is_result(op) => self.give(on, id),
            Op::Seq | Op::Do => (args.iter()).try_fold(true, |_, &part| self.follow(on, part)),
            Op::All => (args.iter()).try_fold(true, |so_far, &part| {
                Some(so_far && self.test(on, part, span, true)?)
            }),
            Op::Any => (args.iter()).try_fold(false, |so_far, &part| {
                Some(so_far || self.follow(on, part)?)
            }),
            Op::If => {
                let holds = self.test(on, args[0], span, on.shape.decides(args[1]))?;
                self.follow(on, args[if holds { 1 } else { 2 }])
            }
            Op::Switch => {
                let index = on.value(args[0])?.int() as usize;
                self.follow(on, args[1..][index.min(args.len() - 2)])
            }
            Op::Let(local) => on.binding(local, args[0], |on| self.follow(on, args[1])),
            Op::ForEach(local) => (items(&on.value(args[0])?).into_iter())
                .try_fold(true, |_, item| {
                    on.with(local, item, |on| self.follow(on, args[1]))
                }),
            Op::Call(function) => self.follow(on, on.program.function(function).body),
            _ => self.run(on, id),
        };
        self.met.truncate(outer);
        holds
    }

    fn run(&mut self, on: &mut Examiner, id: NodeId) -> Option<bool> {
        let (value, effects) = on.noting(|on| on.value(id));
        self.effects.extend(effects);
        Some(on.program.node(id).ty != Type::Bool || value?.bool())
    }

    /// A condition, which leads on to a result if it comes out as `needed`.
    fn test(&mut self, on: &mut Examiner, id: NodeId, outer: Span, needed: bool) -> Option<bool> {
        if on.shape.decides(id) {
            return self.follow(on, id);
        }
        let holds = on.aside(|on| on.holds(id))?;
        let found = on.blame(id, holds, outer);
        let found = found.filter(|found| found.cause == Cause::Condition);
        match holds == needed {
            true => self.met.extend(found),
            false => self.unmet.extend(found),
        }
        on.holds(id)
    }

    fn give(&mut self, on: &mut Examiner, id: NodeId) -> Option<bool> {
        let standing = |on: &Examiner| {
            let (state, players) = (&on.evaluator.state, 1..=on.schema.players);
            let ranks = players.map(|player| state.tally(Tally::DoubledRank, player));
            (ranks.collect::<Vec<_>>(), state.turn.over)
        };
        let before = standing(on);
        on.value(id)?;
        let span = on.span(id);
        let plain = |message: &str| Finding::new(Cause::Default, span, message);
        let mut found = match (&on.program.node(id).op, self.met.last()) {
            (Op::Kernel(Kernel::CallOff(EndCause::Limit)), _) => {
                plain("the game has reached the limit on its length")
            }
            (Op::Kernel(Kernel::CallOff(_)), _) => plain("every player has passed in turn"),
            (_, Some(innermost)) => innermost.clone(),
            (_, None) => plain("this result is given after every move"),
        };
        let earlier = self.met.iter().rev().skip(1);
        (found.related).extend(earlier.map(|met| (met.span, met.message.clone())));
        if standing(on) == before {
            found.related.push((span, "this has no effect".to_owned()));
            self.unmet
                .push(found.prefixed("its result changes nothing, though "));
        } else {
            found
                .related
                .push((span, "this gives the result".to_owned()));
            self.given.push((id, found));
        }
        Some(true)
    }
}
