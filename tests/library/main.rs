//! The Rust API, and the rules as seen through it. One binary, since each takes time to link.

#[path = "../common/laws.rs"]
mod laws;

mod awale;
mod boards;
mod concepts;
mod limits;
mod moves;
mod newer;
mod passes;
mod perft;
mod properties;
mod sowing_and_dice;
mod spaces;
mod values;
mod why;
