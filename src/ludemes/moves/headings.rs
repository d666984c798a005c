//! The moves of a rule for each site that lies in some direction.

use std::sync::OnceLock;

use super::clauses::{Between, Origin, Target, Then};
use crate::board::{Absolute, Relation, Site, Sites};
use crate::check::{choice, ludemes};
use crate::ir::{Cond, Features, Headings, Int, Moves, Range, Reads, Var, Viewpoint};
use crate::ludemes::Lowerer;
use crate::state::SiteSet;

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
        let reachable = cx.sieve(layer, reachable.unwrap_or(Cond::always(true)), [Var::To; 2]);
        let goes_by_facing =
            cx.optimises() && matches!(directions, Headings::Relative(..)) && !cx.has(Features::ROTATION);
        let by_facing = vec![OnceLock::new(); if goes_by_facing { Absolute::VALUES.len() } else { 0 }];
        let strays =
            range.max.constant().zip(moves.strays()).map(|(steps, more)| more.saturating_add(steps.max(0) as u32));
        let strays = strays.filter(|_| layer.is_default() && !moves.reads().contains(Reads::IMPURE));
        let start = if let Int::Var(var) = origin { Some(var) } else { None };
        let rule = cx.rule(Reads::FROM | Reads::TO, &[Var::Between], move |m| {
            let (sites, (min, max), piece_at, came_to) =
                (m.setting.sites(layer), range.eval(m), m.vars[Var::From], m.vars[Var::To]);
            let Some(site) = sites.checked(origin.eval(m)) else { return };
            let leads = |heading: &&_| sites.steps(piece_at as Site, **heading).contains(&(came_to as Site));
            let travelled = sites.directions(Relation::All).iter().filter(|_| came_to != -1).rfind(leads).copied();
            let facing = travelled.or(m.setting.pieces[usize::from(m.top(layer, piece_at).what)].facing);
            let facing = facing.unwrap_or(Absolute::N);
            let mut resolve = || directions.seen_from(m, Viewpoint { layer, site, facing: Some(facing) });
            let headings = match by_facing.get(facing as usize) {
                Some(known) => known.get_or_init(resolve),
                None => &resolve(),
            };
            m.keeping([Var::To], |m| {
                for ray in headings.iter().flat_map(|&heading| sites.radials(site, heading)) {
                    for (distance, to) in (1..=max).zip(ray[1..].iter().map(|&to| to as i32)) {
                        let on_the_way = between.cond.as_ref().filter(|_| distance < min);
                        if on_the_way.is_some_and(|open| !m.with(Var::Between, to, |m| open.eval(m)))
                            || !reachable.holds(m, to)
                        {
                            break;
                        } else if distance >= min && !m.has_enough() {
                            moves.generate(m);
                        }
                    }
                }
            });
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
