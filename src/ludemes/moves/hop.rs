//! Moves over other pieces.

use gdc_ir::Label;

use super::prelude::*;
use super::step::{arrive, leaving, travel_on};

ludemes!(
    /// Moves a piece in a straight line over a hurdle of one or more pieces.
    #[ludeme("move Hop" | "hop", example = "(move Hop (between if:(is Occupied (between))) (to if:(is Empty (to))))")]
    fn hop(
        cx: &mut Lowerer,
        from: Option<Origin>,
        #[default("Adjacent")] directions: Headings,
        /// The hurdle, and what happens to each of its sites.
        between: Option<Between>,
        /// The sites that it may cross or land on. With `(apply if:…)` it lands only on the first other site, if that holds.
        to: Target,
        /// Move the whole stack.
        #[named]
        #[default("False")]
        stack: bool,
        then: Then,
    ) -> Moves {
        let from = from.unwrap_or_else(Origin::iterated);
        // Ludii oddity: a hop from a region starts from `(from)`.
        let origin = if let SiteOrRegion::Site(site) = from.sites {
            site
        } else {
            FROM.get()
        };
        let grid = travel_on(cx, from.on, stack);
        // Ludii oddity: a `between` without a condition finds no hurdle.
        let between = between.unwrap_or(Between {
            cond: Some(true.into()),
            ..Between::default()
        });
        let hopping = Hopping {
            grid,
            label: label(cx, Kind::Hop, grid),
            is_hurdle: between.cond.unwrap_or(false.into()),
            is_open: or_true(to.cond),
            stops: to.apply.cond,
            on_hurdle: between.apply.rule(),
            on_landing: actions_of(&to.apply.effect),
            stack,
        };
        let [before, after] = [between.before, between.after].map(|gap| gap.unwrap_or(0.into()));
        let length = between.range.unwrap_or(Range::new(1, 1));
        let hops = |site: &Int, before: &Int, min: &Int, max: &Int, after: &Int| {
            directions.at(cx, grid, site).bind(|ways| {
                let over_nothing = arrive(
                    hopping.label,
                    grid,
                    &(-1).into(),
                    actions_of(&hopping.on_hurdle),
                    stack,
                );
                let steps = grid
                    .neighbours(site, ways)
                    .each_as(TO, over_nothing.only_if(&hopping.is_open));
                let hops = ways.each(|way| {
                    grid.each_ray(site, way, |ray| {
                        hopping.along(cx, ray, before, [min, max], after)
                    })
                });
                FROM.with(
                    site,
                    seq([steps.only_if(min.is(0)), hops.only_if(max.above(0))]),
                )
            })
        };
        let from_site = |site: &Int| {
            before.bind(|before| {
                length.bind(|min, max| after.bind(|after| hops(site, before, min, max, after)))
            })
        };
        Ok(leaving(grid, &origin, from.cond, false, from_site).then(then))
    }
);

struct Hopping {
    grid: Grid,
    label: Label,
    is_hurdle: Cond,
    is_open: Cond,
    stops: Option<Cond>,
    on_hurdle: Option<Moves>,
    on_landing: Effect,
    stack: bool,
}

impl Hopping {
    /// The landings beyond each length of the first hurdle on a ray, if at most `before` open sites lead to it.
    fn along(
        &self,
        cx: &Lowerer,
        ray: &List,
        before: &Int,
        [min, max]: [&Int; 2],
        after: &Int,
    ) -> Moves {
        let run_up = ray.slice(0, before).take_while_as(
            BETWEEN,
            !&self.is_hurdle & TO.with(BETWEEN, self.is_open.clone()),
        );
        let from_hurdle = if before.literal().is_some_and(|before| before <= 0) {
            ray.clone()
        } else {
            ray.skip(run_up.len())
        };
        from_hurdle.bind(|ray| {
            ray.slice(0, max)
                .take_while_as(BETWEEN, self.is_hurdle.clone())
                .bind(|longest| {
                    let landings = List::range(min.max(0), longest.len()).each(|length| {
                        self.land(
                            cx,
                            &ray.slice(0, length),
                            longest,
                            &ray.slice(length, after.max(0) + 1),
                        )
                    });
                    // `(between)` stays on the last site that was tested as a hurdle.
                    BETWEEN
                        .with(
                            ray.slice(0, (longest.len() + 1).min(max)).last(-1),
                            landings,
                        )
                        .only_if(!longest.is_empty())
                })
        })
    }

    fn land(&self, cx: &Lowerer, hurdle: &List, longest: &List, beyond: &List) -> Moves {
        let from = FROM.get();
        let to = TO.get();
        let open = beyond.take_while_as(TO, self.is_open.clone());
        let hop = |effect: Effect, crossed: &List| {
            let journey = journey(self.grid, &from, &to, &(-1).into(), self.stack);
            between_sites(
                self.label,
                &from,
                &to,
                seq([effect, journey, crossing(cx, crossed)]),
            )
        };
        match (&self.stops, &self.on_hurdle) {
            // A hop that ends on the site that stops it leaves the hurdle alone.
            (Some(stops), _) => beyond
                .slice(open.len(), 1)
                .each_as(TO, hop(self.on_landing.clone(), longest).only_if(stops)),
            (None, None) => open.each_as(TO, hop(self.on_landing.clone(), hurdle)),
            (None, Some(effect)) => {
                let landing = if self.on_landing.is_nothing() {
                    nothing()
                } else {
                    BETWEEN.with(hurdle.nth(0, BETWEEN), self.on_landing.clone())
                };
                open.each_as(
                    TO,
                    hop(
                        seq([
                            hurdle.reversed().each_as(BETWEEN, effect.applied()),
                            landing,
                        ]),
                        hurdle,
                    ),
                )
            }
        }
    }
}
