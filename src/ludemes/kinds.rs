//! The types of expression that ludemes take and give, and the constants that many of them share.

use super::Lowerer;
use crate::board::{Absolute, Compass, Relation, Relative, SiteType, Turtle};
use crate::check::{choice, keywords, kind};
use crate::ir::{Array, Cond, Headings, Int, Moves, Range, Reads, Region, Run};
use crate::optimise::{fold, tabulate};
use crate::state::SiteSet;

/// Folds an expression, and has the ludeme around it read what it reads.
macro_rules! finished {
    ($fold:path $(, $tabulate:path)?) => {
        |cx, lowered| {
            let folded = $fold(&cx.game.setting, &cx.game.rules, lowered);
            $(let folded = if cx.optimises() { $tabulate(&cx.game.setting, &cx.game.rules, folded) } else { folded };)?
            cx.reads = folded.reads();
            folded
        }
    };
    () => {
        |cx, lowered| {
            cx.reads = lowered.reads();
            lowered
        }
    };
}

kind!(Int, "an integer", from [i32 => Int::Const], around = finished!(fold::int, tabulate::int));
kind!(Cond, "a condition", from [bool => Cond::always], around = finished!(fold::cond, tabulate::cond));
kind!(Region, "a region", around = finished!(fold::region, tabulate::region));
kind!(Array, "an array of integers", from [Vec<Int> => Array::of], around = finished!(fold::array));
kind!(Range, "a range", around = finished!());
kind!(Moves, "a rule that gives moves", from [super::moves::Apply => super::moves::Apply::into_moves], around = |cx, lowered: Moves| {
    let lowered = lowered.also_reading(cx.reads & (Reads::THEN | Reads::THEN_VARS));
    cx.reads = lowered.reads();
    lowered
});
kind!(
    Headings,
    "a direction",
    from [Absolute => Headings::one],
    try_from [Relative => |cx, relative| Ok(super::directions::relative(cx, vec![relative], Relation::Adjacent, false))],
    around = finished!(),
);

keywords!(SiteType, "a site type", [Cell, Vertex, Edge]);
keywords!(Relation, "a relation between sites", [Orthogonal, Diagonal, OffDiagonal, Adjacent, All]);
keywords!(Turtle, "a step of a walk", [F, L, R]);
keywords!(Compass, "a compass direction", [N, NNE, NE, ENE, E, ESE, SE, SSE, S, SSW, SW, WSW, W, WNW, NW, NNW]);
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

choice!(
    /// One site or a region, without a label.
    #[derive(Clone)]
    enum SiteOrRegion {
        Site(Int),
        Region(Region),
    }
);

impl SiteOrRegion {
    pub(crate) fn region(self) -> Region {
        match self {
            Self::Site(site) => Region::single(site),
            Self::Region(region) => region,
        }
    }
}

/// Each of these builds an expression that reads `own`, and whatever the arguments lowered so far read.
impl Lowerer {
    /// Where to keep the answer to a slow question about the board, if it will be asked again in the same position.
    fn answer_slot(&mut self, reads: Reads) -> Option<usize> {
        (self.optimises() && self.in_loop && reads.contains(Reads::SITES) && Reads::BOARD.contains(reads)).then(|| {
            self.game.answers += 1;
            self.game.answers - 1
        })
    }

    /// A slow number, which a loop works out only once.
    pub(crate) fn slow_int(&mut self, int: Int) -> Int {
        let Some(slot) = self.answer_slot(int.reads()) else { return int };
        Int::new(int.reads(), move |m| m.once_a_position(slot, |m| int.eval(m)))
    }

    /// The same for a condition.
    pub(crate) fn slow_cond(&mut self, cond: Cond) -> Cond {
        let Some(slot) = self.answer_slot(cond.reads()) else { return cond };
        cond.clone().tested_by(move |m| m.once_a_position(slot, |m| cond.eval(m).into()) != 0)
    }

    pub(crate) fn int(&self, own: Reads, run: impl Run<i32>) -> Int {
        Int::new(own | self.reads, run)
    }

    pub(crate) fn cond(&self, own: Reads, run: impl Run<bool>) -> Cond {
        Cond::new(own | self.reads, run)
    }

    pub(crate) fn region(&self, own: Reads, run: impl Run<SiteSet>) -> Region {
        Region::new(own | self.reads, run)
    }

    pub(crate) fn array(&self, own: Reads, run: impl Run<crate::ir::Ints>) -> Array {
        Array::new(own | self.reads, run)
    }

    /// A rule that gives moves always counts as reading the position.
    pub(crate) fn moves(&self, run: impl Run<()>) -> Moves {
        Moves::new(Reads::POSITION | self.reads, run)
    }
}
