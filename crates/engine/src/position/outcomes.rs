//! Explicit chance: every way that a step can turn out, each with its probability.
//!
//! Chance acts at three moments: in the start rules, when the moves are listed (a roll before the move), and when one
//! is played.

use std::collections::HashMap;

use gdc_runtime::{Chance, Tape};

use super::Position;
use crate::{Game, PlayError};

/// Positions with their probabilities, which add up to 1; `None` if there are more ways than were asked for.
pub type Outcomes = Option<Vec<(f64, Position)>>;

impl Game {
    /// The different first positions, if chance can fall in at `most` so many ways.
    pub fn starts(&self, most: usize) -> Result<Outcomes, PlayError> {
        Ok(each_way(most, |tape| {
            self.start_with(Chance {
                tape: Some(tape),
                ..Chance::seeded(0)
            })
        })?
        .map(merged))
    }
}

impl Position {
    /// Copies with their moves listed, one for each way that a roll before the move can fall. If the moves are listed
    /// already, that roll is made and there is one.
    pub fn rolls(&self, most: usize) -> Result<Outcomes, PlayError> {
        self.each_way(most, |next| next.move_count().map(drop))
    }

    /// The different positions that a move can lead to, with their moves not yet listed.
    pub fn outcomes(&mut self, index: usize, most: usize) -> Result<Outcomes, PlayError> {
        self.move_count()?;
        Ok(self.each_way(most, |next| next.advance(index))?.map(merged))
    }

    /// Copies on which `step` has been carried out, one for each way that its draws can fall.
    pub fn each_way(
        &self,
        most: usize,
        mut step: impl FnMut(&mut Self) -> Result<(), PlayError>,
    ) -> Result<Outcomes, PlayError> {
        each_way(most, |tape| {
            let mut next = self.clone();
            next.stop_tracking();
            next.machine.chance.tape = Some(tape);
            step(&mut next).map(|()| next)
        })
    }
}

fn each_way(
    most: usize,
    mut attempt: impl FnMut(Box<Tape>) -> Result<Position, PlayError>,
) -> Result<Outcomes, PlayError> {
    let (mut ways, mut next, mut attempts) = (Vec::new(), Some(Tape::first()), 0);
    while let Some(tape) = next {
        let mut position = attempt(Box::new(tape))?;
        let tape = position
            .machine
            .chance
            .tape
            .take()
            .map_or_else(Tape::first, |tape| *tape);
        attempts += 1;
        if attempts.max(tape.breadth()) > most {
            return Ok(None);
        }
        if tape.probability > 0.0 {
            ways.push((tape.probability, position));
        }
        next = tape.turn();
    }
    Ok(Some(ways))
}

fn merged(ways: Vec<(f64, Position)>) -> Vec<(f64, Position)> {
    if ways.len() == 1 {
        return ways;
    }
    let (mut distinct, mut index_of): (Vec<(f64, Position)>, _) = (Vec::new(), HashMap::new());
    for (probability, position) in ways {
        let index = *index_of
            .entry(position.exact_key())
            .or_insert(distinct.len());
        match distinct.get_mut(index) {
            Some(same) => same.0 += probability,
            None => distinct.push((probability, position)),
        }
    }
    distinct
}
