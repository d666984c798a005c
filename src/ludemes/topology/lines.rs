//! Pieces in a row.

use super::pyramids::{is_covered, resting_on_both};
use crate::ludemes::prelude::*;
use crate::ludemes::puzzles;

choice!(enum Anchor { Site("through": Int), Region("throughAny": Region) });
choice!(enum LineOf { Role(Role), Kind("what": Int), Kinds("whats": Vec<Int>) });

/// Everything that `(is Line …)` can ask.
struct Line {
    grid: Grid,
    length: Int,
    direction: Int,
    /// The kinds of piece that count, if not the one on the site that the line goes through.
    kinds: Option<List>,
    exact: Cond,
    contiguous: Cond,
    test: Cond,
    by_level: Cond,
    top: Cond,
    /// How many kinds of piece it must have.
    variety: Int,
    is_visible: Cond,
    both_ways: Cond,
}

impl Line {
    fn kinds(&self, pivot: &Int) -> List {
        self.kinds
            .clone()
            .unwrap_or_else(|| List::of([self.grid.what(pivot)]))
    }

    fn passes(&self, site: &Int) -> Bool {
        if self.test.literal().is_some() {
            self.test.clone()
        } else {
            TO.with(site, self.test.clone())
        }
    }

    /// Unless the length must be exact, a longer line will do, but not for a length of 1.
    fn is_long_enough(&self, count: Int, length: &Int) -> Bool {
        count.bind(|count| count.is(length) | !&self.exact & length.above(1) & count.above(length))
    }

    /// Whether any axis has a line, given how many sites of each half belong to it.
    fn on_any_axis(&self, pivot: &Int, run: impl Fn(&List) -> Int) -> Bool {
        self.length.bind(|length| {
            self.grid
                .any_axis(pivot, &self.direction, |[ahead, behind]| {
                    self.is_long_enough(run(&ahead) + run(&behind) + 1, length)
                })
        })
    }

    /// Whether any axis has a line that can be seen and is varied enough, given which sites of a half belong to it.
    fn on_any_axis_closely(&self, cx: &Lowerer, pivot: &Int, run: impl Fn(&List) -> List) -> Bool {
        let grid = self.grid;
        let shows = |site: &Int| !(&self.is_visible & is_covered(cx, grid, site));
        let is_cut = |a: &Int, b: &Int| {
            let [over_a, over_b] = [a, b].map(|site| grid.steps(site, &Absolute::Upward.into()));
            (resting_on_both(grid, a, b).len())
                .bind(|balls| balls.above(0) & balls.is(over_a.intersect(&over_b).len()))
        };
        let has_line = |length: &Int, [ahead, behind]: [List; 2]| {
            let is_linked = |site: &Int| {
                let before = ahead.nth(ahead.index_of(site) - 1, pivot);
                !(&self.is_visible & before.bind(|before| is_cut(before, site)))
            };
            // Ludii oddity: balls that lie across a line cut it only on one side of the site.
            let line = List::join([
                List::of([pivot.clone()]),
                run(&ahead.take_while(|site| shows(site) & is_linked(site))),
                self.both_ways
                    .choose(run(&behind.take_while(shows)), List::empty()),
            ]);
            line.bind(|line| {
                let kinds = line.slice(0, length).map(|site| grid.what(site)).distinct();
                self.is_long_enough(line.len(), length) & kinds.len().at_least(&self.variety)
            })
        };
        shows(pivot)
            & self.length.bind(|length| {
                grid.any_axis(pivot, &self.direction, |halves| has_line(length, halves))
            })
    }

    fn fits(&self, pivot: &Int) -> Bool {
        self.kinds
            .as_ref()
            .map_or(true.into(), |kinds| kinds.contains(self.grid.what(pivot)))
    }

    fn through(&self, cx: &Lowerer, pivot: &Int) -> Bool {
        let is_plain = (
            self.variety.literal(),
            self.is_visible.literal(),
            self.both_ways.literal(),
        ) == (Some(1), Some(false), Some(true));
        let is_line = self.kinds(pivot).bind(|kinds| {
            let belongs = |site: &Int| kinds.contains(self.grid.what(site)) & self.passes(site);
            let run = |half: &List| {
                self.contiguous
                    .choose(half.take_while(belongs), half.filter(belongs))
            };
            match is_plain {
                true => self.on_any_axis(pivot, |half| run(half).len()),
                false => self.on_any_axis_closely(cx, pivot, run),
            }
        });
        self.fits(pivot) & self.grid.on_board(pivot) & self.passes(pivot) & is_line
    }

    /// A stack belongs to a line if its top does, or without `top:` if any of its pieces does.
    fn through_stack(&self, pivot: &Int) -> Bool {
        let grid = self.grid;
        let is_line = self.kinds(pivot).bind(|kinds| {
            let fits_at = |site: &Int, level: Int| {
                level.bind(|level| {
                    level.within(0, grid.height(site) - 1)
                        & kinds.contains(grid.at_level(Field::What, site, level))
                })
            };
            let fits = |site: &Int| {
                self.top.choose(
                    fits_at(site, grid.height(site) - 1),
                    grid.levels(site).any(|level| fits_at(site, level.clone())),
                )
            };
            let flat = fits(pivot)
                & self.on_any_axis(pivot, |half| {
                    half.take_while(|site| fits(site) & self.passes(site)).len()
                });
            let by_level = Op::Kernel(Kernel::LineOfLevels(grid.on));
            self.by_level.choose(
                node!(
                    by_level,
                    pivot,
                    &self.direction,
                    &self.length,
                    &self.exact,
                    kinds
                ),
                flat,
            )
        });
        // No line runs through an empty site.
        grid.on_board(pivot)
            & self
                .length
                .is(1)
                .choose(grid.height(pivot).above(0), is_line)
    }
}

ludemes!(
    /// Holds when enough pieces stand in a straight line through a site.
    #[ludeme("is Line", example = "(is Line 4 Orthogonal)", implies = [Line])]
    fn is_line(
        cx: &mut Lowerer,
        on: Option<SiteType>,
        length: Int,
        #[default("Adjacent")] direction: Absolute,
        /// Where the line must pass; by default where the last move went, and in a puzzle anywhere.
        anchor: Option<Anchor>,
        /// Which pieces count; by default those of the same kind as the one there.
        pieces: Option<LineOf>,
        /// A longer line does not count.
        #[named]
        #[default("False")]
        exact: Cond,
        /// The line has no gaps.
        #[named]
        #[default("True")]
        contiguous: Cond,
        /// A test of each site, which is `(to)`.
        #[named]
        #[default("True")]
        if_: Cond,
        /// Among stacks, lines run in three dimensions.
        #[named]
        #[default("False")]
        by_level: Cond,
        /// Among stacks, only the top pieces count.
        #[named]
        #[default("False")]
        top: Cond,
        /// The fewest kinds of piece that the line must have.
        #[named]
        #[default("1")]
        #[since("1.3.13")]
        through_how_much: Int,
        /// On a pyramid, the line can be seen from above.
        #[named]
        #[default("False")]
        #[since("1.3.13")]
        is_visible: Cond,
        /// The line may go on to both sides of the site.
        #[named]
        #[default("True")]
        #[since("1.3.13")]
        use_opposites: Cond,
    ) -> Cond {
        let grid = grid(cx, on);
        let are_listed = matches!(pieces, Some(LineOf::Kind(_) | LineOf::Kinds(_)));
        let setting = cx.setting();
        let kinds = pieces.map(|pieces| match pieces {
            LineOf::Role(role) => {
                let owned = |owner| {
                    setting
                        .each_piece()
                        .filter(move |(_, piece)| piece.owner == owner)
                        .map(|it| it.0)
                };
                List::row(&number_of(cx, role), (0..=setting.everybody()).map(owned))
            }
            LineOf::Kind(what) => List::of([what]),
            LineOf::Kinds(kinds) => List::of(kinds),
        });
        let line = Line {
            grid,
            length,
            direction: direction.into(),
            kinds,
            exact,
            contiguous,
            test: if_,
            by_level,
            top,
            variety: through_how_much,
            is_visible,
            both_ways: use_opposites,
        };
        let is_stacking = cx.has(Features::STACKING);
        let site = match anchor {
            Some(Anchor::Site(site)) => site,
            // Ludii oddity: among stacks, `throughAny:` is ignored. Otherwise a site that fails the test ends the search.
            Some(Anchor::Region(region)) if !is_stacking => {
                let goes_on = |pivot: &Int| {
                    Bool::from(are_listed) & !line.fits(pivot)
                        | grid.on_board(pivot) & line.passes(pivot)
                };
                return Ok(region
                    .to_list()
                    .take_while(goes_on)
                    .any(|pivot| line.through(cx, pivot)));
            }
            None if puzzles::values(cx).is_some() => {
                return Ok(grid.occupied().any(|pivot| line.through(cx, pivot)));
            }
            _ => last_to(),
        };
        Ok(site.bind(|pivot| {
            if is_stacking {
                line.through_stack(pivot)
            } else {
                line.through(cx, pivot)
            }
        }))
    }

    /// How many sites the longest straight line has.
    #[ludeme("count SizeBiggestLine", example = "(count SizeBiggestLine Orthogonal)", implies = [Line])]
    fn longest_line(
        cx: &mut Lowerer,
        on: Option<SiteType>,
        #[default("Adjacent")] direction: Absolute,
        /// Which sites belong, each being `(to)`; by default all that are occupied.
        #[named]
        if_: Option<Cond>,
    ) -> Int {
        let (grid, direction) = (grid(cx, on), direction.into());
        let members = if_.map_or(grid.occupied(), |test| grid.board().filter_as(TO, test));
        let lengths = members.bind(|members| {
            let run = |half: List| half.take_while(|site| members.contains(site)).len();
            members.image(|site| {
                grid.axes(site, &direction).map(|axis| {
                    let [ahead, behind] = grid.halves(site, &direction, axis);
                    run(ahead) + run(behind) + 1
                })
            })
        });
        Ok(lengths.reduce(Arith::Max, 0))
    }
);
