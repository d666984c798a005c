//! The ops that record actions, perform them, or write to the position.

use gdc_ir::{MovePart, Node, NodeId, Op};

use super::{Evaluator, Tracer};
use crate::Action;
use crate::fault::{MAX_ITEMS, Outcome, fault};
use crate::primitives::{action, perform, players, store};

impl<'p, T: Tracer> Evaluator<'p, T> {
    /// The actions of an effect, apart from any that are being recorded.
    pub(super) fn record(&mut self, effect: NodeId) -> Outcome<Vec<Action>> {
        let base = self.actions.len();
        self.eval(effect).map(|_| self.actions.split_off(base))
    }

    /// Performs an effect's actions in order. A consequence among them is worked out when it is reached.
    fn perform(&mut self, actions: Vec<Action>) -> Outcome<()> {
        for action in actions {
            if let Action::Then(consequence) = action {
                let base = self.actions.len();
                self.call(self.program.function(consequence).body)?;
                let actions = self.actions.split_off(base);
                self.perform(actions)?;
            } else {
                self.trace.iter_mut().for_each(|trace| trace.push(action));
                self.spend(action.steps())?;
                perform(&self.program.schema, &mut self.state, action);
            }
        }
        Ok(())
    }

    pub(super) fn carry_out(&mut self, node: &'p Node) -> Outcome<()> {
        let args = &node.args[..];
        match node.op {
            Op::Act(verb, on) => {
                let action = action(&self.program.schema, verb, on, &self.ints(args)?)?;
                self.actions.push(action);
            }
            Op::Replay => {
                let actions = self.eval(args[0])?;
                self.actions.extend_from_slice(actions.actions());
            }
            Op::Follow(consequence) => self.actions.push(Action::Then(consequence)),
            Op::Apply => {
                let moves = self.list(args[0])?;
                self.actions
                    .extend(moves.iter().flat_map(|listed| listed.part(MovePart::Whole)));
            }
            Op::Perform => self
                .record(args[0])
                .and_then(|actions| self.perform(actions))?,
            Op::StoreTurn(field) => {
                let number = self.int(args[0])?;
                store(&mut self.state.turn, field, number);
            }
            Op::StorePlayer(standing) => {
                let (player, is_member) = (self.int(args[0])?, self.bool(args[1])?);
                players(&mut self.state.turn, standing).set(player, is_member);
            }
            Op::StoreRegister(register) => {
                let (offset, number) = (self.int(args[0])?, self.int(args[1])?);
                self.state
                    .set_register(register.plus(offset as usize), number);
            }
            Op::StoreTally(tally) => {
                let (player, number) = (self.int(args[0])?, self.int(args[1])?);
                self.state.set_tally(tally, player, number);
            }
            Op::StoreList(list) => {
                let numbers = self.eval(args[0])?;
                self.state.clear(list);
                numbers
                    .numbers()
                    .iter()
                    .for_each(|&number| self.state.append(list, number));
            }
            ref op => unreachable!("{op:?} is not an effect"),
        }
        if self.actions.len() > MAX_ITEMS {
            fault("this rule gives too many moves")
        } else {
            Ok(())
        }
    }
}
