//! Where moves are wanted only for their actions, records those without making the moves.

use gdc_ir::{FunctionId, Op, Type};

use crate::graph::{Args, Graph, Id};

pub(super) fn apply(graph: &mut Graph) {
    graph.rewrite_upwards(|graph, id| match graph.op(id) {
        Op::Apply => actions(graph, graph.arg(id, 0), &Around::default()).unwrap_or(id),
        _ => id,
    });
}

/// What the rules around a generator add to each of its moves, the outermost first.
#[derive(Clone, Default)]
struct Around {
    before: Args,
    after: Args,
    consequences: Vec<FunctionId>,
}

/// An effect that records what the moves of a generator would do.
fn actions(graph: &mut Graph, moves: Id, around: &Around) -> Option<Id> {
    let (op, args) = (graph.op(moves).clone(), graph.args(moves));
    if graph.allowance < 0 {
        return None;
    }
    match op {
        Op::Emit(_) if args[..4].iter().all(|&number| graph.is_idle(number)) => {
            let mut parts: Args = around
                .before
                .iter()
                .chain(&args[4..])
                .chain(around.after.iter().rev())
                .copied()
                .collect();
            parts.extend(
                around
                    .consequences
                    .iter()
                    .rev()
                    .map(|&function| graph.add(Op::Follow(function), Type::Effect, &[])),
            );
            Some(graph.make(Op::Seq, Type::Effect, &parts))
        }
        Op::Then(function) => actions(
            graph,
            args[0],
            &Around {
                consequences: [&around.consequences[..], &[function]].concat(),
                ..around.clone()
            },
        ),
        Op::Credit => actions(graph, args[1], around).map(|effect| graph.after(args[0], effect)),
        Op::Before | Op::After => {
            let recorded = graph.make(Op::Recorded, Type::Actions, &[args[0]]);
            let local = graph.fresh(Type::Actions, crate::graph::Bounds::ANY);
            let is_steady = graph.is_steady_in(recorded, args[1]) && !graph.facts(recorded).loops;
            let name = if is_steady {
                recorded
            } else {
                graph.get(local)
            };
            let mut around = around.clone();
            let again = graph.make(Op::Replay, Type::Effect, &[name]);
            if op == Op::Before {
                &mut around.before
            } else {
                &mut around.after
            }
            .push(again);
            actions(graph, args[1], &around).map(|effect| {
                if is_steady {
                    effect
                } else {
                    graph.with(local, recorded, effect)
                }
            })
        }
        Op::Seq
        | Op::ForEach(_)
        | Op::While
        | Op::If
        | Op::Switch
        | Op::Let(_)
        | Op::Do
        | Op::Suppose
        | Op::Fail(_) => {
            let part = |arg: Id| {
                if graph.ty(arg) == Type::Moves {
                    actions(graph, arg, around)
                } else {
                    Some(arg)
                }
            };
            let args: Args = args.into_iter().map(part).collect::<Option<_>>()?;
            graph.stand_for(moves);
            Some(graph.make(op, Type::Effect, &args))
        }
        _ if around.before.is_empty()
            && around.after.is_empty()
            && around.consequences.is_empty() =>
        {
            Some(graph.make(Op::Apply, Type::Effect, &[moves]))
        }
        _ => None,
    }
}
