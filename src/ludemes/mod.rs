//! Every ludeme, declared once, one topic a file.
//!
//! A file holds one `ludemes!` call, and a folder's `mod.rs` lists its files with `topics!`.

mod arrays;
mod board;
mod conds;
mod directions;
mod draft;
mod game;
mod ints;
mod kinds;
mod lowerer;
mod moves;
mod probe;
mod regions;
mod roles;
mod rules;
mod speed;
mod topology;

pub(crate) use board::Float;
pub(crate) use conds::Recurrence;
pub(crate) use draft::{GameDraft, Pass};
pub(crate) use game::{Root, Subgame};
pub(crate) use kinds::{SiteOrRegion, StackEnd};
pub(crate) use lowerer::Lowerer;
pub(crate) use regions::{PresetRegion, preset};
pub(crate) use roles::{IntOrRole, PlayerNumber, PlayerOrRole};

crate::check::topics! {
    // One to a line, in the order of the reference.
    game,
    board,
    rules,
    moves,
    roles,
    directions,
    ints,
    conds,
    arrays,
    regions,
    topology,
}
