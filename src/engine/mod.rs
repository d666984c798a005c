//! Compiled games, and playing them.

mod compile;
mod concepts;
mod error;
mod game;
mod inspect;
mod measure;
mod notation;
mod outcomes;
mod perft;
mod playouts;
mod position;
mod refusal;
mod result;
mod secrets;
mod series;
mod speed;
mod trial;
mod view;

pub use error::PlayError;
pub use game::Game;
pub(crate) use playouts::Playouts;
pub use position::Position;
pub(crate) use secrets::Belief;
pub(crate) use trial::{Divergence, Ply, Trial, stream};
pub use view::Site;

pub(crate) use crate::ir::Budget;
pub use crate::ir::Played as Move;
pub(crate) use crate::state::{EndCause, VoidResult};
