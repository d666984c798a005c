//! Wins, losses and draws, and the ranks that they come to.
//!
//! Ranks are kept doubled, so that two players who share first place both have 3.

use gdc_ir::schema::{Features, Players, Tally};
use gdc_ir::{Outcome, VoidResult};

use super::Context;

impl Context<'_> {
    fn rank(&self, player: i32) -> i32 {
        self.state.tally(Tally::DoubledRank, player)
    }

    fn retire(&mut self, player: i32, doubled_rank: i32) {
        self.state
            .set_tally(Tally::DoubledRank, player, doubled_rank);
        self.state.turn.active.set(player, false);
    }

    fn finish(&mut self) {
        self.state.turn.active = Players::default();
        self.state.turn.over = true;
    }

    /// Ends the game with one rank for all who have none. The only player of a puzzle gets none.
    fn finish_sharing(&mut self, doubled_rank: i32) {
        let players = self.schema.players;
        for player in 1..=players {
            if players == 1 || self.rank(player) == 0 {
                self.retire(player, if players == 1 { 0 } else { doubled_rank });
            }
        }
        self.finish();
    }

    /// Gives a player, or everybody, a result.
    pub(super) fn decide(&mut self, who: i32, outcome: Outcome, losses_at_once: i32) {
        let turn = self.state.turn;
        match outcome {
            Outcome::Win if who == self.schema.everybody() => self.finish_sharing(2),
            Outcome::Loss if who == self.schema.everybody() => {
                self.finish_sharing(2 * self.schema.players)
            }
            Outcome::Win => self.win(who),
            Outcome::Loss => self.lose(who, losses_at_once),
            Outcome::Draw => self.finish_sharing(turn.active.len() + 1 + 2 * turn.winners.len()),
            Outcome::Unranked => self.finish(),
        }
    }

    /// In a game without teams, each player is the team of their own number.
    fn team(&self, number: i32) -> Players {
        let is_member = |&player: &i32| self.state.tally(Tally::Team, player) == number;
        if self.schema.has(Features::TEAMS) {
            (1..=self.schema.players).filter(is_member).collect()
        } else {
            Players::only(number)
        }
    }

    /// The best rank that no winner has yet taken.
    fn next_winning_rank(&self) -> i32 {
        2 * (self.state.turn.winners.len() + 1)
    }

    fn win(&mut self, who: i32) {
        if !(1..=self.schema.players).contains(&who) {
            return;
        }
        let rank = self.next_winning_rank();
        self.retire(who, rank);
        self.state.turn.winners.set(who, true);
        if self.state.turn.active.len() == 1 {
            let last = self.state.turn.active.after(0);
            self.retire(last, rank + 2);
            self.state.turn.losers.set(last, true);
        }
        self.state.turn.over |= self.state.turn.active.is_empty();
    }

    /// Players who lose by the same move share the places that they take.
    fn lose(&mut self, who: i32, losses_at_once: i32) {
        if !self.state.turn.active.contains(who) {
            return;
        }
        if self.schema.players == 1 {
            return self.finish();
        }
        let shared_so_far =
            2 * (self.schema.players - self.state.turn.losers.len()) + losses_at_once;
        self.retire(who, shared_so_far - 1);
        for player in 1..=self.schema.players {
            if self.rank(player) == shared_so_far {
                self.retire(player, shared_so_far - 1);
            }
        }
        let turn = &mut self.state.turn;
        turn.losers.set(who, true);
        if turn.next == who && !turn.active.is_empty() {
            turn.next = turn.active.after(who);
        }
        if turn.active.len() == 1 {
            let last = turn.active.after(0);
            self.retire(last, self.next_winning_rank());
            self.state.turn.winners.set(last, true);
        }
        self.state.turn.over |= self.state.turn.active.is_empty();
    }

    /// Gives a team a result. A loss or a draw does nothing.
    pub(super) fn decide_for_team(&mut self, team: i32, outcome: Outcome) {
        match outcome {
            Outcome::Win => {}
            Outcome::Loss | Outcome::Draw => {
                return self.state.turn.void_result = Some(VoidResult::TeamLossOrDraw);
            }
            Outcome::Unranked => return self.finish(),
        }
        let (players, members) = (self.schema.players, self.team(team));
        if !members.iter().any(|member| (1..=players).contains(&member)) {
            self.state.turn.void_result = Some(VoidResult::NoSuchPlayer);
        }
        let taken = |rank: &i32| (1..=players).any(|player| self.rank(player) == 2 * rank);
        let rank = (1..=players)
            .find(|rank| !taken(rank))
            .unwrap_or(players + 1);
        for member in members.iter() {
            self.retire(member, 2 * rank);
            self.state.turn.winners.set(member, true);
        }
        let active = self.state.turn.active;
        let rivals = self.team(self.state.tally(Tally::Team, active.after(0)));
        if active.0 & !rivals.0 == 0 {
            for rival in rivals.iter().filter(|_| !active.is_empty()) {
                self.retire(rival, 2 * (rank + members.len()));
            }
            self.finish();
        }
    }

    /// Ends the game with these players first and all the others last.
    pub(super) fn crown(&mut self, winners: Players) {
        let losers = self.schema.players - winners.len();
        for player in 1..=self.schema.players {
            self.retire(
                player,
                if winners.contains(player) {
                    2
                } else {
                    2 + 2 * losers
                },
            );
        }
        self.state.turn.winners = winners;
        self.finish();
    }

    /// Ends the game, ranking every player by a figure: the highest first, and equal figures alike.
    pub(super) fn rank_by(&mut self, figures: &[f64]) {
        for (player, own) in (1..).zip(figures) {
            let better = figures.iter().filter(|&other| other > own).count();
            let equal = figures.iter().filter(|&other| other == own).count();
            self.retire(player, (2 * better + equal + 1) as i32);
            self.state
                .turn
                .winners
                .set(player, better == 0 && equal == 1);
        }
        self.finish();
    }
}
