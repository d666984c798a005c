//! Every ludeme, declared once, with its meaning as terms of the IR.
//!
//! A file holds one `ludemes!` call, and a folder's `mod.rs` lists its files with `topics!`.
//!
//! Invariant: a body says what its ludeme means, once, and knows nothing of speed.

mod arrays;
mod before_play;
mod board;
mod conds;
mod declare;
mod directions;
mod draft;
mod floats;
mod game;
mod grid;
mod ints;
mod kinds;
mod lowerer;
mod lowering;
mod moves;
mod probe;
mod product;
mod program;
mod protocol;
mod puzzles;
mod question;
mod regions;
mod roles;
mod rules;
mod topology;
mod tracks;
mod vars;

pub(crate) use declare::{Arg, LANGUAGE};
pub(crate) use game::{Root, Subgame};
pub(crate) use lowerer::Lowerer;
pub(crate) use lowering::{LoweredGame, Lowering, Names};
pub(crate) use probe::{Probe, Probing};
pub(crate) use product::Product;
pub(crate) use protocol::{MOVE_LIMIT, TURN_LIMIT};
pub(crate) use question::Question;
pub(crate) use rules::PhaseOutline;

declare::topics! {
    // One to a line, in the order of the reference.
    game,
    board,
    floats,
    rules,
    moves,
    roles,
    directions,
    ints,
    conds,
    arrays,
    regions,
    topology,
    puzzles,
}

/// What nearly every file of ludemes uses.
mod prelude {
    pub(super) use gdc_ir::schema::{Features, List as Stored, Register, Tally};
    pub(super) use gdc_ir::terms::*;
    pub(super) use gdc_ir::{Arith, Field, Geometry, Kernel, Op, Plane, Standing, TurnField, node};

    pub(super) use super::Lowerer;
    pub(super) use super::before_play::*;
    pub(super) use super::declare::{
        Later, Lowered, OneOrMany, Spanned, choice, keywords, kind, ludemes,
    };
    pub(super) use super::directions::Headings;
    pub(super) use super::grid::*;
    pub(super) use super::kinds::*;
    pub(super) use super::program::*;
    pub(super) use super::roles::*;
    pub(super) use super::vars::*;
    pub(super) use crate::board::{Absolute, Relation, SiteType};
    pub(super) use gdc_source::Code;
}
