//! A two-row sowing game, as the methods of the Awale literature see it.

mod features;
mod row;
mod rows;
mod tchoukaillon;

pub(super) use features::{Feature, Mobility};
pub use rows::Rows;
pub(super) use rows::{Pits, Whose};
pub(super) use tchoukaillon::endgames;
