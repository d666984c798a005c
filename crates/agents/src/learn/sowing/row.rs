//! Counts on one row of pits. They are arithmetic on the seeds, and play no move.

use smallvec::SmallVec;

/// Where the seeds of a pit go in one lap, which as in Awale leaves out the pit itself.
#[derive(Debug)]
pub(super) struct Route {
    /// For each stop, which of the rival's pits it is, if it is one.
    pub(super) stops: Vec<Option<usize>>,
    /// The fewest seeds that get to the rival's row.
    reach: usize,
}

impl Route {
    pub(super) fn new(stops: Vec<Option<usize>>) -> Self {
        Self {
            reach: stops
                .iter()
                .position(Option::is_some)
                .map_or(usize::MAX, |stop| stop + 1),
            stops,
        }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Row<'a> {
    pub(super) seeds: &'a [u16],
    /// The other row.
    pub(super) facing: &'a [u16],
    pub(super) routes: &'a [Route],
}

impl Row<'_> {
    pub(super) fn pits_with(self, wanted: impl Fn(usize) -> bool) -> usize {
        self.seeds
            .iter()
            .filter(|&&seeds| wanted(seeds.into()))
            .count()
    }

    /// For each pit whose last seed would fall in the other row: where, and how many seeds would then be there.
    pub(super) fn landings(self) -> impl Iterator<Item = (usize, usize)> {
        self.seeds
            .iter()
            .zip(self.routes)
            .filter_map(move |(&seeds, route)| {
                let (last, lap) = (usize::from(seeds).checked_sub(1)?, route.stops.len());
                let (laps, stop) = if last < lap {
                    (0, last)
                } else {
                    (last.checked_div(lap)?, last % lap)
                };
                route.stops[stop]
                    .map(|target| (target, usize::from(self.facing[target]) + laps + 1))
            })
    }

    /// The pits that could capture so many seeds.
    pub(super) fn attackers(self, seeds: usize) -> usize {
        self.landings().filter(|landing| landing.1 == seeds).count()
    }

    /// The pits of the other row where so many seeds could be captured.
    pub(super) fn targets(self, seeds: usize) -> usize {
        let mut targets: SmallVec<[usize; 8]> = self
            .landings()
            .filter(|landing| landing.1 == seeds)
            .map(|landing| landing.0)
            .collect();
        targets.sort_unstable();
        targets.dedup();
        targets.len()
    }

    /// The pits with enough seeds to get to the other row.
    pub(super) fn reaching(self) -> usize {
        self.seeds
            .iter()
            .zip(self.routes)
            .filter(|&(&seeds, route)| usize::from(seeds) >= route.reach)
            .count()
    }

    /// How many moves in a row keep every seed in this row, if the foremost such pit is always the one played.
    pub(super) fn moves_in_hand(self) -> usize {
        let (mut seeds, mut moves) = (SmallVec::<[u16; 16]>::from_slice(self.seeds), 0);
        let stays = |seeds: &[u16], pit: usize| (1..seeds.len() - pit).contains(&seeds[pit].into());
        while let Some(pit) = (0..seeds.len()).rev().find(|&pit| stays(&seeds, pit)) {
            let sown = usize::from(std::mem::take(&mut seeds[pit]));
            seeds[pit + 1..=pit + sown]
                .iter_mut()
                .for_each(|seeds| *seeds = seeds.saturating_add(1));
            moves += 1;
        }
        moves
    }
}
