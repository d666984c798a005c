//! How a game came out, and for whom.
//!
//! A *player* is a side of the board, which the rules know by its number. A *seat* is whoever began the game as the
//! player of that number. The two part when the rules swap players.

use gdc_ir::schema::Tally;
use gdc_ir::{EndCause, VoidResult};

use super::Position;

impl Position {
    /// Each player's place once the game is over: 1 is best, and players who tie share the mean of their places. A
    /// lone player has 1 for a win and otherwise 0.
    pub fn ranking(&self) -> Option<Vec<f64>> {
        self.is_over().then(|| {
            (1..=self.game.players())
                .map(|player| self.rank(player))
                .collect()
        })
    }

    /// Whether the game is over with all of its several players in the same place.
    #[inline]
    pub(crate) fn is_draw(&self) -> bool {
        let players = self.game.players();
        self.is_over()
            && players > 1
            && (2..=players).all(|player| self.rank(player) == self.rank(1))
    }

    /// A player's place, or 0 while it is undecided.
    #[inline]
    pub fn rank(&self, player: usize) -> f64 {
        f64::from(self.doubled_rank(player)) / 2.0
    }

    /// Twice each player's place, which is a whole number.
    #[inline]
    pub fn doubled_ranks(&self) -> impl Iterator<Item = i32> {
        (0..self.game.players()).map(|index| self.doubled_rank(index + 1))
    }

    #[inline]
    pub(super) fn doubled_rank(&self, player: usize) -> i32 {
        match &self.series {
            Some(series) if !series.is_paused => {
                series.doubled_ranks.get(player).copied().unwrap_or(0)
            }
            _ => self.machine.state.tally(Tally::DoubledRank, player as i32),
        }
    }

    /// A player's score, in a match that of the match; 0 for a number that is no player's.
    pub fn score(&self, player: usize) -> i32 {
        match &self.machine.standing {
            _ if !(1..=self.game.players()).contains(&player) => 0,
            Some(standing) => standing.scores[player],
            None => self.machine.state.tally(Tally::Score, player as i32),
        }
    }

    /// The player whose pieces a seat now has: its own, until a swap. A finished match is ranked by seat.
    #[inline]
    pub fn player_in(&self, seat: usize) -> usize {
        let is_match = self.series.as_ref().is_some_and(|series| !series.is_paused);
        if is_match && self.is_over() || !(1..=self.game.players()).contains(&seat) {
            return seat;
        }
        self.state().tally(Tally::Seat, seat as i32) as usize
    }

    /// The seat of whoever now has a player's pieces.
    #[inline]
    pub fn seat_of(&self, player: usize) -> usize {
        (1..=self.game.players())
            .find(|&seat| self.player_in(seat) == player)
            .unwrap_or(player)
    }

    /// The seat that chooses the next move, from 1. Some rules hand the turn to nobody, and someone must still choose.
    #[inline]
    pub fn seat_to_move(&self) -> usize {
        self.seat_of(self.mover()).clamp(1, self.game.players())
    }

    /// What each player is paid, if the game is over and `(payoffs …)` ended it.
    pub fn payoffs(&self) -> Option<Vec<f64>> {
        (1..=self.game.players())
            .map(|player| self.payoff(player))
            .collect()
    }

    fn payoff(&self, player: usize) -> Option<f64> {
        let is_paid = self.is_over()
            && self.game.has_payoffs()
            && (1..=self.game.players()).contains(&player);
        // By way of its shortest decimal, so that the author's 0.1 is 0.1.
        let widened = |payoff: f32| match payoff.fract() {
            0.0 => payoff.into(),
            _ => payoff.to_string().parse().unwrap_or(payoff.into()),
        };
        is_paid
            .then(|| self.state_view().payoff(player))
            .flatten()
            .map(widened)
    }

    /// What a finished game is worth to a player: the payoff, or else 1 for a win, 0.5 for a draw and 0 for a loss.
    /// Where only some endings pay, the others are worth 1, 0 and -1.
    #[inline]
    pub fn value(&self, player: usize) -> f64 {
        match self.game.has_payoffs() {
            true => self
                .payoff(player)
                .unwrap_or(2.0 * self.utility(player) - 1.0),
            false => self.utility(player),
        }
    }

    /// What a player's place in a finished game is worth, from 0 for the last to 1 for the first.
    #[inline]
    pub fn utility(&self, player: usize) -> f64 {
        self.game.worth_of(self.rank(player))
    }

    /// The players who share the best place in a finished game; nobody if everybody does.
    pub fn winners(&self) -> impl Iterator<Item = usize> {
        let utilities = || (1..=self.game.players()).map(|player| self.utility(player));
        let (best, worst) = (
            utilities().fold(0.0, f64::max),
            utilities().fold(1.0, f64::min),
        );
        let is_decided =
            self.is_over() && (best > worst || self.game.players() == 1 && best == 1.0);
        (1..=self.game.players()).filter(move |&player| is_decided && self.utility(player) == best)
    }

    /// What ended the game, or the last game of a match, once it is over.
    pub fn end_cause(&self) -> Option<EndCause> {
        self.is_over().then_some(self.state().turn.end_cause)
    }

    /// Whether some end rule has applied without giving the result that it names, and why.
    pub fn void_result(&self) -> Option<VoidResult> {
        self.state().turn.void_result
    }

    /// Whether the game has gone on for as long as any may.
    pub fn reached_limit(&self) -> bool {
        let (turn, limit) = (&self.state().turn, self.game.0.limit);
        turn.number >= limit.turns_each * self.machine.schema.players || turn.plies >= limit.moves
    }
}
