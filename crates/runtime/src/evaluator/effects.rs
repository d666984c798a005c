//! The ops that record actions, perform them, or write to the position.

use gdc_board::SiteType;
use gdc_ir::schema::Setting;
use gdc_ir::{MovePart, Node, NodeId, Op, TurnField, Verb};

use super::position::players;
use super::{Evaluator, MAX_ITEMS, Outcome, Tracer, fault};
use crate::perform::perform;
use crate::state::Turn;
use crate::{Action, Marks};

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
            Op::Apply => {
                let moves = self.list(args[0])?;
                self.actions.extend(moves.iter().flat_map(|listed| listed.part(MovePart::Whole)));
            }
            Op::Perform => self.record(args[0]).and_then(|actions| self.perform(actions))?,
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
                self.state.set_register(register.plus(offset as usize), number);
            }
            Op::StoreTally(tally) => {
                let (player, number) = (self.int(args[0])?, self.int(args[1])?);
                self.state.set_tally(tally, player, number);
            }
            Op::StoreList(list) => {
                let numbers = self.eval(args[0])?;
                self.state.clear(list);
                numbers.numbers().iter().for_each(|&number| self.state.append(list, number));
            }
            ref op => unreachable!("{op:?} is not an effect"),
        }
        if self.actions.len() > MAX_ITEMS { fault("this rule gives too many moves") } else { Ok(()) }
    }
}

fn store(turn: &mut Turn, field: TurnField, number: i32) {
    match field {
        TurnField::Mover => turn.mover = number,
        TurnField::Next => turn.next = number,
        TurnField::Prev => turn.prev = number,
        TurnField::Plies => turn.plies = number,
        TurnField::Number => turn.number = number,
        TurnField::MovesThisTurn => turn.moves_this_turn = number,
        TurnField::ConsecutivePasses => turn.consecutive_passes = number,
        TurnField::Counter => turn.counter = number,
        TurnField::Decided => turn.decided = number,
        TurnField::IsOver => turn.over = number != 0,
        TurnField::ChoseNext => turn.chose_next = number != 0,
        TurnField::TouchedFrom => turn.touched[0] = number as i16,
        TurnField::TouchedTo => turn.touched[1] = number as i16,
        TurnField::TouchedFromLevel => turn.touched[2] = number as i16,
        TurnField::TouchedToLevel => turn.touched[3] = number as i16,
        field => unreachable!("{field:?} is not stored by itself"),
    }
}

/// The action that a verb makes of its numbers.
fn action(schema: &Setting, verb: Verb, on: [SiteType; 2], numbers: &[i32]) -> Outcome<Action> {
    let place = |end: usize| numbers.get(end).map_or(0, |&site| schema.layout.layer(on[end]).place(site));
    let (at, from, to) = (place(0), place(0), place(1));
    let level = |index: usize| numbers[index] as i16;
    let marks = |first: usize| Marks::new(numbers[first], numbers[first + 1], numbers[first + 2]);
    let kind = |index: usize| match numbers[index] {
        what if (0..schema.pieces.len() as i32).contains(&what) => Ok(what as u16),
        what => fault(format!("there is no piece number {what}")),
    };
    Ok(match verb {
        Verb::Add => Action::Add { at, what: kind(1)?, count: numbers[2], marks: marks(3) },
        Verb::Insert => Action::Insert { at, level: level(1), what: kind(2)?, state: numbers[3] },
        Verb::Move => Action::Move { from, to, from_level: level(2), to_level: level(3), marks: marks(4) },
        Verb::MoveStack => Action::MoveStack { from, to, to_level: level(2) },
        Verb::MoveMany => Action::MoveMany { from, to, count: numbers[2] },
        Verb::Copy => Action::Copy { from, to },
        Verb::Remove => Action::Remove { at, level: level(1) },
        Verb::Doom => Action::Doom { at },
        Verb::Promote => Action::Promote { at, what: kind(1)? },
        Verb::Select => Action::Select { from, to, from_level: level(2), to_level: level(3) },
        Verb::SetCount => Action::SetCount { at, what: kind(1)?, count: numbers[2] },
        Verb::Mark => Action::Mark { at, level: level(1), marks: marks(2) },
        Verb::Hide(aspect) => {
            Action::Hide { at, level: level(1), from_player: numbers[2] as u8, aspect, hidden: numbers[3] != 0 }
        }
        Verb::SetDie => Action::SetDie { site: at, face: numbers[1] },
        Verb::UseDie => Action::UseDie { site: at },
        Verb::FinishRoll => Action::FinishRoll { all_equal: numbers[0] != 0 },
        Verb::SetNext => Action::SetNext(numbers[0]),
        Verb::SetCounter => Action::SetCounter(numbers[0]),
        Verb::Set(register) => Action::Set(register.plus(numbers[0] as usize), numbers[1]),
        Verb::SetTally(tally) => Action::SetTally(tally, numbers[0], numbers[1]),
        Verb::AddScore => Action::AddScore(numbers[0], numbers[1]),
        Verb::SetPending => Action::SetPending(numbers[0]),
        Verb::Trigger => Action::Trigger(numbers[0]),
        Verb::Remember(list) => Action::Remember(list, numbers[0]),
        Verb::Forget(list) => Action::Forget(list, numbers[0]),
        Verb::StorePosition => Action::StorePosition,
        Verb::Vote => Action::Vote(numbers[0]),
        Verb::SwapSeats => Action::SwapSeats(numbers[0], numbers[1]),
        Verb::Cross => Action::Cross(numbers[0]),
        Verb::Technique(technique) => Action::Technique(technique),
    })
}
