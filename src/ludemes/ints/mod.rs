//! Ludemes that give an integer.

mod arithmetic;
mod contents;
mod equipment;
mod geometry;
pub(super) mod pieces;
mod stacks;
mod tracks;
mod turn;
mod variables;

use crate::check::{choice, topics};
use crate::ir::{Code, Field, Int, Machine, Reads, Region, code};
use crate::ludemes::Lowerer;
use crate::state::{Layer, SiteSet, count_bits};

topics!(arithmetic, variables, turn, contents, stacks, pieces, equipment, geometry, tracks);

choice!(
    /// `at:` one site, or `in:` a region.
    enum Extent {
        Site("at": Int),
        Region("in": Region),
    }
);

impl Extent {
    /// What was written, or else the site that the last move went to.
    pub(super) fn or_last_move(written: Option<Self>, cx: &mut Lowerer) -> Self {
        written.unwrap_or_else(|| Self::Site(last_to(cx)))
    }

    /// The total size of the piles, or height of the stacks.
    fn pieces(self, cx: &Lowerer, layer: Layer) -> Int {
        match self {
            Self::Site(site) => Int::at(Field::Count, layer, site),
            Self::Region(region) if cx.optimises() && layer.is_default() && region.is_wordwise() => {
                let same = region.clone();
                let count = code(move |m| same.sum(m, |m, site| m.state.site(site).count));
                let sites = Region::fixed(SiteSet::first(cx.setting().layout.numbered()));
                at_least_one_a_site(cx.reads() | Reads::SITES, Region::intersection(vec![region, sites]), count)
            }
            region => region.total(cx, Reads::SITES, move |m, site| m.top(layer, site).count),
        }
    }

    pub(super) fn region(self) -> Region {
        match self {
            Self::Site(site) => Region::single(site),
            Self::Region(region) => region,
        }
    }

    /// Adds up a measure of each site. One site needs no set, which matters for the counts in sowing games.
    fn total(self, cx: &Lowerer, own: Reads, measure: impl Fn(&Machine, i32) -> i32 + Send + Sync + 'static) -> Int {
        match self {
            Self::Site(site) => cx.int(own, move |m| {
                let site = site.eval(m);
                if site < 0 { 0 } else { measure(m, site) }
            }),
            Self::Region(region) => cx.int(own, move |m| region.sum(m, |m, site| measure(m, site))),
        }
    }
}

/// `(last To)`, as the default of an argument.
pub(super) fn last_to(cx: &mut Lowerer) -> Int {
    cx.also_reads(Reads::LAST_TO);
    Int::LastTo
}

/// A count of pieces in which each occupied site of a region has a part. So enough of those may settle a comparison.
fn at_least_one_a_site(reads: Reads, sites: Region, count: Code<i32>) -> Int {
    let same = count.clone();
    let up_to = move |m: &mut Machine, enough: i32| {
        let mut occupied = 0;
        sites.each_word(m, |m, word, sites| {
            occupied += count_bits(sites & m.state.word_at(word)) as i32;
            true
        });
        if occupied >= enough || occupied == 0 { occupied } else { same(m) }
    };
    Int::counting(reads, move |m| count(m), up_to)
}
