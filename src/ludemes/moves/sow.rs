//! Sowing seeds along a track.

use std::sync::{Arc, OnceLock};

use super::clauses::{Then, last_target};
use super::track_named;
use crate::board::{SiteType, Track};
use crate::check::ludemes;
use crate::ir::{
    Action, BOOKKEEPING, Cond, Features, Int, Machine, Marks, Move, Moves, Reads, Setting, Technique, Var,
};
use crate::ludemes::Lowerer;
use crate::source::Span;
use crate::state::{Layer, Place, Slot};

/// After this many holes in a row have been skipped, the next gets a seed whatever the rule says.
const MAX_SKIPS: u32 = 10_000;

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
        let is_settled = seats.contains(owner.reads())
            && skip_if.as_ref().is_none_or(|skip| (seats | Reads::TO).contains(skip.reads()))
            && origin.constant() == Some(false)
            && !outer.contains(Reads::IMPURE);
        let sowing = Arc::new(Sowing {
            laps: (0..if is_settled { (cx.setting().everybody() + 1).pow(2) } else { 0 })
                .map(|_| OnceLock::new())
                .collect(),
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
                Ending { when: if_, effect, backtracking, forward, is_simple }
            }),
            span: cx.span(),
        });
        let same = Arc::clone(&sowing);
        let rule = cx.rule(outer, &[Var::To, Var::Value], move |m| same.generate(m));
        let rule = match sowing.plain_seed(cx.setting()) {
            _ if !cx.optimises() => rule,
            Some(seed) => rule.single(true).with_in_place(move |m| sowing.apply_plainly(m, seed)),
            None => rule.single(true).with_in_place(move |m| sowing.apply(m)),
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
    /// By mover and then by next player; empty unless those alone decide where the seeds go.
    laps: Box<[OnceLock<Option<Lap>>]>,
    span: Span,
}

/// The holes of a looped track that get seeds, twice round.
struct Lap {
    track: usize,
    holes: Vec<Place>,
    /// The holes as bits, if they all lie in the first word.
    among: Option<u64>,
    stops: Vec<usize>,
    /// For each site of the track, the first of the holes that comes after it.
    after: Vec<Option<u16>>,
}

impl Lap {
    /// The holes that so many seeds from a site go to, unless they would come round to it.
    #[inline(always)]
    fn holes_after(&self, site: i32, seeds: usize) -> Option<&[Place]> {
        let first = usize::from((*self.after.get(site as usize)?)?);
        self.holes.get(first..first.wrapping_add(seeds)).filter(|_| (1..self.holes.len() / 2).contains(&seeds))
    }
}

struct Ending {
    when: Cond,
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

    /// The game's only kind of piece, if this sows all that are where the last move went, one to a hole.
    fn plain_seed(&self, setting: &Setting) -> Option<Slot> {
        let [_, seed] = &setting.pieces[..] else { return None };
        let is_plain = matches!((&self.start, &self.count, &self.per_hole), (Int::LastTo, None, Int::Const(1)))
            && (self.at_each_hole.is_none() && !self.laps.is_empty() && self.layer.is_default())
            && self.ending.as_ref().is_none_or(|ending| ending.is_simple)
            && (setting.layout.places() <= 64 && !setting.has(BOOKKEEPING | Features::STACKING));
        is_plain.then_some(Slot { what: 1, who: seed.owner as u8, count: 1, ..Slot::EMPTY })
    }

    /// The commonest case of [`Self::apply`], with all else left out.
    #[inline(always)]
    fn apply_plainly(&self, m: &mut Machine, seed: Slot) -> bool {
        let (start, seats) = (m.state.turn.last.to, m.setting.everybody() as usize + 1);
        let last = self.laps[m.mover() as usize * seats + m.state.turn.next as usize].get().and_then(|lap| {
            let holes = lap.as_ref()?.holes_after(start, m.state.site(start).count as usize)?;
            (!m.watched && m.sow_plainly(start as Place, holes, seed)).then(|| holes[holes.len() - 1])
        });
        let Some(last) = last else { return self.apply(m) };
        if let Some(ending) = &self.ending {
            m.keeping([Var::From, Var::To, Var::Value], |m| {
                (m.vars[Var::To], m.vars[Var::Value]) = (last.into(), 1);
                ending.apply(m, start);
            });
        }
        true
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
        if let Some(hand) = (per_hole == 1).then(|| self.scatter_within_a_lap(m)).flatten() {
            return Some(hand);
        }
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

    /// Sows straight from a table, if the holes to skip are known and the seeds do not come round to the start.
    #[inline(always)]
    fn scatter_within_a_lap<'g>(&self, m: &mut Machine<'g>) -> Option<Hand<'g>> {
        let seats = m.setting.everybody() as usize + 1;
        let lap = self
            .laps
            .get(m.mover() as usize * seats + m.state.turn.next as usize)?
            .get_or_init(|| self.lap(m))
            .as_ref()?;
        let start = self.start.eval(m);
        let count = self.count.as_ref().map_or(m.count(self.layer, start), |count| count.eval(m)) as usize;
        let first = usize::from(
            lap.after.get(start as usize).copied().flatten().filter(|_| (1..lap.holes.len() / 2).contains(&count))?,
        );
        m.sow(self.layer.place(start), &lap.holes[first..first + count], lap.among);
        let (track, stop) = (&m.setting.board.tracks[lap.track], lap.stops[first + count - 1]);
        (m.vars[Var::To], m.vars[Var::Value]) = (track.stops[stop].site, 1);
        Some(Hand { track, start, stop })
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
            !self.skip.as_ref().is_some_and(|skip| m.with(Var::To, track.stops[stop].site, |m| skip.eval(m)))
        };
        let stops: Vec<usize> = (0..count).filter(is_sown).collect();
        let mut after = vec![None; sites];
        for (index, stop) in track.stops.iter().enumerate().filter(|_| is_ring) {
            after[stop.site as usize] = Some(stops.partition_point(|&sown| sown <= index) as u16);
        }
        let holes = stops.iter().map(|&stop| self.layer.place(track.stops[stop].site)).collect::<Vec<_>>().repeat(2);
        Some(Lap { track: *index, among: as_bits(&holes), holes, stops: stops.repeat(2), after })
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
        let count = self.count.as_ref().map_or(m.count(self.layer, start), |count| count.eval(m));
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
        if self.when.constant().unwrap_or_else(|| self.when.eval(m)) {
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
