//! The features that sum up the events of some trials.

use std::collections::BTreeMap;

use super::about;
use super::board::Snapshot;
use super::events::{Event, Path};
use crate::distance::bag::Bag;
use crate::distance::trials::Trial;

type Trials<'a, 'g> = &'a [&'a Trial<'g, Event>];

fn events<'a>(trials: Trials<'a, '_>) -> impl Iterator<Item = &'a Event> {
    trials.iter().flat_map(|trial| &trial.plies)
}

/// How much a feature that a share of the moves show counts. That it happens at all matters more than how often, but
/// the weight still falls smoothly to 0, so that seeing a rare event once or never makes little difference.
fn prominence(share: f32) -> f32 {
    (share / (share + 0.01)) * share.powf(0.15)
}

fn tally<T: Ord>(items: impl Iterator<Item = T>) -> BTreeMap<T, f32> {
    let mut counts = BTreeMap::new();
    items.for_each(|item| *counts.entry(item).or_insert(0.0) += 1.0);
    counts
}

pub(super) fn movement(trials: Trials) -> Bag {
    let mut features: Vec<(String, f32)> = Vec::new();
    for ((deed, path), count) in tally(events(trials).map(|event| (event.deed, event.path.map(|path| path.1)))) {
        features.push((deed.to_owned(), count));
        if let Some(Path { gait, line, heading }) = path {
            features.push((gait.to_owned(), count));
            features.extend((!line.is_empty()).then(|| (format!("{gait} {line}"), count)));
            features.extend((!heading.is_empty()).then(|| (format!("goes {heading}"), count)));
        }
    }
    features.extend(repertoires(trials));
    let total = events(trials).count() as f32;
    Bag::from_iter(features).reweighted(|_, count| prominence(count / total))
}

/// Each kind of piece by the lines that it moves on and how far, with the number of its moves.
fn repertoires(trials: Trials) -> Vec<(String, f32)> {
    let paths = tally(events(trials).filter_map(|event| event.path));
    let kinds = tally(events(trials).filter_map(|event| Some(event.path?.0)));
    let describe = |(&kind, &total): (&u16, &f32)| {
        let share = |test: &dyn Fn(&Path) -> bool| {
            paths.iter().filter(|((what, path), _)| *what == kind && test(path)).map(|(_, count)| count).sum::<f32>()
                / total
        };
        let mut ways = Vec::new();
        for (line, is_diagonal) in [("orthogonally", false), ("diagonally", true)] {
            let along = |path: &Path| !path.line.is_empty() && (path.line == "diagonally") == is_diagonal;
            let (all, steps) = (share(&along), share(&|path| along(path) && path.gait == "steps"));
            let reach = match () {
                () if all < 0.15 => continue,
                () if share(&|path| along(path) && path.gait == "slides") > 0.08 * all => "slides",
                () if steps < 0.1 * all => "jumps",
                () => "steps",
            };
            ways.push(format!("{reach} {line}"));
        }
        ways.extend((share(&|path| path.line.is_empty()) > 0.15).then(|| "leaps".to_owned()));
        let is_one_way =
            share(&|path| path.heading == "forwards") > 0.2 && share(&|path| path.heading == "backwards") < 0.05;
        (format!("a piece that {}{}", ways.join(" and "), if is_one_way { ", never back" } else { "" }), total)
    };
    kinds.iter().map(describe).collect()
}

pub(super) fn effects(trials: Trials) -> Bag {
    let total = events(trials).count() as f32;
    let effects = tally(events(trials).flat_map(|event| &event.effects));
    effects.into_iter().map(|(effect, count)| (effect, prominence(count / total))).collect()
}

pub(super) fn endings(trials: Trials, start: &Snapshot) -> impl Iterator<Item = (String, f32)> + use<> {
    let ending = |trial: &&Trial<Event>| {
        let (end, last) = (Snapshot::of(&trial.end), trial.plies.last().cloned().unwrap_or_default());
        let winners: Vec<usize> = trial.end.winners().collect();
        let is_cleared = |player: usize| end.on_board(player) == 0.0 && start.on_board(player) > 0.0;
        let losers = || (1..=trial.end.game().players()).filter(|player| !winners.contains(player));
        let facts = [
            ("goes on and on", !trial.end.is_over()),
            ("ends in a draw", trial.end.is_over() && winners.is_empty()),
            ("the last mover wins", winners.contains(&last.mover)),
            ("the last mover loses", !winners.is_empty() && !winners.contains(&last.mover)),
            ("ends with a capture", trial.end.is_over() && last.takes),
            ("ends with a pass", trial.end.is_over() && last.deed.contains("pass")),
            ("ends with a full board", trial.end.is_over() && end.occupancy() > 0.9),
            ("the winner has left the board", winners.iter().any(|&winner| is_cleared(winner))),
            ("the loser is wiped out", !winners.is_empty() && losers().any(is_cleared)),
        ];
        facts.into_iter().filter(|fact| fact.1).map(|fact| fact.0)
    };
    let total = trials.len() as f32;
    tally(trials.iter().flat_map(ending)).into_iter().map(move |(fact, count)| (fact.to_owned(), count / total))
}

pub(super) fn pace(trials: Trials, start: &Snapshot) -> Bag {
    let total = events(trials).count().max(1) as f32;
    let mean = |value: fn(&Event) -> f32| events(trials).map(value).sum::<f32>() / total;
    let mut features = Vec::from(about(total / trials.len().max(1) as f32, "plies"));
    features.extend(about(mean(|event| event.choices as f32), "legal moves"));
    features.extend(about(1.0 / (1.0 - mean(|event| event.keeps_turn.into())).max(0.02), "plies a turn"));
    let ends = trials.iter().filter_map(|trial| trial.plies.last()).map(|last| last.occupancy - start.occupancy());
    let change = ends.sum::<f32>() / trials.len().max(1) as f32;
    features.push((if change > 0.0 { "the board fills" } else { "the board empties" }.to_owned(), change.abs().sqrt()));
    features.push(("forced moves".to_owned(), mean(|event| (event.choices == 1).into()).sqrt()));
    features.into_iter().collect()
}
