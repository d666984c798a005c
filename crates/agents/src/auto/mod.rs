//! The agent `auto`, which chooses its search from the rules.
//!
//! | The game has | It plays by |
//! |---|---|
//! | Two players, and neither chance, secrets nor payoffs | Alpha-beta and a tree search together: see `duel` |
//! | Secrets or simultaneous moves | An equilibrium if the game is small, and otherwise information-set MCTS |
//! | Anything else | MCTS |

mod clock;
mod duel;
mod evaluation;
mod features;
mod judge;
mod memo;
mod past;
mod shape;
mod tactics;
mod tree;
mod trials;

use std::sync::Arc;
use std::time::{Duration, Instant};

use gdc_engine::{Game, PlayError, Position, mix};
use rand::seq::IndexedRandom;

use crate::agent::{Agent, Random, seeded};
use crate::search::{Blind, Ismcts, Mcts};
use crate::solve::{Budget, Equilibrium, equilibrium};
use duel::Duel;
use memo::Memo;

/// The solver's steps for an equilibrium, and with a time limit those for each second of a move.
const SOLVING_STEPS: u64 = 3_000_000;
const SOLVING_STEPS_PER_SECOND: f64 = 250_000.0;

static EQUILIBRIA: Memo<Option<Arc<Equilibrium>>> = Memo::new();

/// Whether `auto` plays a game by alpha-beta and a tree search together, and so far better than MCTS of as many iterations.
pub fn is_duel(game: &Game) -> bool {
    game.players() == 2 && !(game.has_unknowns() || game.has_payoffs() || game.is_match())
}

pub(crate) struct Auto {
    iterations: u64,
    time: Option<Duration>,
    seed: u64,
    /// It is made when the game is first seen, and kept with that game.
    chosen: Option<(Game, Box<dyn Agent>)>,
}

impl Auto {
    pub(crate) fn new(iterations: u64, time: Option<Duration>, seed: u64) -> Self {
        Self {
            iterations,
            time,
            seed,
            chosen: None,
        }
    }

    fn suited_to(&self, game: &Game) -> Box<dyn Agent> {
        let (random, guesses) = (seeded(self.seed), seeded(!self.seed));
        // What a clock has cut short is kept apart from what must be repeatable.
        let key = mix(game.digest(), self.time.is_some().into());
        if game.hides_information() || game.is_simultaneous() {
            Box::new(Mixer {
                key,
                search: Blind::new(Ismcts::new(self.iterations, self.time, random), guesses),
                time: self.time,
                random: seeded(mix(self.seed, 0)),
            })
        } else if is_duel(game) {
            Box::new(Duel::new(game, key, self.iterations, self.time, random))
        } else {
            Box::new(Mcts {
                time: self.time,
                ..Mcts::new(self.iterations, random)
            })
        }
    }
}

impl Agent for Auto {
    fn choose(&mut self, position: &mut Position) -> Result<usize, PlayError> {
        let game = position.game();
        let kept = self
            .chosen
            .take()
            .filter(|(own, _)| std::ptr::eq(own.program(), game.program()));
        let chosen = kept.unwrap_or_else(|| (game.clone(), self.suited_to(game)));
        self.chosen.insert(chosen).1.choose(position)
    }

    fn observe(&mut self, position: &mut Position, chosen: usize) {
        if let Some((_, agent)) = &mut self.chosen {
            agent.observe(position, chosen);
        }
    }
}

/// Plays an equilibrium where one can be found, and otherwise searches.
struct Mixer {
    /// The game's, in the memo.
    key: u64,
    search: Blind<Ismcts>,
    time: Option<Duration>,
    random: Random,
}

impl Agent for Mixer {
    fn choose(&mut self, position: &mut Position) -> Result<usize, PlayError> {
        if position.move_count()? <= 1 {
            return Ok(0);
        }
        let in_time = |time: Duration| (time.as_secs_f64() * SOLVING_STEPS_PER_SECOND) as u64;
        let steps = self.time.map_or(SOLVING_STEPS, in_time).min(SOLVING_STEPS);
        let mut budget = Budget {
            deadline: self.time.map(|time| Instant::now() + time / 4),
            ..Budget::of_steps(steps)
        };
        let solve = || equilibrium(position.game(), &mut budget).map(Arc::new);
        let found = EQUILIBRIA.with(mix(self.key, steps), solve, |found| found.clone());
        let mix = found
            .map(|found| found.mix(position))
            .transpose()?
            .flatten();
        let drawn = mix
            .as_ref()
            .and_then(|mix| mix.choose_weighted(&mut self.random, |each| each.1).ok());
        match drawn {
            Some(&(index, _)) => Ok(index),
            None => self.search.choose(position),
        }
    }
}
