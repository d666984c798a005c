//! What can be found out about a game: its [`balance`], its [`concepts`] as numbers, its [`distance`] from others, and its [`structure`].
//!
//! Invariant: knows a game only through `gdc_engine`, and draws nothing.

pub mod balance;
pub mod concepts;
pub mod distance;
mod figures;
pub mod structure;

pub use figures::{Band, Table};
