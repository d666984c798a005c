//! The figures of one seating of agents.

use gdc_agents::Strategy;
use gdc_agents::statistics::{Mean, rate_interval};
use serde_json::{Value, json};

use super::counted::Counted;
use super::{Record, percent, percent_range};
use crate::figures::{Band, Table};

/// A game's course is sampled at every 2.5% of its length.
const STAGES: usize = 40;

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
pub struct Matchup {
    pub agents: Vec<String>,
    pub games: u64,
    pub(super) plies: Mean,
    pub counted: Counted,
    /// By seat. They are empty unless the rules pay.
    payoffs: Vec<Mean>,
    /// For each of [`Self::pairs`], what the earlier seat was paid less the later, or else 1, 0 or -1 as it won or lost.
    pub(super) leads: Vec<Mean>,
    /// The size of the largest of those in any game.
    pub(super) largest_lead: f64,
    /// How many games a fault in the rules stopped. They are in no other figure.
    pub faults: u64,
    /// A win for each seat, and then a draw.
    endings: Vec<Ending>,
    /// Each seat's figure at each stage of the game.
    course: Vec<[Mean; STAGES + 1]>,
}

impl Matchup {
    pub(super) fn new(seats: &[&Strategy], counted: Counted) -> Self {
        let ending = Ending {
            games: 0,
            plies: Mean::default(),
            pieces_left: vec![Mean::default(); seats.len()],
        };
        Self {
            agents: seats.iter().map(ToString::to_string).collect(),
            games: 0,
            plies: Mean::default(),
            counted,
            payoffs: vec![Mean::default(); seats.len()],
            leads: vec![Mean::default(); Self::pairs(seats.len()).count()],
            largest_lead: 0.0,
            faults: 0,
            endings: vec![ending; seats.len() + 1],
            course: vec![[Mean::default(); STAGES + 1]; seats.len()],
        }
    }

    /// Every two of so many seats, from 0.
    pub(super) fn pairs(seats: usize) -> impl Iterator<Item = [usize; 2]> {
        (0..seats).flat_map(|later| (0..later).map(move |earlier| [earlier, later]))
    }

    pub(super) fn add(&mut self, record: &Record) {
        let worth = |seat: usize| match &record.payoffs {
            Some(payoffs) => payoffs[seat],
            None => f64::from(record.winners.contains(&seat)),
        };
        for ([earlier, later], leads) in Self::pairs(self.agents.len()).zip(&mut self.leads) {
            let lead = worth(earlier) - worth(later);
            leads.add(lead);
            self.largest_lead = self.largest_lead.max(lead.abs());
        }
        let length = record.plies.len();
        self.games += 1;
        self.plies.add(length as f64);
        self.payoffs
            .iter_mut()
            .zip(record.payoffs.iter().flatten())
            .for_each(|(mean, &payoff)| mean.add(payoff));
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

    pub(super) fn mean_payoffs(&self) -> Option<Vec<f64>> {
        self.payoffs.iter().map(|mean| mean.value()).collect()
    }

    /// How many seats' figures are worth showing.
    fn shown_seats(&self) -> usize {
        if self.counted == Counted::PiecesOnBoard {
            1
        } else {
            self.agents.len()
        }
    }

    pub fn bands(&self) -> Vec<Band> {
        let point = |mean: &Mean| {
            let value = mean.value().unwrap_or(0.0);
            (value, [value - mean.margin(), value + mean.margin()])
        };
        let band = |(seat, course): (usize, &[Mean; STAGES + 1])| Band {
            name: match self.counted {
                Counted::PiecesOnBoard => self.counted.name().to_owned(),
                _ => format!("P{}: {}", seat + 1, self.agents[seat]),
            },
            points: course.iter().map(point).collect(),
        };
        self.course
            .iter()
            .enumerate()
            .take(self.shown_seats())
            .map(band)
            .collect()
    }

    fn ending_name(&self, ending: usize) -> String {
        if ending == self.agents.len() {
            "draw".to_owned()
        } else {
            format!("P{} wins", ending + 1)
        }
    }

    pub fn json(&self) -> Value {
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
            "faults": self.faults,
            "mean_plies": self.plies,
            "mean_payoffs": self.mean_payoffs(),
            "counted": self.counted.name(),
            "outcomes": self.endings.iter().enumerate().map(outcome).collect::<Vec<_>>(),
        })
    }

    pub const CSV_HEADINGS: [&str; 7] = [
        "agents",
        "outcome",
        "games",
        "rate_low",
        "rate_high",
        "mean_plies",
        "mean_pieces_left",
    ];

    /// A row for each outcome. A cell with an item for each seat has spaces between them.
    pub fn csv_rows(&self) -> impl Iterator<Item = [String; 7]> {
        self.endings.iter().enumerate().map(|(index, ending)| {
            let [low, high] =
                rate_interval(ending.games, self.games).map(|rate| format!("{rate:.4}"));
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

    /// For matchups of one game.
    pub fn table(matchups: &[Self]) -> Table {
        let counted = matchups
            .first()
            .and_then(|matchup| matchup.counted.final_name());
        let has_payoffs = matchups
            .iter()
            .any(|matchup| matchup.mean_payoffs().is_some());
        let headings = [
            "matchup",
            "outcome",
            "games",
            "rate",
            "95% interval",
            "plies",
        ];
        let mut table = Table::new(
            headings
                .into_iter()
                .chain(counted)
                .chain(has_payoffs.then_some("mean payoffs")),
        );
        for matchup in matchups {
            for (index, ending) in matchup.endings.iter().enumerate() {
                let cells = [
                    if index == 0 {
                        matchup.agents.join(" v ")
                    } else {
                        String::new()
                    },
                    matchup.ending_name(index),
                    ending.games.to_string(),
                    percent(ending.games as f64 / matchup.games.max(1) as f64),
                    percent_range(rate_interval(ending.games, matchup.games)),
                    means(&[ending.plies], ""),
                ];
                let left =
                    counted.map(|_| means(&ending.pieces_left[..matchup.shown_seats()], " : "));
                let payoffs = if index == 0 {
                    means(&matchup.payoffs, " : ")
                } else {
                    String::new()
                };
                table.push(
                    cells
                        .into_iter()
                        .chain(left)
                        .chain(has_payoffs.then_some(payoffs)),
                );
            }
        }
        table
    }
}

fn means(means: &[Mean], separator: &str) -> String {
    means
        .iter()
        .filter_map(|mean| Some(format!("{:.1}", mean.value()?)))
        .collect::<Vec<_>>()
        .join(separator)
}
