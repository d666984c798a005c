//! What lies along the straight lines from some sites, up to the first obstacle of each.

use super::Stars;
use crate::board::{Site, Sites};
use crate::ir::{Headings, Machine, Reads, Region};
use crate::state::{SiteSet, accelerated, bits};

/// A set of sites of a board of at most two words.
pub(crate) type Words = [u64; 2];

pub(crate) struct Sight {
    stars: Stars,
    sites: usize,
}

impl Sight {
    /// Lines of at most `reach` steps. `None` if the directions can change, or the lines are not bit scans.
    pub(crate) fn new(sites: &Sites, directions: &Headings, reach: usize) -> Option<Self> {
        let (Headings::Fixed(directions), ..=128) = (directions, sites.count()) else { return None };
        let rays = (0..sites.count() as Site).map(|site| {
            let rays = directions.iter().flat_map(|&direction| sites.radials(site, direction));
            rays.map(|ray| &ray[1..ray.len().min(reach.saturating_add(1))]).collect()
        });
        let rays: Vec<Vec<&[Site]>> = rays.collect();
        // Where lines meet again, a site that is seen along one could pass for being seen along the other.
        let are_apart = |rays: &Vec<&[Site]>| {
            let mut met = SiteSet::new();
            rays.iter().copied().flatten().all(|&site| met.insert(site as i32))
        };
        Some(Self { stars: Stars::new(&rays, 0).filter(|_| rays.iter().all(are_apart))?, sites: sites.count() })
    }

    /// The sites before the first of `obstacles` on each line from any of `origins`, with that obstacle.
    #[inline(always)]
    pub(crate) fn seen(&self, origins: Words, obstacles: Words) -> Words {
        accelerated(
            #[inline(always)]
            || {
                let (open, mut seen) = (obstacles.map(|word| !word), [0; 2]);
                for (word, origins) in origins.into_iter().enumerate() {
                    for from in bits(origins).map(|bit| 64 * word + bit as usize).filter(|&from| from < self.sites) {
                        let reached = self.stars.slide(from, &open, &obstacles);
                        seen = [seen[0] | reached[0], seen[1] | reached[1]];
                    }
                }
                seen
            },
        )
    }

    /// The last site on each line from a site, of some that are seen from there.
    #[inline]
    pub(crate) fn farthest(&self, from: i32, seen: Words) -> Words {
        if (from as usize) < self.sites { self.stars.farthest(from as usize, seen) } else { [0; 2] }
    }

    /// The region that `find` gives, which must be pure.
    pub(crate) fn region(
        self,
        reads: Reads,
        find: impl Fn(&mut Machine, &Self) -> Words + Send + Sync + 'static,
    ) -> Region {
        match self.sites {
            ..=64 => Region::wordwise(reads, self.sites, move |m, _, sites| sites & find(m, &self)[0]),
            _ => Region::new(reads, move |m| SiteSet::from_words(find(m, &self))),
        }
    }
}
