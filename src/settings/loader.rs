//! Finds defines and subgames on disk, in a folder or a jar, for a compiler that does no I/O itself.

use std::collections::{HashMap, HashSet};
use std::fs::File;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{self, BufReader};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use gdc_source::SourceFile;

use super::Settings;
use crate::bundled;
use crate::expand::{Library, Loader};
use crate::walk::{files_under, is_apple_double};

/// The defines that have been read, by their folder or jar. Clones share them.
#[derive(Clone, Debug, Default)]
pub(super) struct Libraries(Arc<Mutex<HashMap<PathBuf, Arc<Library>>>>);

impl Libraries {
    fn at(&self, path: PathBuf) -> Result<Arc<Library>, String> {
        let mut libraries = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(library) = libraries.get(&path) {
            return Ok(Arc::clone(library));
        }
        let unreadable = |error| format!("cannot read the defines in {}: {error}", path.display());
        let library = Arc::new(Library::new(
            path.display().to_string(),
            read_defines(&path).map_err(unreadable)?,
        ));
        libraries.insert(path, Arc::clone(&library));
        Ok(library)
    }
}

impl Loader for Settings {
    fn defines(&self, game: &SourceFile) -> Result<Option<Arc<Library>>, String> {
        if let Some(carried) = &self.carried {
            return Ok(carried.defines.clone());
        }
        self.defs_for(game)
            .map(|path| self.libraries.at(path))
            .transpose()
    }

    /// Beside the match, or among the games that go with the defines, or bundled.
    fn subgame(&self, name: &str, of_match: &SourceFile) -> Option<SourceFile> {
        let is_named =
            |path: &Path| path.file_stem().is_some_and(|stem| stem == name) && is_game(path);
        let neighbour = || SourceFile::read(neighbours(of_match).find(|path| is_named(path))?).ok();
        let in_library = || library_game(&self.defs_for(of_match)?, name);
        (self.carried.as_ref().and_then(|it| it.subgame(name)))
            .or_else(neighbour)
            .or_else(in_library)
            .or_else(|| bundled::game(&name.to_lowercase().replace(' ', "-")))
    }
}

impl Settings {
    /// The game of this name among those that go with the defines, such as `Oware` in `Ludii.jar`, or else a bundled one.
    pub fn game_named(&self, name: &str) -> Option<crate::Source> {
        self.subgame(name, &SourceFile::new("", "")).map(Into::into)
    }

    /// The game of this name among those that go with [`Self::defs`]. It has no path, so nothing rewrites it.
    pub(crate) fn library_game(&self, name: &str) -> Option<crate::Source> {
        let file = library_game(self.defs.as_ref()?, name)?;
        Some(crate::Source::new(file.name(), file.text()))
    }

    /// The name of each of those.
    pub(crate) fn library_names(&self) -> impl Iterator<Item = String> {
        let paths = self.defs.iter().flat_map(|defs| library_paths(defs));
        paths.filter_map(|path| Some(folder_and_name(&path)?.1))
    }

    /// Each that can be read, with its folder and its name.
    pub(crate) fn library_games(&self) -> Vec<(String, String, crate::Source)> {
        let Some(defs) = &self.defs else {
            return Vec::new();
        };
        let (mut read, mut names) = (library_reader(defs), HashSet::new());
        let game = |path: PathBuf| {
            let (folder, name) = folder_and_name(&path)?;
            let file = names.insert(name.clone()).then(|| read(&path))??;
            Some((folder, name, file.into()))
        };
        library_paths(defs).into_iter().filter_map(game).collect()
    }

    /// Reads the defines now, to learn whether they can be read.
    pub fn read_defs(&self) -> Result<(), String> {
        self.defs
            .clone()
            .map_or(Ok(()), |path| self.libraries.at(path).map(drop))
    }

    /// Makes the next compilation read the defines afresh.
    pub(crate) fn forget_defs(&mut self) {
        self.libraries = Libraries::default();
    }

    /// Changes whenever a file is saved, added or removed that the game could take a define or a subgame from.
    pub(crate) fn stamp(&self, game: &SourceFile) -> u64 {
        let defs = self.defs_for(game);
        let mut files: Vec<PathBuf> = defs
            .iter()
            .flat_map(|defs| files_under(defs, "def").unwrap_or_default())
            .collect();
        if game.text().contains("match") {
            files.extend(neighbours(game).chain(defs.iter().flat_map(|defs| games_beside(defs))));
        }
        let mut hasher = DefaultHasher::new();
        for path in files.iter().chain(&defs) {
            (
                path,
                path.metadata()
                    .ok()
                    .map(|file| (file.len(), file.modified().ok())),
            )
                .hash(&mut hasher);
        }
        hasher.finish()
    }

    /// Where a game's defines are, if it has any.
    fn defs_for(&self, game: &SourceFile) -> Option<PathBuf> {
        self.defs.clone().or_else(|| defs_beside(game.path()?))
    }
}

fn defs_beside(game: &Path) -> Option<PathBuf> {
    let game = game.canonicalize().ok()?;
    game.ancestors()
        .filter(|folder| folder.ends_with("lud"))
        .map(|lud| lud.with_file_name("def"))
        .find(|def| def.is_dir())
}

fn read_defines(path: &Path) -> io::Result<Vec<SourceFile>> {
    if path.is_dir() {
        return files_under(path, "def")?
            .iter()
            .map(SourceFile::read)
            .collect();
    }
    read_jar(path, |entry| {
        entry.ends_with(".def") && entry.split('/').any(|part| part == "def")
    })
}

type Jar = zip::ZipArchive<BufReader<File>>;

fn open_jar(path: &Path) -> io::Result<Jar> {
    Jar::new(BufReader::new(File::open(path)?)).map_err(|error| {
        io::Error::new(
            io::ErrorKind::InvalidData,
            format!("it is no folder or jar ({error})"),
        )
    })
}

fn read_entry(path: &Path, jar: &mut Jar, name: &str) -> io::Result<SourceFile> {
    SourceFile::from_reader(format!("{}!{name}", path.display()), jar.by_name(name)?)
}

fn read_jar(path: &Path, wanted: impl Fn(&str) -> bool) -> io::Result<Vec<SourceFile>> {
    let mut jar = open_jar(path)?;
    let wanted = |name: &str| wanted(name) && !is_apple_double(Path::new(name));
    let mut names: Vec<String> = jar
        .file_names()
        .flatten()
        .filter(|name| wanted(name))
        .map(String::from)
        .collect();
    names.sort();
    names
        .iter()
        .map(|name| read_entry(path, &mut jar, name))
        .collect()
}

/// Ludii's jar also holds drafts and tests, some of which share their names with its games.
const DRAFTS: [&str; 5] = ["wip", "wishlist", "WishlistDLP", "test", "bad"];

/// The games that go with some defines, as files or as entries of the jar. The drafts come last.
fn library_paths(defs: &Path) -> Vec<PathBuf> {
    let entries = || {
        let jar = open_jar(defs).ok()?;
        Some(
            jar.file_names()
                .flatten()
                .map(|name| PathBuf::from(&*name))
                .collect(),
        )
    };
    let mut paths: Vec<PathBuf> = match defs.is_dir() {
        true => games_beside(defs).collect(),
        false => entries().unwrap_or_default(),
    };
    paths.retain(|path| is_game(path) && !is_apple_double(path));
    paths.sort_by_cached_key(|path| {
        let (folder, _) = folder_and_name(path).unwrap_or_default();
        (
            DRAFTS
                .iter()
                .any(|draft| folder.split('/').next() == Some(draft)),
            path.clone(),
        )
    });
    paths
}

/// The folder is that under `lud`.
fn folder_and_name(path: &Path) -> Option<(String, String)> {
    let upwards = path
        .parent()?
        .iter()
        .rev()
        .take_while(|part| *part != "lud");
    let mut parts: Vec<_> = upwards.map(|part| part.to_string_lossy()).collect();
    parts.reverse();
    Some((parts.join("/"), path.file_stem()?.to_str()?.to_owned()))
}

fn library_game(defs: &Path, name: &str) -> Option<SourceFile> {
    let is_named = |path: &PathBuf| path.file_stem().is_some_and(|stem| stem == name);
    let path = library_paths(defs).into_iter().find(is_named)?;
    library_reader(defs)(&path)
}

/// Reads any of [`library_paths`].
fn library_reader(defs: &Path) -> impl FnMut(&Path) -> Option<SourceFile> {
    let mut jar = defs.is_file().then(|| open_jar(defs).ok()).flatten();
    move |path| match &mut jar {
        Some(jar) => read_entry(defs, jar, path.to_str()?).ok(),
        None => SourceFile::read(path).ok(),
    }
}

fn is_game(path: &Path) -> bool {
    path.extension()
        .is_some_and(|extension| extension.eq_ignore_ascii_case("lud"))
}

/// The games in the same folder as this one.
fn neighbours(game: &SourceFile) -> impl Iterator<Item = PathBuf> {
    let folder = game
        .path()
        .and_then(|path| std::path::absolute(path).ok()?.parent()?.read_dir().ok());
    folder
        .into_iter()
        .flatten()
        .flatten()
        .map(|entry| entry.path())
        .filter(|path| is_game(path))
}

/// The games that go with a folder of defines.
fn games_beside(defs: &Path) -> impl Iterator<Item = PathBuf> {
    let folders = defs
        .canonicalize()
        .ok()
        .map(|defs| defs.with_file_name("lud"))
        .into_iter()
        .chain([defs.join("lud")]);
    folders.flat_map(|folder| files_under(&folder, "lud").unwrap_or_default())
}
