//! A compiled game.

use std::fmt;
use std::sync::Arc;

use gdc_codegen::Options;
use gdc_ir::schema::{Features, Setting};
use gdc_ir::{Origin, Program};
use gdc_runtime::Chance;

use super::compile::{Compiled, Executable, compile};
use super::{PlayError, Position};
use crate::Settings;
use crate::check::{Description, describe};
use crate::ludemes::{PhaseOutline, Probe, Probing, Root};
use crate::source::{Diagnostics, Source, Span};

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
        Game::from_description(describe::<Root>(source, settings.inputs())?, settings, Probing::Off)
    }

    pub(crate) fn from_description(
        description: Description,
        settings: &Settings,
        probing: Probing,
    ) -> Result<Game, Diagnostics> {
        let options = Options { backend: settings.backend, ..Options::default() };
        compile(description, settings.inputs(), probing, &options).map(|compiled| Game(Arc::new(compiled)))
    }

    /// The name that the description gives it.
    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// How many play. They are numbered from 1.
    pub fn players(&self) -> usize {
        self.0.main.rules.schema().players as usize
    }

    /// What the compiler found doubtful.
    pub fn warnings(&self) -> Diagnostics {
        Diagnostics::new(Arc::clone(&self.description().sources), self.0.warnings.clone())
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
        self.games().any(|game| game.rules.schema().has(features))
    }

    /// Its rules as they were lowered. Those of a match are its end rules.
    pub(crate) fn program(&self) -> &Program {
        self.0.main.rules.program()
    }

    /// Where the text is that a node of [`Self::program`] came from.
    pub(crate) fn span_of(&self, origin: Origin) -> Span {
        self.0.main.lowering.span(Some(origin))
    }

    /// None for a match.
    pub(crate) fn phases(&self) -> &[PhaseOutline] {
        &self.0.main.lowering.phases
    }

    /// None unless it was compiled to have them.
    pub(crate) fn probes(&self) -> &[Probe] {
        &self.0.main.lowering.probes
    }

    pub(crate) fn description(&self) -> &Description {
        &self.0.main.description
    }

    /// For a match, that of its first game.
    pub(crate) fn setting(&self) -> &Setting {
        self.opening().rules.schema()
    }

    pub(crate) fn is_match(&self) -> bool {
        !self.0.stages.is_empty()
    }

    /// The game itself, or the first game of a match.
    pub(super) fn opening(&self) -> &Executable {
        self.0.stages.first().map_or(&self.0.main, |stage| &stage.game)
    }

    /// The game itself, or each game of a match.
    pub(super) fn games(&self) -> impl Iterator<Item = &Executable> {
        let own = Some(&self.0.main).filter(|_| !self.is_match());
        own.into_iter().chain(self.0.stages.iter().map(|stage| &stage.game))
    }
}

impl fmt::Debug for Game {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_tuple("Game").field(&self.name()).finish()
    }
}
