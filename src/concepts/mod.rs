//! Says what a game is about, and what a move did, in Ludii's vocabulary of concepts.
//!
//! Invariant: never affects play.

mod described;
mod endings;
mod equipped;
mod moves;
mod rules;
mod set;

pub(crate) use moves::of_move;
pub use set::Concepts;

use crate::check::{Description, Shape};
use crate::ir::Setting;
use crate::state::State;

/// The concepts of one game. `start` is a starting position, if its start rules can be carried out.
pub(crate) fn of_game(description: &Description, shape: Shape, setting: &Setting, start: Option<&State>) -> Concepts {
    let described = described::concepts(&description.root, shape, setting.players);
    let defines = description.sources.expanded_names();
    let placed = start.map(|start| equipped::placed(setting, start)).unwrap_or_default();
    (described | equipped::concepts(setting, described) | equipped::named_boards(defines) | placed).with_ancestors()
}
