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
        let capture = apply.map(|effect| Capture { when: if_, effect: settled(cx, &effect), backtracking, forward });
        let sowing = Sowing {
            grid,
            tracks,
            per_hole: num_per_hole,
            at_each_hole: actions_of(&sow_effect),
            include_self,
            origin,
            skip_if,
        };
        let moves = start.unwrap_or_else(last_to).bind(|start| {
            count.unwrap_or_else(|| grid.count(start)).bind(|count| {
                sowing.tracks.named(track.as_deref(), &owner).bind(|track| {
                    let first = sowing.tracks.stop_at(track, start);
                    let effect = first.variable(|stop| {
                        count.variable(|left| sowing.scatter(start, count, stop, left)).recorded().bind(|seeds| {
                            let capture = capture.map(|capture| capture.after(&sowing.tracks, track, start, stop));
                            let afterwards =
                                capture.map(|capture| seq([seeds.replayed().performed(), capture]).supposed());
                            seq([seeds.replayed()].into_iter().chain(afterwards))
                        })
                    });
                    let can_sow = track.at_least(0) & (count.at_most(0) | first.at_least(0));
                    siteless(EFFECT, FROM.kept(TO.kept(VALUE.kept(effect)))).only_if(can_sow)
                })
            })
        });
        Ok(moves.then(then))
    }
);

/// The actions of an effect, with the consequences of each of its moves worked out now, as if it were the only one.
fn settled(cx: &mut Lowerer, effect: &Moves) -> Effect {
    match effect.term().has(&|op| matches!(op, Op::Then(_))) {
        true => effect.listed().each(|listed| performed_by(cx, listed).replayed()),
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
}

impl Sowing {
    /// Records the actions that sow, and leaves `(to)` on the last hole.
    fn scatter(&self, start: &Int, count: &Int, stop: Var<Int>, left: Var<Int>) -> Effect {
        let advance = go(&self.tracks, stop, true);
        let at_origin = seq([FROM.with(start, self.drop_seeds(start, start, left)), TO.set(start)]);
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
                Effect::fail("the sowing runs off the end of its track", []),
                self.drop_seeds(start, hole, left),
            )
        });
        let onwards = List::range(1, count).reversed().each(|remaining| {
            seq([VALUE.set(remaining), TO.set(&advance)].into_iter().chain(skip).chain([drop]))
                .only_if(left.get().above(0))
        });
        let is_at_origin =
            if self.origin.literal().is_some() { self.origin.clone() } else { FROM.with(start, self.origin.clone()) };
        seq([technique(Technique::Sow), at_origin.only_if(is_at_origin), onwards])
    }

    fn drop_seeds(&self, start: &Int, hole: &Int, left: Var<Int>) -> Effect {
        // The hole keeps its own marks.
        let seed = moving([self.grid.on; 2], [start, hole], [-1, -1].map(Int::from), self.grid.marks(hole));
        self.per_hole.min(left).max(0).bind(|seeds| {
            seq([self.at_each_hole.clone(), List::upto(seeds).each(|_| seed), left.set(left.get() - seeds)])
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
    fn after(self, tracks: &Tracks, track: &Int, start: &Int, stop: Var<Int>) -> Effect {
        let (is_backwards, take) = (self.backtracking.is_some(), seq([FROM.set(start), self.effect]));
        let captures = match self.backtracking.or(self.forward) {
            None => take.only_if(self.when),
            Some(goes_on) => tracks.sites(track).len().variable(|holes_left| {
                let is_past = TO.get().is(-1) | !&goes_on | Bool::from(is_backwards) & start.is(TO);
                let is_last = !goes_on | TO.set(go(tracks, stop, !is_backwards)).before(is_past);
                seq([take, holes_left.set(is_last.pick(0, holes_left.get() - 1))])
                    .repeat_while(holes_left.get().above(0) & self.when)
            }),
        };
        seq([technique(Technique::AfterSowing), captures])
    }
}
