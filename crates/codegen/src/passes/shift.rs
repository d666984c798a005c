//! Finds the pieces that can step or hop, all at once, by shifting planes.
//!
//! A rule that tests the sites round a piece needs one of a few [`Stencil`]s to fit there. Only where one does is it run.

use std::collections::BTreeMap;

use gdc_ir::{Local, Op, Stencil, Type};

use super::sets::{SMALL, passing};
use super::tabulate::only_use;
use crate::graph::{Args, Bounds, Graph, Id};

/// The most shifts that are worth making to rule out sites: where each stencil has one, and so rules out few, and otherwise.
const MAX_SHIFTS: [usize; 2] = [6, 48];

/// The most sets that are shifted.
const MAX_SETS: usize = 4;

pub(super) fn shift(graph: &mut Graph) {
    graph.rewrite_upwards(|graph, id| prefiltered(graph, id).unwrap_or(id));
}

fn prefiltered(graph: &mut Graph, id: Id) -> Option<Id> {
    let (Op::ForEach(site) | Op::FirstGiving(site) | Op::Exists(site) | Op::Filter(site)) = *graph.op(id) else {
        return None;
    };
    let (sites, body) = (graph.arg(id, 0), graph.arg(id, 1));
    if graph.ty(sites) != Type::Set
        || graph.most(sites) < 8
        || !graph.range(sites).is_within(SMALL)
        || !graph.footprint(body).is_pure()
    {
        return None;
    }
    let mut needs = Needs { outer: id, site, sets: Args::new(), stencils: BTreeMap::new() };
    needs.add(graph, body)?;
    let shifts: usize = needs.stencils.keys().map(Vec::len).sum();
    if needs.sets.len() > MAX_SETS
        || shifts > MAX_SHIFTS[usize::from(needs.stencils.keys().all(|offsets| offsets.len() > 1))]
    {
        return None;
    }
    let stencil =
        |(offsets, sites): (Vec<(usize, i32)>, Vec<i32>)| Stencil { sites: sites.into(), offsets: offsets.into() };
    graph.stand_for(id);
    graph.remark("the sites where it can apply are found all at once, by shifts");
    let fitting = graph.make(Op::Match(needs.stencils.into_iter().map(stencil).collect()), Type::Set, &needs.sets);
    let sites = graph.make(Op::Intersect, Type::Set, &[sites, fitting]);
    Some(graph.remake(id, &[sites, body]))
}

struct Needs {
    outer: Id,
    site: Local,
    sets: Args,
    /// The sites of each.
    stencils: BTreeMap<Vec<(usize, i32)>, Vec<i32>>,
}

impl Needs {
    /// Adds stencils of which one fits wherever a node gives anything. `None` if it cannot.
    fn add(&mut self, graph: &mut Graph, id: Id) -> Option<()> {
        let (op, args) = (graph.op(id).clone(), graph.args(id));
        graph.allowance -= 1;
        match op {
            _ if graph.allowance < 0 => None,
            _ if graph.is_nothing(id) => Some(()),
            Op::Seq | Op::Any | Op::FirstNonEmpty => args.into_iter().try_for_each(|part| self.add(graph, part)),
            Op::If | Op::Switch => args[1..].iter().try_for_each(|&case| self.add(graph, case)),
            Op::All => args.into_iter().find_map(|part| self.attempt(graph, part)),
            Op::Let(local) if !local.is_ambient() => self.add(graph, args[1]),
            Op::Before | Op::After | Op::Credit => self.add(graph, args[1]),
            Op::Then(_) | Op::Keep(_) | Op::Best(_) => self.add(graph, args[0]),
            Op::ForEach(path) | Op::FirstGiving(path) | Op::Exists(path) => {
                self.add_paths(graph, path, args[0], args[1])
            }
            // Whether a row has any site of a set.
            Op::Compare(gdc_ir::Comparison::NotEqual)
                if graph.as_int(args[1]) == Some(0) && *graph.op(args[0]) == Op::Len =>
            {
                let both = Some(graph.arg(args[0], 0)).filter(|&both| *graph.op(both) == Op::Intersect)?;
                let (row, item) = (graph.arg(both, 0), graph.fresh_item(graph.arg(both, 0)));
                let name = graph.get(item);
                let test = graph.add(Op::Member, Type::Bool, &[graph.arg(both, 1), name]);
                self.add_paths(graph, item, row, test)
            }
            _ => None,
        }
    }

    fn attempt(&mut self, graph: &mut Graph, id: Id) -> Option<()> {
        let before = (self.sets.clone(), self.stencils.clone());
        self.add(graph, id).or_else(|| {
            (self.sets, self.stencils) = before;
            None
        })
    }

    fn add_paths(&mut self, graph: &mut Graph, path: Local, paths: Id, body: Id) -> Option<()> {
        let Op::Row(rows) = graph.op(paths).clone() else { return None };
        if *graph.op(graph.arg(paths, 0)) != Op::Local(self.site) {
            return None;
        }
        let tests = if graph.ty(body) == Type::Bool { graph.conjuncts(body) } else { graph.guards(body).0 };
        let tested: Vec<_> = tests.into_iter().filter_map(|test| self.as_set(graph, path, test)).collect();
        if tested.is_empty() {
            return None;
        }
        for (site, row) in (0..).zip(rows.iter()) {
            for &path in row {
                let offset = |(set, sites): &(usize, Option<std::sync::Arc<gdc_ir::Table>>)| {
                    (*set, sites.as_ref().map_or(path, |sites| sites.get(path)) - site)
                };
                self.stencils.entry(tested.iter().map(offset).collect()).or_default().push(site);
            }
        }
        Some(())
    }

    /// The number of the set that a test asks a site to be in, and which site that is for each path, if not the path itself.
    fn as_set(
        &mut self,
        graph: &mut Graph,
        path: Local,
        test: Id,
    ) -> Option<(usize, Option<std::sync::Arc<gdc_ir::Table>>)> {
        let (set, sites) = match only_use(graph, test, path) {
            _ if !graph.reads(test, path) => return None,
            Some((site, sites)) => {
                let local = graph.fresh(Type::Int, Bounds { range: graph.range(site), most: 1 });
                let name = graph.get(local);
                let test = graph.replace(test, path, site, name);
                (passing(graph, local, test)?, Some(sites))
            }
            None => (passing(graph, path, test)?, None),
        };
        let outer = &graph.footprint(self.outer).free;
        if !graph.footprint(set).free.indices().all(|index| outer.indices().any(|known| known == index))
            || graph.reads(set, self.site)
        {
            return None;
        }
        if !self.sets.contains(&set) {
            self.sets.push(set);
        }
        Some((self.sets.iter().position(|&known| known == set)?, sites))
    }
}
