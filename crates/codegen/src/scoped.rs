//! Rewriting from the top down, with something known about each local that is in scope.

use std::collections::HashMap;
use std::hash::Hash;

use gdc_ir::{Footprints, Local, NodeId, Op, Program};
use smallvec::SmallVec;

use crate::rewrite::{Args, Rewriter, from_roots};

/// A node that is shared is rewritten for so many different sets of facts, and after that as if none were known.
const MAX_VERSIONS: u8 = 8;

pub(crate) trait ScopedPass {
    type Fact: Copy + Eq + Hash;

    /// What holds of the local that an old node binds, given its new first argument.
    fn fact(&mut self, rewriter: &Rewriter, binder: NodeId, first: NodeId) -> Option<Self::Fact>;

    /// The new node for an old one. `fact` is what is known, if it reads a local.
    fn rewrite(&mut self, rewriter: &mut Rewriter, old: NodeId, args: Args, fact: Option<Self::Fact>) -> NodeId;
}

/// By index, whether anything sets a local. Nothing is ever known of those.
pub(crate) fn set_locals(program: &Program) -> Vec<bool> {
    let mut is_set = vec![false; program.locals as usize];
    for node in &program.nodes {
        if let Op::SetLocal(local) = node.op {
            is_set[local.index as usize] = true;
        }
    }
    is_set
}

/// Nothing is known at the start of a function.
pub(crate) fn run(program: &Program, pass: impl ScopedPass) -> Program {
    let mut walk = Walk {
        pass,
        footprints: Footprints::of(program),
        is_set: set_locals(program),
        facts: vec![None; program.locals as usize],
        done: HashMap::new(),
        versions: vec![0; program.nodes.len()],
    };
    from_roots(program, |rewriter, root| walk.visit(rewriter, root))
}

/// What is known of each free local of a node.
type Facts<F> = SmallVec<[Option<F>; 2]>;

struct Walk<P: ScopedPass> {
    pass: P,
    footprints: Footprints,
    is_set: Vec<bool>,
    /// By local.
    facts: Vec<Option<P::Fact>>,
    done: HashMap<(NodeId, Facts<P::Fact>), NodeId>,
    versions: Vec<u8>,
}

impl<P: ScopedPass> Walk<P> {
    fn visit(&mut self, rewriter: &mut Rewriter, id: NodeId) -> NodeId {
        let free = self.footprints[id].free.clone();
        let key = (id, free.iter().map(|local| self.facts[local.index as usize]).collect::<Facts<_>>());
        if let Some(&new) = self.done.get(&key) {
            return new;
        }
        if self.versions[id.0 as usize] >= MAX_VERSIONS && key.1.iter().any(Option::is_some) {
            free.iter().for_each(|local| self.facts[local.index as usize] = None);
            let new = self.visit(rewriter, id);
            free.iter().zip(key.1).for_each(|(local, fact)| self.facts[local.index as usize] = fact);
            return new;
        }
        self.versions[id.0 as usize] += 1;
        let node = rewriter.old.node(id);
        let (args, fact) = match (node.op.binds(), &node.op) {
            (Some(local), _) => (self.visit_binder(rewriter, id, local), None),
            (_, Op::Local(local)) => (Args::new(), self.facts[local.index as usize]),
            _ => (node.args.iter().map(|&arg| self.visit(rewriter, arg)).collect(), None),
        };
        let new = self.pass.rewrite(rewriter, id, args, fact);
        self.done.insert(key, new);
        new
    }

    fn visit_binder(&mut self, rewriter: &mut Rewriter, id: NodeId, local: Local) -> Args {
        let (args, index) = (&rewriter.old.node(id).args, local.index as usize);
        let first = self.visit(rewriter, args[0]);
        let fact = self.pass.fact(rewriter, id, first).filter(|_| !self.is_set[index]);
        let outer = std::mem::replace(&mut self.facts[index], fact);
        let body = self.visit(rewriter, args[1]);
        self.facts[index] = outer;
        [first, body].into_iter().collect()
    }
}
