//! The ludemes that give moves.
//!
//! Most have two spellings: `(move Step …)` is a player's decision, and `(step …)` the same thing as an effect.

mod add;
mod captures;
mod clauses;
mod dice;
mod enclose;
mod from_to;
mod hop;
mod logic;
mod loops;
mod parts;
mod pieces;
mod questions;
mod rearrange;
mod remove;
mod requirements;
mod select;
mod set;
mod slide;
mod sow;
mod step;
mod turn;

pub(super) use clauses::{Apply, Between, Consequence, Origin, Pieces, Target, Then};
pub(super) use dice::{Dealable, deck, hands};
pub(super) use parts::{add_marked, add_piece, forced_pass, journey, plain_act, removal, site_act};
pub(super) use requirements::rest_of_turn;
pub(super) use set::{HiddenSites, hiding};
pub(super) use turn::swap_sides;

/// What nearly every file here uses.
mod prelude {
    pub(super) use gdc_ir::{Kind, Verb};

    pub(super) use super::super::prelude::*;
    pub(super) use super::clauses::*;
    pub(super) use super::parts::*;
}

crate::ludemes::declare::topics! {
    clauses, add, remove, step, slide, hop, from_to, select, sow, captures, enclose, rearrange, set, turn, dice, pieces, loops,
    logic, requirements, questions,
}
