//! Puts the body of a function in the place of its calls, so that later passes know what its locals hold.

use gdc_ir::{FunctionId, Op, Type};

use crate::graph::{Args, Graph, Id};

/// A function that is called from several places is inlined if it has no more nodes than this.
const SMALL: u32 = 120;

/// Inlining stops at this depth, which bounds the recursion of every later pass.
const MAX_DEPTH: usize = 8;

/// Locals are dynamically scoped, so a body means the same in its caller.
pub(super) fn inline(graph: &mut Graph) {
    let mut calls = vec![0; graph.program.functions.len()];
    graph.each_live(|id| {
        let mut args = graph.args(id);
        args.dedup();
        for arg in args {
            if let Op::Call(function) = graph.op(arg) {
                calls[function.0 as usize] += 1;
            }
        }
    });
    let body = |(index, function): (usize, &gdc_ir::Function)| {
        // One that is handed a site, such as the rule of a piece, has most to gain.
        let takes_a_site = graph.footprint(function.body).free.indices().next() == Some(0);
        let is_worth = calls[index] <= 1 || takes_a_site || graph.size(function.body) <= SMALL;
        (is_worth && !graph.is_cold[index]).then_some(function.body)
    };
    let bodies = graph
        .program
        .functions
        .iter()
        .enumerate()
        .map(body)
        .collect();
    // A move can be drawn without listing the others only if all of its generator is in view.
    let generators =
        graph
            .program
            .functions
            .iter()
            .zip(&graph.is_cold)
            .map(|(function, is_cold)| {
                (!is_cold && graph.ty(function.body) == Type::Moves).then_some(function.body)
            });
    let mut inliner = Inliner {
        bodies: generators.collect(),
        open: Vec::new(),
        done: vec![None; graph.program.nodes.len()],
        only_moves: true,
    };
    [graph.program.moves, graph.program.draw] =
        [graph.program.moves, graph.program.draw].map(|root| inliner.visit(graph, root));
    let mut inliner = Inliner {
        only_moves: false,
        bodies,
        open: Vec::new(),
        done: vec![None; graph.program.nodes.len()],
    };
    graph.rewrite_roots(|graph, root| inliner.visit(graph, root));
}

struct Inliner {
    /// Of the functions to inline.
    bodies: Vec<Option<Id>>,
    /// The functions whose bodies are being visited. A call of one of those stays a call.
    open: Vec<FunctionId>,
    done: Vec<Option<Id>>,
    /// It leaves alone all that is not part of the generator that it began with.
    only_moves: bool,
}

impl Inliner {
    fn visit(&mut self, graph: &mut Graph, id: Id) -> Id {
        if let Some(new) = self.done[id.0 as usize] {
            return new;
        }
        let new = match *graph.op(id) {
            Op::Call(function) if self.open.len() < MAX_DEPTH && !self.open.contains(&function) => {
                self.open.push(function);
                let body =
                    self.bodies[function.0 as usize].map_or(id, |body| self.visit(graph, body));
                self.open.pop();
                body
            }
            _ if !graph.facts(id).nests || self.only_moves && graph.ty(id) != Type::Moves => id,
            _ => {
                let args: Args = graph
                    .args(id)
                    .into_iter()
                    .map(|arg| self.visit(graph, arg))
                    .collect();
                graph.stand_for(id);
                graph.add(graph.op(id).clone(), graph.ty(id), &args)
            }
        };
        *self.done[id.0 as usize].insert(new)
    }
}
