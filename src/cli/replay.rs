//! `gdc replay`

use std::path::PathBuf;

use gdc_engine::{Divergence, Ply, Position};
use serde_json::json;

use super::input::{self, EngineFlags};
use super::output::{self, Format, FormatFlag, Out, counted};
use super::trials::Saved;
use super::{Failure, Outcome, trials};
use crate::Game;

/// Check saved trials against the rules as they are now, and show their moves
#[derive(clap::Args)]
pub(super) struct Args {
    /// A file that `gdc playout --out` or `gdc check --play --out` wrote, or a trial saved by Ludii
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

/// Shows the trials of one file as they are replayed.
struct Report {
    out: Out,
    format: Format,
    shows_moves: bool,
    replayed: usize,
    failed: usize,
}

impl Args {
    pub(super) fn run(self) -> Outcome {
        let (saved, mut settings) = (Saved::open(&self.trials)?, self.engine.settings()?);
        let source = match (&self.game, &saved) {
            (Some(game), _) => input::read(game, &settings)?,
            (None, Saved::Trials(header, _)) => header.source(&self.trials, &settings)?,
            (None, Saved::Ludii(trial)) => trials::game_of(&self.trials, &trial.game, &settings)?,
        };
        let count;
        (settings.options, settings.ruleset, count) = match &saved {
            Saved::Trials(header, trials) => {
                (header.options.clone(), header.ruleset.clone(), trials.count)
            }
            Saved::Ludii(trial) => (trial.options.clone(), None, 1),
        };
        let game = Game::compile(&source, &settings)?;
        let mut report = Report {
            out: Out::new(),
            format: self.format.format,
            shows_moves: self.trial.is_some() || count == 1,
            replayed: 0,
            failed: 0,
        };
        if report.format == Format::Csv {
            report.out.text(trials::csv_header())?;
        }
        let is_wanted = |number| self.trial.is_none_or(|wanted| wanted == number);
        match saved {
            Saved::Trials(_, trials) => trials.for_each(|trial| match is_wanted(trial.number) {
                true => report.add(trial.number, trial.ranking.as_deref(), |watch| {
                    trial.replay(&game, watch)
                }),
                false => Ok(()),
            })?,
            Saved::Ludii(trial) if is_wanted(0) => {
                report.add(0, trial.ranking(), |watch| trial.replay(&game, watch))?
            }
            Saved::Ludii(_) => {}
        }
        if let Some(number) = self.trial.filter(|_| report.replayed == 0) {
            return Err(Failure::Usage(format!(
                "{} has no trial {number}",
                self.trials.display()
            )));
        }
        report.finish()
    }
}

impl Report {
    /// `ranking` is the recorded one.
    fn add(
        &mut self,
        number: u64,
        ranking: Option<&[f64]>,
        replay: impl FnOnce(&mut dyn FnMut(Ply)) -> Result<Position, Divergence>,
    ) -> Outcome {
        let mut plies = Vec::new();
        let last = replay(&mut |ply| plies.push(ply));
        match self.format {
            Format::Text if !self.shows_moves => {}
            Format::Text => show(&mut self.out, &plies, last.as_ref().ok())?,
            Format::Json => {
                let fields = |ply: &Ply| json!({ "player": ply.player, "move": ply.text, "concepts": ply.concepts });
                let plies: Vec<_> = plies.iter().map(fields).collect();
                (self.out).json(&json!({ "trial": number, "ok": last.is_ok(), "plies": plies, "ranking": ranking }))?
            }
            Format::Csv => self.out.text(trials::csv_rows(number, &plies))?,
        }
        self.replayed += 1;
        self.failed += usize::from(last.is_err());
        match last {
            Ok(_) => {}
            Err(Divergence::Differs(how)) => {
                output::note(format_args!("error: in trial {number}, {how}"))
            }
            Err(Divergence::Fault(fault)) => _ = Failure::from(fault).show(),
        }
        Ok(())
    }

    fn finish(mut self) -> Outcome {
        if self.format == Format::Text {
            let verdict = match self.failed {
                0 => "all agree with the rules".to_owned(),
                failed => format!("{failed} failed"),
            };
            let replayed = counted(self.replayed, "trial");
            (self.out).line(format_args!("Replayed {replayed}: {verdict}"))?;
        }
        match self.failed {
            0 => Ok(()),
            _ => Err(Failure::Shown(1)),
        }
    }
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
