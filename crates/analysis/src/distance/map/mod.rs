//! The shape of a library of games: clusters, family trees and places on a map.

mod family;
mod scaling;

pub use family::{Family, clusters};
pub use scaling::scale;
