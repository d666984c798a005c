//! The concepts of a compiled game, and of the moves played in it.

use gdc_runtime::{Chance, Evaluator};

use super::Position;
use crate::concepts::{self, Concepts};
use crate::game::Executable;
use crate::{Game, PlayError};

impl Game {
    /// What the game is about, read from its description. A match has the concepts of all its games.
    ///
    /// ```
    /// # use gdc::{Game, Settings, Source};
    /// let game = Game::compile(&Source::bundled("hex").unwrap(), &Settings::new())?;
    /// assert!(game.concepts().contains("ConnectionWin") && !game.concepts().contains("Capture"));
    /// # Ok::<(), gdc::Diagnostics>(())
    /// ```
    pub fn concepts(&self) -> Concepts {
        let own = self.games().map(concepts_of).collect::<Concepts>();
        if self.is_match() {
            own | Concepts::named(["Match"])
        } else if self.logic().is_some() {
            let unknowns = Concepts::those([
                ("Stochastic", self.has_chance()),
                ("HiddenInformation", self.hides_information()),
            ]);
            (own | unknowns | self.watched()).with_ancestors()
        } else {
            own
        }
    }

    /// What a few random games show, for rules whose text names no kind of move.
    fn watched(&self) -> Concepts {
        const GAMES: u64 = 6;
        const PLIES: u64 = 150;
        let mut shown = Concepts::default();
        for (seed, mut position) in
            (0..GAMES).filter_map(|seed| Some((seed, self.start(seed).ok()?)))
        {
            position.stop_tracking();
            for ply in 0..PLIES {
                let Ok(count @ 1..) = position.move_count() else {
                    break;
                };
                let Ok(concepts) =
                    position.play_watched((crate::mix(seed, ply) % count as u64) as usize)
                else {
                    break;
                };
                shown |= concepts;
            }
        }
        shown
    }
}

fn concepts_of(game: &Executable) -> Concepts {
    let mut evaluator = Evaluator::new(game.rules.program(), Chance::seeded(0), ());
    // Start rules that fail still show what they had placed.
    evaluator.start().ok();
    concepts::of_game(
        game.description.concepts(),
        game.rules.schema(),
        &evaluator.state,
    )
}

impl Position {
    /// Like [`Self::advance`], and tells what the move really did: a capture, say, only if something was taken.
    ///
    /// ```
    /// # use gdc::{Game, Settings, Source};
    /// let game = Game::compile(&Source::bundled("konane").unwrap(), &Settings::new())?;
    /// let mut position = game.start(0)?;
    /// let shown = [position.play_watched(0)?, position.play_watched(0)?, position.play_watched(0)?];
    /// assert_eq!(shown.map(|concepts| concepts.contains("HopCapture")), [false, false, true]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn play_watched(&mut self, index: usize) -> Result<Concepts, PlayError> {
        let played = self.listed()?.get(index).copied();
        let (schema, before) = (self.machine.schema, self.state().clone());
        let (outcome, performed) = self.traced(|position| position.advance(index));
        outcome?;
        let shown = played
            .map(|played| match schema.logic {
                Some(_) => concepts::retold(schema, [&before, self.state()], played),
                None => (played, performed),
            })
            .map(|(played, performed)| concepts::of_move(schema, before, played, &performed))
            .unwrap_or_default();
        Ok(shown | concepts::of_result(self.is_over(), self.is_draw()))
    }
}
