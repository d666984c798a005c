//! Players for any game: random, greedy, alpha-beta, Monte Carlo tree search, and models from `gdc train`.
//!
//! They cope with turns of several moves, chance and any number of players. They draw their own dice when they look
//! ahead, and in a game with secrets they search only [worlds](Position::world). A [`Table`] holds any agent to that.
//!
//! ```
//! use gdc::Game;
//! use gdc::agents::Strategy;
//!
//! let game = Game::bundled("tic-tac-toe").expect("it is bundled");
//! let mut agent = "alphabeta:depth=11".parse::<Strategy>()?.agent(1);
//! let mut position = game.start(0)?;
//! while !position.is_over() {
//!     let choice = agent.choose(&mut position)?;
//!     agent.observe(&mut position, choice);
//!     position.play(choice)?;
//! }
//! assert_eq!(position.ranking(), Some(vec![1.5, 1.5]));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod alphabeta;
mod blind;
mod greedy;
mod heuristic;
mod mcts;
mod strategy;
mod table;

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

pub(crate) use alphabeta::AlphaBeta;
pub(crate) use blind::{Blind, Searcher, choose_unseeing};
pub(crate) use heuristic::{Heuristic, Judge};
pub(crate) use mcts::{Mcts, SearchNode};
pub(crate) use strategy::MAX_DEPTH;
pub use strategy::{Strategy, StrategyError};
pub use table::Table;

use crate::engine::{PlayError, Position};

/// A player of one game, from its start.
pub trait Agent: Send {
    /// Picks one of the legal moves of a position that is not over, by its index. The position must be left as it is.
    fn choose(&mut self, position: &mut Position) -> Result<usize, PlayError>;

    /// Learns of each move, anyone's, just before it is played.
    fn observe(&mut self, _position: &mut Position, _chosen: usize) {}

    /// How often it has set aside the choice of its own search, if it is a player that counts that, as a `cbr` model is.
    fn overrides(&self) -> Option<u32> {
        None
    }
}

/// The generator behind every choice, named so that results do not change with the `rand` crate's default.
pub(crate) type Random = Xoshiro256PlusPlus;

pub(crate) fn seeded(seed: u64) -> Random {
    Random::seed_from_u64(seed)
}

struct Uniform(Random);

impl Agent for Uniform {
    fn choose(&mut self, position: &mut Position) -> Result<usize, PlayError> {
        Ok(self.0.random_range(0..position.move_count()?.max(1)))
    }
}

/// The index of the greatest value, with ties broken evenly.
fn best_of(values: impl Iterator<Item = f64>, random: &mut Random) -> usize {
    let (mut best, mut chosen, mut ties) = (f64::NEG_INFINITY, 0, 0u32);
    for (index, value) in values.enumerate() {
        if value > best {
            (best, chosen, ties) = (value, index, 1);
        } else if value == best {
            ties += 1;
            if random.random_range(0..ties) == 0 {
                chosen = index;
            }
        }
    }
    chosen
}
