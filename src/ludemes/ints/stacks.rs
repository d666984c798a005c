//! The heights of stacks, and the levels in them. Using any of these makes pieces stack.

use super::pieces::{is_piece, owned_kind};
use crate::ludemes::prelude::*;

choice!(enum Stacks { Site("at": Int), Region("to": Region) });

fn stacking_grid(cx: &mut Lowerer, on: Option<SiteType>) -> Grid {
    cx.require(Features::STACKING);
    grid(cx, on)
}

fn level_of(grid: Grid, what: Int, state: Int, site: Int, from_top: Cond) -> Int {
    site.bind(|site| {
        let levels = what.bind(|what| {
            state.bind(|state| {
                grid.levels(site)
                    .filter(|level| is_piece(grid, site, level, what, state))
            })
        });
        grid.on_board(site)
            .pick(from_top.pick(levels.last(-1), levels.nth(0, -1)), -1)
    })
}

ludemes!(
    /// How many pieces are stacked on a site or in a region, by default where the last move went.
    #[ludeme("size Stack", example = "(size Stack at:(last To))")]
    fn size_of_stack(cx: &mut Lowerer, on: Option<SiteType>, extent: Option<Extent>) -> Int {
        let grid = stacking_grid(cx, on);
        Ok(Extent::or_last_move(extent).total(|site| grid.count(site)))
    }

    /// The level of the top piece of a site; 0 if it is empty.
    #[ludeme("topLevel", example = "(topLevel at:(last To))")]
    fn top_level(cx: &mut Lowerer, on: Option<SiteType>, #[named] at: Int) -> Int {
        let grid = stacking_grid(cx, on);
        Ok(at.bind(|site| {
            (site.at_least(0) & !grid.has(site)).pick(-1, (grid.count(site) - 1).max(0))
        }))
    }

    /// How many levels of some stacks meet a condition, with `(to)` and `(level)` set to each.
    #[ludeme(
        "count Stack",
        example = "(count Stack FromTop at:0 if:(= 1 (who at:(to) level:(level))))"
    )]
    fn count_levels(
        cx: &mut Lowerer,
        #[default("FromBottom")] order: StackEnd,
        on: Option<SiteType>,
        stacks: Stacks,
        #[named]
        #[default("True")]
        if_: Cond,
        /// The first level for which this holds ends the count of its stack.
        #[named]
        #[default("False")]
        stop: Cond,
    ) -> Int {
        let (grid, to) = (stacking_grid(cx, on), TO.get());
        let sites = match stacks {
            Stacks::Site(site) => Set::single(site),
            Stacks::Region(region) => region,
        };
        let levels = if order == StackEnd::FromTop {
            grid.levels(&to).reversed()
        } else {
            grid.levels(&to)
        };
        Ok(sites
            .map_as(
                TO,
                levels
                    .take_while_as(LEVEL, !stop)
                    .filter_as(LEVEL, if_)
                    .len(),
            )
            .sum())
    }

    /// The level in a stack of a player's piece with this name; -1 if it is not there.
    #[ludeme("where Level", example = "(where Level \"Disc\" Mover at:(last To))")]
    fn level_of_named(
        cx: &mut Lowerer,
        name: String,
        owner: IntOrRole,
        #[named]
        #[default("-1")]
        state: Int,
        on: Option<SiteType>,
        #[named] at: Int,
        #[named]
        #[default("True")]
        from_top: Cond,
    ) -> Int {
        Ok(level_of(
            stacking_grid(cx, on),
            owned_kind(cx, &name, owner.number(cx)),
            state,
            at,
            from_top,
        ))
    }

    /// The level in a stack of a kind of piece; -1 if it is not there.
    #[ludeme(
        "where Level",
        example = "(where Level (id \"Disc1\") at:(last To) fromTop:False)"
    )]
    fn level_of_kind(
        cx: &mut Lowerer,
        what: Int,
        on: Option<SiteType>,
        #[named] at: Int,
        #[named]
        #[default("True")]
        from_top: Cond,
    ) -> Int {
        Ok(level_of(
            stacking_grid(cx, on),
            what,
            (-1).into(),
            at,
            from_top,
        ))
    }
);
