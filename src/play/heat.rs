//! How often each site is used.

use rayon::prelude::*;

use super::choices::spelt;
use crate::agents::Strategy;
use crate::engine::{Game, PlayError};
use crate::render::Scene;
use crate::state::{Tally, mix};

/// Counts, over some games, the moves that end on each place. Players take the strategies in order, and share the last.
/// Of a match, only the first game counts.
pub(crate) fn heat_map(game: &Game, strategies: &[Strategy], games: u32, seed: u64) -> Result<Scene, PlayError> {
    let blank = || vec![0; game.setting().layout.places()];
    let one_game = |number: u32| {
        let (mut uses, seed) = (blank(), mix(seed, number.into()));
        let mut agents: Vec<_> =
            (0..).zip(strategies).map(|(seat, strategy)| strategy.agent(mix(seed, seat))).collect();
        let mut position = game.start(seed)?;
        while !position.is_over() && std::ptr::eq(position.machine().setting, game.setting()) {
            let seat = position.machine().state.tally(Tally::Seat, position.mover() as i32);
            let index = agents[(seat as usize).clamp(1, strategies.len()) - 1].choose(&mut position)?;
            if let Some([_, to]) = spelt(&mut position, index)?.ends(position.machine()) {
                uses[usize::from(to)] += 1;
            }
            agents.iter_mut().for_each(|agent| agent.observe(&mut position, index));
            position.advance(index)?;
        }
        Ok(uses)
    };
    let sum = |a: Vec<u64>, b: Vec<u64>| Ok(a.into_iter().zip(b).map(|(a, b)| a + b).collect());
    Ok(Scene::heat_map((0..games).into_par_iter().map(one_game).try_reduce(blank, sum)?))
}
