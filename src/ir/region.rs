//! Regions: expressions that give a set of sites.

use std::sync::Arc;

use super::{Code, Int, Machine, Reads, Run};
use crate::state::{Layer, Plane, SiteSet, bits};

/// An expression that gives a set of sites.
#[derive(Clone)]
pub(crate) struct Region {
    reads: Reads,
    form: Arc<RegionForm>,
}

/// Tells whether a site is in a region, without building the region.
type Test = Box<dyn Fn(&mut Machine, i32) -> bool + Send + Sync>;

pub(crate) enum RegionForm {
    Fixed(SiteSet),
    /// A fixed set for each mover, from 0.
    ByMover(Vec<SiteSet>),
    /// The board sites of a layer with nothing on them.
    Empty(Layer),
    Union(Vec<Region>),
    Intersection(Vec<Region>),
    Difference(Region, Region),
    Computed(Code<SiteSet>, Option<Test>),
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
        Self { reads, form: Arc::new(form) }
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
        let same = site.clone();
        Self::with_test(
            site.reads(),
            move |m| SiteSet::from_iter([site.eval(m)]),
            move |m, asked| asked >= 0 && same.eval(m) == asked,
        )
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
        match self.form() {
            RegionForm::Fixed(sites) => sites.clone(),
            RegionForm::ByMover(sets) => sets.get(m.mover() as usize).cloned().unwrap_or_default(),
            RegionForm::Empty(layer) => {
                let mut sites = SiteSet::first(layer.count());
                sites.subtract(m.state.plane(Plane::OCCUPIED).get(layer.words()).unwrap_or(&[]));
                sites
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
            RegionForm::Computed(run, _) => run(m),
        }
    }

    pub(crate) fn contains(&self, m: &mut Machine, site: i32) -> bool {
        match self.form() {
            RegionForm::Fixed(sites) => sites.contains(site),
            RegionForm::ByMover(sets) => sets.get(m.mover() as usize).is_some_and(|sites| sites.contains(site)),
            RegionForm::Empty(layer) => layer.on_board(site) && m.top(*layer, site).count == 0,
            RegionForm::Union(parts) => parts.iter().any(|part| part.contains(m, site)),
            RegionForm::Intersection(parts) => parts.iter().all(|part| part.contains(m, site)),
            RegionForm::Difference(kept, removed) => kept.contains(m, site) && !removed.contains(m, site),
            RegionForm::Computed(_, Some(test)) => test(m, site),
            RegionForm::Computed(run, None) => run(m).contains(site),
        }
    }

    /// Those of `candidates`, which are bits of word number `word`, that are in the region.
    pub(crate) fn among(&self, m: &mut Machine, word: u32, candidates: u64) -> u64 {
        /// Up to this many sites are quicker tested one by one.
        const FEW: u32 = 4;
        match self.form() {
            _ if candidates == 0 => 0,
            RegionForm::Fixed(sites) => candidates & sites.word(word as usize),
            RegionForm::ByMover(sets) => {
                sets.get(m.mover() as usize).map_or(0, |set| candidates & set.word(word as usize))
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
            RegionForm::Computed(_, Some(test)) if candidates.count_ones() <= FEW => {
                bits(candidates).filter(|bit| test(m, 64 * word as i32 + bit)).fold(0, |found, bit| found | 1 << bit)
            }
            RegionForm::Computed(run, _) => candidates & run(m).word(word as usize),
        }
    }

    /// Calls `visit` with the number and the bits of each word that has sites, until it returns false.
    #[inline]
    pub(crate) fn each_word(&self, m: &mut Machine, mut visit: impl FnMut(&mut Machine, u32, u64) -> bool) {
        let computed;
        let sites = match self.form() {
            RegionForm::Empty(layer) => {
                for (word, at) in (0..).zip(layer.words()) {
                    let empty = layer.board_bits(word) & !m.state.plane_word(Plane::OCCUPIED, at);
                    if empty != 0 && !visit(m, word, empty) {
                        return;
                    }
                }
                return;
            }
            RegionForm::Fixed(sites) => sites,
            RegionForm::ByMover(sets) if (m.mover() as usize) < sets.len() => &sets[m.mover() as usize],
            _ => {
                computed = self.eval(m);
                &computed
            }
        };
        for (word, &bits) in (0..).zip(sites.words()) {
            if bits != 0 && !visit(m, word, bits) {
                return;
            }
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
