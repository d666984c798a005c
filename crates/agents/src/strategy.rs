//! The names and settings of agents.

use std::fmt;
use std::ops::RangeInclusive;
use std::path::Path;
use std::str::FromStr;
use std::sync::Arc;
use std::time::Duration;

use gdc_engine::{Game, mix};
use gdc_source::nearest;

use crate::agent::{Agent, Uniform, seeded};
use crate::auto::Auto;
use crate::learn::{Model, Player};
use crate::search::{AlphaBeta, Blind, Greedy, Heuristic, Ismcts, MAX_DEPTH, Mcts};
use crate::table::Table;

const MAX_ITERATIONS: u64 = 1_000_000_000;

#[derive(Clone, Debug, PartialEq)]
enum Method {
    Random,
    Osla,
    AlphaBeta,
    Mcts,
    Ismcts,
    Auto,
    Learnt(Arc<Model>),
}

static METHODS: [(&str, Method, &[&str]); 6] = [
    ("random", Method::Random, &[]),
    ("osla", Method::Osla, &["heuristic"]),
    (
        "alphabeta",
        Method::AlphaBeta,
        &["depth", "seconds", "heuristic"],
    ),
    (
        "mcts",
        Method::Mcts,
        &[
            "iterations",
            "seconds",
            "exploration",
            "rollout",
            "heuristic",
        ],
    ),
    (
        "ismcts",
        Method::Ismcts,
        &["iterations", "seconds", "exploration"],
    ),
    ("auto", Method::Auto, &["iterations", "seconds"]),
];

/// The names of four strengths of `alphabeta`, with their depths.
const LEVELS: [(&str, u32); 4] = [
    ("initiation", 2),
    ("beginner", 4),
    ("amateur", 6),
    ("grandmaster", 8),
];

/// An agent with its settings, written as `auto`, `random`, `osla`, `alphabeta:depth=4`, `mcts:iterations=1000`, a level such
/// as `amateur`, or the path of a model from `gdc train`, which parsing reads. It displays as it was written.
#[derive(Clone, Debug, PartialEq)]
pub struct Strategy {
    written: String,
    method: Method,
    depth: Option<u32>,
    iterations: Option<u64>,
    time: Option<Duration>,
    exploration: Option<f32>,
    rollout: Option<u32>,
    heuristic: Option<Heuristic>,
}

/// Why a text names no [`Strategy`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct StrategyError(String);

impl Strategy {
    /// A player for one game. The same seed gives the same choices, unless it searches by the clock.
    pub fn agent(&self, seed: u64) -> Box<dyn Agent> {
        let (random, timed) = (seeded(seed), self.time.is_some());
        let guesses = seeded(!seed);
        let heuristic = self.heuristic.unwrap_or(Heuristic::Material);
        let iterations = |usual| {
            self.iterations
                .unwrap_or(if timed { MAX_ITERATIONS } else { usual })
        };
        match &self.method {
            Method::Random => Box::new(Uniform(random)),
            Method::Osla => {
                let heuristic = self.heuristic.unwrap_or(Heuristic::Tactical);
                Box::new(Blind::new(Greedy { heuristic, random }, guesses))
            }
            Method::AlphaBeta => {
                let depth = self.depth.unwrap_or(if timed { MAX_DEPTH } else { 4 });
                Box::new(Blind::new(
                    AlphaBeta::new(depth, self.time, heuristic, random),
                    guesses,
                ))
            }
            Method::Mcts => {
                let plain = Mcts::new(iterations(1000), random);
                let cutoff = self
                    .rollout
                    .or(self.heuristic.map(|_| 10))
                    .map(|moves| (moves, heuristic));
                let exploration = self.exploration.unwrap_or(plain.exploration);
                Box::new(Blind::new(
                    Mcts {
                        time: self.time,
                        exploration,
                        cutoff,
                        ..plain
                    },
                    guesses,
                ))
            }
            Method::Ismcts => {
                let mut search = Ismcts::new(iterations(1000), self.time, random);
                search.exploration = self.exploration.unwrap_or(search.exploration);
                Box::new(Blind::new(search, guesses))
            }
            Method::Auto => Box::new(Auto::new(iterations(3000), self.time, seed)),
            Method::Learnt(model) => Box::new(Blind::new(
                Player::new(&self.written, model, self.depth, random),
                guesses,
            )),
        }
    }

    /// Fails if it is a model that was trained on other rules, whose agent would refuse every move.
    pub fn check(&self, game: &Game) -> Result<(), StrategyError> {
        let Method::Learnt(model) = &self.method else {
            return Ok(());
        };
        model
            .mind(game)
            .map(drop)
            .map_err(|why| StrategyError(format!("{} {why}", self.written)))
    }

    fn plain(written: &str, method: Method) -> Self {
        Self {
            written: written.to_owned(),
            method,
            depth: None,
            iterations: None,
            time: None,
            exploration: None,
            rollout: None,
            heuristic: None,
        }
    }

    /// The file that it was read from, if it is a model.
    pub fn model_path(&self) -> Option<&Path> {
        matches!(self.method, Method::Learnt(_))
            .then(|| Path::new(path_and_setting(&self.written).0))
    }

    /// `None` if the text does not look like a path.
    fn of_model(text: &str) -> Option<Result<Self, StrategyError>> {
        let (path, setting) = path_and_setting(text);
        (is_file(path) || path.contains(['/', '\\']) || Path::new(path).extension().is_some()).then(
            || {
                let model = Model::read(Path::new(path)).map_err(StrategyError)?;
                Self::plain(text, Method::Learnt(Arc::new(model))).with(
                    "a model",
                    &["depth"],
                    setting.into_iter(),
                )
            },
        )
    }

    fn with<'a>(
        mut self,
        name: &str,
        known: &[&str],
        settings: impl Iterator<Item = &'a str>,
    ) -> Result<Self, StrategyError> {
        for setting in settings {
            let (key, value) = setting.split_once('=').unwrap_or((setting, ""));
            if !known.contains(&key) {
                return Err(unknown(&format!("setting of {name}"), key, known));
            }
            self.set(key, value)?;
        }
        Ok(self)
    }

    /// Whether it is a tree search, and so a fair judge of how much skill counts.
    pub fn is_mcts(&self) -> bool {
        matches!(self.method, Method::Mcts | Method::Ismcts | Method::Auto)
    }

    /// Whether it is `alphabeta`, or a model that looks ahead with it.
    pub fn searches_by_alpha_beta(&self) -> bool {
        matches!(self.method, Method::AlphaBeta | Method::Learnt(_))
    }

    fn set(&mut self, name: &str, value: &str) -> Result<(), StrategyError> {
        match name {
            "depth" => self.depth = Some(number(name, value, 1..=MAX_DEPTH)?),
            "iterations" => self.iterations = Some(number(name, value, 1..=MAX_ITERATIONS)?),
            "seconds" => {
                self.time = Some(Duration::from_secs_f64(number(
                    name,
                    value,
                    0.001..=86_400.0,
                )?))
            }
            "exploration" => self.exploration = Some(number(name, value, 0.0..=100.0)?),
            "rollout" => self.rollout = Some(number(name, value, 0..=10_000)?),
            _ => {
                self.heuristic = Some(match value {
                    "material" => Heuristic::Material,
                    "tactical" => Heuristic::Tactical,
                    _ => return Err(unknown("heuristic", value, &["material", "tactical"])),
                });
            }
        }
        Ok(())
    }
}

impl Table {
    /// Seat `n`, from 1, gets an agent with the seed `mix(seed, n)`.
    pub fn of<'a>(strategies: impl IntoIterator<Item = &'a Strategy>, seed: u64) -> Self {
        Self::trusting(
            (1..)
                .zip(strategies)
                .map(|(seat, strategy)| strategy.agent(mix(seed, seat)))
                .collect(),
            seed,
        )
    }
}

fn is_file(path: &str) -> bool {
    Path::new(path).is_file()
}

/// A path may itself hold colons.
fn path_and_setting(text: &str) -> (&str, Option<&str>) {
    match text.rsplit_once(':') {
        Some((path, setting)) if !is_file(text) && (is_file(path) || setting.contains('=')) => {
            (path, Some(setting))
        }
        _ => (text, None),
    }
}

fn number<T: FromStr + PartialOrd + fmt::Display>(
    name: &str,
    text: &str,
    range: RangeInclusive<T>,
) -> Result<T, StrategyError> {
    text.parse()
        .ok()
        .filter(|number| range.contains(number))
        .ok_or_else(|| {
            StrategyError(format!(
                "`{name}` takes a number from {} to {}, not `{text}`",
                range.start(),
                range.end()
            ))
        })
}

fn unknown(what: &str, name: &str, known: &[&str]) -> StrategyError {
    let help = match nearest(name, known.iter().copied()) {
        Some(near) => format!("did you mean `{near}`?"),
        None if known.is_empty() => "it has none".to_owned(),
        None => format!("choose from {}", known.join(", ")),
    };
    StrategyError(format!("no {what} is called `{name}`; {help}"))
}

impl FromStr for Strategy {
    type Err = StrategyError;

    fn from_str(text: &str) -> Result<Self, StrategyError> {
        let mut parts = text.split(':').map(str::trim);
        let name = parts.next().unwrap_or_default();
        if let Some((_, method, known)) = METHODS.iter().find(|method| method.0 == name) {
            return Self::plain(text, method.clone()).with(name, known, parts);
        }
        if let Some(&(_, depth)) = LEVELS.iter().find(|level| level.0 == name) {
            return Self {
                depth: Some(depth),
                ..Self::plain(text, Method::AlphaBeta)
            }
            .with(name, &[], parts);
        }
        Self::of_model(text).unwrap_or_else(|| {
            let names = METHODS
                .iter()
                .map(|method| method.0)
                .chain(LEVELS.map(|level| level.0));
            Err(unknown(
                "agent",
                name,
                &names.chain(["or the path of a model"]).collect::<Vec<_>>(),
            ))
        })
    }
}

impl fmt::Display for Strategy {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.written)
    }
}

impl fmt::Display for StrategyError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for StrategyError {}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mistake_is_named() {
        let error = |text: &str| text.parse::<Strategy>().unwrap_err().to_string();
        assert_eq!(
            error("alfabeta"),
            "no agent is called `alfabeta`; did you mean `alphabeta`?"
        );
        assert_eq!(
            error("random:depth=2"),
            "no setting of random is called `depth`; it has none"
        );
        assert_eq!(
            error("alphabeta:depth=0"),
            "`depth` takes a number from 1 to 64, not `0`"
        );
        assert_eq!(
            error("mcts:seconds=NaN"),
            "`seconds` takes a number from 0.001 to 86400, not `NaN`"
        );
    }
}
