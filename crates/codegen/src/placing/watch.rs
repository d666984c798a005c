//! Lines and connections, kept up to date piece by piece while pieces are only ever added.

use gdc_ir::schema::SiteSet;

use super::chains::Chains;
use super::lines::{Crossed, Lines, Packed};

/// What a new piece may complete.
pub(crate) enum Pattern {
    /// At least so many pieces in a row. Each site has some axes, each from end to end.
    Line {
        axes: Vec<Vec<Vec<i32>>>,
        length: usize,
    },
    /// A chain, along the links of each site, that joins all of its owner's goals.
    Chain {
        links: Vec<SiteSet>,
        goals: Vec<(i32, Vec<SiteSet>)>,
    },
}

impl Pattern {
    /// Becomes one that stands for another too, if it can.
    pub(crate) fn merge(&mut self, other: Self) -> Option<()> {
        match (self, other) {
            (
                Self::Line { axes, length },
                Self::Line {
                    axes: others,
                    length: other,
                },
            ) if *axes == others => {
                *length = other.min(*length);
            }
            (
                Self::Chain { links, goals },
                Self::Chain {
                    links: others,
                    goals: more,
                },
            ) if *links == others
                && goals
                    .iter()
                    .all(|own| more.iter().all(|other| own.0 != other.0)) =>
            {
                goals.extend(more);
            }
            _ => return None,
        }
        Some(())
    }
}

/// A way to follow a pattern. A cell is a level of a site, and what is known is kept in words that start at 0.
pub(super) trait Sight {
    fn words(&self) -> usize;

    /// Takes note of a new piece, and tells whether it may complete the pattern. It never misses one that does.
    fn see(&self, words: &mut [u64], cell: usize, owner: usize) -> bool;

    /// Whether the piece just seen does complete it, given that no earlier one has.
    fn confirms(&self, words: &[u64], cell: usize, owner: usize, run: Run) -> bool;
}

/// How long a line must be.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Run {
    pub(crate) length: u32,
    pub(crate) is_exact: bool,
}

pub(crate) enum AnySight {
    FewLines(Packed<1>),
    SomeLines(Packed<4>),
    ManyLines(Crossed),
    SmallChains(Chains<2>),
    LargeChains(Chains<8>),
}

/// Evaluates an expression that is compiled for each kind of sight.
macro_rules! with_sight {
    ($any:expr, |$sight:ident| $body:expr) => {
        match $any {
            AnySight::FewLines($sight) => $body,
            AnySight::SomeLines($sight) => $body,
            AnySight::ManyLines($sight) => $body,
            AnySight::SmallChains($sight) => $body,
            AnySight::LargeChains($sight) => $body,
        }
    };
}

pub(super) use with_sight;

impl AnySight {
    /// `None` unless the board is such that [`Sight::confirms`] agrees with the rule.
    pub(super) fn new(pattern: &Pattern, height: usize, owners: usize) -> Option<Self> {
        match pattern {
            Pattern::Line { axes, length } => {
                let lines = Lines::new(axes, *length, height, owners)?;
                let packed = Packed::new(&lines)
                    .map(Self::FewLines)
                    .or_else(|| Packed::new(&lines).map(Self::SomeLines));
                Some(packed.unwrap_or_else(|| Self::ManyLines(Crossed::new(&lines))))
            }
            Pattern::Chain { links, goals } => {
                let leads = |from: i32, to: i32| {
                    links
                        .get(from as usize)
                        .is_some_and(|near| near.contains(to))
                };
                (0..)
                    .zip(links)
                    .all(|(from, near)| near.iter().all(|to| leads(to, from)))
                    .then_some(())?;
                let mut by_owner = vec![Vec::new(); owners];
                goals
                    .iter()
                    .for_each(|(owner, goals)| by_owner[*owner as usize].clone_from(goals));
                (Chains::new(links, &by_owner).map(Self::SmallChains))
                    .or_else(|| Chains::new(links, &by_owner).map(Self::LargeChains))
            }
        }
    }
}
