//! What the solver has proved.

use gdc_engine::PlayError;

/// The least and the most that the first seat's value can be.
pub(super) type Bounds = [f64; 2];

/// A value is the expected payoff, or where the rules pay none, 1 for a win, 0.5 for a draw and 0 for a loss.
#[derive(Clone, Debug)]
pub struct Analysis {
    players: usize,
    pub(super) bounds: Bounds,
    /// What two seats' values add up to.
    pub(super) total: Option<f64>,
    /// The bounds are as close as was asked.
    pub(super) is_solved: bool,
    /// Why it left something out, which may be the value or only some of the moves.
    pub stopped: Option<Unsolved>,
    pub method: Option<Method>,
    /// The first choice, in each way that chance can set it. With secrets, each seat's first choices.
    pub decisions: Vec<Decision>,
    /// Best play, as far as the end, the first draw of chance or the first position that recurs.
    pub line: Vec<String>,
    /// The first seat's lead in score under best play, where the higher score wins.
    pub margin: Option<i32>,
    /// What a best response to the strategies found would gain, as a mean over the two seats.
    pub exploitability: Option<f64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    ProofNumbers,
    Retrograde,
    ValueIteration,
    Cfr,
}

/// One seat's choice among moves.
#[derive(Clone, Debug)]
pub struct Decision {
    /// From 1.
    pub seat: usize,
    /// What sets it apart from the others, such as a roll or a card; empty if nothing does.
    pub given: String,
    pub moves: Vec<Candidate>,
}

#[derive(Clone, Debug)]
pub struct Candidate {
    pub text: String,
    /// `None` until that is proved either way. With secrets, whether best play makes it at least once in a hundred.
    pub is_best: Option<bool>,
    /// How often best play makes it, where moves must be mixed.
    pub probability: Option<f64>,
}

/// What each of two seats gets from the start when both play their best.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Solution {
    pub values: [f64; 2],
}

/// Why there is no proof.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unsolved {
    /// With three or more, best play depends on who sides with whom.
    Players,
    /// One seat's gain is not always the other's loss, so there is no one value.
    NotZeroSum,
    /// What the players of a match have seen is not kept from one game to the next.
    MatchWithSecrets,
    /// The steps or the time ran out.
    Time,
    Memory,
    /// Chance can fall in too many ways at once.
    Chance,
    /// A rule fails in some line of play.
    Fault,
}

pub(super) enum Stop {
    Unsolved(Unsolved),
    Fault(PlayError),
}

impl From<Unsolved> for Stop {
    fn from(why: Unsolved) -> Self {
        Self::Unsolved(why)
    }
}

impl From<PlayError> for Stop {
    fn from(error: PlayError) -> Self {
        if error.is_timeout() {
            Unsolved::Time.into()
        } else {
            Self::Fault(error)
        }
    }
}

impl Analysis {
    pub(super) fn new(players: usize, bounds: Bounds) -> Self {
        Self {
            players,
            bounds,
            total: None,
            is_solved: false,
            stopped: None,
            method: None,
            decisions: Vec::new(),
            line: Vec::new(),
            margin: None,
            exploitability: None,
        }
    }

    /// Takes in other bounds on the same value.
    pub(super) fn narrow(&mut self, [low, high]: Bounds) {
        self.bounds = [self.bounds[0].max(low), self.bounds[1].min(high)];
    }

    /// By seat: the least and the most that its value can be. Either is infinite where nothing is known of the payoffs.
    pub fn bounds(&self) -> Vec<Bounds> {
        let [low, high] = self.bounds;
        match self.total {
            Some(total) if self.players == 2 => vec![self.bounds, [total - high, total - low]],
            _ => vec![self.bounds; self.players],
        }
    }

    /// By seat.
    pub fn values(&self) -> Result<Vec<f64>, Unsolved> {
        if !self.is_solved {
            return Err(self.stopped.unwrap_or(Unsolved::Time));
        }
        let ([low, high], total) = (self.bounds, self.total.unwrap_or(0.0));
        // Under chance the bounds may never be equal, and an even game should not seem to lean by their rounding.
        let is_even = self.players == 2 && (low - 1e-12..=high + 1e-12).contains(&(total / 2.0));
        let first = if is_even {
            total / 2.0
        } else {
            low.midpoint(high)
        };
        Ok([first, total - first][..self.players].to_vec())
    }

    /// The moves that are proved best for the first seat to choose, however chance falls before them.
    pub fn best_moves(&self) -> Vec<&str> {
        let Some(first) = self.decisions.first() else {
            return Vec::new();
        };
        let is_always_best = |text: &&str| {
            let mut own = self.decisions.iter().filter(|each| each.seat == first.seat);
            own.all(|decision| {
                decision
                    .moves_that_are(Some(true))
                    .any(|best| best == *text)
            })
        };
        let best = first.moves_that_are(Some(true));
        best.filter(is_always_best).collect()
    }
}

impl Decision {
    /// The texts of the moves with this [`Candidate::is_best`].
    pub fn moves_that_are(&self, is_best: Option<bool>) -> impl Iterator<Item = &str> {
        self.moves
            .iter()
            .filter(move |each| each.is_best == is_best)
            .map(|each| each.text.as_str())
    }

    pub(super) fn new(seat: usize, texts: Vec<String>) -> Self {
        let candidate = |text| Candidate {
            text,
            is_best: None,
            probability: None,
        };
        Self {
            seat,
            given: String::new(),
            moves: texts.into_iter().map(candidate).collect(),
        }
    }
}
