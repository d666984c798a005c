//! `gdc metrics`

use std::path::PathBuf;

use gdc_analysis::Table;
use gdc_analysis::distance::{MEASURES, MIXTURES, count_features};
use rayon::prelude::*;
use serde_json::json;

use super::Outcome;
use super::input::{self, EngineFlags};
use super::output::{Format, FormatFlag, Out};
use crate::Game;

/// List the distance metrics, with what each costs and is good for
#[derive(clap::Args)]
pub(super) struct Args {
    /// Print a new table of how rare each feature is in the games of a folder; for gdc's maintainers
    #[arg(long, value_name = "PATH", hide = true)]
    count_features: Option<PathBuf>,

    #[command(flatten)]
    engine: EngineFlags,

    #[command(flatten)]
    format: FormatFlag,
}

impl Args {
    pub(super) fn run(self) -> Outcome {
        let mut out = Out::new();
        if let Some(library) = self.count_features {
            let (settings, paths) = (self.engine.settings()?, input::games_in(&[library])?);
            let games = paths.par_iter().with_max_len(1);
            return out.text(count_features(games.filter_map(|path| {
                Game::compile(&input::read(path, &settings).ok()?, &settings)
                    .ok()
                    .map(Into::into)
            })));
        }
        let measures = MEASURES
            .iter()
            .map(|measure| [measure.name, measure.cost, measure.purpose]);
        let mut rows = measures.chain(
            MIXTURES
                .iter()
                .map(|mixture| [mixture.name, "that of its parts", mixture.purpose]),
        );
        let headings = ["metric", "cost", "good for"];
        match self.format.format {
            Format::Json => rows.try_for_each(|[name, cost, purpose]| {
                out.json(&json!({"name": name, "cost": cost, "good_for": purpose}))
            }),
            Format::Csv => [headings]
                .into_iter()
                .chain(rows)
                .try_for_each(|row| out.csv(row)),
            Format::Text => {
                let mut table = Table::new(headings);
                rows.for_each(|row| table.push(row));
                out.line(format_args!(
                    "{}\nThe default is {}.",
                    table.text(),
                    MEASURES[0].name
                ))
            }
        }
    }
}
