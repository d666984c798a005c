//! `gdc check`

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use serde_json::json;

use super::input::{self, GameFlags};
use super::output::{self, Format, FormatFlag, Out, counted};
use super::{Failure, Outcome};
use crate::expand::Settings;
use crate::lint;
use crate::source::{Diagnostics, Message, Severity, Source};

/// Report the errors and likely mistakes in games
#[derive(clap::Args)]
pub(super) struct Args {
    /// Games, or folders to search for them
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,

    /// Also check every ruleset, and every item of every option
    #[arg(long)]
    all_options: bool,

    /// Make the fixes that are certain, in place
    #[arg(long)]
    fix: bool,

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
                let found = match result {
                    Ok(found) => found,
                    Err(failure) => {
                        status = status.max(failure.show());
                        failed += 1;
                        continue;
                    }
                };
                let messages: Vec<_> = found.iter().flat_map(Diagnostics::messages).collect();
                let has_errors = found.iter().any(Diagnostics::has_errors);
                status = status.max(u8::from(has_errors));
                failed += usize::from(has_errors);
                warnings += messages.iter().filter(|each| each.severity == Severity::Warning).count();
                let path = game.to_string_lossy();
                match self.format.format {
                    Format::Text => found.iter().for_each(output::diagnostics),
                    Format::Json => out.json(&json!({ "path": path, "ok": !has_errors, "diagnostics": messages }))?,
                    Format::Csv => messages.iter().try_for_each(|message| row(&mut out, &path, message))?,
                }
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

    /// What each variant of a game adds to those before it.
    fn check(&self, game: &Path, settings: &Settings) -> Outcome<Vec<Diagnostics>> {
        let mut source = input::read(game)?;
        if self.fix {
            source = fix(&source, settings)?;
        }
        let mut seen = HashSet::new();
        let mut found = vec![source.check(settings).without_repeats(&mut seen)];
        for (flag, variant) in self.all_options.then(|| lint::variants(&source, settings)).into_iter().flatten() {
            found.push(source.check(&variant).without_repeats(&mut seen).with_hint(&format!("this shows with {flag}")));
        }
        Ok(found)
    }
}

/// Saves the game with its certain fixes made, and gives it as it then stands.
fn fix(source: &Source, settings: &Settings) -> Outcome<Source> {
    let Some(path) = source.path() else {
        return Err(Failure::Usage(format!("--fix changes a file in place, and `{}` is not one", source.name())));
    };
    let (fixed, count) = lint::fixed(source, settings);
    if count > 0 {
        output::save(path, source.as_saved(fixed.text()))?;
        output::note(format_args!("Fixed {} in {}", counted(count, "mistake"), path.display()));
    }
    Ok(fixed)
}

fn row(out: &mut Out, path: &str, message: &Message) -> Outcome {
    let severity = if message.severity == Severity::Error { "error" } else { "warning" };
    let (line, column) = (message.line.to_string(), message.column.to_string());
    out.csv([path, severity, message.code.id(), &line, &column, &message.message])
}
