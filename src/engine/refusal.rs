//! Errors that no rule raises by itself: an agent that cannot play a game, and a turn that never ends.

use super::{PlayError, Position};
use crate::ir::{Fault, MOVE_LIMIT};
use crate::source::Span;
use crate::state::EndCause;

impl Position<'_> {
    /// An error that no rule is to blame for.
    pub(crate) fn refusal(&self, message: String) -> PlayError {
        self.blame(Fault { span: Span::NONE, message, is_timeout: false }, true)
    }

    /// Whether the game has reached the limit on moves, with one player making most of them in a row.
    pub(crate) fn is_stuck_in_a_turn(&self) -> bool {
        let is_long = self.state().turn.moves_this_turn > MOVE_LIMIT / 2;
        is_long && self.game.players() > 1 && self.end_cause() == Some(EndCause::Limit)
    }

    /// The fault of such a game, in the rule that last kept the turn.
    pub(crate) fn endless_turn(&self) -> PlayError {
        let (mover, moves) = (self.mover(), self.state().turn.moves_this_turn);
        let message = format!("P{mover}'s turn never ends: this rule has kept it going for {moves} moves");
        self.blame(Fault { span: self.machine.kept_turn_at, message, is_timeout: false }, false)
    }
}
