//! Where a machine has its numbers, in bytes, for the back ends that read them without a `match`.

use std::mem::offset_of;

use gdc_ir::{Standing, TurnField};

use super::Machine;

/// The low half of a word of the frame.
pub(crate) const fn of_slot(slot: u8) -> usize {
    offset_of!(Machine, frame) + 8 * slot as usize + if cfg!(target_endian = "big") { 4 } else { 0 }
}

/// `None` for a field that is not kept as an `i32`.
pub(crate) fn of_field(field: TurnField) -> Option<usize> {
    Some(match field {
        TurnField::Mover => offset_of!(Machine, state.turn.mover),
        TurnField::Next => offset_of!(Machine, state.turn.next),
        TurnField::Prev => offset_of!(Machine, state.turn.prev),
        TurnField::Plies => offset_of!(Machine, state.turn.plies),
        TurnField::Number => offset_of!(Machine, state.turn.number),
        TurnField::MovesThisTurn => offset_of!(Machine, state.turn.moves_this_turn),
        TurnField::ConsecutivePasses => offset_of!(Machine, state.turn.consecutive_passes),
        TurnField::Counter => offset_of!(Machine, state.turn.counter),
        TurnField::Decided => offset_of!(Machine, state.turn.decided),
        TurnField::LastFrom => offset_of!(Machine, state.turn.last.from),
        TurnField::LastTo => offset_of!(Machine, state.turn.last.to),
        _ => return None,
    })
}

pub(crate) fn of_players(standing: Standing) -> usize {
    match standing {
        Standing::Active => offset_of!(Machine, state.turn.active.0),
        Standing::Winner => offset_of!(Machine, state.turn.winners.0),
        Standing::Loser => offset_of!(Machine, state.turn.losers.0),
        Standing::Stalemated => offset_of!(Machine, state.turn.stalemated.0),
        Standing::Triggered => offset_of!(Machine, state.turn.triggered.0),
    }
}
