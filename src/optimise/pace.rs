//! Which shortcuts random play may take in a game.

use super::placing::Placer;
use crate::ir::{Cond, CondForm, EndRule, Features, MovesForm, Pace, Phase, Reads, Rules, Setting, Var};

/// Features under which more follows a move than the end rules and the next player's turn.
pub(super) const EVENTFUL: Features = Features::HISTORY
    .union(Features::VISITED)
    .union(Features::DICE)
    .union(Features::CHANCE)
    .union(Features::AUTOMOVE)
    .union(Features::GRAVITY)
    .union(Features::PIN)
    .union(Features::NO_SUICIDE)
    .union(Features::SIMULTANEOUS);

const NOTING: Features = Features::TOUCHED.union(Features::LAST_TOUCHED).union(Features::CROSSED);

pub(crate) fn plan(setting: &Setting, rules: &Rules) -> Pace {
    let is_pure = |reads: Reads| !reads.contains(Reads::IMPURE);
    let mut asks_for_a_move = false;
    let alarms_of = |phase: &Phase| {
        let end_rules = phase.end.iter().chain(&rules.end).flatten();
        end_rules
            .map(|rule| alarm(rule, &mut asks_for_a_move))
            .filter(|alarm| alarm.constant() != Some(false))
            .collect()
    };
    let alarms: Vec<Vec<Cond>> = rules.phases.iter().map(alarms_of).collect();
    let changes = rules.phases.iter().flat_map(|phase| &phase.changes);
    let is_plain = !setting.has(EVENTFUL)
        && alarms.iter().flatten().chain(changes.map(|change| &change.when)).all(|test| is_pure(test.reads()));

    let placer =
        is_plain.then(|| Placer::new(setting, rules, alarms.first()?)).flatten().filter(|_| !setting.has(NOTING));
    let is_filtered = setting.has(NOTING | Features::PIN | Features::NO_SUICIDE);
    let rolling = rules.phases.iter().map(|phase| match phase.play.form() {
        MovesForm::AfterRoll(roll, rest) if !is_filtered && rules.no_repeat.is_none() => {
            Some((roll.clone(), rest.clone()))
        }
        _ => None,
    });
    Pace {
        presumes_a_move: asks_for_a_move
            && is_plain
            && placer.is_none()
            && !setting.has(Features::CLOCKED)
            && rules.phases.iter().all(|phase| is_pure(phase.play.reads())),
        makes_before_testing: !is_filtered
            && !setting.has(Features::CHANCE | Features::DOOMS | Features::AUTOMOVE | Features::GRAVITY)
            && rules.guards.iter().all(|guard| is_pure(guard.reads())),
        rolling: if setting.has(Features::DICE) { rolling.collect() } else { Vec::new() },
        shortcut: placer.map(|placer| {
            Box::new(move |m: &mut crate::ir::Machine, path: &mut _, length| placer.play(m, path, length)) as _
        }),
        alarms,
    }
}

/// A condition that holds if an end rule may apply, supposing that the next player can move.
fn alarm(rule: &EndRule, asks_for_a_move: &mut bool) -> Cond {
    match rule {
        EndRule::When { test, .. } => supposing_a_move(test, asks_for_a_move),
        EndRule::ForEach { subjects, test, .. } => {
            let (subjects, test) = (*subjects, supposing_a_move(test, asks_for_a_move));
            Cond::new(Reads::POSITION | test.reads().binding(&[Var::Player, Var::Track]), move |m| {
                let mut holds = false;
                m.for_subjects(subjects, |m| holds = holds || test.eval(m));
                holds
            })
        }
    }
}

fn supposing_a_move(cond: &Cond, asks_for_a_move: &mut bool) -> Cond {
    let mut each = |parts: &[Cond]| parts.iter().map(|part| supposing_a_move(part, asks_for_a_move)).collect();
    match cond.form() {
        CondForm::All(parts) => Cond::all(each(parts)),
        CondForm::Any(parts) => Cond::any(each(parts)),
        CondForm::Not(inner) => supposing_a_move(inner, asks_for_a_move).negated(),
        CondForm::NextIsStuck => {
            *asks_for_a_move = true;
            Cond::always(false)
        }
        _ => cond.clone(),
    }
}
