//! Pieces in a row.

use crate::ludemes::prelude::*;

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

    /// Whether any axis has a line, given how many sites of each half belong to it.
    /// Unless the length must be exact, a longer line will do, but not for a length of 1.
    fn on_any_axis(&self, pivot: &Int, run: impl Fn(&List) -> Int) -> Bool {
        let (grid, direction) = (self.grid, &self.direction);
        self.length.bind(|length| {
            List::upto(grid.table::<Int, 2>(Geometry::AxisCount, [pivot, direction])).any(|axis| {
                let half =
                    |opposite| grid.table(Geometry::Axis { opposite }, [pivot, direction, axis]);
                (run(&half(false)) + run(&half(true)) + 1).bind(|count| {
                    count.is(length) | !&self.exact & length.above(1) & count.above(length)
                })
            })
        })
    }

    fn fits(&self, pivot: &Int) -> Bool {
        self.kinds
            .as_ref()
            .map_or(true.into(), |kinds| kinds.contains(self.grid.what(pivot)))
    }

    fn through(&self, pivot: &Int) -> Bool {
        let is_line = self.kinds(pivot).bind(|kinds| {
            let belongs = |site: &Int| kinds.contains(self.grid.what(site)) & self.passes(site);
            self.on_any_axis(pivot, |half| {
                self.contiguous
                    .choose(half.take_while(belongs), half.filter(belongs))
                    .len()
            })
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
        /// Where the line must pass; by default where the last move went.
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
                    .any(|pivot| line.through(pivot)));
            }
            _ => last_to(),
        };
        Ok(site.bind(|pivot| {
            if is_stacking {
                line.through_stack(pivot)
            } else {
                line.through(pivot)
            }
        }))
    }
);
