//! Lines and connections, kept up to date piece by piece while pieces are only ever added.
//!
//! A watch may see a pattern that the rule then rejects, but never misses one.

use std::collections::BTreeSet;

use crate::board::{Absolute, Site, Sites};
use crate::ir::{Features, Pattern, Placement, Setting};
use crate::state::SiteSet;

/// Beyond this many sites times levels, the tables cost more to build than they save.
const MAX_CELLS: usize = 4096;

pub(super) enum Watch {
    Lines(Lines),
    Chains(Chains),
}

impl Watch {
    pub(super) fn new(setting: &Setting, placement: &Placement, pattern: &Pattern) -> Option<Self> {
        let (sites, owners) = (setting.sites(setting.layout.default_layer()), setting.everybody() as usize + 1);
        let (stacking, height) = (setting.has(Features::STACKING), placement.height as usize);
        match *pattern {
            _ if sites.count().saturating_mul(height) > MAX_CELLS => None,
            Pattern::Line { direction, length, by_level } if by_level == stacking => {
                Lines::new(sites, direction, length, height, owners).map(Self::Lines)
            }
            Pattern::Chain { ref directions, ref goals } if !stacking => {
                let places_own = (1..=setting.players)
                    .all(|mover| setting.pieces[usize::from(placement.pieces[mover as usize])].owner == mover);
                (places_own && goals.iter().all(|goals| goals.len() < 64))
                    .then(|| Self::Chains(Chains::new(sites, directions, goals)))
            }
            _ => None,
        }
    }

    /// How many words it keeps, which start at 0.
    pub(super) fn words(&self) -> usize {
        match self {
            Self::Lines(lines) => lines.words,
            Self::Chains(chains) => 2 * (chains.count + 1) + chains.all_goals.len(),
        }
    }

    /// Takes note of a new piece, and tells whether it may complete the pattern.
    #[inline]
    pub(super) fn see(&self, words: &mut [u64], site: usize, level: usize, owner: usize) -> bool {
        match self {
            Self::Lines(lines) => lines.see(words, site, level, owner),
            Self::Chains(chains) => chains.see(words, site, owner),
        }
    }
}

/// Longer lines are watched for as lines of this length.
const LONGEST: usize = 5;

/// The cells of a line that can be in a run with one of them.
const WINDOW: usize = 2 * LONGEST - 1;

/// One word for each owner and each straight line, with a bit for each of its cells after [`LONGEST`] - 1 spare ones.
pub(super) struct Lines {
    /// `width` groups for each level of each site, padded so that the loop over them is predictable.
    crossings: Vec<[Crossing; 4]>,
    width: usize,
    height: usize,
    /// For each window, whether it has a long enough run through its middle.
    has_run: Box<[bool; 1 << WINDOW]>,
    /// How many lines there are, with one for the padding.
    count: usize,
    words: usize,
}

#[derive(Clone, Copy, Default)]
struct Crossing {
    line: u32,
    at: u32,
    bit: u64,
}

impl Lines {
    fn new(sites: &Sites, direction: Absolute, length: usize, height: usize, owners: usize) -> Option<Self> {
        let mut axes = BTreeSet::new();
        for site in 0..sites.count() as Site {
            for axis in sites.axes(site, direction) {
                let behind = axis.opposite.map_or(&[][..], |half| &half[1..]);
                let forwards: Vec<Site> = behind.iter().rev().chain(axis.ray).copied().collect();
                if forwards.len() > 64 || SiteSet::from(&forwards[..]).len() < forwards.len() {
                    return None;
                }
                axes.insert(forwards.iter().rev().copied().collect::<Vec<_>>().min(forwards));
            }
        }
        let (levels, slopes) = (0..height as i32, if height > 1 { -1..=1 } else { 0..=0 });
        let mut lines: Vec<Vec<usize>> = Vec::new();
        for (axis, slope) in axes.iter().flat_map(|axis| slopes.clone().map(move |slope| (axis, slope))) {
            let reach = i32::abs(slope) * axis.len() as i32;
            for first_level in -reach..height as i32 + reach {
                let cells = (0..).zip(axis).map(|(step, &site)| (site as usize, first_level + slope * step));
                lines.push(
                    cells
                        .filter(|(_, level)| levels.contains(level))
                        .map(|(site, level)| site * height + level as usize)
                        .collect(),
                );
            }
        }
        lines.extend((0..sites.count()).map(|site| (site * height..(site + 1) * height).collect()));
        lines.retain(|line| line.len() >= length);
        if lines.iter().any(|line| line.len() + LONGEST > 64) {
            return None;
        }

        let mut by_cell = vec![Vec::new(); sites.count() * height];
        for (line, cells) in (1..).zip(&lines) {
            for (at, &cell) in (0..).zip(cells) {
                by_cell[cell].push(Crossing { line, at, bit: 1 << (at + LONGEST as u32 - 1) });
            }
        }
        let (width, count) = (by_cell.iter().map(Vec::len).max().unwrap_or(0).div_ceil(4), lines.len() + 1);
        by_cell.iter_mut().for_each(|crossings| crossings.resize(4 * width, Crossing::default()));
        let run = |window: usize| {
            (window >> (LONGEST - 1)).trailing_ones() + ((window as u8) << (9 - LONGEST)).leading_ones()
        };
        let has_run = Box::new(std::array::from_fn(|window| run(window) as usize >= length.min(LONGEST)));
        Some(Self {
            crossings: by_cell.concat().as_chunks().0.to_vec(),
            width,
            height,
            has_run,
            count,
            words: count * owners,
        })
    }

    #[inline(always)]
    pub(super) fn see(&self, words: &mut [u64], site: usize, level: usize, owner: usize) -> bool {
        // A stack that starts above the limit has cells that no table has.
        if level >= self.height {
            return true;
        }
        let (words, first) = (&mut words[owner * self.count..], (site * self.height + level) * self.width);
        let mut found = false;
        for group in &self.crossings[first..first + self.width] {
            for crossing in group {
                let word = &mut words[crossing.line as usize];
                *word |= crossing.bit;
                found |= self.has_run[(word.wrapping_shr(crossing.at) as usize) % (1 << WINDOW)];
            }
        }
        found
    }
}

/// For each owner, the pieces that are joined to the first of their goals.
///
/// Its words are a mark for each site and for none, a stack as long, and the goals that each owner has reached.
pub(super) struct Chains {
    count: usize,
    /// `width` for each site, padded with the number of no site.
    neighbours: Vec<u16>,
    width: usize,
    /// By owner and site, a bit for each goal that the site is in.
    goals: Vec<u64>,
    all_goals: Vec<u64>,
}

/// The mark of a site is one more than its owner, with this added once it is joined.
const JOINED: u64 = 1 << 8;

impl Chains {
    fn new(sites: &Sites, directions: &[Absolute], goals: &[Vec<SiteSet>]) -> Self {
        let count = sites.count();
        let mut around = vec![BTreeSet::new(); count];
        for from in 0..count {
            for &to in directions.iter().flat_map(|&direction| sites.steps(from as Site, direction)) {
                around[from].insert(to as u16);
                around[to as usize].insert(from as u16);
            }
        }
        let width = around.iter().map(BTreeSet::len).max().unwrap_or(0);
        let neighbours =
            around.into_iter().flat_map(|near| near.into_iter().chain(std::iter::repeat(count as u16)).take(width));
        let membership = |goals: &[SiteSet], site: usize| {
            (0..).zip(goals).fold(0, |bits, (bit, goal)| bits | u64::from(goal.contains(site as i32)) << bit)
        };
        Self {
            count,
            neighbours: neighbours.collect(),
            width,
            goals: goals.iter().flat_map(|goals| (0..count).map(move |site| membership(goals, site))).collect(),
            all_goals: goals.iter().map(|goals| (1 << goals.len()) - 1).collect(),
        }
    }

    #[inline]
    fn see(&self, words: &mut [u64], site: usize, owner: usize) -> bool {
        let (marks, rest) = words.split_at_mut(self.count + 1);
        let (pending, reached) = rest.split_at_mut(self.count + 1);
        let (own, goals) = (owner as u64 + 1, &self.goals[owner * self.count..]);
        let around = |site: usize| {
            self.neighbours[site * self.width..(site + 1) * self.width].iter().map(|&near| usize::from(near))
        };
        if !around(site).fold(goals[site] & 1 != 0, |joins, near| joins | (marks[near] == own | JOINED)) {
            marks[site] = own;
            return false;
        }
        let mut waiting = 1;
        (marks[site], pending[0]) = (own | JOINED, site as u64);
        while waiting > 0 {
            waiting -= 1;
            let joined = pending[waiting] as usize;
            reached[owner] |= goals[joined];
            for near in around(joined) {
                // Without a branch, since it could not be predicted.
                let is_new = marks[near] == own;
                marks[near] |= JOINED * u64::from(is_new);
                pending[waiting] = near as u64;
                waiting += usize::from(is_new);
            }
        }
        reached[owner] == self.all_goals[owner]
    }
}
