//! Checks descriptions against a [`Language`]: the [`Ludeme`] rows that say how each ludeme may be written.
//!
//! Invariant: is handed the language, and knows nothing of what a ludeme means.

mod align;
pub(crate) mod assist;
mod blame;
mod describe;
mod language;
mod matcher;
pub(crate) mod reference;
mod row;
mod shape;
mod slots;
mod tree;
mod wording;

pub(crate) use describe::{Description, check_expanded, check_value};
pub(crate) use language::{Language, Topic};
pub(crate) use row::{Ludeme, Param};
pub(crate) use shape::{Alternative, Keywords, Kind, Shape};
pub(crate) use tree::{Checked, Node, Value};
