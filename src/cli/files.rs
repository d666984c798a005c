//! The one way that a command writes a file.
//!
//! Before any work, a command tells [`Files`] what it reads and claims each path that it will write. Only a claim gives
//! a [`Target`], and a target is written whole or not at all.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use atomic_write_file::AtomicWriteFile;
use gdc_agents::Strategy;
use same_file::{Handle, is_same_file};

use super::commit::commit;
use super::{Failure, Outcome};
use crate::{Settings, Source};

/// What a file will hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Game,
    Html,
    Svg,
    Dot,
    Json,
    Checkpoint,
    Csv,
    Newick,
    Nexus,
    Phylip,
    LudiiTrial,
    Tests,
}

impl Kind {
    /// Its name in messages, and its extensions, the usual one first.
    fn names(self) -> (&'static str, &'static [&'static str]) {
        match self {
            Kind::Game => ("a game", &["lud"]),
            Kind::Tests => ("rule tests", &["test"]),
            Kind::Html => ("an HTML page", &["html", "htm"]),
            Kind::Svg => ("SVG", &["svg"]),
            Kind::Dot => ("a DOT graph", &["dot", "gv"]),
            Kind::Json => ("JSON", &["json"]),
            Kind::Checkpoint => ("a checkpoint", &["checkpoint", "ckpt", "json"]),
            Kind::Csv => ("CSV", &["csv"]),
            Kind::Newick => ("a Newick tree", &["nwk", "newick"]),
            Kind::Nexus => ("a NEXUS tree", &["nex", "nexus"]),
            Kind::Phylip => ("a PHYLIP matrix", &["phy", "phylip"]),
            Kind::LudiiTrial => ("a trial for Ludii", &["trl", "txt"]),
        }
    }

    /// Whether the path has one of its extensions.
    pub(super) fn fits(self, path: &Path) -> bool {
        has_extension(path, self.names().1)
    }
}

fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|found| {
        extensions
            .iter()
            .any(|each| found.eq_ignore_ascii_case(each))
    })
}

/// What one command reads and writes.
#[derive(Clone, Default)]
pub(super) struct Files {
    /// Each with what it is to the command.
    inputs: Vec<(PathBuf, &'static str)>,
    outputs: Vec<PathBuf>,
}

impl Files {
    /// For a command that compiles these games. Their subgames and defines are descriptions, which are never replaced.
    pub(super) fn for_games(
        games: impl IntoIterator<Item = impl AsRef<Path>>,
        settings: &Settings,
    ) -> Files {
        Files::default()
            .reading("the game itself", games)
            .reading("the library of defines", &settings.defs)
    }

    /// Adds the models that these agents play by.
    pub(super) fn with_agents<'a>(self, agents: impl IntoIterator<Item = &'a Strategy>) -> Files {
        self.reading(
            "the model of an agent",
            agents.into_iter().filter_map(Strategy::model_path),
        )
    }

    /// Adds inputs. `role` reads on from "it is".
    pub(super) fn reading(
        mut self,
        role: &'static str,
        paths: impl IntoIterator<Item = impl AsRef<Path>>,
    ) -> Files {
        self.inputs.extend(
            paths
                .into_iter()
                .map(|path| (path.as_ref().to_owned(), role)),
        );
        self
    }

    /// Takes a path for an output, unless writing there would fail, mislead or lose something.
    pub(super) fn claim(&mut self, path: &Path, kind: Kind) -> Outcome<Target> {
        let target = Target::at(path).map_err(|error| unwritable(path, error))?;
        self.vet(&target, kind)
            .map_err(|error| unwritable(path, error))?;
        self.outputs.push(target.place.clone());
        Ok(target)
    }

    /// The same for a flag that may be absent.
    pub(super) fn claim_if(&mut self, path: Option<&Path>, kind: Kind) -> Outcome<Option<Target>> {
        path.map(|path| self.claim(path, kind)).transpose()
    }

    fn vet(&self, target: &Target, kind: Kind) -> io::Result<()> {
        let Target {
            path, place, route, ..
        } = target;
        if place != Path::new("/dev/null")
            && self.outputs.iter().any(|other| is_same_place(other, place))
        {
            return Err(io::Error::other("it is named for two different files"));
        }
        if *route != Route::Replace {
            return Ok(());
        }
        if let Some((_, role)) = self
            .inputs
            .iter()
            .find(|(input, _)| is_same_regular_file(input, place))
        {
            return Err(io::Error::other(format!("it is {role}")));
        }
        target.spare_description()?;
        if is_standard_output(place) {
            return Err(io::Error::other("standard output goes there too"));
        }
        // A link may lead to a name that says something else.
        let misnamed = [path, place]
            .into_iter()
            .find(|name| name.extension().is_some() && !kind.fits(name));
        if let Some(extension) = misnamed.and_then(|name| name.extension()) {
            let (what, extensions) = kind.names();
            return Err(io::Error::other(format!(
                "it would hold {what}, so its name should not end in .{}; use .{}",
                extension.display(),
                extensions.join(" or .")
            )));
        }
        // A trial opening finds out now, and not after a long run, whether the folder takes files.
        target.sink().map(drop)
    }
}

/// Only regular files are compared, since opening a pipe could wait for ever.
fn is_same_regular_file(a: &Path, b: &Path) -> bool {
    b.is_file() && a.is_file() && is_same_file(a, b).unwrap_or(false)
}

fn is_same_place(a: &Path, b: &Path) -> bool {
    let ignores_case = cfg!(any(windows, target_os = "macos"));
    a == b || ignores_case && a.as_os_str().eq_ignore_ascii_case(b) || is_same_regular_file(a, b)
}

fn is_standard_output(path: &Path) -> bool {
    path.is_file()
        && Handle::stdout().is_ok_and(|out| Handle::from_path(path).is_ok_and(|file| file == out))
}

/// Whether a text declares a game or a define, however many mistakes it has.
fn is_description(text: &str) -> bool {
    text.match_indices('(').any(|(at, _)| {
        let head = text[at + 1..].trim_start();
        let Some(rest) = ["game", "match", "define"]
            .iter()
            .find_map(|word| head.strip_prefix(word))
        else {
            return false;
        };
        let opens_line = || {
            matches!(
                text[..at].trim_end_matches([' ', '\t']).chars().next_back(),
                None | Some('\n')
            )
        };
        rest.trim_start().starts_with('"') || rest.starts_with(char::is_whitespace) && opens_line()
    })
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Route {
    /// A regular file, which a finished draft takes the place of.
    Replace,
    /// A pipe or a device, or a file that the shell has opened.
    Append,
    StandardOutput,
}

/// A path that a command may write.
#[derive(Clone)]
pub(super) struct Target {
    /// As the user wrote it.
    path: PathBuf,
    /// With every link followed.
    place: PathBuf,
    route: Route,
    replaces_description: bool,
}

impl Target {
    /// A game's own file, which only `fmt` and `check --fix` write.
    pub(super) fn in_place(game: &Path) -> Outcome<Target> {
        let target = Target::at(game).map_err(|error| unwritable(game, error))?;
        Ok(Target {
            replaces_description: true,
            ..target
        })
    }

    fn at(path: &Path) -> io::Result<Target> {
        let is_descriptor = ["/dev/stderr", "/dev/fd", "/proc/self/fd"]
            .iter()
            .any(|prefix| path.starts_with(prefix));
        let route = match fs::metadata(path) {
            _ if path == Path::new("/dev/stdout") || is_descriptor && is_standard_output(path) => {
                Route::StandardOutput
            }
            Ok(found) if found.is_dir() => return Err(io::Error::other("it is a folder")),
            Ok(found) if is_descriptor || !found.is_file() => Route::Append,
            Err(error) if error.kind() != io::ErrorKind::NotFound => return Err(error),
            _ => Route::Replace,
        };
        let place = if route == Route::Replace {
            resolved(path)?
        } else {
            path.to_owned()
        };
        Ok(Target {
            path: path.to_owned(),
            place,
            route,
            replaces_description: false,
        })
    }

    pub(super) fn path(&self) -> &Path {
        &self.path
    }

    /// Whether it is a file on disk, and not a pipe or a device.
    pub(super) fn is_file(&self) -> bool {
        self.route == Route::Replace
    }

    pub(super) fn save(&self, contents: impl AsRef<[u8]>) -> Outcome {
        let mut draft = self.draft()?;
        draft.write(contents)?;
        draft.finish()
    }

    /// For contents that are written bit by bit.
    pub(super) fn draft(&self) -> Outcome<Draft> {
        let sink = self.sink().map_err(|error| unwritable(&self.path, error))?;
        Ok(Draft {
            target: self.clone(),
            sink,
        })
    }

    fn sink(&self) -> io::Result<Sink> {
        let stream = |stream: Box<dyn Write + Send>| Sink::Stream(BufWriter::new(stream));
        Ok(match self.route {
            Route::StandardOutput => stream(Box::new(io::stdout())),
            Route::Append => stream(Box::new(File::options().append(true).open(&self.place)?)),
            Route::Replace
                if fs::metadata(&self.place).is_ok_and(|file| file.permissions().readonly()) =>
            {
                return Err(io::Error::new(
                    io::ErrorKind::PermissionDenied,
                    "the file is read-only",
                ));
            }
            Route::Replace => Sink::File(BufWriter::new(AtomicWriteFile::open(&self.place)?)),
        })
    }

    fn spare_description(&self) -> io::Result<()> {
        let is_named_so = [&self.path, &self.place]
            .iter()
            .any(|name| has_extension(name, &["lud", "def", "kif", "gdl"]));
        let reads_so =
            || Source::read(&self.place).is_ok_and(|source| is_description(source.text()));
        if !self.replaces_description && self.place.is_file() && (is_named_so || reads_so()) {
            return Err(io::Error::other(
                "it exists already, and is a game description; choose another name",
            ));
        }
        Ok(())
    }
}

/// The same for any two spellings of one file, whether or not it exists yet.
fn resolved(path: &Path) -> io::Result<PathBuf> {
    let mut path = std::path::absolute(path)?;
    // The caller has ruled out a circle of links.
    while let Ok(next) = path.read_link() {
        path = path.with_file_name(next);
    }
    match (path.parent(), path.file_name()) {
        (Some(folder), Some(name))
            if !path.to_string_lossy().ends_with(std::path::is_separator) =>
        {
            Ok(folder.canonicalize()?.join(name))
        }
        _ => Err(io::Error::other("it names a folder")),
    }
}

enum Sink {
    /// It has no name until it is committed, so no signal can leave it behind.
    File(BufWriter<AtomicWriteFile>),
    Stream(BufWriter<Box<dyn Write + Send>>),
}

/// A file that takes its place only when it is finished.
pub(super) struct Draft {
    target: Target,
    sink: Sink,
}

impl Draft {
    pub(super) fn write(&mut self, bytes: impl AsRef<[u8]>) -> Outcome {
        let written = match &mut self.sink {
            Sink::File(file) => file.write_all(bytes.as_ref()),
            Sink::Stream(stream) => stream.write_all(bytes.as_ref()),
        };
        written.map_err(|error| unwritable(&self.target.path, error))
    }

    pub(super) fn finish(self) -> Outcome {
        let finished = match self.sink {
            // The author may have saved a game there while the command ran.
            Sink::File(file) => self
                .target
                .spare_description()
                .and_then(|()| commit(file.into_inner()?)),
            Sink::Stream(mut stream) => stream.flush(),
        };
        finished.map_err(|error| unwritable(&self.target.path, error))
    }
}

fn unwritable(path: &Path, error: io::Error) -> Failure {
    let why = match error.kind() {
        io::ErrorKind::BrokenPipe => return Failure::Output(error),
        io::ErrorKind::NotFound => "its folder does not exist".to_owned(),
        _ => error.to_string(),
    };
    Failure::Usage(format!("cannot write {}: {why}", path.display()))
}
