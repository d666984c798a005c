//! A listed move, and what is linked to it.
//!
//! A listed move is a small handle. Where it is safe, its actions are only a [`Recipe`](super::Recipe), which is followed when the move
//! is played. What enclosing ludemes add to it (consequences, a roll before it, a die used after it, a condition on its
//! result) is a chain of [`Link`]s, which all the moves made under those ludemes share.

use super::{Kind, RuleId};
use crate::board::SiteType;

/// An index into `Rules::recipes`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct RecipeId(pub(crate) u16);

#[derive(Clone, Copy, Debug)]
pub(crate) enum Body {
    /// A run of the machine's actions.
    Built { start: u32, end: u32 },
    /// A recipe, with a number of its own.
    Deferred { recipe: RecipeId, data: i32 },
    /// A recipe's moves to the sites `to + bit`, from `from`, or if `shifted` from `from + bit`. Only while sampling.
    Batch { recipe: RecipeId, data: i16, shifted: bool, bits: u64 },
    /// A run of the machine's batches, with `count` moves in all. Only while sampling.
    Batches { start: u32, end: u32, count: u32 },
    /// The move, if any, that a rule gives at each of the sites `to + bit`, with `(from)` on `from` and these `(pips)`.
    /// Only while sampling.
    Prospects { rule: RuleId, pips: i16, bits: u64 },
    /// The move, if any, that a rule gives with `(from)` on `from`, `(site)` on `to` and the other variables set so.
    /// Only while sampling.
    Prospect { rule: RuleId, level: i16, pips: i16, value: i32 },
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Move {
    pub(crate) kind: Kind,
    /// It was written with `(move …)`: a player chooses it, and its sites are shown.
    pub(crate) decision: bool,
    pub(crate) mover: u8,
    pub(crate) on: [SiteType; 2],
    /// What `(last From)` and `(last To)` will be; -1 for none.
    pub(crate) from: i16,
    pub(crate) to: i16,
    pub(crate) levels: [i16; 2],
    pub(crate) body: Body,
    /// The innermost link; 0 for none, and otherwise one more than its index.
    pub(crate) chain: u32,
    /// How many times the entry counts, once for each of some like pieces. More than 1 only while sampling.
    pub(crate) copies: u16,
}

impl Move {
    /// A move with no sites and no actions yet.
    #[inline]
    pub(crate) const fn of(kind: Kind, decision: bool) -> Self {
        let body = Body::Built { start: 0, end: 0 };
        Self {
            kind,
            decision,
            mover: 0,
            on: [SiteType::Cell; 2],
            from: -1,
            to: -1,
            levels: [0; 2],
            body,
            chain: 0,
            copies: 1,
        }
    }

    pub(crate) const EFFECT: Self = Self::of(Kind::Effect, false);

    #[inline]
    pub(crate) fn between(self, on: SiteType, from: i32, to: i32) -> Self {
        Self { on: [on; 2], from: from as i16, to: to as i16, ..self }
    }

    #[inline]
    pub(crate) fn at(self, on: SiteType, site: i32) -> Self {
        self.between(on, site, site)
    }
}

/// Something that an enclosing ludeme adds to the moves made inside it.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Link {
    Then(RuleId),
    Before(u32, u32),
    After(u32, u32),
    /// A condition on the result of the move as it stands at this link, which has not been tested yet.
    Guard(RuleId),
    /// The move follows a roll that has already been made.
    Rolled,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Chained {
    pub(super) link: Link,
    /// The link of the next ludeme out.
    pub(super) outer: u32,
    /// What this link and those outside it come to.
    pub(super) has: Has,
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default)]
    pub(super) struct Has: u8 {
        const BEFORE = 1;
        const AFTER = 1 << 1;
        const GUARD = 1 << 2;
        const ACTIONS = Self::BEFORE.bits() | Self::AFTER.bits();
    }
}
