//! The shape of a library of games: clusters, family trees and places on a map, and how they bear on other facts.

mod changes;
mod contrast;
mod family;
mod field;
mod joining;
mod mantel;
mod misfit;
mod notation;
mod parsimony;
mod scaling;
mod support;

pub use contrast::{Contrast, Contrasts};
pub use family::{Family, Method, clusters};
pub use field::{Field, Groups, Values, year_text};
pub use mantel::{Mantel, mantel};
pub use scaling::{Plane, principal_components, scale};
