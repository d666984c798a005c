//! Works out once what a rule needs first and then again.

use gdc_ir::{Op, Type};

use crate::graph::{Graph, Id, Map};

/// Anything smaller is as quick to work out again.
const MIN_SIZE: u32 = 9;

pub(super) fn share(graph: &mut Graph) {
    let mut sharer = Sharer {
        uses: graph.uses(),
        done: Map::default(),
    };
    graph.rewrite_roots(|graph, root| sharer.visit(graph, root));
}

struct Sharer {
    /// By node that there was before the pass.
    uses: Vec<u8>,
    done: Map<Id, Id>,
}

impl Sharer {
    fn visit(&mut self, graph: &mut Graph, id: Id) -> Id {
        if graph.size(id) <= 2 * MIN_SIZE || graph.allowance < 0 {
            return id;
        } else if let Some(&new) = self.done.get(&id) {
            return new;
        }
        let new = match self.needed_first(graph, id, id) {
            Some(value) => {
                let local = graph.fresh(graph.ty(value), graph.facts(value).bounds);
                let name = graph.get(local);
                let body = replaced(graph, id, value, &mut [(value, name)].into_iter().collect());
                let (value, body) = (self.visit(graph, value), self.visit(graph, body));
                graph.stand_for(id);
                graph.add(Op::Let(local), graph.ty(id), &[value, body])
            }
            None => graph.map_args(id, |graph, arg| self.visit(graph, arg)),
        };
        *self.done.entry(id).or_insert(new)
    }

    /// A value that is always evaluated for a part of `whole`, and is in `whole` more than once.
    fn needed_first(&self, graph: &mut Graph, part: Id, whole: Id) -> Option<Id> {
        if graph.size(part) < MIN_SIZE {
            return None;
        }
        let is_shared = self.uses.get(part.0 as usize).is_none_or(|&uses| uses > 1);
        if part != whole
            && is_shared
            && matches!(graph.ty(part), Type::Int | Type::Bool | Type::Set)
            && graph.is_steady_in(part, whole)
            && !graph.facts(part).nests
            && occurrences(graph, whole, part, &mut Map::default()) > 1
        {
            return Some(part);
        }
        let is_strict = matches!(
            graph.op(part),
            Op::Arith(_) | Op::Compare(_) | Op::Member | Op::Act(..) | Op::Intersect | Op::Subtract
        );
        let args = graph.args(part);
        args[..if is_strict { args.len() } else { 1 }]
            .iter()
            .find_map(|&arg| self.needed_first(graph, arg, whole))
    }
}

fn occurrences(graph: &mut Graph, id: Id, wanted: Id, known: &mut Map<Id, u32>) -> u32 {
    if graph.size(id) <= graph.size(wanted) {
        return u32::from(id == wanted);
    } else if let Some(&count) = known.get(&id) {
        return count;
    }
    graph.allowance -= 1;
    let count = graph
        .args(id)
        .into_iter()
        .map(|arg| occurrences(graph, arg, wanted, known))
        .sum::<u32>()
        .min(2);
    *known.entry(id).or_insert(count)
}

/// It leaves alone a binder of one of the value's own locals, in which the value means something else.
fn replaced(graph: &mut Graph, id: Id, value: Id, done: &mut Map<Id, Id>) -> Id {
    if let Some(&new) = done.get(&id) {
        return new;
    } else if graph.size(id) <= graph.size(value)
        || graph
            .op(id)
            .binds()
            .is_some_and(|local| graph.reads(value, local))
    {
        return id;
    }
    let new = graph.map_args(id, |graph, arg| replaced(graph, arg, value, done));
    *done.entry(id).or_insert(new)
}
