//! Where moves are listed only to be made into others, makes those at once.

use gdc_ir::{Label, Local, MoveFact, MovePart, Op, Type};

use super::answer_questions;
use crate::graph::{Args, Graph, Id};

/// A body with more nodes than this is not copied for each move of a generator.
const MAX_COPIED: u32 = 150;

pub(super) fn unlist(graph: &mut Graph) {
    // Each round may bring a listing to the loop that uses it.
    for _ in 0..4 {
        let mut has_changed = false;
        graph.rewrite_upwards(|graph, id| {
            let new = rewrite(graph, id);
            has_changed |= new != id;
            new
        });
        if !has_changed {
            break;
        }
    }
    answer_questions(graph);
}

fn rewrite(graph: &mut Graph, id: Id) -> Id {
    let new = match *graph.op(id) {
        Op::ForEach(local) | Op::Exists(local) if *graph.op(graph.arg(id, 0)) == Op::Listed => {
            let (moves, body) = (graph.arg(graph.arg(id, 0), 0), graph.arg(id, 1));
            let is_fit = !local.is_ambient() && graph.is_steady_in(moves, body);
            is_fit
                .then(|| {
                    Each {
                        id,
                        local,
                        body,
                        copies: 0,
                    }
                    .of(graph, moves, &[])
                })
                .flatten()
        }
        Op::Let(local) if *graph.op(graph.arg(id, 0)) == Op::Listed => as_a_whole(graph, id, local),
        _ => None,
    };
    new.unwrap_or(id)
}

/// What is known of a move.
#[derive(Clone)]
struct Known {
    label: Label,
    /// Its sites and their levels.
    numbers: Args,
    effect: Option<Id>,
}

/// A node without the move that an expression stands for, if it asks only what is known.
fn without(
    graph: &mut Graph,
    id: Id,
    local: Local,
    is_the_move: &dyn Fn(&Graph, Id) -> bool,
    known: &Known,
) -> Id {
    let (op, args) = (graph.op(id).clone(), graph.args(id));
    if !graph.reads(id, local) || graph.allowance < 0 {
        return id;
    }
    let is_about_it = args.first().is_some_and(|&first| is_the_move(graph, first));
    let mut inner = |graph: &mut Graph, arg| without(graph, arg, local, is_the_move, known);
    match op {
        Op::MoveFact(MoveFact::Mover) => id,
        Op::MoveFact(
            fact @ (MoveFact::From | MoveFact::To | MoveFact::FromLevel | MoveFact::ToLevel),
        ) if is_about_it => known.numbers[fact.of(known.label, 0, [0, 1], [2, 3]) as usize],
        Op::MoveFact(fact) if is_about_it => graph.int(fact.of(known.label, 0, [0; 2], [0; 2])),
        Op::ActionsOf(MovePart::Own | MovePart::Whole)
            if is_about_it && let Some(effect) = known.effect =>
        {
            graph.make(Op::Recorded, Type::Actions, &[effect])
        }
        Op::Reissue if is_about_it => {
            let (is_decision, effect) = (inner(graph, args[1]), inner(graph, args[2]));
            let Some(is_decision) = graph.as_bool(is_decision) else {
                return graph.remake(id, &[args[0], is_decision, effect]);
            };
            graph.stand_for(id);
            graph.make(
                Op::Emit(Label {
                    is_decision,
                    ..known.label
                }),
                Type::Moves,
                &[&known.numbers[..], &[effect]].concat(),
            )
        }
        _ => graph.map_args(id, &mut inner),
    }
}

/// A loop over listed moves.
struct Each {
    id: Id,
    local: Local,
    body: Id,
    copies: u32,
}

impl Each {
    /// The generator with the body in the place of each move. Those have the actions of `before` first.
    fn of(&mut self, graph: &mut Graph, moves: Id, before: &[Id]) -> Option<Id> {
        let op = graph.op(moves).clone();
        let args = graph.args(moves);
        let ty = graph.ty(self.id);
        let local = self.local;
        match op {
            Op::Emit(label)
                if self.copies == 0 || graph.size(self.body) * self.copies < MAX_COPIED =>
            {
                self.copies += 1;
                let effect =
                    Some(graph.make(Op::Seq, Type::Effect, &[before, &args[4..]].concat()));
                let known = Known {
                    label,
                    numbers: args[..4].into(),
                    effect,
                };
                let is_the_move = |graph: &Graph, id: Id| *graph.op(id) == Op::Local(local);
                // What the first round settles may let the second see more.
                let body = (0..2).fold(self.body, |body, _| {
                    without(graph, body, local, &is_the_move, &known)
                });
                (!graph.reads(body, local)).then_some(body)
            }
            Op::Before => self.of(graph, args[1], &[before, &args[..1]].concat()),
            Op::Seq | Op::ForEach(_) | Op::If | Op::Switch | Op::Let(_)
                if op.binds().is_none_or(|bound| !bound.is_ambient()) =>
            {
                let part = |arg: Id| {
                    if graph.ty(arg) == Type::Moves {
                        self.of(graph, arg, before)
                    } else {
                        Some(arg)
                    }
                };
                let args: Args = args.into_iter().map(part).collect::<Option<_>>()?;
                graph.stand_for(moves);
                let op = match op {
                    Op::Seq if ty == Type::Bool => Op::Any,
                    Op::ForEach(item) if ty == Type::Bool => Op::Exists(item),
                    op => op,
                };
                Some(graph.make(op, ty, &args))
            }
            _ => None,
        }
    }
}

/// For a listing of moves that all look alike, of which the body asks only whether it has any and what they all do.
fn as_a_whole(graph: &mut Graph, id: Id, local: Local) -> Option<Id> {
    let (listed, mut body) = (graph.arg(id, 0), graph.arg(id, 1));
    let moves = graph.arg(listed, 0);
    if local.is_ambient()
        || !graph.is_steady_in(moves, body)
        || graph.footprint(body).assigns(local)
    {
        return None;
    }
    let name = graph.get(local);
    let has_any = graph.has_any(name);
    let any = graph.add(Op::AnyMove, Type::Bool, &[moves]);
    let is_guarded = if graph.ty(body) == Type::Bool {
        graph.conjuncts(body)
    } else {
        graph.guards(body).0
    }
    .contains(&has_any);
    if let Some(known) = look_of(graph, moves, moves)?.filter(|_| is_guarded) {
        let is_first = |graph: &Graph, id: Id| {
            *graph.op(id) == Op::Nth
                && graph.arg(id, 0) == name
                && graph.as_int(graph.arg(id, 1)) == Some(0)
        };
        body = without(graph, body, local, &is_first, &known);
    }
    let mut whole = None;
    graph.has_reader(body, local, &mut |id| {
        let is_whole = |actions: Id| {
            *graph.op(actions) == Op::ActionsOf(MovePart::Whole)
                && graph.op(id).binds().map(Op::Local).as_ref()
                    == Some(graph.op(graph.arg(actions, 0)))
        };
        let is_loop = matches!(graph.op(id), Op::ForEach(_))
            && graph.arg(id, 0) == name
            && *graph.op(graph.arg(id, 1)) == Op::Replay;
        (is_loop && is_whole(graph.arg(graph.arg(id, 1), 0))).then(|| whole.replace(id).is_none())
    });
    if let Some(whole) = whole {
        let applied = graph.make(Op::Apply, Type::Effect, &[moves]);
        body = graph.replace(body, local, whole, applied);
    }
    body = graph.replace(body, local, has_any, any);
    (!graph.reads(body, local)).then_some(body)
}

/// How all the moves of a part of a generator look, if it has any. `None` if that cannot be told from outside it.
fn look_of(graph: &Graph, id: Id, whole: Id) -> Option<Option<Known>> {
    let node = graph.node(id);
    match node.op {
        Op::Emit(label) => {
            let outer = &graph.footprint(whole).free;
            let is_outer = |&number: &Id| {
                graph
                    .footprint(number)
                    .free
                    .indices()
                    .all(|index| outer.lexical().contains(&index))
            };
            node.args[..4].iter().all(is_outer).then(|| {
                Some(Known {
                    label,
                    numbers: node.args[..4].into(),
                    effect: None,
                })
            })
        }
        Op::Seq
        | Op::ForEach(_)
        | Op::If
        | Op::Switch
        | Op::Let(_)
        | Op::Before
        | Op::After
        | Op::Then(_) => {
            let parts = node
                .args
                .iter()
                .filter(|&&arg| graph.ty(arg) == Type::Moves)
                .map(|&arg| look_of(graph, arg, whole));
            let looks: Vec<Known> = parts
                .collect::<Option<Vec<_>>>()?
                .into_iter()
                .flatten()
                .collect();
            looks
                .iter()
                .all(|look| (look.label, &look.numbers) == (looks[0].label, &looks[0].numbers))
                .then(|| looks.first().cloned())
        }
        _ => None,
    }
}
