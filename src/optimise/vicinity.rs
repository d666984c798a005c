//! A quick test that a hop of any length has nothing to go over.

use super::{Course, Sieve, Stars};
use crate::board::{Absolute, Site};
use crate::ir::Machine;
use crate::state::accelerated;

/// Where the hurdle of a hop could begin, on a board of at most two words.
pub(crate) struct Vicinity {
    /// By site.
    near: Vec<[u64; 2]>,
    /// The same as rays, if the piece may travel to its hurdle.
    stars: Option<Stars>,
}

impl Vicinity {
    /// The hurdle is at most this many `steps` away.
    pub(crate) fn new(m: &mut Machine, course: &Course, facing: Option<Absolute>, steps: usize) -> Self {
        let (sites, origins) = (m.setting.sites(course.layer), 0..course.layer.count() as Site);
        let near = origins.clone().map(|site| course.reach(m, site, facing, steps));
        let near = near.map(|near| [near.word(0), near.word(1)]).collect();
        let rays = origins.map(|site| {
            let rays = course.facing(m, site, facing).into_iter().flat_map(|direction| sites.radials(site, direction));
            rays.map(|ray| &ray[1..ray.len().min(steps + 1)]).collect()
        });
        Self { near, stars: (steps > 1).then(|| Stars::new(&rays.collect::<Vec<_>>(), 0)).flatten() }
    }

    /// False only if no site that passes `hurdle` can be reached over sites that pass `open`.
    #[inline]
    pub(crate) fn may_have_hurdle(&self, m: &mut Machine, from: usize, open: &Sieve, hurdle: &Sieve) -> bool {
        if let Some(stars) = &self.stars {
            let [open, hurdles] = [open, hurdle].map(|sieve| [0, 1].map(|word| sieve.likely(&m.state, word, u64::MAX)));
            let reached = accelerated(
                #[inline(always)]
                || stars.slide(from, &open, &hurdles),
            );
            return reached[0] & hurdles[0] | reached[1] & hurdles[1] != 0;
        }
        (0..).zip(self.near[from]).any(|(word, near)| match near {
            0 => false,
            _ if hurdle.is_setwise() => hurdle.pass(m, word, near) != 0,
            _ => hurdle.likely(&m.state, word, near) != 0,
        })
    }
}
