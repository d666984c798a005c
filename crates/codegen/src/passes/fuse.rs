//! Performs actions as they come, without recording them first, where nothing that follows could tell.

use gdc_ir::{Op, Parts, Type, Verb};

use crate::graph::{Args, Graph, Id};

pub(super) fn fuse(graph: &mut Graph) {
    // The actions of a consequence are performed as soon as it returns, so it may as well perform them itself.
    let mut is_called = vec![false; graph.program.functions.len()];
    let functions = graph.each_live(|id| {
        if let Op::Call(function) = graph.op(id) {
            is_called[function.0 as usize] = true;
        }
    });
    for index in functions.into_iter().map(|function| function.0 as usize).filter(|&index| !is_called[index]) {
        let body = graph.program.functions[index].body;
        graph.stand_for(body);
        graph.program.functions[index].body = graph.make(Op::Perform, Type::Effect, &[body]);
    }
    graph.rewrite_upwards(
        |graph, id| if *graph.op(id) == Op::Perform { performed(graph, graph.arg(id, 0)) } else { id },
    );
}

fn performed(graph: &mut Graph, effect: Id) -> Id {
    let (op, args) = (graph.op(effect).clone(), graph.args(effect));
    if !graph.footprint(effect).records {
        return effect;
    }
    let each = |graph: &mut Graph, first: usize| {
        let part = |(index, &arg): (usize, &Id)| if index < first { arg } else { performed(graph, arg) };
        let args: Args = args.iter().enumerate().map(part).collect();
        graph.remake(effect, &args)
    };
    let is_quiet = |graph: &Graph| !graph.footprint(args[0]).records;
    match op {
        _ if graph.allowance < 0 => effect,
        Op::If | Op::Switch if is_quiet(graph) => each(graph, 1),
        Op::Let(local) if is_quiet(graph) && !(local.is_ambient() && follows(graph, args[1])) => each(graph, 1),
        Op::ForEach(local) if is_quiet(graph) && !local.is_ambient() && is_blind_to(graph, args[1], args[1]) => {
            each(graph, 1)
        }
        Op::Seq => in_turn(graph, &args),
        _ => graph.make(Op::Perform, Type::Effect, &[effect]),
    }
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
    let done = if *graph.op(done) == Op::Seq { graph.args(done) } else { Args::from_slice(&[done]) };
    let rest = graph.make(Op::Seq, Type::Effect, parts.strip_prefix(&done[..])?);
    let is_restored = !graph.footprint(rest).writes.is_empty()
        || graph.footprint(rest).sets.indices().any(|index| index < gdc_ir::Local::AMBIENT);
    (graph.footprint(first).is_pure() && !is_restored).then_some(rest)
}

/// Whether an effect does the same if the actions of an earlier one have been performed, and they do the same before it.
fn is_blind_to(graph: &Graph, later: Id, earlier: Id) -> bool {
    let (footprint, changed) = (graph.footprint(later), changed_by(graph, earlier));
    let sets_ambient = footprint.sets.indices().any(|index| index < gdc_ir::Local::AMBIENT);
    let reads_ambient = footprint.free.indices().any(|index| index < gdc_ir::Local::AMBIENT);
    !footprint.reads.intersects(changed) && !(changed.contains(Parts::CHANCE) && (sets_ambient || reads_ambient))
}

fn follows(graph: &Graph, effect: Id) -> bool {
    changed_by(graph, effect).contains(Parts::CHANCE)
}

/// What the actions of an effect may change. Only a consequence can draw on chance.
fn changed_by(graph: &Graph, effect: Id) -> Parts {
    let node = graph.node(effect);
    match node.op {
        _ if !graph.footprint(effect).records => Parts::empty(),
        Op::Act(Verb::Technique(_) | Verb::Cross | Verb::Select, _) => Parts::empty(),
        Op::Act(Verb::SetNext | Verb::SetCounter | Verb::Trigger, _) => Parts::TURN,
        Op::Act(Verb::Doom | Verb::SetPending | Verb::Remember(_) | Verb::Forget(_), _) => Parts::LISTS,
        Op::Act(Verb::Set(_) | Verb::SetTally(_) | Verb::AddScore | Verb::UseDie, _) => Parts::NUMBERS,
        Op::Act(Verb::Vote | Verb::FinishRoll, _) => Parts::TURN | Parts::NUMBERS | Parts::LISTS,
        Op::Act(..) => Parts::SITES | Parts::NUMBERS | Parts::LISTS,
        Op::Follow(_) | Op::Replay | Op::Apply | Op::Call(_) => Parts::all() - Parts::MOVER,
        _ if graph.size(effect) > 2000 => Parts::all() - Parts::MOVER,
        _ => node.args.iter().fold(Parts::empty(), |all, &arg| all | changed_by(graph, arg)),
    }
}
