//! `gdc check`

use std::collections::HashSet;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};

use gdc_engine::Trial;
use gdc_source::{Diagnostics, Message, Severity};
use rayon::prelude::*;
use serde_json::json;

use super::files::{Files, Kind};
use super::input::{self, GameFlags};
use super::output::{self, Format, FormatFlag, Out, counted};
use super::{Failure, Outcome, rewrite, speed, trials};
use crate::{Game, Settings, Source, lint};

/// Report the errors and likely mistakes in games
#[derive(clap::Args)]
pub(super) struct Args {
    /// Games, or folders to search for them
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,

    /// Also check every ruleset, and every item of every option
    #[arg(long)]
    all_options: bool,

    /// Also say which rules run set-wise, and what keeps the others from it
    #[arg(long)]
    explain_speed: bool,

    /// Make the fixes that cannot change the meaning, in place
    #[arg(long)]
    fix: bool,

    /// Also play this many random games, and report faults and rules that never come into play
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    play: Option<u64>,

    /// The seed for --play
    #[arg(long, default_value_t = 0, value_name = "N")]
    seed: u64,

    /// Save the trials behind what --play finds in this folder, for `gdc replay`
    #[arg(long, value_name = "DIR", requires = "play")]
    out: Option<PathBuf>,

    #[command(flatten)]
    flags: GameFlags,

    #[command(flatten)]
    format: FormatFlag,
}

impl Args {
    pub(super) fn run(self) -> Outcome {
        let (settings, games) = (self.flags.settings()?, input::games_in(&self.paths)?);
        if let Some(folder) = self
            .out
            .as_ref()
            .filter(|folder| folder.exists() && !folder.is_dir())
        {
            return Err(Failure::Usage(format!(
                "--out takes a folder, and {} is a file",
                folder.display()
            )));
        }
        let (files, mut out) = (Files::for_games(&games, &settings), Out::new());
        if self.format.format == Format::Csv {
            out.csv(["path", "severity", "code", "line", "column", "message"])?;
        }
        let (mut status, mut failed, mut warnings) = (0, 0, 0);
        // In batches, so that results appear as they come and stay in order.
        for batch in games.chunks(64) {
            let results: Vec<_> = batch
                .par_iter()
                .map(|game| self.check(game, &settings, &files))
                .collect();
            for (game, result) in batch.iter().zip(results) {
                let (found, compiled) = match result {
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
                warnings += messages
                    .iter()
                    .filter(|each| each.severity == Severity::Warning)
                    .count();
                let path = game.to_string_lossy();
                match self.format.format {
                    Format::Text => {
                        found.iter().for_each(output::diagnostics);
                        compiled
                            .iter()
                            .try_for_each(|game| speed::print(&mut out, &path, game))?;
                    }
                    Format::Json => {
                        let mut report =
                            json!({ "path": path, "ok": !has_errors, "diagnostics": messages });
                        if let Some(game) = &compiled {
                            report["speed"] = speed::as_json(game);
                        }
                        out.json(&report)?;
                    }
                    Format::Csv => messages
                        .iter()
                        .try_for_each(|message| row(&mut out, &path, message))?,
                }
            }
        }
        if self.format.format == Format::Text {
            let errors = if failed == 0 {
                "no errors".to_owned()
            } else {
                format!("{failed} with errors")
            };
            out.line(format_args!(
                "Checked {}: {errors}, {}",
                counted(games.len(), "game"),
                counted(warnings, "warning")
            ))?;
        }
        if status == 0 {
            Ok(())
        } else {
            Err(Failure::Shown(status))
        }
    }

    /// What each variant of a game adds to those before it, and the game if its speed is to be explained.
    fn check(
        &self,
        game: &Path,
        settings: &Settings,
        files: &Files,
    ) -> Outcome<(Vec<Diagnostics>, Option<Game>)> {
        let mut source = input::read(game, settings)?;
        if self.fix && !source.is_gdl() {
            source = fix(&source, settings)?;
        }
        let others = self
            .all_options
            .then(|| source.variants(settings))
            .into_iter()
            .flatten();
        let (mut seen, mut found) = (HashSet::new(), Vec::new());
        for (flag, variant) in [(None, settings.clone())]
            .into_iter()
            .chain(others.map(|(flag, other)| (Some(flag), other)))
        {
            let checked = source.check(&variant);
            let playouts = self.play.filter(|_| !checked.has_errors());
            let mut news = vec![checked.without_repeats(&mut seen)];
            if let Some(finding) =
                playouts.and_then(|playouts| lint::play(&source, &variant, playouts, self.seed))
            {
                let played = finding.diagnostics.without_repeats(&mut seen);
                if !played.is_empty() {
                    news.push(played.with_hint(&self.keep(
                        &finding.trial,
                        &source,
                        &variant,
                        files,
                    )?));
                }
            }
            found.extend(news.into_iter().map(|each| match &flag {
                Some(flag) => each.with_hint(&format!("this shows with {flag}")),
                None => each,
            }));
        }
        Ok((
            found,
            self.explain_speed
                .then(|| Game::compile(&source, settings).ok())
                .flatten(),
        ))
    }

    /// Saves a trial if there is a folder for it, and says how to see it.
    fn keep(
        &self,
        trial: &Trial,
        source: &Source,
        settings: &Settings,
        files: &Files,
    ) -> Outcome<String> {
        let Some(folder) = &self.out else {
            return Ok("add `--out DIR` to save a trial that shows this".to_owned());
        };
        std::fs::create_dir_all(folder).map_err(|error| {
            Failure::Usage(format!("cannot create {}: {error}", folder.display()))
        })?;
        // Games in different folders may share a name, and one game has many variants.
        let mut hasher = DefaultHasher::new();
        (source.name(), &settings.options, &settings.ruleset).hash(&mut hasher);
        let stem = Path::new(source.name())
            .file_stem()
            .unwrap_or_default()
            .to_string_lossy();
        let path = folder.join(format!("{stem}-{:08x}.json", hasher.finish() as u32));
        let mut file =
            trials::Writer::new(&files.clone().claim(&path, Kind::Json)?, source, settings)?;
        file.add(trial)?;
        file.finish()?;
        Ok(format!("`gdc replay \"{}\"` shows it", path.display()))
    }
}

/// Saves the game with its certain fixes made, and gives it as it then stands.
fn fix(source: &Source, settings: &Settings) -> Outcome<Source> {
    let Some(path) = source.path() else {
        return Err(Failure::Usage(format!(
            "--fix changes a file in place, and `{}` is not one",
            source.name()
        )));
    };
    let (fixed, count) = lint::fixed(source, settings);
    if count > 0 {
        rewrite::save(source, fixed.text())?;
        output::note(format_args!(
            "Fixed {} in {}",
            counted(count, "mistake"),
            path.display()
        ));
    }
    Ok(fixed)
}

fn row(out: &mut Out, path: &str, message: &Message) -> Outcome {
    let severity = if message.severity == Severity::Error {
        "error"
    } else {
        "warning"
    };
    let (line, column) = (message.line.to_string(), message.column.to_string());
    out.csv([
        path,
        severity,
        message.code.id(),
        &line,
        &column,
        &message.message,
    ])
}
