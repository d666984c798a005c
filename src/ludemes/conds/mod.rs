//! Ludemes that give a condition.

mod history;
mod logic;
mod players;
mod sites;
mod tiles;

pub(super) use history::{Recurrence, Repetition};

crate::ludemes::declare::topics!(logic, players, sites, history, tiles);
