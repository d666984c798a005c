//! The value of a game under best play, where that can be proved.
//!
//! Invariant: depends only on `Game` and `Position`, and gives a value only with a proof. Positions are told apart by a
//! 64-bit hash.

mod graph;
mod search;

use std::sync::Arc;
use std::time::Instant;

use gdc_engine::{Game, PlayError, Position};

/// How many of the engine's steps a move may take on average. Only rules with very long loops come near it.
const ENGINE_STEPS: u64 = 1000;

/// A move costs one more step for every so many before it.
const PLIES_PER_STEP: u64 = 32;

/// How far the solver may go. Its memory grows no faster than its steps.
#[derive(Clone, Copy, Debug)]
pub struct Budget {
    /// A step is about one move played. The same number gives the same answer on any machine.
    pub steps: u64,
    pub deadline: Option<Instant>,
}

/// What each of two seats gets from the start when both play their best.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Solution {
    /// The expected payoff, or where the rules pay none, 1 for a win, 0.5 for a draw and 0 for a loss.
    pub values: [f64; 2],
}

/// Why there is no proof.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unsolved {
    NotTwoPlayers,
    /// There are secrets or simultaneous moves, so best play may have to mix its moves.
    ImperfectInformation,
    /// One seat's gain is not always the other's loss, so there is no one value.
    NotZeroSum,
    /// The steps, the time or the memory ran out, or the limit on a game's length may decide it.
    TooLarge,
    /// A rule fails in some line of play.
    Fault,
}

impl From<PlayError> for Unsolved {
    fn from(error: PlayError) -> Self {
        if error.is_timeout() {
            Self::TooLarge
        } else {
            Self::Fault
        }
    }
}

impl Budget {
    /// The engine's own limit, which holds in the middle of a move.
    fn within_moves(&self) -> Option<Arc<gdc_engine::Budget>> {
        Some(gdc_engine::Budget::new(
            self.deadline,
            Some(self.steps.saturating_mul(ENGINE_STEPS)),
            None,
        ))
    }

    /// Pays for a move. Copying a position, hashing its history and looking for a repetition all slow as a game goes on.
    fn spend_move(&mut self, position: &Position) -> Result<(), Unsolved> {
        self.spend(1 + position.plies() as u64 / PLIES_PER_STEP)
    }

    fn spend(&mut self, steps: u64) -> Result<(), Unsolved> {
        self.steps = self.steps.checked_sub(steps).ok_or(Unsolved::TooLarge)?;
        Ok(())
    }
}

/// Solves a game from its start. The steps that it takes come off the budget.
pub fn solve(game: &Game, budget: &mut Budget) -> Result<Solution, Unsolved> {
    if game.players() != 2 {
        return Err(Unsolved::NotTwoPlayers);
    }
    if game.hides_information() || game.is_simultaneous() {
        return Err(Unsolved::ImperfectInformation);
    }
    // Pruning needs to know the best result that there is. Under chance or payoffs every line counts.
    if !game.has_chance()
        && !game.has_payoffs()
        && let Some(solution) = search::solve(game, budget)?
    {
        return Ok(solution);
    }
    graph::solve(game, budget)
}

/// What a finished game is worth to each seat.
fn values(position: &Position) -> [f64; 2] {
    [1, 2].map(|seat| position.value(position.player_in(seat)))
}

#[cfg(test)]
mod tests;
