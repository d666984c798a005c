//! Games, positions and moves, whatever language the rules were written in.
//!
//! 1. A front end lowers a text to a [`Definition`], and answers for that text as a [`Description`].
//! 2. A [`Game`] holds the rules, and starts any number of [`Position`]s.
//! 3. An [`Episode`] is a position for learners, with an [`ActionSpace`] and an [`ObservationSpace`].
//! 4. Agents, analyses and pictures use what is exported here, and nothing beneath it.
//!
//! Invariant: knows no description language, and does no I/O.

#![warn(missing_docs)]

mod actions;
mod batch;
mod concepts;
mod definition;
mod episode;
mod error;
mod game;
pub mod graphics;
mod observation;
mod outline;
mod places;
mod played;
mod playouts;
mod position;
mod sandbox;
mod state_view;
mod symmetry;
mod trial;
mod why;

pub use actions::{ActionSpace, Numbered};
pub use batch::{Batch, Row};
pub use concepts::Concepts;
pub use definition::{Definition, Description, Formula, LengthLimit, Lowered, Probe, Stage};
pub use episode::{Episode, SavedEpisode};
pub use error::PlayError;
pub use game::{Game, RuleSpeed, SpeedReport};
pub use gdc_board as board;
pub use gdc_codegen::{Backend, Ending, Move as ListedMove, Options};
pub use gdc_ir::{Aspect, EndCause, Kind, VoidResult, logic, schema};
pub use gdc_runtime::state::mix;
pub use gdc_runtime::{Action, Budget, Chance, Script};
pub use observation::ObservationSpace;
pub use outline::{Argument, Form, Outline};
pub use places::place_names;
pub use played::Move;
pub use playouts::Playouts;

pub use position::{
    Belief, ChanceNode, Keys, Mobility, Outcomes, Position, SavedPosition, SeenMove, Site, View,
    place_name,
};
pub use sandbox::Sandbox;
pub use state_view::StateView;
pub use symmetry::Symmetry;
pub use trial::{Divergence, Ply, Trial, stream};
pub use why::{Reason, Unit, Why, WhyEnded};

/// The passes that make a program fast, for printing what they do.
pub mod passes {
    pub use gdc_codegen::{PASSES, Pass, optimised};
}

/// What is on the board, as [`Position::state`] gives it.
pub mod state {
    pub use gdc_runtime::state::{Plane, Slot, State};
}
