//! The rules of a game as plain data.
//!
//! 1. A [`Program`] is an arena of [`Node`]s. A node is an [`Op`] and the ids of its arguments, with no closure in it.
//! 2. Every node has one [`Type`], and an [`Origin`] by which a front end can point at the text that it came from.
//! 3. What a node reads and writes is computed, as its [`Footprint`]. Only an op's own part in that is declared.
//! 4. A front end writes [`terms`], which are trees, and a [`Builder`] lays them out as a program.
//!
//! Invariant: knows no description language, and does no I/O.

mod builder;
mod footprint;
mod kernel;
pub mod logic;
mod op;
mod print;
mod program;
pub mod schema;
mod signature;
pub mod terms;
mod verify;
mod words;

pub use builder::{Builder, Entries};
pub use footprint::{Callees, Footprint, Footprints, Locals, Parts};
pub use kernel::Kernel;
pub use op::{
    ActionFact, Arith, Comparison, Field, Geometry, Label, MoveFact, MovePart, Op, Plane, Question,
    RealOp, Standing, Table, TurnField, Verb,
};
pub use program::{Function, FunctionId, Local, Node, NodeId, Origin, Program, Type};
pub use words::{Aspect, EndCause, Kind, Outcome, Technique, VoidResult};
