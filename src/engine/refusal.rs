//! The error of an agent that cannot play a game.

use super::{PlayError, Position};
use crate::ir::Fault;
use crate::source::Span;

impl Position<'_> {
    /// An error that no rule is to blame for.
    pub(crate) fn refusal(&self, message: String) -> PlayError {
        self.blame(Fault { span: Span::NONE, message, is_timeout: false }, true)
    }
}
