//! Positions, the actions that change them, and the evaluator that runs a program on one.
//!
//! Invariant: depends on `gdc_ir` and `gdc_board`, never on a description language. Nothing here is written for speed
//! but the [`state`], which every back end shares.

mod action;
mod chance;
mod evaluator;
mod fault;
pub mod kernels;
mod listed;
mod perform;
pub mod primitives;
pub mod state;
mod value;

pub use action::{Action, Marks};
pub use chance::{Chance, Generator, Script, Tape};
pub use evaluator::{Evaluator, MatchStanding, Tracer};
pub use fault::{Budget, Fault, MAX_DEPTH, MAX_ITEMS};
pub use listed::Move;
pub use value::Value;
