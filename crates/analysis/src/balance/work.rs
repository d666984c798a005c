//! How much play a study can afford.
//!
//! Work is estimated from what was played and never from a clock, so a study without a time limit is repeatable. Its
//! unit is about a nanosecond of one core.

use std::time::{Duration, Instant};

use gdc_agents::{Strategy, is_duel};
use gdc_engine::Game;

use super::Record;

/// The agents whose work can be reckoned.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Searcher {
    Mcts,
    Auto,
}

impl Searcher {
    pub(super) fn agent(self, iterations: u64) -> Strategy {
        let name = match self {
            Self::Mcts => "mcts",
            Self::Auto => "auto",
        };
        let agent = format!("{name}:iterations={iterations}").parse();
        agent.expect("a built-in agent")
    }
}

/// What the parts of play cost in one game.
#[derive(Clone, Copy, Debug)]
pub(super) struct Costs {
    /// A ply that is listed and played.
    ply: f64,
    /// A ply of a random playout.
    playout_ply: f64,
    /// What each legal move adds to that, where some rule must find its moves one at a time.
    playout_move: f64,
    /// In a [duel](is_duel), `auto` searches a position for so many plies of a random game, at each iteration.
    plies_per_node: Option<f64>,
}

/// The work of a game between searchers is `fixed + iterations * per_iteration`.
#[derive(Clone, Copy, Debug)]
pub(super) struct GameWork {
    pub(super) fixed: f64,
    pub(super) per_iteration: f64,
}

impl Costs {
    pub(super) fn of(game: &Game) -> Self {
        let ply = (200.0 + 8.0 * game.site_count() as f64).min(1200.0);
        let has_quick_playouts = game
            .start(0)
            .is_ok_and(|start| start.rollout_result(&mut Vec::new()).is_some());
        let is_slow = !has_quick_playouts && game.has_slow_rules();
        let playout_ply = if has_quick_playouts { 15.0 } else { ply };
        Self {
            ply,
            playout_ply,
            playout_move: if is_slow { 50.0 } else { 0.0 },
            plies_per_node: is_duel(game).then_some(if has_quick_playouts { 12.0 } else { 6.0 }),
        }
    }

    /// A step of the solver.
    pub(super) fn step(self) -> f64 {
        400.0 + self.ply
    }

    /// `random_length` is the mean length of a random game.
    pub(super) fn of_game(
        self,
        record: &Record,
        searcher: Searcher,
        random_length: f64,
    ) -> GameWork {
        let length = record.plies.len() as f64;
        let branching =
            record.plies.iter().map(|ply| ply.legal as f64).sum::<f64>() / length.max(1.0);
        let playout_ply = self.playout_ply + branching * self.playout_move;
        let iteration = |(played, ply): (usize, &super::Ply)| {
            if let (Searcher::Auto, Some(plies)) = (searcher, self.plies_per_node) {
                let node = self.ply + ply.legal as f64 * (5.0 + self.playout_move);
                return node * (3.0 + random_length.min(200.0) / plies);
            }
            let playout = (length.max(random_length) - played as f64).min(random_length);
            let descent = 2.0 * (self.ply.min(300.0) + 10.0 * ply.legal as f64);
            descent + playout * playout_ply
        };
        let choices = record
            .plies
            .iter()
            .enumerate()
            .filter(|(_, ply)| ply.legal > 1);
        GameWork {
            fixed: 20_000.0 + 3.0 * length * self.ply,
            per_iteration: choices.map(iteration).sum(),
        }
    }
}

/// The work, or with a time limit the time, that is left for a part of a study.
#[derive(Clone, Copy, Debug)]
pub(super) struct Allowance {
    work: f64,
    pub(super) deadline: Option<Instant>,
    /// The work lately done in a second.
    rate: f64,
}

impl Allowance {
    pub(super) fn new(work: f64, seconds: Option<f64>) -> Self {
        let deadline = seconds.map(|seconds| Instant::now() + Duration::from_secs_f64(seconds));
        Self {
            work,
            deadline,
            rate: 1e9,
        }
    }

    /// A share of what is left. What it spends does not come off this one, though the time that it takes does.
    pub(super) fn part(&self, share: f64) -> Self {
        let now = Instant::now();
        let deadline = self
            .deadline
            .map(|deadline| now + deadline.saturating_duration_since(now).mul_f64(share));
        Self {
            work: self.work * share,
            deadline,
            rate: self.rate,
        }
    }

    pub(super) fn left(&self) -> f64 {
        let seconds = |deadline: Instant| {
            deadline
                .saturating_duration_since(Instant::now())
                .as_secs_f64()
        };
        self.deadline
            .map_or(self.work, |deadline| seconds(deadline) * self.rate)
    }

    pub(super) fn spend(&mut self, work: f64, took: Duration) {
        self.work -= work;
        if work > 0.0 {
            self.rate = work / took.as_secs_f64().max(1e-6);
        }
    }

    pub(super) fn is_out_of_time(&self) -> bool {
        self.deadline
            .is_some_and(|deadline| Instant::now() >= deadline)
    }
}
