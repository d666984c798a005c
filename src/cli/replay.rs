//! `gdc replay`

use std::path::PathBuf;

use gdc_engine::{Divergence, Ply, Position, Trial};
use serde_json::json;

use super::input::{self, EngineFlags};
use super::output::{self, Format, FormatFlag, Out, counted};
use super::{Failure, Outcome, trials};
use crate::Game;

/// Check saved trials against the rules as they are now, and show their moves
#[derive(clap::Args)]
pub(super) struct Args {
    /// A file that `gdc playout --out` or `gdc check --play --out` wrote
    trials: PathBuf,

    /// Only the trial with this number. Moves are shown as text when there is one trial
    #[arg(long, value_name = "N")]
    trial: Option<u64>,

    /// The game to check against [default: the one that the file names]
    #[arg(long, value_name = "GAME")]
    game: Option<PathBuf>,

    #[command(flatten)]
    engine: EngineFlags,

    #[command(flatten)]
    format: FormatFlag,
}

impl Args {
    pub(super) fn run(self) -> Outcome {
        let (header, trials) = trials::Reader::open(&self.trials)?;
        let source = self
            .game
            .as_deref()
            .map_or_else(|| header.source(&self.trials), input::read)?;
        let mut settings = self.engine.settings()?;
        (settings.options, settings.ruleset) = (header.options, header.ruleset);
        let (game, mut out, mut failed) = (Game::compile(&source, &settings)?, Out::new(), 0);
        if self.format.format == Format::Csv {
            out.text(trials::csv_header())?;
        }
        let (shows_moves, mut replayed) = (self.trial.is_some() || trials.count == 1, 0);
        trials.for_each(|trial| {
            if self.trial.is_some_and(|number| number != trial.number) {
                return Ok(());
            }
            replayed += 1;
            let mut plies = Vec::new();
            let last = trial.replay(&game, |ply| plies.push(ply));
            match self.format.format {
                Format::Text if !shows_moves => {}
                Format::Text => show(&mut out, &plies, last.as_ref().ok())?,
                Format::Json => out.json(&as_json(&trial, &plies, last.is_ok()))?,
                Format::Csv => out.text(trials::csv_rows(trial.number, &plies))?,
            }
            failed += usize::from(last.is_err());
            match last {
                Ok(_) => {}
                Err(Divergence::Differs(how)) => {
                    output::note(format_args!("error: in trial {}, {how}", trial.number))
                }
                Err(Divergence::Fault(fault)) => _ = Failure::from(fault).show(),
            }
            Ok(())
        })?;
        if let Some(number) = self.trial.filter(|_| replayed == 0) {
            return Err(Failure::Usage(format!(
                "{} has no trial {number}",
                self.trials.display()
            )));
        }
        if self.format.format == Format::Text {
            let verdict = if failed == 0 {
                "all agree with the rules".to_owned()
            } else {
                format!("{failed} failed")
            };
            out.line(format_args!(
                "Replayed {}: {verdict}",
                counted(replayed, "trial")
            ))?;
        }
        if failed == 0 {
            Ok(())
        } else {
            Err(Failure::Shown(1))
        }
    }
}

fn as_json(trial: &Trial, plies: &[Ply], agrees: bool) -> serde_json::Value {
    let plies = plies
        .iter()
        .map(|ply| json!({ "player": ply.player, "move": ply.text, "concepts": ply.concepts }));
    json!({ "trial": trial.number, "ok": agrees, "plies": plies.collect::<Vec<_>>(), "ranking": trial.ranking })
}

fn show(out: &mut Out, plies: &[Ply], last: Option<&Position>) -> Outcome {
    for (count, ply) in (1..).zip(plies) {
        let concepts: Vec<_> = ply.concepts.most_specific().names().collect();
        out.line(format_args!(
            "{count:>4}. P{} {:<9} {}",
            ply.player,
            ply.text,
            concepts.join(" ")
        ))?;
    }
    let Some(ranking) = last.and_then(Position::ranking) else {
        return Ok(());
    };
    let places: Vec<_> = (1..)
        .zip(ranking)
        .map(|(player, place)| format!("P{player} {place}"))
        .collect();
    out.line(format_args!("Ranking: {}", places.join(", ")))
}
