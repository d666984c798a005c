//! Defines and subgames from outside the game's file: the prelude, a folder or a jar.

use std::collections::HashMap;
use std::fs::File;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{self, BufReader};
use std::path::{Path, PathBuf};
use std::sync::{LazyLock, OnceLock};

use super::Settings;
use crate::source::{Diagnostic, FileId, Source, files_under, is_apple_double, prelude};
use crate::syntax::{self, Tree};

pub(super) static PRELUDE: LazyLock<Library> = LazyLock::new(|| Library::index(PathBuf::new(), vec![prelude()]));

/// Files of defines, each parsed when a game first uses it.
#[derive(Debug)]
pub(super) struct Library {
    pub(super) path: PathBuf,
    files: Vec<DefineFile>,
    by_name: HashMap<String, usize>,
}

#[derive(Debug)]
pub(super) struct DefineFile {
    pub(super) source: Source,
    trees: OnceLock<Result<Vec<Tree>, Vec<Diagnostic>>>,
}

impl DefineFile {
    /// The spans name no file, since each compilation numbers its files afresh.
    pub(super) fn trees(&self) -> Result<&[Tree], &[Diagnostic]> {
        let parsed = self.trees.get_or_init(|| syntax::parse(self.source.text(), FileId::NONE));
        parsed.as_deref().map_err(Vec::as_slice)
    }
}

impl Library {
    pub(super) fn open(path: &Path) -> io::Result<Library> {
        let sources = if path.is_dir() {
            files_under(path, "def")?.iter().map(Source::read).collect::<io::Result<_>>()?
        } else {
            read_jar(path, |entry| entry.ends_with(".def") && entry.split('/').any(|part| part == "def"))?
        };
        Ok(Library::index(path.to_owned(), sources))
    }

    fn index(path: PathBuf, sources: Vec<Source>) -> Library {
        let in_file = |(index, source)| {
            syntax::define_names(Source::text(source))
                .into_iter()
                .map(move |(name, is_outermost)| (!is_outermost, index, name))
        };
        // Only an outermost define can be called. Another is listed last, since it may follow a lost bracket to report.
        let mut found: Vec<_> = sources.iter().enumerate().flat_map(in_file).collect();
        found.sort();
        let by_name = found.into_iter().rev().map(|(_, index, name)| (name.to_owned(), index)).collect();
        let files = sources.into_iter().map(|source| DefineFile { source, trees: OnceLock::new() }).collect();
        Library { path, files, by_name }
    }

    /// The file that defines a name.
    pub(super) fn find(&self, name: &str) -> Option<&DefineFile> {
        self.by_name.get(name).map(|&index| &self.files[index])
    }

    pub(super) fn names(&self) -> impl Iterator<Item = &str> {
        self.by_name.keys().map(String::as_str)
    }
}

fn read_jar(path: &Path, wanted: impl Fn(&str) -> bool) -> io::Result<Vec<Source>> {
    let mut jar = zip::ZipArchive::new(BufReader::new(File::open(path)?))
        .map_err(|error| io::Error::new(io::ErrorKind::InvalidData, format!("it is no folder or jar ({error})")))?;
    let wanted = |name: &str| wanted(name) && !is_apple_double(Path::new(name));
    let mut names: Vec<String> = jar.file_names().flatten().filter(|name| wanted(name)).map(String::from).collect();
    names.sort();
    names.iter().map(|name| Source::from_reader(format!("{}!{name}", path.display()), jar.by_name(name)?)).collect()
}

fn is_game(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("lud"))
}

/// The games in the same folder as this one.
fn neighbours(game: &Source) -> impl Iterator<Item = PathBuf> {
    let folder = game.path().and_then(|path| std::path::absolute(path).ok()?.parent()?.read_dir().ok());
    folder.into_iter().flatten().flatten().map(|entry| entry.path()).filter(|path| is_game(path))
}

/// The games that go with a folder of defines.
fn games_beside(defs: &Path) -> impl Iterator<Item = PathBuf> {
    let folders = defs.canonicalize().ok().map(|defs| defs.with_file_name("lud")).into_iter().chain([defs.join("lud")]);
    folders.flat_map(|folder| files_under(&folder, "lud").unwrap_or_default())
}

/// Changes whenever a file is saved, added or removed that the game could take a define or a subgame from.
pub(crate) fn stamp(game: &Source, settings: &Settings) -> u64 {
    let defs = settings.defs_for(game);
    let mut files: Vec<PathBuf> = defs.iter().flat_map(|defs| files_under(defs, "def").unwrap_or_default()).collect();
    if game.text().contains("match") {
        files.extend(neighbours(game).chain(defs.iter().flat_map(|defs| games_beside(defs))));
    }
    let mut hasher = DefaultHasher::new();
    for path in files.iter().chain(&defs) {
        (path, path.metadata().ok().map(|file| (file.len(), file.modified().ok()))).hash(&mut hasher);
    }
    hasher.finish()
}

/// The file of a match's `(subgame "Name")`: beside the match, or among the games that go with the defines, or bundled.
pub(crate) fn find_subgame(name: &str, beside: &Source, settings: &Settings) -> Option<Source> {
    let is_named = |path: &Path| path.file_stem().is_some_and(|stem| stem == name) && is_game(path);
    let neighbour = || Source::read(neighbours(beside).find(|path| is_named(path))?).ok();
    let in_library = || {
        let defs = &settings.library_for(beside).ok()??.path;
        if !defs.is_dir() {
            return read_jar(defs, |entry| is_named(Path::new(entry))).ok()?.into_iter().next();
        }
        Source::read(games_beside(defs).find(|path| is_named(path))?).ok()
    };
    neighbour().or_else(in_library).or_else(|| Source::bundled(&name.to_lowercase().replace(' ', "-")))
}

/// The name and the file of every define that a game could call without declaring it, the preferred ones first.
pub(crate) fn outside_defines(game: &Source, settings: &Settings) -> Vec<(String, Source)> {
    let library = settings.library_for(game).ok().flatten();
    let libraries = library.as_deref().into_iter().chain([&*PRELUDE]);
    libraries
        .flat_map(|each| each.by_name.iter().map(|(name, &file)| (name.clone(), each.files[file].source.clone())))
        .collect()
}
