//! Where commands write. Nothing here panics on a closed pipe, as `println!` would.

use std::fmt;
use std::fs;
use std::io::{self, BufWriter, IsTerminal, Stdout, Write};
use std::path::{Path, PathBuf};

use indicatif::{ProgressBar, ProgressStyle};

use super::{Failure, Outcome};
use crate::source::{Diagnostics, Source};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub(super) enum Format {
    #[default]
    Text,
    Json,
    Csv,
}

#[derive(clap::Args)]
pub(super) struct FormatFlag {
    /// How to write the results
    #[arg(long, value_enum, default_value_t, display_order = 820)]
    pub(super) format: Format,
}

/// Standard output, for results.
pub(super) struct Out(BufWriter<Stdout>);

impl Out {
    pub(super) fn new() -> Out {
        Out(BufWriter::new(io::stdout()))
    }

    pub(super) fn text(&mut self, text: impl fmt::Display) -> Outcome {
        write!(self.0, "{text}")?;
        Ok(self.0.flush()?)
    }

    pub(super) fn line(&mut self, text: impl fmt::Display) -> Outcome {
        self.text(format_args!("{text}\n"))
    }

    /// One value on one line.
    pub(super) fn json(&mut self, value: &impl serde::Serialize) -> Outcome {
        serde_json::to_writer(&mut self.0, value).map_err(io::Error::from)?;
        self.line("")
    }

    pub(super) fn csv<T: AsRef<str>>(&mut self, cells: impl IntoIterator<Item = T>) -> Outcome {
        self.text(csv_row(cells))
    }
}

/// One row with its line break. Text that a spreadsheet would run as a formula gets a leading apostrophe.
pub(super) fn csv_row<T: AsRef<str>>(cells: impl IntoIterator<Item = T>) -> String {
    let inert = |cell: T| {
        let cell = cell.as_ref();
        let is_formula =
            cell.starts_with(['=', '+', '-', '@', '\t', '\r']) && cell != "-" && cell.parse::<f64>().is_err();
        if is_formula { format!("'{cell}") } else { cell.to_owned() }
    };
    let mut writer = csv::Writer::from_writer(Vec::new());
    writer.write_record(cells.into_iter().map(inert)).expect("writing to memory cannot fail");
    String::from_utf8_lossy(&writer.into_inner().unwrap_or_default()).into_owned()
}

/// A line for people, on standard error.
pub(super) fn note(text: impl fmt::Display) {
    writeln!(io::stderr(), "{text}").ok();
}

pub(super) fn diagnostics(diagnostics: &Diagnostics) {
    let colour = io::stderr().is_terminal() && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty());
    write!(io::stderr(), "{}", diagnostics.render(colour)).ok();
}

/// "1 error", "2 errors"
pub(super) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// A bar on standard error, shown only on a terminal and cleared when it is dropped.
pub(super) fn progress(steps: u64, what: &'static str) -> ProgressBar {
    let style = ProgressStyle::with_template("{prefix} {wide_bar} {pos}/{len}, {eta} left");
    let bar = ProgressBar::new(steps).with_prefix(what).with_finish(indicatif::ProgressFinish::AndClear);
    bar.with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
}

/// A count on standard error, for work whose length is not known.
pub(super) fn spinner(what: &'static str) -> ProgressBar {
    let style = ProgressStyle::with_template("{spinner} {prefix} {pos} {wide_msg}");
    let bar = ProgressBar::new_spinner().with_prefix(what).with_finish(indicatif::ProgressFinish::AndClear);
    bar.with_style(style.unwrap_or_else(|_| ProgressStyle::default_spinner()))
}

/// Fails before a long run, rather than after it, if its results would have nowhere to go.
pub(super) fn check_writable(path: &Path) -> Outcome {
    let fault = match path.parent() {
        _ if path.is_dir() => "it is a folder",
        Some(folder) if folder != Path::new("") && !folder.is_dir() => "its folder does not exist",
        _ => return Ok(()),
    };
    Err(Failure::Usage(format!("cannot write {}: {fault}", path.display())))
}

/// Writes a file whole or not at all, so that a failure never costs the user what was there.
pub(super) fn save(path: &Path, contents: impl AsRef<[u8]>) -> Outcome {
    let mut draft = Draft::new(path)?;
    draft.write(contents)?;
    draft.finish()
}

/// A file that is written bit by bit, and takes its place only when it is finished.
pub(super) struct Draft {
    path: PathBuf,
    file: BufWriter<fs::File>,
    /// Where it is meanwhile, and where it will go.
    route: Option<(tempfile::TempPath, PathBuf)>,
}

impl Draft {
    pub(super) fn new(path: &Path) -> Outcome<Draft> {
        let open = || {
            let existing = fs::metadata(path).ok();
            if existing.as_ref().is_some_and(|file| !file.is_file()) {
                // A pipe or a device, such as /dev/stdout, cannot be replaced.
                return Ok((fs::File::create(path)?, None));
            }
            if existing.as_ref().is_some_and(|file| file.permissions().readonly()) {
                return Err(io::Error::new(io::ErrorKind::PermissionDenied, "the file is read-only"));
            }
            let target = path.canonicalize().or_else(|_| std::path::absolute(path))?;
            let mut builder = tempfile::Builder::new();
            // The mode that a plain new file gets; the default is for the owner alone.
            #[cfg(unix)]
            builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
            let (file, meanwhile) = builder.tempfile_in(target.parent().unwrap_or(&target))?.into_parts();
            if let Some(existing) = existing {
                file.set_permissions(existing.permissions())?;
            }
            Ok((file, Some((meanwhile, target))))
        };
        let (file, route) = open().map_err(|error| unwritable(path, error))?;
        Ok(Draft { path: path.to_owned(), file: BufWriter::new(file), route })
    }

    pub(super) fn write(&mut self, bytes: impl AsRef<[u8]>) -> Outcome {
        self.file.write_all(bytes.as_ref()).map_err(|error| unwritable(&self.path, error))
    }

    pub(super) fn finish(self) -> Outcome {
        let Draft { path, mut file, route } = self;
        let settle = || {
            file.flush()?;
            let Some((meanwhile, target)) = route else { return Ok(()) };
            file.get_ref().sync_all()?;
            drop(file);
            meanwhile.persist(target).map_err(io::Error::from)
        };
        settle().map_err(|error| unwritable(&path, error))
    }
}

/// A slip on the command line must not cost the author their game.
pub(super) fn refuse_to_replace(path: &Path, source: &Source) -> Outcome {
    match (path.canonicalize(), source.path().map(Path::canonicalize)) {
        (Ok(out), Some(Ok(game))) if out == game => {
            Err(Failure::Usage(format!("{} is the game itself", path.display())))
        }
        _ => Ok(()),
    }
}

fn unwritable(path: &Path, error: io::Error) -> Failure {
    match error.kind() {
        io::ErrorKind::BrokenPipe => Failure::Output(error),
        io::ErrorKind::NotFound => {
            Failure::Usage(format!("cannot write {}: its folder does not exist", path.display()))
        }
        _ => Failure::Usage(format!("cannot write {}: {error}", path.display())),
    }
}

/// The same for two spellings of one file, whether or not it exists yet.
pub(super) fn resolved(path: &Path) -> PathBuf {
    let in_folder = || {
        let whole = std::path::absolute(path).ok()?;
        Some(whole.parent()?.canonicalize().ok()?.join(whole.file_name()?))
    };
    path.canonicalize().ok().or_else(in_folder).unwrap_or_else(|| path.to_owned())
}
