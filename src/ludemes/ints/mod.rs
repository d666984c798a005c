//! Ludemes that give an integer.

mod arithmetic;
mod contents;
mod equipment;
mod geometry;
pub(super) mod pieces;
mod stacks;
mod tracks;
mod turn;
mod variables;

crate::ludemes::declare::topics!(
    arithmetic, variables, turn, contents, stacks, pieces, equipment, geometry, tracks
);
