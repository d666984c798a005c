//! The concepts that the text of a game shows. The engine adds those of its equipment, and those of moves.
//!
//! Invariant: never affects play.

mod boards;
mod described;
mod endings;
mod rules;

use gdc_engine::Concepts;

pub(crate) use self::described::Endings;
use crate::check::{Description, Shape};

pub(crate) fn of_description(description: &Description, shape: Shape, players: i32) -> Concepts {
    described::concepts(&description.root, shape, players).0
        | boards::named_boards(description.sources.expanded_names())
}

pub(crate) fn of_endings(description: &Description, shape: Shape, players: i32) -> Endings {
    described::concepts(&description.root, shape, players).1
}
