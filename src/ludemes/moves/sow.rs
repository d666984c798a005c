//! Sowing seeds along a track.

use gdc_ir::Technique;

use super::super::protocol::performed_by;
use super::super::tracks::Tracks;
use super::prelude::*;

/// After this many holes in a row have been skipped, the next gets a seed whatever the rule says.
const MAX_SKIPS: i32 = 10_000;

ludemes!(
    /// Takes the seeds of a hole and drops them one by one along a track.
    #[ludeme("sow", example = "(sow if:(= (count at:(to)) 2) apply:(remove (to)))", implies = [Sow])]
    fn sow(
        cx: &mut Lowerer,
        on: Option<SiteType>,
        /// By default where the last move went.
        start: Option<Int>,
        /// By default all the seeds there.
        #[named]
        count: Option<Int>,
        #[named]
        #[default("1")]
        num_per_hole: Int,
        track: Option<String>,
        /// Whose track of that name to follow.
        #[named]
        #[default("-1")]
        owner: Int,
        /// When to apply the effect, with `(to)` on the last hole.
        #[named]
        #[default("True")]
        if_: Cond,
        /// What happens at each hole before it is sown.
        #[named]
        sow_effect: Option<Moves>,
        /// What happens once the seeds are sown.
        #[named]
        apply: Option<Moves>,
        /// Sow into the starting hole after a full lap.
        #[named]
        #[default("True")]
        include_self: bool,
        /// Sow the first seed into the starting hole.
        #[named]
        #[default("False")]
        origin: Cond,
        #[named] skip_if: Option<Cond>,
        /// Apply the effect to each hole before the last, while this holds.
        #[named]
        backtracking: Option<Cond>,
        /// Apply the effect to each hole after the last, while this holds.
        #[named]
        forward: Option<Cond>,
        then: Then,
    ) -> Moves {
        cx.require(Features::COUNT);
        let (grid, tracks) = (grid(cx, on), Tracks::of(cx));
        let capture = apply.map(|effect| Capture {
            when: if_,
            effect: settled(cx, &effect),
            backtracking,
            forward,
        });
        let is_even =
            skip_if.is_none() && sow_effect.is_none() && num_per_hole.literal() == Some(1);
        let sowing = Sowing {
            grid,
            tracks,
            per_hole: num_per_hole,
            at_each_hole: actions_of(&sow_effect),
            include_self,
            origin,
            skip_if,
            capture,
        };
        let moves = start.unwrap_or_else(last_to).bind(|start| {
            count.unwrap_or_else(|| grid.count(start)).bind(|count| {
                sowing.tracks.named(track.as_deref(), &owner).bind(|track| {
                    sowing.tracks.stop_at(track, start).bind(|first| {
                        let hand = Hand {
                            start,
                            count,
                            track,
                            first,
                        };
                        let effect = match is_even && grid.layer.is_default() {
                            true => sowing.in_one_run(hand),
                            false => FROM.kept(TO.kept(VALUE.kept(sowing.hole_by_hole(hand)))),
                        };
                        let can_sow = track.at_least(0) & (count.at_most(0) | first.at_least(0));
                        siteless(EFFECT, seq([technique(Technique::Sow), effect])).only_if(can_sow)
                    })
                })
            })
        });
        Ok(moves.then(then))
    }
);

/// The actions of an effect, with the consequences of each of its moves worked out now, as if it were the only one.
fn settled(cx: &mut Lowerer, effect: &Moves) -> Effect {
    match effect.term().has(&|op| matches!(op, Op::Then(_))) {
        true => effect
            .listed()
            .each(|listed| performed_by(cx, listed).replayed()),
        false => effect.applied(),
    }
}

/// Moves on or back by one stop, and gives the site reached; -1 beyond the end of the track.
fn go(tracks: &Tracks, stop: Var<Int>, is_forwards: bool) -> Int {
    let [site, next] = tracks.beside(&stop.get(), is_forwards);
    site.bind(|site| stop.set(next).before(site.clone()))
}

struct Sowing {
    grid: Grid,
    tracks: Tracks,
    per_hole: Int,
    at_each_hole: Effect,
    include_self: bool,
    origin: Cond,
    skip_if: Option<Cond>,
    capture: Option<Capture>,
}

/// The seeds that are taken up, the track that they follow, and the stop that their hole is on.
#[derive(Clone, Copy)]
struct Hand<'a> {
    start: &'a Int,
    count: &'a Int,
    track: &'a Int,
    first: &'a Int,
}

const RUNS_OFF: &str = "the sowing runs off the end of its track";

impl Sowing {
    /// Where each hole gets one seed and nothing is decided on the way, the whole is one action.
    fn in_one_run(&self, hand: Hand) -> Effect {
        let Hand {
            start,
            count,
            track,
            first,
        } = hand;
        let base = self.tracks.first_stop_of(track);
        let skipped = if self.include_self {
            (-1).into()
        } else {
            start.clone()
        };
        let after = |stop: &Int, seeds: Int| {
            let stop: Int = node!(
                Op::Kernel(Kernel::StopAfter),
                track,
                stop - &base,
                seeds,
                &skipped
            );
            stop.bind(|stop| stop.is(-1).pick(-1, stop + &base))
        };
        self.is_at_origin(start).bind(|is_at_origin| {
            let at_origin = self
                .seed(start, start)
                .only_if(is_at_origin & count.above(0));
            (count - is_at_origin.pick(1, 0)).bind(|seeds| {
                let run = after(first, seeds - 1).bind(|before| {
                    let [next_site, next_stop] = self.tracks.beside(before, true);
                    if self.include_self {
                        next_stop
                    } else {
                        after(before, 1.into())
                    }
                    .bind(|last| {
                        let end = self.tracks.of_stop(last, "site", |stop| stop.site);
                        let numbers =
                            [start, &end, track, &(first - &base), seeds, &skipped].map(Int::clone);
                        let sown =
                            seq([at_origin.clone(), site_act(Verb::Sow, self.grid, numbers)]);
                        // Ludii oddity: `(to)` stays on the starting hole when that is passed over.
                        let whole = TO.with(
                            next_site,
                            VALUE.with(count - seeds + 1, self.with_capture(sown, hand, last)),
                        );
                        last.is(-1).choose(Effect::fail(RUNS_OFF, []), whole)
                    })
                });
                seeds.above(0).choose(
                    run,
                    TO.with(
                        is_at_origin.pick(start, TO),
                        self.with_capture(at_origin, hand, first),
                    ),
                )
            })
        })
    }

    fn hole_by_hole(&self, hand: Hand) -> Effect {
        hand.first.variable(|stop| {
            let seeds = hand
                .count
                .variable(|left| self.scatter(hand.start, hand.count, stop, left))
                .recorded();
            seeds.bind(|seeds| self.with_capture(seeds.replayed(), hand, &stop.get()))
        })
    }

    /// The actions that sow, and those of the capture in the position that they leave.
    fn with_capture(&self, sown: Effect, hand: Hand, last: &Int) -> Effect {
        let capture = self
            .capture
            .as_ref()
            .map(|capture| capture.after(&self.tracks, hand, last));
        let afterwards = capture.map(|capture| seq([sown.performed(), capture]).supposed());
        seq([sown].into_iter().chain(afterwards))
    }

    fn is_at_origin(&self, start: &Int) -> Cond {
        if self.origin.literal().is_some() {
            self.origin.clone()
        } else {
            FROM.with(start, self.origin.clone())
        }
    }

    fn seed(&self, start: &Int, hole: &Int) -> Effect {
        site_act(Verb::Drop, self.grid, [start.clone(), hole.clone()])
    }

    /// Records the actions that sow, and leaves `(to)` on the last hole.
    fn scatter(&self, start: &Int, count: &Int, stop: Var<Int>, left: Var<Int>) -> Effect {
        let advance = go(&self.tracks, stop, true);
        let at_origin = seq([
            FROM.with(start, self.drop_seeds(start, start, left)),
            TO.set(start),
        ]);
        let skip = self.skip_if.as_ref().map(|skip| {
            Int::from(0).variable(|skipped| {
                seq([TO.set(&advance), skipped.set(skipped.get() + 1)])
                    .repeat_while(skip & skipped.get().below(MAX_SKIPS))
            })
        });
        // Ludii oddity: `(to)` stays on the starting hole when that is passed over.
        let hole = (Bool::from(!self.include_self) & start.is(TO)).pick(&advance, TO);
        let drop = hole.bind(|hole| {
            hole.is(-1).choose(
                Effect::fail(RUNS_OFF, []),
                self.drop_seeds(start, hole, left),
            )
        });
        let onwards = List::range(1, count).reversed().each(|remaining| {
            seq([VALUE.set(remaining), TO.set(&advance)]
                .into_iter()
                .chain(skip)
                .chain([drop]))
            .only_if(left.get().above(0))
        });
        seq([at_origin.only_if(self.is_at_origin(start)), onwards])
    }

    fn drop_seeds(&self, start: &Int, hole: &Int, left: Var<Int>) -> Effect {
        let seed = self.seed(start, hole);
        self.per_hole.min(left).max(0).bind(|seeds| {
            seq([
                self.at_each_hole.clone(),
                List::upto(seeds).each(|_| seed),
                left.set(left.get() - seeds),
            ])
        })
    }
}

/// What happens where a sowing ends.
struct Capture {
    when: Cond,
    effect: Effect,
    backtracking: Option<Cond>,
    forward: Option<Cond>,
}

impl Capture {
    /// The effect at the last hole, and at each of the holes before or after it that qualify.
    fn after(&self, tracks: &Tracks, Hand { start, track, .. }: Hand, last: &Int) -> Effect {
        let (is_backwards, effect) = (self.backtracking.is_some(), self.effect.clone());
        let each_hole = |goes_on: &Cond, stop: Var<Int>, holes_left: Var<Int>| {
            let is_past = TO.get().is(-1) | !goes_on | Bool::from(is_backwards) & start.is(TO);
            let is_last = !goes_on | TO.set(go(tracks, stop, !is_backwards)).before(is_past);
            seq([
                FROM.set(start),
                effect.clone(),
                holes_left.set(is_last.pick(0, holes_left.get() - 1)),
            ])
            .repeat_while(holes_left.get().above(0) & &self.when)
        };
        let captures = match self.backtracking.as_ref().or(self.forward.as_ref()) {
            None => FROM.with(start, effect.clone()).only_if(&self.when),
            Some(goes_on) => FROM.kept(TO.kept(last.variable(|stop| {
                tracks
                    .sites(track)
                    .len()
                    .variable(|left| each_hole(goes_on, stop, left))
            }))),
        };
        seq([technique(Technique::AfterSowing), captures])
    }
}
