//! Every ludeme's meaning, as terms of the IR.
//!
//! Each row here is the twin of one in `ludemes`, with the same heads and parameters. A game is checked against those,
//! and they set out its equipment. Its rules are then lowered again, by the twins, to a [`Program`].
//!
//! Invariant: a body says what its ludeme means, once, and knows nothing of speed.

mod arrays;
mod conds;
mod context;
mod directions;
mod grid;
mod ints;
mod kinds;
mod matches;
mod moves;
mod protocol;
mod reals;
mod regions;
mod roles;
mod rules;
#[cfg(test)]
mod tests;
mod topology;
mod tracks;
mod twins;
mod vars;

use std::sync::Arc;

pub(crate) use context::Scope;
use gdc_ir::Program;
pub(crate) use twins::twin_of;

use crate::check::{Arg, Checked, Lowered};
use crate::ludemes::Lowerer;
use crate::source::{Reported, Span};

crate::check::topics! { matches, reals, rules, moves, roles, directions, ints, conds, arrays, regions, topology }

/// What nearly every file of ludemes uses.
mod prelude {
    pub(super) use gdc_ir::schema::{Features, List as Stored, Register, Tally};
    pub(super) use gdc_ir::terms::*;
    pub(super) use gdc_ir::{Arith, Field, Geometry, Kernel, Op, Plane, Standing, TurnField, node};

    pub(super) use super::context::*;
    pub(super) use super::directions::Headings;
    pub(super) use super::grid::*;
    pub(super) use super::kinds::*;
    pub(super) use super::roles::*;
    pub(super) use super::vars::*;
    pub(super) use crate::board::{Absolute, Relation, SiteType};
    pub(super) use crate::check::{Later, Lowered, OneOrMany, Spanned, choice, keywords, kind, ludemes};
    pub(super) use crate::ludemes::Lowerer;
    pub(super) use crate::source::Code;
}

/// A game's rules, and where each of their origins is.
pub(crate) struct Lowering {
    pub(crate) program: Program,
    pub(crate) spans: Vec<Span>,
}

/// Lowers the rules of a game or a match, whose equipment `cx` has set out.
pub(crate) fn program(cx: &mut Lowerer, root: &Checked) -> Lowered<Lowering> {
    let node = root.node().ok_or(Reported)?;
    let schema = Arc::new(cx.setting().clone());
    cx.ir = Some(Scope::new(Arc::clone(&schema), node.head == "match"));
    let entries = match (node.arg("rules"), node.arg("end")) {
        (Some(rules), _) => {
            context::lower_pieces(cx)?;
            let book = rules::RuleBook::lower(cx, rules)?;
            protocol::entries(cx, book)
        }
        (None, end) => matches::entries(cx, end.ok_or(Reported)?)?,
    };
    let scope = cx.ir.take().ok_or(Reported)?;
    Ok(Lowering { program: scope.builder.finish(schema, &entries), spans: scope.spans })
}
