//! Players that learn: the Awale methods that Randle et al. survey, and temporal differences for any game.
//!
//! A [`Training`] follows a [`Plan`] round by round, and gives a [`Model`]. Bound to a game, a model is a `Mind`: a
//! guide that judges the leaves of a search, and perhaps a refinement that chooses among the moves it rates best.
//!
//! Invariant: every random choice comes from the seed and the number of its round or game, so neither threads nor an
//! interruption change a model.

mod curve;
mod duel;
mod evolution;
mod file;
mod guide;
mod model;
mod plan;
mod player;
mod sowing;
mod supervised;
mod td;
mod training;

pub use curve::Point;
pub use duel::{Duel, Results};
pub use file::Subject;
pub use model::{Model, Weight};
pub use plan::{Method, Plan, Wishes};
pub use player::Player;
pub use sowing::Rows;
pub use training::Training;

fn dot(a: &[f32], b: &[f32]) -> f32 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}
