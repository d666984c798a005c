//! The steps by which a group of sites hangs together.

use super::pyramids::{is_covered, resting_on_both};
use crate::ludemes::prelude::*;

pub(super) struct Links<'a> {
    cx: &'a Lowerer,
    pub(super) grid: Grid,
    directions: Headings,
    /// Only the links that can be seen from above a pyramid count.
    are_visible: Cond,
}

impl<'a> Links<'a> {
    pub(super) fn new(cx: &'a Lowerer, grid: Grid, directions: Headings) -> Self {
        Self {
            cx,
            grid,
            directions,
            are_visible: false.into(),
        }
    }

    pub(super) fn visible_if(self, are_visible: Cond) -> Self {
        Self {
            are_visible,
            ..self
        }
    }

    /// Whether a site may be in a group.
    pub(super) fn shows(&self, site: &Int) -> Bool {
        match self.are_visible.literal() {
            Some(false) => true.into(),
            _ => !(&self.are_visible & is_covered(self.cx, self.grid, site)),
        }
    }

    fn beside(&self, site: &Int) -> List {
        self.grid
            .neighbours(site, &self.directions.at(self.cx, self.grid, site))
            .filter(|next| {
                let is_cut =
                    &self.are_visible & resting_on_both(self.grid, site, next).len().above(1);
                self.shows(next) & !is_cut
            })
    }

    /// Every site one step from any of these.
    pub(super) fn around(&self, sites: &Set) -> Set {
        sites.image(|site| self.beside(site).to_set())
    }

    /// The sites one step from any of these, but not among them.
    pub(super) fn border(&self, sites: &Set) -> Set {
        sites.bind(|sites| self.around(sites).subtract(sites))
    }

    /// A site, and all that can be reached from it through those that `enters` accepts.
    pub(super) fn flood(&self, start: &Int, enters: impl FnOnce(&Int) -> Bool) -> Set {
        Set::single(start)
            .flood(|site| self.beside(site).filter(enters))
            .to_set()
    }

    /// Like [`Self::flood`], through the sites that pass a test as `(to)`, with `(from)` on the first.
    pub(super) fn flood_passing(&self, start: &Int, test: &Cond) -> Set {
        FROM.with(start, self.flood(start, |site| TO.with(site, test.clone())))
    }
}

/// Grows a group from each seed that is in no earlier one, and gives what `measure` makes of each, end to end.
pub(super) fn each_group(
    seeds: &Set,
    grow: impl FnOnce(&Int) -> Set,
    measure: impl FnOnce(&Int, &Set) -> List,
) -> List {
    Set::empty().variable(|done| {
        seeds.image(|seed| {
            let measured = grow(seed).bind(|group| {
                done.set(Set::join([done.get(), group.clone()]))
                    .before(measure(seed, group))
            });
            done.get().contains(seed).choose(List::empty(), measured)
        })
    })
}
