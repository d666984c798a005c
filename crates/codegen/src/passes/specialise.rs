//! Gives each player a copy of the rules, in which the mover is a constant.

use gdc_ir::{Function, Op, Parts, TurnField, Type};

use crate::graph::{Args, Graph, Id};

/// A rule with no more nodes than this gains too little.
const SMALL: u32 = 10;

/// The most nodes that the copies of one rule may have together.
const MAX_NODES: u64 = 60_000;

const MAX_PLAYERS: i32 = 6;

pub(super) fn specialise(graph: &mut Graph) {
    if graph.schema().players <= MAX_PLAYERS {
        graph.rewrite_roots(by_mover);
    }
}

fn by_mover(graph: &mut Graph, id: Id) -> Id {
    let footprint = graph.footprint(id).clone();
    let ty = graph.ty(id);
    let players = graph.schema().players as usize;
    let is_whole = footprint.free.lexical().is_empty() && footprint.sets.lexical().is_empty();
    let can_be_called = matches!(ty, Type::Moves | Type::Effect | Type::Bool | Type::Int);
    if !footprint.reads.contains(Parts::MOVER)
        || graph.size(id) <= SMALL
        || !is_whole
        || !can_be_called
        || graph.allowance < 0
    {
        return id;
    } else if footprint.writes.contains(Parts::MOVER) {
        let args: Args = graph
            .args(id)
            .into_iter()
            .map(|arg| {
                if graph.facts(arg).loops {
                    by_mover(graph, arg)
                } else {
                    arg
                }
            })
            .collect();
        graph.stand_for(id);
        return graph.add(graph.op(id).clone(), ty, &args);
    } else if u64::from(graph.size(id)) * players as u64 > MAX_NODES {
        return id;
    }
    // A few rules hand the turn to a number that is no player's.
    let unusual = graph.declare(
        Function {
            name: "for-no-player".to_owned(),
            body: id,
            waits: false,
        },
        footprint,
    );
    graph.is_cold[unusual.0 as usize] = true;
    graph.stand_for(id);
    let mover = graph.add(Op::Turn(TurnField::Mover), Type::Int, &[]);
    let call = graph.add(Op::Call(unusual), ty, &[]);
    let cases: Args = [mover, call]
        .into_iter()
        .chain(std::iter::repeat_n(id, players))
        .chain([call])
        .collect();
    graph.add(Op::Switch, ty, &cases)
}
