//! Measures of the sequences of moves in trials: by their concepts, and by their labels.

use std::collections::{BTreeMap, BTreeSet};

use gdc_engine::{Game, PlayError};

use super::Labelling;
use super::bag::{Bag, key_of};
use super::behaviour::{Deeds, traces as concept_traces};
use super::edit::{Label, label_similarity, sequence_distance};
use super::print::{Print, mean_distance};
use super::trials::Sampling;

/// Partial matching compares every n-gram with every other, so only so many of each length are kept.
const COMMONEST_GRAMS: usize = 24;

/// Aligning takes the product of two lengths, so it is done on so many trials, up to so many plies.
const ALIGNED: (u32, usize) = (8, 120);

/// Moves go together if they fall within so many plies, in at least this share of all such stretches.
const STRETCH: usize = 6;
const SUPPORT: f32 = 0.02;

type Taken = Result<Print, PlayError>;

/// Who plays for `agent-traces` unless `--agent` says, and for how many trials unless `--trials` does.
const UCT: (&str, u32) = ("mcts:iterations=50:rollout=100", 5);

fn written(concepts: &Deeds) -> String {
    if concepts.is_empty() {
        return "nothing".to_owned();
    }
    concepts.names().collect::<Vec<_>>().join("+")
}

/// The paper's algorithm 5 skips the `n`th empty move in a row and those after it, so that no n-gram is all empty.
fn without_long_gaps(trace: &[Deeds], n: usize) -> Vec<Deeds> {
    let runs = trace.chunk_by(|a, b| a.is_empty() && b.is_empty());
    let kept = runs.flat_map(|run| run.iter().take(if run[0].is_empty() { n - 1 } else { 1 }));
    kept.copied().collect()
}

/// Each distinct item, with its share of all.
fn frequencies<T: Ord>(items: impl Iterator<Item = T>) -> impl Iterator<Item = (T, f32)> {
    let (mut counts, mut total) = (BTreeMap::new(), 0u64);
    for item in items {
        *counts.entry(item).or_insert(0u64) += 1;
        total += 1;
    }
    counts
        .into_iter()
        .map(move |(item, count)| (item, count as f32 / total as f32))
}

/// The share of moves that show each concept.
pub(super) fn concept_frequencies(game: &Game, sampling: &Sampling) -> Taken {
    let traces = concept_traces(game, sampling)?;
    let moves = frequencies(traces.iter().flatten());
    let bag = moves
        .flat_map(|(concepts, share)| concepts.names().map(move |name| (name, share)))
        .collect();
    Ok(Print::of_bag(bag).resting_on(traces.len()))
}

pub(super) fn concept_occurrences(game: &Game, sampling: &Sampling) -> Taken {
    let print = concept_frequencies(game, sampling)?;
    Ok(Print {
        bags: print
            .bags
            .iter()
            .map(|bag| bag.reweighted(|_, _| 1.0))
            .collect(),
        ..print
    })
}

pub(super) fn concept_grams(game: &Game, sampling: &Sampling) -> Taken {
    let mut traces = concept_traces(game, sampling)?;
    for trace in &mut traces {
        *trace = without_long_gaps(trace, sampling.n.max(1));
    }
    // A game shorter than `n` is one gram, so that it still differs from other short games.
    let grams = traces
        .iter()
        .flat_map(|trace| trace.windows(sampling.n.min(trace.len()).max(1)));
    let grams = frequencies(grams.filter(|gram| !gram.iter().all(Deeds::is_empty)));
    let named = grams.map(|(gram, share)| {
        (
            gram.iter().map(written).collect::<Vec<_>>().join(", "),
            share,
        )
    });
    Ok(Print::of_bag(named.collect()).resting_on(traces.len()))
}

pub(super) fn concept_sequences(game: &Game, sampling: &Sampling) -> Taken {
    let traces = concept_traces(
        game,
        &Sampling {
            trials: sampling.trials.min(ALIGNED.0),
            ..sampling.clone()
        },
    )?;
    let symbols = |trace: &Vec<Deeds>| {
        trace
            .iter()
            .take(ALIGNED.1)
            .map(|each| key_of(&written(each)))
            .collect()
    };
    Ok(Print {
        sequences: traces.iter().map(symbols).collect(),
        ..Print::default()
    })
}

pub(super) fn kondrak_distance(a: &Print, b: &Print, n: usize) -> f64 {
    mean_distance(&a.sequences, &b.sequences, |a, b| {
        sequence_distance(a, b, n)
    })
}

/// The sets of one, two or three kinds of move that often fall close together.
pub(super) fn frequent_sets(game: &Game, sampling: &Sampling) -> Taken {
    let traces = concept_traces(game, sampling)?;
    let stretches = traces.iter().flat_map(|trace| trace.chunks(STRETCH));
    let mut sets = Vec::new();
    for (kinds, share) in
        frequencies(stretches.map(|stretch| stretch.iter().collect::<BTreeSet<_>>()))
    {
        let names: Vec<String> = kinds.into_iter().map(written).collect();
        for members in (1..1u32 << names.len()).filter(|members| members.count_ones() <= 3) {
            let chosen = (0..names.len())
                .filter(|place| members >> place & 1 == 1)
                .map(|place| names[place].as_str());
            sets.push((chosen.collect::<Vec<_>>().join(" & "), share));
        }
    }
    let frequent = Bag::from_iter(sets)
        .reweighted(|_, support| if support >= SUPPORT { support } else { 0.0 });
    Ok(Print::of_bag(frequent).resting_on(traces.len()))
}

/// The n-grams of labels, of every length up to `n`.
pub(super) fn label_grams(game: &Game, sampling: &Sampling) -> Taken {
    let trials = sampling.play(game, |position, choice| {
        sampling.labelling.play(position, choice.index)
    })?;
    let mut print = Print::default().resting_on(trials.len());
    for length in 1..=sampling.n {
        let grams = frequencies(trials.iter().flat_map(|trial| trial.plies.windows(length)));
        if sampling.labelling == Labelling::List {
            let mut grams: Vec<(Vec<Label>, f32)> =
                grams.map(|(gram, share)| (gram.to_vec(), share)).collect();
            grams.sort_by(|a, b| b.1.total_cmp(&a.1));
            grams.truncate(COMMONEST_GRAMS);
            print.grams.push(grams);
        } else {
            let name = |gram| format!("{:x}", key_of(&format!("{gram:?}")));
            print
                .bags
                .push(grams.map(|(gram, share)| (name(gram), share)).collect());
        }
    }
    Ok(print)
}

pub(super) fn agent_label_grams(game: &Game, sampling: &Sampling) -> Taken {
    let mut sampling = sampling.clone();
    if sampling.agent.is_none() {
        sampling.agent = UCT.0.parse().ok();
        if sampling.is_budgeted {
            sampling.trials = UCT.1;
        }
    }
    let mut print = label_grams(game, &sampling)?;
    // The few trials that UCT gets by default are no shortfall to report.
    print.trials.take_if(|_| sampling.is_budgeted);
    Ok(print)
}

/// The paper's similarity is the mean over all pairs of n-grams. That is below 1 even for a game and itself, so here it
/// is divided by the geometric mean of the two games' similarities to themselves.
pub(super) fn label_gram_distance(a: &Print, b: &Print) -> f64 {
    if a.grams.is_empty() {
        return mean_distance(&a.bags, &b.bags, Bag::cosine_distance);
    }
    let similarity = |a: &[(Vec<Label>, f32)], b: &[(Vec<Label>, f32)]| {
        let pairs = a.iter().flat_map(|a| b.iter().map(move |b| (a, b)));
        let alike = |a: &[Label], b: &[Label]| {
            a.iter()
                .zip(b)
                .map(|(a, b)| label_similarity(a, b))
                .product::<f64>()
        };
        pairs
            .map(|(a, b)| f64::from(a.1) * f64::from(b.1) * alike(&a.0, &b.0))
            .sum::<f64>()
    };
    mean_distance(&a.grams, &b.grams, |a, b| {
        let norm = (similarity(a, a) * similarity(b, b)).sqrt();
        if norm > 0.0 {
            1.0 - similarity(a, b) / norm
        } else {
            f64::from(a != b)
        }
    })
}
