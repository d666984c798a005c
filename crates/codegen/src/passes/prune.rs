//! Drops the bindings that nothing reads, and the tests that lead to nothing either way.

use gdc_ir::{Arith, Footprints, NodeId, Op, Program};

use crate::rewrite::{bottom_up, containing, may_record};
use crate::scoped::set_locals;

fn may_fail(op: &Op) -> bool {
    let divides = matches!(op, Op::Arith(Arith::Div | Arith::Rem) | Op::Reduce(Arith::Div | Arith::Rem));
    divides || matches!(op, Op::Fail(_) | Op::RealArith(_) | Op::Perform)
}

pub(crate) fn prune(program: &Program) -> Program {
    let (footprints, is_set) = (Footprints::of(program), set_locals(program));
    let matters = containing(program, |op| may_record(op) || may_fail(op));
    let is_idle = |id: NodeId| footprints[id].is_pure() && !matters[id.0 as usize];
    bottom_up(program, |rewriter, old, args| {
        let node = program.node(old);
        let is_nothing = |&new: &NodeId| *rewriter.op(new) == Op::Seq && rewriter.new.node(new).args.is_empty();
        let is_needless = match node.op {
            // A binding of a local that is set also undoes that.
            Op::Let(local) if !is_set[local.index as usize] => {
                !footprints[node.args[1]].free.contains(&local) || *rewriter.op(args[0]) == Op::Local(local)
            }
            Op::If | Op::Switch | Op::ForEach(_) => args[1..].iter().all(is_nothing),
            _ => false,
        };
        if is_needless && is_idle(node.args[0]) { args[1] } else { rewriter.copy(old, args) }
    })
}
