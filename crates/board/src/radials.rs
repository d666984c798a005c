//! Radials, the straight paths from a site, and axes, which pair each radial with its opposite.

use super::Absolute::{self, CCW, CW, In, Out, Rotational};
use super::geometry::{bend, ranked};
use super::steps::clock_order;
use super::{Site, Sites, Table};

/// A radial may turn by less than this many radians at each site.
const MAX_TURN: f64 = 0.25;
/// Two radials are opposite if they are within this many radians of a straight line.
const MAX_KINK: f64 = 0.1;

/// A stretch of the sites of a [`Radials`].
#[derive(Clone, Copy, Debug)]
struct Ray {
    start: u32,
    end: u32,
    /// The direction that was followed; under `Rotational` it varies.
    heading: Absolute,
}

/// The radials of every site in one direction. Those along one line share their storage.
#[derive(Debug)]
pub struct Radials {
    rays: Table<Ray>,
    sites: Vec<Site>,
}

impl Radials {
    /// The radials that leave `site`, clockwise from north. Each starts with `site`.
    #[inline]
    pub fn from(&self, site: Site) -> impl ExactSizeIterator<Item = &[Site]> + Clone {
        self.rays.get(site).iter().map(|&ray| self.path(ray))
    }

    #[inline]
    fn path(&self, ray: Ray) -> &[Site] {
        &self.sites[ray.start as usize..ray.end as usize]
    }

    pub(super) fn new(sites: &Sites, direction: Absolute) -> Self {
        let radials = Self::follow(sites, direction);
        if direction == Rotational {
            radials.with_turns(sites)
        } else {
            radials
        }
    }

    fn follow(sites: &Sites, heading: Absolute) -> Self {
        let table = sites.step_table(heading, sites.kind());
        let origins = 0..sites.count() as Site;
        let steps: Vec<[Site; 2]> = origins
            .clone()
            .flat_map(|a| table.get(a).iter().map(move |&b| [a, b]))
            .collect();

        let circular = matches!(heading, CW | CCW | In | Out);
        let onward = |&[from, via]: &[Site; 2]| {
            let mut best = (None, MAX_TURN.tan());
            for (&to, step) in table.get(via).iter().zip(table.start(via)..) {
                let turn = bend(
                    sites.position(from),
                    sites.position(via),
                    sites.position(to),
                );
                if if circular {
                    best.0.is_none()
                } else {
                    turn < best.1
                } {
                    best = (Some(step), turn);
                }
            }
            best.0
        };
        let next: Vec<Option<usize>> = steps.iter().map(onward).collect();
        let mut continues = vec![false; steps.len()];
        next.iter()
            .flatten()
            .for_each(|&step| continues[step] = true);

        // Starting from the ends of lines, most radials turn out to be the tail of one already stored.
        let (heads, others): (Vec<usize>, Vec<usize>) =
            (0..steps.len()).partition(|&step| !continues[step]);
        let mut rays: Vec<Option<Ray>> = vec![None; steps.len()];
        let mut stored = Vec::new();
        let mut passed_by = vec![usize::MAX; sites.count()];
        let mut taken = Vec::new();
        for first in heads.into_iter().chain(others) {
            if rays[first].is_some() {
                continue;
            }
            let start = stored.len();
            stored.push(steps[first][0]);
            passed_by[steps[first][0] as usize] = first;
            taken.clear();
            let mut pending = Some(first);
            while let Some(step) =
                pending.filter(|&s| taken.is_empty() || passed_by[steps[s][1] as usize] != first)
            {
                stored.push(steps[step][1]);
                passed_by[steps[step][1] as usize] = first;
                taken.push(step);
                pending = next[step];
            }
            let end = stored.len();
            let mut slide = 0;
            match pending {
                None => {}
                // A closed ring: store it twice, so that the radial from each of its sites is a window on it.
                Some(closing) if next[closing] == Some(first) => {
                    stored.extend_from_within(start..end);
                    taken.push(closing);
                    slide = 1;
                }
                // It ran into itself, which its tails might not.
                Some(_) => taken.truncate(1),
            }
            for (offset, &step) in taken.iter().enumerate() {
                rays[step].get_or_insert(Ray {
                    start: (start + offset) as u32,
                    end: (end + offset * slide) as u32,
                    heading,
                });
            }
        }
        let of_site = |site| {
            rays[table.start(site)..][..table.get(site).len()]
                .iter()
                .flatten()
                .copied()
        };
        Self {
            rays: origins.map(of_site).collect(),
            sites: stored,
        }
    }

    /// Adds the radials towards, from and round the pivot, and drops any that only begins another.
    fn with_turns(mut self, sites: &Sites) -> Self {
        let parts = [In, Out, CW, CCW].map(|heading| {
            let (part, offset) = (sites.radial_table(heading), self.sites.len() as u32);
            self.sites.extend(&part.sites);
            (part, offset)
        });
        let of_site = |site: Site| {
            let mut rays = self.rays.get(site).to_vec();
            for (part, offset) in parts {
                let moved = |ray: &Ray| Ray {
                    start: ray.start + offset,
                    end: ray.end + offset,
                    ..*ray
                };
                rays.extend(part.rays.get(site).iter().map(moved));
            }
            for index in (0..rays.len()).rev() {
                let path = self.path(rays[index]);
                if rays
                    .iter()
                    .filter(|&&other| self.path(other).starts_with(path))
                    .count()
                    > 1
                {
                    rays.remove(index);
                }
            }
            ranked(rays, |&ray| {
                clock_order(sites.position(self.path(ray)[1]) - sites.position(site))
            })
            .collect::<Vec<_>>()
        };
        Self {
            rays: (0..sites.count() as Site).map(of_site).collect(),
            sites: self.sites,
        }
    }
}

/// A line through a site. Both halves start with that site.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Axis<'a> {
    pub ray: &'a [Site],
    pub opposite: Option<&'a [Site]>,
}

/// A ray, and the direction whose [`Radials`] stores it.
type Filed = (Absolute, Ray);

/// The axes of every site in one direction.
pub(super) struct Axes {
    direction: Absolute,
    pairs: Table<(Ray, Option<Filed>)>,
}

impl Axes {
    pub(super) fn new(sites: &Sites, direction: Absolute) -> Self {
        let radials = sites.radial_table(direction);
        let path = |(filed_under, ray): Filed| sites.radial_table(filed_under).path(ray);
        let of_site = |site: Site| {
            let mut pairs: Vec<(Ray, Option<Filed>)> = Vec::new();
            for &ray in radials.rays.get(site) {
                if !pairs
                    .iter()
                    .filter_map(|pair| pair.1)
                    .any(|opposite| path(opposite) == radials.path(ray))
                {
                    pairs.push((ray, opposite_of(sites, radials.path(ray), ray.heading)));
                }
            }
            pairs
        };
        Self {
            direction,
            pairs: (0..sites.count() as Site).map(of_site).collect(),
        }
    }

    #[inline]
    pub(super) fn through<'a>(
        &'a self,
        sites: &'a Sites,
        site: Site,
    ) -> impl ExactSizeIterator<Item = Axis<'a>> + Clone {
        let radials = sites.radial_table(self.direction);
        self.pairs
            .get(site)
            .iter()
            .map(move |&(ray, opposite)| Axis {
                ray: radials.path(ray),
                opposite: opposite
                    .map(|(filed_under, ray)| sites.radial_table(filed_under).path(ray)),
            })
    }
}

/// The first radial that runs against `path`: in the same family of directions, or for a specific heading in any.
fn opposite_of(sites: &Sites, path: &[Site], heading: Absolute) -> Option<Filed> {
    let site = path[0];
    let steps = sites
        .all_steps()
        .get(site)
        .iter()
        .filter(|step| step.to_type == sites.kind());
    let present: super::DirectionSet = steps.flat_map(|step| step.directions.iter()).collect();
    let candidates = present.iter().filter(|&other| {
        if heading.is_specific() {
            other.is_specific()
        } else {
            other == heading
        }
    });
    candidates.into_iter().find_map(|other| {
        let radials = sites.radial_table(other);
        let reversed = matches!(heading, CW | CCW | In | Out) && other == heading.opposite();
        let in_line = |ray: &&Ray| {
            let [ahead, here, behind] =
                [path[1], site, radials.path(**ray)[1]].map(|site| sites.position(site));
            ray.heading == other && (reversed || bend(ahead, here, behind) < MAX_KINK.tan())
        };
        radials
            .rays
            .get(site)
            .iter()
            .find(in_line)
            .map(|&ray| (other, ray))
    })
}
