//! Lines and connections, kept up to date piece by piece while pieces are only ever added.

use super::chains::Chains;
use super::lines::{Crossed, Lines, Packed};
use crate::ir::{Features, Pattern, Placement, Setting};

/// Beyond this many sites times levels, the tables cost more to build than they save.
const MAX_CELLS: usize = 4096;

/// A way to follow a pattern. A cell is a level of a site, and what is known is kept in words that start at 0.
pub(super) trait Sight {
    fn words(&self) -> usize;

    /// Takes note of a new piece, and tells whether it may complete the pattern. It never misses one that does.
    fn see(&self, words: &mut [u64], cell: usize, owner: usize) -> bool;

    /// Whether the piece just seen does complete it, given that no earlier one has.
    fn confirms(&self, words: &[u64], cell: usize, owner: usize, run: Run) -> bool;
}

/// How long a line must be.
#[derive(Clone, Copy, Default)]
pub(super) struct Run {
    pub(super) length: u32,
    pub(super) is_exact: bool,
}

pub(super) struct Watch {
    pub(super) sight: AnySight,
    /// The board's geometry is such that [`Sight::confirms`] agrees with the rule.
    pub(super) is_sure: bool,
}

pub(super) enum AnySight {
    FewLines(Packed<1>),
    SomeLines(Packed<4>),
    ManyLines(Crossed),
    SmallChains(Chains<2>),
    LargeChains(Chains<8>),
}

/// Evaluates an expression that is compiled for each kind of sight.
macro_rules! with_sight {
    ($watch:expr, |$sight:ident| $body:expr) => {
        match &$watch.sight {
            AnySight::FewLines($sight) => $body,
            AnySight::SomeLines($sight) => $body,
            AnySight::ManyLines($sight) => $body,
            AnySight::SmallChains($sight) => $body,
            AnySight::LargeChains($sight) => $body,
        }
    };
}

pub(super) use with_sight;

impl Watch {
    pub(super) fn new(setting: &Setting, placement: &Placement, pattern: &Pattern) -> Option<Self> {
        let (sites, owners) = (setting.sites(setting.layout.default_layer()), setting.everybody() as usize + 1);
        let (stacking, height) = (setting.has(Features::STACKING), placement.height as usize);
        match *pattern {
            _ if sites.count().saturating_mul(height) > MAX_CELLS => None,
            Pattern::Line { direction, length, by_level } if by_level == stacking => {
                let lines = Lines::new(sites, direction, length, height, owners)?;
                let sight = (Packed::new(&lines).map(AnySight::FewLines))
                    .or_else(|| Packed::new(&lines).map(AnySight::SomeLines))
                    .unwrap_or_else(|| AnySight::ManyLines(Crossed::new(&lines)));
                Some(Self { sight, is_sure: lines.are_shared })
            }
            Pattern::Chain { ref directions, ref goals } if !stacking && placement.is_of_own_pieces(setting) => {
                let (links, is_two_way) = super::chains::links(sites, directions);
                let sight = (Chains::new(&links, goals).map(AnySight::SmallChains))
                    .or_else(|| Chains::new(&links, goals).map(AnySight::LargeChains))?;
                Some(Self { sight, is_sure: is_two_way })
            }
            _ => None,
        }
    }

    pub(super) fn words(&self) -> usize {
        with_sight!(self, |sight| sight.words())
    }

    #[inline(always)]
    pub(super) fn see(&self, words: &mut [u64], cell: usize, owner: usize) -> bool {
        with_sight!(self, |sight| sight.see(words, cell, owner))
    }
}
