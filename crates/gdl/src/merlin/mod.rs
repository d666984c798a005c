//! The extract phase of Mohapatra and Genesereth's Merlin: the board, the pieces and what relates them.
//!
//! Invariant: it only describes. A wrong guess here changes how a game is drawn, and never how it is played.

mod board;
mod goals;
mod grid;
mod mobility;
mod moves;
mod pieces;
mod projections;
mod views;

use gdc_ir::logic::{Anatomy, Logic};

pub(crate) use self::board::Board;
pub use self::goals::Goal;
use self::moves::Ends;
pub(crate) use self::moves::Target;
use self::pieces::Pieces;
use crate::ground::Grounder;
use crate::propnet::Propnet;
use crate::read::Sheet;
use crate::samples::{Sample, samples};
use crate::terms::{Term, Terms};

/// A board, with all that stands on it and moves over it.
pub(crate) struct Equipment {
    pub(crate) board: Board,
    pub(crate) pieces: Pieces,
    /// By move.
    pub(crate) ends: Vec<Ends>,
}

impl Equipment {
    /// `None` if no relation looks like a board.
    pub(crate) fn find(terms: &Terms, propnet: &Propnet) -> Option<Self> {
        let samples = samples(&propnet.logic);
        let board = Board::find(terms, propnet, &samples)?;
        let pieces = Pieces::find(terms, propnet, &board, &samples);
        let ends = moves::ends(terms, &propnet.moves, &board, &pieces, &samples);
        Some(Self {
            board,
            pieces,
            ends,
        })
    }

    pub(crate) fn goals(&self, logic: &Logic) -> Vec<Goal> {
        goals::goals(logic, self, &samples(logic))
    }
}

/// The terms of the facts and the moves are among the grounder's.
pub(crate) fn anatomy(
    sheet: &Sheet,
    grounder: &mut Grounder,
    logic: &Logic,
    [facts, moves]: [&[Term]; 2],
    equipment: Option<&Equipment>,
) -> Anatomy {
    let samples: Vec<Sample> = samples(logic);
    let board = equipment.map(|equipment| &equipment.board);
    let invariants = projections::invariants(&grounder.terms, facts, &samples, board);
    let Some(equipment) = equipment else {
        return Anatomy {
            invariants,
            mobility: vec![1],
            ..Anatomy::default()
        };
    };
    let Board {
        relation, columns, ..
    } = &equipment.board;
    let changing = (0..relation.1).filter(|column| !columns.contains(column));
    Anatomy {
        invariants,
        piece_attributes: changing
            .map(|column| format!("argument {}", column + 1))
            .collect(),
        views: views::views(sheet, grounder, moves, equipment),
        mobility: mobility::of_pieces(logic, equipment, &samples),
        ends: (equipment.ends.iter())
            .map(|ends| match ends.to {
                Target::Site(to) => Some([ends.from.unwrap_or(to), to]),
                _ => None,
            })
            .collect(),
    }
}
