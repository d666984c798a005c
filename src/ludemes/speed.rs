//! Notes on which rules run set-wise, for `gdc check --explain-speed`.

use super::Lowerer;
use crate::ir::{Features, Reads, Recipe, SpeedNote};
use crate::optimise::Sieve;
use crate::state::Layer;

/// What keeps a rule from running set-wise, if anything does.
pub(crate) type Obstacle = Option<&'static str>;

impl Lowerer {
    /// Notes how the ludeme being lowered runs.
    pub(crate) fn note_speed(&mut self, obstacle: Obstacle) {
        let note = SpeedNote { span: self.span(), head: self.head(), obstacle };
        self.game.rules.speed_notes.push(note);
    }

    /// What keeps any move on this layer from being listed as sets of bits.
    pub(crate) fn obstacle_on(&self, layer: Layer) -> Obstacle {
        first([
            (!layer.is_default(), "it is on another type of site than the board is played on"),
            (self.has(Features::STACKING), "the game has stacks"),
            (self.has(Features::CROSSED), "some rule asks which sites a move goes over"),
        ])
    }
}

/// The first reason that holds.
pub(crate) fn first<const N: usize>(reasons: [(bool, &'static str); N]) -> Obstacle {
    reasons.into_iter().find(|(holds, _)| *holds).map(|(_, reason)| reason)
}

pub(crate) fn obstacle_in_test(sieve: &Sieve) -> Obstacle {
    first([
        (sieve.reads().contains(Reads::IMPURE), "its condition draws on chance or has a side effect"),
        (!sieve.is_setwise(), "its condition has to be worked out site by site"),
    ])
}

pub(crate) fn obstacle_in_effect(recipe: &Recipe) -> Obstacle {
    first([(!recipe.can_wait, "its effect reads a variable from outside, or has a side effect")])
}
