//! Taking pieces off the board.

use gdc_ir::Label;

use super::prelude::*;

keywords!(enum Moment "a moment of the turn" { StartOfTurn, EndOfTurn });

ludemes!(
    /// Takes the piece or pile off a site, or one piece off a stack. On a region it gives a move for each site.
    #[ludeme("move Remove" | "remove", example = "(remove (last To))")]
    fn remove(
        cx: &mut Lowerer,
        on: Option<SiteType>,
        sites: SiteOrRegion,
        /// By default the top.
        #[named]
        level: Option<Int>,
        /// With `EndOfTurn`, the piece stays until then.
        #[named]
        at: Option<Moment>,
        #[named]
        #[default("1")]
        count: Int,
        then: Then,
    ) -> Moves {
        let (grid, is_deferred) = (grid(cx, on), at == Some(Moment::EndOfTurn));
        if is_deferred {
            cx.require(Features::DOOMS);
        }
        let take = |site: &Int| {
            // The top is always level -1.
            let top = grid.height(site) - 1;
            let level = level
                .filter(|_| cx.has(Features::STACKING))
                .map_or((-1).into(), |level| {
                    level
                        .max(0)
                        .min(i32::from(i16::MAX))
                        .bind(|level| level.is(top).pick(-1, level))
                });
            level.bind(|level| {
                let one = if is_deferred {
                    site_act(Verb::Doom, grid, [site.clone()])
                } else {
                    removal(grid, site, level)
                };
                let all = if count.literal() == Some(1) {
                    one
                } else {
                    List::upto(count.max(1)).each(|_| one)
                };
                emit(
                    label(cx, Kind::Remove, grid),
                    [site; 2],
                    [level.max(0), level.max(0)],
                    all,
                )
            })
        };
        Ok(sites
            .each(|site| take(site).only_if(grid.what(site).is_not(0)))
            .then(then))
    }
);

/// The effect that captures have unless they are given another: it removes the piece on the site that a variable names.
pub(super) fn capture(grid: Grid, var: Var<Int>) -> Moves {
    let label = Label {
        kind: Kind::Remove,
        ..effect_on(grid)
    };
    at_site(label, &var.get(), removal(grid, &var.get(), -1)).only_if(grid.what(var).is_not(0))
}
