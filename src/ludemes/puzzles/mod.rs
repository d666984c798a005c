//! Deduction puzzles, in which one player writes a value on each site so that some constraints hold.
//!
//! A value is a kind of piece, named by its number. A constraint holds as long as the values so far do not break it.

mod constraints;
mod play;

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use gdc_ir::FunctionId;

use super::prelude::*;

pub(super) use play::laid_out;

crate::ludemes::declare::topics!(play, constraints);

/// What the ludemes of a puzzle have declared so far.
#[derive(Default)]
pub(super) struct PuzzleDraft {
    /// By type of site.
    pub(super) ranges: [Option<RangeInclusive<i32>>; 3],
    /// The sites that constraints name, unless one has to do with them all.
    named: BTreeSet<i32>,
    covers_board: bool,
    /// What `(satisfy …)` asks.
    constraints: Option<FunctionId>,
}

impl PuzzleDraft {
    /// The board is built once, in the survey.
    pub(super) fn after_survey(self) -> Self {
        Self {
            ranges: self.ranges,
            ..Self::default()
        }
    }
}

/// The values that may be written on the sites played on, if the game is a puzzle.
pub(super) fn values(cx: &Lowerer) -> Option<RangeInclusive<i32>> {
    cx.game.puzzle.ranges[cx.setting().board.default_type as usize].clone()
}

/// The kind of piece for each value.
fn kinds(cx: &Lowerer) -> Vec<(i32, i32)> {
    let numerals = cx.setting().each_piece();
    let numerals = numerals.filter_map(|(what, piece)| Some((piece.numeral?, what)));
    numerals.collect()
}

/// What `(what …)` gives for a kind of piece, which in a puzzle is its value, or 0 for none.
pub(super) fn value_of(cx: &Lowerer, what: Int) -> Int {
    match values(cx) {
        Some(_) => of_piece(cx, &what, "value", |piece| piece.numeral.unwrap_or(0), 0),
        None => what,
    }
}

/// How two numbers compare. In a puzzle, `(from)` and `(to)` stand for the values on those sites, once both have one.
pub(super) fn compared(cx: &mut Lowerer, a: Int, b: Int, holds: fn(&Int, Int) -> Bool) -> Bool {
    let is_site = |it: &Int| {
        [FROM, TO]
            .iter()
            .any(|var| *it.term().op() == Op::Local(var.local()))
    };
    if values(cx).is_none() || !is_site(&a) || !is_site(&b) {
        return holds(&a, b);
    }
    let grid = grid(cx, None);
    let [first, second] = [&a, &b].map(|site| value_of(cx, grid.what(site)));
    grid.count(&a).is(0) | grid.count(&b).is(0) | holds(&first, second)
}

/// The sites to be filled: those that the constraints name.
fn variables(cx: &Lowerer) -> Vec<i32> {
    let (draft, board) = (&cx.game.puzzle, 0..geometry(cx, None).size());
    let is_all = draft.covers_board || draft.named.is_empty();
    board
        .filter(|site| is_all || draft.named.contains(site))
        .collect()
}
