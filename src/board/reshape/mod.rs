//! Graphs made from other graphs.

mod combine;
mod derive;
mod edit;
mod transform;

pub(crate) use combine::{intersect, layers, merge, union};
pub(crate) use derive::{complete, dual, split_crossings, subdivide};
pub(crate) use edit::{Additions, Pick, Removals, add, clip, hole, keep, remove, remove_within, trim};
pub(crate) use transform::{rotate, scale, shift, skew};
