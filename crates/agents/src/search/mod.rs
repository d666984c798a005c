//! Players that look ahead, and the heuristics that judge where they stop.

mod alphabeta;
mod blind;
mod greedy;
mod heuristic;
mod ismcts;
mod mcts;

pub use alphabeta::AlphaBeta;
pub(crate) use blind::{Blind, Searcher, choose_unseeing};
pub(crate) use greedy::Greedy;
pub use heuristic::Heuristic;
pub(crate) use heuristic::Judge;
pub(crate) use ismcts::Ismcts;
pub use mcts::{Mcts, SearchNode};

pub const MAX_DEPTH: u32 = 64;
