//! `gdc concepts`

use std::path::PathBuf;

use gdc_source::printable;
use rayon::prelude::*;
use serde_json::json;

use super::input::{self, GameFlags};
use super::output::{Format, FormatFlag, Out};
use super::{Failure, Outcome};
use crate::Game;

/// List what games are about, in Ludii's vocabulary of concepts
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
