//! The choice of a site or two, which moves nothing.

use gdc_ir::Label;

use super::prelude::*;

ludemes!(
    /// Chooses a site, or two, and changes nothing. The consequence finds them as `(last From)` and `(last To)`.
    #[ludeme("move Select" | "select", example = "(move Select (from (sites Occupied by:Mover)))")]
    fn select(
        cx: &mut Lowerer,
        from: Origin,
        to: Option<Target>,
        /// Whose move it is, when players move at once.
        mover: Option<Role>,
        then: Then,
    ) -> Moves {
        let grids = [
            grid(cx, from.on),
            grid(cx, to.as_ref().map_or(from.on, |to| to.on)),
        ];
        let label = Label {
            on: grids.map(|grid| grid.on),
            ..siteless_label(cx, Kind::Select)
        };
        let choose = |sites: [&Int; 2], levels: [&Int; 2]| {
            let action = act(
                Verb::Select,
                label.on,
                sites.into_iter().chain(levels).cloned(),
            );
            emit(label, sites, levels.map(Int::clone), action)
        };
        let moves = from.sites.each(|origin| {
            level(cx, from.level, grids[0], origin).bind(|from_level| {
                let moves = to.map_or_else(
                    || choose([origin; 2], [from_level; 2]),
                    |to| {
                        to.sites.each(|target| {
                            level(cx, to.level, grids[1], target).bind(|to_level| {
                                let is_fit = can_select(grids[1], target)
                                    & TO.with(target, or_true(to.cond));
                                choose([origin, target], [from_level, to_level]).only_if(is_fit)
                            })
                        })
                    },
                );
                FROM.with(
                    origin,
                    TO.with(
                        origin,
                        moves.only_if(can_select(grids[0], origin) & or_true(from.cond)),
                    ),
                )
            })
        });
        Ok(moves
            .credited_to(mover.map(|role| number_of(cx, role)))
            .then(then))
    }
);

/// The level that is chosen on a site: the given one, or the top.
fn level(cx: &Lowerer, given: Option<Int>, grid: Grid, site: &Int) -> Int {
    if cx.has(Features::STACKING) {
        given.unwrap_or_else(|| grid.height(site) - 1)
    } else {
        0.into()
    }
}

/// A site in a hand is a cell.
fn can_select(grid: Grid, site: &Int) -> Bool {
    if grid.on == SiteType::Cell {
        grid.has(site)
    } else {
        grid.on_board(site)
    }
}
