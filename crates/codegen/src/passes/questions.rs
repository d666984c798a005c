//! Writes a generator afresh for each question that is asked of it, so that no move is made just to see that it exists.
//!
//! Whether a rule has any move, or any to a site, becomes a condition of the same shape as the rule.

use gdc_ir::{Comparison, FunctionId, Local, MoveFact, Op, Program, Question, Type};

use crate::graph::{Args, Bounds, Graph, Id, Map};

/// What a generator is written for.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Use {
    /// All its moves. Any other node is only searched for questions.
    List,
    /// Those that go to [`Program::TARGET`].
    Aimed,
    /// A few of its moves, found quickly.
    Some,
    /// Whether it has any, as the rule is asked or, for `None`, when it would be listed.
    Any(Option<Question>),
}

pub(crate) fn answer_questions(graph: &mut Graph) {
    let mut is_needed = false;
    let functions = graph.each_live(|id| {
        is_needed |= matches!(graph.op(id), Op::AnyMove | Op::Reaches | Op::Asked(_))
    });
    if !is_needed {
        return;
    }
    let bodies = graph
        .program
        .functions
        .iter()
        .map(|function| function.body)
        .collect();
    let mut writer = Writer {
        graph,
        bodies,
        done: Map::default(),
        variants: Map::default(),
        unwritten: Vec::new(),
    };
    let program = &writer.graph.program;
    let entries = [program.start, program.moves, program.draw, program.play]
        .map(|root| writer.visit(root, Use::List));
    let program = &mut writer.graph.program;
    [program.start, program.moves, program.draw, program.play] = entries;
    writer.unwritten.extend(
        functions
            .into_iter()
            .map(|function| (function, function, Use::List)),
    );
    while let Some((variant, function, purpose)) = writer.unwritten.pop() {
        writer.graph.program.functions[variant.0 as usize].body =
            writer.visit(writer.bodies[function.0 as usize], purpose);
    }
}

/// An ambient local such that, while it holds, a part of a test comes out so and the whole need not be made.
fn flag_that_settles(graph: &Graph, part: Id, holds: bool, test: Id) -> Option<Id> {
    let (args, footprint) = (&graph.node(part).args, graph.footprint(test));
    match *graph.op(part) {
        Op::Local(flag)
            if holds && flag.is_ambient() && footprint.is_pure() && !footprint.assigns(flag) =>
        {
            Some(part)
        }
        Op::Not => flag_that_settles(graph, args[0], !holds, test),
        Op::Any if holds => flag_that_settles(graph, *args.first()?, holds, test),
        Op::All if !holds => flag_that_settles(graph, *args.first()?, holds, test),
        Op::Suppose | Op::Do => flag_that_settles(graph, *args.last()?, holds, test),
        Op::Let(local) if local.ty != Type::Bool => flag_that_settles(graph, args[1], holds, test),
        _ => None,
    }
}

struct Writer<'g> {
    graph: &'g mut Graph,
    /// Those of the functions, before the pass.
    bodies: Vec<Id>,
    done: Map<(Id, Use), Id>,
    variants: Map<(FunctionId, Use), FunctionId>,
    unwritten: Vec<(FunctionId, FunctionId, Use)>,
}

impl Writer<'_> {
    fn visit(&mut self, id: Id, purpose: Use) -> Id {
        if let Some(&new) = self.done.get(&(id, purpose)) {
            return new;
        }
        let new = match (self.graph.op(id), purpose) {
            (Op::Asked(question), _) => {
                let asked = if let Use::Any(asked) = purpose {
                    asked
                } else {
                    (purpose == Use::Aimed).then_some(Question::Reaches)
                };
                self.graph.bool(asked == Some(*question))
            }
            (Op::AnyMove, _) => {
                self.visit(self.graph.arg(id, 0), Use::Any(Some(Question::AnyMove)))
            }
            (Op::Reaches, _) => {
                let site = self.visit(self.graph.arg(id, 0), Use::List);
                let reaches = self.visit(self.graph.arg(id, 1), Use::Any(Some(Question::Reaches)));
                self.like(id, Op::Let(Program::TARGET), &[site, reaches])
            }
            _ if self.graph.ty(id) != Type::Moves => {
                self.copy(id, self.graph.op(id).clone(), purpose)
            }
            (&Op::Call(function), _) if purpose != Use::List => self.call(id, function, purpose),
            (_, Use::List) => self.copy(id, self.graph.op(id).clone(), purpose),
            (_, Use::Aimed) => self.aimed(id),
            (_, Use::Some) => self.some(id),
            (_, Use::Any(asked)) => self.any(id, asked),
        };
        self.done.insert((id, purpose), new);
        new
    }

    /// A node in the place of another. It has the type of its last argument.
    fn like(&mut self, id: Id, op: Op, args: &[Id]) -> Id {
        self.graph.stand_for(id);
        self.graph
            .add(op, self.graph.ty(args[args.len() - 1]), args)
    }

    /// The node with another op. The purpose passes on to the arguments that are moves, and to a condition that asks for it.
    fn copy(&mut self, id: Id, op: Op, purpose: Use) -> Id {
        let passes_on = !matches!(op, Op::Listed | Op::Apply);
        let old = self.graph.args(id);
        let rewrite = |arg: Id| {
            let asks = matches!(
                self.graph.op(arg),
                Op::Asked(_) | Op::Not | Op::All | Op::Any
            ) && self
                .graph
                .footprint(arg)
                .reads
                .contains(gdc_ir::Parts::QUESTION);
            self.visit(
                arg,
                if passes_on && (asks || self.graph.ty(arg) == Type::Moves) {
                    purpose
                } else {
                    Use::List
                },
            )
        };
        let args: Args = old.into_iter().map(rewrite).collect();
        self.graph.stand_for(id);
        self.graph.add(op, self.ty(id, purpose), &args)
    }

    fn ty(&self, id: Id, purpose: Use) -> Type {
        if self.graph.ty(id) == Type::Moves && matches!(purpose, Use::Any(_)) {
            Type::Bool
        } else {
            self.graph.ty(id)
        }
    }

    fn call(&mut self, id: Id, function: FunctionId, purpose: Use) -> Id {
        let variant = *self.variants.entry((function, purpose)).or_insert_with(|| {
            let (suffix, reads): (_, &[Local]) = match purpose {
                Use::Aimed => ("aimed", &[Program::TARGET]),
                Use::Any(Some(Question::Reaches)) => ("reaches", &[Program::TARGET]),
                Use::Any(_) => ("any", &[]),
                _ => ("some", &[]),
            };
            let variant = self.graph.variant(function, suffix, reads);
            self.unwritten.push((variant, function, purpose));
            variant
        });
        self.copy(id, Op::Call(variant), purpose)
    }

    fn is_target(&mut self, site: Id) -> Id {
        let target = self.graph.add(Op::Local(Program::TARGET), Type::Int, &[]);
        self.graph
            .add(Op::Compare(Comparison::Equal), Type::Bool, &[site, target])
    }

    fn are_idle(&self, ids: &[Id]) -> bool {
        ids.iter().all(|&id| self.graph.is_idle(id))
    }

    fn aimed(&mut self, id: Id) -> Id {
        let (op, args) = (self.graph.op(id).clone(), self.graph.args(id));
        match op {
            Op::Emit(_) if self.are_idle(&args[..4]) => {
                let to = self.visit(args[1], Use::List);
                let emit = self.visit(id, Use::List);
                let nothing = self.graph.nothing(Type::Moves);
                let is_aimed = self.is_target(to);
                self.like(id, Op::If, &[is_aimed, emit, nothing])
            }
            Op::Emit(_)
            | Op::Offer
            | Op::Reissue
            | Op::FirstNonEmpty
            | Op::FirstGiving(_)
            | Op::Best(_)
            | Op::Pick(_) => {
                let all = self.visit(id, Use::List);
                let local = self.graph.fresh(Type::Move, Bounds::ANY);
                let listed = self.graph.add(Op::Local(local), Type::Move, &[]);
                let to = self
                    .graph
                    .add(Op::MoveFact(MoveFact::To), Type::Int, &[listed]);
                let is_aimed = self.is_target(to);
                self.graph
                    .add(Op::Keep(local), Type::Moves, &[all, is_aimed])
            }
            _ => self.copy(id, op, Use::Aimed),
        }
    }

    fn some(&mut self, id: Id) -> Id {
        match self.graph.op(id).clone() {
            Op::Seq if !self.graph.is_nothing(id) => self.copy(id, Op::FirstNonEmpty, Use::Some),
            Op::ForEach(local) => self.copy(id, Op::FirstGiving(local), Use::Some),
            Op::FirstNonEmpty if let Some(&first) = self.graph.node(id).args.first() => {
                self.visit(first, Use::Some)
            }
            Op::FirstGiving(_) | Op::Best(_) | Op::Pick(_) => self.visit(id, Use::List),
            op => self.copy(id, op, Use::Some),
        }
    }

    fn any(&mut self, id: Id, asked: Option<Question>) -> Id {
        let op = self.graph.op(id).clone();
        let args = self.graph.args(id);
        let purpose = Use::Any(asked);
        let is_aimed = asked == Some(Question::Reaches);
        let is_pure = self.graph.footprint(id).is_pure();
        match op {
            Op::Seq => self.copy(id, Op::Any, purpose),
            Op::FirstNonEmpty if !is_aimed => self.copy(id, Op::Any, purpose),
            Op::ForEach(local) => self.copy(id, Op::Exists(local), purpose),
            Op::FirstGiving(local) if !is_aimed => self.copy(id, Op::Exists(local), purpose),
            Op::If | Op::Switch | Op::Let(_) | Op::Do | Op::Suppose | Op::Fail(_) => {
                self.copy(id, op, purpose)
            }
            Op::Then(_) => self.visit(args[0], purpose),
            Op::Best(_) if !is_aimed => self.visit(args[0], purpose),
            Op::Before | Op::After | Op::Credit => {
                let mut first = self.visit(args[0], Use::List);
                let any = self.visit(args[1], purpose);
                if self.graph.footprint(first).is_pure() {
                    return any;
                } else if op != Op::Credit {
                    first = self.graph.add(Op::Recorded, Type::Actions, &[first]);
                }
                self.ignoring(first, any)
            }
            Op::Emit(_) if self.are_idle(&args[..4]) && is_aimed => {
                let to = self.visit(args[1], Use::List);
                self.is_target(to)
            }
            Op::Emit(_) | Op::Offer if !is_aimed => {
                let (numbers, yes) = (&args[..args.len().min(4)], self.graph.bool(true));
                numbers.iter().rfold(yes, |rest, &number| {
                    let number = self.visit(number, Use::List);
                    if self.graph.is_idle(number) {
                        rest
                    } else {
                        self.ignoring(number, rest)
                    }
                })
            }
            Op::FirstNonEmpty if is_pure && let [earlier @ .., last] = &args[..] => {
                let last = self.visit(*last, purpose);
                earlier.iter().rfold(last, |rest, &rule| {
                    let [has_any, reaches] =
                        [Use::Any(None), purpose].map(|purpose| self.visit(rule, purpose));
                    self.like(id, Op::If, &[has_any, reaches, rest])
                })
            }
            Op::Keep(local) => {
                let test = self.visit(args[1], Use::List);
                // Most moves pass, so the first that is found is likely to settle it.
                let uses: &[Use] = if is_aimed {
                    &[Use::Aimed]
                } else if is_pure {
                    &[Use::Some, Use::List]
                } else {
                    &[Use::List]
                };
                let tries: Args = uses
                    .iter()
                    .map(|&purpose| self.any_of(args[0], purpose, local, test))
                    .collect();
                let passes = self.like(id, Op::Any, &tries);
                if !(is_aimed && self.graph.footprint(args[0]).is_pure()) {
                    return passes;
                }
                // Few moves go there, and it is quicker to see that none does than to list them.
                let could = self.visit(args[0], Use::Any(Some(Question::Reaches)));
                let flag = flag_that_settles(self.graph, args[1], true, args[1]);
                let passes = flag.map_or(passes, |flag| self.like(id, Op::Any, &[flag, passes]));
                self.like(id, Op::All, &[could, passes])
            }
            Op::While => {
                let found = self.graph.fresh(Type::Bool, Bounds::ANY);
                let no = self.graph.bool(false);
                let (goes_on, any) = (self.visit(args[0], Use::List), self.visit(args[1], purpose));
                let is_found = self.graph.add(Op::Local(found), Type::Bool, &[]);
                let goes_on = self.like(id, Op::If, &[is_found, no, goes_on]);
                let note = self.graph.add(Op::SetLocal(found), Type::Effect, &[any]);
                let search = self.like(id, Op::While, &[goes_on, note]);
                let search = self.like(id, Op::Do, &[search, is_found]);
                self.like(id, Op::Let(found), &[no, search])
            }
            _ => {
                let local = self.graph.fresh(Type::Move, Bounds::ANY);
                let yes = self.graph.bool(true);
                self.any_of(
                    id,
                    if is_aimed { Use::Aimed } else { Use::List },
                    local,
                    yes,
                )
            }
        }
    }

    fn any_of(&mut self, moves: Id, purpose: Use, local: Local, test: Id) -> Id {
        let listed = self.visit(moves, purpose);
        let listed = self.graph.add(Op::Listed, Type::Listing, &[listed]);
        self.like(moves, Op::Exists(local), &[listed, test])
    }

    /// Evaluates a value for its effects alone, and then `rest`.
    fn ignoring(&mut self, value: Id, rest: Id) -> Id {
        let unused = self.graph.fresh(self.graph.ty(value), Bounds::ANY);
        self.like(value, Op::Let(unused), &[value, rest])
    }
}
