//! Effects on pieces that a move has trapped in a line or hemmed in.

use std::sync::{Arc, OnceLock};

use super::clauses::{Between, Origin, Target, Then, holds_piece};
use super::remove::capture;
use super::slide::ANY_DISTANCE;
use crate::board::{Absolute, Relation, Site, Table};
use crate::check::ludemes;
use crate::ir::{Headings, Int, Likely, Machine, Moves, Range, Technique, Var};
use crate::ludemes::Lowerer;
use crate::optimise::{Jump, Sieve, Stars, by_word, flanking};
use crate::state::Layer;

ludemes!(
    /// Acts on each run of pieces that lies in a line between a site and a friendly piece.
    #[ludeme("custodial", example = "(custodial (from (last To)) Orthogonal (between (max 1)))")]
    fn custodial(
        cx: &mut Lowerer,
        /// By default where the last move went.
        from: Option<Origin>,
        #[default("Adjacent")] direction: Absolute,
        /// The pieces trapped, by default enemies, and what happens to each, by default removal.
        between: Option<Between>,
        /// The piece that closes the trap; by default a friend.
        to: Option<Target>,
        then: Then,
    ) -> Moves {
        let (from, between) = (from.unwrap_or_else(Origin::last_target), between.unwrap_or_default());
        let (layer, origin) = (cx.layer(from.on), from.site(cx)?);
        let trapped = between.cond.unwrap_or_else(|| holds_piece(cx, layer, Var::Between, false));
        let closing = to.and_then(|to| to.cond).unwrap_or_else(|| holds_piece(cx, layer, Var::To, true));
        let (trapped, closing) = (cx.sieve(layer, trapped, [Var::Between; 2]), cx.sieve(layer, closing, [Var::To; 2]));
        let range = between.range.unwrap_or(Range::constant(0, ANY_DISTANCE));
        let effect = between.apply.rule().unwrap_or_else(|| capture(layer, Var::Between));
        let likely = matches!(origin, Int::Var(Var::Site))
            .then(|| could_trap(cx, layer, direction, &trapped, &closing))
            .flatten();
        let (stars, near) = (OnceLock::new(), Neighbours::new(cx, layer, direction));
        let rule = cx.rule(origin.reads() | range.reads(), &[Var::Between, Var::To], move |m| {
            let (from, (min, max), sites) = (origin.eval(m), range.eval(m), m.setting.sites(layer));
            if near.lack(m, from, &trapped) {
                return;
            }
            let suspects = trapped.covers().zip(closing.covers()).filter(|_| layer.on_board(from)).and_then(|covers| {
                let rays = |site| sites.radials(site, direction).map(|ray| &ray[1..]).collect();
                let all = || (0..sites.count() as Site).map(rays).collect::<Vec<_>>();
                let stars = stars.get_or_init(|| (sites.count() <= 128).then(|| Stars::new(&all(), 0)).flatten());
                stars.as_ref()?.flanked(from as usize, &m.state, covers.0, covers.1)
            });
            if suspects == Some(0) {
                return;
            }
            let rays = sites.radials(from as Site, direction).filter(|_| layer.on_board(from));
            let rays = rays.filter(|ray| suspects.is_none_or(|suspects| suspects >> (ray[1] % 128) & 1 != 0));
            acting(m, Technique::Custodial, |m| {
                for ray in rays.filter(|ray| max > 1 || ray.len() > 2) {
                    let run = run_along(m, &trapped, ray, max);
                    // Ludii oddity: beyond the edge, the closing test is asked about site -1.
                    let beyond = ray.get(run.len() + 1).map_or(-1, |&site| site as i32);
                    if run.len() as i32 >= min.max(1) && closing.holds(m, beyond) {
                        act_on(m, &effect, Var::Between, run);
                    }
                }
            });
        });
        Ok(rule.with_likely(likely).followed_by(then))
    }

    /// Acts on the pieces on both sides of a site, when it lies in a line between them.
    #[ludeme("intervene", example = "(intervene (from (last To)) Orthogonal)")]
    fn intervene(
        cx: &mut Lowerer,
        /// By default where the last move went.
        from: Option<Origin>,
        #[default("Adjacent")] direction: Absolute,
        /// How many pieces on each side.
        between: Option<Between>,
        /// The pieces, by default enemies, and what happens to each, by default removal.
        to: Option<Target>,
        then: Then,
    ) -> Moves {
        let (from, to) = (from.unwrap_or_else(Origin::last_target), to.unwrap_or_default());
        let (layer, origin) = (cx.layer(from.on), from.site(cx)?);
        let victim = cx.sieve(layer, to.cond.unwrap_or_else(|| holds_piece(cx, layer, Var::To, false)), [Var::To; 2]);
        let range = between.and_then(|between| between.range).unwrap_or(Range::constant(1, 1));
        let effect = to.apply.rule().unwrap_or_else(|| capture(layer, Var::To));
        let near = Neighbours::new(cx, layer, direction);
        let rule = cx.rule(origin.reads() | range.reads(), &[Var::To], move |m| {
            let (from, (min, max)) = (origin.eval(m), range.eval(m));
            if min > 0 && near.lack(m, from, &victim) {
                return;
            }
            let axes = m.setting.sites(layer).axes(from as Site, direction).filter(|_| layer.on_board(from));
            acting(m, Technique::Intervene, |m| {
                for (ray, opposite) in axes.filter_map(|axis| Some((axis.ray, axis.opposite?))) {
                    let runs = [opposite, ray].map(|ray| run_along(m, &victim, ray, max));
                    if runs.iter().all(|run| run.len() as i32 >= min) {
                        runs.into_iter().for_each(|run| act_on(m, &effect, Var::To, run));
                    }
                }
            });
        });
        Ok(rule.followed_by(then))
    }

    /// Acts on each neighbouring piece whose own neighbours are all friendly.
    #[ludeme("surround", example = "(surround (from (last To)) Orthogonal)")]
    fn surround(
        cx: &mut Lowerer,
        from: Option<Origin>,
        #[default("Adjacent")] relation: Relation,
        /// The pieces surrounded, by default enemies, and what happens to each, by default removal.
        between: Option<Between>,
        /// The pieces that surround; by default friends.
        to: Option<Target>,
        /// How many neighbours need not be friendly.
        #[named]
        #[default("0")]
        except: Int,
        /// A piece that must be among those that surround.
        #[named]
        with: Option<super::clauses::Pieces>,
        /// Ludii ignores this, and so does gdc.
        _then: Then,
    ) -> Moves {
        let (from, between) = (from.unwrap_or_else(Origin::iterated), between.unwrap_or_default());
        let (layer, origin) = (cx.layer(from.on), from.site(cx)?);
        let victim = between.cond.unwrap_or_else(|| holds_piece(cx, layer, Var::Between, false));
        let guard = to.and_then(|to| to.cond).unwrap_or_else(|| holds_piece(cx, layer, Var::To, true));
        let (victim, guard) = (cx.sieve(layer, victim, [Var::Between; 2]), cx.sieve(layer, guard, [Var::To; 2]));
        let effect = between.apply.rule().unwrap_or_else(|| capture(layer, Var::Between));
        let leader = with.and_then(|piece| piece.numbers(cx).pop()).unwrap_or(Int::Const(-1));
        let near = Neighbours::new(cx, layer, relation.into());
        Ok(cx.rule(origin.reads() | except.reads() | leader.reads(), &[Var::Between, Var::To], move |m| {
            let (from, except, leader, sites) =
                (origin.eval(m), except.eval(m), leader.eval(m), m.setting.sites(layer));
            if near.lack(m, from, &victim) {
                return;
            }
            let around = |site: Site| sites.radials(site, relation.into()).map(|ray| ray[1]);
            acting(m, Technique::Surround, |m| {
                for site in around(from as Site).filter(|_| layer.on_board(from)) {
                    let neighbours = around(site).map(|neighbour| neighbour as i32);
                    if victim.holds(m, site as i32)
                        && neighbours.clone().filter(|&other| other != from && !guard.holds(m, other)).count() as i32
                            <= except
                        && neighbours.clone().any(|other| leader == -1 || leader == i32::from(m.top(layer, other).what))
                    {
                        act_on(m, &effect, Var::Between, &[site]);
                    }
                }
            });
        }))
    }

    /// Acts on the unbroken run of pieces that lies in a direction from a site.
    #[ludeme("directional", example = "(directional (from (last To)) N (to (apply (remove (to)))))")]
    fn directional(
        cx: &mut Lowerer,
        /// By default where the last move went.
        from: Option<Origin>,
        /// By default that of the last move.
        directions: Option<Headings>,
        /// The pieces, by default enemies, and what happens to each.
        to: Option<Target>,
        /// Ludii ignores this, and so does gdc.
        _then: Then,
    ) -> Moves {
        let (from, to) = (from.unwrap_or_else(Origin::last_target), to.unwrap_or_default());
        let (layer, origin) = (cx.layer(from.on), from.site(cx)?);
        let victim = cx.sieve(layer, to.cond.unwrap_or_else(|| holds_piece(cx, layer, Var::To, false)), [Var::To; 2]);
        let effect = to.apply.into_moves();
        let outer = origin.reads() | directions.as_ref().map(Headings::reads).unwrap_or_default();
        Ok(cx.rule(outer, &[Var::To], move |m| {
            let (sites, last) = (m.setting.sites(layer), m.state.turn.last);
            let Some(from) = sites.checked(origin.eval(m)) else { return };
            let directions = match (&directions, sites.checked(last.from).zip(sites.checked(last.to))) {
                (Some(directions), _) => directions.at(m, layer, from),
                (None, Some((from, to))) => sites.ways_between(from, to).into(),
                (None, None) => return,
            };
            acting(m, Technique::Directional, |m| {
                for ray in directions.iter().flat_map(|&direction| sites.radials(from, direction)) {
                    let run = run_along(m, &victim, ray, i32::MAX);
                    m.with(Var::From, -1, |m| act_on(m, &effect, Var::To, run));
                }
            });
        }))
    }
);

/// The first site of each line from each site, worked out when they are first wanted.
struct Neighbours {
    direction: Absolute,
    /// `None` where the planes tell nothing.
    by_site: Option<OnceLock<Table<(u32, u64)>>>,
}

impl Neighbours {
    fn new(cx: &Lowerer, layer: Layer, direction: Absolute) -> Self {
        Self { direction, by_site: (cx.optimises() && layer.is_default()).then(OnceLock::new) }
    }

    /// Whether it is plain that no neighbour of a site passes a test, as is so after most moves.
    #[inline(always)]
    fn lack(&self, m: &Machine, site: i32, test: &Sieve) -> bool {
        self.by_site.as_ref().is_some_and(|by_site| {
            let by_site = by_site.get_or_init(|| {
                let sites = m.setting.sites(m.setting.layout.default_layer());
                let firsts = |site| by_word(sites.radials(site, self.direction).map(|ray| ray[1]));
                (0..sites.count() as Site).map(firsts).collect()
            });
            by_site.get(site as Site).iter().all(|&(word, near)| test.likely(&m.state, word, near) == 0)
        })
    }
}

/// A filter for the sites from which a custodial capture may be possible.
fn could_trap(cx: &Lowerer, layer: Layer, direction: Absolute, trapped: &Sieve, closing: &Sieve) -> Option<Likely> {
    let (sites, closes) = (cx.sites(layer), closing.clone());
    let pairs =
        |from| sites.radials(from, direction).filter_map(|ray| Some(Jump { over: ray[1], to: *ray.get(2)? })).collect();
    let within_board = flanking(sites.count(), trapped, closing, pairs)?;
    Some(Arc::new(
        move |m, word, sites| {
            if m.keeping([Var::To], |m| closes.holds(m, -1)) { sites } else { within_board(m, word, sites) }
        },
    ))
}

/// Runs the body of a capture, and restores the variables that it sets.
#[inline]
pub(super) fn acting(m: &mut Machine, technique: Technique, body: impl FnOnce(&mut Machine)) {
    m.keeping([Var::To, Var::Between], |m| m.by_technique(technique, body));
}

/// The sites after the first of a ray that pass a test, up to the first that fails or `max` of them.
#[inline]
fn run_along<'a>(m: &mut Machine, test: &Sieve, ray: &'a [Site], max: i32) -> &'a [Site] {
    let length = ray[1..].iter().take(max.max(0) as usize).take_while(|&&site| test.holds(m, site as i32)).count();
    &ray[1..=length]
}

#[inline]
pub(super) fn act_on(m: &mut Machine, effect: &Moves, var: Var, sites: &[Site]) {
    for &site in sites {
        if m.has_enough() {
            return;
        }
        m.vars[var] = site as i32;
        m.crossing(site as i32, |m| effect.generate(m));
    }
}
