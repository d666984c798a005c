//! What an author debugs rules with: positions that are written down, expressions, and rule tests.
//!
//! Why a move is illegal needs no language, and so is the engine's to say.

pub(crate) mod arrangement;
mod eval;
#[cfg(feature = "cli")]
mod run;
#[cfg(feature = "cli")]
mod script;

pub use eval::{Evaluated, Valued};
#[cfg(feature = "cli")]
pub(crate) use run::{Report, fix_dice, run_tests};
