//! Moves straight to a nearby site: steps and leaps.

use gdc_ir::{Geometry, Label};

use super::prelude::*;
use crate::board::Turtle;

ludemes!(
    /// Moves a piece to a neighbouring site.
    #[ludeme("move Step" | "step", example = "(move Step Orthogonal (to if:(is Empty (to))))")]
    fn step(
        cx: &mut Lowerer,
        from: Option<Origin>,
        #[default("Adjacent")] directions: Headings,
        to: Target,
        /// Move the whole stack.
        #[named]
        #[default("False")]
        stack: bool,
        then: Then,
    ) -> Moves {
        let from = from.unwrap_or_else(Origin::iterated);
        // Ludii oddity: a step from a region gives no moves.
        let SiteOrRegion::Site(origin) = from.sites else {
            return Ok(nothing());
        };
        let grid = travel_on(cx, from.on, stack);
        let is_top = Bool::from(cx.has(Features::STACKING) && !stack);
        let (label, effect) = (label(cx, Kind::Step, grid), actions_of(&to.apply.rule()));
        let steps = |site: &Int| {
            let level = from
                .level
                .unwrap_or((-1).into())
                .bind(|level| (is_top & level.is(-1)).pick(grid.height(site) - 1, level));
            level.bind(|level| {
                let step = arrive(label, grid, level, effect, stack).only_if(or_true(to.cond));
                let targets = grid.neighbours(site, &directions.at(cx, grid, site));
                targets
                    .bind(|targets| FROM.with(site, targets.each_as(TO, step)))
                    .only_if(level.at_least(-1))
            })
        };
        Ok(leaving(grid, &origin, from.cond, true, steps).then(then))
    }

    /// Moves a piece to the end of a walk, whatever lies on the way.
    #[ludeme("move Leap" | "leap", example = "(move Leap {{F F R F} {F F L F}} (to if:(is Empty (to))))")]
    fn leap(
        cx: &mut Lowerer,
        from: Option<Origin>,
        walks: Vec<Vec<Turtle>>,
        /// Only to sites further the way that the piece faces.
        #[named]
        #[default("False")]
        forward: Cond,
        /// Set out in every orthogonal direction, not only the first.
        #[named]
        #[default("True")]
        rotations: Cond,
        to: Target,
        then: Then,
    ) -> Moves {
        let from = from.unwrap_or_else(Origin::iterated);
        let (grid, origin) = (grid(cx, from.on), from.site(cx)?);
        let leap = arrive(
            label(cx, Kind::Leap, grid),
            grid,
            &(-1).into(),
            actions_of(&to.apply.rule()),
            false,
        );
        let ends: List = node!(
            Op::Board(Geometry::WalkEnds(walks.into()), grid.on),
            FROM,
            rotations
        );
        let facing = of_piece(
            cx,
            &grid.what(FROM),
            "facing, if any",
            |piece| piece.facing.map_or(-1, |way| way as i32),
            -1,
        );
        let ahead = facing
            .bind(|facing| ends.filter(|end| facing.is(-1) | is_ahead(cx, grid, end, facing)));
        let leaps = forward
            .choose(ahead, ends)
            .to_set()
            .each_as(TO, leap.only_if(or_true(to.cond)));
        Ok(leaving(grid, &origin, from.cond, true, |site| {
            FROM.with(site, leaps)
        })
        .then(then))
    }
);

/// The sites that a piece or a whole stack travels on.
pub(super) fn travel_on(cx: &mut Lowerer, on: Option<SiteType>, stack: bool) -> Grid {
    if stack {
        cx.require(Features::STACKING);
    }
    grid(cx, on)
}

/// The move from `(from)` to `(to)`: an effect, and then the journey.
pub(super) fn arrive(label: Label, grid: Grid, level: &Int, effect: Effect, stack: bool) -> Moves {
    let (from, to) = (FROM.get(), TO.get());
    emit(
        label,
        [&from, &to],
        [level.max(0), 0.into()],
        seq([effect, journey(grid, &from, &to, level, stack)]),
    )
}

/// The moves from a site of the board, if its piece may leave.
///
/// Ludii oddity: where it `leaks`, a piece that may not leave keeps `(from)` on it for the rules that follow.
pub(super) fn leaving(
    grid: Grid,
    origin: &Int,
    may_leave: Option<Cond>,
    leaks: bool,
    moves: impl FnOnce(&Int) -> Moves,
) -> Moves {
    let leaks = leaks && *origin.term().op() != Op::Local(FROM.local());
    origin.bind(|site| {
        let may_leave = may_leave.map(|cond| FROM.with(site, cond));
        let stay = FROM.set(site).only_if(leaks).before(nothing());
        or_true(may_leave)
            .choose(moves(site), stay)
            .only_if(grid.on_board(site))
    })
}

/// Whether a site lies the way that a piece on `(from)` faces, by rows and columns.
fn is_ahead(cx: &Lowerer, grid: Grid, site: &Int, facing: &Int) -> Bool {
    use Absolute::{E, N, NE, NW, S, SE, SW, W};
    let sites = cx.sites(grid.layer);
    let gain = |name: &str, of: &dyn Fn(u32) -> u32| {
        let at = |site: &Int| {
            site.look_up(
                name,
                (0..sites.count() as u32).map(|site| of(site) as i32),
                0,
            )
        };
        at(site) - at(&FROM.get())
    };
    gain("row", &|site| sites.row(site)).bind(|up| {
        gain("column", &|site| sites.column(site)).bind(|right| {
            let goes = |gain: &Int, sign: i32| {
                if sign == 0 {
                    true.into()
                } else {
                    (gain * sign).above(0)
                }
            };
            let ways = [
                (N, 1, 0),
                (S, -1, 0),
                (E, 0, 1),
                (W, 0, -1),
                (NE, 1, 1),
                (SE, -1, 1),
                (SW, -1, -1),
                (NW, 1, -1),
            ];
            any(ways
                .map(|(way, rows, columns)| facing.is(way) & goes(up, rows) & goes(right, columns)))
        })
    })
}
