//! Regions: expressions that give a set of sites.

use std::sync::Arc;

use super::{Code, Cond, Int, Machine, Reads, Run};
use crate::state::{Layer, List, Plane, SiteSet, bit_count, bits};

/// An expression that gives a set of sites.
#[derive(Clone)]
pub(crate) struct Region {
    reads: Reads,
    /// How many words its sites lie in, if that is known and it can be worked out word by word.
    width: Option<u32>,
    form: Arc<RegionForm>,
}

/// Tells whether a site is in a region, without building the region.
type Test = Box<dyn Fn(&mut Machine, i32) -> bool + Send + Sync>;

pub(crate) type Among = Box<dyn Fn(&mut Machine, u32, u64) -> u64 + Send + Sync>;

/// One of the two players whom a table can depend on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Seat {
    Mover,
    Next,
}

impl Seat {
    #[inline]
    pub(crate) fn of(self, m: &Machine) -> usize {
        (if self == Self::Mover { m.state.turn.mover } else { m.state.turn.next }) as usize
    }
}

pub(crate) enum RegionForm {
    Fixed(SiteSet),
    /// A fixed set for each player, from 0, who may be in a seat.
    BySeat(Seat, Vec<SiteSet>),
    /// Gives those of some sites of a word that are members, among so many words.
    Wordwise(u32, Among),
    /// The sites of a region that pass a condition on `(site)`, which the function tests.
    Filtered(Region, Cond, Among),
    /// The board sites of a layer with nothing on them.
    Empty(Layer),
    Single(Int),
    Kept(List),
    /// The second where the condition holds, and otherwise the first.
    Either(Cond, [Region; 2]),
    Union(Vec<Region>),
    Intersection(Vec<Region>),
    Difference(Region, Region),
    Computed(Code<SiteSet>, Option<Test>),
}

/// A site's bit, if it lies in word number `word`.
#[inline(always)]
fn bit_in(word: u32, site: i32) -> u64 {
    u64::from(site as u32 / 64 == word) << (site & 63)
}

impl Region {
    /// `reads` must cover everything that `run` depends on, the expressions that it evaluates included.
    pub(crate) fn new(reads: Reads, run: impl Run<SiteSet>) -> Self {
        Self::with_form(reads, RegionForm::Computed(Arc::new(run), None))
    }

    /// Like [`Self::new`], with a quicker way to test one site, which must agree with `run`.
    pub(crate) fn with_test(
        reads: Reads,
        run: impl Run<SiteSet>,
        test: impl Fn(&mut Machine, i32) -> bool + Send + Sync + 'static,
    ) -> Self {
        Self::with_form(reads, RegionForm::Computed(Arc::new(run), Some(Box::new(test))))
    }

    pub(crate) fn with_form(reads: Reads, form: RegionForm) -> Self {
        let width = match &form {
            _ if reads.contains(Reads::IMPURE) => None,
            RegionForm::Fixed(sites) => Some(sites.words().len() as u32),
            RegionForm::BySeat(_, sets) => sets.iter().map(|sites| sites.words().len() as u32).max(),
            RegionForm::Empty(layer) => Some(layer.count().div_ceil(64) as u32),
            RegionForm::Wordwise(width, _) => Some(*width),
            RegionForm::Filtered(all, ..) => all.width,
            RegionForm::Union(parts) | RegionForm::Intersection(parts) => {
                parts.iter().try_fold(0, |most, part| Some(part.width?.max(most)))
            }
            RegionForm::Difference(kept, removed) => removed.width.and(kept.width),
            RegionForm::Single(_) | RegionForm::Kept(_) | RegionForm::Either(..) | RegionForm::Computed(..) => None,
        };
        Self { reads, width, form: Arc::new(form) }
    }

    /// A region within the first `sites` numbers, given by which of some sites of a word are in it. It must be pure.
    pub(crate) fn wordwise(
        reads: Reads,
        sites: usize,
        among: impl Fn(&mut Machine, u32, u64) -> u64 + Send + Sync + 'static,
    ) -> Self {
        Self::with_form(reads, RegionForm::Wordwise(sites.div_ceil(64) as u32, Box::new(among)))
    }

    pub(crate) fn fixed(sites: impl Into<SiteSet>) -> Self {
        Self::with_form(Reads::empty(), RegionForm::Fixed(sites.into()))
    }

    /// The empty sites of the board.
    pub(crate) fn empty_sites(layer: Layer) -> Self {
        Self::with_form(Reads::SITES, RegionForm::Empty(layer))
    }

    /// One site, or none if the number is negative.
    pub(crate) fn single(site: Int) -> Self {
        Self::with_form(site.reads(), RegionForm::Single(site))
    }

    /// The numbers in one of the lists that the state keeps.
    pub(crate) fn kept(list: List) -> Self {
        Self::with_form(Reads::STATE, RegionForm::Kept(list))
    }

    pub(crate) fn union(parts: Vec<Region>) -> Self {
        match <[Region; 1]>::try_from(parts) {
            Ok([only]) => only,
            Err(parts) => Self::with_form(parts.iter().map(Region::reads).collect(), RegionForm::Union(parts)),
        }
    }

    /// The intersection of no regions is empty.
    pub(crate) fn intersection(parts: Vec<Region>) -> Self {
        match parts.len() {
            0 | 1 => Self::union(parts),
            _ => Self::with_form(parts.iter().map(Region::reads).collect(), RegionForm::Intersection(parts)),
        }
    }

    pub(crate) fn difference(self, removed: Region) -> Self {
        Self::with_form(self.reads | removed.reads, RegionForm::Difference(self, removed))
    }

    pub(crate) fn eval(&self, m: &mut Machine) -> SiteSet {
        if let Some(width) = self.width {
            return SiteSet::from_words((0..width).map(|word| self.among(m, word, u64::MAX)));
        }
        match self.form() {
            RegionForm::Fixed(_) | RegionForm::BySeat(..) | RegionForm::Empty(_) | RegionForm::Wordwise(..) => {
                SiteSet::new()
            }
            RegionForm::Filtered(all, _, among) => {
                SiteSet::from_words((0..).zip(all.eval(m).words()).map(|(word, &sites)| among(m, word, sites)))
            }
            RegionForm::Union(parts) => parts.iter().fold(SiteSet::new(), |mut sites, part| {
                sites.union_with(part.eval(m).words());
                sites
            }),
            RegionForm::Intersection(parts) => parts[1..].iter().fold(parts[0].eval(m), |mut sites, part| {
                sites.intersect_with(part.eval(m).words());
                sites
            }),
            RegionForm::Difference(kept, removed) => {
                let mut sites = kept.eval(m);
                sites.subtract(removed.eval(m).words());
                sites
            }
            RegionForm::Single(site) => SiteSet::from_iter([site.eval(m)]),
            RegionForm::Kept(list) => m.state.list(*list).iter().copied().collect(),
            RegionForm::Either(cond, branches) => branches[usize::from(cond.eval(m))].eval(m),
            RegionForm::Computed(run, _) => run(m),
        }
    }

    pub(crate) fn contains(&self, m: &mut Machine, site: i32) -> bool {
        match self.form() {
            RegionForm::Fixed(sites) => sites.contains(site),
            RegionForm::BySeat(seat, sets) => sets.get(seat.of(m)).is_some_and(|sites| sites.contains(site)),
            RegionForm::Wordwise(width, among) => {
                site as u32 / 64 < *width && among(m, site as u32 / 64, 1 << (site & 63)) != 0
            }
            RegionForm::Filtered(all, _, among) => {
                all.contains(m, site) && among(m, site as u32 / 64, 1 << (site & 63)) != 0
            }
            RegionForm::Empty(layer) => layer.on_board(site) && m.top(*layer, site).count == 0,
            RegionForm::Union(parts) => parts.iter().any(|part| part.contains(m, site)),
            RegionForm::Intersection(parts) => parts.iter().all(|part| part.contains(m, site)),
            RegionForm::Difference(kept, removed) => kept.contains(m, site) && !removed.contains(m, site),
            RegionForm::Single(only) => site >= 0 && only.eval(m) == site,
            RegionForm::Kept(list) => site >= 0 && m.state.list(*list).contains(&site),
            RegionForm::Either(cond, branches) => branches[usize::from(cond.eval(m))].contains(m, site),
            RegionForm::Computed(_, Some(test)) => test(m, site),
            RegionForm::Computed(run, None) => run(m).contains(site),
        }
    }

    /// Those of `candidates`, which are bits of word number `word`, that are in the region.
    pub(crate) fn among(&self, m: &mut Machine, word: u32, candidates: u64) -> u64 {
        /// Up to this many sites are quicker tested one by one.
        const FEW: usize = 4;
        match self.form() {
            _ if candidates == 0 => 0,
            RegionForm::Fixed(sites) => candidates & sites.word(word as usize),
            RegionForm::BySeat(seat, sets) => {
                sets.get(seat.of(m)).map_or(0, |set| candidates & set.word(word as usize))
            }
            RegionForm::Wordwise(width, among) if word < *width => among(m, word, candidates),
            RegionForm::Wordwise(..) => 0,
            RegionForm::Filtered(all, _, among) => {
                let candidates = all.among(m, word, candidates);
                among(m, word, candidates)
            }
            RegionForm::Empty(layer) => {
                let occupied = m.state.plane(Plane::OCCUPIED).get(layer.words().start + word as usize);
                candidates & layer.board_bits(word) & !occupied.unwrap_or(&0)
            }
            RegionForm::Union(parts) => {
                parts.iter().fold(0, |found, part| found | part.among(m, word, candidates & !found))
            }
            RegionForm::Intersection(parts) => parts.iter().fold(candidates, |left, part| part.among(m, word, left)),
            RegionForm::Difference(kept, removed) => {
                let kept = kept.among(m, word, candidates);
                kept & !removed.among(m, word, kept)
            }
            RegionForm::Single(site) => candidates & bit_in(word, site.eval(m)),
            RegionForm::Kept(list) => {
                candidates & m.state.list(*list).iter().fold(0, |all, &site| all | bit_in(word, site))
            }
            RegionForm::Either(cond, branches) if !cond.reads().contains(Reads::IMPURE) => {
                branches[usize::from(cond.eval(m))].among(m, word, candidates)
            }
            RegionForm::Either(..) => candidates & self.eval(m).word(word as usize),
            RegionForm::Computed(_, Some(test)) if bit_count(candidates) <= FEW => {
                bits(candidates).filter(|bit| test(m, 64 * word as i32 + bit)).fold(0, |found, bit| found | 1 << bit)
            }
            RegionForm::Computed(run, _) => candidates & run(m).word(word as usize),
        }
    }

    /// Its sites below 64, as bits.
    #[inline(always)]
    pub(crate) fn first_word(&self, m: &mut Machine) -> u64 {
        match self.form() {
            RegionForm::BySeat(seat, sets) => sets.get(seat.of(m)).map_or(0, |set| set.word(0)),
            _ => self.first_word_of_any_form(m),
        }
    }

    fn first_word_of_any_form(&self, m: &mut Machine) -> u64 {
        match self.form() {
            RegionForm::Either(cond, branches) => branches[usize::from(cond.eval(m))].first_word(m),
            RegionForm::Single(site) => bit_in(0, site.eval(m)),
            _ if self.width.is_some() || matches!(self.form(), RegionForm::Kept(_)) => self.among(m, 0, u64::MAX),
            _ => self.eval(m).word(0),
        }
    }

    /// Calls `visit` with the number and the bits of each word that has sites, until it returns false.
    #[inline]
    pub(crate) fn each_word(&self, m: &mut Machine, mut visit: impl FnMut(&mut Machine, u32, u64) -> bool) {
        let (only, computed, mut region, mut first) = (&mut [0; 2], &mut None, self, 0);
        while let RegionForm::Either(cond, branches) = region.form() {
            region = &branches[usize::from(cond.eval(m))];
        }
        let words = match region.form() {
            RegionForm::Single(site) => {
                let site = site.eval(m);
                (first, only[0]) = (site as u32 / 64, u64::from(SiteSet::can_hold(site)) << (site & 63));
                &only[..1]
            }
            RegionForm::Fixed(sites) => sites.words(),
            RegionForm::BySeat(seat, sets) => sets.get(seat.of(m)).map_or(&[][..], SiteSet::words),
            _ if region.width == Some(1) => {
                only[0] = region.among(m, 0, u64::MAX);
                &only[..1]
            }
            _ if region.width == Some(2) => {
                *only = [region.among(m, 0, u64::MAX), region.among(m, 1, u64::MAX)];
                only
            }
            // The visitor may change the variables, so all the words are worked out first.
            _ => computed.insert(region.eval(m)).words(),
        };
        for (word, &bits) in (first..).zip(words) {
            if bits != 0 && !visit(m, word, bits) {
                return;
            }
        }
    }

    pub(crate) fn len(&self, m: &mut Machine) -> usize {
        match self.width {
            Some(width) => (0..width).map(|word| bit_count(self.among(m, word, u64::MAX))).sum(),
            None => self.eval(m).len(),
        }
    }

    pub(crate) fn is_empty(&self, m: &mut Machine) -> bool {
        match self.width {
            Some(width) => (0..width).all(|word| self.among(m, word, u64::MAX) == 0),
            None => self.eval(m).is_empty(),
        }
    }

    pub(crate) fn reads(&self) -> Reads {
        self.reads
    }

    pub(crate) fn form(&self) -> &RegionForm {
        &self.form
    }

    /// The sites, if they are written out or have been folded.
    pub(crate) fn constant(&self) -> Option<&SiteSet> {
        if let RegionForm::Fixed(sites) = self.form() { Some(sites) } else { None }
    }
}
