//! Building one program from another.

use std::collections::HashMap;

use gdc_ir::{Function, FunctionId, Node, NodeId, Op, Program};
use smallvec::SmallVec;

pub(crate) type Args = SmallVec<[NodeId; 4]>;

/// A program that is being built. Ids are of the old one or of the new, as each method says.
pub(crate) struct Rewriter<'a> {
    pub(crate) old: &'a Program,
    pub(crate) new: Program,
}

impl Rewriter<'_> {
    /// A new node that stands for an old one, and has its type and origin.
    pub(crate) fn replace(&mut self, old: NodeId, op: Op, args: Args) -> NodeId {
        self.new.nodes.push(Node { op, ty: self.old.node(old).ty, args });
        self.new.origins.push(self.old.origin(old));
        NodeId(self.new.nodes.len() as u32 - 1)
    }

    /// An old node with new arguments.
    pub(crate) fn copy(&mut self, old: NodeId, args: Args) -> NodeId {
        self.replace(old, self.old.node(old).op.clone(), args)
    }

    /// The op of a new node.
    pub(crate) fn op(&self, new: NodeId) -> &Op {
        &self.new.node(new).op
    }
}

/// `rewrite` gives the new node for the body of each entry point and function. What is then out of use is left out.
pub(crate) fn from_roots(old: &Program, mut rewrite: impl FnMut(&mut Rewriter, NodeId) -> NodeId) -> Program {
    let mut rewriter = Rewriter { old, new: without_nodes(old) };
    let [start, moves, play] = [old.start, old.moves, old.play].map(|root| rewrite(&mut rewriter, root));
    let rewritten = |function: &Function| Function { body: rewrite(&mut rewriter, function.body), ..function.clone() };
    let functions = old.functions.iter().map(rewritten).collect();
    compacted(&Program { start, moves, play, functions, ..rewriter.new })
}

/// `rewrite` gives the new node for each old one, given its new arguments.
pub(crate) fn bottom_up(old: &Program, mut rewrite: impl FnMut(&mut Rewriter, NodeId, Args) -> NodeId) -> Program {
    let mut new_ids: Vec<NodeId> = Vec::new();
    from_roots(old, |rewriter, root| {
        while new_ids.len() <= root.0 as usize {
            let id = NodeId(new_ids.len() as u32);
            let args = old.node(id).args.iter().map(|arg| new_ids[arg.0 as usize]).collect();
            new_ids.push(rewrite(rewriter, id, args));
        }
        new_ids[root.0 as usize]
    })
}

/// For each node, whether it or any inside it has such an op. Functions are not looked into.
pub(crate) fn containing(program: &Program, is_wanted: impl Fn(&Op) -> bool) -> Vec<bool> {
    let mut found: Vec<bool> = Vec::new();
    for node in &program.nodes {
        found.push(is_wanted(&node.op) || node.args.iter().any(|arg| found[arg.0 as usize]));
    }
    found
}

/// Whether an op can do what no footprint shows: record actions, or lead to a function that does.
pub(crate) fn may_record(op: &Op) -> bool {
    matches!(op, Op::Act(..) | Op::Replay | Op::Apply | Op::Call(_))
}

fn without_nodes(program: &Program) -> Program {
    let Program { ref schema, locals, start, moves, play, .. } = *program;
    Program {
        schema: schema.clone(),
        nodes: Vec::new(),
        origins: Vec::new(),
        functions: Vec::new(),
        locals,
        start,
        moves,
        play,
    }
}

/// Only what the entry points lead to, numbered in the order in which they do.
fn compacted(old: &Program) -> Program {
    struct Collector<'a> {
        rewriter: Rewriter<'a>,
        copies: Vec<Option<NodeId>>,
        called: Vec<FunctionId>,
        numbers: HashMap<FunctionId, FunctionId>,
    }

    impl Collector<'_> {
        fn keep(&mut self, id: NodeId) -> NodeId {
            if let Some(copy) = self.copies[id.0 as usize] {
                return copy;
            }
            let node = self.rewriter.old.node(id);
            let mut op = node.op.clone();
            if let Op::Call(function) | Op::Then(function) = &mut op {
                *function = *self.numbers.entry(*function).or_insert_with(|| {
                    self.called.push(*function);
                    FunctionId(self.called.len() as u32 - 1)
                });
            }
            let args = node.args.iter().map(|&arg| self.keep(arg)).collect();
            *self.copies[id.0 as usize].insert(self.rewriter.replace(id, op, args))
        }
    }

    let (rewriter, copies) = (Rewriter { old, new: without_nodes(old) }, vec![None; old.nodes.len()]);
    let mut collector = Collector { rewriter, copies, called: Vec::new(), numbers: HashMap::new() };
    let ([start, moves, play], mut functions) =
        ([old.start, old.moves, old.play].map(|id| collector.keep(id)), Vec::new());
    while let Some(function) = collector.called.get(functions.len()).map(|&id| old.function(id)) {
        functions.push(Function { body: collector.keep(function.body), ..function.clone() });
    }
    Program { start, moves, play, functions, ..collector.rewriter.new }
}
