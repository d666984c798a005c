//! Trials in the format that Ludii saves and loads: a line for each move, with all of its actions.
//!
//! Ludii draws its chance from SplitMix64 and saves the generator's state, so the same deals and rolls are drawn here.

mod actions;
mod format;
mod play;
mod replay;

use gdc_engine::{Action, PlayError, Position};
use gdc_ir::Op;

pub(crate) use format::LudiiTrial;

/// Plays a listed move, and gives all that it did.
fn play_traced(position: &mut Position, index: usize) -> Result<Vec<Action>, PlayError> {
    let is_roll = |action: &Action| matches!(action, Action::FinishRoll { .. });
    let rolls_listed = position.actions_of(index).filter(is_roll).count();
    let generator = position.chance_mut().split_mix;
    let (outcome, actions) = position.traced(|position| position.advance(index));
    // Ludii looks ahead with another generator. Where chance is only dice, any roll that left no trace was of that kind.
    let only_rolls = || {
        let mut nodes = position
            .game()
            .programs()
            .flat_map(|program| &program.nodes);
        !nodes.any(|node| matches!(node.op, Op::Draw | Op::DrawWeighted))
    };
    let has_rolled = actions.iter().filter(|action| is_roll(action)).count() > rolls_listed;
    if !has_rolled && rolls_listed > 0 && only_rolls() {
        position.chance_mut().split_mix = generator;
    }
    outcome.map(|()| actions)
}
