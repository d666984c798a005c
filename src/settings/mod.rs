//! What the user chooses about a game before it is compiled.

mod loader;
mod package;

use std::path::PathBuf;
use std::sync::Arc;

use gdc_engine::{Backend, Options};

use self::loader::Libraries;
use self::package::Carried;
use crate::expand::{Inputs, Passage};

pub use package::Package;

/// Which variant of a game to compile, where to find the defines that its file lacks, and what is to run it.
///
/// The defines are read once, on first use, and shared by every clone. To compile many games, reuse one `Settings`.
///
/// ```
/// let settings = gdc::Settings::new().option("Board Size/9x9");
/// assert_eq!(settings.options, ["Board Size/9x9"]);
/// ```
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Settings {
    /// Items of the game's options, each as `Category/Item`. They override the ruleset's.
    pub options: Vec<String>,
    /// One of the game's rulesets, with or without the leading `Ruleset/`.
    pub ruleset: Option<String>,
    /// A folder of `.def` files, or `Ludii.jar`. If unset, a `def` folder beside a `lud` folder that holds the game.
    pub defs: Option<PathBuf>,
    /// What runs the rules. A seed gives the same game on each.
    pub backend: Backend,
    pub(crate) position: Option<Passage>,
    /// The names of the passes to leave out.
    skipped_passes: Vec<String>,
    libraries: Libraries,
    /// The files of a package, which take the place of the disk.
    carried: Option<Arc<Carried>>,
}

impl Settings {
    /// Every option at its default.
    pub fn new() -> Settings {
        Settings::default()
    }

    /// Chooses an item of an option, written `Category/Item`.
    #[must_use]
    pub fn option(mut self, option: impl Into<String>) -> Settings {
        self.options.push(option.into());
        self
    }

    /// Chooses a ruleset.
    #[must_use]
    pub fn ruleset(mut self, ruleset: impl Into<String>) -> Settings {
        self.ruleset = Some(ruleset.into());
        self
    }

    /// Has every game start from a position that is written down, in place of the first.
    ///
    /// ```
    /// let settings = gdc::Settings::new().position("Cross1 A1 B1; Nought2 A2; mover P2");
    /// let game = gdc::Game::compile(&gdc::Source::bundled("tic-tac-toe").unwrap(), &settings)?;
    /// let mut position = game.start(0)?;
    /// assert_eq!((position.mover(), position.move_count()?), (2, 6));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[must_use]
    pub fn position(self, text: impl Into<String>) -> Settings {
        self.position_in(Passage::whole(gdc_source::SourceFile::new(
            "position", text,
        )))
    }

    pub(crate) fn position_in(mut self, passage: Passage) -> Settings {
        self.position = Some(passage);
        self
    }

    /// Names the folder or jar to take missing defines from.
    #[must_use]
    pub fn defs(mut self, path: impl Into<PathBuf>) -> Settings {
        self.defs = Some(path.into());
        self
    }

    /// Chooses what runs the rules. The evaluator is far slower than the default, and is the reference for it.
    ///
    /// ```
    /// use gdc::{Backend, Game, Settings, Source};
    ///
    /// let source = Source::bundled("tic-tac-toe").expect("it is bundled");
    /// let game = Game::compile(&source, &Settings::new().backend(Backend::Evaluator))?;
    /// assert_eq!(game.start(0)?.move_count()?, 9);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[must_use]
    pub fn backend(mut self, backend: Backend) -> Settings {
        self.backend = backend;
        self
    }

    /// Leaves out one of the [passes](gdc_engine::passes::PASSES), by its name. That changes the speed, and which move a
    /// seed draws, but never the rules.
    #[must_use]
    pub fn skip_pass(mut self, pass: impl Into<String>) -> Settings {
        self.skipped_passes.push(pass.into());
        self
    }

    pub(crate) fn engine_options(&self) -> Options {
        Options {
            backend: self.backend,
            skipped: self.skipped_passes.clone(),
        }
    }

    pub(crate) fn inputs(&self) -> Inputs<'_> {
        Inputs {
            options: &self.options,
            ruleset: self.ruleset.as_deref(),
            loader: self,
            position: self.position.as_ref(),
            question: None,
        }
    }
}
