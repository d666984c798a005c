//! The moves of one game as a trial, with the position after any of them.

use gdc_engine::{Game, PlayError, Position, Trial};

use crate::play::choices::guarded_text;
use crate::play::record::Record;

/// A position is kept after every so many moves, and the others are played again from those.
const STRIDE: usize = 32;

pub(super) struct Step {
    /// Among the legal moves.
    index: usize,
    pub(super) record: Record,
    /// It is a choice in a round of simultaneous moves that others have yet to choose in.
    leaves_round_open: bool,
}

impl Step {
    /// Whether it ended a game of a match, and another has begun.
    pub(super) fn begins_game(&self) -> bool {
        self.record.ending.is_some()
    }
}

/// Invariant: the moves of its positions are not listed, so every copy makes the same roll.
pub(super) struct History {
    trial: Trial,
    steps: Vec<Step>,
    checkpoints: Vec<Position>,
    present: Position,
}

impl History {
    /// Plays as much of a trial as is legal.
    pub(super) fn replaying(game: &Game, trial: &Trial) -> Result<Self, PlayError> {
        let present = trial.begin(game)?;
        let mut history = Self {
            trial: Trial::new(trial.seed, trial.number),
            steps: Vec::new(),
            checkpoints: vec![present.clone()],
            present,
        };
        for ply in &trial.plies {
            let mut position = history.present.clone();
            let Ok(Some(index)) = ply.index_in(&mut position) else {
                break;
            };
            if (guarded_text(&mut position, index).and_then(|text| history.play(index, text)))
                .is_err()
            {
                break;
            }
        }
        Ok(history)
    }

    pub(super) fn trial(&self) -> &Trial {
        &self.trial
    }

    pub(super) fn steps(&self) -> &[Step] {
        &self.steps
    }

    pub(super) fn present(&self) -> &Position {
        &self.present
    }

    /// The position after so many moves.
    pub(super) fn at(&self, ply: usize) -> Result<Position, PlayError> {
        if ply >= self.steps.len() {
            return Ok(self.present.clone());
        }
        let mut position = self.checkpoints[ply / STRIDE].clone();
        for step in &self.steps[ply / STRIDE * STRIDE..ply] {
            self.trial.advance(&mut position, step.index)?;
        }
        Ok(position)
    }

    /// The position before the last move, with its moves listed, and the index of that move.
    pub(super) fn last_move(&self) -> Result<Option<(Position, usize)>, PlayError> {
        let Some(last) = self.steps.last() else {
            return Ok(None);
        };
        let mut before = self.at(self.steps.len() - 1)?;
        before.move_count()?;
        Ok(Some((before, last.index)))
    }

    /// How many of the first `ply` moves are not choices in a round that is still open.
    pub(super) fn settled(&self, ply: usize) -> usize {
        let mut steps = self.steps[..ply].iter();
        (steps.rposition(|step| !step.leaves_round_open)).map_or(0, |last| last + 1)
    }

    /// Changes nothing if the move fails. `text` is what its player called it, if they did.
    pub(super) fn play(&mut self, index: usize, text: Option<String>) -> Result<(), PlayError> {
        let mut before = self.present.clone();
        before.move_count()?;
        let mut after = before.clone();
        self.trial.record(&mut after, index)?;
        let record = Record::new(&mut before, index, text, &after)
            .inspect_err(|_| self.trial.truncate(self.steps.len()))?;
        self.steps.push(Step {
            index,
            record,
            leaves_round_open: after.is_mid_round(),
        });
        if self.steps.len().is_multiple_of(STRIDE) {
            self.checkpoints.push(after.clone());
        }
        self.present = after;
        Ok(())
    }

    /// Keeps only the first moves.
    pub(super) fn truncate(&mut self, ply: usize) -> Result<(), PlayError> {
        self.present = self.at(ply)?;
        self.steps.truncate(ply);
        self.checkpoints.truncate(ply / STRIDE + 1);
        self.trial.truncate(ply);
        Ok(())
    }
}
