//! The smallest steps of a program, as plain functions. The evaluator and the back ends share these and the kernels.

mod actions;
mod board;
mod reals;
mod sites;
mod turn;

pub use actions::{action, facts};
pub use board::board;
pub use reals::real;
pub use sites::{plane, read};
pub use turn::{players, store, turn_field};

pub use crate::perform::{is_hidden, perform};
