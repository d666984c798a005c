//! Says what a game is about, and what a move did, in Ludii's vocabulary of concepts.
//!
//! Invariant: never affects play.

mod equipped;
mod moves;
mod named;
mod set;

use gdc_ir::schema::Setting;
use gdc_runtime::state::State;
pub(crate) use moves::{of_move, of_result};
pub(crate) use named::retold;
pub use set::Concepts;

/// The concepts of one game. `described` are those that its text shows, and `start` is a starting position.
pub fn of_game(described: Concepts, setting: &Setting, start: &State) -> Concepts {
    (described | equipped::concepts(setting, described) | equipped::placed(setting, start))
        .with_ancestors()
}
