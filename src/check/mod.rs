//! Declares ludemes, and checks descriptions against the declarations.
//!
//! A ludeme is one function inside [`ludemes!`]. Its signature becomes a [`Ludeme`] row, which the matcher, the
//! reference and the concepts all read, and its body lowers a checked [`Node`] to the IR.
//!
//! Invariant: names no particular ludeme.

mod align;
mod arg;
pub(crate) mod assist;
mod blame;
mod declare;
mod describe;
mod language;
mod matcher;
pub(crate) mod reference;
mod row;
mod shape;
mod slots;
mod tree;
mod wording;

pub(crate) use arg::{Arg, Later, Lowered, OneOrMany, Spanned};
pub(crate) use declare::{choice, keywords, kind, ludemes, topics};
pub(crate) use describe::{Description, check_expanded, default_of};
pub(crate) use row::{Ludeme, Param, Rows};
pub(crate) use shape::{Alternative, Keywords, Kind, Shape};
pub(crate) use tree::{Checked, Node, Value};

/// What the declaration macros expand to.
pub(crate) mod glue {
    pub(crate) use super::arg::{LowerAs, lower_choice, lower_keyword, lower_kind};
}

#[cfg(test)]
mod tests;
