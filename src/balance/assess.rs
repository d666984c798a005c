//! The verdict on a game's fairness, and the measures that game generators score by.

use std::ops::Range;
use std::time::{Duration, Instant};

use rayon::prelude::*;
use serde_json::{Value, json};

use super::referee::referee;
use super::statistics::{Evidence, Mean, rate_interval};
use super::{Matchup, Record, percent, percent_range};
use crate::agents::Strategy;
use crate::engine::{Game, PlayError};
use crate::report::Table;
use crate::state::mix;

/// The evidence is weighed after every so many games, whatever the number of threads.
const BATCH: u64 = 50;

/// How to find out whether a game is fair. These are flags of `gdc balance` and fields of a request to `gdc serve`.
#[derive(Clone, Debug, clap::Parser)]
#[command(about = None, long_about = None)]
pub(crate) struct Study {
    /// Who plays every seat
    #[arg(long, default_value = Self::DEFAULT_AGENT)]
    pub(crate) agent: Strategy,

    /// A game is fair if each player's share of the points is this close to even
    #[arg(long, default_value_t = 0.05, value_parser = between(0.001, 0.5))]
    pub(crate) margin: f64,

    /// The chance of a wrong verdict
    #[arg(long, default_value_t = 0.05, value_parser = between(1e-9, 0.5))]
    pub(crate) error: f64,

    /// Call it undecided after so many games
    #[arg(long, alias = "games", default_value_t = 4000, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=100_000_000))]
    pub(crate) max_games: u64,

    /// How many games measure MCTS against random play
    #[arg(long, default_value_t = 40, value_name = "N", value_parser = clap::value_parser!(u64).range(0..=100_000))]
    pub(crate) skill_games: u64,

    /// The time limit for each game or item [default: 10 for several games, and otherwise none]
    #[arg(long, value_name = "S", value_parser = between(0.001, 1e7))]
    pub(crate) seconds: Option<f64>,

    /// The seed of every choice and every roll
    #[arg(long, default_value_t = 0, value_name = "N")]
    pub(crate) seed: u64,
}

fn between(least: f64, most: f64) -> impl Fn(&str) -> Result<f64, String> + Clone {
    move |text| {
        let number = text.parse().ok().filter(|number| (least..=most).contains(number));
        number.ok_or_else(|| format!("expected a number from {least} to {most}"))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Verdict {
    Fair,
    /// A seat, from 0.
    Favours(usize),
    Undecided,
    /// With one player there is no question.
    Solo,
}

#[derive(Clone, Debug)]
pub(crate) struct Assessment {
    study: Study,
    pub(crate) self_play: Matchup,
    /// Of each seat's share of the points.
    shares: Vec<Evidence>,
    completion: Mean,
    choice: Mean,
    coverage: Mean,
    /// The wins of MCTS against random play, and the games.
    skill: (u64, u64),
}

fn in_parallel(
    numbers: Range<u64>,
    play: impl Fn(u64) -> Result<Option<Record>, PlayError> + Send + Sync,
) -> Result<Vec<Record>, PlayError> {
    let records: Vec<_> = numbers.into_par_iter().map(play).collect();
    // Keeping games that finished after an earlier one ran out of time would favour short games.
    records.into_iter().map_while(Result::transpose).collect()
}

impl Study {
    const DEFAULT_AGENT: &str = "mcts:iterations=100";

    /// Reads the flags from JSON, in which `--max-games` is `max_games`.
    pub(crate) fn from_fields(fields: &serde_json::Map<String, Value>) -> Result<Self, String> {
        let flag = |(name, value): (&String, &Value)| {
            format!("--{}={}", name.replace('_', "-"), value.as_str().map_or_else(|| value.to_string(), str::to_owned))
        };
        let flags = fields.iter().filter(|(_, value)| !value.is_null()).map(flag);
        clap::Parser::try_parse_from(["balance".to_owned()].into_iter().chain(flags)).map_err(|error| {
            error.to_string().lines().next().unwrap_or_default().trim_start_matches("error: ").to_owned()
        })
    }

    /// Plays until the question is settled, or the games or the time run out. `finished` hears of each game.
    pub(crate) fn assess(&self, game: &Game, finished: &(dyn Fn() + Sync)) -> Result<Assessment, PlayError> {
        let (start, time) = (Instant::now(), self.seconds.map(Duration::from_secs_f64));
        let skill = self.measure_skill(game, time.map(|time| start + time / 4), finished)?;
        let (seats, deadline) = (vec![&self.agent; game.players()], time.map(|time| start + time));
        // Two players' shares add up to 1, so they are one question.
        let questions = if seats.len() == 2 { 1.0 } else { seats.len() as f64 };
        let mut assessment = Assessment {
            study: self.clone(),
            self_play: Matchup::new(&seats),
            shares: vec![Evidence::new(self.error / questions); seats.len()],
            completion: Mean::default(),
            choice: Mean::default(),
            coverage: Mean::default(),
            skill,
        };
        for first in (0..self.max_games).step_by(BATCH as usize) {
            let last = self.max_games.min(first + BATCH);
            let play = |number| referee(game, &seats, mix(self.seed, number), deadline).inspect(|_| finished());
            in_parallel(first..last, play)?.iter().for_each(|record| assessment.add(record));
            if assessment.games() < last || assessment.verdict() != Verdict::Undecided {
                break;
            }
        }
        Ok(assessment)
    }

    /// MCTS takes each seat in turn, and the rest play at random.
    fn measure_skill(
        &self,
        game: &Game,
        deadline: Option<Instant>,
        finished: &(dyn Fn() + Sync),
    ) -> Result<(u64, u64), PlayError> {
        let [random, default] = ["random", Self::DEFAULT_AGENT].map(|name| name.parse().expect("a built-in agent"));
        let expert = if self.agent.is_mcts() { &self.agent } else { &default };
        let seat_in = |number: u64| number as usize % game.players();
        let records = in_parallel(0..self.skill_games, |number| {
            let mut seats = vec![&random; game.players()];
            seats[seat_in(number)] = expert;
            referee(game, &seats, mix(!self.seed, number), deadline).inspect(|_| finished())
        })?;
        let wins = (0..).zip(&records).filter(|&(number, record)| record.winners.contains(&seat_in(number))).count();
        Ok((wins as u64, records.len() as u64))
    }

    /// Each seat's mean share of the points over some games, with no test of whether that is luck.
    pub(super) fn shares(
        &self,
        game: &Game,
        games: Range<u64>,
        finished: &(dyn Fn() + Sync),
    ) -> Result<Vec<f64>, PlayError> {
        let seats = vec![&self.agent; game.players()];
        let records =
            in_parallel(games, |number| referee(game, &seats, mix(self.seed, number), None).inspect(|_| finished()))?;
        let mean = |seat| records.iter().map(|record| record.share(seat)).collect::<Mean>().value().unwrap_or(0.0);
        Ok((0..seats.len()).map(mean).collect())
    }
}

impl Assessment {
    fn add(&mut self, record: &Record) {
        self.self_play.add(record);
        self.shares.iter_mut().enumerate().for_each(|(seat, evidence)| evidence.add(record.share(seat)));
        self.completion.add(record.completed.into());
        self.coverage.add(record.coverage);
        record.plies.iter().for_each(|ply| self.choice.add((ply.legal > 1).into()));
    }

    pub(crate) fn games(&self) -> u64 {
        self.self_play.games
    }

    fn even(&self) -> f64 {
        1.0 / self.shares.len() as f64
    }

    /// The seat with the greatest share.
    fn leader(&self) -> usize {
        let seats = (0..self.shares.len()).rev();
        seats.max_by(|&a, &b| self.shares[a].mean().total_cmp(&self.shares[b].mean())).unwrap_or(0)
    }

    pub(super) fn mean_shares(&self) -> Vec<f64> {
        self.shares.iter().map(Evidence::mean).collect()
    }

    pub(crate) fn verdict(&self) -> Verdict {
        let (even, margin) = (self.even(), self.study.margin);
        let is_near_even = |seat: &Evidence| seat.interval().iter().all(|bound| (bound - even).abs() <= margin + 1e-9);
        match self.leader() {
            _ if self.shares.len() == 1 => Verdict::Solo,
            _ if self.shares.iter().all(is_near_even) => Verdict::Fair,
            leader if self.shares[leader].interval()[0] >= even => Verdict::Favours(leader),
            _ => Verdict::Undecided,
        }
    }

    /// One less the gap between the greatest and the least share of the points.
    pub(crate) fn balance(&self) -> Option<f64> {
        let shares = self.mean_shares();
        (self.games() > 0).then(|| 1.0 - shares[self.leader()] + shares.iter().copied().fold(1.0, f64::min))
    }

    fn draw_rate(&self) -> Option<f64> {
        (self.games() > 0).then(|| self.self_play.draws() as f64 / self.games() as f64)
    }

    fn skill_rate(&self) -> Option<f64> {
        (self.skill.1 > 0).then(|| self.skill.0 as f64 / self.skill.1 as f64)
    }

    fn verdict_word(&self) -> String {
        match self.verdict() {
            Verdict::Fair => "fair".to_owned(),
            Verdict::Favours(seat) => format!("favours P{}", seat + 1),
            Verdict::Undecided => "undecided".to_owned(),
            Verdict::Solo => "solo".to_owned(),
        }
    }

    pub(crate) fn sentence(&self) -> String {
        let (leader, games, agent) = (self.leader(), self.games(), &self.study.agent);
        let share = &self.shares[leader];
        let opening = match self.verdict() {
            _ if games == 0 => return "Undecided: no game finished in the time allowed.".to_owned(),
            Verdict::Solo => return format!("One player: {agent} won {} of {games} games.", self.self_play.wins(0)),
            Verdict::Fair => format!("Fair, to within {:.1} points", 100.0 * self.study.margin),
            Verdict::Favours(_) => {
                format!("Favours P{} by {:.1} points", leader + 1, 100.0 * (share.mean() - self.even()))
            }
            Verdict::Undecided => "Undecided".to_owned(),
        };
        format!(
            "{opening}: P{} scores {} against an even {} ({} interval {}), in {games} games of {agent} against itself.",
            leader + 1,
            percent(share.mean()),
            percent(self.even()),
            percent(1.0 - self.study.error).replace(".0%", "%"),
            percent_range(share.interval()),
        )
    }

    /// Each measure's name in JSON and CSV, its value, and what it means.
    fn measures(&self) -> [(&'static str, Option<f64>, &'static str); 7] {
        [
            ("balance", self.balance(), "100% less the gap between the best and worst seats' scores"),
            ("completion", self.completion.value(), "games ended by their rules rather than by the move limit"),
            ("draw_rate", self.draw_rate(), "games with no winner"),
            ("mean_plies", self.self_play.plies.value(), "the length of a game"),
            ("choice", self.choice.value(), "plies with more than one legal move"),
            ("coverage", self.coverage.value(), "sites that hold a piece at some time in a game"),
            ("skill", self.skill_rate(), "games that MCTS wins against random play"),
        ]
    }

    fn shown(name: &str, value: Option<f64>) -> String {
        value.map_or(String::new(), |value| if name == "mean_plies" { format!("{value:.1}") } else { percent(value) })
    }

    pub(crate) fn measure_table(&self) -> Table {
        let mut table = Table::new(["measure", "value", "meaning"]);
        for (name, value, meaning) in self.measures().into_iter().filter(|measure| measure.1.is_some()) {
            let sample =
                if name == "skill" { format!(" ({} of {})", self.skill.0, self.skill.1) } else { String::new() };
            table.push([name.replace('_', " "), Self::shown(name, value), format!("{meaning}{sample}")]);
        }
        table
    }

    /// A line for each of several games or set-ups.
    pub(crate) fn summary_table<'a>(heading: &str, entries: impl IntoIterator<Item = (&'a str, &'a Self)>) -> Table {
        let measures = ["balance", "completion", "draws", "plies", "choice", "coverage", "skill"];
        let mut table = Table::new([heading, "verdict", "games", "P1 score", "interval"].into_iter().chain(measures));
        for (name, assessment) in entries {
            let first = &assessment.shares[0];
            let score = if assessment.games() > 0 { percent(first.mean()) } else { String::new() };
            let games = assessment.games().to_string();
            let opening = [name.to_owned(), assessment.verdict_word(), games, score, percent_range(first.interval())];
            table.push(
                opening.into_iter().chain(assessment.measures().map(|(name, value, _)| Self::shown(name, value))),
            );
        }
        table
    }

    /// Column names with their cells.
    pub(crate) fn csv_cells(&self) -> Vec<(&'static str, String)> {
        let (first, [low, high]) = ((self.games() > 0).then(|| self.shares[0].mean()), self.shares[0].interval());
        let scores = [("p1_score", first), ("p1_low", Some(low)), ("p1_high", Some(high))];
        let figures = scores.into_iter().chain(self.measures().map(|(name, value, _)| (name, value)));
        let figures = figures.map(|(name, value)| (name, value.map_or(String::new(), |value| format!("{value:.4}"))));
        [("verdict", self.verdict_word()), ("games", self.games().to_string())].into_iter().chain(figures).collect()
    }

    pub(crate) fn json(&self, game: &Game) -> Value {
        let verdict = self.verdict();
        let score =
            |seat: &Evidence| json!({"mean": (self.games() > 0).then(|| seat.mean()), "interval": seat.interval()});
        let mut fields = json!({
            "verdict": self.verdict_word().split(' ').next(),
            "favoured": if let Verdict::Favours(seat) = verdict { Some(seat + 1) } else { None },
            "summary": self.sentence(),
            "agent": self.study.agent.to_string(),
            "games": self.games(),
            "scores": self.shares.iter().map(score).collect::<Vec<_>>(),
            "skill_interval": rate_interval(self.skill.0, self.skill.1),
            "sees_hidden_information": game.hides_information(),
        });
        self.measures().into_iter().for_each(|(name, value, _)| fields[name] = json!(value));
        fields
    }
}
