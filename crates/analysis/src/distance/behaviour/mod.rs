//! The default measure: a game described by what happens in it, and by the facts that rewording cannot change.
//!
//! Moves are read from the position before and after, never from the ludeme that made them. The features fall into a
//! few blocks, each compared by the cosine of its features weighted by rarity.

mod board;
mod endings;
mod equipment;
mod events;
mod facts;
mod goals;
mod pieces;
mod standing;
mod summary;
mod term;

use gdc_engine::{Game, PlayError};

use super::bag::Bag;
use super::metric::Part;
use super::print::Print;
use super::rarity::{GAMES, rarity};
use super::trials::{Sampling, Trial};
use events::{Event, Observer};
use facts::Facts;

/// Each block's name and weight.
const BLOCKS: [(&str, f64); 10] = [
    ("equipment", 0.07),
    ("rules", 0.18),
    ("goals", 0.21),
    ("movement", 0.07),
    ("pieces", 0.05),
    ("effects", 0.11),
    ("endings", 0.07),
    ("pace", 0.04),
    ("board", 0.12),
    ("forces", 0.08),
];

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
        endings,
        summary::pace(trials, &facts.start),
        facts.board.clone(),
        facts.forces.clone(),
    ]
}

fn observe(game: &Game, sampling: &Sampling) -> Result<(Facts, Vec<Trial<Event>>), PlayError> {
    let start = game.start(sampling.seed)?;
    let facts = Facts::of(&start);
    let mut observer = Observer::new(start.shared_schema(), &facts.start);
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
        .filter(|((name, _), _)| *name != WITHOUT_RARITY)
        .map(|(_, bag)| bag)
        .collect())
}

/// Every block also gets one feature that all games share, so that a faint feature cannot swing a nearly empty block.
fn weighted(block: &str, features: &Bag) -> Bag {
    let worth = |name| {
        if block == WITHOUT_RARITY {
            1.0
        } else {
            rarity(name)
        }
    };
    features
        .iter()
        .map(|(name, weight)| (name, weight * worth(name)))
        .chain([(GAMES, 1.0)])
        .collect()
}

pub(super) fn take(game: &Game, sampling: &Sampling) -> Result<Print, PlayError> {
    let (facts, trials) = observe(game, sampling)?;
    let print = |first: usize, step: usize| {
        let bags = blocks(
            &facts,
            &trials.iter().skip(first).step_by(step).collect::<Vec<_>>(),
        );
        let bags = BLOCKS
            .iter()
            .zip(&bags)
            .map(|((block, _), features)| weighted(block, features))
            .collect();
        Print {
            bags,
            ..Print::default()
        }
    };
    // A small cosine distance goes with the variance, and twice the trials have half of that.
    let noise = (trials.len() > 1).then(|| distance(&print(0, 2), &print(1, 2)) as f32 / 2.0);
    Ok(Print {
        noise,
        ..print(0, 1)
    }
    .resting_on(trials.len()))
}

pub(super) fn distance(a: &Print, b: &Print) -> f64 {
    BLOCKS
        .iter()
        .zip(a.bags.iter().zip(&b.bags))
        .map(|((_, weight), (a, b))| weight * a.cosine_distance(b))
        .sum()
}

pub(super) fn parts<'a>(a: &'a Print, b: &'a Print) -> impl Iterator<Item = Part> + 'a {
    BLOCKS
        .iter()
        .zip(a.bags.iter().zip(&b.bags))
        .map(|(&(name, weight), (a, b))| {
            let mut part = Part {
                name,
                weight,
                distance: a.cosine_distance(b),
                ..Part::default()
            };
            part.add_features(a, b);
            part.shared.retain(|name| name != GAMES);
            part
        })
}

/// A quantity as two features, the powers of two on either side of it, so that near quantities overlap.
fn about(quantity: f32, what: &str) -> [(String, f32); 2] {
    let scale = quantity.max(0.5).log2();
    let angle = (scale - scale.floor()) * std::f32::consts::FRAC_PI_2;
    [(0.0, angle.cos()), (1.0, angle.sin())].map(|(step, weight)| {
        (
            format!("about {} {what}", (scale.floor() + step).exp2().floor()),
            weight,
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
