//! What can be found out about a game: its [`balance`], its [`distance`] from others, and its [`structure`].
//!
//! Invariant: knows a game only through `gdc_engine`, and draws nothing.

pub mod balance;
pub mod distance;
mod figures;
pub mod structure;

pub use figures::{Band, Table};
