//! Compiled games, and playing them.

mod compile;
mod error;
mod game;
mod perft;
mod position;
mod series;
mod view;

pub use error::PlayError;
pub use game::Game;
pub use position::Position;
pub use view::{Move, Site};
