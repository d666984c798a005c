//! Ludemes that give a condition.

mod history;
mod logic;
mod players;
mod puzzles;
mod sites;
mod tiles;

crate::check::topics!(logic, players, sites, history, tiles, puzzles);
