//! `gdc fmt`

use std::path::{Path, PathBuf};

use gdc_source::printable;

use super::output::Out;
use super::{Failure, Outcome, input, rewrite};

/// Lay out .lud files in place, keeping their comments and line breaks
#[derive(clap::Args)]
pub(super) struct Args {
    /// Files, or folders to search for them. Standard input (-) and bundled games go to standard output
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,

    /// Change nothing: list the files that would change, and fail if there are any
    #[arg(long)]
    check: bool,
}

impl Args {
    pub(super) fn run(self) -> Outcome {
        let mut status = 0;
        for game in input::files_in(&self.paths, &["lud"])? {
            match self.format(&game) {
                Err(Failure::Output(error)) => return Err(Failure::Output(error)),
                outcome => status = status.max(outcome.map_or_else(Failure::show, |()| 0)),
            }
        }
        if status == 0 {
            Ok(())
        } else {
            Err(Failure::Shown(status))
        }
    }

    fn format(&self, game: &Path) -> Outcome {
        let source = input::read(game, &crate::Settings::new())?;
        let text = source.format()?;
        match source.path() {
            None if !self.check => rewrite::save(&source, &text),
            _ if text == source.text() => Ok(()),
            Some(_) if !self.check => rewrite::save(&source, &text),
            _ => Out::new()
                .line(printable(&game.to_string_lossy()))
                .and(Err(Failure::Shown(1))),
        }
    }
}
