//! `gdc check`

use std::path::{Path, PathBuf};

use rayon::prelude::*;
use serde_json::json;

use super::input::{self, GameFlags};
use super::output::{self, Format, FormatFlag, Out, counted};
use super::{Failure, Outcome};
use crate::expand::Settings;
use crate::source::{Diagnostics, Severity};

/// Report the errors and likely mistakes in games
#[derive(clap::Args)]
pub(super) struct Args {
    /// Games, or folders to search for them
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,

    #[command(flatten)]
    flags: GameFlags,

    #[command(flatten)]
    format: FormatFlag,
}

impl Args {
    pub(super) fn run(self) -> Outcome {
        let (settings, games) = (self.flags.settings()?, input::games_in(&self.paths)?);
        let mut out = Out::new();
        if self.format.format == Format::Csv {
            out.csv(["path", "severity", "code", "line", "column", "message"])?;
        }
        let (mut status, mut failed, mut warnings) = (0, 0, 0);
        // In batches, so that results appear as they come and stay in order.
        for batch in games.chunks(64) {
            let results: Vec<_> = batch.par_iter().map(|game| self.check(game, &settings)).collect();
            for (game, result) in batch.iter().zip(results) {
                let diagnostics = match result {
                    Ok(diagnostics) => diagnostics,
                    Err(failure) => {
                        status = status.max(failure.show());
                        failed += 1;
                        continue;
                    }
                };
                status = status.max(u8::from(diagnostics.has_errors()));
                failed += usize::from(diagnostics.has_errors());
                warnings += diagnostics.messages().iter().filter(|each| each.severity == Severity::Warning).count();
                self.print(&mut out, &game.to_string_lossy(), &diagnostics)?;
            }
        }
        if self.format.format == Format::Text {
            let errors = if failed == 0 { "no errors".to_owned() } else { format!("{failed} with errors") };
            out.line(format_args!(
                "Checked {}: {errors}, {}",
                counted(games.len(), "game"),
                counted(warnings, "warning")
            ))?;
        }
        if status == 0 { Ok(()) } else { Err(Failure::Shown(status)) }
    }

    fn check(&self, game: &Path, settings: &Settings) -> Outcome<Diagnostics> {
        Ok(crate::lint::check(&input::read(game)?, settings))
    }

    fn print(&self, out: &mut Out, path: &str, diagnostics: &Diagnostics) -> Outcome {
        match self.format.format {
            Format::Text => output::diagnostics(diagnostics),
            Format::Json => {
                out.json(
                    &json!({ "path": path, "ok": !diagnostics.has_errors(), "diagnostics": diagnostics.messages() }),
                )?;
            }
            Format::Csv => {
                for each in diagnostics.messages() {
                    let severity = if each.severity == Severity::Error { "error" } else { "warning" };
                    let (line, column) = (each.line.to_string(), each.column.to_string());
                    out.csv([path, severity, each.code.id(), &line, &column, &each.message])?;
                }
            }
        }
        Ok(())
    }
}
