//! The features that sum up the events of some trials.

use std::collections::BTreeMap;

use super::board::Snapshot;
use super::events::{Event, Path, SURROUNDINGS};
use super::quantity::about;
use crate::distance::bag::Bag;
use crate::distance::trials::Trial;

pub(super) type Trials<'a> = &'a [&'a Trial<Event>];

pub(super) fn events<'a>(trials: Trials<'a>) -> impl Iterator<Item = &'a Event> {
    trials.iter().flat_map(|trial| &trial.plies)
}

/// Weighs the things that moves show. That one happens in most trials matters more than how often it does, but the
/// weight still falls smoothly to 0, so that seeing a rare event once or never makes little difference.
fn prominence<T: Ord, I: Iterator<Item = T>>(
    trials: Trials,
    shown: impl Fn(&Event) -> I,
) -> Vec<(T, f32)> {
    let mut counts: BTreeMap<T, [f32; 2]> = BTreeMap::new();
    for (item, moves) in trials
        .iter()
        .flat_map(|trial| tally(trial.plies.iter().flat_map(&shown)))
    {
        let count = counts.entry(item).or_default();
        *count = [count[0] + 1.0, count[1] + moves];
    }
    let totals = [trials.len() as f32, events(trials).count() as f32];
    let weight = |counts: [f32; 2]| {
        let [of_trials, of_moves] = [0, 1].map(|index| counts[index] / totals[index]);
        of_trials / (of_trials + 0.15) * of_moves.powf(0.1)
    };
    counts
        .into_iter()
        .map(|(item, counts)| (item, weight(counts)))
        .collect()
}

pub(super) fn tally<T: Ord>(items: impl Iterator<Item = T>) -> BTreeMap<T, f32> {
    let mut counts = BTreeMap::new();
    items.for_each(|item| *counts.entry(item).or_insert(0.0) += 1.0);
    counts
}

pub(super) fn movement(trials: Trials) -> Bag {
    let shown = |event: &Event| {
        let Path {
            gait,
            line,
            heading,
            ..
        } = event.path.map(|path| path.1).unwrap_or_default();
        let details = [[gait, line], ["goes", heading]]
            .into_iter()
            .filter(|words| !words[1].is_empty());
        [[event.deed, ""], [gait, ""]]
            .into_iter()
            .filter(|words| !words[0].is_empty())
            .chain(details)
    };
    let ways = prominence(trials, shown).into_iter();
    let ways = ways.map(|(words, weight)| (words.join(" ").trim_end().to_owned(), weight));
    ways.chain(placing(trials).map(|(name, weight)| (name.to_owned(), weight)))
        .collect()
}

/// The restrictions on where pieces are placed. The high power leaves only what holds nearly always or nearly never.
fn placing(trials: Trials) -> impl Iterator<Item = (&'static str, f32)> {
    let placements: Vec<_> = events(trials)
        .filter_map(|event| event.surroundings)
        .collect();
    let total = placements.len() as f32;
    let importance = total / (total + 0.05 * events(trials).count() as f32);
    SURROUNDINGS
        .iter()
        .enumerate()
        .flat_map(move |(index, &[always, never])| {
            let share =
                placements.iter().filter(|facts| facts[index]).count() as f32 / total.max(1.0);
            [
                (always, importance * share.powi(8)),
                (never, importance * (1.0 - share).powi(8)),
            ]
        })
}

pub(super) fn effects(trials: Trials) -> Bag {
    let mut features = prominence(trials, |event| event.effects.clone().into_iter());
    let takers = tally(
        events(trials)
            .filter(|event| event.takes)
            .map(|event| event.mover),
    );
    let is_one_sided = takers.len() == 1 && takers.values().sum::<f32>() >= 10.0;
    features.push(("only one side takes", is_one_sided.into()));
    let ways_of_taking = prominence(trials, |event| {
        let path = event
            .path
            .filter(|_| event.takes)
            .map(|path| path.1)
            .unwrap_or_default();
        [path.line, path.heading]
            .into_iter()
            .filter(|word| !word.is_empty())
    });
    let ways_of_taking = ways_of_taking
        .into_iter()
        .map(|(way, weight)| (format!("takes {way}"), weight));
    features
        .into_iter()
        .map(|(name, weight)| (name.to_owned(), weight))
        .chain(ways_of_taking)
        .collect()
}

pub(super) fn pace(trials: Trials, start: &Snapshot) -> Bag {
    let total = events(trials).count().max(1) as f32;
    let mean = |value: fn(&Event) -> f32| events(trials).map(value).sum::<f32>() / total;
    let mut features = Vec::from(about(total / trials.len().max(1) as f32, "plies"));
    features.extend(about(mean(|event| event.choices as f32), "legal moves"));
    features.extend(about(
        1.0 / (1.0 - mean(|event| event.keeps_turn.into())).max(0.02),
        "plies a turn",
    ));
    let ends = trials
        .iter()
        .filter_map(|trial| trial.plies.last())
        .map(|last| last.occupancy - start.occupancy());
    let change = ends.sum::<f32>() / trials.len().max(1) as f32;
    features.push((
        if change > 0.0 {
            "the board fills"
        } else {
            "the board empties"
        }
        .to_owned(),
        change.abs().sqrt(),
    ));
    features.push((
        "forced moves".to_owned(),
        mean(|event| (event.choices == 1).into()).sqrt(),
    ));
    features.into_iter().collect()
}
