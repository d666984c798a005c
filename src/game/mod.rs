//! Compiles a `.lud` text for the engine.

mod compile;
mod description;

use std::fmt;
use std::ops::Deref;
use std::sync::Arc;

pub(crate) use compile::describe;
use gdc_source::Diagnostics;

use self::description::LudDescription;
use crate::check::Description;
use crate::ludemes::{Names, PhaseOutline, Probe, Probing};
use crate::{Settings, Source};

/// A `.lud` game, ready to play. Cloning is cheap, and threads may share one.
///
/// It dereferences to the [engine's game](gdc_engine::Game), which knows no language. Agents and analyses take that.
///
/// ```
/// use gdc::{Game, Settings, Source};
///
/// let source = Source::bundled("tic-tac-toe").expect("it is bundled");
/// let game = Game::compile(&source, &Settings::new())?;
/// assert_eq!(game.players(), 2);
/// assert_eq!(game.start(0)?.move_count()?, 9);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Game {
    rules: gdc_engine::Game,
    description: Arc<LudDescription>,
}

impl Game {
    /// Checks and compiles a description.
    pub fn compile(source: &Source, settings: &Settings) -> Result<Game, Diagnostics> {
        Game::from_description(describe(source, settings.inputs())?, settings, Probing::Off)
    }

    /// One of the games that come with gdc, such as `chess`, with its options at their defaults.
    pub fn bundled(name: &str) -> Option<Game> {
        Game::compile(&Source::bundled(name)?, &Settings::new()).ok()
    }

    pub(crate) fn from_description(
        description: Description,
        settings: &Settings,
        probing: Probing,
    ) -> Result<Game, Diagnostics> {
        let (definition, description) = compile::lower(description, settings.inputs(), probing)?;
        Ok(Game {
            rules: gdc_engine::Game::new(definition, &settings.engine_options()),
            description,
        })
    }

    pub(crate) fn checked(&self) -> &Description {
        &self.description.checked
    }

    /// None for a match.
    pub(crate) fn phases(&self) -> &[PhaseOutline] {
        &self.description.lowering.phases
    }

    pub(crate) fn names(&self) -> &Names {
        &self.description.lowering.names
    }

    /// Its constraints, if it is a deduction puzzle.
    pub(crate) fn puzzle(&self) -> Option<&gdc_puzzle::Puzzle> {
        self.description.lowering.puzzle.as_ref()
    }

    /// None unless it was compiled to have them.
    pub(crate) fn probes(&self) -> &[Probe] {
        &self.description.lowering.probes
    }
}

impl Deref for Game {
    type Target = gdc_engine::Game;

    fn deref(&self) -> &gdc_engine::Game {
        &self.rules
    }
}

impl From<Game> for gdc_engine::Game {
    fn from(game: Game) -> gdc_engine::Game {
        game.rules
    }
}

impl fmt::Debug for Game {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.rules.fmt(f)
    }
}
