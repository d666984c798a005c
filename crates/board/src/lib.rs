//! Boards: geometry is drawn as a [`Graph`], then frozen into a [`Board`] of look-up tables.
//!
//! Descriptions name sites by number and rely on the order of neighbours, so numbering, labels, directions and regions
//! all come out as Ludii's do. Tables are built on first use, for one site type and direction at a time.
//!
//! Invariant: knows nothing of pieces or rules.

mod areas;
mod coordinates;
mod direction;
pub mod draw;
mod faces;
mod geometry;
mod graph;
mod outline;
mod radials;
pub mod reshape;
mod sites;
mod steps;
mod table;
mod track;

use std::sync::Arc;

pub use areas::Area;
pub use direction::{Absolute, Compass, DirectionSet, Directions, Relation, Relative, Turtle};
pub use faces::Crossings;
pub use geometry::{Bounds, Locator, Point, Polygon, cyclic_pairs, meeting, point};
pub use graph::Graph;
pub use radials::Axis;
pub use sites::Sites;
pub use table::Table;
pub use track::{Track, TrackPlan, TrackRoute, TrackStop, surakarta_circuits};

/// A site's number among those of its type.
pub type Site = u32;

/// The three kinds of place that a piece can stand on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum SiteType {
    #[default]
    Cell,
    Vertex,
    Edge,
}

impl SiteType {
    pub const VALUES: [Self; 3] = [Self::Cell, Self::Vertex, Self::Edge];
}

/// Why a board cannot be built, worded for the author.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BoardError(pub String);

pub type Built<T> = Result<T, BoardError>;

/// Returns early with a [`BoardError`] unless the condition holds.
macro_rules! require {
    ($condition:expr, $($message:tt)*) => {
        let holds: bool = $condition;
        if !holds {
            return Err($crate::BoardError(format!($($message)*)));
        }
    };
}
pub(crate) use require;

/// A finished board.
#[derive(Debug)]
pub struct Board {
    sites: [Sites; 3],
}

impl Board {
    /// `by_ground_plan` takes rows and columns from the exact positions of the lowest layer, instead of fitting them.
    pub fn new(graph: Graph, by_ground_plan: bool) -> Self {
        let shape = Arc::new(outline::Shape::new(graph, by_ground_plan));
        Self {
            sites: SiteType::VALUES.map(|kind| Sites::new(kind, Arc::clone(&shape))),
        }
    }

    /// The board seen as its sites of one type.
    #[inline]
    pub fn sites(&self, kind: SiteType) -> &Sites {
        &self.sites[kind as usize]
    }

    /// The geometry that the board was made from.
    pub fn graph(&self) -> &Graph {
        self.sites[0].graph()
    }
}

/// A board as a description declares it: its geometry, and how the game uses it. Cheap to clone.
#[derive(Clone, Debug)]
pub struct BoardSpec {
    pub board: Arc<Board>,
    /// The type of site meant wherever the rules name none.
    pub default_type: SiteType,
    pub tracks: Arc<[Track]>,
    /// Stacks may grow very tall.
    pub large_stack: bool,
    /// The board stands for an open table, on which pieces are laid beside those already played.
    pub boardless: bool,
    pub mancala: Option<Mancala>,
}

impl BoardSpec {
    /// The same board, with rows and columns taken from the exact positions of its lowest layer.
    pub fn by_ground_plan(&self) -> Self {
        Self {
            board: Arc::new(Board::new(self.board.graph().clone(), true)),
            ..self.clone()
        }
    }
}

/// The layout of a `(mancalaBoard …)`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mancala {
    pub rows: u32,
    pub columns: u32,
    pub store: Store,
    pub store_count: u32,
}

/// Where a mancala board keeps captured seeds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Store {
    None,
    Outer,
    Inner,
}
