//! `gdc concepts`

use std::path::PathBuf;

use gdc_source::printable;
use rayon::prelude::*;
use serde_json::{Map, json};

use super::input::{self, GameFlags};
use super::output::{self, Format, FormatFlag, Out};
use super::{Failure, Outcome};
use crate::{Game, Settings};

/// List what games are about, in Ludii's vocabulary of concepts
#[derive(clap::Args)]
pub(super) struct Args {
    /// Games, or folders to search for them
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Give a row for each game and a column for each concept, with numbers and figures from random play
    #[arg(long)]
    table: bool,
    /// The most random games for each row; with 0, the table has only what the rules tell
    #[arg(long, default_value_t = 100, value_name = "N", requires = "table", value_parser = clap::value_parser!(u32).range(..=10_000))]
    trials: u32,
    /// The seed of those games
    #[arg(long, default_value_t = 0, value_name = "N", requires = "table")]
    seed: u64,

    #[command(flatten)]
    flags: GameFlags,

    #[command(flatten)]
    format: FormatFlag,
}

impl Args {
    pub(super) fn run(self) -> Outcome {
        let (settings, games) = (self.flags.settings()?, input::games_in(&self.paths)?);
        if self.table {
            return self.tabulate(&games, &settings);
        }
        let (mut out, mut status) = (Out::new(), 0);
        if self.format.format == Format::Csv {
            out.csv(["path", "concept"])?;
        }
        let find = |game: &PathBuf| -> Outcome<_> {
            Ok(Game::compile(&input::read(game, &settings)?, &settings)?.concepts())
        };
        for (game, found) in games
            .iter()
            .zip(games.par_iter().map(find).collect::<Vec<_>>())
        {
            let path = game.to_string_lossy();
            match (found, self.format.format) {
                (Err(failure), _) => status = status.max(failure.show()),
                (Ok(concepts), Format::Text) => {
                    out.line(format_args!("{}\n{concepts}", printable(&path)))?
                }
                (Ok(concepts), Format::Json) => {
                    out.json(&json!({ "path": path, "concepts": concepts }))?
                }
                (Ok(concepts), Format::Csv) => concepts
                    .names()
                    .try_for_each(|name| out.csv([&*path, name]))?,
            }
        }
        if status == 0 {
            Ok(())
        } else {
            Err(Failure::Shown(status))
        }
    }
}

/// Four decimals are more than any of the figures can claim.
fn rounded(value: f64) -> f64 {
    (value * 1e4).round() / 1e4 + 0.0
}

impl Args {
    fn tabulate(&self, games: &[PathBuf], settings: &Settings) -> Outcome {
        let bar = output::progress(games.len() as u64, "Measuring");
        let measure = |path: &PathBuf| -> Outcome<_> {
            let game = Game::compile(&input::read(path, settings)?, settings)?;
            let row = gdc_analysis::concepts::row(&game, self.trials, self.seed)?;
            Ok((game.name().to_owned(), row))
        };
        let rows: Vec<_> = games
            .par_iter()
            .map(measure)
            .inspect(|_| bar.inc(1))
            .collect();
        drop(bar);

        let (mut out, mut status, mut has_header) = (Out::new(), 0, false);
        for (path, found) in games.iter().zip(rows) {
            let (name, row) = match found {
                Ok(found) => found,
                Err(failure) => {
                    status = status.max(failure.show());
                    continue;
                }
            };
            let path = path.to_string_lossy();
            let cells = row
                .iter()
                .map(|(column, value)| (column.as_str(), value.map(rounded)));
            if self.format.format == Format::Json {
                let values: Map<_, _> = cells
                    .map(|(column, value)| (column.to_owned(), json!(value)))
                    .collect();
                out.json(&json!({ "path": path, "name": name, "concepts": values }))?;
                continue;
            }
            // Hundreds of columns are no use on a terminal, so the text is CSV too.
            if !std::mem::replace(&mut has_header, true) {
                out.csv(
                    ["path", "name"]
                        .into_iter()
                        .chain(cells.clone().map(|cell| cell.0)),
                )?;
            }
            let values = cells.map(|cell| cell.1.map_or(String::new(), |value| value.to_string()));
            out.csv([path.into_owned(), name].into_iter().chain(values))?;
        }
        if status == 0 {
            Ok(())
        } else {
            Err(Failure::Shown(status))
        }
    }
}
