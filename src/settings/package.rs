//! A game with every file that it needs, to be compiled where there is no disk in common.

use std::path::Path;
use std::sync::Arc;

use gdc_source::{Diagnostics, SourceFile};
use serde::{Deserialize, Serialize};

use super::Settings;
use crate::expand::Library;
use crate::{Backend, Game, Source};

/// The text of a game, its options, and the defines and subgames that it uses, for any format of `serde`.
///
/// ```
/// use gdc::{Backend, Package, Settings, Source};
///
/// let package = Package::new(&Source::bundled("hex").unwrap(), &Settings::new().option("Board Size/5x5"))?;
/// assert_eq!(package.compile(Backend::Auto)?.site_count(), 25);
/// # Ok::<(), gdc::Diagnostics>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Package {
    version: Version,
    game: File,
    options: Vec<String>,
    ruleset: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    position: Option<String>,
    defines: Vec<File>,
    subgames: Vec<File>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "u32")]
struct Version(u32);

const VERSION: u32 = 1;

impl TryFrom<u32> for Version {
    type Error = String;

    fn try_from(version: u32) -> Result<Self, String> {
        (version == VERSION).then_some(Self(version)).ok_or(format!(
            "this game is saved in version {version}, and this gdc reads version {VERSION}"
        ))
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
struct File {
    name: String,
    text: String,
}

impl File {
    fn of(file: &SourceFile) -> Self {
        Self {
            name: file.name().to_owned(),
            text: file.text().to_owned(),
        }
    }

    fn source(&self) -> SourceFile {
        SourceFile::new(&*self.name, &*self.text)
    }
}

/// What stands in for the disk while a package is compiled.
#[derive(Debug)]
pub(super) struct Carried {
    pub(super) defines: Option<Arc<Library>>,
    subgames: Vec<SourceFile>,
}

impl Carried {
    pub(super) fn subgame(&self, name: &str) -> Option<SourceFile> {
        let is_named =
            |file: &&SourceFile| Path::new(file.name()).file_stem() == Some(name.as_ref());
        self.subgames.iter().find(is_named).cloned()
    }
}

impl Package {
    /// A game that could use other files is compiled to learn which, and so may fail here.
    pub fn new(source: &Source, settings: &Settings) -> Result<Self, Diagnostics> {
        match source.path().is_some() || settings.defs.is_some() {
            true => Game::compile(source, settings).map(|game| Self::of(&game, settings)),
            false => Ok(Self::alone(source, settings)),
        }
    }

    /// That of a game which was compiled with these settings.
    pub fn of(game: &Game, settings: &Settings) -> Self {
        let mut package = Self::alone(game.source(), settings);
        let prelude = crate::bundled::prelude();
        for (nth, description) in game.descriptions().enumerate() {
            let (main, others) = description.sources().files().split_at(1);
            (package.subgames).extend((nth > 0).then(|| File::of(&main[0])));
            let others = others.iter().filter(|file| file.text() != prelude.text());
            let is_position = |file: &SourceFile| {
                settings
                    .position
                    .as_ref()
                    .is_some_and(|it| it.file.is_same(file))
            };
            let others = others.filter(|file| !is_position(file));
            package.defines.extend(others.map(File::of));
        }
        // Of two files that define one name the earlier counts, as in their folder.
        for files in [&mut package.defines, &mut package.subgames] {
            files.sort_by(|a, b| Path::new(&a.name).cmp(Path::new(&b.name)));
            files.dedup();
        }
        package
    }

    fn alone(source: &SourceFile, settings: &Settings) -> Self {
        Self {
            version: Version(VERSION),
            game: File::of(source),
            options: settings.options.clone(),
            ruleset: settings.ruleset.clone(),
            position: settings.position.as_ref().map(|it| it.text().to_owned()),
            defines: Vec::new(),
            subgames: Vec::new(),
        }
    }

    /// Reads no file.
    pub fn compile(&self, backend: Backend) -> Result<Game, Diagnostics> {
        let sources = |files: &[File]| files.iter().map(File::source).collect();
        let library = || Arc::new(Library::new("the package".into(), sources(&self.defines)));
        let settings = Settings {
            options: self.options.clone(),
            ruleset: self.ruleset.clone(),
            backend,
            carried: Some(Arc::new(Carried {
                defines: (!self.defines.is_empty()).then(library),
                subgames: sources(&self.subgames),
            })),
            ..Settings::new()
        };
        let settings = self.position.iter().fold(settings, Settings::position);
        Game::compile(&self.game.source().into(), &settings)
    }
}
