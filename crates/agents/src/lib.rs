//! Players for any game: random, greedy, alpha-beta, Monte Carlo tree search, `auto`, and models from `gdc train`.
//!
//! They cope with turns of several moves, chance and any number of players. They draw their own dice when they look
//! ahead, and in a game with secrets they search only [worlds](gdc_engine::Position::world). A [`Table`]
//! holds any agent to that.
//!
//! Invariant: knows a game only through `gdc_engine`.

mod agent;
mod auto;
pub mod learn;
pub mod regression;
pub mod search;
pub mod solve;
pub mod statistics;
mod strategy;
mod table;

pub use agent::{Agent, Random, seeded};
pub use auto::is_duel;
pub use strategy::{Strategy, StrategyError};
pub use table::Table;
