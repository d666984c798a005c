//! The default measure: a game described by what happens in it, and by the facts that rewording cannot change.
//!
//! Moves are read from the position before and after, never from the ludeme that made them. The features fall into a
//! few blocks, each compared by the cosine of its features weighted by rarity.

mod board;
mod events;
mod facts;
mod summary;

use super::bag::Bag;
use super::metric::Part;
use super::print::Print;
use super::rarity::{GAMES, rarity};
use super::trials::{Sampling, Trial};
use crate::engine::{Game, PlayError};
use events::{Event, Observer};

/// Each block's name and weight.
const BLOCKS: [(&str, f64); 8] = [
    ("equipment", 0.25),
    ("rules", 0.25),
    ("goals", 0.13),
    ("movement", 0.15),
    ("pieces", 0.02),
    ("effects", 0.1),
    ("endings", 0.08),
    ("pace", 0.02),
];

fn blocks(game: &Game, start: &board::Snapshot, trials: &[&Trial<Event>]) -> Vec<Bag> {
    vec![
        facts::equipment(game, start),
        facts::rules(game),
        facts::goals(game),
        summary::movement(trials),
        summary::repertoires(trials),
        summary::effects(trials),
        summary::endings(trials, start),
        summary::pace(trials, start),
    ]
}

fn observe<'g>(game: &'g Game, sampling: &Sampling) -> Result<(board::Snapshot, Vec<Trial<'g, Event>>), PlayError> {
    let start = board::Snapshot::of(&game.start(sampling.seed)?);
    let mut observer = Observer::new(game.setting(), &start);
    Ok((start, sampling.play(game, |position, choice| observer.play(position, choice))?))
}

/// The blocks before rarity is weighed in.
pub(super) fn unweighted(game: &Game, sampling: &Sampling) -> Result<Vec<Bag>, PlayError> {
    let (start, trials) = observe(game, sampling)?;
    Ok(blocks(game, &start, &trials.iter().collect::<Vec<_>>()))
}

/// Every block also gets one feature that all games share, so that a faint feature cannot swing a nearly empty block.
fn weighted(block: &Bag) -> Bag {
    block.iter().map(|(name, weight)| (name, weight * rarity(name))).chain([(GAMES, 1.0)]).collect()
}

pub(super) fn take(game: &Game, sampling: &Sampling) -> Result<Print, PlayError> {
    let (start, trials) = observe(game, sampling)?;
    let print = |first: usize, step: usize| {
        let bags = blocks(game, &start, &trials.iter().skip(first).step_by(step).collect::<Vec<_>>());
        let bags = bags.iter().map(weighted).collect();
        Print { bags, ..Print::default() }
    };
    // A small cosine distance goes with the variance, and twice the trials have half of that.
    let noise = (trials.len() > 1).then(|| distance(&print(0, 2), &print(1, 2)) as f32 / 2.0);
    Ok(Print { noise, ..print(0, 1) }.resting_on(trials.len()))
}

pub(super) fn distance(a: &Print, b: &Print) -> f64 {
    BLOCKS.iter().zip(a.bags.iter().zip(&b.bags)).map(|((_, weight), (a, b))| weight * a.cosine_distance(b)).sum()
}

pub(super) fn parts<'a>(a: &'a Print, b: &'a Print) -> impl Iterator<Item = Part> + 'a {
    BLOCKS.iter().zip(a.bags.iter().zip(&b.bags)).map(|(&(name, weight), (a, b))| {
        let mut part = Part { name, weight, distance: a.cosine_distance(b), ..Part::default() };
        part.add_features(a, b);
        part.shared.retain(|name| name != GAMES);
        part
    })
}

/// A quantity as two features, the powers of two on either side of it, so that near quantities overlap.
fn about(quantity: f32, what: &str) -> [(String, f32); 2] {
    let scale = quantity.max(0.5).log2();
    let angle = (scale - scale.floor()) * std::f32::consts::FRAC_PI_2;
    [(0.0, angle.cos()), (1.0, angle.sin())]
        .map(|(step, weight)| (format!("about {} {what}", (scale.floor() + step).exp2().floor()), weight))
}
