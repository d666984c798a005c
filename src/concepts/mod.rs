//! Says what a game is about, and what a move did, in Ludii's vocabulary of concepts.
//!
//! Invariant: never affects play.

mod described;
mod endings;
mod equipped;
mod moves;
mod rules;
mod set;

use gdc_ir::schema::Setting;
use gdc_runtime::state::State;

pub(crate) use moves::{of_move, of_result};
pub use set::Concepts;

use crate::check::{Description, Shape};

/// The concepts of one game. `start` is a starting position.
pub(crate) fn of_game(description: &Description, shape: Shape, setting: &Setting, start: &State) -> Concepts {
    let described = described::concepts(&description.root, shape, setting.players);
    let defines = description.sources.expanded_names();
    let placed = equipped::placed(setting, start);
    (described | equipped::concepts(setting, described) | equipped::named_boards(defines) | placed).with_ancestors()
}
