//! The methods, and the settings that decide a training run.

use std::fmt;

use gdc_engine::{Game, mix};
use gdc_source::printable;
use serde::{Deserialize, Serialize};

use super::{Rows, td};
use crate::search::MAX_DEPTH;

/// A supervised method keeps every position that it sees.
const MAX_EXAMPLE_GAMES: u32 = 20_000;

/// With fewer in a round, a fold of the cross-validation or a member of the population might get none.
const MIN_ROUND: u32 = 32;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "clap", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
pub enum Method {
    /// Refines minimax by a rule of safety and mobility
    Brp,
    /// Refines minimax by a perceptron
    Priority,
    /// Refines minimax by a perceptron and remembered cases
    Casing,
    /// Overrides minimax by remembered cases
    Cbr,
    /// Guides minimax by Fisher's linear discriminant
    Lda,
    /// Evolves the weights of six features, by play within a population
    Coevolution,
    /// Evolves the weights of twelve features, by play against plain minimax
    Genetic,
    /// Learns by self-play, on features of any two-player game; the others need two rows of pits
    Td,
}

impl Method {
    /// Whether it learns from labelled positions.
    pub fn is_supervised(self) -> bool {
        !matches!(self, Self::Coevolution | Self::Genetic | Self::Td)
    }

    pub(super) fn rows(self, game: &Game) -> Result<Rows, String> {
        Rows::of(game).map_err(|why| {
            format!("`{self}` needs a two-row sowing game, but {why}; `td` needs no sowing")
        })
    }
}

impl fmt::Display for Method {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&format!("{self:?}").to_lowercase())
    }
}

/// What the user asks for.
#[derive(Clone, Debug)]
pub struct Wishes {
    /// How to learn.
    pub method: Method,
    /// How many plies the model searches when it plays.
    pub depth: u32,
    /// The seed of every choice and every roll.
    pub seed: u64,
    /// About how many games to learn from. By default: by the method, and for td by the size of the game.
    pub games: Option<u32>,
    /// How many rounds or generations those are divided into, each followed by a checkpoint. By default: by the method.
    pub rounds: Option<u32>,
    /// How many plies those games search. By default: the depth, but at most 4 for a supervised method and else 2.
    pub practice_depth: Option<u32>,
    /// For cbr: the most seeds that a move's cases may say the opponent will gain. By default: 1.
    pub alpha: Option<f32>,
    /// For cbr and casing: the least correlation at which a case is recalled. By default: 0.7.
    pub beta: Option<f32>,
}

/// Everything but the game that decides what a run learns.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Plan {
    pub method: Method,
    pub depth: u32,
    pub seed: u64,
    pub rounds: u32,
    pub(crate) games_per_round: u32,
    pub(crate) practice_depth: u32,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) alpha: Option<f32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub beta: Option<f32>,
}

impl Wishes {
    /// Fills in the defaults. Fails if the settings do not suit the method, or the game is not for two.
    pub fn plan(&self, game: &Game) -> Result<Plan, String> {
        let Self {
            method,
            depth,
            seed,
            ..
        } = *self;
        if game.players() != 2 {
            let (name, players) = (printable(game.name()), game.players());
            return Err(format!(
                "`{method}` needs a game for two players, but {name} is for {players}"
            ));
        }
        let practice_depth = self
            .practice_depth
            .unwrap_or(depth.min(if method.is_supervised() { 4 } else { 2 }));
        let games = self.games.unwrap_or_else(|| match method {
            Method::Brp => 320,
            Method::Priority | Method::Casing | Method::Cbr | Method::Lda => 1000,
            Method::Coevolution | Method::Genetic => 5120,
            Method::Td => td::affordable_games(game, practice_depth),
        });
        if method.is_supervised() && games > MAX_EXAMPLE_GAMES {
            return Err(format!(
                "`{method}` keeps every game in memory, so --games is at most {MAX_EXAMPLE_GAMES}"
            ));
        }
        let least = if method == Method::Td { 8 } else { MIN_ROUND };
        let rounds = self
            .rounds
            .unwrap_or(if method.is_supervised() { 10 } else { 20 })
            .min(games.div_ceil(least));
        let plan = Plan {
            method,
            depth,
            seed,
            rounds,
            games_per_round: games.div_ceil(rounds).max(least),
            practice_depth,
            alpha: self.alpha.or((method == Method::Cbr).then_some(1.0)),
            beta: self
                .beta
                .or(matches!(method, Method::Cbr | Method::Casing).then_some(0.7)),
        };
        plan.check().map(|()| plan)
    }
}

impl Plan {
    pub(super) fn check(&self) -> Result<(), String> {
        let method = self.method;
        let thresholds = [
            ("alpha", self.alpha, method == Method::Cbr, 1000.0),
            (
                "beta",
                self.beta,
                matches!(method, Method::Cbr | Method::Casing),
                1.0,
            ),
        ];
        for (name, value, is_needed, limit) in thresholds {
            match value {
                None if is_needed => return Err(format!("`{method}` needs {name}")),
                Some(_) if !is_needed => return Err(format!("`{method}` has no use for {name}")),
                Some(value) if !(-limit..=limit).contains(&value) => {
                    return Err(format!(
                        "{name} must be from -{limit} to {limit}, not {value}"
                    ));
                }
                _ => {}
            }
        }
        if !(1..=MAX_DEPTH).contains(&self.depth) {
            return Err(format!(
                "the depth must be from 1 to {MAX_DEPTH}, not {}",
                self.depth
            ));
        }
        Ok(())
    }

    /// The seed of one game or round. Each purpose has a stream of its own, which no other command draws from.
    pub(super) fn seed_for(&self, purpose: Purpose, number: u64) -> u64 {
        mix(
            mix(self.seed, u64::from_be_bytes(*b"training") + purpose as u64),
            number,
        )
    }
}

#[derive(Clone, Copy)]
pub(super) enum Purpose {
    Practice,
    Learning,
    Test,
}
