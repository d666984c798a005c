//! How far apart two games are, from 0 for the same game to 1.
//!
//! Each game is read or played once into a [`Profile`], and a [`Metric`] compares profiles.
//!
//! ```
//! use gdc::Game;
//! use gdc::distance::Metric;
//!
//! let metric = Metric::default().trials(20);
//! let [kalah, awale, hex] = ["kalah", "awale", "hex"].map(|name| metric.profile(&Game::bundled(name).unwrap()));
//! let kalah = kalah?;
//! assert!(metric.distance(&kalah, &awale?) < metric.distance(&kalah, &hex?));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod bag;
mod behaviour;
mod cache;
mod course;
mod edit;
mod genotype;
mod identity;
mod labels;
pub(crate) mod map;
mod matrix;
mod measures;
mod metric;
mod print;
mod rarity;
mod traces;
mod trees;
mod trials;

pub(crate) use cache::Cache;
pub(crate) use identity::{Sameness, compare_moves};
pub(crate) use labels::Labelling;
pub(crate) use matrix::Matrix;
pub(crate) use measures::{MEASURES, MIXTURES};
pub(crate) use metric::Part;
pub use metric::{Metric, MetricError, Profile};
pub(crate) use rarity::count_features;
