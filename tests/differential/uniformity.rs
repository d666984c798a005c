//! Playouts draw evenly from the legal moves.

use gdc::{Backend, Game, Move, Position, Settings};
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use rayon::prelude::*;

use crate::cases::bundled;
use crate::generated::generated;
use crate::playouts::script;

/// Whether the moves that playouts draw here fit an even spread over the legal ones, by a chi-squared test that a fair
/// sampler fails less than once in a million. The dice fall the same way each time.
fn draws_evenly(position: &Position) -> bool {
    let script = script(&mut Xoshiro256PlusPlus::seed_from_u64(
        position.plies() as u64
    ));
    let with_seed = |seed| {
        let mut trial = position.clone();
        trial.reseed(seed);
        trial.fix_chance(script.clone());
        trial
    };
    let moves = with_seed(0).moves().unwrap();
    let draws = 40 * moves.len();
    let mut counts = std::collections::HashMap::<Move, (f64, f64)>::new();
    moves
        .iter()
        .for_each(|&listed| counts.entry(listed.with_variant(0)).or_default().0 += 40.0);
    for seed in 0..draws {
        let mut trial = with_seed(seed as u64);
        trial.play_randomly(2).unwrap();
        counts
            .entry(trial.history()[position.plies()].with_variant(0))
            .or_default()
            .1 += 1.0;
    }
    let statistic: f64 = counts
        .values()
        .map(|(expected, seen)| (seen - expected).powi(2) / expected)
        .sum();
    let freedom = counts.len() as f64 - 1.0;
    // Laurent and Massart's bound on the tail, at e^-14.
    statistic <= freedom + 2.0 * (14.0 * freedom).sqrt() + 28.0
}

#[test]
fn playouts_draw_evenly_from_the_legal_moves() {
    // The races have stacks of like pieces, each of which must be as likely to go as a lone one.
    // The armies have so many moves that one is guessed rather than counted out.
    // The hosts have so many kinds of piece that only a few list their moves.
    // The choices with one target are tested only once they are drawn.
    let kinds = [
        "racing", "stacking", "army", "tiling", "host", "crowd", "pointing",
    ];
    let sources = bundled()
        .into_iter()
        .chain((0..12).flat_map(|seed| kinds.map(|kind| generated(kind, seed))));
    // Every back end draws the same moves for a seed.
    sources.collect::<Vec<_>>().par_iter().for_each(|source| {
        let game = Game::compile(source, &Settings::new().backend(Backend::Closures)).unwrap();
        let mut position = game.start(5).unwrap();
        for plies in [3, 25, 60] {
            position.play_randomly(plies).unwrap();
            assert!(
                position.is_over() || draws_evenly(&position),
                "{} after {} plies",
                game.name(),
                position.plies()
            );
        }
    });
}
