//! The default measure: a game described by what happens in it, and by the facts that rewording cannot change.
//!
//! Moves are read from the position before and after, never from the ludeme that made them. The features fall into a
//! few blocks, each compared by the cosine of its features weighted by rarity.

mod board;
mod deeds;
mod endings;
mod equipment;
mod events;
mod facts;
mod goals;
mod knowledge;
mod lines;
mod pieces;
mod quantity;
mod sides;
mod stakes;
mod standing;
mod summary;
mod term;
mod wording;

use gdc_engine::{Game, PlayError};

use super::bag::Bag;
use super::print::Print;
use super::rarity::{GAMES, rarity};
use super::traits::Trait;
use super::trials::{Sampling, Trial};
pub(super) use deeds::{Deeds, traces};
use events::{Event, Observer};
use facts::Facts;

/// The blocks that one change to the rules tends to move together, and that are therefore one piece of evidence.
#[derive(Clone, Copy)]
pub(super) enum Aspect {
    Setup,
    Aims,
    Play,
    Wagers,
}

/// Each block's name, its share of the weight and its aspect.
const BLOCKS: [(&str, u8, Aspect); 13] = [
    ("equipment", 7, Aspect::Setup),
    ("rules", 18, Aspect::Aims),
    ("goals", 21, Aspect::Aims),
    ("movement", 7, Aspect::Play),
    ("pieces", 5, Aspect::Play),
    ("effects", 11, Aspect::Play),
    ("endings", 7, Aspect::Aims),
    ("pace", 4, Aspect::Play),
    ("board", 12, Aspect::Setup),
    ("forces", 8, Aspect::Setup),
    ("sides", 5, Aspect::Setup),
    ("knowledge", 5, Aspect::Wagers),
    ("stakes", 3, Aspect::Wagers),
];

pub(super) fn aspects() -> [Aspect; BLOCKS.len()] {
    BLOCKS.map(|block| block.2)
}

/// The weights of the blocks, which add up to 1.
pub(super) fn weights() -> [f64; BLOCKS.len()] {
    let total: u8 = BLOCKS.iter().map(|block| block.1).sum();
    BLOCKS.map(|block| f64::from(block.1) / f64::from(total))
}

/// The features of this block are measurements, and an unusual size tells no more than a usual one.
const WITHOUT_RARITY: &str = "board";

fn blocks(facts: &Facts, trials: &[&Trial<Event>]) -> [Bag; BLOCKS.len()] {
    let endings = endings::endings(trials, &facts.start);
    // Play can show a goal that the rules only imply: a side with no pieces has no move.
    let shown = [
        (goals::TO_WIPE_OUT, endings::LOSER_HAS_NONE),
        (goals::TO_SHED, endings::WINNER_HAS_NONE),
    ]
    .map(|(goal, ending)| (goal, endings.weight(ending) - facts.goals.weight(goal)));
    [
        facts.equipment.clone(),
        facts.rules.clone(),
        facts.goals.iter().chain(shown).collect(),
        summary::movement(trials),
        pieces::pieces(trials),
        summary::effects(trials)
            .iter()
            .chain(facts.sowing.iter())
            .collect(),
        endings.iter().chain(facts.lines.iter()).collect(),
        summary::pace(trials, &facts.start),
        facts.board.clone(),
        facts.forces.clone(),
        facts.array.iter().chain(sides::roles(trials)).collect(),
        knowledge::knowledge(trials),
        stakes::stakes(trials),
    ]
}

fn observe(game: &Game, sampling: &Sampling) -> Result<(Facts, Vec<Trial<Event>>), PlayError> {
    let start = game.start(sampling.seed)?;
    let facts = Facts::of(&start);
    let mut observer = Observer::of(&start);
    Ok((
        facts,
        sampling.play(game, |position, choice| observer.play(position, choice))?,
    ))
}

/// The blocks that rarity applies to, before it is weighed in.
pub(super) fn unweighted(game: &Game, sampling: &Sampling) -> Result<Vec<Bag>, PlayError> {
    let (facts, trials) = observe(game, sampling)?;
    let blocks = BLOCKS
        .iter()
        .zip(blocks(&facts, &trials.iter().collect::<Vec<_>>()));
    Ok(blocks
        .filter(|((name, ..), _)| *name != WITHOUT_RARITY)
        .map(|(_, bag)| bag)
        .collect())
}

/// What a feature's weight is multiplied by.
fn worth(block: &str, feature: &str) -> f32 {
    if block == WITHOUT_RARITY {
        1.0
    } else {
        rarity(feature)
    }
}

/// Every block also gets one feature that all games share, so that a faint feature cannot swing a nearly empty block.
fn weighted(block: &str, features: &Bag) -> Bag {
    features
        .iter()
        .map(|(name, weight)| (name, weight * worth(block, name)))
        .chain([(GAMES, 1.0)])
        .collect()
}

pub(super) fn take(game: &Game, sampling: &Sampling) -> Result<Print, PlayError> {
    let (facts, trials) = observe(game, sampling)?;
    let print = |trials: &[&Trial<Event>]| {
        let blocks = BLOCKS.iter().zip(blocks(&facts, trials));
        Print {
            bags: blocks
                .map(|((block, ..), bag)| weighted(block, &bag))
                .collect(),
            ..Print::default()
        }
    };
    // Each mask halves the trials in its own way. A half strays from the whole about as far as the whole does from the truth.
    let masks = (1..=if sampling.resamples { 3 } else { 1 }).filter(|&mask| mask < trials.len());
    let half = |(mask, parity): (usize, u32)| {
        let numbered = trials.iter().zip(0usize..);
        let chosen = numbered.filter(|(_, number)| (number & mask).count_ones() % 2 == parity);
        print(&chosen.map(|(trial, _)| trial).collect::<Vec<_>>())
    };
    let halves: Vec<Print> = masks
        .flat_map(|mask| [(mask, 0), (mask, 1)])
        .map(half)
        .collect();
    // A small cosine distance goes with the variance, and twice the trials have half of that.
    let noise = halves
        .first_chunk()
        .map(|[a, b]| distance(a, b) as f32 / 2.0);
    Ok(Print {
        noise,
        resamples: if sampling.resamples {
            halves
        } else {
            Vec::new()
        },
        ..print(&trials.iter().collect::<Vec<_>>())
    }
    .resting_on(trials.len()))
}

pub(super) fn distance(a: &Print, b: &Print) -> f64 {
    let terms = weights().into_iter().zip(a.bags.iter().zip(&b.bags));
    terms
        .map(|(weight, (a, b))| weight * a.cosine_distance(b))
        .sum()
}

/// Each block's name, weight and traits.
pub(super) fn traits(print: &Print) -> impl Iterator<Item = (&'static str, f64, Vec<Trait>)> {
    let blocks = BLOCKS.into_iter().zip(weights()).zip(&print.bags);
    blocks.map(|(((block, ..), weight), bag)| {
        (
            block,
            weight,
            wording::traits(bag, |name| worth(block, name)),
        )
    })
}

/// The features that hold.
fn those<const N: usize>(facts: [(&str, bool); N]) -> impl Iterator<Item = (String, f32)> {
    facts
        .into_iter()
        .filter(|fact| fact.1)
        .map(|(name, _)| (name.to_owned(), 1.0))
}
