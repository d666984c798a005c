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
        let graph = self.rules.graph();
        let placed = graph
            .placing
            .as_ref()
            .map_or(0, |it| it.play(&graph.program, self, most, &mut note));
        for _ in placed..most {
            self.listing.clear();
            if self.state.turn.over || self.fault.is_some() {
                break;
            }
            let Some(drawn) = self
                .draw(self.state.turn.mover)
                .filter(|_| self.fault.is_none())
            else {
                break;
            };
            note(&drawn);
            self.play(drawn);
        }
        self.listing.clear();
    }

    /// Plays the same moves as [`Self::play_at_random`], but more quickly, and tells only how many.
    #[inline]
    pub fn play_out(&mut self, most: usize) -> usize {
        self.closures = self.rules.closures();
        let ply = self.closures.and_then(|closures| closures.ply.as_ref());
        let Some(ply) = ply.filter(|_| self.rules.graph().placing.is_none() && !self.is_tracing)
        else {
            let mut played = 0;
            self.play_at_random(most, |_| played += 1);
            return played;
        };
        self.listing.clear();
        self.plies_left = most;
        // Native code goes round this loop itself.
        while self.plies_left > 0 && !self.state.turn.over && self.refuel() {
            self.plies_left -= 1;
            ply.run(self);
        }
        most - self.plies_left
    }

    /// Fills `sketch` with all that [`Self::foresee`] needs to know of the position, and tells whether the game can be
    /// played on that alone.
    pub fn sketch(&self, sketch: &mut Vec<u64>) -> bool {
        let graph = self.rules.graph();
        graph
            .placing
            .as_ref()
            .is_some_and(|placing| placing.sketch(&graph.program, &self.state, sketch))
    }

    /// What [`Self::play_at_random`] would come to with this generator. It uses up a copy of this position's sketch.
    #[inline]
    pub fn foresee(&self, sketch: &mut [u64], generator: Generator) -> Option<Ending<'r>> {
        self.rules
            .graph()
            .placing
            .as_ref()?
            .foresee(sketch, generator)
    }
}
