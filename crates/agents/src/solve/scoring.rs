//! What a finished game is worth to the first seat.

use std::sync::OnceLock;

use gdc_engine::{Game, Position};

use super::Unsolved;
use super::analysis::Bounds;

pub(super) struct Scoring {
    players: usize,
    /// It counts the lead in score in place of the result.
    by_margin: bool,
    /// What two seats' values add up to, once any game has finished.
    total: OnceLock<f64>,
    /// Every value lies within it.
    pub(super) range: Bounds,
    /// What the first seat gets when the limit on length stops a game.
    pub(super) draw: f64,
}

impl Scoring {
    pub(super) fn new(game: &Game) -> Self {
        let draw = if game.players() == 1 { 0.0 } else { 0.5 };
        let by_result = Self {
            players: game.players(),
            by_margin: false,
            total: OnceLock::from(1.0),
            range: [0.0, 1.0],
            draw,
        };
        match game.has_payoffs() {
            false => by_result,
            true => Self {
                total: OnceLock::new(),
                range: [f64::NEG_INFINITY, f64::INFINITY],
                draw: 2.0 * draw - 1.0,
                ..by_result
            },
        }
    }

    /// For two players, of whom the one with the higher score wins.
    pub(super) fn by_margin() -> Self {
        Self {
            players: 2,
            by_margin: true,
            total: OnceLock::from(0.0),
            range: [f64::NEG_INFINITY, f64::INFINITY],
            draw: 0.0,
        }
    }

    pub(super) fn total(&self) -> Option<f64> {
        self.total.get().copied()
    }

    /// What the limit on length leaves the first seat, by its own reckoning and by the other's. In a match the limit
    /// only leads to the next game, which may be worth anything.
    pub(super) fn at_limit(&self, game: &Game) -> Bounds {
        match self.total() {
            _ if game.is_match() => self.range,
            Some(total) if self.players == 2 => {
                [f64::min, f64::max].map(|extreme| extreme(self.draw, total - self.draw))
            }
            _ => [self.draw; 2],
        }
    }

    /// It fails if the other seat does not get the rest, or if margins are counted and do not decide the result.
    pub(super) fn value(&self, finished: &Position) -> Result<f64, Unsolved> {
        let first = finished.value(finished.player_in(1));
        if self.players == 1 {
            return Ok(first);
        }
        let second = finished.value(finished.player_in(2));
        if self.by_margin {
            let [own, other] = [1, 2].map(|seat| finished.score(finished.player_in(seat)));
            // The table holds single precision, which counts exactly this far.
            let is_sound =
                first.total_cmp(&second) == own.cmp(&other) && own.abs_diff(other) < 1 << 24;
            return is_sound
                .then(|| f64::from(own - other))
                .ok_or(Unsolved::NotZeroSum);
        }
        // Payoffs are single-precision, so a third and two thirds add up to 1 only nearly.
        let total = *self.total.get_or_init(|| first + second);
        let scale = first.abs().max(second.abs()).max(total.abs());
        if (total - first - second).abs() > 4.0 * f64::from(f32::EPSILON) * scale {
            return Err(Unsolved::NotZeroSum);
        }
        Ok(first)
    }
}
