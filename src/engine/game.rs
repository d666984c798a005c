//! A compiled game.

use std::fmt;
use std::sync::Arc;

use super::compile::{Compiled, Program, compile, lower_to_ir};
use super::{PlayError, Position};
use crate::check::{Description, describe};
use crate::expand::Settings;
use crate::ir::{Chance, Features, Rules, Setting};
use crate::lower::Lowering;
use crate::ludemes::{Pass, Root};
use crate::source::{Diagnostics, Source};

/// The rules of a game, ready to play. Cloning is cheap, and threads may share one.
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
pub struct Game(pub(super) Arc<Compiled>);

impl Game {
    /// Checks and compiles a description.
    pub fn compile(source: &Source, settings: &Settings) -> Result<Game, Diagnostics> {
        Game::from_description(describe::<Root>(source, settings)?, settings, Pass::Optimised)
    }

    /// Compiles rules that run as they are written, to test the optimised ones against.
    #[doc(hidden)]
    pub fn compile_unoptimised(source: &Source, settings: &Settings) -> Result<Game, Diagnostics> {
        Game::from_description(describe::<Root>(source, settings)?, settings, Pass::Plain)
    }

    pub(crate) fn from_description(
        description: Description,
        settings: &Settings,
        pass: Pass,
    ) -> Result<Game, Diagnostics> {
        compile(description, settings, pass).map(|compiled| Game(Arc::new(compiled)))
    }

    /// The name that the description gives it.
    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// How many play. They are numbered from 1.
    pub fn players(&self) -> usize {
        self.0.program.setting.players as usize
    }

    /// What the compiler found doubtful.
    pub fn warnings(&self) -> Diagnostics {
        Diagnostics::new(Arc::clone(&self.0.description.sources), self.0.warnings.clone())
    }

    /// The first position. The seed decides every roll and random move from there on.
    pub fn start(&self, seed: u64) -> Result<Position<'_>, PlayError> {
        self.start_with(Chance::seeded(seed))
    }

    pub(crate) fn start_with(&self, chance: Chance) -> Result<Position<'_>, PlayError> {
        Position::first(self, chance)
    }

    /// Whether any rule draws on chance.
    pub(crate) fn has_chance(&self) -> bool {
        self.has(Features::CHANCE)
    }

    /// Whether the game, or any game of the match, uses any of these.
    pub(crate) fn has(&self, features: Features) -> bool {
        self.setting().has(features) || self.0.stages.iter().any(|stage| stage.program.setting.has(features))
    }

    /// Its rules as a program of the IR. Those of a match are its end rules.
    pub(crate) fn lowered(&self) -> Result<Lowering, Diagnostics> {
        lower_to_ir(self.description())
    }

    pub(crate) fn description(&self) -> &Description {
        &self.0.description
    }

    /// For a match, that of its first game.
    pub(crate) fn setting(&self) -> &Setting {
        &self.opening().setting
    }

    /// For a match, those of its first game.
    pub(crate) fn rules(&self) -> &Rules {
        &self.opening().rules
    }

    pub(crate) fn is_match(&self) -> bool {
        !self.0.stages.is_empty()
    }

    fn opening(&self) -> &Program {
        self.0.stages.first().map_or(&self.0.program, |stage| &stage.program)
    }
}

impl fmt::Debug for Game {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_tuple("Game").field(&self.name()).finish()
    }
}
