//! The heights of stacks, and the levels in them. Using any of these makes pieces stack.

use super::Extent;
use super::pieces::owned_kind;
use crate::board::SiteType;
use crate::check::{choice, ludemes};
use crate::ir::{Cond, Features, Int, Reads, Region, Var};
use crate::ludemes::{IntOrRole, Lowerer, StackEnd};
use crate::state::Layer;

choice!(enum Stacks { Site("at": Int), Region("to": Region) });

fn stacking_layer(cx: &mut Lowerer, on: Option<SiteType>) -> Layer {
    cx.require(Features::STACKING);
    cx.layer(on)
}

fn level_of(cx: &Lowerer, layer: Layer, what: Int, state: Int, site: Int, from_top: Cond) -> Int {
    cx.int(Reads::SITES, move |m| {
        let (site, from_top, what, state) = (site.eval(m), from_top.eval(m), what.eval(m), state.eval(m));
        if !layer.on_board(site) {
            return -1;
        }
        let place = layer.place(site);
        let mut levels = (0..m.state.height(place)).filter(|&level| {
            let piece = m.state.at_level(place, level);
            i32::from(piece.what) == what && (state == -1 || piece.state == state)
        });
        if from_top { levels.next_back() } else { levels.next() }.unwrap_or(-1)
    })
}

ludemes!(
    /// How many pieces are stacked on a site or in a region, by default where the last move went.
    #[ludeme("size Stack", example = "(size Stack at:(last To))")]
    fn size_of_stack(cx: &mut Lowerer, on: Option<SiteType>, extent: Option<Extent>) -> Int {
        let layer = stacking_layer(cx, on);
        Ok(Extent::or_last_move(extent, cx).pieces(cx, layer))
    }

    /// The level of the top piece of a site; 0 if it is empty.
    #[ludeme("topLevel", example = "(topLevel at:(last To))")]
    fn top_level(cx: &mut Lowerer, on: Option<SiteType>, #[named] at: Int) -> Int {
        let layer = stacking_layer(cx, on);
        Ok(cx.int(Reads::SITES, move |m| match at.eval(m) {
            site if site >= 0 && !layer.has(site) => -1,
            site => (m.top(layer, site).count - 1).max(0),
        }))
    }

    /// How many levels of some stacks meet a condition, with `(to)` and `(level)` set to each.
    #[ludeme("count Stack", example = "(count Stack FromTop at:0 if:(= 1 (who at:(to) level:(level))))")]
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
        let layer = stacking_layer(cx, on);
        let sites = match stacks {
            Stacks::Site(site) => Region::single(site),
            Stacks::Region(region) => region,
        };
        let reads = sites.reads() | Reads::SITES | (if_.reads() | stop.reads()).binding(&[Var::To, Var::Level]);
        Ok(Int::new(reads, move |m| {
            let sites = sites.eval(m);
            m.keeping([Var::To, Var::Level], |m| {
                let mut count = 0;
                for site in sites.iter() {
                    let height = m.state.height(layer.place(site));
                    for step in 0..height {
                        m.vars[Var::To] = site;
                        m.vars[Var::Level] = if order == StackEnd::FromTop { height - 1 - step } else { step };
                        if stop.eval(m) {
                            break;
                        }
                        count += i32::from(if_.eval(m));
                    }
                }
                count
            })
        }))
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
        let (layer, owner) = (stacking_layer(cx, on), owner.number(cx));
        Ok(level_of(cx, layer, owned_kind(cx, &name, owner), state, at, from_top))
    }

    /// The level in a stack of a kind of piece; -1 if it is not there.
    #[ludeme("where Level", example = "(where Level (id \"Disc1\") at:(last To) fromTop:False)")]
    fn level_of_kind(
        cx: &mut Lowerer,
        what: Int,
        on: Option<SiteType>,
        #[named] at: Int,
        #[named]
        #[default("True")]
        from_top: Cond,
    ) -> Int {
        let layer = stacking_layer(cx, on);
        Ok(level_of(cx, layer, what, Int::Const(-1), at, from_top))
    }
);
