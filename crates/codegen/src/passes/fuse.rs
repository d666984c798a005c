//! Performs actions as they come, without recording them first, where nothing that follows could tell.

use gdc_ir::{Local, Op, Parts, Type, Verb};

use crate::graph::{Args, Graph, Id};

pub(super) fn fuse(graph: &mut Graph) {
    // The actions of a consequence are performed as soon as it returns, so it may as well perform them itself.
    let mut is_called = vec![false; graph.program.functions.len()];
    let functions = graph.each_live(|id| {
        if let Op::Call(function) = graph.op(id) {
            is_called[function.0 as usize] = true;
        }
    });
    for index in functions
        .into_iter()
        .map(|function| function.0 as usize)
        .filter(|&index| !is_called[index])
    {
        let body = graph.program.functions[index].body;
        graph.stand_for(body);
        graph.program.functions[index].body = graph.make(Op::Perform, Type::Effect, &[body]);
    }
    graph.rewrite_upwards(|graph, id| {
        if *graph.op(id) == Op::Perform {
            performed(graph, graph.arg(id, 0))
        } else {
            id
        }
    });
}

pub(super) fn performed(graph: &mut Graph, effect: Id) -> Id {
    let (op, args) = (graph.op(effect).clone(), graph.args(effect));
    if graph.footprint(effect).records.is_empty() {
        return effect;
    }
    let each = |graph: &mut Graph, first: usize| {
        let part = |(index, &arg): (usize, &Id)| {
            if index < first {
                arg
            } else {
                performed(graph, arg)
            }
        };
        let args: Args = args.iter().enumerate().map(part).collect();
        graph.remake(effect, &args)
    };
    let is_quiet = |graph: &Graph| graph.footprint(args[0]).records.is_empty();
    match op {
        _ if graph.allowance < 0 => effect,
        Op::If | Op::Switch if is_quiet(graph) => each(graph, 1),
        // What is recorded only to be performed, in a supposition and then for good, is performed once.
        Op::Let(local)
            if *graph.op(args[0]) == Op::Recorded
                && let Some(rest) = after_replay(graph, local, args[1]) =>
        {
            let both = [
                performed(graph, graph.arg(args[0], 0)),
                performed(graph, rest),
            ];
            graph.make(Op::Seq, Type::Effect, &both)
        }
        Op::While if is_quiet(graph) && is_blind_to(graph, effect, args[1]) => each(graph, 1),
        Op::Let(local) if is_quiet(graph) && !(local.is_ambient() && follows(graph, args[1])) => {
            each(graph, 1)
        }
        Op::ForEach(local)
            if is_quiet(graph) && !local.is_ambient() && is_blind_to(graph, args[1], args[1]) =>
        {
            each(graph, 1)
        }
        Op::Seq => in_turn(graph, &args),
        Op::Suppose if let Some(effect) = for_good(graph, args[0]) => effect,
        _ => graph.make(Op::Perform, Type::Effect, &[effect]),
    }
}

/// What an effect records after the actions in a local, as it would once those are performed.
fn after_replay(graph: &mut Graph, local: Local, effect: Id) -> Option<Id> {
    let name = graph.get(local);
    let replay = graph.make(Op::Replay, Type::Effect, &[name]);
    let rest = match graph.args(effect)[..] {
        _ if effect == replay => graph.nothing(Type::Effect),
        [first, second] if *graph.op(effect) == Op::Seq && first == replay => {
            supposing_performed(graph, first, second)?
        }
        _ => return None,
    };
    (!graph.reads(rest, local)).then_some(rest)
}

/// For a supposition that performs an effect, and then records that again before some more, performs it only once.
fn for_good(graph: &mut Graph, body: Id) -> Option<Id> {
    fn visit(graph: &mut Graph, local: Local, first: Id, id: Id) -> Option<Id> {
        let (op, mut args) = (graph.op(id).clone(), graph.args(id));
        let is_around = matches!(op, Op::Let(own) if !own.is_ambient())
            || op == Op::If && graph.is_nothing(args[2]);
        if is_around && graph.is_steady_in(args[0], first) && !graph.reads(args[0], local) {
            args[1] = visit(graph, local, first, args[1])?;
            return Some(graph.remake(id, &args));
        }
        let name = graph.get(local);
        let replay = graph.make(Op::Replay, Type::Effect, &[name]);
        let parts = graph.spliced(&Op::Seq, &[id]);
        let rest = graph.make(Op::Seq, Type::Effect, parts.strip_prefix(&[replay])?);
        (graph.footprint(rest).is_pure() && !graph.reads(rest, local)).then_some(())?;
        let rest = performed(graph, rest);
        Some(graph.make(Op::Seq, Type::Effect, &[first, rest]))
    }
    let &Op::Let(local) = graph.op(body) else {
        return None;
    };
    let traced = Some(graph.arg(body, 0)).filter(|&value| *graph.op(value) == Op::Traced)?;
    let (first, footprint) = (graph.arg(traced, 0), graph.footprint(traced));
    let is_plain = footprint.sets.is_empty() && footprint.records.is_empty() && !footprint.may_fail;
    (is_plain && !footprint.writes.contains(Parts::CHANCE) && commutes(graph, first))
        .then_some(())?;
    visit(graph, local, first, graph.arg(body, 1))
}

fn in_turn(graph: &mut Graph, parts: &[Id]) -> Id {
    let (&[first, ref rest @ ..], &[ref earlier @ .., last]) = (parts, parts) else {
        return graph.nothing(Type::Effect);
    };
    let earlier = graph.make(Op::Seq, Type::Effect, earlier);
    let (first, later) = if let Some(later) = supposing_performed(graph, earlier, last) {
        (earlier, later)
    } else if rest.iter().all(|&part| is_blind_to(graph, part, first)) {
        (first, graph.make(Op::Seq, Type::Effect, rest))
    } else {
        let whole = graph.make(Op::Seq, Type::Effect, parts);
        return graph.make(Op::Perform, Type::Effect, &[whole]);
    };
    let both = [performed(graph, first), performed(graph, later)];
    graph.make(Op::Seq, Type::Effect, &both)
}

/// What a supposition records once it has performed the actions of `first`, if that is all that it does.
fn supposing_performed(graph: &mut Graph, first: Id, supposition: Id) -> Option<Id> {
    let body = (*graph.op(supposition) == Op::Suppose)
        .then(|| graph.arg(supposition, 0))
        .filter(|&body| *graph.op(body) == Op::Seq)?;
    let (parts, done) = (graph.args(body), performed(graph, first));
    let draws = graph.footprint(done).writes.contains(Parts::CHANCE)
        && graph.footprint(first).records.contains(Parts::CHANCE);
    let done = if *graph.op(done) == Op::Seq {
        graph.args(done)
    } else {
        Args::from_slice(&[done])
    };
    let rest = graph.make(Op::Seq, Type::Effect, parts.strip_prefix(&done[..])?);
    let is_restored = !graph.footprint(rest).writes.is_empty()
        || graph
            .footprint(rest)
            .sets
            .indices()
            .any(|index| index < Local::AMBIENT);
    (graph.footprint(first).is_pure() && !is_restored && !draws).then_some(rest)
}

/// Whether an effect does the same if the actions of an earlier one have been performed, and they do the same before it.
fn is_blind_to(graph: &Graph, later: Id, earlier: Id) -> bool {
    let footprint = graph.footprint(later);
    let changed = graph.footprint(earlier).records - Parts::HISTORY;
    let sets_ambient = footprint.sets.indices().any(|index| index < Local::AMBIENT);
    let reads_ambient = footprint.free.indices().any(|index| index < Local::AMBIENT);
    !footprint.reads.intersects(changed)
        && !(changed.contains(Parts::CHANCE) && (sets_ambient || reads_ambient))
}

/// Whether a consequence may be among the actions of an effect.
fn follows(graph: &Graph, effect: Id) -> bool {
    fn has(graph: &Graph, id: Id, whole: Id) -> bool {
        match *graph.op(id) {
            Op::Follow(_) | Op::Apply | Op::Call(_) | Op::ActionsOf(_) => true,
            Op::Local(local) => local.ty == Type::Actions && graph.reads(whole, local),
            _ => graph
                .node(id)
                .args
                .iter()
                .any(|&arg| has(graph, arg, whole)),
        }
    }
    graph.footprint(effect).records.contains(Parts::CHANCE)
        && (graph.size(effect) > 5000 || has(graph, effect, effect))
}

/// Whether an effect does nothing but record or perform actions on sites, numbers and remembered values.
pub(super) fn commutes(graph: &Graph, id: Id) -> bool {
    let (node, footprint) = (graph.node(id), graph.footprint(id));
    match node.op {
        _ if footprint.records.is_empty() && !footprint.writes.intersects(Parts::POSITION) => true,
        Op::Act(verb, _) => !matches!(
            verb,
            Verb::SetNext | Verb::SetCounter | Verb::SetPending | Verb::Trigger | Verb::Vote
        ),
        Op::Perform
        | Op::Seq
        | Op::If
        | Op::Switch
        | Op::Let(_)
        | Op::ForEach(_)
        | Op::While
        | Op::Do => node.args.iter().all(|&arg| commutes(graph, arg)),
        _ => false,
    }
}
