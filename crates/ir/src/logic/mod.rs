//! Rules that are given as logic: facts, and a net that derives the moves and the next facts from them.
//!
//! A program asks them by the kernels [`Holds`](crate::Kernel::Holds), [`Legal`](crate::Kernel::Legal) and
//! [`Advance`](crate::Kernel::Advance). As nodes, the many thousands of gates would take the passes minutes.

mod anatomy;
mod net;
mod print;

use std::ops::Range;

pub use anatomy::{Anatomy, Invariant};
pub use net::{Net, Stage, Truth, Wire};

use crate::schema::{Place, Register};

/// The inputs of the net are the facts, from signal 1, and then each role's offers.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Logic {
    pub net: Net,
    pub facts: Vec<Fact>,
    pub roles: Vec<Role>,
    /// The name of each move, by its number.
    pub moves: Vec<String>,
    pub terminal: Wire,
    /// The first of the registers that hold the facts and then the percepts, 32 to each.
    pub memory: Register,
    /// By bit of those: what it becomes when the moves are made.
    pub next: Vec<Wire>,
    /// By site: the facts that put a piece there, each with its kind. The first that holds is shown.
    pub pieces: Vec<Vec<(usize, u16)>>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Fact {
    pub name: String,
    pub is_initial: bool,
    /// The site that it is about, if the board shows it.
    pub site: Option<Place>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Role {
    pub name: String,
    /// `None` for chance.
    pub player: Option<usize>,
    /// The moves that it may ever have, ascending.
    pub offers: Vec<Offer>,
    /// The input that holds when it makes the first of those.
    pub first_input: usize,
    /// It holds the number of the move that the role has chosen, or -1.
    pub choice: Register,
    /// Ascending, each with the wire that says it is reached.
    pub goals: Vec<(i32, Wire)>,
    /// The names of what it may be told after a move.
    pub percepts: Vec<String>,
    /// The bit of the memory that has the first of those. It begins a register.
    pub first_percept: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Offer {
    pub number: i32,
    pub legal: Wire,
}

impl Logic {
    /// Whether a bit of the memory is set, given all the registers of a position.
    #[inline]
    pub fn bit(&self, registers: &[i32], bit: usize) -> bool {
        registers[self.memory.0 as usize + bit / 32] >> (bit % 32) & 1 != 0
    }

    /// The role of a player, who is numbered from 1.
    pub fn role_of(&self, player: usize) -> Option<&Role> {
        self.roles.iter().find(|role| role.player == Some(player))
    }

    /// The number of the move that a text names, whatever its spacing and the case of its letters.
    pub fn move_named(&self, text: &str) -> Option<i32> {
        fn tokens(text: &str) -> impl Iterator<Item = String> {
            let words = text.split_inclusive(['(', ')']).flat_map(|part| {
                let (word, bracket) = part.split_at(part.trim_end_matches(['(', ')']).len());
                word.split_whitespace()
                    .chain((!bracket.is_empty()).then_some(bracket))
            });
            words.map(str::to_lowercase)
        }
        let wanted: Vec<String> = tokens(text).collect();
        let is_it = |name: &String| tokens(name).eq(wanted.iter().map(String::as_str));
        self.moves
            .iter()
            .position(is_it)
            .map(|number| number as i32)
    }
}

impl Role {
    /// The input that holds when it makes the move of this number.
    #[inline]
    pub fn input(&self, number: i32) -> Option<usize> {
        let found = self
            .offers
            .binary_search_by_key(&number, |offer| offer.number);
        found.ok().map(|index| self.first_input + index)
    }

    /// The bits of the memory that hold its percepts.
    pub fn percept_bits(&self) -> Range<usize> {
        self.first_percept..self.first_percept + self.percepts.len()
    }
}
