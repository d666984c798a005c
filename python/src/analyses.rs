//! Checking, playing out, judging and comparing games. `gdc/analyses.py` gives these their defaults and records.

use std::ops::Range;
use std::path::PathBuf;

use gdc::Backend;
use gdc::agents::{Strategy, Table};
use gdc::distance::{Metric, Profile};
use gdc::engine::{self, EndCause, stream};
use gdc_analysis::balance::Study;
use gdc_analysis::distance::Matrix;
use numpy::{PyArray2, PyArrayMethods};
use pyo3::prelude::*;
use rayon::prelude::*;

use crate::failure::{Failure, Outcome};
use crate::game::{Game, Origin, Variant, cap, either, from_text};
use crate::record;
use crate::work::{go_on, interruptibly};

pub(crate) fn strategy(agent: &str, game: &engine::Game) -> Outcome<Strategy> {
    let strategy: Strategy = agent.parse().map_err(Failure::invalid)?;
    strategy.check(game).map_err(Failure::invalid)?;
    Ok(strategy)
}

/// The file that an agent is read from, if it is a model.
#[pyfunction]
pub(crate) fn model_path(agent: &str) -> PyResult<Option<PathBuf>> {
    let strategy: Strategy = agent.parse().map_err(Failure::invalid)?;
    Ok(strategy.model_path().map(PathBuf::from))
}

#[pyfunction]
pub(crate) fn check(
    py: Python<'_>,
    origin: Origin,
    variant: Variant,
) -> PyResult<Bound<'_, PyAny>> {
    let found = interruptibly(py, Some(1), move |_| {
        let settings = variant.settings()?;
        Ok(origin.read(&settings)?.check(&settings).messages())
    })?;
    record(py, &found)
}

#[pyfunction]
#[expect(clippy::too_many_arguments, reason = "they are Python's keywords")]
pub(crate) fn balance<'py>(
    game: &Bound<'py, Game>,
    agent: Option<String>,
    margin: f64,
    error: f64,
    max_games: u64,
    skill_games: Option<u64>,
    seconds: Option<f64>,
    seed: u64,
    threads: Option<usize>,
) -> PyResult<Bound<'py, PyAny>> {
    let limits = [
        ("margin", Some(margin), 0.001..=0.5),
        ("error", Some(error), 1e-9..=0.5),
        ("max_games", Some(max_games as f64), 1.0..=1e8),
        ("skill_games", skill_games.map(|it| it as f64), 0.0..=1e5),
        ("seconds", seconds, 0.001..=1e7),
    ];
    for (name, given, range) in limits {
        if given.is_some_and(|given| !range.contains(&given)) {
            let (least, most) = range.into_inner();
            return Err(Failure::invalid(format!("{name} must be from {least} to {most}")).into());
        }
    }
    let rules = game.get().rules.clone();
    let report = interruptibly(game.py(), threads, move |budget| {
        let study = Study {
            agent: agent.map(|agent| strategy(&agent, &rules)).transpose()?,
            margin,
            error,
            max_games,
            skill_games,
            seconds,
            seed,
        };
        Ok(study.assess(&rules.within(budget), &|| {})?.json())
    })?;
    record(game.py(), &report)
}

/// The value for each seat, the plies, the sum of the legal moves at each, and whether it was cut short.
type Played = (Vec<f64>, usize, usize, bool);

fn play_one(
    game: &engine::Game,
    seats: &[Strategy],
    seed: u64,
    max_plies: usize,
) -> Outcome<Played> {
    let (mut position, mut table) = (game.start(stream(seed, 0))?, Table::of(seats, seed));
    let mut choices = 0;
    while !position.is_over() && position.plies() < max_plies {
        choices += position.move_count()?;
        table.play(&mut position)?;
    }
    let values = (1..=game.players()).map(|seat| position.value(position.player_in(seat)));
    let is_truncated = matches!(position.end_cause(), None | Some(EndCause::Limit));
    Ok((values.collect(), position.plies(), choices, is_truncated))
}

/// The games of these numbers, with an agent in each seat.
#[pyfunction]
pub(crate) fn play(
    game: &Bound<Game>,
    agents: Vec<String>,
    seed: u64,
    numbers: (u64, u64),
    max_plies: Option<usize>,
    threads: Option<usize>,
) -> PyResult<Vec<Played>> {
    let (rules, max_plies) = (game.get().rules.clone(), cap(max_plies)?);
    interruptibly(game.py(), threads, move |budget| {
        let seats = agents.iter().map(|agent| strategy(agent, &rules));
        let (seats, rules) = (seats.collect::<Outcome<Vec<_>>>()?, rules.within(budget));
        let play = |number| play_one(&rules, &seats, stream(seed, number), max_plies);
        in_order(numbers.0..numbers.1, play)
    })
}

/// In parallel, but with the failure of the lowest number, so that it is the same for any number of threads.
fn in_order<T: Send>(
    numbers: Range<u64>,
    work: impl Fn(u64) -> Outcome<T> + Sync,
) -> Outcome<Vec<T>> {
    let outcomes: Vec<_> = numbers.into_par_iter().map(&work).collect();
    outcomes.into_iter().collect()
}

/// Its name, the trials and the seed.
#[derive(FromPyObject)]
pub(crate) struct MetricSettings(String, Option<u32>, u64);

impl MetricSettings {
    fn metric(self) -> Outcome<Metric> {
        if self.1.is_some_and(|trials| !(1..=10_000).contains(&trials)) {
            return Err(Failure::invalid("trials must be from 1 to 10000"));
        }
        let metric: Metric = self.0.parse().map_err(Failure::invalid)?;
        Ok(self.1.into_iter().fold(metric.seed(self.2), Metric::trials))
    }
}

/// For each package, its game's profile or else why it has none.
#[pyfunction]
pub(crate) fn profiles(
    py: Python,
    packages: Vec<String>,
    metric: MetricSettings,
    threads: Option<usize>,
) -> PyResult<Vec<(Option<String>, Option<String>)>> {
    let metric = metric.metric()?;
    interruptibly(py, threads, move |budget| {
        let profile = |package: &String| {
            go_on(&budget)?;
            let game = from_text(package)?.compile(Backend::Auto)?;
            let profile = metric.profile(&game.within(budget.clone()))?;
            serde_json::to_string(&profile).map_err(Failure::invalid)
        };
        Ok(packages
            .par_iter()
            .with_max_len(1)
            .map(profile)
            .map(either)
            .collect())
    })
}

/// Fills a square array with the distances between profiles.
#[pyfunction]
pub(crate) fn matrix(
    profiles: Vec<String>,
    metric: MetricSettings,
    threads: Option<usize>,
    out: &Bound<PyArray2<f64>>,
) -> PyResult<()> {
    let metric = metric.metric()?;
    let matrix = interruptibly(out.py(), threads, move |budget| {
        let profiles = profiles.par_iter().map(|it| serde_json::from_str(it));
        let profiles: Vec<Profile> = profiles
            .collect::<Result<_, _>>()
            .map_err(Failure::invalid)?;
        let stopped = std::sync::OnceLock::new();
        let distance = |a: usize, b: usize| match stopped.get() {
            None => metric.distance(&profiles[a], &profiles[b]),
            Some(()) => 0.0,
        };
        let after_row = |_| _ = go_on(&budget).map_err(|_| stopped.set(()));
        Ok(Matrix::new(profiles.len(), distance, after_row))
    })?;
    for ((a, b), cell) in out.try_readwrite()?.as_array_mut().indexed_iter_mut() {
        // A distance has six places, which single precision only comes near.
        *cell = (f64::from(matrix.get(a, b)) * 1e6).round() / 1e6;
    }
    Ok(())
}
