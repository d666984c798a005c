//! The course of a game under Ludii's rules: the start, the legal moves, and all that follows a move until the next.
//!
//! It is lowered like any other rule, so nothing below the front end knows of passes, limits or phases.

mod after_move;
mod applying;
mod arranged;
mod legal;
mod start;

pub(super) use applying::{after_applying, applying, performed_by};
use gdc_ir::Entries;
pub(super) use legal::has_move;
pub(super) use start::set_up;

use super::prelude::*;
use super::rules::RuleBook;

/// A game is drawn when each player has had this many turns, or after this many moves.
pub(crate) const TURN_LIMIT: i32 = 1250;
pub(crate) const MOVE_LIMIT: i32 = 10_000;

pub(super) fn entries(cx: &mut Lowerer, book: RuleBook) -> Entries {
    let (routines, moves) = (routines(cx), legal::define(cx, &book));
    let apply = applying::apply(cx);
    let play = seq([applying::make(cx), after_move::conclude(cx, &book)]);
    let rest_of_turn = super::moves::rest_of_turn(cx);
    let builder = &mut cx.program.builder;
    builder.define(routines.apply, apply);
    builder.define(routines.play, play);
    builder.define(routines.rest_of_turn, rest_of_turn);
    let play = if cx.has(Features::SIMULTANEOUS) {
        after_move::play_together(cx, &book)
    } else {
        Effect::call(routines.play)
    };
    Entries {
        start: start::start(cx, &book),
        moves,
        draw: None,
        play,
    }
}

/// The term for a player's present phase.
fn by_phase<T: Body>(player: &Int, mut terms: Vec<T>) -> T {
    if terms.len() == 1 {
        terms.swap_remove(0)
    } else {
        tally(Tally::Phase, player).max(0).switch(terms, nothing())
    }
}

fn anyone_plays() -> Bool {
    !standing(Standing::Active).is_empty()
}

/// `body`, if the game uses any of these.
fn with_feature<T: Body>(cx: &Lowerer, features: Features, body: T) -> T {
    body.only_if(cx.has(features))
}
