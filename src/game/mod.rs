//! Compiles a text for the engine.

mod compile;
mod description;

use std::fmt;
use std::ops::Deref;
use std::sync::Arc;

pub(crate) use compile::describe;
pub(crate) use description::fingerprint;
use gdc_source::Diagnostics;

use self::description::LudDescription;
use crate::check::Description;
use crate::gdl::{self, GdlDescription};
use crate::ludemes::{Names, PhaseOutline, Probe, Probing};
use crate::{Settings, Source};

/// A game in `.lud` or GDL, ready to play. Cloning is cheap, and threads may share one.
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
    text: Text,
}

#[derive(Clone)]
enum Text {
    Lud(Arc<LudDescription>),
    Gdl(Arc<GdlDescription>),
}

impl Game {
    /// Checks and compiles a description.
    pub fn compile(source: &Source, settings: &Settings) -> Result<Game, Diagnostics> {
        if source.is_gdl() {
            let (definition, description) = gdl::lower(source, settings)?;
            let rules = gdc_engine::Game::new(definition, &settings.engine_options());
            return Ok(Game {
                rules,
                text: Text::Gdl(description),
            });
        }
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
        let (definition, description) = compile::lower(description, settings, probing)?;
        Ok(Game {
            rules: gdc_engine::Game::new(definition, &settings.engine_options()),
            text: Text::Lud(description),
        })
    }

    /// What is known of a game of GDL beside its program.
    pub(crate) fn rule_sheet(&self) -> Option<&gdc_gdl::RuleSheet> {
        match &self.text {
            Text::Gdl(description) => Some(&description.sheet),
            Text::Lud(_) => None,
        }
    }

    /// What a `.lud` game was compiled with.
    pub(crate) fn settings(&self) -> Option<&Settings> {
        match &self.text {
            Text::Lud(description) => Some(&description.settings),
            Text::Gdl(_) => None,
        }
    }

    fn lud(&self) -> &LudDescription {
        match &self.text {
            Text::Lud(description) => description,
            Text::Gdl(_) => {
                unreachable!("a game of GDL is turned away before its ludemes are asked for")
            }
        }
    }

    pub(crate) fn checked(&self) -> &Description {
        &self.lud().checked
    }

    /// None for a match.
    pub(crate) fn phases(&self) -> &[PhaseOutline] {
        &self.lud().lowering.phases
    }

    pub(crate) fn names(&self) -> &Names {
        &self.lud().lowering.names
    }

    /// Its constraints, if it is a deduction puzzle.
    pub(crate) fn puzzle(&self) -> Option<&gdc_puzzle::Puzzle> {
        match &self.text {
            Text::Lud(description) => description.lowering.puzzle.as_ref(),
            Text::Gdl(_) => None,
        }
    }

    /// None unless it was compiled to have them.
    pub(crate) fn probes(&self) -> &[Probe] {
        &self.lud().lowering.probes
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
