//! Conditions on what is on the board.

use gdc_ir::Aspect;

use crate::board::Sites;
use crate::ludemes::ints::pieces::{Census, Owners};
use crate::ludemes::prelude::*;

keywords!(enum Fact "a fact about a piece" { What, Who, State, Count, Rotation, Value });
choice!(
    enum ContainerName {
        Number(Int),
        Name(String),
    }
);

fn is_list(list: List, wanted: &[i32]) -> Bool {
    list.bind(|list| {
        list.len().is(wanted.len() as i32)
            & all((0..)
                .zip(wanted)
                .map(|(index, &one)| list.nth(index, -1).is(one)))
    })
}

ludemes!(
    /// Holds for a site, on the board or in a hand, with nothing on it.
    #[ludeme("is Empty", example = "(is Empty (last To))", implies = [IsEmpty])]
    fn is_empty(cx: &mut Lowerer, on: Option<SiteType>, site: Int) -> Cond {
        let grid = grid(cx, on);
        Ok(site.bind(|site| grid.has(site) & grid.count(site).is(0)))
    }

    /// Holds for a site with a piece on it. A large piece counts only at its anchor.
    #[ludeme("is Occupied", example = "(is Occupied (last To))")]
    fn is_occupied(cx: &mut Lowerer, on: Option<SiteType>, site: Int) -> Cond {
        Ok(grid(cx, on).what(site).is_not(0))
    }

    /// Holds when no site of the board is empty.
    #[ludeme("is Full", example = "(is Full)")]
    fn is_full(cx: &mut Lowerer) -> Cond {
        Ok(grid(cx, None).vacant().is_empty())
    }

    /// Holds when there is no piece, by default of any owner and kind, on the board or in a hand.
    #[ludeme("no Pieces", example = "(no Pieces Next)", implies = [NoPiece])]
    fn no_pieces(
        cx: &mut Lowerer,
        on: Option<SiteType>,
        owners: Option<Owners>,
        /// Part of the name of the pieces.
        name: Option<String>,
        #[named] in_: Option<Region>,
    ) -> Cond {
        Ok(Census::new(cx, on, owners, name.as_deref(), in_).is_empty())
    }

    /// Holds when a kind of piece is on a site or in a region, by default where the last move went.
    #[ludeme("is Within", example = "(is Within (id \"Disc1\") in:(sites Top))")]
    fn is_within(
        cx: &mut Lowerer,
        what: Int,
        on: Option<SiteType>,
        extent: Option<Extent>,
    ) -> Cond {
        let (grid, sites) = (grid(cx, on), Extent::or_last_move(extent).region());
        Ok(what.bind(|what| sites.any(|site| grid.stack(Field::What, site).contains(what))))
    }

    /// Holds when a condition does for each site of a region, as `(site)`.
    #[ludeme("all Sites", example = "(all Sites (sites Top) if:(is Empty (site)))")]
    fn all_sites(_: &mut Lowerer, region: Region, #[named] if_: Cond) -> Cond {
        Ok(region.all_as(SITE, if_))
    }

    /// Holds when a condition does for each site of a region, and no two of them hold the same kind of piece.
    #[ludeme(
        "all Different",
        example = "(all Different (sites Top) if:(is Occupied (site)))"
    )]
    fn all_different(cx: &mut Lowerer, region: Region, #[named] if_: Cond) -> Cond {
        let grid = grid(cx, None);
        Ok(region.bind(|sites| {
            sites.all_as(SITE, if_)
                & sites
                    .map(|site| grid.what(site))
                    .distinct()
                    .len()
                    .is(sites.len())
        }))
    }

    /// Holds when the board, or the listed sites, have exactly these kinds of piece in order. In a stacking game it
    /// holds when one site has them from the bottom up.
    #[ludeme("is Target", example = "(is Target {1 0 2} {0 1 2})")]
    fn is_target(
        cx: &mut Lowerer,
        container: Option<ContainerName>,
        kinds: Vec<i32>,
        sites: Option<OneOrMany<i32>>,
    ) -> Cond {
        let container = match container {
            None => 0.into(),
            Some(ContainerName::Number(number)) => number,
            Some(ContainerName::Name(name)) => cx.container_named(&name)?.into(),
        };
        let whole = List::row(
            &container,
            cx.setting()
                .containers
                .iter()
                .map(|container| container.sites.clone()),
        );
        let (grid, sites) = (grid(cx, None), sites.map_or(whole, List::fixed));
        Ok(match cx.has(Features::STACKING) {
            true => sites.any(|site| is_list(grid.stack(Field::What, site), &kinds)),
            false => is_list(sites.map(|site| grid.what(site)), &kinds),
        })
    }

    /// Holds for a vertex of a pyramid that is on the ground, or has a piece on every vertex beneath it.
    #[ludeme("is Flat", example = "(is Flat 0)")]
    fn is_flat(cx: &mut Lowerer, #[default("(to)")] site: Int) -> Cond {
        let grid = grid(cx, Some(SiteType::Vertex));
        Ok(site.bind(|site| {
            let is_supported = grid
                .steps(site, &Absolute::Downward.into())
                .all(|below| grid.what(below).is_not(0));
            grid.on_board(site) & (grid.fact(cx, site, "layer", Sites::layer).is(0) | is_supported)
        }))
    }

    /// Holds when a site, or one fact about its piece, is hidden from a player.
    #[ludeme("is Hidden", example = "(is Hidden What at:(last To) to:Next)", implies = [HiddenInformation])]
    fn is_hidden(
        cx: &mut Lowerer,
        fact: Option<Fact>,
        on: Option<SiteType>,
        #[named] at: Int,
        #[named]
        #[default("0")]
        level: Int,
        #[named] to: PlayerOrRole,
    ) -> Cond {
        cx.require(Features::HIDDEN);
        let aspect = Aspect::ALL[fact.map_or(0, |fact| fact as usize + 1)];
        Ok(node!(
            Op::Hidden(aspect, grid(cx, on).on),
            at,
            level,
            to.number(cx)
        ))
    }
);
