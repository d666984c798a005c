//! `gdc train`

use std::fs;
use std::path::{Path, PathBuf};

use super::input::GameFlags;
use super::output::{self, FormatFlag};
use super::{Failure, Outcome, input, model};
use crate::balance::HIDDEN_WARNING;
use crate::engine::Game;
use crate::learn::{Plan, Training, Wishes, learning_curve};
use crate::source::Source;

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
        let game = Game::compile(&source, &settings)?;
        let plan = self.wishes.plan(&game).map_err(Failure::Usage)?;
        let mut training = Training::new(&game, &settings, &plan).map_err(Failure::Usage)?;
        let checkpoint = self.checkpoint_path();
        check_outputs([Some(&self.out), self.plot.as_ref(), checkpoint.as_ref()].into_iter().flatten(), &source)?;
        if let Some(path) = checkpoint.as_ref().filter(|path| path.is_file() && !self.restart) {
            training.resume(path).map_err(|why| Failure::Usage(format!("{why}\nAdd --restart to train afresh.")))?;
            output::note(format_args!("Resuming after round {} of {}.", training.rounds_done(), plan.rounds));
        }
        self.train(&mut training, &plan, checkpoint.as_deref())?;

        let model = training.model();
        output::save(&self.out, model.json())?;
        if let Some(path) = &self.plot {
            output::save(path, learning_curve(&model))?;
        }
        if training.rounds_done() < plan.rounds {
            output::note("Stopped early. Give the command again without --stop-after to go on.");
        } else if let Some(path) = checkpoint.filter(|path| path.is_file()) {
            fs::remove_file(path).ok();
        }
        if game.hides_information() {
            output::note(HIDDEN_WARNING);
        }
        model::print(&self.out, &model, self.format.format, model::Listed::Weightiest)
    }

    /// A model that goes to a pipe or a device has no place beside it.
    fn checkpoint_path(&self) -> Option<PathBuf> {
        let mut beside = self.out.clone().into_os_string();
        beside.push(".checkpoint");
        self.checkpoint.clone().or((self.out.is_file() || !self.out.exists()).then(|| beside.into()))
    }

    fn train(&self, training: &mut Training, plan: &Plan, checkpoint: Option<&Path>) -> Outcome {
        let last = plan.rounds.min(self.stop_after.unwrap_or(u32::MAX));
        let bar = output::progress(last.into(), "Training").with_position(training.rounds_done().into());
        bar.tick();
        while training.rounds_done() < last {
            let point = training.play_round()?;
            if let Some(path) = checkpoint {
                output::save(path, training.checkpoint())?;
            }
            let (round, standing) = (training.rounds_done(), model::standing(plan, &point));
            bar.suspend(|| output::note(format_args!("Round {round} of {}: {standing}", plan.rounds)));
            bar.inc(1);
        }
        Ok(())
    }
}

/// Each file must have somewhere to go that is neither a game nor another of them.
fn check_outputs<'a>(paths: impl Iterator<Item = &'a PathBuf>, source: &Source) -> Outcome {
    let mut taken = Vec::new();
    for path in paths {
        output::check_writable(path)?;
        output::refuse_to_replace(path, source)?;
        if path.extension().is_some_and(|extension| extension == "lud") {
            return Err(Failure::Usage(format!(
                "{} would not be a game, so it should not end in .lud",
                path.display()
            )));
        }
        let place = output::resolved(path);
        if taken.contains(&place) {
            return Err(Failure::Usage(format!("{} is named for two different files", path.display())));
        }
        taken.push(place);
    }
    Ok(())
}
