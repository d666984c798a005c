//! Every ordered pairing of some agents, and the figures of each.

use rayon::prelude::*;
use serde_json::{Value, json};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::referee::referee;
use super::statistics::{Mean, rate_interval};
use super::{Journal, Record, percent, percent_range};
use crate::agents::Strategy;
use crate::engine::{Game, PlayError};
use crate::report::{Band, Table};
use crate::state::mix;

/// A game's course is sampled at every 2.5% of its length.
const STAGES: usize = 40;

/// So many games are in memory at once.
const BATCH: u64 = 256;

/// The games of a matchup that ended one way.
#[derive(Clone, Debug)]
struct Ending {
    games: u64,
    plies: Mean,
    /// By seat.
    pieces_left: Vec<Mean>,
}

/// The results of one seating of agents.
#[derive(Clone, Debug)]
pub(crate) struct Matchup {
    pub(crate) agents: Vec<String>,
    pub(super) games: u64,
    pub(super) plies: Mean,
    /// A win for each seat, and then a draw.
    endings: Vec<Ending>,
    /// Each seat's pieces at each stage of the game.
    course: Vec<[Mean; STAGES + 1]>,
}

impl Matchup {
    pub(super) fn new(seats: &[&Strategy]) -> Self {
        let ending = Ending { games: 0, plies: Mean::default(), pieces_left: vec![Mean::default(); seats.len()] };
        Self {
            agents: seats.iter().map(ToString::to_string).collect(),
            games: 0,
            plies: Mean::default(),
            endings: vec![ending; seats.len() + 1],
            course: vec![[Mean::default(); STAGES + 1]; seats.len()],
        }
    }

    pub(super) fn add(&mut self, record: &Record) {
        let length = record.plies.len();
        self.games += 1;
        self.plies.add(length as f64);
        let draw = record.winners.is_empty().then_some(self.agents.len());
        for ending in record.winners.iter().copied().chain(draw) {
            let ending = &mut self.endings[ending];
            ending.games += 1;
            ending.plies.add(length as f64);
            ending
                .pieces_left
                .iter_mut()
                .zip(record.pieces_after(length))
                .for_each(|(mean, &left)| mean.add(left.into()));
        }
        for (seat, course) in self.course.iter_mut().enumerate() {
            for (stage, mean) in course.iter_mut().enumerate() {
                mean.add(record.pieces_after((stage * length + STAGES / 2) / STAGES)[seat].into());
            }
        }
    }

    pub(super) fn wins(&self, seat: usize) -> u64 {
        self.endings[seat].games
    }

    pub(super) fn draws(&self) -> u64 {
        self.wins(self.agents.len())
    }

    pub(super) fn bands(&self) -> Vec<Band> {
        let band = |(seat, course): (usize, &[Mean; STAGES + 1])| Band {
            name: format!("P{}: {}", seat + 1, self.agents[seat]),
            points: course
                .iter()
                .map(|mean| (mean.value().unwrap_or(0.0), mean.margin()))
                .map(|(value, margin)| (value, [value - margin, value + margin]))
                .collect(),
        };
        self.course.iter().enumerate().map(band).collect()
    }

    fn ending_name(&self, ending: usize) -> String {
        if ending == self.agents.len() { "draw".to_owned() } else { format!("P{} wins", ending + 1) }
    }

    pub(crate) fn json(&self) -> Value {
        let outcome = |(index, ending): (usize, &Ending)| {
            json!({
                "winner": (index < self.agents.len()).then_some(index + 1),
                "games": ending.games,
                "interval": rate_interval(ending.games, self.games),
                "mean_plies": ending.plies,
                "mean_pieces_left": ending.pieces_left,
            })
        };
        json!({
            "agents": self.agents,
            "games": self.games,
            "wins": (0..self.agents.len()).map(|seat| self.wins(seat)).collect::<Vec<_>>(),
            "draws": self.draws(),
            "mean_plies": self.plies,
            "outcomes": self.endings.iter().enumerate().map(outcome).collect::<Vec<_>>(),
        })
    }

    pub(crate) const CSV_HEADINGS: [&str; 7] =
        ["agents", "outcome", "games", "rate_low", "rate_high", "mean_plies", "mean_pieces_left"];

    /// A row for each outcome. A cell with an item for each seat has spaces between them.
    pub(crate) fn csv_rows(&self) -> impl Iterator<Item = [String; 7]> {
        self.endings.iter().enumerate().map(|(index, ending)| {
            let [low, high] = rate_interval(ending.games, self.games).map(|rate| format!("{rate:.4}"));
            let (agents, games) = (self.agents.join(" "), ending.games.to_string());
            [
                agents,
                self.ending_name(index),
                games,
                low,
                high,
                means(&[ending.plies], ""),
                means(&ending.pieces_left, " "),
            ]
        })
    }

    pub(crate) fn table<'a>(matchups: impl IntoIterator<Item = &'a Self>) -> Table {
        let mut table = Table::new(["matchup", "outcome", "games", "rate", "95% interval", "plies", "pieces left"]);
        for matchup in matchups {
            for (index, ending) in matchup.endings.iter().enumerate() {
                table.push([
                    if index == 0 { matchup.agents.join(" v ") } else { String::new() },
                    matchup.ending_name(index),
                    ending.games.to_string(),
                    percent(ending.games as f64 / matchup.games.max(1) as f64),
                    percent_range(rate_interval(ending.games, matchup.games)),
                    means(&[ending.plies], ""),
                    means(&ending.pieces_left, " : "),
                ]);
            }
        }
        table
    }
}

fn means(means: &[Mean], separator: &str) -> String {
    means.iter().filter_map(|mean| Some(format!("{:.1}", mean.value()?))).collect::<Vec<_>>().join(separator)
}

pub(crate) struct Tournament<'a> {
    pub(crate) agents: &'a [Strategy],
    /// In each matchup.
    pub(crate) games: u64,
    pub(crate) seed: u64,
    pub(crate) journal: &'a Journal,
}

impl Tournament<'_> {
    /// How many ways there are to seat the agents.
    pub(crate) fn matchups(&self, game: &Game) -> u64 {
        (self.agents.len() as u64).saturating_pow(game.players() as u32)
    }

    /// Plays every matchup. `finished` hears of each game as it ends, and `inspect` sees them all in order, by number.
    pub(crate) fn run(
        &self,
        game: &Game,
        finished: impl Fn() + Sync,
        mut inspect: impl FnMut(&Matchup, u64, &Record),
    ) -> Result<Vec<Matchup>, PlayError> {
        let (players, kinds, rules) = (game.players(), self.agents.len() as u64, game.fingerprint());
        let mut matchups = Vec::new();
        for seating in 0..self.matchups(game) {
            let digit = |place: usize| (seating / kinds.pow(place as u32) % kinds) as usize;
            let seats: Vec<&Strategy> = (0..players).rev().map(|place| &self.agents[digit(place)]).collect();
            let mut matchup = Matchup::new(&seats);
            // A matchup's games are the same whichever other agents take part.
            let stream = xxh3_64_with_seed(matchup.agents.join(",").as_bytes(), self.seed);
            let play = |number: u64| {
                let seed = mix(stream, number);
                let record = match self.journal.find(mix(rules, seed), players) {
                    Some(record) => Some(record),
                    None => {
                        referee(game, &seats, seed, None)?.inspect(|record| self.journal.add(mix(rules, seed), record))
                    }
                };
                finished();
                Ok(record)
            };
            for first in (0..self.games).step_by(BATCH as usize) {
                let records: Vec<Result<_, PlayError>> =
                    (first..self.games.min(first + BATCH)).into_par_iter().map(play).collect();
                for (number, record) in (first..).zip(records) {
                    if let Some(record) = record? {
                        matchup.add(&record);
                        inspect(&matchup, number + 1, &record);
                    }
                }
            }
            matchups.push(matchup);
        }
        Ok(matchups)
    }
}
