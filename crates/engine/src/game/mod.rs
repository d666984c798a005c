//! A compiled game.

mod executable;
mod facts;
mod speed;

use std::fmt;
use std::sync::Arc;

use gdc_codegen::Options;
use gdc_ir::Program;
use gdc_ir::schema::{Features, Setting};
use gdc_runtime::Budget;
use gdc_source::{Diagnostics, SourceFile};

use crate::{Definition, Description};

pub(crate) use executable::{Compiled, Executable};
pub use speed::{RuleSpeed, SpeedReport};

/// The rules of a game in any language, ready to play. Cloning is cheap, and threads may share one.
#[derive(Clone)]
pub struct Game(pub(crate) Arc<Compiled>, pub(crate) Option<Arc<Budget>>);

impl Game {
    /// Takes what a front end has lowered. The passes and the back end run when the game is first played.
    pub fn new(definition: Definition, options: &Options) -> Game {
        Game(Arc::new(Compiled::new(definition, options)), None)
    }

    /// The same game, all of whose positions draw on a budget. Once that is spent, they fail with a
    /// [timeout](crate::PlayError::is_timeout) and no more start, which is how another thread stops an analysis.
    #[must_use]
    pub fn within(&self, budget: Arc<Budget>) -> Game {
        Game(Arc::clone(&self.0), Some(budget))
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
        Diagnostics::new(
            Arc::clone(self.description().sources()),
            self.0.warnings.clone(),
        )
    }

    /// Whether any rule draws on chance.
    pub fn has_chance(&self) -> bool {
        self.has(Features::CHANCE)
    }

    /// Whether the game, or any game of the match, uses any of these.
    pub fn has(&self, features: Features) -> bool {
        self.games().any(|game| game.rules.schema().has(features))
    }

    /// Its rules as they were lowered. Those of a match are its end rules.
    pub fn program(&self) -> &Program {
        self.0.main.rules.program()
    }

    /// The program of the game itself, or of each game of a match.
    pub fn programs(&self) -> impl Iterator<Item = &Program> {
        self.games().map(|game| game.rules.program())
    }

    /// The text that [`Self::program`] was lowered from.
    pub fn description(&self) -> &dyn Description {
        &*self.0.main.description
    }

    /// That, and the text of each game of a match.
    pub fn descriptions(&self) -> impl Iterator<Item = &dyn Description> {
        let stages = self.0.stages.iter().map(|stage| &*stage.game.description);
        [self.description()].into_iter().chain(stages)
    }

    /// The file that it was compiled from.
    pub fn source(&self) -> &SourceFile {
        self.description().sources().main()
    }

    /// Its board, pieces and players; for a match, those of its first game.
    pub fn schema(&self) -> &Setting {
        self.opening().rules.schema()
    }

    /// Whether it is a series of games with one result.
    pub fn is_match(&self) -> bool {
        !self.0.stages.is_empty()
    }

    /// The game itself, or the first game of a match.
    pub(crate) fn opening(&self) -> &Executable {
        self.0.opening()
    }

    /// The game itself, or each game of a match.
    pub(crate) fn games(&self) -> impl Iterator<Item = &Executable> {
        let own = Some(&self.0.main).filter(|_| !self.is_match());
        own.into_iter()
            .chain(self.0.stages.iter().map(|stage| &stage.game))
    }
}

impl fmt::Debug for Game {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_tuple("Game").field(&self.name()).finish()
    }
}
