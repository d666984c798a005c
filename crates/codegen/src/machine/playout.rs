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
        let optimised = self.rules.optimised();
        let placed = optimised.placing.as_ref().map_or(0, |it| it.play(&optimised.program, self, most, &mut note));
        for _ in placed..most {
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
    pub fn sketch(&self, sketch: &mut Vec<u64>) -> bool {
        let optimised = self.rules.optimised();
        optimised.placing.as_ref().is_some_and(|placing| placing.sketch(&optimised.program, &self.state, sketch))
    }

    /// What [`Self::play_at_random`] would come to with this generator. It uses up a copy of this position's sketch.
    #[inline]
    pub fn foresee(&self, sketch: &mut [u64], generator: Generator) -> Option<Ending<'r>> {
        self.rules.optimised().placing.as_ref()?.foresee(sketch, generator)
    }
}
