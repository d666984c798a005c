//! Tests a stretch of a ray as a set, in place of walking along it: where one slide is wanted, and before a line is measured.

use gdc_ir::{Arith, Comparison, Local, Op, Type};

use super::patterns::{Across, across};
use super::sets::passing;
use crate::graph::{Args, Bounds, Graph, Id, Map};

pub(super) fn rays(graph: &mut Graph) {
    fn drawn(graph: &mut Graph, id: Id, done: &mut Map<Id, Id>) -> Id {
        if graph.ty(id) != Type::Moves {
            return id;
        } else if let Some(&new) = done.get(&id) {
            return new;
        }
        let inner = graph.map_args(id, |graph, arg| drawn(graph, arg, done));
        let new = by_distance(graph, inner).unwrap_or(inner);
        *done.entry(id).or_insert(new)
    }
    graph.program.draw = drawn(graph, graph.program.draw, &mut Map::default());
    graph.rewrite_upwards(|graph, id| {
        if graph.ty(id) == Type::Bool {
            by_distance(graph, id)
                .or_else(|| counted(graph, id))
                .unwrap_or(id)
        } else {
            id
        }
    });
}

/// A loop over the distances along a ray, for a loop over its first sites and perhaps a rule for the one that ends them.
fn by_distance(graph: &mut Graph, id: Id) -> Option<Id> {
    let (bound, run) = (graph.op(id).binds()?, graph.arg(id, 0));
    let &Op::TakeWhile(site) = graph.op(run) else {
        return None;
    };
    let (ray, is_open, ty) = (graph.arg(run, 0), graph.arg(run, 1), graph.ty(id));
    if !graph.is_static(ray)
        || bound.is_ambient()
        || !graph.footprint(id).is_pure()
        || !graph.is_steady_in(run, id)
    {
        return None;
    }
    let (each, stop) = match (
        graph.op(id),
        graph.op(graph.arg(id, 1)),
        &graph.args(graph.arg(id, 1))[..],
    ) {
        (Op::ForEach(_) | Op::Exists(_), ..) => (id, None),
        (Op::Let(_), Op::Seq | Op::Any, &[first, second]) => {
            let is_loop = |id: Id| {
                graph.op(id).binds().is_some() && *graph.op(graph.arg(id, 0)) == Op::Local(bound)
            };
            if is_loop(first) {
                (first, Some(second))
            } else {
                (Some(second).filter(|&id| is_loop(id))?, Some(first))
            }
        }
        _ => return None,
    };
    let (Op::ForEach(item) | Op::Exists(item)) = *graph.op(each) else {
        return None;
    };
    let body = graph.arg(each, 1);
    if item.is_ambient()
        || graph.footprint(body).assigns(item)
        || stop.is_some() && graph.reads(body, bound)
    {
        return None;
    }
    (ty != Type::Bool || is_aimed(graph, body, item)).then_some(())?;

    graph.stand_for(id);
    let ([zero, one], length) = ([0, 1].map(|number| graph.int(number)), graph.len(ray));
    let last = graph.arith(Arith::Sub, length, one);
    let distances = graph.make(Op::Range, Type::List, &[zero, last]);
    let distance = graph.fresh(
        Type::Int,
        Bounds {
            range: graph.range(distances),
            most: 1,
        },
    );
    let (name, open) = (graph.get(distance), passing(graph, site, is_open)?);
    let here = graph.item(ray, name);
    let mut body = graph.substitute(body, item, here);
    let mut clear = graph.arith(Arith::Add, name, one);
    if let Some(stop) = stop {
        let list = graph.get(bound);
        let (taken, goes_on) = (graph.len(list), graph.substitute(is_open, site, here));
        // It must give nothing where the run goes to the end of the ray.
        let next = graph.make(Op::Slice, Type::List, &[ray, taken, one]);
        let has_next = graph.has_any(next);
        let tests = if ty == Type::Bool {
            graph.conjuncts(stop)
        } else {
            graph.guards(stop).0
        };
        let stop = Some(graph.replace(stop, bound, taken, name))
            .filter(|&stop| tests.contains(&has_next) && !graph.reads(stop, bound))?;
        let next = graph.make(Op::Slice, Type::List, &[ray, name, one]);
        let only = graph.make(Op::ListOf, Type::List, &[here]);
        let stop = graph.replace(stop, distance, next, only);
        (body, clear) = (graph.choose(goes_on, body, stop), name);
    }
    let way = graph.make(Op::Slice, Type::List, &[ray, zero, clear]);
    let way = graph.make(Op::Convert, Type::Set, &[way]);
    let blocked = graph.make(Op::Subtract, Type::Set, &[way, open]);
    let blocked = graph.len(blocked);
    let is_clear = graph.compare_with(Comparison::Equal, blocked, 0);
    let mut op = graph.op(each).clone();
    let args = Args::from_slice(&[distances, graph.when(&[is_clear], body)]);
    *op.local_mut()? = distance;
    Some(graph.make(op, ty, &args))
}

/// A test for a line that first counts the pieces which are near enough on each axis.
fn counted(graph: &mut Graph, id: Id) -> Option<Id> {
    let &Op::Exists(axis) = graph.op(id) else {
        return None;
    };
    let Across { halves, least, .. } =
        across(graph, graph.arg(id, 1), axis).filter(|_| graph.is_idle(id))?;
    let [zero, count] = [0, least as i32].map(|number| graph.int(number));
    let mut near = Args::new();
    let mut fitting = Args::new();
    for run in halves {
        let (half, site) = (graph.arg(run, 0), graph.op(run).binds()?);
        near.push(
            graph
                .is_static(half)
                .then(|| graph.make(Op::Slice, Type::List, &[half, zero, count]))?,
        );
        fitting.push(passing(graph, site, graph.arg(run, 1))?);
    }
    let near = graph.make(Op::Join, Type::List, &near);
    let fitting = graph.make(Op::Join, Type::Set, &fitting);
    let sites = graph.make(Op::Convert, Type::Set, &[near]);
    // A site that an axis passes twice may count twice.
    let [listed, distinct] = [near, sites].map(|sites| graph.len(sites));
    let repeats = graph.arith(Arith::Sub, listed, distinct);
    let found = graph.make(Op::Intersect, Type::Set, &[sites, fitting]);
    let (needed, found) = (graph.arith(Arith::Sub, count, repeats), graph.len(found));
    let is_enough = graph.compare(Comparison::AtLeast, found, needed);
    let outer = &graph.footprint(graph.arg(id, 1)).free;
    graph
        .footprint(is_enough)
        .free
        .indices()
        .all(|index| outer.indices().any(|known| known == index))
        .then_some(())?;
    let test = graph.when(&[is_enough], graph.arg(id, 1));
    Some(graph.remake(id, &[graph.arg(id, 0), test]))
}

/// Whether a test asks for an item to be some other local.
fn is_aimed(graph: &Graph, test: Id, item: Local) -> bool {
    graph.conjuncts(test).into_iter().any(|test| {
        *graph.op(test) == Op::Compare(Comparison::Equal)
            && graph.reads(test, item)
            && graph
                .node(test)
                .args
                .iter()
                .all(|&arg| matches!(graph.op(arg), Op::Local(_)))
    })
}
