//! Moves that have been listed, with their actions, on stacks that are used again at every ply.

use gdc_board::SiteType;
use gdc_ir::{FunctionId, Kind, Label, MoveFact};
use gdc_runtime::Action;
use smallvec::SmallVec;

/// A run of one of the machine's stacks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Span {
    pub(crate) start: u32,
    pub(crate) end: u32,
}

impl Span {
    #[inline(always)]
    pub(crate) fn new(start: usize, end: usize) -> Self {
        Self {
            start: start as u32,
            end: end as u32,
        }
    }

    #[inline(always)]
    pub(crate) fn range(self) -> std::ops::Range<usize> {
        self.start as usize..self.end as usize
    }

    #[inline(always)]
    pub(crate) fn len(self) -> usize {
        (self.end - self.start) as usize
    }

    #[inline(always)]
    pub(crate) fn packed(self) -> u64 {
        u64::from(self.end) << 32 | u64::from(self.start)
    }

    #[inline(always)]
    pub(crate) fn unpacked(word: u64) -> Self {
        Self {
            start: word as u32,
            end: (word >> 32) as u32,
        }
    }
}

/// What a move looks like. What it does is in the [`Listing`] that it was put in.
#[derive(Clone, Copy, Debug)]
pub struct Move {
    pub label: Label,
    pub mover: i32,
    /// From and to; -1 for no site.
    pub sites: [i32; 2],
    pub levels: [i32; 2],
    pub(crate) actions: Span,
    /// Its last consequence.
    pub(crate) then: Link,
}

impl Move {
    /// A move of nobody's that does nothing.
    pub const BLANK: Self = Self {
        label: Label {
            kind: Kind::Effect,
            is_decision: true,
            on: [SiteType::Cell; 2],
        },
        mover: 0,
        sites: [-1; 2],
        levels: [0; 2],
        actions: Span { start: 0, end: 0 },
        then: Link::NONE,
    };

    #[inline(always)]
    pub(crate) fn fact(&self, fact: MoveFact) -> i32 {
        fact.of(self.label, self.mover, self.sites, self.levels)
    }
}

/// A consequence, and where those before it are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Link {
    pub(crate) function: FunctionId,
    /// Among the listing's links.
    pub(crate) earlier: u32,
}

impl Link {
    pub(crate) const NONE: Self = Self {
        function: FunctionId(u32::MAX),
        earlier: u32::MAX,
    };

    #[inline(always)]
    pub(crate) fn is_none(self) -> bool {
        self.function == Self::NONE.function
    }
}

/// Lists of moves, end to end. To keep a list while others are made and cleared, swap the whole listing out.
#[derive(Clone, Debug, Default)]
pub struct Listing {
    pub moves: Vec<Move>,
    pub(crate) actions: Vec<Action>,
    pub(crate) links: Vec<Link>,
}

impl Listing {
    #[inline]
    pub fn clear(&mut self) {
        self.moves.clear();
        self.actions.clear();
        self.links.clear();
    }

    #[inline]
    pub(crate) fn copy_from(&mut self, other: &Self) {
        self.clear();
        if !other.moves.is_empty() {
            self.moves.extend_from_slice(&other.moves);
            self.actions.extend_from_slice(&other.actions);
            self.links.extend_from_slice(&other.links);
        }
    }

    /// A move's own actions, which were worked out in the position before it.
    #[inline]
    pub fn actions(&self, listed: &Move) -> &[Action] {
        &self.actions[listed.actions.range()]
    }

    /// The functions that work out the rest of what a move does, in order.
    pub fn consequences(&self, listed: &Move) -> SmallVec<[FunctionId; 4]> {
        let mut functions: SmallVec<_> = self.links_of(listed).map(|link| link.function).collect();
        functions.reverse();
        functions
    }

    /// The last first.
    #[inline]
    pub(crate) fn links_of(&self, listed: &Move) -> impl Iterator<Item = Link> {
        let last = Some(listed.then).filter(|link| !link.is_none());
        std::iter::successors(last, |link| self.links.get(link.earlier as usize).copied())
    }

    /// The consequences that end with `last`, and one more.
    #[inline(always)]
    pub(crate) fn followed(links: &mut Vec<Link>, last: Link, function: FunctionId) -> Link {
        if last.is_none() {
            return Link {
                function,
                ..Link::NONE
            };
        }
        links.push(last);
        Link {
            function,
            earlier: links.len() as u32 - 1,
        }
    }

    /// A move with all that it does, as the evaluator has it.
    pub fn whole(&self, listed: &Move) -> gdc_runtime::Move {
        let Move {
            label,
            mover,
            sites,
            levels,
            ..
        } = *listed;
        let actions = self.actions(listed).to_vec();
        let consequences = self.consequences(listed).to_vec();
        gdc_runtime::Move {
            label,
            mover,
            sites,
            levels,
            actions,
            consequences,
        }
    }

    /// Stores what a move does, but does not list it.
    pub(crate) fn store(&mut self, whole: &gdc_runtime::Move) -> Move {
        let &gdc_runtime::Move {
            label,
            mover,
            sites,
            levels,
            ..
        } = whole;
        let start = self.actions.len();
        self.actions.extend_from_slice(&whole.actions);
        let follow = |last, &function| Self::followed(&mut self.links, last, function);
        let then = whole.consequences.iter().fold(Link::NONE, follow);
        Move {
            label,
            mover,
            sites,
            levels,
            actions: Span::new(start, self.actions.len()),
            then,
        }
    }
}
