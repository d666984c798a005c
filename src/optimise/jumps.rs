//! Steps, leaps and short hops of many pieces at once.
//!
//! Moves that cover the same distance in site numbers, between the same two words, are one rotation and one mask. So
//! boards of any size and tiling work, and the more regular their numbering the fewer the operations.

use std::sync::Arc;

use super::lots::Fans;
use super::{ByFacing, Sieve};
use crate::board::{Absolute, Site, Table};
use crate::ir::{Batch, Cond, Likely, Machine, Movers, Origin, Reads, Recipe, Setting, Var};
use crate::state::{bit_count, bits};

/// Where a piece lands from some site, and what it goes over, which for a step or leap is where it lands.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Jump {
    pub(crate) over: Site,
    pub(crate) to: Site,
}

/// The jumps from one word that all go the same distance into the same words.
#[derive(Clone, Copy, Debug)]
pub(super) struct Shift {
    pub(super) origins: u64,
    pub(super) over: Offset,
    pub(super) to: Offset,
    /// Its moves, without their recipe and targets.
    pub(super) batch: Batch,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Offset {
    distance: i32,
    pub(super) word: u32,
}

impl Offset {
    fn new(from: Site, to: Site) -> Self {
        Self { distance: to as i32 - from as i32, word: to / 64 }
    }

    #[inline(always)]
    pub(super) fn forward(self, bits: u64) -> u64 {
        bits.rotate_left(self.distance as u32)
    }

    #[inline(always)]
    pub(super) fn backward(self, bits: u64) -> u64 {
        bits.rotate_right(self.distance as u32)
    }
}

pub(super) struct Tables {
    /// By word of origin.
    pub(super) shifts: Table<Shift>,
    /// By site of origin, the words and bits where a step or leap lands.
    landings: Table<(u32, u64)>,
    /// By site of origin, for hops.
    pub(super) jumps: Table<Jump>,
    /// On a board of up to four words, for each site a power of two of them: the sites that it lands on or hops over.
    near: Vec<u64>,
    /// On a board of up to two words, the hops again.
    pub(super) fans: Vec<Fans>,
    /// How many shifts cost as much as taking one piece by itself.
    pub(super) worth: usize,
}

impl Tables {
    fn new(jumps: Table<Jump>) -> Self {
        let sites = 0..jumps.len() as Site;
        let mut shifts: Vec<Vec<Shift>> = vec![Vec::new(); jumps.len().div_ceil(64)];
        for (from, jump) in sites.clone().flat_map(|from| jumps.get(from).iter().map(move |jump| (from, jump))) {
            let (shifts, bit) = (&mut shifts[from as usize / 64], 1 << (from % 64));
            let (over, to) = (Offset::new(from, jump.over), Offset::new(from, jump.to));
            // A jump that is listed twice is two moves.
            match shifts.iter_mut().find(|shift| (shift.over, shift.to) == (over, to) && shift.origins & bit == 0) {
                Some(shift) => shift.origins |= bit,
                None => {
                    let data = if over == to { -1 } else { (to.distance - over.distance) as i16 };
                    let (from, word) = ((64 * to.word as i32 - to.distance) as i16, to.word as u8);
                    shifts.push(Shift {
                        origins: bit,
                        over,
                        to,
                        batch: Batch { from, data, word, shifted: true, ..Batch::default() },
                    });
                }
            }
        }
        let words = if jumps.len() <= 256 { jumps.len().div_ceil(64).next_power_of_two() } else { 0 };
        let mut near = vec![0; jumps.len() * words];
        for (from, near) in sites.clone().zip(near.chunks_mut(words.max(1))) {
            jumps.get(from).iter().for_each(|jump| near[jump.over as usize / 64] |= 1 << (jump.over % 64));
        }
        let landings = sites.map(|from| by_word(jumps.get(from).iter().map(|jump| jump.to))).collect();
        let hops = jumps.items().iter().filter(|jump| jump.over != jump.to).count();
        let fans = if hops > 0 && jumps.len() <= 128 { Fans::of(&jumps) } else { Vec::new() };
        Self { shifts: shifts.into_iter().collect(), landings, near, fans, worth: if hops > 0 { 2 } else { 1 }, jumps }
    }

    #[inline(always)]
    pub(super) fn shifts_of<const N: usize>(&self, word: usize) -> &[Shift] {
        if N == 1 { self.shifts.items() } else { self.shifts.get(word as u32) }
    }

    #[inline(always)]
    pub(super) fn near<const N: usize>(&self, from: usize) -> &[u64; N] {
        &self.near.as_chunks().0[from]
    }
}

/// Sites as words and their bits.
pub(crate) fn by_word(sites: impl Iterator<Item = Site>) -> Vec<(u32, u64)> {
    let mut words: Vec<(u32, u64)> = Vec::new();
    for site in sites {
        match words.iter_mut().find(|(word, _)| *word == site / 64) {
            Some((_, bits)) => *bits |= 1 << (site % 64),
            None => words.push((site / 64, 1 << (site % 64))),
        }
    }
    words
}

type Geometry = Box<dyn Fn(&mut Machine, Site, Option<Absolute>) -> Vec<Jump> + Send + Sync>;

/// A rule that moves a piece straight to a site that passes a test, perhaps over one that passes another.
pub(crate) struct Jumper {
    tables: ByFacing<Arc<Tables>>,
    geometry: Geometry,
    pub(super) hurdle: Option<Sieve>,
    pub(crate) landing: Sieve,
    /// Its number is, for a hop, how far past the hurdle the piece lands, and otherwise the level.
    pub(super) recipe: Recipe,
    /// The number of a step or leap: the level that it is from, or -1 for the top.
    level: i16,
    /// The tests do not ask where the piece comes from.
    pub(super) can_shift: bool,
    /// In a list that players see, its moves come among those of the rules that have no tables.
    pub(super) comes_late: bool,
}

impl Jumper {
    /// `geometry` gives the jumps from a site for a piece that faces some way; without a hurdle, no two land alike.
    pub(crate) fn new(
        setting: &Setting,
        geometry_reads: Reads,
        hurdle: Option<Sieve>,
        landing: Sieve,
        recipe: Recipe,
        geometry: impl Fn(&mut Machine, Site, Option<Absolute>) -> Vec<Jump> + Send + Sync + 'static,
    ) -> Option<Self> {
        let tables = ByFacing::new(setting, geometry_reads)?;
        let can_shift = hurdle.iter().chain([&landing]).all(|sieve| sieve.is_free_of(&[Var::From]));
        Some(Self {
            tables,
            geometry: Box::new(geometry),
            hurdle,
            landing,
            recipe,
            level: -1,
            can_shift,
            comes_late: false,
        })
    }

    pub(crate) fn coming_late(self, comes_late: bool) -> Self {
        Self { comes_late, ..self }
    }

    /// For steps that name their level, and are listed set-wise only for lone pieces.
    pub(crate) fn at_ground_level(self) -> Self {
        Self { level: 0, ..self }
    }

    #[inline]
    pub(super) fn tables(&self, m: &mut Machine, what: u16) -> &Arc<Tables> {
        self.tables.get(m, what, |m, facing| {
            let sites = 0..m.setting.layout.default_layer().count() as Site;
            Arc::new(Tables::new(sites.map(|site| (self.geometry)(m, site, facing)).collect()))
        })
    }

    /// Whether the planes tell everything that its tests ask.
    pub(super) fn is_exact(&self) -> bool {
        self.hurdle.iter().chain([&self.landing]).all(|sieve| sieve.covers().is_some())
    }

    /// Whether its tests can be put to the whole board at once, before any piece is looked at.
    pub(super) fn is_flat(&self) -> bool {
        let is_flat = |sieve: &Sieve| sieve.is_flat() && sieve.is_free_of(&[Var::From, Var::Level]);
        self.hurdle.iter().chain([&self.landing]).all(is_flat)
    }

    /// Of the sites of a word that the planes allow it to land on and to go over, those that pass the rest of its tests.
    #[inline(never)]
    pub(super) fn narrow(&self, m: &mut Machine, word: u32, [open, hurdles]: [u64; 2]) -> [u64; 2] {
        let board = m.setting.layout.default_layer().board_bits(word);
        let hurdles = self.hurdle.as_ref().map_or(0, |hurdle| hurdle.pass_rest(m, word, hurdles & board));
        [self.landing.pass_rest(m, word, open & board), hurdles]
    }

    /// What the planes do not tell, if it can be tested from the two ends of a move.
    pub(super) fn proviso(&self) -> Option<Cond> {
        let hurdle_is_exact = self.hurdle.iter().all(|hurdle| hurdle.covers().is_some());
        self.landing.proviso(&[Var::From, Var::To]).filter(|_| hurdle_is_exact)
    }

    /// Keeps those moves of the machine's batches, from `first` on, that pass the rest of its tests.
    pub(super) fn refine(&self, m: &mut Machine, first: usize) {
        let mut kept = first;
        for index in first..m.batches.len() {
            let batch = m.batches[index];
            let mut targets = batch.bits & m.wanted(batch.word.into());
            m.vars[Var::From] = batch.from.into();
            if let Some(hurdle) = &self.hurdle {
                for bit in bits(targets) {
                    let over = (batch.ends(bit as u32).1 - batch.data) as u32;
                    targets ^= u64::from(hurdle.pass_rest(m, over / 64, 1 << (over % 64)) == 0) << bit;
                }
            }
            let bits = self.landing.pass_rest(m, batch.word.into(), targets);
            m.batches[kept] = Batch { bits, ..batch };
            kept += usize::from(bits != 0);
        }
        m.batches.truncate(kept);
    }

    /// Lists the moves of some pieces, and leaves `(from)` changed.
    #[inline]
    pub(crate) fn generate(&self, m: &mut Machine, movers: Movers) {
        let tables = self.tables(m, movers.what);
        let shifts = tables.shifts.get(movers.word);
        match &self.hurdle {
            _ if self.can_shift
                && !movers.bits.is_power_of_two()
                && bit_count(movers.bits) * tables.worth >= shifts.len() =>
            {
                self.shift(m, shifts, movers.bits)
            }
            None => self.land(m, tables, movers),
            Some(hurdle) => self.hop(m, tables, hurdle, movers),
        }
    }

    #[inline(never)]
    fn shift(&self, m: &mut Machine, shifts: &[Shift], pieces: u64) {
        let landing = self.landing.cover(&m.state);
        let hurdle = self.hurdle.as_ref().map(|hurdle| (hurdle, hurdle.cover(&m.state)));
        for &Shift { origins, over, to, .. } in shifts {
            let mut able = pieces & origins;
            if let Some((_, cover)) = hurdle {
                able &= over.backward(cover.word(&m.state, over.word));
            }
            let (mut targets, mut data) = (to.forward(able) & landing.word(&m.state, to.word), self.level);
            if targets == 0 {
                continue;
            }
            if let Some((hurdle, _)) = hurdle {
                targets = to.forward(over.backward(hurdle.pass_rest(m, over.word, over.forward(to.backward(targets)))));
                data = (to.distance - over.distance) as i16;
            }
            let targets = self.landing.pass_rest(m, to.word, targets & m.wanted(to.word));
            m.offer_batch(&self.recipe, Origin::Behind(to.distance), to.word, targets, data);
            if m.has_enough() {
                return;
            }
        }
    }

    #[inline(never)]
    fn land(&self, m: &mut Machine, tables: &Tables, movers: Movers) {
        let landing = self.landing.cover(&m.state);
        for from in movers.sites() {
            m.vars[Var::From] = from;
            for &(word, reach) in tables.landings.get(from as Site) {
                let targets = self.landing.pass_rest(m, word, reach & m.wanted(word) & landing.word(&m.state, word));
                m.offer_batch(&self.recipe, Origin::Site(from), word, targets, self.level);
            }
            if m.has_enough() {
                return;
            }
        }
    }

    /// Lists the steps of the piece at a level of a stack, for a list that nobody sees, and leaves `(from)` changed.
    #[inline]
    pub(crate) fn land_from_level(&self, m: &mut Machine, from: i32, level: i16) {
        let tables = self.tables(m, m.state.site(from).what);
        m.vars[Var::From] = from;
        let offer = |m: &mut Machine, &(word, reach): &(u32, u64)| {
            let targets = self.landing.pass(m, word, reach);
            m.offer_batch(&self.recipe, Origin::Site(from), word, targets, level);
        };
        m.at_level(level, |m| match tables.landings.get(from as Site) {
            [only] => offer(m, only),
            words => words.iter().for_each(|word| offer(m, word)),
        });
    }

    #[inline(never)]
    fn hop(&self, m: &mut Machine, tables: &Tables, hurdle: &Sieve, movers: Movers) {
        let covers = (hurdle.cover(&m.state), self.landing.cover(&m.state));
        let passes = |sieve: &Sieve, m: &mut Machine, site: Site| sieve.pass_rest(m, site / 64, 1 << (site % 64)) != 0;
        for from in movers.sites() {
            m.vars[Var::From] = from;
            for &Jump { over, to } in tables.jumps.get(from as Site) {
                let likely =
                    covers.0.word(&m.state, over / 64) >> (over % 64) & covers.1.word(&m.state, to / 64) >> (to % 64);
                if likely & 1 != 0 && passes(hurdle, m, over) && passes(&self.landing, m, to) {
                    m.offer_recipe(&self.recipe, from, to as i32, to as i32 - over as i32);
                }
            }
            if m.has_enough() {
                return;
            }
        }
    }
}

/// A filter for the sites from which some line has a site that passes `first`, and then one that passes either test.
/// `pairs` gives the first two sites of each line of a site.
pub(crate) fn flanking(
    sites: usize,
    first: &Sieve,
    second: &Sieve,
    pairs: impl Fn(Site) -> Vec<Jump>,
) -> Option<Likely> {
    let (first, second) = (first.covers()?.clone(), second.covers()?.clone());
    let shifts = Tables::new((0..sites as Site).map(pairs).collect()).shifts;
    Some(Arc::new(move |m, word, candidates| {
        let (first, second) = (first.now(&m.state), second.now(&m.state));
        let words = |word| (first.word(&m.state, word), second.word(&m.state, word));
        let here = words(word);
        let found = shifts.get(word).iter().fold(0, |found, Shift { origins, over, to, .. }| {
            let [near, far] = [over.word, to.word].map(|other| if other == word { here } else { words(other) });
            found | origins & over.backward(near.0) & to.backward(far.0 | far.1)
        });
        candidates & found
    }))
}
