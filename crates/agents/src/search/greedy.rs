//! One-step look-ahead.

use gdc_engine::{PlayError, Position};
use rand::Rng;

use super::{Heuristic, Judge, Searcher};
use crate::agent::{Agent, Random, best_of};

pub(crate) struct Greedy {
    pub(crate) heuristic: Heuristic,
    pub random: Random,
}

impl Searcher for Greedy {}

impl Agent for Greedy {
    fn choose(&mut self, position: &mut Position) -> Result<usize, PlayError> {
        let count = position.move_count()?;
        if count <= 1 {
            return Ok(0);
        }
        let (mut after, mut scratch) = (position.clone(), position.clone());
        // Every move is judged under the same imagined dice, so that none looks better by luck.
        let dice = self.random.next_u64();
        let mut values = Vec::with_capacity(count);
        for index in 0..count {
            after.resample(position, dice);
            after.advance(index)?;
            values.push(self.heuristic.value(
                &after,
                after.player_in(position.seat_to_move()),
                &mut scratch,
            )?);
        }
        Ok(best_of(values.into_iter(), &mut self.random))
    }
}
