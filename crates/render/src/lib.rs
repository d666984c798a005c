//! Pictures of positions, and self-contained pages of results.
//!
//! Invariant: gives text and writes no file, and escapes all text that comes from a game.

mod pages;
mod picture;
pub mod report;

pub use pages::{FamilyPicture, MapPage, Section, balance_page, learning_curve, sweep_page};
pub use picture::{
    Artist, Colour, Design, Layout, Scene, Shape, Sheet, Style, place_names, spoken,
};
