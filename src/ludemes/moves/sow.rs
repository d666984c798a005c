//! Sowing seeds along a track.

use std::sync::{Arc, OnceLock};

use super::clauses::{Then, last_target};
use super::track_named;
use crate::board::{SiteType, Track};
use crate::check::ludemes;
use crate::ir::{Action, BOOKKEEPING, Cond, Features, Int, Machine, Marks, Move, Moves, Reads, Technique, Var};
use crate::ludemes::Lowerer;
use crate::optimise::Sieve;
use crate::source::Span;
use crate::state::{Layer, Place, Round, count_bits};

/// After this many holes in a row have been skipped, the next gets a seed whatever the rule says.
const MAX_SKIPS: u32 = 10_000;

/// Larger piles are sown by the loop that pays for its steps.
const MAX_DEALT: i32 = 1000;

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
        let (layer, start) = (cx.layer(on), start.unwrap_or_else(last_target));
        let outer = start.reads() | owner.reads() | count.as_ref().map_or(Reads::empty(), Int::reads);
        let tracks = (-1..=cx.setting().everybody()).map(|owner| {
            let (index, track) = track_named(&cx.setting().board.tracks, track.as_deref(), owner)?;
            let sites = 0..cx.setting().layout.places() as i32;
            Some((index, sites.map(|site| track.index_of(site).unwrap_or(usize::MAX)).collect()))
        });
        let seats = Reads::MOVER | Reads::NEXT;
        let is_fixed = |skip: &&Cond| (seats | Reads::TO).contains(skip.reads());
        let barring =
            skip_if.as_ref().filter(|skip| !is_fixed(skip)).map(|skip| cx.sieve(layer, skip.clone(), [Var::To; 2]));
        let has_laps = seats.contains(owner.reads())
            && (num_per_hole.constant() == Some(1) && sow_effect.is_none() && layer.is_default())
            && barring.as_ref().is_none_or(|skip| skip.is_setwise() && skip.is_free_of(&[Var::Value]))
            && !(outer | origin.reads() | if_.reads()).contains(Reads::IMPURE)
            && !cx.has(BOOKKEEPING | Features::STACKING | Features::HISTORY | Features::STORED_POSITION);
        let seats = cx.setting().everybody() as usize + 1;
        let sowing = Arc::new(Sowing {
            laps: (0..if has_laps { seats * seats } else { 0 }).map(|_| OnceLock::new()).collect(),
            seats,
            barring,
            layer,
            start,
            count,
            per_hole: num_per_hole,
            tracks: tracks.collect(),
            owner,
            at_each_hole: sow_effect,
            include_self,
            at_origin: Some(origin).filter(|origin| origin.constant() != Some(false)),
            skip: skip_if,
            ending: apply.map(|effect| {
                let is_simple = backtracking.is_none() && forward.is_none() && !effect.reads().contains(Reads::THEN);
                Ending { is_sure: if_.constant() == Some(true), when: if_, effect, backtracking, forward, is_simple }
            }),
            span: cx.span(),
        });
        let same = Arc::clone(&sowing);
        let rule = cx.rule(outer, &[Var::To, Var::Value], move |m| same.generate(m));
        let has_one_kind = cx.setting().pieces.len() == 2;
        let rule = if !cx.optimises() {
            rule
        } else if sowing.is_plain() && has_one_kind && !cx.has(Features::TOUCHED | Features::LAST_TOUCHED) {
            rule.single(true).with_in_place(move |m| sowing.apply_plainly(m).is_some() || sowing.apply_otherwise(m))
        } else {
            rule.single(true).with_in_place(move |m| sowing.apply_by_lap(m).is_some() || sowing.apply(m))
        };
        Ok(rule.followed_by(then))
    }
);

struct Sowing {
    layer: Layer,
    start: Int,
    count: Option<Int>,
    per_hole: Int,
    /// For each owner from -1, the track's number and the first stop at each site.
    tracks: Vec<Option<(usize, Vec<usize>)>>,
    owner: Int,
    at_each_hole: Option<Moves>,
    include_self: bool,
    at_origin: Option<Cond>,
    skip: Option<Cond>,
    ending: Option<Ending>,
    /// By mover and then by next player; empty unless sowing is only counting.
    laps: Box<[OnceLock<Option<Lap>>]>,
    seats: usize,
    /// The holes to skip, if the position has a say in that. Otherwise the laps leave them out.
    barring: Option<Sieve>,
    span: Span,
}

/// The holes of a looped track that get seeds, twice round.
struct Lap {
    track: usize,
    holes: Vec<Place>,
    /// The holes as bits of the first word.
    among: u64,
    stops: Vec<usize>,
    /// For each site of the track, the first of the holes that comes after it.
    after: Vec<Option<u16>>,
}

struct Ending {
    when: Cond,
    /// That always holds.
    is_sure: bool,
    effect: Moves,
    backtracking: Option<Cond>,
    forward: Option<Cond>,
    /// It acts on one hole, with no consequences.
    is_simple: bool,
}

/// Where a sowing has got to.
struct Hand<'g> {
    track: &'g Track,
    start: i32,
    stop: usize,
}

impl Hand<'_> {
    /// Moves on, and gives the site reached; -1 beyond the end of the track.
    #[inline]
    fn advance(&mut self) -> i32 {
        let Some(stop) = self.track.stops.get(self.stop) else { return -1 };
        self.stop = stop.next_index as usize;
        stop.next
    }

    fn retreat(&mut self) -> i32 {
        let Some(stop) = self.track.stops.get(self.stop) else { return -1 };
        self.stop = stop.previous_index as usize;
        stop.previous
    }
}

fn as_bits(places: &[Place]) -> Option<u64> {
    places.iter().try_fold(0, |bits, &place| Some(bits | 1u64.checked_shl(place.into())?))
}

impl Sowing {
    fn generate(&self, m: &mut Machine) {
        m.keeping([Var::From, Var::To, Var::Value], |m| {
            let first = m.actions.len();
            let Some(hand) = self.push_seeds(m) else { return m.actions.truncate(first) };
            if let Some(ending) = self.ending.as_ref().filter(|_| !m.wants_any()) {
                m.trying(|m| {
                    m.run(first..m.actions.len());
                    ending.push(m, hand);
                });
            }
            m.offer_built(Move::EFFECT, first);
        });
    }

    /// Whether it sows the whole pile where the last move went, into holes that the position has no say in.
    fn is_plain(&self) -> bool {
        matches!(self.start, Int::LastTo) && self.count.is_none() && self.at_origin.is_none() && self.barring.is_none()
    }

    /// [`Self::apply_by_lap`] for a plain sowing that stops short of a full lap.
    #[inline(always)]
    fn apply_plainly(&self, m: &mut Machine) -> Option<()> {
        let lap = self.laps.get(self.lap_number(m))?.get()?.as_ref()?;
        let start = m.state.turn.last.to;
        let first = usize::from((*lap.after.get(start as usize)?)?);
        let holes = lap.holes.get(first..first + lap.holes.len() / 2 - 1)?;
        let seeds = m.sow_pile(start as Place, holes)?;
        self.end_lap(m, lap, first + seeds - 1, [start, holes[seeds - 1].into(), 1]);
        Some(())
    }

    #[inline(never)]
    fn apply_otherwise(&self, m: &mut Machine) -> bool {
        self.apply_by_lap(m).is_some() || self.apply(m)
    }

    #[inline(always)]
    fn lap_number(&self, m: &Machine) -> usize {
        m.mover() as usize * self.seats + m.state.turn.next as usize
    }

    /// The commonest cases of [`Self::apply`], straight from a table. `None`, with nothing done, for any other.
    #[inline(always)]
    fn apply_by_lap(&self, m: &mut Machine) -> Option<()> {
        let lap = self.laps.get(self.lap_number(m))?.get_or_init(|| self.lap(m)).as_ref()?;
        let start = if let Int::LastTo = self.start { m.state.turn.last.to } else { self.start.eval(m) };
        let first = usize::from((*lap.after.get(start as usize)?)?);
        let pile = m.state.site(start).count;
        let count = self.count.as_ref().map_or(pile, |count| count.eval(m));
        let stay = self.at_origin.as_ref().is_some_and(|at_origin| m.with(Var::From, start, |m| at_origin.eval(m)));
        if count <= stay.into() || count > MAX_DEALT.min(pile) {
            return None;
        }
        let seeds = (count - i32::from(stay)) as usize;
        let barred = self.barred(m, lap, start, seeds)?;
        let last = m.sow_round(start as Place, seeds, Round { holes: &lap.holes, first, among: lap.among, barred })?;
        // Ludii oddity: `(to)` stays on the starting hole when that is passed over.
        let has_passed_start = !self.include_self && seeds > 1 && lap.holes[last] == lap.holes[first];
        let to = if has_passed_start { start } else { lap.holes[last].into() };
        self.end_lap(m, lap, last, [start, to, 1 + i32::from(stay)]);
        Some(())
    }

    /// Applies the ending at hole number `last`, with these values of `(from)`, `(to)` and `(value)`.
    #[inline(always)]
    fn end_lap(&self, m: &mut Machine, lap: &Lap, last: usize, [start, to, value]: [i32; 3]) {
        let Some(ending) = &self.ending else { return };
        let outer = [Var::From, Var::To, Var::Value].map(|var| m.vars[var]);
        (m.vars[Var::To], m.vars[Var::Value]) = (to, value);
        let pushed = m.actions.len();
        if ending.is_sure || ending.when.eval(m) {
            if ending.is_simple {
                m.vars[Var::From] = start;
                ending.effect.apply_all(m);
                m.actions.truncate(pushed);
            } else {
                ending.push(m, Hand { track: &m.setting.board.tracks[lap.track], start, stop: lap.stops[last] });
            }
        }
        [m.vars[Var::From], m.vars[Var::To], m.vars[Var::Value]] = outer;
        if m.actions.len() > pushed {
            m.run(pushed..m.actions.len());
            m.actions.truncate(pushed);
        }
    }

    /// The holes of a lap that get no seed, unless that takes more than a set to tell.
    #[inline(always)]
    fn barred(&self, m: &mut Machine, lap: &Lap, start: i32, seeds: usize) -> Option<u64> {
        let own = 1 << (start & 63);
        if self.skip.is_none() {
            let comes_round = seeds >= lap.holes.len() / 2;
            return Some(if comes_round && !self.include_self { own } else { 0 });
        }
        let skipped = self.barring.as_ref().map_or(0, |skip| skip.pass(m, 0, lap.among));
        let others = count_bits(lap.among & !skipped & !own);
        (others > 0 && (self.include_self || seeds <= others)).then_some(skipped)
    }

    /// Sows once, rather than once to see where it ends and once for real.
    #[inline(never)]
    fn apply(&self, m: &mut Machine) -> bool {
        let first = m.actions.len();
        let has_sown = m.keeping([Var::From, Var::To, Var::Value], |m| {
            let Some(hand) = self.scatter(m) else { return false };
            m.actions.truncate(first);
            match &self.ending {
                Some(ending) if ending.is_simple && !m.watched => ending.apply(m, hand.start),
                Some(ending) => ending.push(m, hand),
                None => {}
            }
            true
        });
        if has_sown && m.actions.len() > first {
            m.run(first..m.actions.len());
        }
        m.actions.truncate(first);
        has_sown
    }

    /// Sows, and leaves `(to)` on the last hole. `None` if there is no move.
    #[inline]
    fn scatter<'g>(&self, m: &mut Machine<'g>) -> Option<Hand<'g>> {
        let Some(per_hole) = self.per_hole.constant().filter(|_| self.at_each_hole.is_none() && !m.watched) else {
            let first = m.actions.len();
            let hand = self.push_seeds(m)?;
            m.run(first..m.actions.len());
            return Some(hand);
        };
        let mut holes = std::mem::take(&mut m.scratch.places);
        holes.clear();
        let hand = self.walk(m, |_, _, hole, left| {
            for _ in 0..per_hole.min(*left) {
                holes.push(self.layer.place(hole));
                *left -= 1;
            }
        });
        if let Some(hand) = &hand {
            let from = self.layer.place(hand.start);
            m.sow(from, &holes, as_bits(&holes).filter(|among| among.unbounded_shr(from.into()) & 1 == 0));
        }
        m.scratch.places = holes;
        hand
    }

    #[cold]
    fn lap(&self, m: &mut Machine) -> Option<Lap> {
        let (index, _) = self.tracks.get(self.owner.eval(m).wrapping_add(1) as usize)?.as_ref()?;
        let (track, sites) = (&m.setting.board.tracks[*index], m.setting.layout.numbered());
        let count = track.stops.len();
        let is_ring = track.stops.iter().enumerate().all(|(index, stop)| {
            let next = (index + 1) % count;
            (stop.next_index as usize, stop.next) == (next, track.stops[next].site)
                && track.index_of(stop.site) == Some(index)
                && (stop.site as usize) < sites
        });
        let is_sown = |&stop: &usize| {
            !self
                .skip
                .as_ref()
                .filter(|_| self.barring.is_none())
                .is_some_and(|skip| m.with(Var::To, track.stops[stop].site, |m| skip.eval(m)))
        };
        let stops: Vec<usize> = (0..count).filter(is_sown).collect();
        let mut after = vec![None; sites];
        for (index, stop) in track.stops.iter().enumerate().filter(|_| is_ring) {
            after[stop.site as usize] = Some(stops.partition_point(|&sown| sown <= index) as u16);
        }
        let holes = stops.iter().map(|&stop| self.layer.place(track.stops[stop].site)).collect::<Vec<_>>().repeat(2);
        let is_fit = is_ring && stops.len() > 1 && track.stops.iter().all(|stop| stop.site < 64);
        Some(Lap { track: *index, among: as_bits(&holes).filter(|_| is_fit)?, holes, stops: stops.repeat(2), after })
    }

    /// Pushes the actions that sow.
    fn push_seeds<'g>(&self, m: &mut Machine<'g>) -> Option<Hand<'g>> {
        m.actions.extend(m.watched.then_some(Action::Technique(Technique::Sow)));
        self.walk(m, |m, start, hole, left| self.drop_seeds(m, start, hole, left))
    }

    /// Calls `drop` with the first hole, each hole to be sown and the seeds that are left, and leaves `(to)` on the
    /// last. `None` if there is no move.
    #[inline(always)]
    fn walk<'g>(
        &self,
        m: &mut Machine<'g>,
        mut drop: impl FnMut(&mut Machine<'g>, i32, i32, &mut i32),
    ) -> Option<Hand<'g>> {
        let start = self.start.eval(m);
        let count = self.count.as_ref().map_or(m.top(self.layer, start).count, |count| count.eval(m));
        let (track, stops) = self.tracks.get(self.owner.eval(m).wrapping_add(1) as usize)?.as_ref()?;
        let stop = stops.get(start as usize).copied().unwrap_or(usize::MAX);
        let (mut hand, mut left) = (Hand { track: &m.setting.board.tracks[*track], start, stop }, count);
        if !m.spend(i64::from(count) * 20, self.span) {
            return None;
        }
        if self.at_origin.as_ref().is_some_and(|at_origin| m.with(Var::From, start, |m| at_origin.eval(m))) {
            m.with(Var::From, start, |m| drop(m, start, start, &mut left));
            m.vars[Var::To] = start;
        }
        if left > 0 && stop == usize::MAX {
            return None;
        }
        for remaining in (1..=count).rev() {
            if left <= 0 {
                break;
            }
            m.vars[Var::Value] = remaining;
            m.vars[Var::To] = hand.advance();
            if let Some(skip) = &self.skip {
                let mut skipped = 0;
                while skip.eval(m) && skipped < MAX_SKIPS && m.spend(1, self.span) {
                    (m.vars[Var::To], skipped) = (hand.advance(), skipped + 1);
                }
            }
            // Ludii oddity: `(to)` stays on the starting hole when that is passed over.
            let to = if !self.include_self && m.vars[Var::To] == start { hand.advance() } else { m.vars[Var::To] };
            if to == -1 {
                m.fail(self.span, "the sowing runs off the end of its track");
                return None;
            }
            drop(m, start, to, &mut left);
        }
        Some(hand)
    }

    #[inline]
    fn drop_seeds(&self, m: &mut Machine, start: i32, hole: i32, left: &mut i32) {
        let seeds = self.per_hole.eval(m).clamp(0, (*left).max(0));
        if let Some(effect) = &self.at_each_hole {
            effect.push_actions(m);
        }
        // The hole keeps its own marks.
        let (from, to, marked) = (self.layer.place(start), self.layer.place(hole), m.top(self.layer, hole));
        let marks = Marks::new(marked.state, marked.rotation.into(), marked.value);
        m.actions.extend((0..seeds).map(|_| Action::Move { from, to, from_level: -1, to_level: -1, marks }));
        *left -= seeds;
    }
}

impl Ending {
    #[inline]
    fn apply(&self, m: &mut Machine, start: i32) {
        if self.is_sure || self.when.eval(m) {
            m.vars[Var::From] = start;
            self.effect.apply_all(m);
        }
    }

    /// Pushes the effect at the last hole, and at each of the holes before or after it that qualify.
    fn push(&self, m: &mut Machine, mut hand: Hand) {
        m.actions.extend(m.watched.then_some(Action::Technique(Technique::AfterSowing)));
        for _ in 0..hand.track.stops.len() {
            if !self.when.eval(m) {
                return;
            }
            m.vars[Var::From] = hand.start;
            m.push_settled_effect(&self.effect);
            let (goes_on, backwards) = match (&self.backtracking, &self.forward) {
                (Some(goes_on), _) => (goes_on, true),
                (None, Some(goes_on)) => (goes_on, false),
                (None, None) => return,
            };
            if !goes_on.eval(m) {
                return;
            }
            let hole = if backwards { hand.retreat() } else { hand.advance() };
            m.vars[Var::To] = hole;
            if hole == -1 || !goes_on.eval(m) || (backwards && hole == hand.start) {
                return;
            }
        }
    }
}
