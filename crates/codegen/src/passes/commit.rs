//! In random play, makes a move once, however many tests suppose it: one that passes them stays made.

use gdc_ir::{Comparison, Kernel, Local, Op, Parts, Program, TurnField, Type};

use super::tabulate::is_alike;
use crate::graph::{Args, Bounds, Graph, Id};

pub(super) fn commit(graph: &mut Graph) {
    let Some(ply) = graph.ply else { return };
    let body = graph.program.function(ply).body;
    let (drawn, play) = (graph.arg(body, 0), graph.arg(body, 1));
    let mut committer = Committer {
        steps: graph.spliced(&Op::Seq, &[play]),
        made: None,
    };
    let draw = committer.visit(graph, graph.arg(drawn, 0));
    let Some((_, end)) = committer.made else {
        return;
    };

    // Noting a move counts it, which shows whether it has been made.
    graph.origin = None;
    let plies = graph.make(Op::Turn(TurnField::Plies), Type::Int, &[]);
    let before = graph.fresh(Type::Int, Bounds::ANY);
    let name = graph.get(before);
    let is_unmade = graph.compare(Comparison::Equal, plies, name);
    let making = graph.make(Op::Seq, Type::Effect, &committer.steps[..end]);
    let making = graph.when(&[is_unmade], making);
    let play = graph.make(
        Op::Seq,
        Type::Effect,
        &[&[making], &committer.steps[end..]].concat(),
    );
    let drawn = graph.add(Op::Listed, Type::Listing, &[draw]);
    let body = graph.add(Op::ForEach(Program::MOVE), Type::Effect, &[drawn, play]);
    graph.program.functions[ply.0 as usize].body =
        graph.add(Op::Let(before), Type::Effect, &[plies, body]);
}

struct Committer {
    /// The parts of `play`.
    steps: Args,
    /// Where those that the tests suppose begin and end.
    made: Option<(usize, usize)>,
}

impl Committer {
    /// For a generator whose first move is the one that is played, just as it gives it.
    fn visit(&mut self, graph: &mut Graph, id: Id) -> Id {
        let (op, mut args) = (graph.op(id).clone(), graph.args(id));
        match op {
            _ if graph.allowance < 0 || op.binds().is_some_and(Local::is_ambient) => return id,
            Op::Keep(local)
                if graph.footprint(args[1]).is_pure()
                    && let Some(moves) = merged(graph, id, local, args[0]) =>
            {
                return self.visit(graph, moves);
            }
            Op::Keep(local) | Op::Pick(local) if graph.most(id) <= 1 => {
                graph.stand_for(id);
                args[1] = self.committing(graph, local, args[1]).unwrap_or(args[1]);
            }
            Op::If | Op::Switch | Op::Let(_) | Op::Do | Op::FirstNonEmpty | Op::FirstGiving(_) => {
                for arg in &mut args {
                    if graph.ty(*arg) == Type::Moves {
                        *arg = self.visit(graph, *arg);
                    }
                }
            }
            _ => return id,
        }
        graph.stand_for(id);
        graph.add(op, Type::Moves, &args)
    }

    /// The same test of a move, which leaves it made if it passes and the earlier steps of `play` would do nothing.
    fn committing(&mut self, graph: &mut Graph, local: Local, test: Id) -> Option<Id> {
        let made = supposed_first(graph, test).filter(|&made| notes_the_move(graph, made))?;
        let rest = once_made(graph, test, made).filter(|_| graph.footprint(test).is_pure())?;
        let [name, played] = [local, Program::MOVE].map(|local| graph.get(local));
        let as_played = graph.substitute(made, local, played);
        let (start, end) = self.find(graph, as_played)?;
        let earlier = graph.make(Op::Seq, Type::Effect, &self.steps[..start]);
        let is_first = does_nothing(graph, earlier);
        let is_first = graph.substitute(is_first, Program::MOVE, name);
        (graph.as_bool(is_first) != Some(false)).then_some(())?;
        (*self.made.get_or_insert((start, end)) == (start, end)).then_some(())?;

        graph.remark("a move that passes its test is not made a second time");
        let passes = graph.fresh(Type::Bool, Bounds::ANY);
        let (has_passed, no) = (graph.get(passes), graph.bool(false));
        let note = graph.make(Op::SetLocal(passes), Type::Effect, &[rest]);
        let effect = graph.make(Op::Seq, Type::Effect, &[made, note]);
        let attempt = graph.bind(is_first, |graph, is_first| {
            let stays = graph.all(&[is_first, has_passed]);
            let body = graph.add(Op::Do, Type::Bool, &[effect, stays]);
            graph.add(Op::Attempt, Type::Bool, &[body])
        });
        let body = graph.after(attempt, has_passed);
        Some(graph.with(passes, no, body))
    }

    /// Where an effect is among the steps.
    fn find(&self, graph: &Graph, effect: Id) -> Option<(usize, usize)> {
        let parts = graph.spliced(&Op::Seq, &[effect]);
        let is_run = |run: &[Id]| run.iter().zip(&parts).all(|(&a, &b)| is_alike(graph, a, b));
        let is_for_each_player = |&step: &Id| {
            let args = &graph.node(step).args;
            *graph.op(step) == Op::Switch
                && *graph.op(args[0]) == Op::Turn(TurnField::Mover)
                && args.len() == graph.schema().players as usize + 3
                && args[2..args.len() - 1]
                    .iter()
                    .all(|&case| is_alike(graph, case, effect))
        };
        match self.steps.iter().position(is_for_each_player) {
            Some(at) => Some((at, at + 1)),
            None => self
                .steps
                .windows(parts.len())
                .position(is_run)
                .map(|at| (at, at + parts.len())),
        }
    }
}

fn notes_the_move(graph: &Graph, id: Id) -> bool {
    let args = &graph.node(id).args;
    match *graph.op(id) {
        Op::Kernel(Kernel::NoteMove) => true,
        Op::Seq | Op::Let(_) => args.iter().any(|&part| notes_the_move(graph, part)),
        Op::Switch => args[1..].iter().all(|&case| notes_the_move(graph, case)),
        Op::Call(function) => notes_the_move(graph, graph.program.function(function).body),
        _ => false,
    }
}

/// A condition under which an effect would change nothing.
fn does_nothing(graph: &mut Graph, id: Id) -> Id {
    let (op, mut args) = (graph.op(id).clone(), graph.args(id));
    let is_plain =
        |&arg: &Id| graph.ty(arg) == Type::Effect || graph.is_idle(arg) && !graph.facts(arg).loops;
    match op {
        _ if !args.iter().all(is_plain) => graph.bool(false),
        Op::Seq | Op::If | Op::Switch => {
            let first = usize::from(op != Op::Seq);
            args[first..]
                .iter_mut()
                .for_each(|part| *part = does_nothing(graph, *part));
            graph.make(if op == Op::Seq { Op::All } else { op }, Type::Bool, &args)
        }
        Op::StoreTurn(field) => {
            let old = graph.make(Op::Turn(field), Type::Int, &[]);
            graph.compare(Comparison::Equal, old, args[0])
        }
        Op::StorePlayer(standing) => {
            let players = graph.make(Op::Players(standing), Type::Set, &[]);
            let is_member = graph.member(players, args[0]);
            let is_none = graph.not(is_member);
            graph.choose(args[1], is_member, is_none)
        }
        Op::StoreList(list) if graph.is_nothing(args[0]) => {
            let old = graph.make(Op::Stored(list), Type::List, &[]);
            let length = graph.len(old);
            graph.compare_with(Comparison::Equal, length, 0)
        }
        _ => graph.bool(false),
    }
}

/// What `keep` leaves of some of its moves, where an inner test supposes them too. Each is then supposed once for both.
fn merged(graph: &mut Graph, keep: Id, local: Local, moves: Id) -> Option<Id> {
    let (args, test) = (graph.args(moves), graph.arg(keep, 1));
    match *graph.op(moves) {
        Op::Keep(inner) if !inner.is_ambient() && *graph.op(args[1]) == Op::Suppose => {
            let made = supposed_first(graph, args[1])?;
            let name = graph.get(inner);
            let test = graph.substitute(test, local, name);
            let tests = [
                once_made(graph, args[1], made)?,
                once_made(graph, test, made)?,
            ];
            // The tests are made in another order, so only one of them may be able to fail.
            (!graph.footprint(tests[1]).may_fail).then_some(())?;
            let both = graph.all(&tests);
            let body = graph.make(Op::Do, Type::Bool, &[made, both]);
            let test = graph.make(Op::Suppose, Type::Bool, &[body]);

            Some(graph.remake(moves, &[args[0], test]))
        }
        ref op @ (Op::If | Op::Let(_)) if !op.binds().is_some_and(Local::is_ambient) => {
            let cases: Vec<_> = args[1..]
                .iter()
                .map(|&case| merged(graph, keep, local, case))
                .collect();
            cases.iter().any(Option::is_some).then_some(())?;
            let mut new = args.clone();
            for (arg, case) in new[1..].iter_mut().zip(cases) {
                *arg = case.unwrap_or_else(|| graph.remake(keep, &[*arg, test]));
            }
            Some(graph.remake(moves, &new))
        }
        _ => None,
    }
}

/// The effect that a test supposes before it can fail.
fn supposed_first(graph: &Graph, test: Id) -> Option<Id> {
    let args = &graph.node(test).args;
    match graph.op(test) {
        Op::Suppose if *graph.op(args[0]) == Op::Do => Some(graph.arg(args[0], 0)),
        Op::Not if *graph.op(args[0]) == Op::Suppose => supposed_first(graph, args[0]),
        Op::Any => supposed_first(graph, *args.last()?),
        _ => None,
    }
}

/// The same test for where an effect has been made, if it looks at the position only by supposing that.
fn once_made(graph: &mut Graph, test: Id, made: Id) -> Option<Id> {
    let (args, footprint) = (graph.args(test), graph.footprint(test));
    let is_blind = !footprint.reads.intersects(Parts::POSITION)
        && footprint
            .free
            .indices()
            .all(|index| index >= Local::AMBIENT);
    match graph.op(test) {
        _ if is_blind && footprint.is_idle() => Some(test),
        Op::Suppose if is_alike(graph, supposed_first(graph, test)?, made) => {
            Some(graph.remake(test, &[graph.arg(args[0], 1)]))
        }
        Op::Not | Op::All | Op::Any => {
            let parts = args.into_iter().map(|part| once_made(graph, part, made));
            let parts: Args = parts.collect::<Option<_>>()?;
            Some(graph.remake(test, &parts))
        }
        _ => None,
    }
}
