//! What the user chooses about a game before it is compiled.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use super::library::Library;
use crate::source::{Code, Diagnostic, Source, Span};

/// Which variant of a game to compile, and where to find the defines that its file lacks.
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
    libraries: Arc<Mutex<HashMap<PathBuf, Arc<Library>>>>,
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

    /// Names the folder or jar to take missing defines from.
    #[must_use]
    pub fn defs(mut self, path: impl Into<PathBuf>) -> Settings {
        self.defs = Some(path.into());
        self
    }

    /// Reads the defines now, to learn whether they can be read.
    pub(crate) fn read_defs(&self) -> Result<(), String> {
        self.defs.clone().map_or(Ok(()), |path| self.library_at(path).map(drop))
    }

    /// Makes the next compilation read the defines afresh.
    pub(crate) fn forget_defs(&mut self) {
        self.libraries = Arc::default();
    }

    /// Where a game's defines are, if it has any.
    pub(super) fn defs_for(&self, game: &Source) -> Option<PathBuf> {
        self.defs.clone().or_else(|| defs_beside(game.path()?))
    }

    /// The defines that go with a game, if any do.
    pub(super) fn library_for(&self, game: &Source) -> Result<Option<Arc<Library>>, Diagnostic> {
        let library = self.defs_for(game).map(|path| self.library_at(path));
        library.transpose().map_err(|message| Diagnostic::error(Code::BadDefine, Span::NONE, message))
    }

    fn library_at(&self, path: PathBuf) -> Result<Arc<Library>, String> {
        let mut libraries = self.libraries.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(library) = libraries.get(&path) {
            return Ok(Arc::clone(library));
        }
        let unreadable = |error| format!("cannot read the defines in {}: {error}", path.display());
        let library = Arc::new(Library::open(&path).map_err(unreadable)?);
        libraries.insert(path, Arc::clone(&library));
        Ok(library)
    }
}

fn defs_beside(game: &Path) -> Option<PathBuf> {
    let game = game.canonicalize().ok()?;
    game.ancestors()
        .filter(|folder| folder.ends_with("lud"))
        .map(|lud| lud.with_file_name("def"))
        .find(|def| def.is_dir())
}
