//! `gdc playout`

use std::ops::Range;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use rayon::prelude::*;
use serde_json::json;

use super::input::{self, GameFlags};
use super::output::{self, Draft, Format, FormatFlag, Out, counted};
use super::{Outcome, trials};
use crate::engine::{Game, PlayError, Playouts, Trial, stream};
use crate::ir::Ending;

/// Play uniformly random games, and report who wins and how fast it went
#[derive(clap::Args)]
pub(super) struct Args {
    /// A .lud file, a bundled game, or - for standard input
    game: PathBuf,

    /// How many games to play
    #[arg(long, default_value_t = 1000, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    trials: u64,

    /// Play for this long instead
    #[arg(long, value_name = "S", conflicts_with = "trials", value_parser = seconds)]
    seconds: Option<Duration>,

    /// The same seed gives the same games
    #[arg(long, default_value_t = 0, value_name = "N")]
    seed: u64,

    /// Save the trials as JSON, for `gdc replay`. Recorded games are slower, and not the same as unrecorded ones
    #[arg(long, value_name = "PATH")]
    out: Option<PathBuf>,

    /// Save each move's concepts as CSV
    #[arg(long, value_name = "PATH")]
    concepts: Option<PathBuf>,

    #[command(flatten)]
    flags: GameFlags,

    #[command(flatten)]
    format: FormatFlag,
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let duration = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    duration.filter(|duration| !duration.is_zero()).ok_or("expected a number of seconds above 0")
}

#[derive(Default)]
struct Results {
    playouts: u64,
    plies: u64,
    wins: [u64; crate::ir::MAX_PLAYERS as usize],
    draws: u64,
}

impl Results {
    #[inline]
    fn note(&mut self, Ending { plies, doubled_ranks: ranks }: Ending) {
        // Players who share the first place all win. A rank of 0 is a lone player's loss.
        let best = ranks.iter().map(|&rank| if rank > 0 { rank } else { i32::MAX }).fold(i32::MAX, i32::min);
        let is_draw = ranks.iter().fold(ranks.len() > 1, |alike, &rank| alike & (rank == ranks[0]));
        self.playouts += 1;
        self.plies += plies as u64;
        self.draws += u64::from(is_draw);
        self.wins.iter_mut().zip(ranks).for_each(|(wins, &rank)| *wins += u64::from(!is_draw & (rank == best)));
    }

    fn add(&mut self, more: &Results) {
        (self.playouts, self.plies, self.draws) =
            (self.playouts + more.playouts, self.plies + more.plies, self.draws + more.draws);
        self.wins.iter_mut().zip(more.wins).for_each(|(wins, more)| *wins += more);
    }
}

impl Args {
    pub(super) fn run(self) -> Outcome {
        let (source, settings) = (input::read(&self.game)?, self.flags.settings()?);
        let game = Game::compile(&source, &settings)?;
        let mut json = self.out.as_ref().map(|path| trials::Writer::new(path, &source, &settings)).transpose()?;
        let open = |path: &PathBuf| output::refuse_to_replace(path, &source).and_then(|()| Draft::new(path));
        let mut csv = self.concepts.as_ref().map(open).transpose()?;
        csv.iter_mut().try_for_each(|csv| csv.write(trials::csv_header()))?;

        let began = Instant::now();
        let results = self.in_rounds(|numbers, results| {
            if json.is_none() && csv.is_none() {
                return Ok(self.play(&game, numbers, results)?);
            }
            let played: Vec<_> =
                numbers.into_par_iter().map(|number| Trial::random(&game, self.seed, number)).collect();
            for (trial, last) in played {
                json.iter_mut().try_for_each(|json| json.add(&trial))?;
                csv.iter_mut().try_for_each(|csv| csv.write(trials::csv_rows(trial.number, &trial.plies)))?;
                let last = last?;
                results.note(Ending { plies: last.plies(), doubled_ranks: &last.doubled_ranks().collect::<Vec<_>>() });
            }
            Ok(())
        });
        let elapsed = began.elapsed();
        // The trial that ran into a fault is the one most worth keeping.
        if matches!(results, Ok(_) | Err(super::Failure::Game(_))) {
            json.map(trials::Writer::finish).transpose()?;
            csv.map(Draft::finish).transpose()?;
        }
        self.print(&game, &results?, elapsed)
    }

    /// Has trials played a batch at a time, each just long enough that watching the clock costs nothing.
    fn in_rounds(&self, mut play: impl FnMut(Range<u64>, &mut Results) -> Outcome) -> Outcome<Results> {
        const ROUND: Duration = Duration::from_millis(40);
        let wanted = if self.seconds.is_some() { u64::MAX } else { self.trials };
        let bar = output::progress(self.seconds.map_or(wanted, |limit| limit.as_secs()), "Playing");
        let (began, mut results, mut size) = (Instant::now(), Results::default(), rayon::current_num_threads() as u64);
        loop {
            let round = Instant::now();
            play(results.playouts..wanted.min(results.playouts.saturating_add(size)), &mut results)?;
            if results.playouts == wanted || self.seconds.is_some_and(|limit| began.elapsed() >= limit) {
                return Ok(results);
            }
            size *= if round.elapsed() < ROUND / 2 { 2 } else { 1 };
            bar.set_position(self.seconds.map_or(results.playouts, |_| began.elapsed().as_secs()));
        }
    }

    fn play(&self, game: &Game, numbers: Range<u64>, results: &mut Results) -> Result<(), PlayError> {
        let share = (numbers.end - numbers.start).div_ceil(4 * rayon::current_num_threads() as u64);
        let firsts: Vec<_> = numbers.clone().step_by(share as usize).collect();
        let parts = firsts.into_par_iter().map(|first| {
            let (mut playouts, mut part) = (Playouts::new(game)?, Results::default());
            for number in first..numbers.end.min(first + share) {
                part.note(playouts.play(stream(self.seed, number))?);
            }
            Ok(part)
        });
        // In order, so that the fault reported is the first, however many threads there are.
        parts.collect::<Vec<_>>().into_iter().try_for_each(|part| part.map(|part| results.add(&part)))
    }

    fn print(&self, game: &Game, results: &Results, elapsed: Duration) -> Outcome {
        let &Results { playouts, draws, .. } = results;
        let (rate, mean) = (playouts as f64 / elapsed.as_secs_f64().max(1e-9), results.plies as f64 / playouts as f64);
        let (mut out, wins) = (Out::new(), &results.wins[..game.players()]);
        let labels = (1..=wins.len()).map(|player| format!("P{player}"));
        match self.format.format {
            Format::Json => out.json(&json!({
                "playouts": playouts, "playouts_per_second": rate, "mean_plies": mean, "wins": wins, "draws": draws,
            })),
            Format::Csv => {
                let heads = ["playouts", "playouts_per_second", "mean_plies", "draws"].map(str::to_owned);
                out.csv(heads.into_iter().chain(labels.map(|label| format!("wins_{label}"))))?;
                let cells = [playouts.to_string(), rate.to_string(), mean.to_string(), draws.to_string()];
                out.csv(cells.into_iter().chain(wins.iter().map(u64::to_string)))
            }
            Format::Text => {
                let played = counted(playouts as usize, "playout");
                out.line(format_args!("{}: {played}, {rate:.0} a second, {mean:.1} plies on average", game.name()))?;
                let rows =
                    labels.map(|label| label + " wins").zip(wins.iter().copied()).chain([("Draws".to_owned(), draws)]);
                rows.into_iter().try_for_each(|(label, count)| {
                    out.line(format_args!("{label:<9}{count:>10}{:>7.1}%", 100.0 * count as f64 / playouts as f64))
                })
            }
        }
    }
}
