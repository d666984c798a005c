//! The concepts of a compiled game, and of the moves played in it.

use super::compile::Program;
use super::{Game, PlayError, Position};
use crate::check::{Arg, Description};
use crate::concepts::{self, Concepts};
use crate::ir::{Chance, Machine};
use crate::ludemes::Root;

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
        let stages = self.0.stages.iter().map(|stage| concepts_of(&stage.description, &stage.program));
        match self.is_match() {
            true => stages.collect::<Concepts>() | Concepts::named(["Match"]),
            false => concepts_of(&self.0.description, &self.0.program),
        }
    }
}

fn concepts_of(description: &Description, program: &Program) -> Concepts {
    let mut machine = Machine::new(&program.setting, &program.rules, Chance::seeded(0));
    machine.start();
    concepts::of_game(description, Root::SHAPE, &program.setting, &machine.state)
}

impl Position<'_> {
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
        // Listing the moves again would roll the dice again.
        if !self.machine.watched && (self.legal.is_none() || !self.game.has_chance()) {
            self.watch();
        }
        let played = self.listed()?.get(index).copied();
        let before = self.machine.frozen();
        let (outcome, performed) = self.traced(|position| position.advance(index));
        outcome?;
        let shown = played.map(|played| concepts::of_move(before, played, &performed)).unwrap_or_default();
        Ok(shown | concepts::of_result(self.is_over(), self.is_draw()))
    }
}
