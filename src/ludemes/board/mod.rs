//! Boards: the numbers that size them, the graphs that draw them, and their tracks.

mod boards;
mod dimensions;
mod drawing;
mod operators;
mod shapes;
mod tilings;
mod tracks;

pub(super) use boards::PuzzleValues;
pub(super) use dimensions::{Dim, Size};
pub(super) use drawing::Drawing;

crate::ludemes::declare::topics! { boards, tilings, shapes, operators, tracks, dimensions }
