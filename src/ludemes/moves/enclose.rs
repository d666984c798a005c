//! Effects on groups of pieces that have lost their last liberty.

use gdc_ir::Technique;

use super::captures::act_on;
use super::prelude::*;
use super::remove::capture;

ludemes!(
    /// Acts on each neighbouring group of pieces that touches no empty site.
    #[ludeme("enclose", example = "(enclose (from (last To)) Orthogonal)", implies = [EncloseCapture])]
    fn enclose(
        cx: &mut Lowerer,
        on: Option<SiteType>,
        /// By default where the last move went.
        from: Option<Origin>,
        #[default("Adjacent")] directions: Headings,
        /// The members of the group, by default enemies, and what happens to each, by default removal.
        between: Option<Later<Between>>,
        /// How many empty sites a group may take in.
        #[named]
        #[default("0")]
        num_exception: Int,
        then: Then,
    ) -> Moves {
        let grid = grid(cx, on);
        let origin = if let Some(Origin {
            sites: SiteOrRegion::Site(site),
            ..
        }) = from
        {
            site
        } else {
            last_to()
        };
        // Ludii oddity: a group whose test mentions empty sites must also be walled in by one connected chain.
        let test = between
            .as_ref()
            .and_then(|between| between.checked.node()?.arg("if"));
        let needs_wall =
            test.is_some_and(|test| test.descendants().any(|node| node.head == "is Empty"));
        let between = between
            .map(|between| between.lower(cx))
            .transpose()?
            .unwrap_or_default();
        let test = between
            .cond
            .unwrap_or_else(|| is_enemy(cx, &grid.who(BETWEEN)));
        let effect = between
            .apply
            .rule()
            .unwrap_or_else(|| capture(grid, BETWEEN));

        let is_member = |site: &Int| BETWEEN.with(site, test.clone());
        let is_vacant = |site: &Int| grid.what(site).is(0);
        let around = |site: &Int| grid.neighbours(site, &directions.at(cx, grid, site));
        let from_seed = |seed: &Int, seeds: &List, gaps: &Int| {
            let joins = |site: &Int| is_member(site) | gaps.above(0) & is_vacant(site);
            let grown = |seeds: List| seeds.flood(|site| around(site).filter(joins));
            let earlier = seeds.take_while(|other| other.is_not(seed)).filter(joins);
            let is_liberty = |site: &Int| site.is_not(seed) & is_vacant(site) & !is_member(site);
            let group = grown(List::of([seed.clone()]));
            let near = group.image(around).distinct();
            let spare = gaps - is_vacant(seed).pick(1, 0);
            let is_sealed = !group.any(|site| around(site).any(is_liberty))
                | spare.above(0) & near.filter(is_liberty).len().at_most(&spare);
            let is_walled = Bool::from(!needs_wall) | is_chain(grid, &near.subtract(&group));
            let is_new = !grown(earlier).contains(seed);
            let enclose =
                act_on(cx, &group, BETWEEN, effect).only_if(is_sealed & is_new & is_walled);
            enclose.only_if(joins(seed))
        };
        let moves = origin.bind(|from| {
            let seeds = around(from).distinct();
            let groups = num_exception
                .bind(|gaps| seeds.bind(|seeds| seeds.each(|seed| from_seed(seed, seeds, gaps))));
            groups.only_if(grid.on_board(from) & grid.what(from).is_not(0))
        });
        Ok(moves.preceded_by(technique(Technique::Enclose)).then(then))
    }
);

/// Whether some sites can be walked in one chain from the first, always taking the first step that is left.
fn is_chain(grid: Grid, sites: &List) -> Bool {
    sites.variable(|left| {
        let walk = left.get().nth(0, -1).variable(|here| {
            let step = seq([
                left.set(left.get().subtract(&Set::single(here))),
                here.set(
                    grid.steps(&here.get(), &Absolute::All.into())
                        .intersect(&left.get())
                        .nth(0, -1),
                ),
            ]);
            step.repeat_while(here.get().at_least(0))
        });
        !left.get().is_empty() & walk.before(left.get().is_empty())
    })
}
