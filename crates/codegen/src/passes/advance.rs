//! Writes the effect that draws a move and plays it, which is all that random play does.
//!
//! A move that is sure to be played once it is made performs its actions on the spot, and a roll is not taken back.

use gdc_ir::schema::{Features, List};
use gdc_ir::{Comparison, Function, Kind, MoveFact, MovePart, Op, Parts, Program, Type};

use super::fuse::{commutes, performed};
use crate::graph::{Args, Graph, Id};

pub(super) fn advance(graph: &mut Graph) {
    if graph.schema().has(Features::SIMULTANEOUS) {
        return;
    }
    let Program { draw, play, .. } = graph.program;
    let draw = if begins_with_the_actions(graph, play) == Some(true) {
        early(graph, draw)
    } else {
        draw
    };
    graph.origin = None;
    let drawn = graph.add(Op::Listed, Type::Listing, &[draw]);
    let body = graph.add(Op::ForEach(Program::MOVE), Type::Effect, &[drawn, play]);
    let footprint = graph.footprint(body).clone();
    graph.ply = Some(graph.declare(
        Function {
            name: "ply".to_owned(),
            body,
            waits: false,
        },
        footprint,
    ));
}

/// Whether a part of `play` performs the move's own actions. `None` unless all that comes before that, for a move that is
/// not a pass of the player's own, has nothing to do with the actions that [`commutes`] accepts.
fn begins_with_the_actions(graph: &Graph, id: Id) -> Option<bool> {
    let (node, footprint) = (graph.node(id), graph.footprint(id));
    let is_chosen_pass = |test: Id| {
        *graph.op(test) == Op::Compare(Comparison::Equal)
            && *graph.op(graph.arg(test, 0)) == Op::MoveFact(MoveFact::Is(Kind::Pass))
            && graph.as_int(graph.arg(test, 1)) == Some(1)
    };
    match node.op {
        _ if (Parts::TURN | Parts::MOVER).contains(footprint.reads)
            && footprint.sets.is_empty() =>
        {
            Some(false)
        }
        Op::StoreList(List::PENDING) if graph.footprint(node.args[0]).is_fixed() => Some(false),
        Op::Perform if *graph.op(node.args[0]) == Op::Replay => {
            (*graph.op(graph.arg(node.args[0], 0)) == Op::ActionsOf(MovePart::Own)).then_some(true)
        }
        Op::Seq => node
            .args
            .iter()
            .map(|&part| begins_with_the_actions(graph, part))
            .find(|&found| found != Some(false))
            .unwrap_or(Some(false)),
        Op::If
            if graph
                .conjuncts(node.args[0])
                .into_iter()
                .any(is_chosen_pass) =>
        {
            begins_with_the_actions(graph, node.args[2])
        }
        Op::Call(function) => begins_with_the_actions(graph, graph.program.function(function).body),
        Op::If | Op::Switch if begins_with_the_actions(graph, node.args[0]) == Some(false) => {
            let cases: Vec<bool> = node.args[1..]
                .iter()
                .map(|&case| begins_with_the_actions(graph, case))
                .collect::<Option<_>>()?;
            cases
                .iter()
                .all(|&case| case == cases[0])
                .then_some(cases[0])
        }
        _ => None,
    }
}

/// Whether a generator always gives a move, and never one that is a pass of the player's own.
fn is_sure(graph: &Graph, moves: Id) -> bool {
    fn may_pass(graph: &Graph, id: Id) -> bool {
        match *graph.op(id) {
            Op::Emit(label) => label.kind == Kind::Pass,
            Op::Call(_) | Op::Offer | Op::Reissue => true,
            _ => graph
                .node(id)
                .args
                .iter()
                .any(|&arg| graph.ty(arg) == Type::Moves && may_pass(graph, arg)),
        }
    }
    fn always(graph: &Graph, id: Id) -> bool {
        let args = &graph.node(id).args;
        match graph.op(id) {
            Op::Emit(_) => true,
            Op::Then(_) => always(graph, args[0]),
            Op::FirstNonEmpty => args.last().is_some_and(|&last| always(graph, last)),
            _ => false,
        }
    }
    graph.size(moves) < 50_000 && always(graph, moves) && !may_pass(graph, moves)
}

/// The same generator, whose first move is the one that is played.
fn early(graph: &mut Graph, id: Id) -> Id {
    let (op, mut args) = (graph.op(id).clone(), graph.args(id));
    match op {
        _ if graph.allowance < 0 => return id,
        Op::Emit(label)
            if label.kind != Kind::Pass
                && commutes(graph, args[4])
                && !graph.is_nothing(args[4]) =>
        {
            let (effect, numbers) = (performed(graph, args[4]), args.clone());
            let locals: Vec<_> = numbers[..4]
                .iter()
                .map(|&number| graph.fresh(Type::Int, graph.facts(number).bounds))
                .collect();
            args = locals.iter().map(|&local| graph.get(local)).collect();
            args.push(graph.nothing(Type::Effect));
            graph.stand_for(id);
            let emit = graph.add(op, Type::Moves, &args);
            let whole = graph.add(Op::Do, Type::Moves, &[effect, emit]);
            return locals
                .into_iter()
                .zip(numbers)
                .rfold(whole, |body, (local, number)| {
                    graph.add(Op::Let(local), Type::Moves, &[number, body])
                });
        }
        Op::Suppose if *graph.op(args[0]) == Op::Before => {
            let [replay, moves] = [0, 1].map(|index| graph.arg(args[0], index));
            let traced = Some(replay)
                .filter(|&id| *graph.op(id) == Op::Replay)
                .map(|id| graph.arg(id, 0));
            let Some(effect) = traced
                .filter(|&id| *graph.op(id) == Op::Traced)
                .map(|id| graph.arg(id, 0))
            else {
                return id;
            };
            let (own, rest) = (graph.footprint(effect), graph.footprint(moves));
            if !(own.sets.is_empty()
                && own.records.is_empty()
                && commutes(graph, effect)
                && is_sure(graph, moves))
            {
                return id;
            }
            let is_quiet = rest.sets.is_empty() && !rest.writes.intersects(Parts::POSITION);
            let moves = if is_quiet {
                early(graph, moves)
            } else {
                graph.add(Op::Suppose, Type::Moves, &[moves])
            };
            return graph.add(Op::Do, Type::Moves, &[effect, moves]);
        }
        Op::If
        | Op::Switch
        | Op::Let(_)
        | Op::Do
        | Op::FirstNonEmpty
        | Op::FirstGiving(_)
        | Op::Then(_)
        | Op::Credit => {}
        _ => return id,
    }
    let args: Args = args
        .into_iter()
        .map(|arg| {
            if graph.ty(arg) == Type::Moves {
                early(graph, arg)
            } else {
                arg
            }
        })
        .collect();
    graph.stand_for(id);
    graph.add(op, Type::Moves, &args)
}
