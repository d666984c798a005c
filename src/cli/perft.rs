//! `gdc perft`

use std::path::PathBuf;

use serde_json::json;

use super::Outcome;
use super::moment::StartFlags;
use super::output::{self, Format, FormatFlag, Out};

/// Count the ways to play the first turns of a game, to compare its rules with published figures
#[derive(clap::Args)]
pub(super) struct Args {
    /// A .lud file, a bundled game, or - for standard input
    game: PathBuf,

    /// How many turns to look ahead. All the moves that a player makes in a row are one turn
    #[arg(value_parser = clap::value_parser!(u16).range(1..=10_000))]
    depth: u16,

    /// The seed for any rolls
    #[arg(long, default_value_t = 0, value_name = "N")]
    seed: u64,

    #[command(flatten)]
    flags: StartFlags,

    #[command(flatten)]
    format: FormatFlag,
}

impl Args {
    pub(super) fn run(self) -> Outcome {
        let game = self.flags.compile(&self.game)?;
        if game.has_chance() {
            output::note(
                "warning: this game has chance, and each roll is followed for one outcome only",
            );
        }
        let nodes = game.start(self.seed)?.perft(self.depth.into())?;
        let (mut out, mut rows) = (Out::new(), (1..).zip(&nodes));
        match self.format.format {
            Format::Json => out.json(&json!({ "nodes": nodes })),
            Format::Csv => {
                out.csv(["depth", "nodes"])?;
                rows.try_for_each(|(depth, count): (u64, _)| {
                    out.csv([depth.to_string(), count.to_string()])
                })
            }
            Format::Text => {
                out.line(format_args!("Depth {:>15}", "Nodes"))?;
                rows.try_for_each(|(depth, count)| out.line(format_args!("{depth:>5} {count:>15}")))
            }
        }
    }
}
