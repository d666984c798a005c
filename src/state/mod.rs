//! A position: what is on each site, and every number that the rules keep.
//!
//! Every write can be taken back: between [`State::checkpoint`] and [`State::rollback`] it goes into an undo log.
//!
//! Invariant: knows no rule. It imports only `board::SiteType`.

mod bit_ops;
mod bulk;
mod history;
mod keys;
mod layout;
mod site_set;
mod sites;
mod stacks;
mod tops;
mod turn;

pub(crate) use bit_ops::{Gatherer, accelerated, bit_count, bits, count_bits, nth_bit, nth_bit_of};
pub(crate) use bulk::Round;
pub(crate) use history::{History, mix};
pub(crate) use keys::Memory;
pub(crate) use layout::{Layer, Layout, MAX_PLACES, Place, below};
pub(crate) use site_set::{Members, SiteSet};
pub(crate) use sites::{Plane, Slot};
pub(crate) use turn::{EndCause, LastMove, Players, Turn, VoidResult};

/// A number that the rules keep, such as a variable or a die.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Register(pub(crate) u32);

impl Register {
    /// The variable with no name.
    pub(crate) const UNNAMED: Self = Self(0);
    pub(crate) const POT: Self = Self(1);
    pub(crate) const TRUMP_SUIT: Self = Self(2);
    /// The two halves of the hash kept by `(remember State)`.
    pub(crate) const STORED_HASH: [Self; 2] = [Self(3), Self(4)];
    const FIXED: [i32; 5] = [-1, 0, -1, 0, 0];

    #[inline]
    pub(crate) fn plus(self, offset: usize) -> Self {
        Self(self.0 + offset as u32)
    }

    /// The starting values of the registers that every game has. A game's own follow these.
    pub(crate) fn standard(players: i32) -> Vec<i32> {
        let by_player = (0..players + 2).flat_map(|player| [0, 0, -1, 0, player, player, 0]);
        Self::FIXED.into_iter().chain(by_player).collect()
    }
}

/// A number kept for each player, for nobody (0) and for everybody (one more than the last player).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Tally {
    Score,
    Amount,
    Value,
    Phase,
    Team,
    /// The player whose pieces the seat of this number has, after swaps.
    Seat,
    /// Twice the final rank, so that a shared rank is whole; 0 while undecided.
    DoubledRank,
}

const TALLIES: usize = 7;

/// A list of numbers that the rules keep.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct List(pub(crate) u16);

impl List {
    /// Values set by `(set Pending)` during the last move, without repeats.
    pub(crate) const PENDING: Self = Self(0);
    /// Sites that moves of this turn have left or reached, without repeats.
    pub(crate) const VISITED: Self = Self(1);
    /// Sites whose pieces go when the turn ends.
    pub(crate) const DOOMED: Self = Self(2);
    /// For each action of the last move that has sites: from, to, level from, level to.
    pub(crate) const TOUCHED: Self = Self(3);
    /// The piece on each site of the board after the start rules.
    pub(crate) const STARTING: Self = Self(4);
    pub(crate) const VOTES: Self = Self(5);
    pub(crate) const PROPOSALS: Self = Self(6);
    /// Dominoes not yet drawn.
    pub(crate) const BONEYARD: Self = Self(7);
    /// Sites where the next domino may lie.
    pub(crate) const LINE_OF_PLAY: Self = Self(8);
    /// What is hidden above the ground level of stacks.
    pub(crate) const HIDDEN_ABOVE: Self = Self(9);
    /// The sites that the last move went over.
    pub(crate) const CROSSED: Self = Self(10);
    /// Values remembered under no name. Those remembered under names follow.
    pub(crate) const REMEMBERED: Self = Self(11);
}

/// Which earlier positions a repetition rule looks at.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Scope {
    Game,
    Turn,
}

/// What a game needs room for.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Dimensions {
    pub(crate) players: i32,
    pub(crate) places: usize,
    /// The places that are sites of the type played on, or in hands.
    pub(crate) numbered: usize,
    /// Kinds of piece, counting 0 for none.
    pub(crate) pieces: usize,
    pub(crate) stacking: bool,
    pub(crate) hashing: bool,
    /// Keep a plane for each of the commonest states.
    pub(crate) state_planes: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct State {
    pub(crate) turn: Turn,
    dimensions: Dimensions,
    /// The top of each place, and one more that stays empty.
    tops: tops::Tops,
    /// What lies under each top, bottom first. Only stacking games have these.
    under: Vec<Vec<Slot>>,
    planes: Vec<u64>,
    /// In each plane.
    words: usize,
    registers: Vec<i32>,
    lists: Vec<Vec<i32>>,
    histories: [History; 2],
    log: Vec<Undo>,
    /// How many checkpoints are open.
    checkpoints: u32,
}

#[derive(Clone, Copy, Debug)]
enum Undo {
    Top(Place, Slot),
    Buried(Place, u32),
    Unearthed(Place, u32, Slot),
    Register(Register, i32),
    Appended(List),
    Removed(List, u32, i32),
    Noted(Scope),
    Forgot(Scope, u64),
}

/// A position to come back to.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Checkpoint {
    turn: Turn,
    log: usize,
}

impl State {
    /// An empty board, before the start rules.
    pub(crate) fn new(dimensions: Dimensions, registers: &[i32]) -> Self {
        let words = dimensions.places.div_ceil(64);
        Self {
            turn: Turn::first(dimensions.players),
            dimensions,
            tops: tops::Tops::new(dimensions.places + 1),
            under: vec![Vec::new(); if dimensions.stacking { dimensions.places + 1 } else { 0 }],
            planes: vec![0; words * Plane::count(dimensions)],
            words,
            registers: registers.to_vec(),
            lists: Vec::new(),
            histories: Default::default(),
            log: Vec::new(),
            checkpoints: 0,
        }
    }

    /// Becomes a copy of another position of the same game, with nothing to undo, reusing this one's memory.
    pub(crate) fn copy_from(&mut self, other: &Self) {
        if self.dimensions.stacking {
            for word in 0..self.words {
                for place in bits(self.planes[word] | other.planes[word]).map(|bit| 64 * word + bit as usize) {
                    self.under[place].clone_from(&other.under[place]);
                }
            }
        }
        self.turn = other.turn;
        self.tops.copy_from_slice(&other.tops);
        self.planes.copy_from_slice(&other.planes);
        self.registers.copy_from_slice(&other.registers);
        if !(self.lists.is_empty() && other.lists.is_empty()) {
            self.lists.resize(self.lists.len().max(other.lists.len()), Vec::new());
            for (index, list) in self.lists.iter_mut().enumerate() {
                list.clear();
                list.extend_from_slice(other.list(List(index as u16)));
            }
        }
        if self.dimensions.hashing {
            self.histories.iter_mut().zip(&other.histories).for_each(|(own, other)| own.copy_from(other));
        }
        self.forget();
    }

    /// Whether two positions of a game are the same in every way that a rule can see.
    #[cfg(test)]
    pub(crate) fn is_same(&self, other: &Self) -> bool {
        let lists = 0..self.lists.len().max(other.lists.len()) as u16;
        (self.turn, &*self.tops, &self.under, &self.planes) == (other.turn, &*other.tops, &other.under, &other.planes)
            && self.registers == other.registers
            && lists.map(List).all(|list| self.list(list) == other.list(list))
    }

    /// A number, never 0, that stays the same only while the contents of the sites do.
    #[inline(always)]
    pub(crate) fn edition(&self) -> u64 {
        self.tops.edition
    }

    /// The height of the tallest stack, and how many buried pieces and items of lists there are.
    pub(crate) fn bulk(&self) -> (usize, usize) {
        let (heights, lengths) = (self.under.iter().map(Vec::len), self.lists.iter().map(Vec::len));
        (heights.clone().max().unwrap_or(0), heights.chain(lengths).sum())
    }

    /// Drops every open checkpoint.
    #[inline]
    pub(crate) fn forget(&mut self) {
        self.log.clear();
        self.checkpoints = 0;
    }

    #[inline]
    pub(crate) fn register(&self, register: Register) -> i32 {
        self.registers[register.0 as usize]
    }

    #[inline(always)]
    pub(crate) fn set_register(&mut self, register: Register, value: i32) {
        let old = std::mem::replace(&mut self.registers[register.0 as usize], value);
        self.note(Undo::Register(register, old));
    }

    /// Sets a register that tells positions apart for repetition rules.
    pub(crate) fn set_hashed_register(&mut self, register: Register, value: i32) {
        if self.dimensions.hashing {
            let key = |value: i32| mix(!u64::from(register.0), value as u64);
            self.turn.hash ^= key(self.register(register)) ^ key(value);
        }
        self.set_register(register, value);
    }

    #[inline]
    fn tally_register(&self, tally: Tally, player: i32) -> Option<Register> {
        ((player as u32) < self.dimensions.players as u32 + 2)
            .then(|| Register((Register::FIXED.len() + player as usize * TALLIES + tally as usize) as u32))
    }

    /// A player's number of this kind; -1 if there is no such player.
    #[inline]
    pub(crate) fn tally(&self, tally: Tally, player: i32) -> i32 {
        self.tally_register(tally, player).map_or(-1, |register| self.register(register))
    }

    #[inline]
    pub(crate) fn set_tally(&mut self, tally: Tally, player: i32, value: i32) {
        match (self.tally_register(tally, player), tally) {
            (Some(register), Tally::Team | Tally::Seat) => self.set_hashed_register(register, value),
            (Some(register), _) => self.set_register(register, value),
            (None, _) => {}
        }
    }

    #[inline]
    pub(crate) fn list(&self, list: List) -> &[i32] {
        self.lists.get(usize::from(list.0)).map_or(&[], Vec::as_slice)
    }

    pub(crate) fn append(&mut self, list: List, value: i32) {
        let index = usize::from(list.0);
        if self.lists.len() <= index {
            self.lists.resize(index + 1, Vec::new());
        }
        self.lists[index].push(value);
        self.note(Undo::Appended(list));
    }

    /// Appends a value unless the list has it, and tells whether it did.
    pub(crate) fn include(&mut self, list: List, value: i32) -> bool {
        let new = !self.list(list).contains(&value);
        if new {
            self.append(list, value);
        }
        new
    }

    /// Takes out the first occurrence of a value.
    pub(crate) fn exclude(&mut self, list: List, value: i32) {
        if let Some(index) = self.list(list).iter().position(|&member| member == value) {
            self.lists[usize::from(list.0)].remove(index);
            self.note(Undo::Removed(list, index as u32, value));
        }
    }

    #[inline]
    pub(crate) fn clear(&mut self, list: List) {
        while let Some(value) = self.lists.get_mut(usize::from(list.0)).and_then(Vec::pop) {
            self.note(Undo::Removed(list, self.list(list).len() as u32, value));
        }
    }

    /// Every list of remembered values that has been used.
    pub(crate) fn memories(&self) -> impl Iterator<Item = List> + use<> {
        (List::REMEMBERED.0..self.lists.len() as u16).map(List)
    }

    #[inline]
    pub(crate) fn history(&self, scope: Scope) -> &History {
        &self.histories[scope as usize]
    }

    pub(crate) fn extend_history(&mut self, scope: Scope, hash: u64) {
        self.histories[scope as usize].push(hash);
        self.note(Undo::Noted(scope));
    }

    pub(crate) fn clear_history(&mut self, scope: Scope) {
        while let Some(hash) = self.histories[scope as usize].pop() {
            self.note(Undo::Forgot(scope, hash));
        }
    }

    /// [`Turn::hash`], together with whose turn it is and the other facts that make a situation.
    pub(crate) fn situation_hash(&self) -> u64 {
        let turn = &self.turn;
        let flags = [turn.active, turn.triggered, turn.stalemated].map(|players| players.0 as i32);
        let tallies = (1..=self.dimensions.players)
            .flat_map(|player| [self.tally(Tally::Score, player), self.tally(Tally::Amount, player)]);
        let pending = self.list(List::PENDING).iter().fold(0, |hash, &value| hash ^ mix(1, value as u64));
        [turn.mover, turn.next, turn.prev, turn.moves_this_turn, turn.consecutive_passes]
            .into_iter()
            .chain(flags)
            .chain(tallies)
            .fold(turn.hash ^ pending, |hash, fact| mix(hash, fact as u64))
    }

    #[inline(always)]
    fn note(&mut self, undo: Undo) {
        if self.checkpoints > 0 {
            self.log.push(undo);
        }
    }

    /// Starts logging writes. Every checkpoint must be rolled back or committed, the latest first.
    #[inline]
    pub(crate) fn checkpoint(&mut self) -> Checkpoint {
        self.checkpoints += 1;
        Checkpoint { turn: self.turn, log: self.log.len() }
    }

    /// Closes the latest checkpoint, and keeps what was written since.
    #[inline]
    pub(crate) fn commit(&mut self) {
        self.checkpoints -= 1;
        if self.checkpoints == 0 {
            self.log.clear();
        }
    }

    #[inline]
    pub(crate) fn rollback(&mut self, checkpoint: &Checkpoint) {
        while self.log.len() > checkpoint.log {
            let Some(undo) = self.log.pop() else { break };
            match undo {
                Undo::Top(place, slot) => _ = self.swap_top(place, slot),
                Undo::Buried(place, level) => _ = self.unearth(place, level as usize),
                Undo::Unearthed(place, level, slot) => self.bury(place, level as usize, slot),
                Undo::Register(register, value) => self.registers[register.0 as usize] = value,
                Undo::Appended(list) => _ = self.lists[usize::from(list.0)].pop(),
                Undo::Removed(list, index, value) => self.lists[usize::from(list.0)].insert(index as usize, value),
                Undo::Noted(scope) => _ = self.histories[scope as usize].pop(),
                Undo::Forgot(scope, hash) => self.histories[scope as usize].push(hash),
            }
        }
        self.turn = checkpoint.turn;
        self.checkpoints -= 1;
    }
}
