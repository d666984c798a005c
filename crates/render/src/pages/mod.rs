//! The results of analyses, as pages and charts that stand alone.

mod balance;
mod curve;
mod family;
mod map;

pub use balance::{Section, balance_page, sweep_page};
pub use curve::learning_curve;
pub use family::FamilyPicture;
pub use map::MapPage;
