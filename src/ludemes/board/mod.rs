//! Boards: the numbers that size them, the graphs that draw them, and their tracks.

mod boards;
mod dimensions;
mod drawing;
mod floats;
mod operators;
mod shapes;
mod tilings;
mod tracks;

pub(crate) use floats::Float;

crate::check::topics! { boards, tilings, shapes, operators, tracks, dimensions, floats }
