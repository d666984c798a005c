//! Making a [`Program`](gdc_ir::Program) run fast.
//!
//! 1. Each of the [`PASSES`] rewrites the program, and can be left out.
//! 2. A [`Backend`] runs the result: under the evaluator, as closures, or as native code.
//! 3. [`Rules`] do both when first used, and a [`Machine`] plays one game by them.
//!
//! Invariant: a pass changes no move, order of moves, position, draw of chance or fault, but for the limits on work. Only
//! which move a seed draws may differ, and a fault in a move that is not drawn may go unseen.

mod closures;
mod graph;
mod logic;
mod machine;
#[cfg(feature = "native")]
mod native;
mod passes;
mod placing;
mod rules;
mod turns;

pub use logic::{Finish, Lanes};
pub use machine::{Ending, Listing, Machine, Move};
pub use passes::{PASSES, Pass, Remark, optimised};
pub use placing::{Filled, Filling};
pub use rules::{Backend, Options, Rules};
