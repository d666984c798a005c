//! Puts the body of a function in the place of its calls, so that later passes know what its locals hold.

use gdc_ir::{FunctionId, NodeId, Op, Program};

use crate::rewrite::{Rewriter, from_roots};

/// A function that is called from several places is inlined if it has no more nodes than this.
const SMALL: usize = 400;

/// Inlining stops at this depth, which bounds the recursion of every later pass.
const MAX_DEPTH: usize = 8;

/// Locals are dynamically scoped, so a body means the same in its caller.
pub(crate) fn inline(program: &Program) -> Program {
    let (mut calls, mut sizes) = (vec![0; program.functions.len()], Vec::<usize>::new());
    for node in &program.nodes {
        sizes.push(node.args.iter().fold(1, |size, arg| size.saturating_add(sizes[arg.0 as usize])));
        if let Op::Call(function) = node.op {
            calls[function.0 as usize] += 1;
        }
    }
    let is_worth = |(function, calls): (&gdc_ir::Function, _)| calls == 1 || sizes[function.body.0 as usize] <= SMALL;
    let is_wanted = program.functions.iter().zip(calls).map(is_worth).collect();
    let mut inliner = Inliner { is_wanted, open: Vec::new(), done: vec![None; program.nodes.len()] };
    from_roots(program, |rewriter, root| inliner.visit(rewriter, root))
}

struct Inliner {
    is_wanted: Vec<bool>,
    /// The functions whose bodies are being visited. A call of one of those stays a call.
    open: Vec<FunctionId>,
    done: Vec<Option<NodeId>>,
}

impl Inliner {
    fn visit(&mut self, rewriter: &mut Rewriter, id: NodeId) -> NodeId {
        if let Some(new) = self.done[id.0 as usize] {
            return new;
        }
        let node = rewriter.old.node(id);
        let new = match node.op {
            Op::Call(function)
                if self.is_wanted[function.0 as usize]
                    && self.open.len() < MAX_DEPTH
                    && !self.open.contains(&function) =>
            {
                self.open.push(function);
                let body = self.visit(rewriter, rewriter.old.function(function).body);
                self.open.pop();
                body
            }
            _ => {
                let args = node.args.iter().map(|&arg| self.visit(rewriter, arg)).collect();
                rewriter.copy(id, args)
            }
        };
        *self.done[id.0 as usize].insert(new)
    }
}
