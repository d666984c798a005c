//! The boards and pieces that a front end has found in rules that declare none.

use gdc_board::Site;

#[derive(Clone, Debug, Default)]
pub struct Anatomy {
    pub invariants: Vec<Invariant>,
    /// The attributes of the board's relation that play changes.
    pub piece_attributes: Vec<String>,
    /// Each relation that joins sites of the board, with the runs of sites that it joins.
    pub views: Vec<(String, Vec<Vec<Site>>)>,
    /// By kind of piece, from the blank: the most sites that one was seen to be able to go to.
    pub mobility: Vec<usize>,
    /// By move: the sites that it goes from and to, if it names any.
    pub ends: Vec<Option<[Site; 2]>>,
}

/// A projection of a relation that play leaves unchanged.
#[derive(Clone, Debug)]
pub struct Invariant {
    pub relation: String,
    pub attributes: Vec<String>,
    pub rows: usize,
    /// The game is drawn on it. That one is certain, and the others were only observed.
    pub is_board: bool,
}
