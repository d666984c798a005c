//! Steps, leaps and short hops of many pieces at once.
//!
//! Moves that cover the same distance in site numbers, between the same two words, are one rotation and one mask. So
//! boards of any size and tiling work, and the more regular their numbering the fewer the operations.

use super::{ByFacing, Sieve};
use crate::board::{Absolute, Site, Table};
use crate::ir::{Machine, Movers, Origin, Reads, Recipe, Setting, Var};
use crate::state::bit_count;

/// Where a piece lands from some site, and what it goes over, which for a step or leap is where it lands.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Jump {
    pub(crate) over: Site,
    pub(crate) to: Site,
}

/// The jumps from one word that all go the same distance into the same words.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Shift {
    origins: u64,
    over: Offset,
    to: Offset,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Offset {
    distance: i32,
    word: u32,
}

impl Offset {
    fn new(from: Site, to: Site) -> Self {
        Self { distance: to as i32 - from as i32, word: to / 64 }
    }

    #[inline]
    fn forward(self, bits: u64) -> u64 {
        bits.rotate_left(self.distance as u32)
    }

    #[inline]
    fn backward(self, bits: u64) -> u64 {
        bits.rotate_right(self.distance as u32)
    }
}

struct Tables {
    /// By word of origin.
    shifts: Table<Shift>,
    /// By site of origin, the words and bits where a step or leap lands.
    landings: Table<(u32, u64)>,
    /// By site of origin, for hops.
    jumps: Table<Jump>,
    /// How many shifts cost as much as taking one piece by itself.
    worth: usize,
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
                None => shifts.push(Shift { origins: bit, over, to }),
            }
        }
        let landings = sites.map(|from| by_word(jumps.get(from).iter().map(|jump| jump.to))).collect();
        let hops = jumps.items().iter().filter(|jump| jump.over != jump.to).count();
        Self { shifts: shifts.into_iter().collect(), landings, worth: (hops / jumps.len().max(1)).max(1), jumps }
    }
}

/// Sites as words and their bits.
pub(super) fn by_word(sites: impl Iterator<Item = Site>) -> Vec<(u32, u64)> {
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
    tables: ByFacing<Box<Tables>>,
    geometry: Geometry,
    hurdle: Option<Sieve>,
    landing: Sieve,
    /// Its number is, for a hop, how far past the hurdle the piece lands, and otherwise -1.
    recipe: Recipe,
    /// The tests do not ask where the piece comes from.
    can_shift: bool,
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
        Some(Self { tables, geometry: Box::new(geometry), hurdle, landing, recipe, can_shift })
    }

    /// Lists the moves of some pieces, and leaves `(from)` changed.
    #[inline]
    pub(crate) fn generate(&self, m: &mut Machine, movers: Movers) {
        let tables = self.tables.get(m, movers.what, |m, facing| {
            let sites = 0..m.setting.layout.default_layer().count() as Site;
            Box::new(Tables::new(sites.map(|site| (self.geometry)(m, site, facing)).collect()))
        });
        let shifts = tables.shifts.get(movers.word);
        match &self.hurdle {
            _ if self.can_shift && bit_count(movers.bits) * tables.worth >= shifts.len() => {
                self.shift(m, shifts, movers.bits)
            }
            None => self.land(m, tables, movers),
            Some(hurdle) => self.hop(m, tables, hurdle, movers),
        }
    }

    #[inline]
    fn shift(&self, m: &mut Machine, shifts: &[Shift], pieces: u64) {
        let landing = self.landing.cover(&m.state);
        let hurdle = self.hurdle.as_ref().map(|hurdle| (hurdle, hurdle.cover(&m.state)));
        for &Shift { origins, over, to } in shifts {
            let mut able = pieces & origins;
            if let Some((_, cover)) = hurdle {
                able &= over.backward(cover.word(&m.state, over.word));
            }
            let (mut targets, mut data) = (to.forward(able) & landing.word(&m.state, to.word), -1);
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

    #[inline]
    fn land(&self, m: &mut Machine, tables: &Tables, movers: Movers) {
        let landing = self.landing.cover(&m.state);
        for from in movers.sites() {
            m.vars[Var::From] = from;
            for &(word, reach) in tables.landings.get(from as Site) {
                let targets = self.landing.pass_rest(m, word, reach & m.wanted(word) & landing.word(&m.state, word));
                m.offer_batch(&self.recipe, Origin::Site(from), word, targets, -1);
            }
            if m.has_enough() {
                return;
            }
        }
    }

    #[inline]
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
