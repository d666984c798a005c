//! `gdc train`

use std::fs;
use std::path::PathBuf;

use gdc_agents::learn::{Method, Plan, Subject, Training, Wishes};
use gdc_agents::search::MAX_DEPTH;
use gdc_render::learning_curve;

use super::files::{Files, Kind, Target};
use super::input::GameFlags;
use super::output::{self, FormatFlag};
use super::{Failure, Outcome, input, model};
use crate::Game;

/// Learn a player, whose file is then an agent; an interrupted run resumes when it is given again
#[derive(clap::Args)]
pub(super) struct Args {
    #[arg(value_name = "GAME", help = "The game to learn")]
    game: PathBuf,

    #[command(flatten)]
    wishes: PlanFlags,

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

#[derive(Clone, Debug, clap::Args)]
struct PlanFlags {
    /// How to learn
    #[arg(long, value_enum, default_value = "td")]
    method: Method,

    /// How many plies the model searches when it plays
    #[arg(long, default_value_t = 4, value_name = "D", value_parser = clap::value_parser!(u32).range(1..=i64::from(MAX_DEPTH)))]
    depth: u32,

    /// The seed of every choice and every roll
    #[arg(long, default_value_t = 0, value_name = "N")]
    seed: u64,

    /// About how many games to learn from [default: by the method, and for td by the size of the game]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=10_000_000))]
    games: Option<u32>,

    /// How many rounds or generations those are divided into, each followed by a checkpoint [default: by the method]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=10_000))]
    rounds: Option<u32>,

    /// How many plies those games search [default: the depth, but at most 4 for a supervised method and else 2]
    #[arg(long, value_name = "D", value_parser = clap::value_parser!(u32).range(1..=i64::from(MAX_DEPTH)))]
    practice_depth: Option<u32>,

    /// For cbr: the most seeds that a move's cases may say the opponent will gain [default: 1]
    #[arg(long, value_name = "SEEDS", allow_negative_numbers = true)]
    alpha: Option<f32>,

    /// For cbr and casing: the least correlation at which a case is recalled [default: 0.7]
    #[arg(long, value_name = "R", allow_negative_numbers = true)]
    beta: Option<f32>,
}

impl From<PlanFlags> for Wishes {
    fn from(flags: PlanFlags) -> Self {
        let PlanFlags {
            method,
            depth,
            seed,
            games,
            rounds,
            practice_depth,
            alpha,
            beta,
        } = flags;
        Self {
            method,
            depth,
            seed,
            games,
            rounds,
            practice_depth,
            alpha,
            beta,
        }
    }
}

impl Args {
    pub(super) fn run(self) -> Outcome {
        let settings = self.flags.settings()?;
        let source = input::read(&self.game, &settings)?;
        let mut files = Files::for_games([&self.game], &settings);
        let out = files.claim(&self.out, Kind::Json)?;
        let plot = files.claim_if(self.plot.as_deref(), Kind::Svg)?;
        let checkpoint = files.claim_if(self.checkpoint_path(&out).as_deref(), Kind::Checkpoint)?;
        let game = Game::compile(&source, &settings)?;
        let plan = Wishes::from(self.wishes.clone())
            .plan(&game)
            .map_err(Failure::Usage)?;
        let subject = Subject::new(&game, settings.options.clone(), settings.ruleset.clone());
        let mut training = Training::new(&game, subject, &plan).map_err(Failure::Usage)?;
        let saved = || {
            checkpoint
                .as_ref()
                .filter(|file| file.is_file())
                .map(Target::path)
                .filter(|path| path.is_file())
        };
        if let Some(path) = saved().filter(|_| !self.restart) {
            training
                .resume(path)
                .map_err(|why| Failure::Usage(format!("{why}\nAdd --restart to train afresh.")))?;
            output::note(format_args!(
                "Resuming after round {} of {}.",
                training.rounds_done(),
                plan.rounds
            ));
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
        model::print(
            &self.out,
            &model,
            self.format.format,
            model::ListedMove::Weightiest,
        )
    }

    /// A model that goes to a pipe or a device has no place beside it.
    fn checkpoint_path(&self, out: &Target) -> Option<PathBuf> {
        let mut beside = self.out.clone().into_os_string();
        beside.push(".checkpoint");
        self.checkpoint
            .clone()
            .or(out.is_file().then(|| beside.into()))
    }

    fn train(&self, training: &mut Training, plan: &Plan, checkpoint: Option<&Target>) -> Outcome {
        let last = plan.rounds.min(self.stop_after.unwrap_or(u32::MAX));
        let bar =
            output::progress(last.into(), "Training").with_position(training.rounds_done().into());
        bar.tick();
        while training.rounds_done() < last {
            let point = training.play_round()?;
            if let Some(file) = checkpoint {
                file.save(training.checkpoint())?;
            }
            let (round, standing) = (training.rounds_done(), model::standing(plan, &point));
            bar.suspend(|| {
                output::note(format_args!("Round {round} of {}: {standing}", plan.rounds))
            });
            bar.inc(1);
        }
        Ok(())
    }
}
