//! What terms come to before play.

use std::sync::Arc;

use gdc_ir::Footprints;
use gdc_ir::terms::{Bool, Int, Numbers, Set, Term, Typed};
use gdc_runtime::{Chance, Evaluator, Fault, Value};

use super::Lowerer;

/// How many nodes one term may evaluate, so that compiling always ends.
const FUEL: u64 = 50_000_000;

/// What a term comes to on an empty board, with this seed for any chance. With no seed, `None` unless it is the same in
/// every position.
pub(super) fn evaluated(
    cx: &Lowerer,
    term: &Term,
    seed: Option<u64>,
) -> Option<Result<Value, Fault>> {
    let (program, id) = cx
        .program
        .builder
        .fragment(Arc::clone(&cx.game.setting), term);
    if seed.is_none() && !Footprints::of(&program)[id].is_fixed() {
        return None;
    }
    Some(Evaluator::new(&program, Chance::seeded(seed.unwrap_or(0)), ()).evaluate_within(id, FUEL))
}

fn value(cx: &Lowerer, term: &Term, seed: Option<u64>) -> Option<Value> {
    evaluated(cx, term, seed)?.ok()
}

/// The number, if it is the same in every position.
pub(super) fn fixed_int(cx: &Lowerer, number: &Int) -> Option<i32> {
    number
        .literal()
        .or_else(|| Some(value(cx, number.term(), None)?.int()))
}

pub(super) fn fixed_bool(cx: &Lowerer, condition: &Bool) -> Option<bool> {
    condition
        .literal()
        .or_else(|| Some(value(cx, condition.term(), None)?.bool()))
}

pub(super) fn fixed_numbers(cx: &Lowerer, numbers: &impl Numbers) -> Option<Vec<i32>> {
    numbers
        .literal()
        .map(<[i32]>::to_vec)
        .or_else(|| Some(value(cx, numbers.term(), None)?.numbers().to_vec()))
}

/// The number on an empty board; 0 if that is a fault.
pub(super) fn int_before_play(cx: &Lowerer, number: &Int) -> i32 {
    number
        .literal()
        .or_else(|| Some(value(cx, number.term(), Some(0))?.int()))
        .unwrap_or(0)
}

/// The sites on an empty board; none if that is a fault.
pub(super) fn sites_before_play(cx: &Lowerer, sites: &Set, seed: u64) -> Vec<i32> {
    let known = sites.literal().map(<[i32]>::to_vec);
    known
        .or_else(|| Some(value(cx, sites.term(), Some(seed))?.numbers().to_vec()))
        .unwrap_or_default()
}
