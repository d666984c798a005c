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

/// Weighs the things that moves show. That one happens in most trials matters more than how often it does, but the
/// weight still falls smoothly to 0, so that seeing a rare event once or never makes little difference.
fn prominence<T: Ord, I: Iterator<Item = T>>(trials: Trials, shown: impl Fn(&Event) -> I) -> Vec<(T, f32)> {
    let mut counts: BTreeMap<T, [f32; 2]> = BTreeMap::new();
    for (item, moves) in trials.iter().flat_map(|trial| tally(trial.plies.iter().flat_map(&shown))) {
        let count = counts.entry(item).or_default();
        *count = [count[0] + 1.0, count[1] + moves];
    }
    let totals = [trials.len() as f32, events(trials).count() as f32];
    let weight = |counts: [f32; 2]| {
        let [of_trials, of_moves] = [0, 1].map(|index| counts[index] / totals[index]);
        of_trials / (of_trials + 0.15) * of_moves.powf(0.1)
    };
    counts.into_iter().map(|(item, counts)| (item, weight(counts))).collect()
}

fn tally<T: Ord>(items: impl Iterator<Item = T>) -> BTreeMap<T, f32> {
    let mut counts = BTreeMap::new();
    items.for_each(|item| *counts.entry(item).or_insert(0.0) += 1.0);
    counts
}

pub(super) fn movement(trials: Trials) -> Bag {
    let shown = |event: &Event| {
        let Path { gait, line, heading } = event.path.map(|path| path.1).unwrap_or_default();
        let details = [[gait, line], ["goes", heading]].into_iter().filter(|words| !words[1].is_empty());
        [[event.deed, ""], [gait, ""]].into_iter().filter(|words| !words[0].is_empty()).chain(details)
    };
    prominence(trials, shown)
        .into_iter()
        .map(|(words, weight)| (words.join(" ").trim_end().to_owned(), weight))
        .collect()
}

/// Each kind of piece by the lines that it moves on and how far, weighted by its share of the moves.
pub(super) fn repertoires(trials: Trials) -> Bag {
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
    let moves = events(trials).count() as f32;
    kinds.iter().map(describe).collect::<Bag>().reweighted(|_, count| count / (count + 0.02 * moves))
}

pub(super) fn effects(trials: Trials) -> Bag {
    let mut features = prominence(trials, |event| event.effects.clone().into_iter());
    let takers = tally(events(trials).filter(|event| event.takes).map(|event| event.mover));
    let is_one_sided = takers.len() == 1 && takers.values().sum::<f32>() >= 10.0;
    features.push(("only one side takes", is_one_sided.into()));
    features.into_iter().collect()
}

/// What is true of a finished trial.
fn ending(trial: &Trial<Event>, start: &Snapshot) -> impl Iterator<Item = &'static str> + use<> {
    let (position, last) = (&trial.end, trial.plies.last().cloned().unwrap_or_default());
    let (end, winners) = (Snapshot::of(position), position.winners().collect::<Vec<_>>());
    let Some(&winner) = winners.first() else { return vec!["ends in a draw"].into_iter() };
    let loser = (1..=position.game().players()).find(|player| !winners.contains(player)).unwrap_or(winner);
    let is_cleared = |player: usize| end.on_board(player) == 0.0 && start.on_board(player) > 0.0;
    let kinds = |snapshot: &Snapshot| {
        tally(snapshot.among(&snapshot.board).filter(|pile| usize::from(pile.owner) == loser).map(|pile| pile.what))
    };
    let is_lone = last.victim.is_some_and(|what| kinds(start).get(&what) == Some(&1.0) && kinds(start).len() > 1);
    let facts = [
        ("the last mover wins", winners.contains(&last.mover)),
        ("the last mover loses", !winners.contains(&last.mover)),
        ("is won by a capture", last.takes),
        ("is won by taking a piece that is one of a kind", is_lone && !kinds(&end).is_empty()),
        ("is won on the far side", winners.contains(&last.mover) && last.is_far && !last.takes),
        ("is won by placing a piece", last.deed == "places a piece"),
        ("ends with a pass", last.deed.contains("pass")),
        ("ends with a full board", end.occupancy() > 0.9),
        ("the winner has left the board", is_cleared(winner)),
        ("the winner has the higher score", position.score(winner) > position.score(loser)),
        ("the loser is wiped out", is_cleared(loser)),
        ("the loser cannot move", position.state().turn.stalemated.contains(loser as i32) && !is_cleared(loser)),
    ];
    facts.into_iter().filter(|fact| fact.1).map(|fact| fact.0).collect::<Vec<_>>().into_iter()
}

/// The share of the finished trials that end in each way.
pub(super) fn endings(trials: Trials, start: &Snapshot) -> Bag {
    let finished = || trials.iter().filter(|trial| trial.end.is_over());
    // One or two finished trials are little to go by.
    let total = finished().count() as f32 + 0.05 * trials.len() as f32;
    tally(finished().flat_map(|trial| ending(trial, start)))
        .into_iter()
        .map(|(fact, count)| (fact, count / total))
        .collect()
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
