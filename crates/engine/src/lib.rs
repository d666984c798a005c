//! Games, positions and moves, whatever language the rules were written in.
//!
//! 1. A front end lowers a text to a [`Definition`], and answers for that text as a [`Description`].
//! 2. A [`Game`] holds the rules, and starts any number of [`Position`]s.
//! 3. Agents, analyses and pictures use what is exported here, and nothing beneath it.
//!
//! Invariant: knows no description language, and does no I/O.

#![warn(missing_docs)]

mod concepts;
mod definition;
mod error;
mod executable;
mod game;
mod inspect;
mod measure;
mod notation;
mod outcomes;
mod outline;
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
mod watch;

pub use concepts::Concepts;
pub use definition::{Definition, Description, Formula, LengthLimit, Lowered, Probe, Stage};
pub use error::PlayError;
pub use game::Game;
pub use gdc_board as board;
pub use gdc_codegen::{Backend, Ending, Move as ListedMove, Options};
pub use gdc_ir::{Aspect, EndCause, Kind, VoidResult, schema};
pub use gdc_runtime::state::mix;
pub use gdc_runtime::{Action, Budget, Chance, Script};
pub use inspect::Mobility;
pub use outcomes::Outcomes;
pub use outline::{Argument, Form, Outline};
pub use played::Move;
pub use playouts::Playouts;
pub use position::Position;
pub use sandbox::Sandbox;
pub use secrets::{Belief, SeenMove};
pub use speed::{RuleSpeed, SpeedReport};
pub use state_view::StateView;
pub use trial::{Divergence, Ply, Trial, stream};
pub use view::Site;

/// The passes that make a program fast, for printing what they do.
pub mod passes {
    pub use gdc_codegen::{PASSES, Pass, optimised};
}

/// What is on the board, as [`Position::state`] gives it.
pub mod state {
    pub use gdc_runtime::state::{Plane, Slot, State};
}
