//! Chance that moves like a player, one draw at a time, so that even a shuffle has only small choices.
//!
//! A step of the game is run again with the draws so far, until it needs no more.

use gdc_runtime::{Chance, Tape};
use serde::{Deserialize, Serialize};

use super::Position;
use crate::{Game, PlayError};

/// A draw that must be made before a position can go on. The position stays as it was until its last draw is made.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ChanceNode {
    step: Step,
    drawn: Vec<usize>,
    /// By outcome.
    odds: Vec<f64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
enum Step {
    Start,
    List,
    Play(usize),
}

impl Game {
    /// The first position, with its moves listed, or an empty board and the first draw of the start rules.
    pub fn start_explicitly(&self) -> Result<(Position, Option<ChanceNode>), PlayError> {
        let mut position = Position::blank(self, Chance::seeded(0));
        let node = position.attempt(Step::Start, Vec::new())?;
        Ok((position, node))
    }
}

impl ChanceNode {
    /// The ways that the draw can fall, ascending, each with its probability. For a die they are its faces, from 0.
    pub fn outcomes(&self) -> impl Iterator<Item = (usize, f64)> {
        let each = self.odds.iter().copied().enumerate();
        each.filter(|&(_, probability)| probability > 0.0)
    }

    /// Makes the draw for the position that gave this node, and gives the next draw if there is one.
    pub fn resolve(
        &self,
        position: &mut Position,
        outcome: usize,
    ) -> Result<Option<Self>, PlayError> {
        if !self.outcomes().any(|(each, _)| each == outcome) {
            let count = self.odds.len();
            return Err(PlayError::misuse(format!(
                "chance has no outcome {outcome} here; this draw is among {count}"
            )));
        }
        position.attempt(self.step, [&self.drawn[..], &[outcome]].concat())
    }
}

impl Position {
    /// Like [`Self::advance`], and then lists the moves, but stops at the first draw of chance and gives that.
    pub fn advance_explicitly(&mut self, index: usize) -> Result<Option<ChanceNode>, PlayError> {
        self.choose(index)?;
        self.attempt(Step::Play(index), Vec::new())
    }

    fn attempt(
        &mut self,
        mut step: Step,
        mut drawn: Vec<usize>,
    ) -> Result<Option<ChanceNode>, PlayError> {
        loop {
            let mut next = self.clone();
            next.machine.chance.tape = Some(Box::new(Tape::after(&drawn)));
            let outcome = match step {
                Step::Start => next.begin(),
                Step::List => next.move_count().map(drop),
                Step::Play(index) => next.advance(index),
            };
            let tape = next.machine.chance.tape.take();
            let odds = tape.and_then(|tape| tape.next_odds).unwrap_or_default();
            if odds.len() > Tape::MAX_ODDS {
                return Err(self.refusal(format!(
                    "a draw can fall in more than {} ways, too many to list",
                    Tape::MAX_ODDS
                )));
            } else if !odds.is_empty() {
                // What came after that draw is only one of the ways, so even its fault means nothing yet.
                return Ok(Some(ChanceNode { step, drawn, odds }));
            }
            outcome?;
            *self = next;
            if step == Step::List {
                return Ok(None);
            }
            (step, drawn) = (Step::List, Vec::new());
        }
    }
}
