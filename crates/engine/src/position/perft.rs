//! Counting the positions that lie ahead, to compare rules with published figures.

use rayon::prelude::*;

use super::Position;
use crate::PlayError;

impl Position {
    /// How many ways there are to play 1, 2 and so on up to `depth` whole turns. All the moves that one player makes
    /// in a row are one turn, and in a game of logic a joint move is.
    pub fn perft(&self, depth: usize) -> Result<Vec<u64>, PlayError> {
        let mut root = self.clone();
        root.stop_tracking();
        let branches = (0..if depth == 0 { 0 } else { root.move_count()? })
            .into_par_iter()
            .map(|index| {
                let mut nodes = vec![0; depth];
                root.clone().count_after(index, &mut nodes).map(|()| nodes)
            });
        let branches = branches
            .collect::<Vec<_>>()
            .into_iter()
            .collect::<Result<Vec<_>, _>>()?;
        Ok((0..depth)
            .map(|level| branches.iter().map(|nodes| nodes[level]).sum())
            .collect())
    }

    /// Walks the tree under one move with a stack of its own, since a turn may have thousands of moves.
    fn count_after(&mut self, first: usize, nodes: &mut [u64]) -> Result<(), PlayError> {
        let mut pending = vec![(first..first + 1, 0)];
        while let Some((choices, turns)) = pending.last_mut() {
            let Some(index) = choices.next() else {
                pending.pop();
                self.undo();
                continue;
            };
            let (mover, turns) = (self.mover(), *turns);
            // Most positions are at the last level, where a move that is sure to end its turn need not be played.
            if turns + 1 == nodes.len()
                && !self.is_unusual()
                && self.machine.ends_turn(&self.listed_move(index))
            {
                nodes[turns] += 1;
                continue;
            }
            self.play(index)?;
            if self.is_stuck_in_a_turn() {
                return Err(self.endless_turn());
            }
            let ends_turn = match self.game.logic() {
                Some(_) => !self.is_mid_round(),
                None => self.is_over() || self.mover() != mover || self.game.players() == 1,
            };
            nodes[turns] += u64::from(ends_turn);
            let turns = turns + usize::from(ends_turn);
            pending.push((
                0..if turns < nodes.len() {
                    self.move_count()?
                } else {
                    0
                },
                turns,
            ));
        }
        Ok(())
    }
}
