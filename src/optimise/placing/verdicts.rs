//! How a game of placing ends, worked out in advance, so that a playout can give its result with no position at all.

use super::watch::{Run, Sight};
use crate::ir::{
    Chance, Cond, CondForm, EndRule, Features, Fit, Int, Machine, Outcome, Pattern, Rules, Setting, Verdict,
};
use crate::state::Tally;

/// The table doubles with each end rule.
const MAX_RULES: usize = 4;

pub(super) struct Verdicts {
    /// What each end rule asks for.
    runs: Vec<Run>,
    /// Everyone's doubled rank: by which of the rules apply, and then by mover. If none does, the board has filled up.
    ranks: Vec<i32>,
    players: usize,
}

impl Verdicts {
    /// `None` unless every end rule is a pattern through the last move, and ends the game for all.
    pub(super) fn new(setting: &Setting, rules: &Rules) -> Option<Self> {
        let ([own, shared], players) = ([&rules.phases.first()?.end, &rules.end], setting.players);
        let lists = [own, shared].map(|list| list.iter().flatten().map(plain_rule).collect::<Option<Vec<_>>>());
        let [Some(own), Some(shared)] = lists else { return None };
        let runs: Vec<Run> = own.iter().chain(&shared).map(|rule| rule.0).collect();
        if !(1..=MAX_RULES).contains(&runs.len()) || players < 2 || setting.has(Features::PASSING_ALLOWED) {
            return None;
        }
        let mut ranks = Vec::new();
        for (applying, mover) in (0..1 << runs.len()).flat_map(|set| (1..=players).map(move |mover| (set, mover))) {
            let mut m = Machine::new(setting, rules, Chance::seeded(0));
            (m.state.turn.mover, m.state.turn.next) = (mover, m.state.turn.active.after(mover));
            let mut supposed = (0..).zip(own.iter().chain(&shared)).map(|(index, &(_, who, outcome))| EndRule::When {
                test: Cond::always(applying >> index & 1 != 0),
                inner: Vec::new(),
                verdict: Some(Verdict::Given { who: who.clone(), is_team: false, outcome, names_nobody: false }),
            });
            for count in [own.len(), shared.len()] {
                if !m.state.turn.over {
                    m.run_end_rules(&supposed.by_ref().take(count).collect::<Vec<_>>());
                }
            }
            if applying == 0 {
                m.decide(setting.everybody(), Outcome::Draw);
            } else if !m.state.turn.over {
                return None;
            }
            ranks.extend((1..=players).map(|player| m.state.tally(Tally::DoubledRank, player)));
        }
        Some(Self { runs, ranks, players: players as usize })
    }

    /// The ranks, if the piece that has just been seen ends the game.
    #[inline(always)]
    pub(super) fn judge(&self, sight: &impl Sight, words: &[u64], cell: usize, mover: usize) -> Option<&[i32]> {
        let applies = |&run| usize::from(sight.confirms(words, cell, mover, run));
        let applying = self.runs.iter().rfold(0, |set, run| set << 1 | applies(run));
        (applying != 0).then(|| &self.ranks[(applying * self.players + mover - 1) * self.players..][..self.players])
    }

    /// The ranks once the board is full and everyone has passed.
    pub(super) fn drawn(&self) -> &[i32] {
        &self.ranks[..self.players]
    }
}

fn plain_rule(rule: &EndRule) -> Option<(Run, &Int, Outcome)> {
    let EndRule::When {
        test,
        inner,
        verdict: Some(Verdict::Given { who, is_team: false, outcome, names_nobody: false }),
    } = rule
    else {
        return None;
    };
    let CondForm::Needs(pattern, fit @ (Fit::AtLeast | Fit::Exactly)) = test.form() else { return None };
    let length = if let Pattern::Line { length, .. } = pattern { *length as u32 } else { 0 };
    (inner.is_empty() && matches!(who, Int::Const(_) | Int::Mover | Int::Next)).then_some((
        Run { length, is_exact: *fit == Fit::Exactly },
        who,
        *outcome,
    ))
}
