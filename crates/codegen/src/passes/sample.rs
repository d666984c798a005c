//! Draws a move without listing the others.
//!
//! A generator becomes one *try*: each of its loops takes one item at random, and each of its unions one part, with such
//! chances that every move comes out with the same chance. A try that finds no move is made again, and after a few the
//! moves are listed. Where a loop's items are all moves, as after set algebra, the first try never fails.

use gdc_ir::{Arith, Comparison, FunctionId, Local, Op, Program, Type};

use crate::graph::{Args, Bounds, Graph, Id};

/// Beyond so many chances, a weight might overflow.
const MAX_WEIGHT: i32 = 1 << 28;

/// A loop whose length is not known before the try is not drawn from if it could be longer than this.
const MAX_LENGTH: u32 = 400;

/// The same for a set that takes a loop to find. It would be found again at each try, and most would miss.
const MAX_COSTLY_LENGTH: u32 = 16;

/// A rule with more moves than this is not listed again for each try.
const FEW: i32 = 3;

/// A try costs about as much as listing so many candidates, so there is one try for each so many.
const COST_OF_A_TRY: i32 = 2;

pub(super) fn sample(graph: &mut Graph) {
    graph.program.draw = drawn(graph, graph.program.draw, &mut Vec::new());
}

/// One of the moves of a generator, drawn evenly. `open` has the functions that it is in.
fn drawn(graph: &mut Graph, id: Id, open: &mut Vec<FunctionId>) -> Id {
    let (op, args) = (graph.op(id).clone(), graph.args(id));
    match op {
        _ if graph.is_nothing(id) || graph.allowance < 0 => id,
        Op::Pick(_) if graph.as_bool(args[1]) == Some(true) => drawn(graph, args[0], open),
        Op::Emit(_) | Op::Offer | Op::Reissue | Op::Fail(_) => id,
        Op::Seq | Op::ForEach(_) | Op::Keep(_) | Op::Best(_) if graph.most(id) <= 1 => id,
        Op::Call(function) if !open.contains(&function) && !graph.is_cold[function.0 as usize] => {
            open.push(function);
            let body = drawn(graph, graph.program.function(function).body, open);
            open.pop();
            body
        }
        Op::If
        | Op::Switch
        | Op::Let(_)
        | Op::Do
        | Op::Suppose
        | Op::FirstNonEmpty
        | Op::FirstGiving(_)
        | Op::Then(_)
        | Op::Before
        | Op::After
        | Op::Credit => graph.map_args(id, |graph, arg| {
            if graph.ty(arg) == Type::Moves {
                drawn(graph, arg, open)
            } else {
                arg
            }
        }),
        _ => {
            graph.stand_for(id);
            // A costly test is made on the moves that are drawn, until one passes.
            let listed = match op {
                Op::Keep(local) if graph.footprint(args[1]).is_pure() => {
                    graph.make(Op::Pick(local), Type::Moves, &args)
                }
                _ => {
                    let always = graph.bool(true);
                    graph.make(Op::Pick(Program::MOVE), Type::Moves, &[id, always])
                }
            };
            let mut plan = Plan {
                may_miss: false,
                inside: Vec::new(),
                before: Vec::new(),
                blamed: id,
            };
            let tried = plan.tries(graph, id);
            graph.stand_for(if tried.is_ok() { id } else { plan.blamed });
            match tried {
                Ok(_) => graph.remark("a move is drawn without listing the others"),
                Err(_) if matches!(op, Op::Call(_)) => {}
                Err(obstacle) => graph.obstacle(obstacle),
            }
            match tried {
                Ok((tries, true)) => tries,
                Ok((tries, false)) => graph.make(Op::FirstNonEmpty, Type::Moves, &[tries, listed]),
                Err(_) => listed,
            }
        }
    }
}

type Obstacle = &'static str;

/// Gives each of a generator's moves with a chance of one in `weight`, and otherwise none.
#[derive(Clone, Copy)]
struct Try {
    weight: Id,
    moves: Id,
}

struct Plan {
    /// The locals whose values differ from try to try.
    inside: Vec<Local>,

    /// What is worked out once, before the tries.
    before: Vec<(Local, Id)>,
    /// A try may find no move.
    may_miss: bool,
    blamed: Id,
}

impl Plan {
    /// With whether they find a move whenever there is one.
    fn tries(&mut self, graph: &mut Graph, id: Id) -> Result<(Id, bool), Obstacle> {
        if !graph.footprint(id).is_pure() {
            return Err(
                "its moves are all listed, since listing them draws on chance or changes a variable",
            );
        }
        let always = graph.bool(true);
        let Try { weight, moves } = self.of(graph, id, always)?;
        let total = self.once(graph, weight, always);
        let [one, cost] = [1, COST_OF_A_TRY].map(|number| graph.int(number));
        let count = graph.arith(Arith::Div, total, cost);
        let (zero, attempt) = (graph.int(0), graph.fresh(Type::Int, Bounds::ANY));
        let attempts = graph.make(Op::Range, Type::List, &[zero, count]);
        let has_any = graph.compare(Comparison::AtLeast, total, one);
        let tries = if self.may_miss {
            graph.make(Op::FirstGiving(attempt), Type::Moves, &[attempts, moves])
        } else {
            moves
        };
        let tries = graph.when(&[has_any], tries);
        Ok((
            self.before.iter().rfold(tries, |body, &(local, value)| {
                graph.with(local, value, body)
            }),
            !self.may_miss,
        ))
    }

    fn is_outside(&self, graph: &Graph, id: Id) -> bool {
        graph.is_idle(id) && !self.inside.iter().any(|&local| graph.reads(id, local))
    }

    /// A value that is worked out before the tries, if it is `needed`.
    fn once(&mut self, graph: &mut Graph, value: Id, needed: Id) -> Id {
        if graph.size(value) == 1 {
            return value;
        }
        let can_wait = graph.facts(value).loops
            && matches!(
                graph.ty(value),
                Type::Int | Type::Bool | Type::Set | Type::List
            );
        let value = if can_wait {
            graph.when(&[needed], value)
        } else {
            value
        };
        let local = graph.fresh(graph.ty(value), graph.facts(value).bounds);
        self.before.push((local, value));
        graph.get(local)
    }

    /// `needed` is known before the tries, and holds whenever this generator is run.
    fn of(&mut self, graph: &mut Graph, id: Id, needed: Id) -> Result<Try, Obstacle> {
        let (op, args) = (graph.op(id).clone(), graph.args(id));
        let whole = match op {
            _ if graph.allowance < 0 => return Err(""),
            Op::Emit(_) | Op::Offer | Op::Reissue | Op::Fail(_) => Try {
                weight: graph.int(1),
                moves: id,
            },
            Op::Seq => self.union(graph, &args, needed)?,
            Op::If | Op::Switch => self.branch(graph, id, needed)?,
            Op::ForEach(item) if item.ty == Type::Int => self.each(graph, id, item, needed)?,
            Op::Let(local)
                if !local.is_ambient()
                    && self.is_outside(graph, args[0])
                    && !graph.footprint(args[1]).assigns(local) =>
            {
                let value = self.once(graph, args[0], needed);
                let body = graph.substitute(args[1], local, value);
                self.of(graph, body, needed)?
            }
            Op::Let(local) if graph.footprint(args[1]).assigns(local) => {
                return self.refuse(
                    id,
                    "its moves are all listed, since it keeps count as it goes",
                );
            }
            Op::Let(_) | Op::Then(_) | Op::Keep(_) | Op::Before | Op::After | Op::Credit => {
                let index = usize::from(!matches!(op, Op::Then(_) | Op::Keep(_)));
                let mut args = args;
                self.inside.extend(op.binds().filter(|_| index == 1));
                self.may_miss |= matches!(op, Op::Keep(_));
                let inner = self.of(graph, args[index], needed)?;
                args[index] = inner.moves;
                Try {
                    moves: graph.remake(id, &args),
                    ..inner
                }
            }
            Op::FirstNonEmpty | Op::Best(_) if !self.inside.is_empty() => {
                self.by_listing(graph, id, needed)?
            }
            Op::FirstNonEmpty | Op::FirstGiving(_) | Op::Best(_) => {
                return self.refuse(
                    id,
                    "its moves are all listed, since each depends on the others",
                );
            }
            _ => {
                return self.refuse(
                    id,
                    "its moves are all listed, since there is no telling how many there are",
                );
            }
        };
        if graph
            .range(whole.weight)
            .is_within(crate::graph::Interval::new(0, MAX_WEIGHT))
        {
            Ok(whole)
        } else {
            self.refuse(
                id,
                "its moves are all listed, since there is no telling how many there are",
            )
        }
    }

    fn refuse<T>(&mut self, id: Id, obstacle: Obstacle) -> Result<T, Obstacle> {
        self.blamed = id;
        Err(obstacle)
    }

    fn uniform(graph: &mut Graph, count: Id) -> Id {
        if graph.as_int(count) == Some(1) {
            graph.int(0)
        } else {
            graph.make(Op::Uniform, Type::Int, &[count])
        }
    }

    fn union(&mut self, graph: &mut Graph, parts: &[Id], needed: Id) -> Result<Try, Obstacle> {
        let (mut weight, mut ends) = (graph.int(0), Vec::new());
        for &part in parts {
            let part = self.of(graph, part, needed)?;
            let sum = graph.arith(Arith::Add, weight, part.weight);
            weight = self.once(graph, sum, needed);
            ends.push((weight, part.moves));
        }
        let Some((_, last)) = ends.pop() else {
            return Ok(Try {
                weight,
                moves: graph.nothing(Type::Moves),
            });
        };
        let drawn = Self::uniform(graph, weight);
        let moves = graph.bind(drawn, |graph, drawn| {
            ends.iter().rfold(last, |later, &(end, moves)| {
                let is_this = graph.compare(Comparison::Less, drawn, end);
                graph.choose(is_this, moves, later)
            })
        });
        Ok(Try { weight, moves })
    }

    fn branch(&mut self, graph: &mut Graph, id: Id, needed: Id) -> Result<Try, Obstacle> {
        let (op, args) = (graph.op(id).clone(), graph.args(id));
        if self.is_outside(graph, args[0]) {
            let (choice, mut cases) = (self.once(graph, args[0], needed), Vec::new());
            for (index, &case) in args[1..].iter().enumerate() {
                let is_taken = match (op == Op::If, index + 2 < args.len()) {
                    (true, true) => choice,
                    (true, false) => graph.not(choice),
                    (false, true) => graph.compare_with(Comparison::Equal, choice, index as i32),
                    (false, false) => needed,
                };
                let needed = graph.all(&[needed, is_taken]);
                cases.push(self.of(graph, case, needed)?);
            }
            let weights: Args = [choice]
                .into_iter()
                .chain(cases.iter().map(|case| case.weight))
                .collect();
            // A case with no moves has no weight, and so is never tried.
            let moves = match cases[..] {
                [yes, no]
                    if op == Op::If && graph.is_nothing(no.moves) && self.inside.is_empty() =>
                {
                    yes.moves
                }
                _ => graph.remake(
                    id,
                    &[choice]
                        .into_iter()
                        .chain(cases.iter().map(|case| case.moves))
                        .collect::<Args>(),
                ),
            };
            return Ok(Try {
                weight: graph.make(op, Type::Int, &weights),
                moves,
            });
        }
        let cases: Vec<Try> = args[1..]
            .iter()
            .map(|&case| self.of(graph, case, needed))
            .collect::<Result<_, _>>()?;
        let weight = self.greatest(graph, &cases, needed);
        self.may_miss |= cases.iter().any(|case| case.weight != weight);
        let mut padded = Args::from_slice(&args[..1]);
        for case in cases {
            let is_only = graph.is_nothing(case.moves) || case.weight == weight;
            let drawn = Self::uniform(graph, weight);
            let own = if is_only {
                weight
            } else {
                self.once(graph, case.weight, needed)
            };
            let is_own = graph.compare(Comparison::Less, drawn, own);
            padded.push(if is_only {
                case.moves
            } else {
                graph.when(&[is_own], case.moves)
            });
        }
        Ok(Try {
            weight,
            moves: graph.remake(id, &padded),
        })
    }

    fn greatest(&mut self, graph: &mut Graph, cases: &[Try], needed: Id) -> Id {
        let none = graph.int(0);
        let weight = cases.iter().fold(none, |most, case| {
            graph.arith(Arith::Max, most, case.weight)
        });
        if cases.iter().any(|case| case.weight == weight) {
            weight
        } else {
            self.once(graph, weight, needed)
        }
    }

    fn each(
        &mut self,
        graph: &mut Graph,
        id: Id,
        item: Local,
        needed: Id,
    ) -> Result<Try, Obstacle> {
        let (items, body) = (graph.arg(id, 0), graph.arg(id, 1));
        let is_counted = self.is_outside(graph, items);
        let is_costly = graph.ty(items) == Type::Set && graph.facts(items).loops;
        if !is_counted
            && graph.most(items)
                > if is_costly {
                    MAX_COSTLY_LENGTH
                } else {
                    MAX_LENGTH
                }
        {
            return self.refuse(
                id,
                "its moves are all listed, since there is no telling how many there are",
            );
        }
        let (items, count) = if is_counted {
            let items = self.once(graph, items, needed);
            let count = graph.len(items);
            (items, self.once(graph, count, needed))
        } else {
            (items, graph.int(graph.most(items) as i32))
        };
        self.inside.push(item);
        self.may_miss |= !is_counted;
        let (inner, index) = (self.of(graph, body, needed)?, Self::uniform(graph, count));
        graph.stand_for(id);
        let moves = if is_counted {
            let drawn = graph.item(items, index);
            graph.with(item, drawn, inner.moves)
        } else if let Some(none) = graph.range(items).least.checked_sub(1) {
            let otherwise = graph.int(none);
            let drawn = graph.make(Op::Nth, Type::Int, &[items, index, otherwise]);
            graph.bind(drawn, |graph, drawn| {
                let is_item = graph.compare_with(Comparison::NotEqual, drawn, none);
                let moves = graph.with(item, drawn, inner.moves);
                graph.when(&[is_item], moves)
            })
        } else {
            let (list, one) = (graph.make(Op::Convert, Type::List, &[items]), graph.int(1));
            let drawn = graph.make(Op::Slice, Type::List, &[list, index, one]);
            graph.remake(id, &[drawn, inner.moves])
        };
        Ok(Try {
            weight: graph.arith(Arith::Mul, count, inner.weight),
            moves,
        })
    }

    /// For a rule that must see all of its own few moves.
    fn by_listing(&mut self, graph: &mut Graph, id: Id, needed: Id) -> Result<Try, Obstacle> {
        let rules: Args = graph
            .args(id)
            .into_iter()
            .filter(|&arg| graph.ty(arg) == Type::Moves)
            .collect();
        let cases: Vec<Try> = rules
            .into_iter()
            .map(|rule| self.of(graph, rule, needed))
            .collect::<Result<_, _>>()?;
        let weight = self.greatest(graph, &cases, needed);
        if graph.range(weight).greatest > FEW {
            return self.refuse(
                id,
                "its moves are all listed, since each depends on the others",
            );
        }
        self.may_miss = true;
        let listed = graph.make(Op::Listed, Type::Listing, &[id]);
        let index = Self::uniform(graph, weight);
        let moves = graph.bind(listed, |graph, listed| {
            graph.bind(index, |graph, index| {
                let (count, any) = (graph.len(listed), graph.get(Program::MOVE));
                let is_listed = graph.compare(Comparison::Less, index, count);
                let drawn = graph.make(Op::Nth, Type::Move, &[listed, index, any]);
                let offer = graph.make(Op::Offer, Type::Moves, &[drawn]);
                graph.when(&[is_listed], offer)
            })
        });
        Ok(Try { weight, moves })
    }
}
