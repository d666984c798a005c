//! `gdc playout`

use std::io;
use std::panic::resume_unwind;
use std::path::PathBuf;
use std::thread::{self, ScopedJoinHandle};
use std::time::{Duration, Instant};

use gdc_engine::{Ending, PlayError, Playouts, Trial, stream};
use gdc_source::printable;
use rayon::prelude::*;
use serde_json::json;

use super::files::{Draft, Files, Kind, Target};
use super::input::{self, GameFlags};
use super::output::{self, Format, FormatFlag, Out, counted};
use super::quota::Quota;
use super::{Failure, Outcome, STACK_BYTES, trials};
use crate::Game;
use crate::expand::{Wanted, expand};
use crate::ludii_trial::LudiiTrial;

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

    /// Play one game, and save it as a trial that Ludii loads
    #[arg(long, value_name = "PATH", conflicts_with_all = ["trials", "seconds", "out", "concepts"])]
    ludii: Option<PathBuf>,

    /// Save each move's concepts as CSV
    #[arg(long, value_name = "PATH")]
    concepts: Option<PathBuf>,

    #[command(flatten)]
    flags: GameFlags,

    #[command(flatten)]
    format: FormatFlag,
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let duration = text
        .parse()
        .ok()
        .and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    duration
        .filter(|duration| !duration.is_zero())
        .ok_or("expected a number of seconds above 0")
}

#[derive(Default)]
struct Results {
    playouts: u64,
    plies: u64,
    wins: [u64; gdc_engine::schema::MAX_PLAYERS as usize],
    draws: u64,
    /// When the last of them ended. Games that the time cut short count for nothing.
    ended: Option<Instant>,
}

impl Results {
    #[inline]
    fn note(
        &mut self,
        Ending {
            plies,
            doubled_ranks: ranks,
        }: Ending,
    ) {
        // Players who share the first place all win. A rank of 0 is a lone player's loss.
        let best = ranks
            .iter()
            .map(|&rank| if rank > 0 { rank } else { i32::MAX })
            .fold(i32::MAX, i32::min);
        let is_draw = ranks
            .iter()
            .fold(ranks.len() > 1, |alike, &rank| alike & (rank == ranks[0]));
        self.playouts += 1;
        self.plies += plies as u64;
        self.draws += u64::from(is_draw);
        self.wins
            .iter_mut()
            .zip(ranks)
            .for_each(|(wins, &rank)| *wins += u64::from(!is_draw & (rank == best)));
    }

    fn add(&mut self, more: &Results) {
        (self.playouts, self.plies, self.draws) = (
            self.playouts + more.playouts,
            self.plies + more.plies,
            self.draws + more.draws,
        );
        self.ended = self.ended.max(more.ended);
        self.wins
            .iter_mut()
            .zip(more.wins)
            .for_each(|(wins, more)| *wins += more);
    }
}

impl Args {
    pub(super) fn run(self) -> Outcome {
        let settings = self.flags.settings()?;
        let source = input::read(&self.game, &settings)?;
        let mut files = Files::for_games([&self.game], &settings);
        let json = files.claim_if(self.out.as_deref(), Kind::Json)?;
        let csv = files.claim_if(self.concepts.as_deref(), Kind::Csv)?;
        let ludii = files.claim_if(self.ludii.as_deref(), Kind::LudiiTrial)?;
        let game = Game::compile(&source, &settings)?;
        if let Some(file) = ludii {
            let options = expand(&source, settings.inputs(), Wanted::Rules).options;
            return self.record_for_ludii(&game, options, &file);
        }
        let mut json = json
            .map(|file| trials::Writer::new(&file, &source, &settings))
            .transpose()?;
        let mut csv = csv.as_ref().map(Target::draft).transpose()?;
        csv.iter_mut()
            .try_for_each(|csv| csv.write(trials::csv_header()))?;

        let (began, quota) = (Instant::now(), Quota::new(self.trials, self.seconds));
        let results = if json.is_none() && csv.is_none() {
            self.play(&game, &quota)
        } else {
            let mut results = Results::default();
            let outcome = quota.work(rayon::current_num_threads() as u64, |numbers| {
                let play = |number| Trial::random_until(&game, self.seed, number, quota.deadline());
                for (trial, last) in numbers.into_par_iter().map(play).collect::<Vec<_>>() {
                    if last.as_ref().is_err_and(PlayError::is_timeout) {
                        continue;
                    }
                    json.iter_mut().try_for_each(|json| json.add(&trial))?;
                    csv.iter_mut().try_for_each(|csv| {
                        csv.write(trials::csv_rows(trial.number, &trial.plies))
                    })?;
                    let last = last?;
                    let ranks: Vec<i32> = last.doubled_ranks().collect();
                    results.note(Ending {
                        plies: last.steps(),
                        doubled_ranks: &ranks,
                    });
                    results.ended = Some(Instant::now());
                }
                Ok(())
            });
            outcome.map(|()| results)
        };
        drop(quota);
        // The trial that ran into a fault is the one most worth keeping.
        if matches!(results, Ok(_) | Err(Failure::Game(_))) {
            json.map(trials::Writer::finish).transpose()?;
            csv.map(Draft::finish).transpose()?;
        }
        let results = results?;
        if results.playouts == 0 {
            output::note("warning: no game ended in the time allowed");
        }
        self.print(
            &game,
            &results,
            results.ended.map_or(Duration::ZERO, |ended| ended - began),
        )
    }

    fn record_for_ludii(&self, game: &Game, options: Vec<String>, file: &Target) -> Outcome {
        if let Some(what) = LudiiTrial::obstacle(game) {
            return Err(Failure::Usage(format!(
                "--ludii cannot record {what}; use --out"
            )));
        }
        let (began, mut results) = (Instant::now(), Results::default());
        let (mut trial, last) = LudiiTrial::random(game, self.seed)?;
        trial.options = options;
        file.save(trial.to_string())?;
        results.note(Ending {
            plies: last.plies(),
            doubled_ranks: &last.doubled_ranks().collect::<Vec<_>>(),
        });
        self.print(game, &results, began.elapsed())
    }

    /// Plays on new threads rather than the pool's. One of those compiled the game, so its position would be allocated
    /// among the rules, and each write to it would take them out of the other cores' caches.
    fn play(&self, game: &Game, quota: &Quota) -> Outcome<Results> {
        let parts = thread::scope(|scope| {
            let spawn = |_| {
                thread::Builder::new()
                    .stack_size(STACK_BYTES)
                    .spawn_scoped(scope, || self.play_part(game, quota))
            };
            let workers: Vec<_> = (0..rayon::current_num_threads())
                .map(spawn)
                .collect::<Result<_, _>>()?;
            let join = |worker: ScopedJoinHandle<_>| {
                worker.join().unwrap_or_else(|panic| resume_unwind(panic))
            };
            Ok(workers.into_iter().map(join).collect::<Vec<_>>())
        });
        let mut parts = parts.map_err(|error: io::Error| {
            Failure::Usage(format!("cannot start the threads: {error}"))
        })?;
        // The fault reported is the first, however many threads there are.
        parts.sort_by_key(|part| part.as_ref().err().map(|(number, _)| *number));
        parts
            .into_iter()
            .try_fold(Results::default(), |mut results, part| {
                results.add(&part.map_err(|(_, fault)| fault)?);
                Ok(results)
            })
    }

    /// One thread's share. A fault comes with the number of its trial.
    fn play_part(&self, game: &Game, quota: &Quota) -> Result<Results, (u64, PlayError)> {
        let mut playouts = Playouts::new(game, quota.deadline()).map_err(|fault| (0, fault))?;
        let mut part = Results::default();
        let outcome = quota.work(playouts.batch(), |numbers| {
            let (before, seeds) = (
                part.playouts,
                numbers.clone().map(|number| stream(self.seed, number)),
            );
            let outcome = playouts.play_each(seeds, |ending| part.note(ending));
            part.ended = (part.playouts > before).then(Instant::now).or(part.ended);
            outcome.map_err(|(place, fault)| (numbers.start + place as u64, fault))
        });
        outcome
            .or_else(|failure: (u64, PlayError)| {
                if failure.1.is_timeout() {
                    Ok(())
                } else {
                    Err(failure)
                }
            })
            .map(|()| part)
    }

    fn print(&self, game: &Game, results: &Results, elapsed: Duration) -> Outcome {
        let &Results {
            playouts, draws, ..
        } = results;
        let (rate, mean) = (
            playouts as f64 / elapsed.as_secs_f64().max(1e-9),
            results.plies as f64 / playouts.max(1) as f64,
        );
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
                out.line(format_args!(
                    "{}: {played}, {rate:.0} a second, {mean:.1} plies on average",
                    printable(game.name())
                ))?;
                let rows =
                    labels.map(|label| label + " wins").zip(wins.iter().copied()).chain([("Draws".to_owned(), draws)]);
                rows.into_iter().try_for_each(|(label, count)| {
                    out.line(format_args!(
                        "{label:<9}{count:>10}{:>7.1}%",
                        100.0 * count as f64 / playouts.max(1) as f64
                    ))
                })
            }
        }
    }
}
