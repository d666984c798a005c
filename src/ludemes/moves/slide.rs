//! Moves along a straight line or a track.

use gdc_ir::Label;

use super::super::tracks::Tracks;
use super::prelude::*;
use super::step::{arrive, leaving, travel_on};

/// How far a line is followed when the author sets no limit.
pub(super) const ANY_DISTANCE: i32 = 1000;

/// The name that stands for every track, and allows a move only once it has gone round a loop.
const LOOPED_TRACKS: &str = "AllTracks";

ludemes!(
    /// Moves a piece in a straight line, or along a track.
    #[ludeme("move Slide" | "slide", example = "(move Slide Orthogonal (between (max 3)))")]
    fn slide(
        cx: &mut Lowerer,
        from: Option<Origin>,
        track: Option<String>,
        #[default("Adjacent")] directions: Headings,
        /// The sites that it may cross or stop on; by default the empty ones.
        between: Option<Between>,
        /// The sites where it may stop but not go on, such as those of enemies.
        to: Option<Target>,
        /// Move the whole stack.
        #[named]
        #[default("False")]
        stack: bool,
        then: Then,
    ) -> Moves {
        let from = from.unwrap_or_else(Origin::iterated);
        let between = between.unwrap_or_default();
        let to = to.unwrap_or_default();
        let played_on = grid(cx, None);
        let grid = travel_on(cx, from.on, stack);
        let origin = from.site(cx)?;
        let sliding = Sliding {
            grid,
            label: label(cx, Kind::Slide, grid),
            is_open: between
                .cond
                .unwrap_or_else(|| played_on.on_board(BETWEEN) & played_on.count(BETWEEN).is(0)),
            stops: to.cond.unwrap_or(false.into()),
            is_allowed: or_true(to.apply.cond),
            effect: actions_of(&to.apply.effect),
            in_passing: between.apply.rule(),
            trail: between.trail,
            stack,
        };
        let range = between.range.unwrap_or(Range::new(-1, ANY_DISTANCE));
        if let Some(name) = track {
            return Ok(FROM
                .with(
                    origin,
                    sliding
                        .along_tracks(cx, &name, &range)
                        .only_if(or_true(from.cond)),
                )
                .then(then));
        }
        let along = |site: &Int, min: &Int, max: &Int, level: &Int| {
            let each_ray = |way: &Int| {
                grid.each_ray(site, way, |ray| {
                    ray.slice(0, max)
                        .bind(|ray| sliding.along(cx, ray, min, level))
                })
            };
            directions
                .at(cx, grid, site)
                .each(each_ray)
                .only_if(level.at_least(-1))
        };
        let level = from.level.unwrap_or((-1).into());
        let slides = |site: &Int| {
            range.min.bind(|min| {
                FROM.with(
                    site,
                    level.bind(|level| range.max.bind(|max| along(site, min, max, level))),
                )
            })
        };
        Ok(leaving(grid, &origin, from.cond, true, slides).then(then))
    }
);

struct Sliding {
    grid: Grid,
    label: Label,
    is_open: Cond,
    stops: Cond,
    is_allowed: Cond,
    effect: Effect,
    in_passing: Option<Moves>,
    trail: Option<Int>,
    stack: bool,
}

impl Sliding {
    /// The moves to the open sites of a ray, and to the one that stops the piece.
    fn along(&self, cx: &Lowerer, ray: &List, min: &Int, level: &Int) -> Moves {
        let crossed = ray.slice(0, ray.index_of(TO));
        let is_far = if min.literal().is_some_and(|min| min <= 1) {
            true.into()
        } else {
            (ray.index_of(TO) + 1).at_least(min)
        };
        // Until a site is found to be open, `(between)` is still on the one before.
        let previous = crossed.last(BETWEEN);
        let stops = if self.stops.literal().is_some() {
            self.stops.clone()
        } else {
            BETWEEN.with(&previous, self.stops.clone())
        } & &is_far;
        let slides = |stops: Bool, has_stopped: Bool| {
            ray.take_while_as(TO, !stops & BETWEEN.with(TO, self.is_open.clone()))
                .bind(|passed| {
                    // Ludii oddity: a stack, or a piece from a named level, has no effect where it could have gone on.
                    let effect = self.effect.clone().only_if(level.is(-1) & !self.stack);
                    let glides = passed.each_as(
                        TO,
                        BETWEEN
                            .with(TO, self.slide(cx, &crossed, level, effect))
                            .only_if(&is_far),
                    );
                    let last = BETWEEN
                        .with(
                            &previous,
                            self.slide(cx, &crossed, level, self.effect.clone()),
                        )
                        .only_if(has_stopped);
                    seq([
                        glides,
                        if last.is_nothing() {
                            last
                        } else {
                            ray.slice(passed.len(), 1).each_as(TO, last)
                        },
                    ])
                })
        };
        // A test that leaks a variable or draws on chance may not give the same answer twice.
        if stops.term().has(&|op| {
            matches!(
                op,
                Op::SetLocal(_) | Op::Draw | Op::DrawWeighted | Op::Roll | Op::Call(_)
            )
        }) {
            return Bool::from(false).variable(|stopped| {
                slides(stopped.set(stops).before(stopped.get()), stopped.get())
            });
        }
        slides(stops.clone(), stops)
    }

    fn slide(&self, cx: &Lowerer, crossed: &List, level: &Int, effect: Effect) -> Moves {
        let (from, to) = (FROM.get(), TO.get());
        let passing = self
            .in_passing
            .as_ref()
            .map(|effect| crossed.reversed().each_as(BETWEEN, effect.applied()));
        let trail = self.trail.as_ref().map(|trail| {
            let behind = List::join([List::of([from.clone()]), crossed.clone()]);
            trail.bind(|what| {
                behind
                    .each(|site| add_piece(self.grid, site, what))
                    .only_if(what.at_least(0))
            })
        });
        let is_allowed = if passing.is_some() {
            BETWEEN.with(crossed.last(BETWEEN), self.is_allowed.clone())
        } else {
            self.is_allowed.clone()
        };
        let journey = journey(self.grid, &from, &to, level, self.stack);
        let actions = seq(passing
            .into_iter()
            .chain([effect, journey])
            .chain(trail)
            .chain([crossing(cx, crossed)]));
        emit(self.label, [&from, &to], [level.max(0), 0.into()], actions).only_if(is_allowed)
    }

    /// The moves from each stop that the tracks of a name have on `(from)`.
    fn along_tracks(&self, cx: &Lowerer, name: &str, range: &Range) -> Moves {
        let (tracks, must_loop, top) = (Tracks::of(cx), name == LOOPED_TRACKS, Int::from(-1));
        let mut starts = vec![Vec::new(); cx.setting().layout.places()];
        for (number, (track, _, stop)) in (0..).zip(tracks.stops()) {
            starts
                .get_mut(stop.site as usize)
                .filter(|_| must_loop || tracks.all[track].name == name)
                .into_iter()
                .for_each(|starts| starts.push(number));
        }
        let lengths = || {
            tracks
                .stops()
                .map(|(track, ..)| tracks.all[track].stops.len() as i32)
        };
        let has_looped = |stop: &Int| {
            Bool::from(!must_loop)
                | tracks
                    .of_stop(stop, "bump", |stop| stop.bump as i32)
                    .above(0)
        };
        let strike = arrive(self.label, self.grid, &top, self.effect.clone(), self.stack);
        // Ludii oddity: on a track, a piece may stop on the site that blocks it.
        let glide = arrive(self.label, self.grid, &top, nothing(), false).only_if(&self.is_allowed);
        let follow = |first: &Int, min: &Int, max: &Int, stop: Var<Int>, looped: Var<Bool>| {
            let [next_site, next_stop] = tracks.beside(&stop.get(), true);
            List::range(
                1,
                (first.look_up("length of track", lengths(), 0) - 1).min(max),
            )
            .each(|distance| {
                let may_end = looped.get() & distance.at_least(min);
                let go_on = seq([
                    BETWEEN.set(TO),
                    stop.set(self.is_open.pick(&next_stop, -1)),
                    looped.set(looped.get() | has_looped(&stop.get())),
                ]);
                let visit = (&may_end & &self.stops).choose(
                    stop.set(-1).before(strike),
                    seq([glide.only_if(may_end), go_on.before(nothing())]),
                );
                TO.with(next_site, visit).only_if(next_stop.at_least(0))
            })
        };
        BETWEEN.kept(List::row(&FROM.get(), starts).each(|first| {
            range.bind(|min, max| {
                first.variable(|stop| {
                    has_looped(first).variable(|looped| follow(first, min, max, stop, looped))
                })
            })
        }))
    }
}
