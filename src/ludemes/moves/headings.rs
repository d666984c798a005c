//! The moves of a rule for each site that lies in some direction.

use std::sync::OnceLock;

use super::clauses::{Between, Origin, Target, Then};
use crate::board::{Absolute, Directions, Relation, Site, Sites, Table};
use crate::check::{choice, ludemes};
use crate::ir::{Cond, Features, Headings, Int, Machine, Moves, Range, Reads, Var, Viewpoint};
use crate::ludemes::Lowerer;
use crate::state::{Layer, SiteSet};

choice!(
    enum AtEachEnd {
        Target(Target),
        Moves(Moves),
    }
);

ludemes!(
    /// Gives a rule's moves for each site some steps away in a straight line, as `(to)`. Inside another such loop,
    /// forward is the way that the outer one went.
    #[ludeme("forEach Direction", example = "(forEach Direction (from (last To)) Orthogonal (remove (to)))")]
    fn for_each_direction(
        cx: &mut Lowerer,
        from: Option<Origin>,
        #[default("Adjacent")] directions: Headings,
        /// How far to go, and the test of the sites on the way.
        between: Option<Between>,
        at_each: AtEachEnd,
        then: Then,
    ) -> Moves {
        let (from, between) = (from.unwrap_or_else(Origin::iterated), between.unwrap_or_default());
        let (layer, origin, range) =
            (cx.layer(from.on), from.site(cx)?, between.range.unwrap_or(Range::constant(1, 1)));
        let (reachable, moves) = match at_each {
            AtEachEnd::Target(to) => (to.cond, to.apply.effect.unwrap_or_else(Moves::nothing)),
            AtEachEnd::Moves(moves) => (None, moves),
        };
        let reachable = reachable.filter(|cond| cond.constant() != Some(true));
        let reachable = reachable.map(|cond| cx.sieve(layer, cond, [Var::To; 2]).on_board());
        // The enclosing `(to)` tells which way is forward, so fixed directions need it only if a clause reads it.
        let before = origin.reads() | range.min.reads() | range.max.reads();
        let on_the_way = between.cond.as_ref().map_or(Reads::empty(), Cond::reads);
        let needs_to = !matches!(directions, Headings::Fixed(_)) || (before | on_the_way).uses(Var::To);
        let bound: &[Var] = if needs_to { &[Var::Between] } else { &[Var::Between, Var::To] };
        let outer = if needs_to { Reads::FROM | Reads::TO } else { Reads::FROM };
        let compass = Compass::new(cx, layer, directions);
        let strays =
            range.max.constant().zip(moves.strays()).map(|(steps, more)| more.saturating_add(steps.max(0) as u32));
        let strays = strays.filter(|_| layer.is_default() && !moves.reads().contains(Reads::IMPURE));
        let start = if let Int::Var(var) = origin { Some(var) } else { None };
        let rule = cx.rule(outer, bound, move |m| {
            let (min, max) = range.eval(m);
            let Some(site) = m.setting.sites(layer).checked(origin.eval(m)) else { return };
            let outer = m.vars[Var::To];
            compass.each_ray(m, site, max, |m, ray| {
                for (distance, to) in (1..).zip(ray.iter().map(|&to| to as i32)) {
                    let on_the_way = between.cond.as_ref().filter(|_| distance < min);
                    if on_the_way.is_some_and(|open| !m.with(Var::Between, to, |m| open.eval(m))) {
                        break;
                    }
                    m.vars[Var::To] = to;
                    if reachable.as_ref().is_some_and(|reachable| !reachable.holds(m, to)) {
                        break;
                    } else if distance >= min && !m.has_enough() {
                        moves.generate(m);
                    }
                }
            });
            m.vars[Var::To] = outer;
        });
        let rule = match (start, strays) {
            (Some(Var::To), _) => rule.straying(strays),
            (Some(Var::From), Some(steps @ ..=3)) => {
                rule.with_reach(move |m, _, from| within(m.setting.sites(layer), from, steps))
            }
            _ => rule,
        };
        Ok(rule.followed_by(then))
    }
);

/// The lines that a loop follows.
struct Compass {
    layer: Layer,
    directions: Headings,
    /// By the way that is forward; empty unless nothing else decides the directions.
    by_facing: Vec<OnceLock<Directions>>,
    /// By site, its neighbours and the direction of each, with the one that counts for a neighbour first.
    bearings: OnceLock<Table<(Site, Absolute)>>,
}

impl Compass {
    fn new(cx: &Lowerer, layer: Layer, directions: Headings) -> Self {
        let goes_by_facing =
            cx.optimises() && matches!(directions, Headings::Relative(..)) && !cx.has(Features::ROTATION);
        let by_facing = vec![OnceLock::new(); if goes_by_facing { Absolute::VALUES.len() } else { 0 }];
        Self { layer, directions, by_facing, bearings: OnceLock::new() }
    }

    /// The way from `(from)` to `(to)`, if they are neighbours, and otherwise the way that the piece faces.
    #[inline]
    fn forward(&self, m: &Machine, sites: &Sites) -> Absolute {
        let bearings = self.bearings.get_or_init(|| {
            let ways = sites.directions(Relation::All).iter().rev();
            let from =
                |site| ways.clone().flat_map(move |&way| sites.steps(site, way).iter().map(move |&to| (to, way)));
            (0..sites.count() as Site).map(from).collect()
        });
        let (from, to) = (m.vars[Var::From], m.vars[Var::To] as Site);
        let travelled = bearings.get(from as Site).iter().find(|bearing| bearing.0 == to).map(|bearing| bearing.1);
        travelled.or(m.setting.pieces[usize::from(m.top(self.layer, from).what)].facing).unwrap_or(Absolute::N)
    }

    /// Calls `visit` with up to so many sites of each line from a site, without that site.
    #[inline(always)]
    fn each_ray(&self, m: &mut Machine, site: Site, most: i32, mut visit: impl FnMut(&mut Machine, &[Site])) {
        let (sites, computed) = (m.setting.sites(self.layer), &mut None);
        let headings: &[Absolute] = match &self.directions {
            Headings::Fixed(headings) => headings,
            directions => {
                let facing = self.forward(m, sites);
                let mut resolve =
                    || directions.seen_from(m, Viewpoint { layer: self.layer, site, facing: Some(facing) });
                match self.by_facing.get(facing as usize) {
                    Some(known) => known.get_or_init(resolve),
                    None => computed.insert(resolve()),
                }
            }
        };
        for &heading in headings {
            for ray in sites.radials(site, heading) {
                visit(m, &ray[1..ray.len().min(most.max(0) as usize + 1)]);
            }
        }
    }
}

/// The sites that so many steps in any directions can reach.
fn within(sites: &Sites, from: Site, steps: u32) -> SiteSet {
    let mut reached = SiteSet::from(&[from][..]);
    for _ in 0..steps {
        for site in reached.clone().iter() {
            let beside = Absolute::VALUES.iter().flat_map(|&direction| sites.steps(site as Site, direction));
            reached.extend(beside.map(|&near| near as i32));
        }
    }
    reached
}
