//! Graphs drawn from scratch: tilings cut to a shape, and a few special figures.
//!
//! Sizes are at most [`MAX_SIZE`] in magnitude. Where a function takes `on`, the type of site that the game is played
//! on, a size counts sites of that type.

mod bricks;
mod celtic;
mod concentric;
mod figures;
mod lattice;
mod quadhex;
mod semiregular;
mod sixfold;
mod spiral;
mod square;

pub use bricks::{BrickFigure, bricks};
pub use celtic::{celtic, celtic_within};
pub use concentric::{Spokes, nested_polygons, rings, target};
pub use figures::{listed, mancala, regular, repeat, wedge};
pub use lattice::Border;
pub use quadhex::{quadhex, quadhex_thirds};
pub use semiregular::{Tiling, tiling, tiling_within};
pub use sixfold::{Figure, hex, hex_within, tri, tri_within};
pub use spiral::spiral;
pub use square::{Diagonals, pyramid, rectangle, square_diamond, square_within};

/// The longest side, or most rings, that a board may be asked for.
pub const MAX_SIZE: i32 = 2_000;
