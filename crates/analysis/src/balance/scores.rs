//! Each seat's share of what games are worth, with intervals.
//!
//! A game without payoffs is worth one point. With payoffs, a seat's *lead* is what it is paid less the mean of all
//! seats, and the *stake* is the winner's mean lead. A seat that led by the stake in every game has a share of 1, just as
//! one that won every point.

use gdc_agents::statistics::Mean;
use gdc_engine::{Game, Outline};

use super::Record;
use super::evidence::Evidence;

#[derive(Clone, Debug)]
pub(super) struct Scores {
    /// The chance that one seat's interval is wrong.
    error: f64,
    /// Of each seat's result, brought to between 0 and 1.
    evidence: Vec<Evidence>,
    payoffs: Option<Payoffs>,
}

#[derive(Clone, Debug, Default)]
struct Payoffs {
    /// No lead is known to be larger, either way.
    bound: f64,
    /// Every seat's lead in every game, to be weighed again when the bound grows.
    leads: Vec<f64>,
    stake: Mean,
}

/// The payoffs that the rules give as plain numbers.
fn stated_payoffs(game: &Game) -> impl Iterator<Item = f64> {
    let payoffs = game
        .description()
        .outline()
        .forms()
        .filter(|form| form.head == "payoff");
    let roles = game.logic().into_iter().flat_map(|logic| &logic.roles);
    let goals = roles
        .flat_map(|role| &role.goals)
        .map(|goal| f64::from(goal.0));
    goals.chain(payoffs.filter_map(|payoff| match payoff.arg("amount")? {
        Outline::Int(amount) => Some(f64::from(*amount)),
        Outline::Float(amount) => Some(f64::from(*amount)),
        _ => None,
    }))
}

impl Scores {
    pub(super) fn new(game: &Game, error: f64) -> Self {
        let seats = game.players();
        // Two players' shares add up to 1, so they are one question.
        let error = if seats == 2 {
            error
        } else {
            error / seats as f64
        };
        let payoffs = (seats > 1 && game.has_payoffs()).then(|| {
            // A seat that a rule does not name is paid 0.
            let [least, most] =
                [f64::min, f64::max].map(|extreme| stated_payoffs(game).fold(0.0, extreme));
            Payoffs {
                bound: (most - least) * (1.0 - 1.0 / seats as f64),
                ..Payoffs::default()
            }
        });
        Self {
            error,
            evidence: vec![Evidence::new(error); seats],
            payoffs,
        }
    }

    /// With no games, but all that is known of how large a payoff can be.
    pub(super) fn afresh(&self) -> Self {
        let payoffs = self.payoffs.as_ref().map(|payoffs| Payoffs {
            bound: payoffs.bound,
            ..Payoffs::default()
        });
        Self {
            error: self.error,
            evidence: vec![Evidence::new(self.error); self.seats()],
            payoffs,
        }
    }

    pub(super) fn add(&mut self, record: &Record) {
        let (Some(payoffs), Some(paid)) = (&mut self.payoffs, &record.payoffs) else {
            return self
                .evidence
                .iter_mut()
                .enumerate()
                .for_each(|(seat, evidence)| evidence.add(record.share(seat)));
        };
        let (mean, mut unweighed) = (
            paid.iter().sum::<f64>() / paid.len() as f64,
            payoffs.leads.len(),
        );
        payoffs
            .leads
            .extend(paid.iter().map(|payoff| payoff - mean));
        let [least, most] = [f64::min, f64::max].map(|extreme| {
            payoffs.leads[unweighed..]
                .iter()
                .copied()
                .fold(0.0, extreme)
        });
        if !record.winners.is_empty() {
            payoffs.stake.add(most);
        }
        if most.max(-least) > payoffs.bound {
            (payoffs.bound, unweighed) = (most.max(-least), 0);
            self.evidence.fill(Evidence::new(self.error));
        }
        for leads in payoffs.leads[unweighed..].chunks(paid.len()) {
            let scaled = leads
                .iter()
                .map(|lead| 0.5 + 0.5 * lead / payoffs.bound.max(f64::MIN_POSITIVE));
            self.evidence
                .iter_mut()
                .zip(scaled)
                .for_each(|(evidence, lead)| evidence.add(lead));
        }
    }

    pub(super) fn seats(&self) -> usize {
        self.evidence.len()
    }

    pub(super) fn has_payoffs(&self) -> bool {
        self.payoffs.is_some()
    }

    pub(super) fn even(&self) -> f64 {
        1.0 / self.seats() as f64
    }

    /// The share of a seat with this mean lead in value.
    pub(super) fn share_of_lead(&self, lead: f64) -> f64 {
        let stake = self
            .payoffs
            .as_ref()
            .map_or(1.0 - self.even(), Payoffs::stake);
        (self.even() + (1.0 - self.even()) * lead / stake).clamp(0.0, 1.0)
    }

    /// How much of a share one unit of the evidence is.
    fn slope(&self) -> f64 {
        let span = |payoffs: &Payoffs| {
            if payoffs.bound > 0.0 {
                2.0 * payoffs.bound / payoffs.stake()
            } else {
                2.0
            }
        };
        self.payoffs
            .as_ref()
            .map_or(1.0, |payoffs| (1.0 - self.even()) * span(payoffs))
    }

    fn share_of(&self, scaled: f64) -> f64 {
        if self.payoffs.is_some() {
            (self.even() + (scaled - 0.5) * self.slope()).clamp(0.0, 1.0)
        } else {
            scaled
        }
    }

    pub(super) fn share(&self, seat: usize) -> f64 {
        self.share_of(self.evidence[seat].mean())
    }

    pub(super) fn shares(&self) -> Vec<f64> {
        (0..self.seats()).map(|seat| self.share(seat)).collect()
    }

    pub(super) fn interval(&self, seat: usize) -> [f64; 2] {
        self.evidence[seat]
            .interval()
            .map(|bound| self.share_of(bound))
    }

    /// The variance of a seat's share in one game.
    pub(super) fn variance(&self, seat: usize) -> f64 {
        (self.evidence[seat].deviation() * self.slope()).powi(2)
    }

    /// The seat with the greatest share.
    pub(super) fn leader(&self) -> usize {
        let seats = (0..self.seats()).rev();
        seats
            .max_by(|&a, &b| self.evidence[a].mean().total_cmp(&self.evidence[b].mean()))
            .unwrap_or(0)
    }

    /// Whether every seat is surely within the margin of an even share.
    pub(super) fn is_even(&self, margin: f64) -> bool {
        (0..self.seats())
            .flat_map(|seat| self.interval(seat))
            .all(|bound| (bound - self.even()).abs() <= margin + 1e-9)
    }

    /// The seat that is surely more than this above an even share.
    pub(super) fn favoured(&self, by: f64) -> Option<usize> {
        let leader = self.leader();
        (self.interval(leader)[0] >= self.even() + by && self.share(leader) > self.even())
            .then_some(leader)
    }
}

impl Payoffs {
    fn stake(&self) -> f64 {
        self.stake
            .value()
            .filter(|&stake| stake > 0.0)
            .unwrap_or(if self.bound > 0.0 { self.bound } else { 1.0 })
    }
}

/// The gap between the greatest and the least share.
pub(super) fn gap(shares: &[f64]) -> f64 {
    shares.iter().copied().fold(f64::MIN, f64::max)
        - shares.iter().copied().fold(f64::MAX, f64::min)
}
