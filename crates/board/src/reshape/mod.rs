//! Graphs made from other graphs.

mod combine;
mod derive;
mod edit;
mod transform;

pub use combine::{intersect, layers, merge, union};
pub use derive::{complete, dual, split_crossings, subdivide};
pub use edit::{Additions, Pick, Removals, add, clip, hole, keep, remove, remove_within, trim};
pub use transform::{rotate, scale, shift, skew};
