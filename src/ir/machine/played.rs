//! A move as a player sees it.

use super::Kind;
use crate::board::SiteType;

/// A move, by the sites that a player would point at.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Move {
    pub(crate) kind: Kind,
    pub(crate) decision: bool,
    pub(crate) on: [SiteType; 2],
    from: i16,
    to: i16,
    /// Which of the legal moves that are alike in all the above, from 0.
    pub(crate) variant: u32,
}

impl Move {
    #[inline]
    pub(crate) fn of(listed: super::Move) -> Self {
        Self {
            kind: listed.kind,
            decision: listed.decision,
            on: listed.on,
            from: listed.from,
            to: listed.to,
            variant: 0,
        }
    }

    /// The same kind of move, on one site.
    #[inline(always)]
    pub(crate) fn at(self, site: i16) -> Self {
        Self { from: site, to: site, ..self }
    }

    pub(crate) fn with_variant(self, variant: usize) -> Self {
        Self { variant: variant as u32, ..self }
    }

    pub(super) fn ends(self) -> [i16; 2] {
        [self.from, self.to]
    }

    #[inline(always)]
    pub(crate) fn target(self) -> i16 {
        self.to
    }

    /// The number of the site where it starts, which for a move of one site is that site.
    pub fn from(self) -> Option<usize> {
        usize::try_from(self.from).ok().filter(|_| self.decision)
    }

    /// The number of the site where it ends.
    pub fn to(self) -> Option<usize> {
        usize::try_from(self.to).ok().filter(|_| self.decision)
    }

    /// Whether the player passes, by choice or for want of a move.
    pub fn is_pass(self) -> bool {
        self.kind.is_pass()
    }
}
