//! How many steps apart sites are.

use crate::ludemes::directions::Viewpoint;
use crate::ludemes::moves::{Origin, Target, Then};
use crate::ludemes::prelude::*;

/// The distance to a site that cannot be reached.
const UNREACHABLE: i32 = 1_000_000_000;

/// A step that is measured, not played.
pub(crate) struct Stride {
    directions: Headings,
    allowed: Cond,
}

kind!(Stride, "a step");

/// Ludii oddity: a game has one table of distances, for the first of these relations that any rule asks for.
const RELATIONS: [(Relation, Features); 5] = [
    (Relation::Adjacent, Features::ADJACENT_DISTANCE),
    (Relation::All, Features::ANY_DISTANCE),
    (Relation::OffDiagonal, Features::OFF_DIAGONAL_DISTANCE),
    (Relation::Diagonal, Features::DIAGONAL_DISTANCE),
    (Relation::Orthogonal, Features::empty()),
];

/// By site, the fewest steps from a site; 0 where there is no way.
fn distances(cx: &mut Lowerer, grid: Grid, asked: Relation, from: &Int) -> List {
    RELATIONS
        .into_iter()
        .filter(|&(relation, _)| relation == asked)
        .for_each(|(_, feature)| cx.require(feature));
    let relation = RELATIONS
        .into_iter()
        .find(|&(_, feature)| cx.has(feature))
        .map_or(asked, |(relation, _)| relation);
    grid.table(Geometry::Distances(relation), [from])
}

/// A search outwards by strides of the piece on the first site.
struct Walker {
    grid: Grid,
    stride: Stride,
    /// The piece's rotation at each further site, from the last, which is `(value)`.
    new_rotation: Option<Int>,
}

impl Walker {
    /// Runs `visit` on the sites first reached in 1, 2, … strides, until `is_done` with that number of them.
    fn search(
        self,
        cx: &Lowerer,
        start: &Int,
        visit: impl FnOnce(&Int, &List) -> Effect,
        is_done: impl FnOnce(&Int) -> Bool,
    ) -> Effect {
        let (grid, here) = (self.grid, FROM.get());
        let facing = facing_of(
            cx,
            &grid
                .what(start)
                .is(0)
                .pick(grid.what(&here), grid.what(start)),
        );
        let rings = |strides: Var<Int>, rotation: Var<Int>, seen: Var<Set>, ring: Var<List>| {
            let turn = seq(self
                .new_rotation
                .map(|turned| rotation.set(VALUE.with(rotation, turned))));
            let view = Viewpoint {
                grid,
                site: here.clone(),
                facing: Some(facing),
                rotation: Some(rotation.get()),
            };
            let steps = grid.neighbours(&here, &self.stride.directions.seen_from(cx, &view));
            let entered = steps
                .subtract(&seen.get())
                .filter_as(TO, self.stride.allowed);
            let entered = entered.bind(|new| {
                seen.set(Set::join([seen.get(), new.to_set()]))
                    .before(new.clone())
            });
            let next = ring.get().image(|site| {
                turn.only_if(strides.get().above(1))
                    .before(FROM.with(site, entered))
            });
            let advance = seq([
                strides.set(strides.get() + 1),
                ring.set(next),
                visit(&strides.get(), &ring.get()),
            ]);
            advance.repeat_while(
                strides.get().is(0) | !ring.get().is_empty() & !is_done(&strides.get()),
            )
        };
        let first = List::of([start.clone()]);
        let seen = grid.board().intersect(&Set::single(start));
        Int::from(0).variable(|strides| {
            (grid.top(Field::Rotation, start)).variable(|rotation| {
                seen.variable(|seen| first.variable(|ring| rings(strides, rotation, seen, ring)))
            })
        })
    }
}

ludemes!(
    /// The step by which `(count Steps …)` and `(sites Distance …)` measure. Only its directions and test matter.
    #[ludeme("step" | "move Step", example = "(step Orthogonal (to if:(is Empty (to))))")]
    fn stride(
        _: &mut Lowerer,
        _from: Option<Origin>,
        #[default("Adjacent")] directions: Headings,
        to: Target,
        #[named] _stack: Option<bool>,
        _then: Then,
    ) -> Stride {
        Ok(Stride {
            directions,
            allowed: all(to.cond),
        })
    }

    /// The fewest steps from a site to another, or to a region; 1,000,000,000 if a given step never gets there.
    #[ludeme("count Steps", example = "(count Steps (last From) (last To))", implies = [Distance])]
    fn count_steps(
        cx: &mut Lowerer,
        on: Option<SiteType>,
        #[default("Adjacent")] relation: Relation,
        /// The step to take, in place of any to a neighbour.
        step: Option<Stride>,
        /// The piece's rotation after each step, from the one before, which is `(value)`.
        #[named]
        new_rotation: Option<Int>,
        from: Int,
        to: SiteOrRegion,
    ) -> Int {
        let (grid, goals) = (grid(cx, on), to.region());
        let Some(stride) = step else {
            return Ok(distances(cx, grid, relation, &from).bind(|distances| {
                let steps = goals.image(|goal| distances.slice(goal, 1));
                steps.sorted().nth(0, 0)
            }));
        };
        let walker = Walker {
            grid,
            stride,
            new_rotation,
        };
        Ok(from.bind(|from| {
            goals.bind(|goals| {
                let searched = Int::from(UNREACHABLE).variable(|found| {
                    let visit = |strides: &Int, ring: &List| {
                        found
                            .set(strides)
                            .only_if(!ring.intersect(goals).is_empty())
                    };
                    let search =
                        walker.search(cx, from, visit, |_| found.get().is_not(UNREACHABLE));
                    search.only_if(grid.on_board(from)).before(found.get())
                });
                (from.below(0) | goals.is_empty() | grid.on_board(from) & goals.contains(from))
                    .pick(0, searched)
            })
        }))
    }

    /// The sites whose distance from a site is in a range.
    #[ludeme("sites Distance", example = "(sites Distance from:(last To) (exact 2))", implies = [Distance])]
    fn at_distance(
        cx: &mut Lowerer,
        on: Option<SiteType>,
        #[default("Adjacent")] relation: Relation,
        /// The step to take, in place of any to a neighbour.
        step: Option<Stride>,
        /// The piece's rotation after each step, from the one before, which is `(value)`.
        #[named]
        new_rotation: Option<Int>,
        #[named] from: Int,
        distance: Range,
    ) -> Region {
        let grid = grid(cx, on);
        let within = |from: &Int, least: &Int, most: &Int| {
            let Some(stride) = step else {
                return distances(cx, grid, relation, from).bind(|distances| {
                    // Ludii oddity: its estimate of the greatest distance grows by at most one for each site, in order.
                    let farthest = Int::from(0).variable(|known| {
                        distances
                            .each(|steps| {
                                known.set(known.get() + 1).only_if(known.get().below(steps))
                            })
                            .before(known.get())
                    });
                    most.min(farthest).bind(|most| {
                        grid.board().filter(|site| {
                            distances.nth(site, 0).bind(|steps| {
                                steps.within(least, most) & (steps.above(0) | site.is(from))
                            })
                        })
                    })
                });
            };
            Set::empty().variable(|found| {
                let visit = |strides: &Int, ring: &List| {
                    found
                        .set(Set::join([found.get(), ring.to_set()]))
                        .only_if(strides.at_least(least))
                };
                let walker = Walker {
                    grid,
                    stride,
                    new_rotation,
                };
                walker
                    .search(cx, from, visit, |strides| strides.at_least(most))
                    .before(found.get())
            })
        };
        Ok(from.bind(|from| {
            distance.bind(|least, most| {
                (grid.on_board(from) & least.at_least(0))
                    .choose(within(from, least, most), Set::empty())
            })
        }))
    }
);
