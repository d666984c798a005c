//! Effects that turn, shove, swap or take over pieces that are on the board.

use smallvec::SmallVec;

use super::clauses::{Origin, Target, Then};
use crate::board::{Absolute, Relation, Site, SiteType};
use crate::check::{OneOrMany, choice, ludemes};
use crate::ir::{
    Action, Cond, Features, Headings, Int, Kind, Machine, Marks, Move, Moves, Region, Role, Technique, Var,
};
use crate::ludemes::{IntOrRole, Lowerer, SiteOrRegion};
use crate::state::{Layer, Slot};

choice!(enum Extent { Site("at": Int), Region("to": Region) });

ludemes!(
    /// Turns a piece over, which exchanges the two states of its `flips`, or turns a stack upside down.
    #[ludeme("flip", example = "(flip (last To))", implies = [Flip])]
    fn flip(cx: &mut Lowerer, on: Option<SiteType>, #[default("(to)")] site: Int, then: Then) -> Moves {
        let layer = cx.layer(on);
        let rule = cx.moves(move |m| {
            let site = site.eval(m);
            m.by_technique(Technique::Flip, |m| turn_over(m, layer, site));
        });
        Ok(rule.followed_by(then))
    }

    /// Moves a piece one site on, and with it the unbroken line of pieces in front of it.
    #[ludeme("push", example = "(push (from (last To)) E)", implies = [PushEffect])]
    fn push(cx: &mut Lowerer, from: Option<Origin>, direction: Headings, then: Then) -> Moves {
        let from = from.unwrap_or_else(Origin::last_target);
        let (layer, origin) = (cx.layer(from.on), from.site(cx)?);
        let rule = cx.moves(move |m| {
            let sites = m.setting.sites(layer);
            let Some(from) = sites.checked(origin.eval(m)) else { return };
            let Some(&direction) = direction.at(m, layer, from).first() else { return };
            m.by_technique(Technique::Push, |m| {
                for ray in sites.radials(from, direction) {
                    let mut carried = lift(m, layer, from);
                    for &site in &ray[1..] {
                        let displaced = lift(m, layer, site);
                        put(m, layer, site, std::mem::replace(&mut carried, displaced));
                        if displaced == 0 {
                            break;
                        }
                    }
                }
            });
        });
        Ok(rule.followed_by(then))
    }

    /// Draws the pieces on each line from a site up against it.
    #[ludeme("attract", example = "(attract (from (last To)) Diagonal)")]
    fn attract(
        cx: &mut Lowerer,
        from: Option<Origin>,
        #[default("Adjacent")] direction: Absolute,
        then: Then,
    ) -> Moves {
        let from = from.unwrap_or_else(Origin::last_target);
        let (layer, origin) = (cx.layer(from.on), from.site(cx)?);
        let rule = cx.moves(move |m| {
            let sites = m.setting.sites(layer);
            let Some(from) = sites.checked(origin.eval(m)) else { return };
            m.by_technique(Technique::Attract, |m| {
                for ray in sites.radials(from, direction) {
                    let lifted = ray[1..].iter().map(|&site| lift(m, layer, site)).filter(|&what| what != 0);
                    let lifted: SmallVec<[u16; 16]> = lifted.collect();
                    ray[1..].iter().zip(lifted).for_each(|(&site, what)| put(m, layer, site, what));
                }
            });
        });
        Ok(rule.followed_by(then))
    }

    /// Exchanges the pieces on two sites.
    #[ludeme("move Swap Pieces" | "swap Pieces", example = "(swap Pieces 0 1)")]
    fn swap_pieces(
        cx: &mut Lowerer,
        #[default("(last From)")] first: Int,
        #[default("(last To)")] second: Int,
        then: Then,
    ) -> Moves {
        let layer = cx.layer(None);
        let template = cx.template(Kind::SwapPieces, layer);
        let rule = cx.moves(move |m| {
            let (first, second) = (first.eval(m), second.eval(m));
            let (from, to) = (layer.place(first), layer.place(second));
            m.offer_all(
                template.between(layer.on, first, second),
                [Action::shift(from, to), Action::add(from, m.state.top(to).what)],
            );
        });
        Ok(rule.followed_by(then))
    }

    /// Turns a piece to each of the given rotations, and one notch either way.
    #[ludeme("move Set Rotation" | "set Rotation", example = "(move Set Rotation (to (last To)))")]
    fn set_rotation(
        cx: &mut Lowerer,
        /// By default the site `(from)`.
        to: Option<Target>,
        rotations: Option<OneOrMany<Int>>,
        #[named]
        #[default("True")]
        previous: Cond,
        #[named]
        #[default("True")]
        next: Cond,
        then: Then,
    ) -> Moves {
        cx.require(Features::ROTATION);
        let layer = cx.layer(to.as_ref().and_then(|to| to.on));
        let site = if let Some(SiteOrRegion::Site(site)) = to.map(|to| to.sites) { site } else { Int::Var(Var::From) };
        let notches = [SiteType::Cell, SiteType::Vertex]
            .map(|on| cx.setting().board.board.sites(on).directions(Relation::All).len());
        let (template, notches) = (cx.template(Kind::Rotate, layer), notches[0].max(notches[1]).max(1) as i32);
        let rule = cx.rule(site.reads(), &[], move |m| {
            let site = site.eval(m);
            if !layer.has(site) {
                return;
            }
            let now = i32::from(m.top(layer, site).rotation);
            let mut offered: SmallVec<[i32; 8]> =
                rotations.iter().flat_map(|all| all.iter()).map(|one| one.eval(m)).collect();
            offered.extend(previous.eval(m).then_some(if now > 0 { now - 1 } else { notches - 1 }));
            offered.extend(next.eval(m).then_some(if now + 1 < notches { now + 1 } else { 0 }));
            for rotation in offered {
                let action = Action::Mark { at: layer.place(site), level: -1, marks: Marks::new(-1, rotation, -1) };
                m.offer(template.at(layer.on, site), action);
            }
        });
        Ok(rule.followed_by(then))
    }

    /// Replaces one player's pieces with another's of the same name.
    #[ludeme("take Control", example = "(take Control of:Next by:Mover)", implies = [TakeControl])]
    fn take_control(
        cx: &mut Lowerer,
        #[named] of: IntOrRole,
        #[named] by: IntOrRole,
        /// By default everywhere.
        extent: Option<Extent>,
        on: Option<SiteType>,
        then: Then,
    ) -> Moves {
        let (layer, of_all) = (cx.layer(on), matches!(of, IntOrRole::Role(Role::All)));
        let (loser, taker) = (of.number(cx), by.number(cx));
        let extent = match extent {
            Some(Extent::Site(site)) => SiteOrRegion::Site(site),
            Some(Extent::Region(region)) => SiteOrRegion::Region(region),
            None => {
                let sites = (0..layer.count() as i32).chain(cx.setting().layout.hand_sites());
                SiteOrRegion::Region(Region::fixed(sites.collect::<crate::state::SiteSet>()))
            }
        };
        let rule = cx.moves(move |m| {
            let (setting, taker, loser) = (m.setting, taker.eval(m), loser.eval(m));
            extent.each(m, |m, site| {
                let (at, top) = (layer.place(site), m.top(layer, site));
                let Some(old) = setting.piece(top.what.into()).filter(|old| of_all || old.owner == loser) else {
                    return;
                };
                if let Some((what, _)) =
                    setting.each_piece().find(|(_, new)| new.owner == taker && new.family == old.family)
                {
                    let add = Action::Add { at, what: what as u16, count: top.count, marks: marks_of(top) };
                    m.offer_all(Move::EFFECT.at(layer.on, site), [Action::Remove { at, level: -1 }, add]);
                }
            });
        });
        Ok(rule.followed_by(then))
    }
);

fn marks_of(slot: Slot) -> Marks {
    Marks::new(slot.state, slot.rotation.into(), slot.value)
}

/// Offers to take off the piece on a site, if there is one, and gives its kind.
fn lift(m: &mut Machine, layer: Layer, site: Site) -> u16 {
    let (site, what) = (site as i32, m.top(layer, site as i32).what);
    if what != 0 {
        m.offer(Move::EFFECT.at(layer.on, site), Action::Remove { at: layer.place(site), level: -1 });
    }
    what
}

fn put(m: &mut Machine, layer: Layer, site: Site, what: u16) {
    m.offer(Move::EFFECT.at(layer.on, site as i32), Action::add(layer.place(site as i32), what));
}

#[inline]
fn turn_over(m: &mut Machine, layer: Layer, site: i32) {
    let (setting, at) = (m.setting, layer.place(site));
    let flipped = |slot: Slot| {
        let (one, other) = setting.pieces[usize::from(slot.what)].flips?;
        Some(if slot.state == one {
            other
        } else if slot.state == other {
            one
        } else {
            slot.state
        })
    };
    let height = m.state.height(at);
    if height > 1 {
        let start = m.actions.len();
        m.actions.extend((0..height).map(|_| Action::Remove { at, level: -1 }));
        m.actions.extend(m.state.stack(at).rev().map(|slot| {
            let marks = marks_of(Slot { state: flipped(slot).unwrap_or(slot.state), ..slot });
            Action::Add { at, what: slot.what, count: 1, marks }
        }));
        m.offer_built(Move::EFFECT, start);
    } else if let Some(state) = flipped(m.state.top(at)) {
        m.offer(Move::EFFECT.at(layer.on, site), Action::Mark { at, level: -1, marks: Marks::new(state, -1, -1) });
    }
}
