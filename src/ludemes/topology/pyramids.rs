//! Balls that are piled in a pyramid: which hold up others, and which can be seen from above.

use crate::ludemes::prelude::*;

/// The occupied sites that rest on a site.
pub(in crate::ludemes) fn resting_on(grid: Grid, site: &Int) -> List {
    grid.steps(site, &Absolute::Upward.into())
        .filter(|above| grid.what(above).is_not(0))
}

/// Whether a piece lies straight above a site.
pub(super) fn is_covered(cx: &Lowerer, grid: Grid, site: &Int) -> Bool {
    let sites = grid.sites(cx);
    let spot = |site: u32| [sites.position(site).x, sites.position(site).y].map(f64::to_bits);
    let mut upwards: Vec<u32> = (0..sites.count() as u32).collect();
    upwards.sort_by_key(|&site| spot(site));
    let mut above = vec![Vec::new(); sites.count()];
    for column in upwards.chunk_by(|&a, &b| spot(a) == spot(b)) {
        for (level, &site) in column.iter().enumerate() {
            above[site as usize] = column[level + 1..].iter().map(|&it| it as i32).collect();
        }
    }
    List::row(site, above).any(|above| grid.what(above).is_not(0))
}

/// The pieces that rest on both of two sites. Two of them hide the link between those.
pub(super) fn resting_on_both(grid: Grid, a: &Int, b: &Int) -> List {
    resting_on(grid, a).intersect(&resting_on(grid, b))
}

ludemes!(
    /// The sites that a piece rests on.
    #[ludeme("sites Support", example = "(sites Support)")]
    fn sites_support(
        cx: &mut Lowerer,
        on: Option<SiteType>,
        /// Only those under this kind of piece, or with 0 under an empty site.
        #[default("-1")]
        what: Int,
    ) -> Region {
        let grid = grid(cx, on);
        Ok(what.bind(|what| {
            let is_held = |above: &Int| {
                let piece = grid.what(above);
                what.is(-1).choose(piece.is_not(0), piece.is(what))
            };
            grid.board()
                .filter(|site| grid.steps(site, &Absolute::Upward.into()).any(is_held))
        }))
    }

    /// How many of the sites that a site rests on hold a player's pieces.
    #[ludeme(
        "count SitesPlatformBelow",
        example = "(count SitesPlatformBelow (last To) Mover)"
    )]
    fn count_platform(
        cx: &mut Lowerer,
        on: Option<SiteType>,
        #[default("(to)")] site: Int,
        owner: Role,
    ) -> Int {
        let (grid, owner) = (grid(cx, on), number_of(cx, owner));
        let below = grid.steps(&site, &Absolute::Downward.into());
        Ok(below.filter(|below| grid.who(below).is(&owner)).len())
    }
);
