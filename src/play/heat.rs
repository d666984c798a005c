//! How often each site is used.

use gdc_agents::{Strategy, Table};
use gdc_engine::{Game, PlayError, mix};
use gdc_render::Scene;
use rayon::prelude::*;

use super::choices::ends;

/// Counts, over some games, the moves that end on each place. Seats take the strategies in order, and share the last.
/// Of a match, only the first game counts.
pub(crate) fn heat_map(
    game: &Game,
    strategies: &[Strategy],
    games: u32,
    seed: u64,
) -> Result<Scene, PlayError> {
    let blank = || vec![0; game.schema().layout.places()];
    let one_game = |number: u32| {
        let (mut uses, seed) = (blank(), mix(seed, number.into()));
        let mut table = Table::of(strategies, seed);
        let mut position = game.start(seed)?;
        while !position.is_over() && std::ptr::eq(position.schema(), game.schema()) {
            let index = table.choose(&mut position)?;
            if let Some([_, to]) = ends(&mut position, index)? {
                uses[usize::from(to)] += 1;
            }
            position.advance(index)?;
        }
        Ok(uses)
    };
    let sum = |a: Vec<u64>, b: Vec<u64>| Ok(a.into_iter().zip(b).map(|(a, b)| a + b).collect());
    Ok(Scene::heat_map(
        (0..games)
            .into_par_iter()
            .map(one_game)
            .try_reduce(blank, sum)?,
    ))
}
