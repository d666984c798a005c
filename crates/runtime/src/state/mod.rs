//! A position: what is on each site, and every number that the rules keep.
//!
//! Every write can be taken back: between [`State::checkpoint`] and [`State::rollback`] it goes into an undo log.
//!
//! Invariant: knows no rule.

mod history;
mod keys;
mod sites;
mod stacks;
mod turn;

use std::mem::offset_of;

pub use history::{History, mix};
pub use keys::Memory;
pub use sites::{Plane, Slot};
pub use turn::{LastMove, Run, Turn};

use gdc_ir::schema::{Dimensions, Layer, List, Place, Register, Scope, SiteSet, Tally, bits};

#[derive(Clone, Debug)]
pub struct State {
    pub turn: Turn,
    dimensions: Dimensions,
    /// The top of each place, and one more that stays empty.
    tops: Vec<Slot>,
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
pub struct Checkpoint {
    turn: Turn,
    log: usize,
}

/// Where a [`State`] has its parts, in bytes, for native code. All are vectors but the count of open checkpoints.
pub struct Offsets {
    pub tops: usize,
    pub under: usize,
    pub planes: usize,
    pub registers: usize,
    pub lists: usize,
    pub log: usize,
    pub checkpoints: usize,
}

impl State {
    pub const OFFSETS: Offsets = Offsets {
        tops: offset_of!(Self, tops),
        under: offset_of!(Self, under),
        planes: offset_of!(Self, planes),
        registers: offset_of!(Self, registers),
        lists: offset_of!(Self, lists),
        log: offset_of!(Self, log),
        checkpoints: offset_of!(Self, checkpoints),
    };

    /// An empty board, before the start rules.
    pub fn new(dimensions: Dimensions, registers: &[i32]) -> Self {
        let words = dimensions.places.div_ceil(64);
        Self {
            turn: Turn::first(dimensions.players),
            dimensions,
            tops: vec![Slot::EMPTY; dimensions.places + 1],
            under: vec![
                Vec::new();
                if dimensions.stacking {
                    dimensions.places + 1
                } else {
                    0
                }
            ],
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
    pub fn copy_from(&mut self, other: &Self) {
        if self.dimensions.stacking {
            for word in 0..self.words {
                for place in
                    bits(self.planes[word] | other.planes[word]).map(|bit| 64 * word + bit as usize)
                {
                    self.under[place].clone_from(&other.under[place]);
                }
            }
        }
        self.turn = other.turn;
        self.tops.copy_from_slice(&other.tops);
        self.planes.copy_from_slice(&other.planes);
        self.registers.copy_from_slice(&other.registers);
        if !(self.lists.is_empty() && other.lists.is_empty()) {
            self.lists
                .resize(self.lists.len().max(other.lists.len()), Vec::new());
            for (index, list) in self.lists.iter_mut().enumerate() {
                list.clear();
                list.extend_from_slice(other.list(List(index as u16)));
            }
        }
        if self.dimensions.hashing {
            self.histories
                .iter_mut()
                .zip(&other.histories)
                .for_each(|(own, other)| own.copy_from(other));
        }
        self.forget();
    }

    /// Whether two positions of a game are the same in every way that a rule can see.
    pub fn is_same(&self, other: &Self) -> bool {
        let lists = 0..self.lists.len().max(other.lists.len()) as u16;
        (self.turn, &*self.tops, &self.under, &self.planes)
            == (other.turn, &*other.tops, &other.under, &other.planes)
            && self.registers == other.registers
            && lists
                .map(List)
                .all(|list| self.list(list) == other.list(list))
    }

    /// The first way in which it differs from another position of the game, in words.
    pub fn difference(&self, other: &Self) -> Option<String> {
        fn first<T: PartialEq + std::fmt::Debug>(
            what: &str,
            own: &[T],
            other: &[T],
        ) -> Option<String> {
            let index = (0..own.len().max(other.len()))
                .find(|&index| own.get(index) != other.get(index))?;
            Some(format!(
                "{what} {index} is {:?}, not {:?}",
                own.get(index),
                other.get(index)
            ))
        }
        let count = self.lists.len().max(other.lists.len()) as u16;
        let lists = |state: &Self| {
            (0..count)
                .map(|list| state.list(List(list)).to_vec())
                .collect::<Vec<_>>()
        };
        let histories = |state: &Self| {
            state
                .histories
                .each_ref()
                .map(|history| history.hashes().len())
        };
        let turns = [self, other].map(|state| format!("{:?}", state.turn));
        let [turn, other_turn] = turns
            .each_ref()
            .map(|turn| turn.split(", ").collect::<Vec<_>>());
        first("place", &self.tops, &other.tops)
            .or_else(|| first("the stack on place", &self.under, &other.under))
            .or_else(|| first("register", &self.registers, &other.registers))
            .or_else(|| first("list", &lists(self), &lists(other)))
            .or_else(|| first("the turn's field", &turn, &other_turn))
            .or_else(|| first("the length of history", &histories(self), &histories(other)))
    }

    /// The height of the tallest stack, and how many buried pieces and items of lists there are.
    pub fn bulk(&self) -> (usize, usize) {
        let heights = self.under.iter().map(Vec::len);
        let lengths = self.lists.iter().map(Vec::len);
        (
            heights.clone().max().unwrap_or(0),
            heights.chain(lengths).sum(),
        )
    }

    /// Drops every open checkpoint.
    #[inline]
    pub fn forget(&mut self) {
        self.log.clear();
        self.checkpoints = 0;
    }

    #[inline]
    pub fn register(&self, register: Register) -> i32 {
        self.registers[register.0 as usize]
    }

    #[inline]
    pub fn registers(&self) -> &[i32] {
        &self.registers
    }

    #[inline(always)]
    pub fn set_register(&mut self, register: Register, value: i32) {
        let old = std::mem::replace(&mut self.registers[register.0 as usize], value);
        self.note(Undo::Register(register, old));
    }

    /// Sets a register that tells positions apart for repetition rules.
    pub fn set_hashed_register(&mut self, register: Register, value: i32) {
        if self.dimensions.hashing {
            let key = |value: i32| mix(!u64::from(register.0), value as u64);
            self.turn.hash ^= key(self.register(register)) ^ key(value);
        }
        self.set_register(register, value);
    }

    #[inline]
    fn tally_register(&self, tally: Tally, player: i32) -> Option<Register> {
        ((player as u32) < self.dimensions.players as u32 + 2).then(|| Register::of(tally, player))
    }

    /// A player's number of this kind; -1 if there is no such player.
    #[inline]
    pub fn tally(&self, tally: Tally, player: i32) -> i32 {
        self.tally_register(tally, player)
            .map_or(-1, |register| self.register(register))
    }

    #[inline]
    pub fn set_tally(&mut self, tally: Tally, player: i32, value: i32) {
        match (self.tally_register(tally, player), tally) {
            (Some(register), Tally::Team | Tally::Seat) => {
                self.set_hashed_register(register, value)
            }
            (Some(register), _) => self.set_register(register, value),
            (None, _) => {}
        }
    }

    #[inline]
    pub fn list(&self, list: List) -> &[i32] {
        self.lists
            .get(usize::from(list.0))
            .map_or(&[], Vec::as_slice)
    }

    pub fn append(&mut self, list: List, value: i32) {
        let index = usize::from(list.0);
        if self.lists.len() <= index {
            self.lists.resize(index + 1, Vec::new());
        }
        self.lists[index].push(value);
        self.note(Undo::Appended(list));
    }

    /// Appends a value unless the list has it, and tells whether it did.
    pub fn include(&mut self, list: List, value: i32) -> bool {
        let new = !self.list(list).contains(&value);
        if new {
            self.append(list, value);
        }
        new
    }

    /// Takes out the first occurrence of a value.
    pub fn exclude(&mut self, list: List, value: i32) {
        if let Some(index) = self.list(list).iter().position(|&member| member == value) {
            self.lists[usize::from(list.0)].remove(index);
            self.note(Undo::Removed(list, index as u32, value));
        }
    }

    #[inline]
    pub fn clear(&mut self, list: List) {
        while let Some(value) = self.lists.get_mut(usize::from(list.0)).and_then(Vec::pop) {
            self.note(Undo::Removed(list, self.list(list).len() as u32, value));
        }
    }

    /// Every list of remembered values that has been used.
    pub fn memories(&self) -> impl Iterator<Item = List> + use<> {
        (List::REMEMBERED.0..self.lists.len() as u16).map(List)
    }

    #[inline]
    pub fn history(&self, scope: Scope) -> &History {
        &self.histories[scope as usize]
    }

    pub fn extend_history(&mut self, scope: Scope, hash: u64) {
        self.histories[scope as usize].push(hash);
        self.note(Undo::Noted(scope));
    }

    pub fn clear_history(&mut self, scope: Scope) {
        while let Some(hash) = self.histories[scope as usize].pop() {
            self.note(Undo::Forgot(scope, hash));
        }
    }

    /// [`Turn::hash`], together with whose turn it is and the other facts that make a situation.
    pub fn situation_hash(&self) -> u64 {
        let turn = &self.turn;
        let flags = [turn.active, turn.triggered, turn.stalemated].map(|players| players.0 as i32);
        let tallies = (1..=self.dimensions.players).flat_map(|player| {
            [
                self.tally(Tally::Score, player),
                self.tally(Tally::Amount, player),
            ]
        });
        let pending = self
            .list(List::PENDING)
            .iter()
            .fold(0, |hash, &value| hash ^ mix(1, value as u64));
        [
            turn.mover,
            turn.next,
            turn.prev,
            turn.moves_this_turn,
            turn.consecutive_passes,
        ]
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

    /// Starts logging writes. Every checkpoint must be rolled back, the latest first.
    #[inline]
    pub fn checkpoint(&mut self) -> Checkpoint {
        self.checkpoints += 1;
        Checkpoint {
            turn: self.turn,
            log: self.log.len(),
        }
    }

    #[inline]
    pub fn rollback(&mut self, checkpoint: &Checkpoint) {
        self.undo_to(checkpoint.log);
        self.turn = checkpoint.turn;
        self.checkpoints -= 1;
    }

    /// Closes the latest checkpoint, and keeps the writes since.
    #[inline]
    pub fn commit(&mut self) {
        self.checkpoints -= 1;
        if self.checkpoints == 0 {
            self.log.clear();
        }
    }

    /// Takes back the writes since the log had this length, but for those to the turn.
    #[inline]
    pub fn undo_to(&mut self, length: usize) {
        while self.log.len() > length {
            let Some(undo) = self.log.pop() else { break };
            match undo {
                Undo::Top(place, slot) => _ = self.swap_top(place, slot),
                Undo::Buried(place, level) => _ = self.unearth(place, level as usize),
                Undo::Unearthed(place, level, slot) => self.bury(place, level as usize, slot),
                Undo::Register(register, value) => self.registers[register.0 as usize] = value,
                Undo::Appended(list) => _ = self.lists[usize::from(list.0)].pop(),
                Undo::Removed(list, index, value) => {
                    self.lists[usize::from(list.0)].insert(index as usize, value)
                }
                Undo::Noted(scope) => _ = self.histories[scope as usize].pop(),
                Undo::Forgot(scope, hash) => self.histories[scope as usize].push(hash),
            }
        }
    }
}
