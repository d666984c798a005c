//! `gdc replay`

use std::path::PathBuf;

use gdc_engine::{Divergence, Ply, Position};
use gdc_render::Design;
use serde_json::json;

use super::design::DesignFlags;
use super::files::{Files, Kind};
use super::input::{self, EngineFlags};
use super::output::{self, Format, FormatFlag, Out, counted};
use super::trials::Saved;
use super::{Failure, Outcome, trials};
use crate::play::Reel;
use crate::{Game, Settings};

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

    /// Write the trial as an HTML page to step through; of several, the first or that of --trial
    #[arg(long, value_name = "PATH")]
    out: Option<PathBuf>,

    #[command(flatten)]
    engine: EngineFlags,

    #[command(flatten)]
    format: FormatFlag,

    #[command(flatten)]
    design: DesignFlags,
}

/// Shows the trials of one file as they are replayed.
struct Report {
    out: Out,
    format: Format,
    shows_moves: bool,
    replayed: usize,
    failed: usize,
    /// For the first trial that is replayed, if a page is wanted.
    reel: Option<Reel>,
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
        if let Saved::Trials(header, _) = &saved {
            settings = header.start.iter().fold(settings, Settings::position);
        }
        let mut files = Files::for_games(source.path(), &settings)
            .reading("the file of trials", [&self.trials]);
        let page = files.claim_if(self.out.as_deref(), Kind::Html)?;
        let game = Game::compile(&source, &settings)?;
        let design = Design::from(self.design);
        let mut report = Report {
            out: Out::new(),
            format: self.format.format,
            shows_moves: page.is_none() && (self.trial.is_some() || count == 1),
            replayed: 0,
            failed: 0,
            reel: page.is_some().then(|| Reel::new(&game, design)),
        };
        if report.format == Format::Csv {
            report.out.text(trials::csv_header())?;
        }
        let is_wanted = |number| self.trial.is_none_or(|wanted| wanted == number);
        match saved {
            Saved::Trials(_, trials) => trials.for_each(|trial| match is_wanted(trial.number) {
                true => report.add(trial.number, trial.ranking.as_deref(), |before, watch| {
                    trial.replay_showing(&game, before, watch)
                }),
                false => Ok(()),
            })?,
            Saved::Ludii(trial) if is_wanted(0) => {
                report.add(0, trial.ranking(), |before, watch| {
                    trial.replay(&game, before, watch)
                })?
            }
            Saved::Ludii(_) => {}
        }
        if let Some(number) = self.trial.filter(|_| report.replayed == 0) {
            return Err(Failure::Usage(format!(
                "{} has no trial {number}",
                self.trials.display()
            )));
        }
        if let Some((page, reel)) = page.zip(report.reel.take()) {
            page.save(reel.page().map_err(Failure::Condition)?)?;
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
        replay: impl FnOnce(
            &mut dyn FnMut(&Position, usize),
            &mut dyn FnMut(Ply),
        ) -> Result<Position, Divergence>,
    ) -> Outcome {
        let mut plies = Vec::new();
        let mut reel = self.reel.as_mut().filter(|_| self.replayed == 0);
        let last = replay(
            &mut |position, index| reel.iter_mut().for_each(|reel| reel.add(position, index)),
            &mut |ply| plies.push(ply),
        );
        reel.into_iter().for_each(|reel| reel.end(last.as_ref()));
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
