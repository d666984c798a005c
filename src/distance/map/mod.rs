//! Pictures of a library of games: clusters, family trees, a map and a heat map.

mod family;
mod page;
mod scaling;

pub(crate) use family::{Family, clusters};
pub(crate) use page::{Colouring, Page};
pub(crate) use scaling::scale;
