//! The shapes that pieces make on the board: lines, groups, connections, loops, distances and graphs.

mod connections;
mod distances;
mod graphs;
mod groups;
mod lines;
mod links;
mod loops;
mod patterns;
mod pyramids;
mod tiles;

pub(super) use distances::Stride;
pub(super) use pyramids::resting_on;

crate::ludemes::declare::topics! { lines, patterns, groups, connections, loops, tiles, distances, graphs, pyramids }
