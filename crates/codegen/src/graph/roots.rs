//! Going over the entry points, and the functions that they lead to.

use gdc_ir::{Function, FunctionId, Local, Node, NodeId, Op, Program};

use super::{Graph, Id, Map};

pub(super) fn without_code(program: &Program) -> Program {
    let Program {
        ref schema,
        locals,
        start,
        moves,
        draw,
        play,
        ..
    } = *program;
    let (nodes, origins, functions) = Default::default();
    Program {
        schema: schema.clone(),
        nodes,
        origins,
        functions,
        locals,
        start,
        moves,
        draw,
        play,
    }
}

pub(super) fn all_mut(program: &mut Program) -> impl Iterator<Item = &mut Id> {
    let entries = [
        &mut program.start,
        &mut program.moves,
        &mut program.draw,
        &mut program.play,
    ];
    entries.into_iter().chain(
        program
            .functions
            .iter_mut()
            .map(|function| &mut function.body),
    )
}

fn callee(op: &Op) -> Option<FunctionId> {
    if let Op::Call(function) | Op::Then(function) | Op::Follow(function) = *op {
        Some(function)
    } else {
        None
    }
}

/// Visits each node and function once, however many walks meet it.
#[derive(Default)]
struct Walk {
    is_seen: Vec<bool>,
    /// In the order in which they were met.
    functions: Vec<FunctionId>,
    is_met: Vec<bool>,
}

impl Walk {
    fn run(&mut self, program: &Program, root: Id, visit: &mut impl FnMut(Id)) {
        self.is_seen.resize(program.nodes.len(), false);
        self.is_met.resize(program.functions.len(), false);
        let mut pending = vec![root];
        while let Some(id) = pending.pop() {
            if std::mem::replace(&mut self.is_seen[id.0 as usize], true) {
                continue;
            }
            visit(id);
            let is_new = |function: &FunctionId| {
                !std::mem::replace(&mut self.is_met[function.0 as usize], true)
            };
            self.functions
                .extend(callee(&program.node(id).op).filter(is_new));
            pending.extend(program.node(id).args.iter().rev());
        }
    }
}

impl Graph {
    /// Shows `visit` every node that is in use, once. Gives the functions that are.
    pub(crate) fn each_live(&self, mut visit: impl FnMut(Id)) -> Vec<FunctionId> {
        let (program, mut walk, mut done) = (&self.program, Walk::default(), 0);
        for root in [program.start, program.moves, program.draw, program.play] {
            walk.run(program, root, &mut visit);
        }
        walk.functions.extend(self.ply);
        while let Some(&function) = walk.functions.get(done) {
            walk.run(program, program.function(function).body, &mut visit);
            done += 1;
        }
        walk.functions
    }

    /// By node, how many that are in use have it as an argument, up to 255.
    pub(crate) fn uses(&self) -> Vec<u8> {
        let mut uses = vec![0u8; self.program.nodes.len()];
        let mut count = |arg: &Id| uses[arg.0 as usize] = uses[arg.0 as usize].saturating_add(1);
        self.each_live(|id| self.node(id).args.iter().for_each(&mut count));
        uses
    }

    /// Rewrites the entry points that run at every ply, and the functions that they then lead to, but for cold ones.
    pub(crate) fn rewrite_roots(&mut self, mut rewrite: impl FnMut(&mut Self, Id) -> Id) {
        let (mut walk, mut done) = (Walk::default(), 0);
        let mut rewritten = |graph: &mut Self, root: Id, walk: &mut Walk| {
            let new = rewrite(graph, root);
            walk.run(&graph.program, new, &mut |_| ());
            new
        };
        self.program.moves = rewritten(self, self.program.moves, &mut walk);
        self.program.draw = rewritten(self, self.program.draw, &mut walk);
        self.program.play = rewritten(self, self.program.play, &mut walk);
        while let Some(index) = walk.functions.get(done).map(|function| function.0 as usize) {
            if !self.is_cold[index] {
                self.program.functions[index].body =
                    rewritten(self, self.program.functions[index].body, &mut walk);
            }
            done += 1;
        }
    }

    /// Rewrites each node under those roots once its arguments have been.
    pub(crate) fn rewrite_upwards(&mut self, mut rewrite: impl FnMut(&mut Self, Id) -> Id) {
        fn visit(
            graph: &mut Graph,
            id: Id,
            done: &mut [Option<Id>],
            rewrite: &mut dyn FnMut(&mut Graph, Id) -> Id,
        ) -> Id {
            if let Some(new) = done[id.0 as usize] {
                return new;
            }
            let inner = graph.map_args(id, |graph, arg| visit(graph, arg, done, rewrite));
            graph.stand_for(id);
            *done[id.0 as usize].insert(if graph.allowance > 0 {
                rewrite(graph, inner)
            } else {
                inner
            })
        }
        let mut done = vec![None; self.program.nodes.len()];
        self.rewrite_roots(|graph, root| visit(graph, root, &mut done, &mut rewrite));
    }

    /// Only what is in use, with nodes, locals and functions numbered afresh.
    pub(crate) fn compacted(&self) -> Program {
        let mut live = Vec::new();
        let (functions, old) = (self.each_live(|id| live.push(id)), &self.program);
        let mut locals: Map<u32, u32> = Map::default();
        for mut op in live.iter().map(|&id| self.op(id).clone()) {
            if let Some(local) = op.local_mut().filter(|local| !local.is_ambient()) {
                let next = Local::AMBIENT + locals.len() as u32;
                locals.entry(local.index).or_insert(next);
            }
        }
        live.sort_unstable();
        let ids: Map<Id, Id> = live.iter().copied().zip((0..).map(NodeId)).collect();
        let numbers: Map<FunctionId, FunctionId> = functions
            .iter()
            .copied()
            .zip((0..).map(FunctionId))
            .collect();
        let copy = |&id: &Id| {
            let Node { mut op, ty, args } = self.node(id).clone();
            if let Some(local) = op.local_mut().filter(|local| !local.is_ambient()) {
                local.index = locals[&local.index];
            }
            if let Op::Call(function) | Op::Then(function) | Op::Follow(function) = &mut op {
                *function = numbers[function];
            }
            Node {
                op,
                ty,
                args: args.iter().map(|arg| ids[arg]).collect(),
            }
        };
        let mut new = Program {
            nodes: live.iter().map(copy).collect(),
            origins: live.iter().map(|&id| old.origin(id)).collect(),
            functions: functions
                .iter()
                .map(|&id| Function::clone(old.function(id)))
                .collect(),
            locals: Local::AMBIENT + locals.len() as u32,
            ..without_code(old)
        };
        all_mut(&mut new).for_each(|root| *root = ids[root]);
        new
    }
}
