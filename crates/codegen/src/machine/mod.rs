//! One game in progress: a position, and the stacks that a back end works on.
//!
//! A rule that fails leaves a fault, which [`Machine::take_fault`] must be asked for after each step.

mod amending;
mod evaluating;
mod listing;
mod meter;
mod numbers;
pub(crate) mod offsets;
mod perform;
mod playout;
mod sowing;

use std::ops::Range;
use std::sync::Arc;

pub(crate) use amending::Given;
use gdc_ir::schema::Setting;
use gdc_ir::{Local, Program, Type};
use gdc_runtime::state::State;
use gdc_runtime::{Action, Budget, Chance, Fault, MatchStanding};
pub(crate) use listing::{Link, Span};
pub use listing::{Listing, Move};
use meter::Meter;
#[cfg(feature = "native")]
pub(crate) use meter::{LONG_LIST, STEPS_OF_A_PLY};
pub(crate) use numbers::{Seen, rearrangement};
pub(crate) use perform::{NO_ENDS, notes_ends};
pub use playout::Ending;
pub(crate) use sowing::Lap;

use crate::Rules;
use crate::closures::Closures;

const AMBIENT: usize = Local::AMBIENT as usize;

#[derive(Clone)]
pub struct Machine<'r> {
    pub rules: &'r Rules,
    pub schema: &'r Setting,
    pub state: State,
    pub chance: Chance,
    /// Where the match stands, if this game is part of one.
    pub standing: Option<Box<MatchStanding>>,
    pub listing: Listing,
    /// After changing it, call [`Self::audit_soon`].
    pub budget: Option<Arc<Budget>>,
    /// The steps of all the plies that led here, as of the last look at the limits.
    pub steps_so_far: i64,

    pub(crate) closures: Option<&'r Closures>,
    /// The locals: the ambient ones by index, and then a word that is always 0. A `u8` reaches all, with no test.
    pub(crate) frame: [u64; 256],
    /// The lists of numbers that are in use, end to end.
    pub(crate) numbers: Vec<i32>,
    /// The lists that can be set. The first `variables_in_use` are bound.
    pub(crate) variables: Vec<Vec<i32>>,
    pub(crate) variables_in_use: usize,
    /// The moves that are being looked at.
    pub(crate) held: Vec<Move>,
    /// The actions that are being recorded, end to end.
    pub(crate) recording: Vec<Action>,
    /// The actions that have been performed while `is_tracing`.
    pub(crate) trace: Vec<Action>,
    pub(crate) is_tracing: bool,
    /// In a game that [notes them](notes_ends), the places and levels of the last action that had any.
    pub(crate) ends: [i16; 4],
    notes_ends: bool,
    /// A piece is no more than its slot, so that adding, moving and removing one is quick.
    is_plain: bool,
    pub(crate) depth: u32,
    /// What each flood that is under way has met.
    #[cfg_attr(not(feature = "native"), expect(dead_code))]
    pub(crate) floods: Vec<Seen>,
    /// How many more moves random play may make.
    pub(crate) plies_left: usize,
    /// A closure is being timed, together with all that it calls.
    #[cfg(feature = "native")]
    pub(crate) is_interpreting: bool,
    pub(crate) meter: Meter,
    pardons: u8,
    fault: Option<Box<Fault>>,
}

impl<'r> Machine<'r> {
    /// With an empty board, before the start rules.
    pub fn new(rules: &'r Rules, chance: Chance) -> Self {
        let schema = rules.schema();
        Self::at(
            rules,
            State::new(schema.dimensions(), &schema.registers),
            chance,
        )
    }

    /// In any position of the game. Native code takes it for granted that the state has the dimensions of its schema.
    pub fn at(rules: &'r Rules, state: State, chance: Chance) -> Self {
        let mut frame = [0; _];
        for (word, ty) in frame.iter_mut().zip(rules.ambient) {
            *word = if ty == Some(Type::Int) {
                u32::MAX.into()
            } else {
                0
            };
        }
        // No move is held yet.
        frame[Program::MOVE.index as usize] = u32::MAX.into();
        Self {
            rules,
            schema: rules.schema(),
            state,
            chance,
            standing: None,
            listing: Listing::default(),
            budget: None,
            steps_so_far: 0,
            closures: None,
            frame,
            numbers: Vec::new(),
            variables: Vec::new(),
            variables_in_use: 0,
            held: Vec::new(),
            recording: Vec::new(),
            trace: Vec::new(),
            is_tracing: false,
            ends: NO_ENDS,
            notes_ends: notes_ends(rules.schema()),
            is_plain: perform::is_plain(rules.schema()),
            depth: 0,
            floods: Vec::new(),
            plies_left: 0,
            #[cfg(feature = "native")]
            is_interpreting: false,
            meter: Meter::default(),
            pardons: 0,
            fault: None,
        }
    }

    /// Becomes a copy of another machine of the same rules, with its listed moves and nothing to undo.
    #[inline]
    pub fn copy_from(&mut self, other: &Self) {
        self.state.copy_from(&other.state);
        self.set_ambient(other.ambient());
        self.chance.clone_from(&other.chance);
        self.steps_so_far = other.steps_so_far;
        if self.budget.as_ref().map(Arc::as_ptr) != other.budget.as_ref().map(Arc::as_ptr) {
            self.budget.clone_from(&other.budget);
        }
        self.listing.copy_from(&other.listing);
    }

    /// Sets up the next game of a match, with the same chance, standing and budget. Its start rules are not traced.
    pub fn begin_anew(&mut self, rules: &'r Rules) {
        let standing = self.standing.take();
        let budget = self.budget.take();
        let chance = self.chance.clone();
        let (trace, is_tracing) = (std::mem::take(&mut self.trace), self.is_tracing);
        *self = Self {
            standing,
            budget,
            trace,
            meter: self.meter.clone(),
            ..Self::new(rules, chance)
        };
        self.start();
        self.is_tracing = is_tracing;
    }

    /// The ambient locals, which last from move to move and so are part of the position.
    #[inline]
    pub fn ambient(&self) -> [i32; AMBIENT] {
        std::array::from_fn(|index| self.frame[index] as i32)
    }

    #[inline]
    pub fn set_ambient(&mut self, ambient: [i32; AMBIENT]) {
        self.frame
            .iter_mut()
            .zip(ambient)
            .for_each(|(word, number)| *word = u64::from(number as u32));
    }

    /// Runs the start rules.
    pub fn start(&mut self) {
        match self.begin_step() {
            Some(closures) => _ = closures.start.run(self),
            None => self.evaluating(self.rules.program(), |evaluator| evaluator.start()),
        }
    }

    /// Adds the legal moves to the listing, and tells where they are. They are the mover's or, where players move at
    /// once, the chooser's.
    pub fn list(&mut self, chooser: i32) -> Range<usize> {
        let first = self.listing.moves.len();
        match self.begin_step() {
            Some(closures) => self.with(Program::CHOOSER, chooser, |m| closures.moves.run(m)),
            None => {
                let moves =
                    self.evaluating(self.rules.program(), |evaluator| evaluator.moves(chooser));
                self.add_moves(&moves);
            }
        }
        first..self.listing.moves.len()
    }

    /// One of the legal moves, drawn evenly. What it does is added to the listing. `None` only after a fault.
    #[inline]
    pub fn draw(&mut self, chooser: i32) -> Option<Move> {
        let first = self.listing.moves.len();
        match self.begin_step() {
            Some(closures) => self.with(Program::CHOOSER, chooser, |m| closures.draw.run(m)),
            None => self.draw_slowly(chooser),
        }
        if self.listing.moves.len() > first {
            self.listing.moves.pop()
        } else {
            None
        }
    }

    fn draw_slowly(&mut self, chooser: i32) {
        let moves = self.evaluating(&self.rules.graph().program, |evaluator| {
            evaluator.draw(chooser)
        });
        self.add_moves(&moves);
    }

    /// Plays a move of the listing, through to the next player's turn. The listing stays as it is.
    #[inline]
    pub fn play(&mut self, chosen: Move) {
        let Some(closures) = self.begin_step() else {
            return self.play_slowly(chosen);
        };
        self.held.push(chosen);
        self.with(Program::MOVE, self.held.len() as i32 - 1, |m| {
            closures.play.run(m)
        });
        self.held.clear();
    }

    fn play_slowly(&mut self, chosen: Move) {
        let whole = self.listing.whole(&chosen);
        self.evaluating(self.rules.program(), |evaluator| evaluator.play(&whole));
    }

    /// Plays one move of each player, as a single move of everybody.
    pub fn play_together(&mut self, chosen: &[Move]) {
        let each: Vec<_> = chosen
            .iter()
            .map(|listed| self.listing.whole(listed))
            .collect();
        let joint = self
            .listing
            .store(&gdc_runtime::Move::joint(self.rules.program(), &each));
        self.play(joint);
    }

    /// Keeps the actions that are performed from now on.
    pub fn begin_trace(&mut self) {
        self.is_tracing = true;
    }

    /// The actions that have been performed since [`Self::begin_trace`], with a move for each seed that was sown.
    pub fn end_trace(&mut self) -> Vec<Action> {
        self.is_tracing = false;
        self.trace
            .drain(..)
            .flat_map(|action| action.one_by_one(self.schema))
            .collect()
    }

    #[inline(always)]
    fn begin_step(&mut self) -> Option<&'r Closures> {
        self.refuel();
        if self.closures.is_none() {
            self.closures = self.rules.closures();
        }
        self.closures
    }

    #[inline(always)]
    fn with(&mut self, local: Local, number: i32, body: impl FnOnce(&mut Self) -> i32) {
        let outer = std::mem::replace(
            &mut self.frame[local.index as usize],
            u64::from(number as u32),
        );
        body(self);
        self.frame[local.index as usize] = outer;
    }
}
