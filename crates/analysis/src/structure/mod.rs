//! What a game is made of, found from its rules: boards, pieces, how sites relate, and how freely pieces move.
//!
//! This is the extract phase of Mohapatra and Genesereth's Merlin, on ludemes. For logic, the front end has done it.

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
use gdc_engine::logic::{Anatomy, Invariant};
use gdc_engine::schema::Setting;

pub struct Structure {
    /// Every projection of the state that play leaves unchanged.
    pub invariants: Vec<Projection>,
    /// The attributes of a site that play changes.
    pub piece_attributes: Vec<String>,
    /// By kind, from 0, which is the blank.
    pub pieces: Vec<PieceMobility>,
    pub graph: BoardGraph,
}

impl Structure {
    /// Reads the description of the game that is being played, and plays a few random games with this seed.
    pub fn of(position: &Position, seed: u64) -> Self {
        if let Some(anatomy) = position.description().anatomy() {
            return Self::of_anatomy(position.schema(), anatomy);
        }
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

    /// Of rules whose front end has had to find the board and the pieces.
    fn of_anatomy(setting: &Setting, anatomy: &Anatomy) -> Self {
        let projection = |found: &Invariant| Projection {
            relation: found.relation.clone(),
            attributes: found.attributes.clone(),
            sites: found.rows,
            evidence: if found.is_board {
                Evidence::Proven
            } else {
                Evidence::Observed
            },
            is_board: found.is_board,
        };
        let names = setting.each_piece().map(|(_, piece)| piece.name.clone());
        let kinds = ["blank".to_owned()]
            .into_iter()
            .chain(names)
            .zip(&anatomy.mobility);
        Self {
            invariants: anatomy.invariants.iter().map(projection).collect(),
            piece_attributes: anatomy.piece_attributes.clone(),
            pieces: kinds
                .map(|(name, &mobility)| PieceMobility {
                    name,
                    mobility,
                    bound: Bound::Lower,
                    at_most: None,
                })
                .collect(),
            graph: BoardGraph::of_views(setting, &anatomy.views),
        }
    }

    /// The boards: the proven invariants of the playing area that are part of no larger one.
    pub fn boards(&self) -> impl Iterator<Item = &Projection> {
        self.invariants
            .iter()
            .filter(|projection| projection.is_board)
    }
}
