//! Reading and writing the facts of the turn.

use gdc_ir::schema::Players;
use gdc_ir::{Standing, TurnField};

use crate::state::Turn;

#[inline]
pub fn players(turn: &mut Turn, standing: Standing) -> &mut Players {
    match standing {
        Standing::Active => &mut turn.active,
        Standing::Winner => &mut turn.winners,
        Standing::Loser => &mut turn.losers,
        Standing::Stalemated => &mut turn.stalemated,
        Standing::Triggered => &mut turn.triggered,
    }
}

#[inline]
pub fn turn_field(turn: &Turn, field: TurnField, players: i32) -> i32 {
    match field {
        TurnField::Mover => turn.mover,
        TurnField::Next => turn.next,
        TurnField::Prev => turn.prev,
        TurnField::Plies => turn.plies,
        TurnField::Number => turn.number,
        TurnField::MovesThisTurn => turn.moves_this_turn,
        TurnField::ConsecutivePasses => turn.consecutive_passes,
        TurnField::Counter => turn.counter,
        TurnField::Decided => turn.decided,
        TurnField::IsOver => turn.over.into(),
        TurnField::ChoseNext => turn.chose_next.into(),
        TurnField::TouchedFrom => turn.touched[0].into(),
        TurnField::TouchedTo => turn.touched[1].into(),
        TurnField::TouchedFromLevel => turn.touched[2].into(),
        TurnField::TouchedToLevel => turn.touched[3].into(),
        TurnField::LastFrom => turn.last.from,
        TurnField::LastTo => turn.last.to,
        TurnField::LastFromLevel => turn.last.level_from.into(),
        TurnField::LastToLevel => turn.last.level_to.into(),
        TurnField::LastFromType => turn.last.on[0] as i32,
        TurnField::LastToType => turn.last.on[1] as i32,
        TurnField::LastIsPass => turn.last.is_pass.into(),
        TurnField::DiceEqual => turn.dice_equal.into(),
        TurnField::AllPassed => turn.all_passed(players).into(),
        TurnField::OriginOfTurn => turn.origin_of_turn(),
        TurnField::MoverOfLastTurn => turn.mover_of_last_turn(),
    }
}

#[inline]
pub fn store(turn: &mut Turn, field: TurnField, number: i32) {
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
