//! Making a [`Program`] cheaper to run.
//!
//! A [`Pass`] is a function from program to program. Any of them can be left out, or run in another order.
//!
//! Invariant: under the evaluator, a pass changes no move, position, draw of chance or fault, but for the limits on work.

mod passes;
mod rewrite;
mod scoped;

use gdc_ir::Program;

pub struct Pass {
    pub name: &'static str,
    pub run: fn(&Program) -> Program,
}

/// In the order in which they run.
pub const PASSES: &[Pass] = &[
    Pass { name: "inline", run: passes::inline },
    Pass { name: "propagate", run: passes::propagate },
    Pass { name: "fold", run: passes::fold },
    Pass { name: "bounds", run: passes::bounds },
    Pass { name: "simplify", run: passes::simplify },
    Pass { name: "prune", run: passes::prune },
];

/// Runs some passes in turn.
pub fn optimised<'a>(program: Program, passes: impl IntoIterator<Item = &'a Pass>) -> Program {
    passes.into_iter().fold(program, |program, pass| (pass.run)(&program))
}
