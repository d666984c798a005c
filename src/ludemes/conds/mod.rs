//! Ludemes that give a condition, apart from those about lines, groups and graphs, and those about moves.

mod history;
mod logic;
mod players;
mod puzzles;
mod sites;
mod tiles;

pub(super) use sites::throughout;

pub(crate) use history::Recurrence;

crate::check::topics!(logic, players, sites, history, tiles, puzzles);
