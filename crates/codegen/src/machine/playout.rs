//! Random play.

use gdc_runtime::Generator;

use super::{Machine, Move};

/// How a game came out.
pub struct Ending<'a> {
    /// How many moves it took from the position that was asked about.
    pub plies: usize,
    /// Twice each player's rank, from player 1.
    pub doubled_ranks: &'a [i32],
}

impl<'r> Machine<'r> {
    /// Plays moves drawn evenly from the legal ones until the game ends, a rule fails or `most` have been played. Each is
    /// shown to `note` first. It clears the listing, and is not for games in which players move at once.
    #[inline]
    pub fn play_at_random(&mut self, most: usize, mut note: impl FnMut(&Move)) {
        for _ in 0..most {
            self.listing.clear();
            if self.state.turn.over || self.fault.is_some() {
                break;
            }
            let Some(drawn) = self.draw(self.state.turn.mover).filter(|_| self.fault.is_none()) else { break };
            note(&drawn);
            self.play(drawn);
        }
        self.listing.clear();
    }

    /// Fills `sketch` with all that [`Self::foresee`] needs to know of the position, and tells whether the game can be
    /// played on that alone.
    pub fn sketch(&self, _sketch: &mut Vec<u64>) -> bool {
        false
    }

    /// What [`Self::play_at_random`] would come to with this generator. It uses up a copy of this position's sketch.
    pub fn foresee(&self, _sketch: &mut [u64], _generator: Generator) -> Option<Ending<'r>> {
        None
    }
}
