//! Passes that make rules faster without changing what they do.
//!
//! Invariant: sees only the IR, never a ludeme or a game's name.

mod attack;
mod bearings;
mod course;
mod cover;
mod darts;
pub(crate) mod fold;
mod footprints;
mod jumps;
mod lots;
pub(crate) mod pace;
mod placing;
mod plan;
mod prerequisite;
mod raffle;
mod rays;
mod reach;
mod sieve;
mod sight;
mod slides;
mod stock;
mod sweep;
pub(crate) mod tabulate;
mod vicinity;

pub(crate) use attack::attack;
pub(crate) use course::{ByFacing, Course};
pub(crate) use footprints::Footprints;
pub(crate) use jumps::{Jump, Jumper, by_word, flanking};
pub(crate) use prerequisite::prerequisite;
pub(crate) use raffle::{COUNTED_SITES, Raffle};
pub(crate) use rays::Stars;
pub(crate) use reach::{Approaches, Reach, Spans};
pub(crate) use sieve::Sieve;
pub(crate) use sight::Sight;
pub(crate) use slides::Slider;
pub(crate) use stock::Stock;
pub(crate) use sweep::{Sweep, Travel};
pub(crate) use vicinity::Vicinity;

#[cfg(test)]
pub(crate) mod generated;
#[cfg(test)]
mod tests;
