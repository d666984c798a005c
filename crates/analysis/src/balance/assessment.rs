//! What a study found, and its verdict.

use gdc_agents::solve::Solution;

use super::Matchup;
use super::defect::Breakage;
use super::ladder::Ladder;
use super::rung::Rung;
use super::scores::gap;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Fair,
    /// A seat, from 0.
    Favours(usize),
    Undecided,
    /// Its games do not end by its rules, or give no proper result.
    Broken,
}

/// What a verdict rests on.
#[derive(Clone, Copy, Debug)]
pub(super) enum Basis {
    Proof {
        solution: Solution,
        /// Best play does not always end the same way: there is chance, or players must mix their moves.
        has_chance: bool,
    },
    Ladder,
    /// The one agent that was asked for, which is then the only rung.
    Agent,
}

#[derive(Clone, Debug)]
pub struct Assessment {
    pub(super) margin: f64,
    pub(super) error: f64,
    pub(super) basis: Basis,
    pub(super) ladder: Ladder,
    pub(super) breakage: Option<Breakage>,
    /// The wins of MCTS against random play, and the games.
    pub(super) skill: (u64, u64),
}

impl Assessment {
    pub(super) fn top(&self) -> &Rung {
        self.ladder.top()
    }

    /// The games of the strongest agent.
    pub fn self_play(&self) -> &Matchup {
        &self.top().matchup
    }

    /// With one player there is no question of fairness.
    pub fn is_solo(&self) -> bool {
        self.top().scores.seats() == 1
    }

    pub(super) fn proof(&self) -> Option<Solution> {
        match self.basis {
            Basis::Proof { solution, .. } if self.breakage.is_none() => Some(solution),
            _ => None,
        }
    }

    /// Each seat's share of the points under best play if that is known, and otherwise for the strongest agent.
    pub(super) fn shares(&self) -> Option<Vec<f64>> {
        match self.proof() {
            Some(solution) => Some(self.shares_in(solution).into()),
            None => (self.top().games() > 0).then(|| self.top().scores.shares()),
        }
    }

    pub(super) fn shares_in(
        &self,
        Solution {
            values: [first, second],
        }: Solution,
    ) -> [f64; 2] {
        [first - second, second - first].map(|gap| self.top().scores.share_of_lead(gap / 2.0))
    }

    /// The interval of a seat's share of the points, from seat 0.
    pub fn interval(&self, seat: usize) -> [f64; 2] {
        self.proof().map_or_else(
            || self.top().scores.interval(seat),
            |solution| [self.shares_in(solution)[seat]; 2],
        )
    }

    /// The verdict on a game like this one with that solution.
    pub(super) fn verdict_on(&self, solution: Solution, has_chance: bool) -> Verdict {
        let [first, second] = solution.values;
        // Without chance the same seat comes out ahead in every game, however slightly.
        let is_near_even = has_chance && gap(&self.shares_in(solution)) <= 2.0 * self.margin + 1e-9;
        if first == second || is_near_even {
            Verdict::Fair
        } else {
            Verdict::Favours(usize::from(second > first))
        }
    }

    pub fn verdict(&self) -> Verdict {
        let scores = &self.top().scores;
        match self.basis {
            _ if self.breakage.is_some() => Verdict::Broken,
            _ if self.is_solo() => Verdict::Undecided,
            Basis::Proof {
                solution,
                has_chance,
            } => self.verdict_on(solution, has_chance),
            Basis::Ladder => self.ladder.verdict().unwrap_or(Verdict::Undecided),
            Basis::Agent if self.top().games() == 0 => Verdict::Undecided,
            Basis::Agent if scores.is_even(self.margin) => Verdict::Fair,
            Basis::Agent => scores
                .favoured(0.0)
                .map_or(Verdict::Undecided, Verdict::Favours),
        }
    }

    /// One less the gap between the greatest and the least share of the points. A broken game has none.
    pub fn balance(&self) -> Option<f64> {
        self.shares()
            .filter(|_| self.breakage.is_none())
            .map(|shares| 1.0 - gap(&shares))
    }
}
