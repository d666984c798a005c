//! The types of expression that ludemes take and give, and the constants that many of them share.

use gdc_ir::terms::{Bool, Int, List, Moves, Numbers, Sequence, Set, Typed};

use super::moves::Apply;
use super::program::located;
use crate::board::{Absolute, Compass, Relation, Relative, SiteType, Turtle};
use crate::ludemes::declare::{choice, keywords, kind};

// The language's names for them.
pub(super) type Cond = Bool;
pub(super) type Region = Set;
pub(super) type Array = List;

kind!(Int, "an integer", from [i32 => Int::from], around = located);
kind!(Cond, "a condition", from [bool => Bool::from], around = located);
kind!(Region, "a region", around = located);
kind!(Array, "an array of integers", from [Vec<Int> => List::of], around = located);
kind!(Range, "a range");
kind!(Moves, "a rule that gives moves", from [Apply => Apply::into_moves], around = located);

keywords!(SiteType, "a site type", [Cell, Vertex, Edge]);
keywords!(
    Relation,
    "a relation between sites",
    [Orthogonal, Diagonal, OffDiagonal, Adjacent, All]
);
keywords!(Turtle, "a step of a walk", [F, L, R]);
keywords!(
    Compass,
    "a compass direction",
    [
        N, NNE, NE, ENE, E, ESE, SE, SSE, S, SSW, SW, WSW, W, WNW, NW, NNW
    ]
);
#[rustfmt::skip]
keywords!(Absolute, "an absolute direction", [
    All, Angled, Adjacent, Axial, Orthogonal, Diagonal, OffDiagonal, SameLayer, Upward, Downward, Rotational,
    Base, Support, N, E, S, W, NE, SE, NW, SW, NNW, WNW, WSW, SSW, SSE, ESE, ENE, NNE, CW, CCW, In, Out,
    U, UN, UNE, UE, USE, US, USW, UW, UNW, D, DN, DNE, DE, DSE, DS, DSW, DW, DNW,
]);
#[rustfmt::skip]
keywords!(Relative, "a relative direction", [
    Forward, Backward, Rightward, Leftward, Forwards, Backwards, Rightwards, Leftwards,
    FL, FLL, FLLL, BL, BLL, BLLL, FR, FRR, FRRR, BR, BRR, BRRR, SameDirection, OppositeDirection,
]);
keywords!(enum StackEnd "an end of a stack" { FromBottom, FromTop });

/// Both ends are included.
#[derive(Clone)]
pub(crate) struct Range {
    pub(super) min: Int,
    pub(super) max: Int,
}

impl Range {
    pub(super) fn new(min: impl Into<Int>, max: impl Into<Int>) -> Self {
        Self {
            min: min.into(),
            max: max.into(),
        }
    }

    /// Evaluates both ends once.
    pub(super) fn bind<T: Typed>(&self, body: impl FnOnce(&Int, &Int) -> T) -> T {
        self.min.bind(|min| self.max.bind(|max| body(min, max)))
    }
}

choice!(
    /// `at:` one site, or `in:` a region.
    enum Extent {
        Site("at": Int),
        Region("in": Region),
    }
);

impl Extent {
    /// What was written, or else the site that the last move went to.
    pub(super) fn or_last_move(written: Option<Self>) -> Self {
        written.unwrap_or_else(|| Self::Site(super::vars::last_to()))
    }

    pub(super) fn region(self) -> Region {
        match self {
            Self::Site(site) => Set::single(site),
            Self::Region(region) => region,
        }
    }

    /// Adds up a measure, which must be 0 for a number that is no site.
    pub(super) fn total(self, measure: impl FnOnce(&Int) -> Int) -> Int {
        match self {
            Self::Site(site) => site.bind(measure),
            Self::Region(region) => region.map(measure).sum(),
        }
    }
}

choice!(
    /// One site or a region, without a label.
    #[derive(Clone)]
    enum SiteOrRegion {
        Site(Int),
        Region(Region),
    }
);

impl SiteOrRegion {
    pub(super) fn region(self) -> Region {
        match self {
            Self::Site(site) => Set::single(site),
            Self::Region(region) => region,
        }
    }

    /// The moves for each site. A negative number is none.
    pub(super) fn each(&self, moves: impl FnOnce(&Int) -> Moves) -> Moves {
        use gdc_ir::terms::Body;
        match self {
            Self::Site(site) => site.bind(|site| moves(site).only_if(site.at_least(0))),
            Self::Region(region) => region.each(moves),
        }
    }
}
