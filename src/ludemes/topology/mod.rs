//! The shapes that pieces make on the board: lines, groups, connections, loops, distances and graphs.

mod adjacency;
mod connections;
mod distances;
mod graphs;
mod groups;
mod lines;
mod loops;
mod patterns;
mod search;
mod tiles;

pub(crate) use adjacency::Adjacency;
pub(crate) use search::{Owners, passing};

crate::check::topics! { lines, patterns, groups, connections, loops, tiles, distances, graphs }
