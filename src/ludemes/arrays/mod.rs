//! Ludemes that give an array of integers, or a range.

mod lists;
mod players;
mod ranges;

crate::ludemes::declare::topics!(lists, players, ranges);
