//! Conditions on one site that the state's planes answer outright.

use crate::ir::{Chance, Cond, Machine, Reads, Rules, Setting, Var};
use crate::state::{Plane, Slot, State};

/// The sites that hold certain kinds of piece, or none: a sum of planes, or its complement.
#[derive(Clone, Debug)]
pub(crate) struct Cover {
    /// The offsets of the planes. Two are always read, since few covers have more.
    first: [u32; 2],
    others: Box<[u32]>,
    flip: u64,
}

impl Cover {
    /// `accepted` tells, for each kind of piece from 0, whether a site that holds it is covered.
    fn new(setting: &Setting, accepted: &[bool]) -> Self {
        let differs = |what: i32| accepted[what as usize] != accepted[0];
        let mut planes = Vec::new();
        if setting.each_piece().all(|(what, _)| differs(what)) {
            planes.push(Plane::OCCUPIED);
        } else {
            for owner in 0..=setting.everybody() {
                let owned = setting.each_piece().filter(|(_, piece)| piece.owner == owner).map(|(what, _)| what);
                if owned.clone().next().is_some() && owned.clone().all(differs) {
                    planes.push(Plane::owner(owner));
                } else {
                    planes.extend(owned.filter(|&what| differs(what)).map(Plane::piece));
                }
            }
        }
        Self::of(setting, planes, accepted[0])
    }

    /// Like [`Self::new`], for games in which a site's count or owner need not go with its piece.
    fn of_kinds(setting: &Setting, accepted: &[bool]) -> Self {
        let kinds = setting.each_piece().map(|(what, _)| what).filter(|&what| accepted[what as usize] != accepted[0]);
        Self::of(setting, kinds.map(Plane::piece).collect(), accepted[0])
    }

    /// The sites in an odd number of the planes, or with `flip` in an even number.
    fn of(setting: &Setting, mut planes: Vec<Plane>, flip: bool) -> Self {
        let offset = |plane: Plane| plane.offset(setting.dimensions());
        let first = [planes.pop(), planes.pop()].map(|plane| offset(plane.unwrap_or(Plane::NONE)));
        Self { first, others: planes.into_iter().map(offset).collect(), flip: if flip { u64::MAX } else { 0 } }
    }

    /// `accepted` tells, for each state that has a plane and then for all higher ones, whether it is covered.
    fn of_states(setting: &Setting, accepted: &[bool]) -> Self {
        let higher = accepted[Plane::STATES as usize + 1];
        let states = (0..=Plane::STATES).filter(|&state| accepted[state as usize] != higher);
        Self::of(setting, states.filter_map(|state| Plane::state(state, setting.dimensions())).collect(), accepted[0])
    }

    pub(super) fn flat(&self) -> Option<Flat> {
        self.others.is_empty().then_some(Flat { planes: self.first, flip: self.flip })
    }

    /// The covered sites of one word, with junk in the bits that are no site.
    #[inline(always)]
    pub(crate) fn word(&self, state: &State, word: u32) -> u64 {
        let bits = state.word_at(self.first[0] + word) ^ state.word_at(self.first[1] + word);
        (if self.others.is_empty() { bits } else { bits ^ self.other_planes(state, word) }) ^ self.flip
    }

    #[inline(never)]
    fn other_planes(&self, state: &State, word: u32) -> u64 {
        self.others.iter().fold(0, |bits, offset| bits ^ state.word_at(offset + word))
    }
}

/// A cover of at most two planes.
#[derive(Clone, Copy)]
pub(super) struct Flat {
    planes: [u32; 2],
    flip: u64,
}

impl Flat {
    /// Whether it never covers a site.
    pub(super) fn is_empty(&self) -> bool {
        self.planes[0] == self.planes[1] && self.flip == 0
    }

    #[inline(always)]
    pub(super) fn has(&self, state: &State, site: u32) -> bool {
        let [first, second] = self.planes.map(|plane| state.word_at(plane + site / 64));
        (first ^ second ^ self.flip) >> (site % 64) & 1 != 0
    }

    #[inline(always)]
    pub(super) fn words<const N: usize>(&self, state: &State) -> [u64; N] {
        let (first, second) = (state.words_at::<N>(self.planes[0]), state.words_at::<N>(self.planes[1]));
        std::array::from_fn(|word| first[word] ^ second[word] ^ self.flip)
    }
}

/// What a condition asks about a site.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Basis {
    /// Whatever follows from its piece.
    Piece,
    /// The kind of its piece, and no more.
    Kind,
    State,
}

/// A cover for each mover and, if it matters, each next player.
#[derive(Clone, Debug)]
pub(crate) struct Covers {
    covers: Box<[Cover]>,
    strides: [usize; 2],
}

impl Covers {
    pub(super) fn always(setting: &Setting, accepted: impl Fn(usize) -> bool) -> Self {
        let accepted: Vec<bool> = (0..setting.pieces.len()).map(accepted).collect();
        Self { covers: [Cover::new(setting, &accepted)].into(), strides: [0, 0] }
    }

    /// Tries the condition on every kind of piece, or in every state, for everyone who could be to move.
    pub(super) fn tabulate(setting: &Setting, rules: &Rules, cond: &Cond, vars: [Var; 2], by: Basis) -> Option<Self> {
        let seats = |reads| if cond.reads().contains(reads) { setting.everybody() + 1 } else { 1 };
        let (movers, nexts) = (seats(Reads::MOVER), seats(Reads::NEXT));
        let mut m = Machine::new(setting, rules, Chance::seeded(0));
        vars.into_iter().for_each(|var| m.vars[var] = 0);
        let mut covers = Vec::new();
        for (mover, next) in (0..movers).flat_map(|mover| (0..nexts).map(move |next| (mover, next))) {
            (m.state.turn.mover, m.state.turn.next) = (mover, next);
            if by == Basis::State {
                let accepted = (0..=Plane::STATES + 1).map(|state| {
                    m.state.set_top(0, Slot { state, ..Slot::EMPTY });
                    cond.eval(&mut m)
                });
                covers.push(Cover::of_states(setting, &accepted.collect::<Vec<_>>()));
                continue;
            }
            let accepted = (0..).zip(&setting.pieces).map(|(what, piece)| {
                let slot = Slot { what, who: piece.owner as u8, count: 1, ..Slot::EMPTY };
                m.state.set_top(0, if what == 0 { Slot::EMPTY } else { slot });
                cond.eval(&mut m)
            });
            let cover = if by == Basis::Kind { Cover::of_kinds } else { Cover::new };
            covers.push(cover(setting, &accepted.collect::<Vec<_>>()));
        }
        let strides = [if movers > 1 { nexts as usize } else { 0 }, (nexts > 1).into()];
        m.take_fault().is_ok().then(|| Self { covers: covers.into(), strides })
    }

    pub(super) fn are_flat(&self) -> bool {
        self.covers.iter().all(|cover| cover.flat().is_some())
    }

    #[inline]
    pub(crate) fn now(&self, state: &State) -> &Cover {
        &self.covers[state.turn.mover as usize * self.strides[0] + state.turn.next as usize * self.strides[1]]
    }
}
