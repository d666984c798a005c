//! The agents of a tournament in order of strength, with Elo ratings.
//!
//! This is the Bradley-Terry model with a term for each seat's advantage. Every two seats of a game are one comparison.
//! The intervals use the variance of the results themselves (the sandwich estimate), which allows for draws and payoffs.

use std::collections::BTreeMap;

use gdc_agents::regression::{Fit, Observation, Prior, dot, sigmoid};
use gdc_agents::statistics::Z;
use serde_json::{Value, json};

use super::{Matchup, percent};
use crate::figures::Table;

/// A lead of 400 is odds of ten to one.
const ELO: f64 = 400.0 / std::f64::consts::LN_10;

/// So wide that it only fixes the mean of the ratings, which results cannot.
const PRIOR: Prior = Prior {
    mean: 0.0,
    deviation: 100.0,
};

#[derive(Clone, Debug)]
struct Standing {
    agent: String,
    /// Those in which it met another agent.
    games: u64,
    /// Its share of the points against the others.
    score: f64,
    /// Its points and its games against each agent that it met.
    against: BTreeMap<String, [f64; 2]>,
    rating: f64,
    /// Half the width of the 95% interval.
    margin: f64,
}

/// The strongest first. The mean rating is 0.
#[derive(Clone, Debug)]
pub struct Standings(Vec<Standing>);

/// All the games of one matchup, as between two of its seats.
struct Comparison {
    agents: [usize; 2],
    seats: [usize; 2],
    /// A game of many seats is spread over its pairs, so that it counts once for each seat.
    games: f64,
    /// The mean and the mean square of the first one's points, from 0 to 1.
    points: [f64; 2],
}

impl Comparison {
    /// With half a win and half a loss more, so that a clean sweep has a finite rating and all draws have an interval.
    fn hedged(&self) -> (f64, [f64; 2]) {
        let games = self.games + 1.0;
        (
            games,
            self.points.map(|mean| (mean * self.games + 0.5) / games),
        )
    }
}

impl Standings {
    /// For the matchups of one game. An agent that met no other is left out.
    pub fn of(matchups: &[Matchup]) -> Self {
        let is_mixed = |each: &&Matchup| {
            each.games > 0 && each.agents.iter().any(|agent| *agent != each.agents[0])
        };
        let (mixed, mut names) = (Vec::from_iter(matchups.iter().filter(is_mixed)), Vec::new());
        for agent in mixed.iter().flat_map(|matchup| &matchup.agents) {
            if !names.contains(&agent) {
                names.push(agent);
            }
        }
        let comparisons = compare(&mixed, &names);
        let size = names.len() + mixed.first().map_or(0, |matchup| matchup.agents.len());
        let observe = |each: &Comparison| {
            let mut features = vec![0.0; size];
            for (side, sign) in [(0, 1.0), (1, -1.0)] {
                features[each.agents[side]] += sign;
                features[names.len() + each.seats[side]] += sign;
            }
            let (weight, [outcome, _]) = each.hedged();
            Observation {
                features,
                outcome,
                weight,
            }
        };
        let observations: Vec<Observation> = comparisons.iter().map(observe).collect();
        let fit = Fit::new(&observations, &vec![PRIOR; size]);

        let standing = |(agent, name): (usize, &&String)| {
            let mut above_mean = vec![0.0; size];
            above_mean[..names.len()].fill(-1.0 / names.len() as f64);
            above_mean[agent] += 1.0;
            let rating = ELO * dot(&above_mean, &fit.weights);
            let (influence, mut variance) = (fit.covariance_with(above_mean), 0.0);
            let mut against = BTreeMap::<String, [f64; 2]>::new();
            for (each, Observation { features, .. }) in comparisons.iter().zip(&observations) {
                let (expected, (games, [mean, square])) =
                    (sigmoid(dot(features, &fit.weights)), each.hedged());
                let surprise = square - 2.0 * mean * expected + expected * expected;
                variance += games * surprise * dot(features, &influence).powi(2);
                if let Some(side) = each.agents.iter().position(|&own| own == agent) {
                    let rival = names[each.agents[1 - side]].clone();
                    let [points, met] = against.entry(rival).or_default();
                    *points += each.games * [each.points[0], 1.0 - each.points[0]][side];
                    *met += each.games;
                }
            }
            let [points, met] = [0, 1].map(|at| against.values().map(|it| it[at]).sum::<f64>());
            let own = mixed.iter().filter(|matchup| matchup.agents.contains(name));
            Standing {
                agent: name.to_string(),
                games: own.map(|matchup| matchup.games).sum(),
                score: points / met,
                against,
                rating,
                margin: Z * ELO * variance.sqrt(),
            }
        };
        let mut standings: Vec<Standing> = names.iter().enumerate().map(standing).collect();
        standings.sort_by(|a, b| b.rating.total_cmp(&a.rating));
        Self(standings)
    }

    /// `None` if no two agents met.
    pub fn table(&self) -> Option<Table> {
        let mut table = Table::new(["agent", "games", "score", "rating", "95% interval"]);
        let whole = |rating: f64| format!("{:+}", rating.round() as i64);
        for each in &self.0 {
            table.push([
                each.agent.clone(),
                each.games.to_string(),
                percent(each.score),
                whole(each.rating),
                format!("±{:.0}", each.margin),
            ]);
        }
        (!self.0.is_empty()).then_some(table)
    }

    /// Each agent with its rating and the 95% interval of that, the strongest first.
    pub fn ratings(&self) -> impl Iterator<Item = (&str, (f64, [f64; 2]))> {
        self.0.iter().map(|each| {
            let interval = [each.rating - each.margin, each.rating + each.margin];
            (each.agent.as_str(), (each.rating, interval))
        })
    }

    /// Each agent's score against each other one, over all seats. `None` with under three, where it would say no more.
    pub fn head_to_head(&self) -> Option<Table> {
        let names = || self.0.iter().map(|each| each.agent.as_str());
        let mut table = Table::new(["agent"].into_iter().chain(names()));
        for each in &self.0 {
            let score = |rival| {
                each.against
                    .get(rival)
                    .map(|[points, met]| percent(points / met))
            };
            let scores = names().map(|rival| score(rival).unwrap_or_default());
            table.push([each.agent.clone()].into_iter().chain(scores));
        }
        (self.0.len() > 2).then_some(table)
    }

    pub fn json(&self) -> Value {
        let fields = |each: &Standing| {
            json!({
                "agent": each.agent,
                "games": each.games,
                "score": each.score,
                "rating": each.rating,
                "interval": [each.rating - each.margin, each.rating + each.margin],
            })
        };
        self.0.iter().map(fields).collect()
    }
}

/// The largest lead of the tournament is worth a win, and a smaller one its share of that.
fn compare(matchups: &[&Matchup], names: &[&String]) -> Vec<Comparison> {
    let largest = matchups.iter().map(|matchup| matchup.largest_lead);
    let span = 2.0 * largest.fold(f64::MIN_POSITIVE, f64::max);
    let mut comparisons = Vec::new();
    for matchup in matchups {
        let (count, games) = (matchup.agents.len(), matchup.games as f64);
        let number = |seat: usize| {
            names
                .iter()
                .position(|&name| *name == matchup.agents[seat])
                .unwrap_or(0)
        };
        for (seats, leads) in Matchup::pairs(count).zip(&matchup.leads) {
            let mean = 0.5 + leads.value().unwrap_or(0.0) / span;
            let variance = (leads.deviation() / span).powi(2) * (games - 1.0) / games;
            comparisons.push(Comparison {
                agents: seats.map(number),
                seats,
                games: games / (count - 1) as f64,
                points: [mean, variance + mean * mean],
            });
        }
    }
    comparisons.retain(|each| each.agents[0] != each.agents[1]);
    comparisons
}

#[cfg(test)]
mod tests {
    use gdc_agents::Strategy;

    use super::super::{Counted, Record};
    use super::*;

    /// So many wins of the first seat, draws, and wins of the second.
    fn matchup(agents: [&str; 2], results: [usize; 3]) -> Matchup {
        let agents = agents.map(|name| name.parse::<Strategy>().unwrap());
        let mut matchup = Matchup::new(&agents.each_ref(), Counted::Nothing);
        for (count, winners) in results.into_iter().zip([vec![0], vec![], vec![1]]) {
            let record = Record {
                starting_pieces: [0, 0].into_iter().collect(),
                plies: Vec::new(),
                winners,
                payoffs: None,
                defect: None,
                coverage: 0.0,
            };
            (0..count).for_each(|_| matchup.add(&record));
        }
        matchup
    }

    fn duel(first: [usize; 3], second: [usize; 3]) -> Vec<Standing> {
        Standings::of(&[
            matchup(["osla", "random"], first),
            matchup(["random", "osla"], second),
        ])
        .0
    }

    #[test]
    fn three_wins_in_four_are_191_points() {
        let found = duel([7500, 0, 2500], [2500, 0, 7500]);
        assert_eq!(
            (&*found[0].agent, found[0].games, found[0].score),
            ("osla", 20_000, 0.75)
        );
        assert!((found[0].rating - found[1].rating - 400.0 * 3f64.log10()).abs() < 0.1);
        // The log-odds of n games have the variance 1 / (n p q), and each rating is half the gap.
        let margin = 1.96 * ELO / (20_000.0 * 0.75 * 0.25f64).sqrt() / 2.0;
        assert!((found[0].margin / margin - 1.0).abs() < 0.01, "{found:?}");
    }

    #[test]
    fn the_first_seats_advantage_is_set_aside() {
        // Odds of 9 to 1 in one seat and even in the other are 3 to 1 for the agent, and 3 to 1 for the seat.
        let found = duel([9000, 0, 1000], [5000, 0, 5000]);
        assert!((found[0].rating - found[1].rating - 400.0 * 3f64.log10()).abs() < 0.2);
    }

    #[test]
    fn head_to_head_pools_the_two_seats() {
        let standings = Standings::of(&[
            matchup(["mcts", "osla"], [8, 0, 2]),
            matchup(["osla", "mcts"], [3, 2, 5]),
            matchup(["osla", "random"], [9, 0, 1]),
        ]);
        let table = standings.head_to_head().unwrap();
        let expected = [
            ["agent", "mcts", "osla", "random"],
            ["mcts", "", "70.0%", ""],
            ["osla", "30.0%", "", "90.0%"],
            ["random", "", "10.0%", ""],
        ];
        assert_eq!(table.rows(), expected);
    }

    #[test]
    fn draws_narrow_the_interval_and_a_clean_sweep_stays_finite() {
        // A game's variance is 1/4 without draws, and 1/16 when three in four are drawn.
        let [sharp, dull] =
            [[4000, 0, 4000], [1000, 6000, 1000]].map(|each| duel(each, each)[0].margin);
        assert!((sharp / dull - 2.0).abs() < 0.01);
        let swept = &duel([50, 0, 0], [0, 0, 50])[0];
        assert!(
            swept.rating.is_finite() && swept.rating > swept.margin,
            "{swept:?}"
        );
        assert!(duel([0, 50, 0], [0, 50, 0])[0].margin > 0.0);
    }
}
