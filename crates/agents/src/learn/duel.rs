//! Games between two players, in pairs that share a random opening and exchange seats.

use gdc_engine::{Game, PlayError, Position, mix};
use rand::RngExt;
use rayon::prelude::*;

use super::Rows;
use crate::agent::{Agent, seeded};
use crate::statistics::{Mean, share_interval};
use crate::table::Table;

#[derive(Clone, Copy)]
pub struct Duel<'a> {
    pub game: &'a Game,
    /// If it is a sowing game, for counting seeds.
    pub rows: Option<&'a Rows>,
    /// How many plies are played at random.
    pub opening: u32,
    /// A game still going after so many plies is a draw.
    pub limit: usize,
    pub seed: u64,
}

/// One game, from the side of the first of the two players.
pub(super) struct Bout {
    /// 1 for a win and a half for a draw.
    pub(super) points: f64,
    plies: usize,
    /// By each of the two.
    pub(super) captured: Option<[i32; 2]>,
    overrides: Option<u32>,
}

/// Many games, from the same side.
#[derive(Clone, Debug, Default)]
pub struct Results {
    pub wins: u64,
    pub draws: u64,
    pub losses: u64,
    pub plies: Mean,
    pub captured: [Mean; 2],
    pub overrides: Mean,
}

impl Results {
    fn add(&mut self, bout: &Bout) {
        self.wins += u64::from(bout.points > 0.5);
        self.draws += u64::from(bout.points == 0.5);
        self.losses += u64::from(bout.points < 0.5);
        self.plies.add(bout.plies as f64);
        let captured = self
            .captured
            .iter_mut()
            .zip(bout.captured.into_iter().flatten());
        captured.for_each(|(mean, seeds)| mean.add(seeds.into()));
        bout.overrides
            .into_iter()
            .for_each(|overrides| self.overrides.add(overrides.into()));
    }

    pub fn games(&self) -> u64 {
        self.wins + self.draws + self.losses
    }

    fn points(&self) -> f64 {
        self.wins as f64 + self.draws as f64 / 2.0
    }

    /// The share of the points.
    pub fn score(&self) -> f64 {
        self.points() / self.games().max(1) as f64
    }

    pub fn interval(&self) -> [f64; 2] {
        share_interval(self.points(), self.games() as f64)
    }
}

impl<'a> Duel<'a> {
    /// Plays games in parallel. `players` makes the two from a seed for each, and `finished` hears of every game.
    pub fn run(
        &self,
        games: u64,
        players: &(dyn Fn([u64; 2]) -> [Box<dyn Agent>; 2] + Sync),
        finished: &(dyn Fn() + Sync),
    ) -> Result<Results, PlayError> {
        let play = |number| self.play(number, players).inspect(|_| finished());
        let mut results = Results::default();
        for bout in in_parallel(games, &play)? {
            results.add(&bout);
        }
        Ok(results)
    }

    pub(super) fn play(
        &self,
        number: u64,
        players: &dyn Fn([u64; 2]) -> [Box<dyn Agent>; 2],
    ) -> Result<Bout, PlayError> {
        let (pair, first) = (mix(self.seed, number / 2), 1 + number as usize % 2);
        let mut agents = players([1, 2].map(|player| mix(mix(pair, first as u64), player)));
        agents.rotate_left(first - 1);
        let (mut table, mut position) = (
            Table::new(agents.into(), mix(pair, first as u64)),
            self.open(pair)?,
        );
        while !position.is_over() && position.plies() < self.limit {
            table.play(&mut position)?;
        }
        let player = position.player_in(first);
        Ok(Bout {
            points: position.utility(player),
            plies: position.plies(),
            captured: self.rows.map(|rows| rows.pits(&position, player).captured),
            overrides: table.agent(first).overrides(),
        })
    }

    /// The opening stops short of a move that would end the game.
    fn open(&self, seed: u64) -> Result<Position, PlayError> {
        let (mut position, mut random) = (self.game.start(seed)?, seeded(mix(seed, 0)));
        for _ in 0..self.opening {
            let mut next = position.clone();
            if !next.is_over() {
                let count = next.move_count()?;
                next.advance(random.random_range(0..count))?;
            }
            if next.is_over() {
                break;
            }
            position = next;
        }
        Ok(position)
    }
}

/// The results of so many jobs, in order. Of several faults, the first is reported, however many threads there are.
pub(super) fn in_parallel<T: Send>(
    jobs: u64,
    job: &(dyn Fn(u64) -> Result<T, PlayError> + Sync),
) -> Result<Vec<T>, PlayError> {
    (0..jobs as usize)
        .into_par_iter()
        .with_max_len(1)
        .map(|number| job(number as u64))
        .collect::<Vec<_>>()
        .into_iter()
        .collect()
}
