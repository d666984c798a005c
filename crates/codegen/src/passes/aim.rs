//! Where a loop looks for a way to one site, as a test for check does, leaves out the items that could never lead there.

use gdc_ir::{Arith, Comparison, Local, Op, Type};

use super::sets::SMALL;
use crate::closures::Fragment;
use crate::graph::{Args, Graph, Id, Interval, Map};

/// The most items that a table is made for.
const MAX_KEYS: u64 = 20_000;

pub(super) fn aim(graph: &mut Graph) {
    fn visit(graph: &mut Graph, id: Id, done: &mut Map<Id, Id>) -> Id {
        if !graph.facts(id).loops || graph.allowance < 0 {
            return id;
        } else if let Some(&new) = done.get(&id) {
            return new;
        }
        let outer = aimed(graph, id)
            .inspect(|_| graph.remark("only what could reach the site in question is tried"))
            .unwrap_or(id);
        let new = graph.map_args(outer, |graph, arg| visit(graph, arg, done));
        *done.entry(id).or_insert(new)
    }
    let mut done = Map::default();
    graph.rewrite_roots(|graph, root| visit(graph, root, &mut done));
}

fn aimed(graph: &mut Graph, id: Id) -> Option<Id> {
    let (Op::Exists(item) | Op::Filter(item)) = *graph.op(id) else {
        return None;
    };
    let items = graph.arg(id, 0);
    let test = graph.arg(id, 1);
    let keys = graph.bounds_of_local(item).range;
    if item.ty != Type::Int
        || keys.least < 0
        || keys.greatest as u64 > MAX_KEYS
        || !graph.facts(test).loops && graph.most(items) < 4
        || !graph.footprint(test).is_pure()
    {
        return None;
    }
    let free: Vec<u32> = graph.footprint(id).free.indices().collect();
    let mut aim = Aim {
        free,
        target: None,
        is_partial: false,
        lists: Vec::new(),
    };
    let reach = aim.reach(graph, test)?;
    if graph
        .footprint(reach)
        .free
        .indices()
        .any(|index| index != item.index)
        || !graph.range(reach).is_within(SMALL)
    {
        return None;
    }
    let target = aim.target?;
    let mut sources = vec![Vec::new(); graph.range(reach).greatest.max(0) as usize + 1];
    let mut key = keys.least;
    let mut reaches: Vec<Box<[i32]>> =
        vec![Box::default(); keys.least.min(keys.greatest).max(0) as usize];
    Fragment::new(graph, reach, &[item.index])?.run(keys.iter().map(|key| [key]), |sites| {
        // Any beyond those come of items that the loops never have.
        let sites = &sites[..sites.partition_point(|&site| (site as usize) < sources.len())];
        sites
            .iter()
            .for_each(|&site| sources[site as usize].push(key));
        reaches.push(sites.into());
        key += 1;
    })?;
    graph.stand_for(id);
    if graph.ty(items) == Type::Set && keys.is_within(SMALL) && !aim.is_partial {
        let sources = graph.make(
            Op::Row(sources.into_iter().map(Into::into).collect()),
            Type::Set,
            &[target],
        );
        let items = graph.make(Op::Intersect, Type::Set, &[items, sources]);
        return Some(graph.remake(id, &[items, test]));
    }
    let targets = sources.len();
    let table = match graph.op(items).clone() {
        Op::Row(rows) => Some((rows, graph.arg(items, 0))),
        Op::Numbers(numbers) => Some(([numbers[..].into()].into(), graph.int(0))),
        _ => None,
    };
    if let Some((rows, key)) = table
        && graph.range(key).is_within(Interval::below(rows.len()))
        && rows.len() * (targets + 1) <= MAX_KEYS as usize
    {
        // Each row is split by target, after a part for any number that is none.
        let mut parts = vec![Vec::new(); rows.len() * (targets + 1)];
        for (row, parts) in rows.iter().zip(parts.chunks_mut(targets + 1)) {
            parts[0].extend(row.iter().filter(|_| aim.is_partial));
            row.iter().for_each(|&item| {
                reaches[item as usize]
                    .iter()
                    .for_each(|&site| parts[site as usize + 1].push(item))
            });
        }
        let [width, one] = [targets as i32 + 1, 1].map(|number| graph.int(number));
        let first = graph.arith(Arith::Mul, key, width);
        let part = graph.arith(Arith::Add, target, one);
        let part = graph.make(Op::Clamp([0, targets as i32]), Type::Int, &[part]);
        let key = graph.arith(Arith::Add, first, part);
        let items = graph.make(
            Op::Row(parts.into_iter().map(Into::into).collect()),
            graph.ty(items),
            &[key],
        );
        return Some(graph.remake(id, &[items, test]));
    } else if !graph.facts(test).loops || aim.is_partial {
        return None;
    }
    let name = graph.get(item);
    let reach = graph.make(Op::Row(reaches.into()), Type::Set, &[name]);
    let could = graph.member(reach, target);
    let test = graph.when(&[could], test);
    Some(graph.remake(id, &[items, test]))
}

struct Aim {
    /// The locals that are bound outside the loop.
    free: Vec<u32>,
    target: Option<Id>,
    /// The condition may also hold for a target below 0.
    is_partial: bool,
    /// For the lists that are bound inside it, static lists that have all their items.
    lists: Vec<(Local, Id)>,
}

impl Aim {
    /// A static set of all the targets for which a condition could hold.
    fn reach(&mut self, graph: &mut Graph, test: Id) -> Option<Id> {
        let (op, args) = (graph.op(test).clone(), graph.args(test));
        graph.allowance -= 1;
        match op {
            _ if graph.allowance < 0 => None,
            Op::Bool(false) => Some(graph.nothing(Type::Set)),
            Op::Compare(Comparison::Equal) => {
                let only = graph.add(Op::ListOf, Type::List, &args[..1]);
                self.among(graph, only, args[1])
            }
            Op::Member => self.among(graph, args[0], args[1]),
            Op::All => args.into_iter().find_map(|part| {
                let before = self.target;
                self.reach(graph, part).or_else(|| {
                    self.target = before;
                    None
                })
            }),
            Op::Any | Op::If | Op::Switch => {
                let cases = args[usize::from(op != Op::Any)..]
                    .iter()
                    .map(|&case| self.reach(graph, case));
                let cases: Args = cases.collect::<Option<_>>()?;
                Some(graph.add(Op::Join, Type::Set, &cases))
            }
            Op::Exists(item) if item.ty == Type::Int && !item.is_ambient() => {
                let inner = self.reach(graph, args[1])?;
                if !graph.reads(inner, item) {
                    return Some(inner);
                }
                self.all_of(graph, args[0])
                    .map(|items| graph.add(Op::Image(item), Type::Set, &[items, inner]))
            }
            Op::Let(local) if !local.is_ambient() && !graph.footprint(args[1]).assigns(local) => {
                let bound = self
                    .all_of(graph, args[0])
                    .filter(|_| local.ty != Type::Int);
                self.lists.extend(bound.map(|items| (local, items)));
                let inner = self.reach(graph, args[1])?;
                match graph.reads(inner, local) {
                    true => graph
                        .is_static(args[0])
                        .then(|| graph.add(op, Type::Set, &[args[0], inner])),
                    false => Some(inner),
                }
            }
            _ => None,
        }
    }

    fn among(&mut self, graph: &mut Graph, items: Id, target: Id) -> Option<Id> {
        let is_outside =
            matches!(graph.op(target), Op::Local(local) if self.free.contains(&local.index));
        let items = self
            .all_of(graph, items)
            .filter(|&items| is_outside && graph.range(items).greatest <= SMALL.greatest)?;
        self.is_partial |= graph.range(items).least < 0;
        (*self.target.get_or_insert(target) == target)
            .then(|| graph.add(Op::Convert, Type::Set, &[items]))
    }

    /// A static sequence that has all the items that another could.
    fn all_of(&self, graph: &Graph, items: Id) -> Option<Id> {
        match *graph.op(items) {
            Op::Local(local) => self
                .lists
                .iter()
                .rfind(|known| known.0 == local)
                .map(|known| known.1),
            _ if graph.is_static(items)
                && !self.lists.iter().any(|known| graph.reads(items, known.0)) =>
            {
                Some(items)
            }
            Op::TakeWhile(_)
            | Op::Filter(_)
            | Op::Slice
            | Op::Intersect
            | Op::Subtract
            | Op::Convert
            | Op::Distinct => self.all_of(graph, graph.arg(items, 0)),
            _ => None,
        }
    }
}
