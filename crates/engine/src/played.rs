//! A move as a player sees it.

use gdc_board::SiteType;
use gdc_ir::{Kind, Label};

use super::ListedMove;

/// A move, by the sites that a player would point at.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Move {
    /// What sort of move it is.
    pub kind: Kind,
    pub(crate) decision: bool,
    /// The types of the sites that it goes from and to.
    pub on: [SiteType; 2],
    from: i16,
    to: i16,
    /// Which of the legal moves that are alike in all the above, from 0.
    pub variant: u32,
}

impl Move {
    /// A listed move as its player sees it, as the first of any that look alike.
    #[inline]
    pub fn of(listed: ListedMove) -> Self {
        let (
            Label {
                kind,
                is_decision,
                on,
            },
            [from, to],
        ) = (listed.label, listed.sites.map(|site| site as i16));
        // To its player, one reason for having to pass is like another.
        let kind = if kind == Kind::BlockedPass {
            Kind::ForcedPass
        } else {
            kind
        };
        Self {
            kind,
            decision: is_decision,
            on,
            from,
            to,
            variant: 0,
        }
    }

    /// The same to look at, but the one of this number, from 0, among those that look alike.
    pub fn with_variant(self, variant: usize) -> Self {
        Self {
            variant: variant as u32,
            ..self
        }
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
