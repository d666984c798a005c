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
mod game;
mod outline;
mod played;
mod playouts;
mod position;
mod sandbox;
mod state_view;
mod trial;

pub use concepts::Concepts;
pub use definition::{Definition, Description, Formula, LengthLimit, Lowered, Probe, Stage};
pub use error::PlayError;
pub use game::{Game, RuleSpeed, SpeedReport};
pub use gdc_board as board;
pub use gdc_codegen::{Backend, Ending, Move as ListedMove, Options};
pub use gdc_ir::{Aspect, EndCause, Kind, VoidResult, schema};
pub use gdc_runtime::state::mix;
pub use gdc_runtime::{Action, Budget, Chance, Script};
pub use outline::{Argument, Form, Outline};
pub use played::Move;
pub use playouts::Playouts;
pub use position::Keys;
pub use position::{Belief, Mobility, Outcomes, Position, SeenMove, Site};
pub use sandbox::Sandbox;
pub use state_view::StateView;
pub use trial::{Divergence, Ply, Trial, stream};

/// The passes that make a program fast, for printing what they do.
pub mod passes {
    pub use gdc_codegen::{PASSES, Pass, optimised};
}

/// What is on the board, as [`Position::state`] gives it.
pub mod state {
    pub use gdc_runtime::state::{Plane, Slot, State};
}
