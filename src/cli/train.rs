//! `gdc train`

use std::fs;
use std::path::PathBuf;

use super::files::{Files, Kind, Target};
use super::input::GameFlags;
use super::output::{self, FormatFlag};
use super::{Failure, Outcome, input, model};
use crate::engine::Game;
use crate::learn::{Plan, Training, Wishes, learning_curve};

/// Learn a player, whose file is then an agent; an interrupted run resumes when it is given again
#[derive(clap::Args)]
pub(super) struct Args {
    #[arg(value_name = "GAME", help = "The game to learn")]
    game: PathBuf,

    #[command(flatten)]
    wishes: Wishes,

    /// Where the model goes
    #[arg(long, value_name = "FILE.json")]
    out: PathBuf,

    /// Draw the learning curve
    #[arg(long, value_name = "FILE.svg")]
    plot: Option<PathBuf>,

    /// Where to keep the state of the run until it is finished [default: the model's path and .checkpoint]
    #[arg(long, value_name = "FILE")]
    checkpoint: Option<PathBuf>,

    /// Start afresh, in place of any checkpoint
    #[arg(long)]
    restart: bool,

    /// Stop after this round, with the model so far and a checkpoint to go on from
    #[arg(long, value_name = "ROUND", value_parser = clap::value_parser!(u32).range(1..))]
    stop_after: Option<u32>,

    #[command(flatten)]
    flags: GameFlags,

    #[command(flatten)]
    format: FormatFlag,
}

impl Args {
    pub(super) fn run(self) -> Outcome {
        let (source, settings) = (input::read(&self.game)?, self.flags.settings()?);
        let mut files = Files::for_games([&self.game], &settings);
        let out = files.claim(&self.out, Kind::Json)?;
        let plot = files.claim_if(self.plot.as_deref(), Kind::Svg)?;
        let checkpoint = files.claim_if(self.checkpoint_path(&out).as_deref(), Kind::Checkpoint)?;
        let game = Game::compile(&source, &settings)?;
        let plan = self.wishes.plan(&game).map_err(Failure::Usage)?;
        let mut training = Training::new(&game, &settings, &plan).map_err(Failure::Usage)?;
        let saved =
            || checkpoint.as_ref().filter(|file| file.is_file()).map(Target::path).filter(|path| path.is_file());
        if let Some(path) = saved().filter(|_| !self.restart) {
            training.resume(path).map_err(|why| Failure::Usage(format!("{why}\nAdd --restart to train afresh.")))?;
            output::note(format_args!("Resuming after round {} of {}.", training.rounds_done(), plan.rounds));
        }
        self.train(&mut training, &plan, checkpoint.as_ref())?;

        let model = training.model();
        out.save(model.json())?;
        if let Some(plot) = plot {
            plot.save(learning_curve(&model))?;
        }
        if training.rounds_done() < plan.rounds {
            output::note("Stopped early. Give the command again without --stop-after to go on.");
        } else if let Some(path) = saved() {
            fs::remove_file(path).ok();
        }
        model::print(&self.out, &model, self.format.format, model::Listed::Weightiest)
    }

    /// A model that goes to a pipe or a device has no place beside it.
    fn checkpoint_path(&self, out: &Target) -> Option<PathBuf> {
        let mut beside = self.out.clone().into_os_string();
        beside.push(".checkpoint");
        self.checkpoint.clone().or(out.is_file().then(|| beside.into()))
    }

    fn train(&self, training: &mut Training, plan: &Plan, checkpoint: Option<&Target>) -> Outcome {
        let last = plan.rounds.min(self.stop_after.unwrap_or(u32::MAX));
        let bar = output::progress(last.into(), "Training").with_position(training.rounds_done().into());
        bar.tick();
        while training.rounds_done() < last {
            let point = training.play_round()?;
            if let Some(file) = checkpoint {
                file.save(training.checkpoint())?;
            }
            let (round, standing) = (training.rounds_done(), model::standing(plan, &point));
            bar.suspend(|| output::note(format_args!("Round {round} of {}: {standing}", plan.rounds)));
            bar.inc(1);
        }
        Ok(())
    }
}
