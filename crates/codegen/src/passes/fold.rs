//! Works out before play whatever does not depend on it.

use gdc_ir::{Footprints, NodeId, Op, Program, Type};
use gdc_runtime::{Chance, Evaluator, Value};

use crate::rewrite::{Args, Rewriter, containing, from_roots, may_record};

/// What takes more steps than this is left to be worked out in play, if it ever is.
const MAX_STEPS: u64 = 100_000;

/// The most that one program may spend on what turns out to take too many.
const MAX_FAILURES: u32 = 100;

/// A longer set or list is not written out.
const MAX_NUMBERS: usize = 4096;

pub(crate) fn fold(program: &Program) -> Program {
    let mut folder = Folder {
        footprints: Footprints::of(program),
        records: containing(program, may_record),
        evaluator: Evaluator::new(program, Chance::seeded(0), ()),
        failures: 0,
        done: vec![None; program.nodes.len()],
    };
    from_roots(program, |rewriter, root| folder.visit(rewriter, root))
}

struct Folder<'a> {
    footprints: Footprints,
    records: Vec<bool>,
    evaluator: Evaluator<'a>,
    failures: u32,
    done: Vec<Option<NodeId>>,
}

impl Folder<'_> {
    fn visit(&mut self, rewriter: &mut Rewriter, id: NodeId) -> NodeId {
        if let Some(new) = self.done[id.0 as usize] {
            return new;
        }
        let new = match self.constant(rewriter.old, id) {
            Some(op) => rewriter.replace(id, op, Args::new()),
            None => {
                let args = rewriter.old.node(id).args.iter().map(|&arg| self.visit(rewriter, arg)).collect();
                rewriter.copy(id, args)
            }
        };
        *self.done[id.0 as usize].insert(new)
    }

    /// A fault is left for play, which may never reach it.
    fn constant(&mut self, program: &Program, id: NodeId) -> Option<Op> {
        let node = program.node(id);
        let is_value = matches!(node.ty, Type::Int | Type::Bool | Type::Set | Type::List) && !node.args.is_empty();
        if !is_value || !self.footprints[id].is_fixed() || self.records[id.0 as usize] || self.failures == MAX_FAILURES
        {
            return None;
        }
        match self.evaluator.evaluate_within(id, MAX_STEPS).inspect_err(|_| self.failures += 1).ok()? {
            Value::Int(number) => Some(Op::Int(number)),
            Value::Bool(holds) => Some(Op::Bool(holds)),
            Value::Numbers(numbers) if numbers.len() <= MAX_NUMBERS => Some(Op::Numbers(numbers)),
            _ => None,
        }
    }
}
