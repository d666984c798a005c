//! Sowing without a branch for each seed.

use gdc_ir::schema::{Features, Place, Setting};
use gdc_runtime::Action;
use gdc_runtime::kernels::{holes, stop_after};
use gdc_runtime::primitives::perform;
use gdc_runtime::state::{Slot, State};

/// A track that goes round, and passes each of its sites once.
pub(crate) struct Lap {
    /// The place of each stop, twice round.
    places: Box<[Place]>,
    /// Those places as bits, if they are all in the first word.
    among: u64,
}

impl Lap {
    /// By track.
    pub(crate) fn all(schema: &Setting) -> Vec<Option<Self>> {
        let of = |track: usize| {
            let count = schema.board.tracks[track].stops.len() as i32;
            let round: Vec<(i32, i32)> = holes(schema, track, count - 1, -1)
                .take(count as usize)
                .collect();
            let places: Vec<Place> = round
                .iter()
                .map(|hole| schema.layout.default_layer().place(hole.0))
                .collect();
            let among = places
                .iter()
                .fold(0u64, |all, &place| all | 1u64.unbounded_shl(place.into()));
            let is_simple =
                round.iter().map(|hole| hole.1).eq(0..count) && among.count_ones() == count as u32;
            let are_sites = places
                .iter()
                .all(|&place| usize::from(place) < schema.layout.places());
            (count > 1 && is_simple && are_sites).then(|| Self {
                places: places.repeat(2).into(),
                among,
            })
        };
        (0..schema.board.tracks.len()).map(of).collect()
    }

    #[inline(always)]
    fn count(&self) -> usize {
        self.places.len() / 2
    }
}

impl super::Machine<'_> {
    /// See [`Kernel::StopAfter`](gdc_ir::Kernel::StopAfter).
    #[inline(always)]
    pub(crate) fn stop_after(
        &mut self,
        [track, stop, seeds, skipped]: [i32; 4],
        origin: Option<gdc_ir::Origin>,
    ) -> i32 {
        if let Some(Some(lap)) = self.rules.laps.get(track as usize)
            && let Some(&own) = lap.places[..lap.count()].get(stop as usize)
            && (skipped == -1 || skipped == own.into())
            && seeds >= 0
        {
            let count = lap.count() as i32;
            let round = lap.count() as i32 - i32::from(skipped != -1);
            let end = stop
                + if seeds <= round {
                    seeds
                } else {
                    (seeds - 1) % round + 1
                };
            return if end < count { end } else { end - count };
        }
        if self.spend_on_list(seeds.max(0) as usize, origin) {
            stop_after(self.schema, track, stop, seeds, skipped)
        } else {
            -1
        }
    }

    /// For a game in which a piece is no more than its slot.
    #[inline(always)]
    pub(super) fn sow(
        &mut self,
        from: Place,
        [track, stop]: [u16; 2],
        seeds: i32,
        skips_start: bool,
    ) {
        let (schema, state) = (self.schema, &mut self.state);
        let owner = schema.pieces[usize::from(state.top(from).what)].owner as u8;
        let mut seeds = seeds as usize;
        if let Some(Some(lap)) = self.rules.laps.get(usize::from(track))
            && lap.places[..lap.count()].get(usize::from(stop)) == Some(&from)
            && schema.has(Features::COUNT)
        {
            // Each lap ends where it began.
            while state.deal(
                from,
                &lap.places[usize::from(stop) + 1..][..seeds.min(lap.count() - 1)],
                lap.among,
                owner,
            ) {
                seeds = seeds.saturating_sub(lap.count() - 1);
                if seeds > 0 && !skips_start {
                    drop_seed(schema, state, from, from);
                    seeds -= 1;
                }
                if seeds == 0 {
                    return;
                }
            }
        }
        let holes = holes(
            schema,
            track.into(),
            stop.into(),
            if skips_start { from.into() } else { -1 },
        );
        holes.take(seeds).for_each(|(site, _)| {
            drop_seed(
                schema,
                state,
                from,
                schema.layout.default_layer().place(site),
            )
        });
    }
}

#[inline(always)]
pub(super) fn drop_seed(schema: &Setting, state: &mut State, from: Place, to: Place) {
    let (source, hole) = (state.top(from), state.top(to));
    let is_simple =
        from != to && source.what != 0 && source.count > 0 && schema.has(Features::COUNT);
    if is_simple && hole.what == source.what && hole.count > 0 {
        state.adjust(to, |pile| pile.count = pile.count.saturating_add(1));
    } else if is_simple && (hole.what, hole.who, hole.count) == (0, 0, 0) {
        let who = schema.pieces[usize::from(source.what)].owner as u8;
        state.occupy(
            to,
            Slot {
                what: source.what,
                who,
                count: 1,
                ..hole
            },
        );
    } else {
        return perform(schema, state, Action::Drop { from, to });
    }
    if source.count == 1 {
        state.vacate(from)
    } else {
        state.adjust(from, |pile| pile.count -= 1)
    }
}
