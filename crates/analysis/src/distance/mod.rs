//! How far apart two games are, from 0 for the same game to 1.
//!
//! Each game is read or played once into a [`Profile`], and a [`Metric`] compares profiles.

mod bag;
mod behaviour;
mod cosines;
mod course;
mod edit;
mod genotype;
mod identity;
mod labels;
pub mod map;
mod matrix;
mod measures;
mod metric;
mod print;
mod rarity;
mod resampling;
mod traces;
mod traits;
mod trees;
mod trials;

pub use identity::{Sameness, compare_moves};
pub use labels::Labelling;
pub use matrix::Matrix;
pub use measures::{MEASURES, MIXTURES};
pub use metric::Part;
pub use metric::{Metric, MetricError, Profile};
pub use rarity::count_features;
pub use traits::{Reasons, Traits};
