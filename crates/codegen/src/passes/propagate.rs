//! Where a local is bound to a constant or to another local, reads that in its place.

use gdc_ir::{NodeId, Op, Program};

use crate::rewrite::{Args, Rewriter};
use crate::scoped::{self, ScopedPass, set_locals};

pub(crate) fn propagate(program: &Program) -> Program {
    let mut rebinds: Vec<u32> = Vec::new();
    for node in &program.nodes {
        let own = node.op.binds().filter(|local| local.is_ambient()).map_or(0, |local| 1 << local.index);
        rebinds.push(node.args.iter().fold(own, |all, arg| all | rebinds[arg.0 as usize]));
    }
    scoped::run(program, Propagate { is_set: set_locals(program), rebinds })
}

struct Propagate {
    is_set: Vec<bool>,
    /// By old node, a bit for each ambient local that is bound inside it. No other local is bound twice over.
    rebinds: Vec<u32>,
}

impl ScopedPass for Propagate {
    /// A new node with the same value.
    type Fact = NodeId;

    fn fact(&mut self, rewriter: &Rewriter, binder: NodeId, value: NodeId) -> Option<NodeId> {
        let node = rewriter.old.node(binder);
        let is_steady = match *rewriter.op(value) {
            Op::Int(_) | Op::Direction(_) | Op::Bool(_) | Op::Numbers(_) => true,
            Op::Local(other) => {
                let is_rebound = other.is_ambient() && self.rebinds[node.args[1].0 as usize] >> other.index & 1 != 0;
                !self.is_set[other.index as usize] && !is_rebound
            }
            _ => false,
        };
        (matches!(node.op, Op::Let(_)) && is_steady).then_some(value)
    }

    fn rewrite(&mut self, rewriter: &mut Rewriter, old: NodeId, args: Args, fact: Option<NodeId>) -> NodeId {
        fact.unwrap_or_else(|| rewriter.copy(old, args))
    }
}
