//! Compiled games, and playing them.

mod compile;
mod concepts;
#[cfg(test)]
mod differential;
mod error;
mod game;
#[cfg(test)]
mod generated;
mod inspect;
mod measure;
mod notation;
mod outcomes;
mod perft;
mod played;
mod playouts;
mod position;
mod refusal;
mod result;
mod sandbox;
mod secrets;
mod series;
mod speed;
mod state_view;
mod trial;
mod view;

pub use error::PlayError;
pub use game::Game;
pub use played::Move;
pub(crate) use playouts::Playouts;
pub use position::Position;
pub(crate) use sandbox::Sandbox;
pub(crate) use secrets::Belief;
pub(crate) use state_view::StateView;
pub(crate) use trial::{Divergence, Ply, Trial, stream};
pub use view::Site;

pub(crate) use gdc_codegen::Move as Listed;
pub(crate) use gdc_ir::{EndCause, VoidResult};
pub(crate) use gdc_runtime::Budget;
