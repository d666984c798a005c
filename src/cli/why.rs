//! `gdc why`

use std::path::PathBuf;

use gdc_engine::Reason;

use super::Outcome;
use super::moment::MomentFlags;
use super::output::{Format, FormatFlag, Out};

/// Say why a move is legal or not, or why a game has ended or not
#[derive(clap::Args)]
pub(super) struct Args {
    /// A game's file, a bundled game, or - for standard input
    game: PathBuf,
    /// A move such as E2-E5 or C3. Without one, it says why the game is over or goes on
    #[arg(value_name = "MOVE")]
    wanted: Vec<String>,
    #[command(flatten)]
    moment: MomentFlags,
    #[command(flatten)]
    format: FormatFlag,
}

impl Args {
    pub(super) fn run(self) -> Outcome {
        let ((_, mut position), mut out) = (self.moment.reach(&self.game)?, Out::new());
        let (json, summary, reasons) = if self.wanted.is_empty() {
            let why = position.why_ended()?;
            (serde_json::json!(why), why.summary, why.reasons)
        } else {
            let why = position.why(&self.wanted.join(" "))?;
            (serde_json::json!(why), why.summary, why.reasons)
        };
        match self.format.format {
            Format::Text => show(&summary, &reasons, &mut out),
            Format::Json => out.json(&json),
            Format::Csv => {
                out.csv(["line", "column", "message"])?;
                (reasons.into_iter()).try_for_each(|it| {
                    out.csv([it.line.to_string(), it.column.to_string(), it.message])
                })
            }
        }
    }
}

pub(super) fn show(summary: &str, reasons: &[Reason], out: &mut Out) -> Outcome {
    out.line(format_args!("{}.\n", gdc_source::printable(summary)))?;
    reasons.iter().try_for_each(|reason| out.remark(reason))
}
