//! The games of one agent against itself.

use std::collections::BTreeMap;
use std::ops::Range;
use std::time::Instant;

use gdc_agents::Strategy;
use gdc_agents::statistics::Mean;
use gdc_engine::{Game, PlayError, mix};
use rayon::prelude::*;

use super::defect::Defect;
use super::referee::Referee;
use super::scores::Scores;
use super::work::{Allowance, Costs, Searcher};
use super::{Matchup, Record};

/// The evidence is weighed after at most so many games, whatever the number of threads.
pub(super) const BATCH: u64 = 50;

/// Where a study's games are played.
#[derive(Clone, Copy)]
pub(super) struct Arena<'a> {
    pub(super) referee: Referee<'a>,
    pub(super) costs: Costs,
    /// Hears of each game.
    finished: &'a (dyn Fn() + Sync),
}

impl<'a> Arena<'a> {
    pub(super) fn new(
        game: &'a Game,
        deadline: Option<Instant>,
        finished: &'a (dyn Fn() + Sync),
    ) -> Self {
        Self {
            referee: Referee::new(game, deadline),
            costs: Costs::of(game),
            finished,
        }
    }

    pub(super) fn game(&self) -> &'a Game {
        self.referee.game
    }

    /// Plays numbered games on all threads, and gives those before the first that ran out of time. Keeping later ones
    /// would favour short games.
    pub(super) fn play<'s>(
        &self,
        numbers: Range<u64>,
        seed: u64,
        deadline: Option<Instant>,
        seats: impl Fn(u64) -> Vec<&'s Strategy> + Sync,
    ) -> Result<Vec<Record>, PlayError> {
        let play = |number| {
            self.referee
                .play(&seats(number), mix(seed, number), deadline)
                .inspect(|_| (self.finished)())
        };
        let records: Vec<_> = numbers.into_par_iter().map(play).collect();
        records
            .into_iter()
            .take_while(|record| !record.as_ref().is_err_and(PlayError::is_timeout))
            .collect()
    }
}

#[derive(Clone, Debug)]
pub(super) struct Rung {
    pub(super) agent: Strategy,
    pub(super) searcher: Searcher,
    /// Those of its search at each move. It is 0 for random play, and for an agent whose work is not reckoned.
    pub(super) iterations: u64,
    seed: u64,
    pub(super) matchup: Matchup,
    pub(super) scores: Scores,
    defects: BTreeMap<Defect, u64>,
    pub(super) choice: Mean,
    pub(super) coverage: Mean,
    /// The legal moves, where there is a choice.
    pub(super) branching: Mean,
    /// The mean length of a random game, or `None` if these are the random games.
    random_length: Option<f64>,
    fixed_work: Mean,
    work_per_iteration: Mean,
}

pub(super) fn random_agent() -> Strategy {
    "random".parse().expect("a built-in agent")
}

impl Rung {
    pub(super) fn new(arena: &Arena, agent: Strategy, scores: Scores, seed: u64) -> Self {
        Self {
            matchup: Matchup::new(&vec![&agent; scores.seats()], arena.referee.counted),
            agent,
            searcher: Searcher::Mcts,
            iterations: 0,
            seed,
            scores,
            defects: BTreeMap::new(),
            choice: Mean::default(),
            coverage: Mean::default(),
            branching: Mean::default(),
            random_length: None,
            fixed_work: Mean::default(),
            work_per_iteration: Mean::default(),
        }
    }

    /// The next rung up.
    pub(super) fn stronger(&self, arena: &Arena, searcher: Searcher, iterations: u64) -> Self {
        let rung = Self::new(
            arena,
            searcher.agent(iterations),
            self.scores.afresh(),
            mix(self.seed, iterations),
        );
        Self {
            searcher,
            iterations,
            random_length: self.random_length.or(self.matchup.plies.value()),
            ..rung
        }
    }

    pub fn games(&self) -> u64 {
        self.matchup.games
    }

    pub(super) fn games_with(&self, defect: Defect) -> u64 {
        self.defects.get(&defect).copied().unwrap_or(0)
    }

    /// The share of the games that were not stopped for their length.
    pub(super) fn completion(&self) -> Option<f64> {
        (self.games() > 0)
            .then(|| 1.0 - self.games_with(Defect::Limit) as f64 / self.games() as f64)
    }

    pub(super) fn draw_rate(&self) -> Option<f64> {
        (self.games() > 0).then(|| self.matchup.draws() as f64 / self.games() as f64)
    }

    /// The work of a game like these, were its search given so many iterations.
    pub(super) fn work_at(&self, iterations: u64) -> f64 {
        let [fixed, each] =
            [self.fixed_work, self.work_per_iteration].map(|mean| mean.value().unwrap_or(0.0));
        fixed + iterations as f64 * each
    }

    /// Plays until it has so many games, or the deadline passes.
    pub(super) fn play_to(
        &mut self,
        games: u64,
        arena: &Arena,
        allowance: &mut Allowance,
    ) -> Result<(), PlayError> {
        let (began, seats) = (Instant::now(), vec![&self.agent; self.scores.seats()]);
        let records = arena.play(self.games()..games, self.seed, allowance.deadline, |_| {
            seats.clone()
        })?;
        records.iter().for_each(|record| self.add(record));
        let random_length = self
            .random_length
            .or(self.matchup.plies.value())
            .unwrap_or(0.0);
        let mut spent = 0.0;
        for work in records
            .iter()
            .map(|record| arena.costs.of_game(record, self.searcher, random_length))
        {
            self.fixed_work.add(work.fixed);
            self.work_per_iteration.add(work.per_iteration);
            spent += work.fixed + self.iterations as f64 * work.per_iteration;
        }
        allowance.spend(spent, began.elapsed());
        Ok(())
    }

    fn add(&mut self, record: &Record) {
        self.matchup.add(record);
        self.scores.add(record);
        if let Some(defect) = record.defect {
            *self.defects.entry(defect).or_default() += 1;
        }
        self.coverage.add(record.coverage);
        for ply in &record.plies {
            self.choice.add((ply.legal > 1).into());
            if ply.legal > 1 {
                self.branching.add(ply.legal as f64);
            }
        }
    }
}
