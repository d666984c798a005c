//! Makes every node again, from the top down, with all that is known where it stands.
//!
//! That is the value of a local or its bounds, who the mover is, which kind of piece a site was found to hold, and what
//! the tests that lead there have shown. Each binder gets a local of its own, so that ambient locals stay only where a function needs them.

use gdc_ir::{Comparison, Field, Local, Op, Parts, Plane, TurnField, Type};
use smallvec::SmallVec;

use crate::graph::{Args, Bounds, Graph, Id, Interval, Map};

/// A loop that chooses a rule by its item is unrolled up to this length.
const MAX_UNROLLED: usize = 40;

/// Any other is if it then has no more nodes than this.
const SMALL: u64 = 160;

/// A smaller node is quicker to make again than to look up.
const REMEMBERED: u32 = 24;

/// A larger node that is used in several places is made the same for all, whatever has been shown there.
const SHARED: u32 = 300;

/// So is every node of a rule that is larger than this.
const HUGE: u32 = 200_000;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Binding {
    Value(Id),
    Variable(Local),
    /// It is set, but never read.
    Dead,
}

pub(super) fn simplify(graph: &mut Graph) {
    let mut walk = Walk {
        bindings: vec![None; graph.program.locals as usize],
        uses: graph.uses(),
        ..Walk::default()
    };
    graph.rewrite_roots(|graph, root| {
        (walk.mover, walk.is_hasty) = (None, graph.size(root) > HUGE);
        walk.visit(graph, root)
    });
}

type Key = (Id, Option<i32>, u32, SmallVec<[Option<Binding>; 4]>);

#[derive(Default)]
struct Walk {
    /// By old local.
    bindings: Vec<Option<Binding>>,
    mover: Option<i32>,
    /// By new local, the kind of piece on its site. That holds of those from `steady` on.
    kinds: Map<u32, (Op, i32)>,
    steady: u32,
    /// The variables that have been set to something outside their bounds.
    overflowed: Vec<Local>,
    /// The new locals that can be set.
    variables: Vec<u32>,
    /// New nodes, each with what may stand for it here.
    shown: Vec<(Id, Id)>,
    /// It makes no use of what tests have shown.
    is_hasty: bool,
    /// By old node.
    uses: Vec<u8>,
    done: Map<Key, Id>,
}

impl Walk {
    fn visit(&mut self, graph: &mut Graph, id: Id) -> Id {
        let is_shared = graph.size(id) > SHARED && self.uses[id.0 as usize] > 1;
        let shown = is_shared.then(|| std::mem::take(&mut self.shown));
        let new = self.remembered(graph, id);
        if let Some(shown) = shown {
            self.shown = shown;
        }
        self.shown
            .iter()
            .rfind(|fact| fact.0 == new)
            .map_or(new, |fact| fact.1)
    }

    /// What `make` makes of some old nodes, where some new conditions hold.
    fn given(
        &mut self,
        graph: &mut Graph,
        conditions: &[Id],
        old: &[Id],
        make: impl FnOnce(&mut Self, &mut Graph) -> Id,
    ) -> Id {
        let (known, mut ranges) = (self.shown.len(), Vec::<(Id, Interval)>::new());
        for &condition in conditions {
            let is_steady = |id: Id| {
                let is_fixed =
                    |index: u32| index >= Local::AMBIENT && !self.variables.contains(&index);
                let footprint = graph.footprint(id);
                footprint.is_idle()
                    && footprint.free.indices().all(is_fixed)
                    && old
                        .iter()
                        .all(|&old| !graph.footprint(old).disturbs.intersects(footprint.reads))
            };
            if self.is_hasty || !is_steady(condition) || graph.facts(condition).loops {
                continue;
            }
            let opposite = graph.not(condition);
            let [no, yes] = [false, true].map(|holds| graph.bool(holds));
            self.shown.extend([(condition, yes), (opposite, no)]);
            let Some((subject, range)) = bounded_by(graph, condition) else {
                continue;
            };
            if *graph.op(condition) == Op::Compare(Comparison::Equal) {
                self.shown.push((subject, graph.arg(condition, 1)));
                continue;
            }
            let holding = self.shown.iter().filter(|fact| fact.1 == yes);
            let bounds = holding
                .filter_map(|fact| bounded_by(graph, fact.0))
                .filter(|bound| bound.0 == subject);
            let range = bounds.fold(range.meet(graph.range(subject)), |range, bound| {
                range.meet(bound.1)
            });
            ranges.retain(|known| known.0 != subject);
            ranges.push((subject, range));
        }
        // A number that could have been anything is bound again, with its bounds.
        ranges.retain(|&(subject, range)| {
            (1..1 << 15).contains(&range.count()) && graph.range(subject).count() >= 1 << 15
        });
        let locals: Vec<Local> = ranges
            .iter()
            .map(|&(_, range)| graph.fresh(Type::Int, Bounds { range, most: 1 }))
            .collect();
        for (&(subject, _), &local) in ranges.iter().zip(&locals) {
            self.shown.push((subject, graph.get(local)));
        }
        let body = make(self, graph);
        self.shown.truncate(known);
        ranges
            .into_iter()
            .zip(locals)
            .rfold(body, |body, ((subject, range), local)| {
                let clamped = graph.make(
                    Op::Clamp([range.least, range.greatest]),
                    Type::Int,
                    &[subject],
                );
                graph.with(local, clamped, body)
            })
    }

    /// Each part after the tests that come before it.
    fn conjunction(&mut self, graph: &mut Graph, id: Id, parts: &[Id]) -> Id {
        let mut tests = Args::new();
        for (index, &part) in parts.iter().enumerate() {
            if graph.facts(part).loops && !tests.is_empty() && index < 8 {
                let rest = &parts[index..];
                let conditions: Args = if tests.iter().all(|&test| graph.is_idle(test)) {
                    tests.clone()
                } else {
                    Args::new()
                };
                tests.push(self.given(graph, &conditions, rest, |walk, graph| {
                    walk.conjunction(graph, id, rest)
                }));
                break;
            }
            let test = self.visit(graph, part);
            tests.extend(graph.conjuncts(test));
            if graph.as_bool(test) == Some(false) {
                break;
            }
        }
        graph.remake(id, &tests)
    }

    fn remembered(&mut self, graph: &mut Graph, id: Id) -> Id {
        let footprint = graph.footprint(id);
        let (changes_mover, outer) = (footprint.writes.contains(Parts::MOVER), self.steady);
        if graph.allowance < 0 {
            return id;
        }
        let key =
            (graph.size(id) >= REMEMBERED && !changes_mover && self.shown.is_empty()).then(|| {
                let locals = footprint.free.indices().chain(footprint.sets.indices());
                let bindings: SmallVec<_> =
                    locals.map(|index| self.bindings[index as usize]).collect();
                let steady = if bindings.iter().any(Option::is_some) {
                    self.steady
                } else {
                    0
                };
                (
                    id,
                    self.mover
                        .filter(|_| footprint.reads.contains(Parts::MOVER)),
                    steady,
                    bindings,
                )
            });
        if let Some(&new) = key.as_ref().and_then(|key| self.done.get(key)) {
            return new;
        } else if footprint.writes.contains(Parts::SITES) {
            self.steady = graph.program.locals;
        }
        let new = self.rewrite(graph, id, changes_mover);
        if changes_mover && !matches!(graph.op(id), Op::Seq | Op::Do | Op::StoreTurn(_)) {
            self.mover = None;
        }
        self.steady = outer;
        self.done.extend(key.map(|key| (key, new)));
        new
    }

    fn rewrite(&mut self, graph: &mut Graph, id: Id, changes_mover: bool) -> Id {
        let (args, ty) = (graph.args(id), graph.ty(id));
        match *graph.op(id) {
            Op::Int(_) | Op::Bool(_) | Op::Numbers(_) => id,
            Op::Local(local) => match self.bindings[local.index as usize] {
                Some(Binding::Value(value)) => value,
                Some(Binding::Variable(variable)) => graph.get(variable),
                _ => id,
            },
            Op::SetLocal(local) => self.set_local(graph, local, args[0]),
            Op::Turn(TurnField::Mover) => self.mover.map_or(id, |mover| graph.int(mover)),
            Op::StoreTurn(TurnField::Mover) => {
                let mover = self.visit(graph, args[0]);
                self.mover = graph.as_int(mover);
                graph.remake(id, &[mover])
            }
            Op::Cell(Field::What, on) => {
                let site = self.visit(graph, args[0]);
                let local = if let Op::Local(local) = *graph.op(site) {
                    Some(local.index)
                } else {
                    None
                };
                match local
                    .filter(|&index| index >= self.steady)
                    .and_then(|index| self.kinds.get(&index))
                {
                    Some(&(ref plane, kind)) if *plane == Op::Plane(Plane::Piece, on) => {
                        graph.int(kind)
                    }
                    _ => graph.remake(id, &[site]),
                }
            }
            Op::If | Op::Switch => self.branch(graph, id, &args),
            Op::All => self.conjunction(graph, id, &args),
            Op::Any => {
                let mut parts = Args::new();
                for part in args {
                    if parts
                        .last()
                        .is_none_or(|&last| graph.as_bool(last) != Some(true))
                    {
                        parts.push(self.visit(graph, part));
                    }
                }
                graph.remake(id, &parts)
            }
            Op::Suppose => {
                let (mover, body) = (self.mover, self.visit(graph, args[0]));
                self.mover = mover;
                graph.remake(id, &[body])
            }
            Op::Let(local) => {
                let value = self.visit(graph, args[0]);
                self.bound(graph, id, local, value)
            }
            ref op => {
                let local = op.binds();
                if changes_mover && (local.is_some() || *op == Op::While) {
                    self.mover = None;
                }
                match local {
                    Some(local) => self.binder(graph, id, local, ty),
                    None => {
                        let args: Args =
                            args.into_iter().map(|arg| self.visit(graph, arg)).collect();
                        graph.remake(id, &args)
                    }
                }
            }
        }
    }

    fn set_local(&mut self, graph: &mut Graph, local: Local, value: Id) -> Id {
        let value = self.visit(graph, value);
        let variable = match self.bindings[local.index as usize] {
            Some(Binding::Variable(variable)) => variable,
            Some(Binding::Dead) => {
                let nothing = graph.nothing(Type::Effect);
                return graph.after(value, nothing);
            }
            _ => local,
        };
        if !graph
            .range(value)
            .is_within(graph.bounds_of_local(variable).range)
        {
            self.overflowed.push(variable);
        }
        graph.make(Op::SetLocal(variable), Type::Effect, &[value])
    }

    fn branch(&mut self, graph: &mut Graph, id: Id, args: &[Id]) -> Id {
        let (choice, cases) = (self.visit(graph, args[0]), &args[1..]);
        if let Some(index) = graph
            .as_int(choice)
            .or(graph.as_bool(choice).map(|holds| i32::from(!holds)))
        {
            return self.visit(graph, cases[(index as usize).min(cases.len() - 1)]);
        }
        let (mover, is_by_mover) = (self.mover, *graph.op(choice) == Op::Turn(TurnField::Mover));
        let mut new = Args::from_slice(&[choice]);
        for (index, &case) in cases.iter().enumerate() {
            self.mover = if is_by_mover && index + 1 < cases.len() {
                Some(index as i32)
            } else {
                mover
            };
            let conditions = match index {
                _ if graph.ty(choice) != Type::Bool
                    || !graph.is_idle(choice)
                    || graph.size(case) < 3 =>
                {
                    Args::new()
                }
                0 => graph.conjuncts(choice),
                _ if graph.size(choice) > 40 => Args::new(),
                _ => {
                    let opposite = graph.not(choice);
                    graph.conjuncts(opposite)
                }
            };
            new.push(self.given(graph, &conditions, &[case], |walk, graph| {
                walk.visit(graph, case)
            }));
        }
        self.mover = mover;
        graph.remake(id, &new)
    }

    fn within(
        &mut self,
        graph: &mut Graph,
        local: Local,
        binding: Option<Binding>,
        body: Id,
    ) -> Id {
        let outer = std::mem::replace(&mut self.bindings[local.index as usize], binding);
        let body = self.visit(graph, body);
        self.bindings[local.index as usize] = outer;
        body
    }

    /// The body of an old binder, with its local bound to a new value.
    fn bound(&mut self, graph: &mut Graph, binder: Id, local: Local, value: Id) -> Id {
        let body = graph.arg(binder, 1);
        let footprint = graph.footprint(body);
        let is_set = footprint.assigns(local);
        let is_read = footprint.free.contains(local);
        let is_shared = footprint.needs_ambient(local);
        let (local, body) = match (is_set, is_shared) {
            (true, true) => (local, self.within(graph, local, None, body)),
            (true, false) if is_read => self.variable(graph, local, value, body),
            (true, false) => {
                let body = self.within(graph, local, Some(Binding::Dead), body);
                return graph.after(value, body);
            }
            (false, _) => {
                let is_name = match *graph.op(value) {
                    Op::Local(other) => {
                        !other.is_ambient() && !self.bindings_have_variable(graph, other, body)
                    }
                    ref op => matches!(op, Op::Int(_) | Op::Bool(_) | Op::Numbers(_)),
                };
                let mut inside = |graph: &mut Graph, name: Id| {
                    let body = self.within(graph, local, Some(Binding::Value(name)), body);
                    graph.stand_for(binder);
                    if is_shared {
                        graph.with(local, name, body)
                    } else {
                        body
                    }
                };
                return if is_name {
                    inside(graph, value)
                } else {
                    graph.bind(value, inside)
                };
            }
        };
        graph.stand_for(binder);
        graph.with(local, value, body)
    }

    /// Whether an old node may set a new local.
    fn bindings_have_variable(&self, graph: &Graph, variable: Local, old: Id) -> bool {
        graph
            .footprint(old)
            .sets
            .indices()
            .any(|index| self.bindings[index as usize] == Some(Binding::Variable(variable)))
    }

    /// A variable that starts as a set of sites is taken to stay one, unless that proves wrong.
    fn variable(&mut self, graph: &mut Graph, local: Local, value: Id, body: Id) -> (Local, Id) {
        let sites = Interval::below(graph.schema().layout.places());
        if local.ty == Type::Set && graph.range(value).is_within(sites) {
            let variable = graph.fresh(
                local.ty,
                Bounds {
                    range: sites,
                    ..Bounds::ANY
                },
            );
            let mover = self.mover;
            self.variables.push(variable.index);
            let body = self.within(graph, local, Some(Binding::Variable(variable)), body);
            if !self.overflowed.contains(&variable) {
                return (variable, body);
            }
            self.mover = mover;
        }
        let variable = graph.fresh(local.ty, Bounds::ANY);
        self.variables.push(variable.index);
        (
            variable,
            self.within(graph, local, Some(Binding::Variable(variable)), body),
        )
    }

    fn binder(&mut self, graph: &mut Graph, id: Id, local: Local, ty: Type) -> Id {
        let (items, mut op) = (self.visit(graph, graph.arg(id, 0)), graph.op(id).clone());
        if graph.is_nothing(items) {
            return graph.nothing(ty);
        } else if let Some((whole, numbers)) = unrolled(graph, id, local, items) {
            let mut once = |&number: &i32| {
                let item = graph.int(number);
                let body = self.bound(graph, id, local, item);
                self.mover = self
                    .mover
                    .filter(|_| !graph.footprint(body).writes.contains(Parts::MOVER));
                body
            };
            let parts: Args = numbers.iter().map(&mut once).collect();
            graph.stand_for(id);
            return graph.make(whole, ty, &parts);
        }
        let item = match op {
            // A flood goes on from its seeds to whatever its body gives.
            Op::Flood(_) => graph.fresh(
                Type::Int,
                Bounds {
                    range: graph.range(items).hull(graph.range(graph.arg(id, 1))),
                    most: 1,
                },
            ),
            _ if local.ty == Type::Move => graph.fresh(local.ty, Bounds::ANY),
            _ => graph.fresh_item(items),
        };
        if let plane @ Op::Plane(Plane::Piece, _) = graph.op(items)
            && let Some(kind) = graph.as_int(graph.arg(items, 0))
            && !graph.footprint(id).writes.contains(Parts::SITES)
            && !matches!(op, Op::Flood(_))
        {
            self.kinds.insert(item.index, (plane.clone(), kind));
        }
        let name = graph.add(Op::Local(item), item.ty, &[]);
        let body = self.bound(graph, id, local, name);
        op.local_mut().into_iter().for_each(|local| *local = item);
        graph.stand_for(id);
        graph.make(op, ty, &[items, body])
    }
}

/// The number that a condition keeps within some bounds, and those.
fn bounded_by(graph: &Graph, condition: Id) -> Option<(Id, Interval)> {
    let &Op::Compare(comparison) = graph.op(condition) else {
        return None;
    };
    let bound = graph.as_int(graph.arg(condition, 1))?;
    let range = match comparison {
        Comparison::Equal => Interval::new(bound, bound),
        Comparison::AtLeast => Interval::new(bound, i32::MAX),
        Comparison::AtMost => Interval::new(i32::MIN, bound),
        Comparison::Greater => Interval::new(bound.checked_add(1)?, i32::MAX),
        Comparison::Less => Interval::new(i32::MIN, bound.checked_sub(1)?),
        Comparison::NotEqual => return None,
    };
    Some((graph.arg(condition, 0), range))
}

/// The op that joins the copies of an old loop's body, and the item for each, if it is worth unrolling.
fn unrolled(graph: &Graph, id: Id, local: Local, items: Id) -> Option<(Op, std::sync::Arc<[i32]>)> {
    let (numbers, body) = (graph.as_numbers(items)?, graph.arg(id, 1));
    let whole = match graph.op(id) {
        Op::ForEach(_) => Op::Seq,
        Op::FirstGiving(_) => Op::FirstNonEmpty,
        Op::Exists(_) => Op::Any,
        Op::Image(_) => Op::Join,
        Op::Map(_) => Op::ListOf,
        _ => return None,
    };
    let is_key = |id: Id| {
        graph
            .node(id)
            .args
            .first()
            .is_some_and(|&key| *graph.op(key) == Op::Local(local))
    };
    let mut chooses = |id| {
        (matches!(
            graph.op(id),
            Op::Plane(..) | Op::Switch | Op::StoreTurn(TurnField::Mover)
        ) && is_key(id))
        .then_some(true)
    };
    let is_small = numbers.len() as u64 * u64::from(graph.size(body)) <= SMALL
        && !graph.facts(body).reads_board
        && numbers.len() <= 4
        || numbers.len() <= 8 && graph.size(body) <= 16 && !graph.is_idle(body);
    let is_worth = numbers.len() == 1
        || is_small
        || numbers.len() <= MAX_UNROLLED && graph.has_reader(body, local, &mut chooses);
    is_worth.then_some((whole, numbers))
}
