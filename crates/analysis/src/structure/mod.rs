//! What a game is made of, found from its rules: boards, pieces, how sites relate, and how freely pieces move.
//!
//! This is the extract phase of Mohapatra and Genesereth's Merlin, on ludemes in place of logic.

mod graph;
mod mobility;
mod projections;
mod reach;
mod survey;
mod views;

pub use graph::{BoardGraph, links, pair};
pub use mobility::{Bound, PieceMobility};
pub use projections::{Evidence, Projection};

use gdc_engine::Position;

pub struct Structure {
    /// Every projection of the state that play leaves unchanged.
    pub invariants: Vec<Projection>,
    /// The attributes of a site that play changes.
    pub piece_attributes: Vec<&'static str>,
    /// By kind, from 0, which is the blank.
    pub pieces: Vec<PieceMobility>,
    pub graph: BoardGraph,
}

impl Structure {
    /// Reads the description of the game that is being played, and plays a few random games with this seed.
    pub fn of(position: &Position, seed: u64) -> Self {
        let (setting, description) = (position.schema(), position.description().outline());
        let mut invariants = projections::Candidates::new(setting, description);
        let movers = reach::Movers::new(description);
        let survey = survey::Survey::take(position, &movers, seed, |m| invariants.observe(m));
        Self {
            piece_attributes: invariants.piece_attributes(),
            invariants: invariants.into_invariants(),
            pieces: mobility::of_pieces(setting, &movers, &survey),
            graph: BoardGraph::derive(setting, description, &survey),
        }
    }

    /// The boards: the proven invariants of the playing area that are part of no larger one.
    pub fn boards(&self) -> impl Iterator<Item = &Projection> {
        self.invariants
            .iter()
            .filter(|projection| projection.is_board)
    }
}
