//! Running the end rules.

use super::{Machine, Outcome};
use crate::ir::{EndRule, Features, Subjects, Var, Verdict};
use crate::state::{EndCause, Players, VoidResult};

impl Machine<'_> {
    /// Runs every rule, even once the game is over, and then draws the game if everyone has passed.
    #[inline]
    pub(crate) fn run_end_rules(&mut self, rules: &[EndRule]) {
        self.losses_at_once = 0;
        for rule in rules {
            self.try_end_rule(rule, &mut Self::give);
        }
        let turn = &self.state.turn;
        if turn.all_passed(self.setting.players) && !turn.over && !self.setting.has(Features::PASSING_ALLOWED) {
            self.call_off(EndCause::AllPassed);
        }
    }

    /// Runs the end rules of a match: all who win at once share the first place, and the others the last.
    pub(crate) fn judge_match(&mut self) {
        let mut winners = Players::default();
        for rule in self.rules.end.iter().flatten() {
            self.try_end_rule(rule, &mut |m, verdict| match verdict {
                Verdict::Given { who, is_team: false, outcome: Outcome::Win, .. } => winners.set(who.eval(m), true),
                // Ludii oddity: a loss does not end a match.
                Verdict::Given { outcome: Outcome::Loss, .. } => {}
                _ if winners.is_empty() => m.give(verdict),
                _ => {}
            });
        }
        if !winners.is_empty() && !self.state.turn.over {
            self.crown(winners);
        }
    }

    /// Tells whether the rule applies, and if so has its verdict given.
    #[inline]
    fn try_end_rule(&mut self, rule: &EndRule, give: &mut impl FnMut(&mut Self, &Verdict)) -> bool {
        match rule {
            EndRule::When { test, inner, verdict } => {
                let holds = test.eval(self);
                if holds {
                    self.settle(inner, verdict.as_ref(), give);
                }
                holds
            }
            EndRule::ForEach { subjects, test, verdict } => {
                self.for_subjects(*subjects, |m| {
                    if test.eval(m) {
                        give(m, verdict);
                    }
                });
                true
            }
        }
    }

    fn settle(&mut self, inner: &[EndRule], verdict: Option<&Verdict>, give: &mut impl FnMut(&mut Self, &Verdict)) {
        let is_settled = inner.iter().any(|rule| self.try_end_rule(rule, give));
        let Some(verdict) = verdict.filter(|_| !is_settled) else { return };
        if let Verdict::Given { who, .. } = verdict {
            let who = who.eval(self);
            if !(1..=self.setting.everybody()).contains(&who) {
                self.state.turn.void_result = Some(VoidResult::NoSuchPlayer);
            }
            if who != self.setting.everybody() && !self.state.turn.active.contains(who) {
                return;
            }
        }
        give(self, verdict);
    }

    /// Runs `body` with `(player)` on each player who is still in the game, or with each track while the game is on.
    pub(crate) fn for_subjects(&mut self, subjects: Subjects, mut body: impl FnMut(&mut Self)) {
        let (var, numbers) = match subjects {
            Subjects::Tracks => (Var::Track, 0..self.setting.board.tracks.len() as i32),
            _ => (Var::Player, 1..self.setting.everybody()),
        };
        for number in numbers {
            let active = self.state.turn.active;
            let is_asked = match subjects {
                Subjects::Tracks => !active.is_empty(),
                Subjects::Players => active.contains(number),
                Subjects::OtherPlayers => active.contains(number) && number != self.mover(),
            };
            if is_asked {
                self.with(var, number, &mut body);
            }
        }
    }

    fn give(&mut self, verdict: &Verdict) {
        match verdict {
            Verdict::Given { who, is_team, outcome, names_nobody } => {
                let who = who.eval(self);
                if *names_nobody || !(1..=self.setting.everybody()).contains(&who) {
                    self.state.turn.void_result = Some(VoidResult::NoSuchPlayer);
                }
                if *is_team { self.decide_for_team(who, *outcome) } else { self.decide(who, *outcome) }
            }
            Verdict::Ranked(rank) => rank(self),
        }
    }
}
