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
        } else {
            own
        }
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
            .map(|played| concepts::of_move(schema, before, played, &performed))
            .unwrap_or_default();
        Ok(shown | concepts::of_result(self.is_over(), self.is_draw()))
    }
}
