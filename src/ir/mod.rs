//! The typed rules, and the machine that runs them.
//!
//! Hundreds of ludemes lower to five kinds of expression: [`Int`], [`Cond`], [`Region`], [`Array`] and [`Moves`]. Each
//! is a closure over the [`Machine`], with a record of what it [`Reads`] and, where a pass can use one, a structural
//! form. So a rare ludeme is written in one place, and the passes still know enough to fold and tabulate it.
//!
//! Invariant: depends on `board` and `state`, and on `source` only for the positions of run-time faults.

mod code;
mod cond;
mod gathering;
mod headings;
mod int;
mod machine;
mod memo;
mod moves;
mod reads;
mod region;
mod role;
mod rules;
mod sifting;

pub(crate) use code::{Among, Code, CodeOf, Run, Shared, code, code_of, sifter};
pub(crate) use cond::{Comparison, Cond, CondForm, Fit, Pattern};
pub(crate) use gdc_ir::schema::{
    Card, Container, ContainerKind, Dice, Features, Home, MAX_PLAYERS, Piece, Setting, Teams, Tile, TilePath,
};
pub(crate) use headings::{Headings, Viewpoint};
pub(crate) use int::{Array, ArrayForm, Field, Int, Ints, Range};
pub use machine::Played;
pub(crate) use machine::{
    Action, Aspect, BOOKKEEPING, Batch, Batches, Budget, Chance, Fault, Generator, Gist, Kind, Link, MOVE_LIMIT,
    Machine, Marks, Move, Origin, Outcome, Pick, Recipe, RecipeId, RuleId, Script, Sink, Stacks, Standing, TURN_LIMIT,
    Tape, Technique,
};
pub(crate) use memo::{ByVariable, Key};
pub(crate) use moves::{Likely, Movers, Moves, MovesForm, Outline, Placement};
pub(crate) use reads::{Reads, Var, Vars};
pub(crate) use region::{Region, RegionForm, Seat};
pub(crate) use role::Role;
pub(crate) use rules::{
    Attack, EndRule, Ending, Pace, Phase, PhaseChange, Probe, Procedure, Repetition, Rules, Shortcut, SpeedNote,
    Subjects, Verdict,
};
pub(crate) use sifting::bit_in;
