//! Finds all the steps, hops and leaps of some pieces at once, as a set of *paths*.
//!
//! A loop over sites, and over the paths from each, that tests the sites along a path becomes one loop over the paths
//! that pass. Where the order matters, that set only rules out sites. Paths are numbered so that, on a regular board,
//! each word of the set is a shifted plane.

use std::collections::BTreeMap;

use gdc_ir::{Local, Op, Type};

use super::sets::{SMALL, passing};
use super::tabulate::look_up;
use crate::closures::Fragment;
use crate::graph::{Args, Bounds, Graph, Id, Interval, Map};

/// The most words of a set of paths, and about the most instructions that finding it may take.
const MAX_WORDS: usize = 16;
const MAX_COST: usize = 320;

/// How many instructions all the sets of one draw may take.
const COST_OF_A_DRAW: usize = 700;

pub(super) fn paths(graph: &mut Graph) {
    graph.program.draw = in_any_order(graph, graph.program.draw, &mut Map::default());
    graph.rewrite_upwards(|graph, id| match graph.op(id) {
        Op::Exists(_) => spread(graph, id, &mut { COST_OF_A_DRAW }).unwrap_or(id),
        Op::ForEach(_) | Op::FirstGiving(_) if graph.ty(id) == Type::Moves => {
            narrowed(graph, id).unwrap_or(id)
        }
        _ => id,
    });
}

fn in_any_order(graph: &mut Graph, id: Id, done: &mut Map<Id, Id>) -> Id {
    fn visit(graph: &mut Graph, id: Id, left: &mut usize, done: &mut Map<Id, Id>) -> Id {
        if graph.ty(id) != Type::Moves || matches!(graph.op(id), Op::FirstGiving(_)) {
            return id;
        } else if let Some(&new) = done.get(&id) {
            return new;
        }
        let new = match graph.op(id).clone() {
            Op::If | Op::Switch | Op::FirstNonEmpty => {
                graph.map_args(id, |graph, arg| visit(graph, arg, &mut { *left }, done))
            }
            Op::ForEach(_) if let Some(new) = spread(graph, id, left) => new,
            _ => graph.map_args(id, |graph, arg| visit(graph, arg, left, done)),
        };
        *done.entry(id).or_insert(new)
    }
    visit(graph, id, &mut { COST_OF_A_DRAW }, done)
}

/// A loop over some sites.
struct Sites<'a> {
    id: Id,
    site: Local,
    sites: Id,
    /// How many instructions may still be spent.
    left: &'a mut usize,
    /// For each part that has been rewritten, the sites that its paths leave from; `None` once one could not be.
    sources: Option<Args>,
    /// The fewest sites that one of those tests along a path.
    fewest_tests: usize,
}

fn sites_of<'a>(graph: &Graph, id: Id, left: &'a mut usize) -> Option<Sites<'a>> {
    let (site, sites, body) = (graph.op(id).binds()?, graph.arg(id, 0), graph.arg(id, 1));
    let is_fit = graph.ty(sites) == Type::Set
        && graph.range(sites).is_within(SMALL)
        && graph.most(sites) > 1;
    (is_fit
        && !site.is_ambient()
        && graph.footprint(id).is_pure()
        && graph.is_idle(sites)
        && !graph.footprint(body).assigns(site))
    .then(|| Sites {
        id,
        site,
        sites,
        left,
        sources: Some(Args::new()),
        fewest_tests: usize::MAX,
    })
}

fn spread(graph: &mut Graph, id: Id, left: &mut usize) -> Option<Id> {
    let new = sites_of(graph, id, left)?.split(graph, graph.arg(id, 1), &[])?;
    graph.stand_for(id);
    graph.remark("the ways that it can go are found for all sites at once");
    Some(new)
}

/// Where few sites have a path, as for hops, the loop skips the others.
fn narrowed(graph: &mut Graph, id: Id) -> Option<Id> {
    let mut left = MAX_COST;
    let mut sites = sites_of(graph, id, &mut left)?;
    sites.split(graph, graph.arg(id, 1), &[])?;
    let sources = sites.sources.filter(|_| sites.fewest_tests > 1)?;
    graph.stand_for(id);
    let sources = graph.make(Op::Join, Type::Set, &sources);
    Some(graph.remake(id, &[sources, graph.arg(id, 1)]))
}

impl Sites<'_> {
    /// The loop for one part of its body, where some tests hold.
    fn split(&mut self, graph: &mut Graph, body: Id, tests: &[Id]) -> Option<Id> {
        let op = graph.op(body).clone();
        let args = graph.args(body);
        let (guards, rest) = graph.guards(body);
        let is_loop = |op: &Op| matches!(op, Op::ForEach(_) | Op::FirstGiving(_) | Op::Exists(_));
        match op {
            _ if graph.allowance < 0 => None,
            _ if !guards.is_empty() && guards.iter().all(|&guard| graph.is_idle(guard)) => {
                self.split(graph, rest, &[tests, &guards].concat())
            }
            Op::Seq | Op::Any | Op::FirstNonEmpty
                if op != Op::FirstNonEmpty || matches!(graph.op(self.id), Op::FirstGiving(_)) =>
            {
                let parts: Vec<Option<Id>> = args
                    .iter()
                    .map(|&part| self.split(graph, part, tests))
                    .collect();
                let others: Args = args
                    .iter()
                    .zip(&parts)
                    .filter(|part| part.1.is_none())
                    .map(|part| *part.0)
                    .collect();
                let mut parts: Args = parts.into_iter().flatten().collect();
                if !others.is_empty() {
                    self.sources = None;
                    let others = graph.remake(body, &others);
                    let others = graph.when(tests, others);
                    parts.push(graph.remake(self.id, &[self.sites, others]));
                }
                (others.len() < args.len()).then(|| graph.remake(body, &parts))
            }
            Op::Then(_) => self
                .split(graph, args[0], tests)
                .map(|moves| graph.remake(body, &[moves])),
            Op::Let(local)
                if !local.is_ambient()
                    && graph.is_static(args[0])
                    && !graph.footprint(args[1]).assigns(local) =>
            {
                let inner = graph.substitute(args[1], local, args[0]);
                self.split(graph, inner, tests)
            }
            _ if is_loop(&op)
                && let Some(path) = op
                    .binds()
                    .filter(|path| !path.is_ambient() && graph.is_static(args[0])) =>
            {
                let (guards, rest) = conditions(graph, args[1]);
                self.over_paths(
                    graph,
                    Some((path, args[0])),
                    &[tests, &guards].concat(),
                    rest,
                )
            }
            _ => {
                let (guards, rest) = conditions(graph, body);
                self.over_paths(graph, None, &[tests, &guards].concat(), rest)
            }
        }
    }

    /// What a static node gives for each site and path.
    fn values(
        &self,
        graph: &Graph,
        id: Id,
        path: Local,
        cases: &[[i32; 2]],
    ) -> Option<Vec<Vec<i32>>> {
        let locals = [self.site.index, path.index];
        let mut values = Vec::with_capacity(cases.len());
        let is_closed = graph.is_static(id)
            && graph
                .footprint(id)
                .free
                .indices()
                .all(|index| locals.contains(&index));
        is_closed
            .then(|| Fragment::new(graph, id, &locals))??
            .run(cases, |value| values.push(value.to_vec()))?;
        Some(values)
    }

    /// With no inner loop, each site is its own only path.
    fn over_paths(
        &mut self,
        graph: &mut Graph,
        inner: Option<(Local, Id)>,
        tests: &[Id],
        body: Id,
    ) -> Option<Id> {
        let site = self.site;
        let path = inner.map_or_else(|| graph.fresh(Type::Int, Bounds::ANY), |inner| inner.0);
        let mut cases: Vec<[i32; 2]> = graph
            .range(self.sites)
            .iter()
            .map(|site| [site, 0])
            .collect();
        if let Some((_, items)) = inner {
            let rows = self
                .values(graph, items, path, &cases)
                .filter(|_| !graph.footprint(body).assigns(path))?;
            cases = cases
                .iter()
                .zip(rows)
                .flat_map(|(case, row)| row.into_iter().map(|path| [case[0], path]))
                .collect();
        }
        (cases.len() <= 64 * MAX_WORDS && tests.iter().all(|&test| graph.is_idle(test)))
            .then_some(())?;
        let (fixed, tests): (Args, Args) = tests
            .iter()
            .copied()
            .partition(|&test| self.values(graph, test, path, &[]).is_some());
        for test in fixed {
            let mut holds = self.values(graph, test, path, &cases)?.into_iter();
            cases.retain(|_| holds.next() == Some(vec![1]));
        }

        // Each set, and the site of each path that must be in it.
        let mut needs = vec![(
            self.sites,
            cases.iter().map(|case| case[0]).collect::<Vec<_>>(),
        )];
        let mut others = Args::new();
        for test in tests {
            let Some((set, along)) = self.as_set(graph, test, path, &cases) else {
                others.push(test);
                continue;
            };
            match needs.iter_mut().find(|need| need.1 == along) {
                Some(need) => need.0 = graph.make(Op::Intersect, Type::Set, &[need.0, set]),
                None => needs.push((set, along)),
            }
        }
        let (numbers, cost) = numbering(&needs).filter(|_| needs.len() > 1 && !cases.is_empty())?;
        *self.left = self.left.checked_sub(cost)?;
        self.fewest_tests = self.fewest_tests.min(needs.len() - 1);

        graph.stand_for(self.id);
        let each: Args = needs
            .iter()
            .map(|(set, along)| {
                image(
                    graph,
                    *set,
                    along.iter().copied().zip(numbers.iter().copied()),
                )
            })
            .collect();
        let paths = each
            .into_iter()
            .reduce(|all, next| graph.make(Op::Intersect, Type::Set, &[all, next]))?;
        if let Some(sources) = &mut self.sources {
            sources.push(image(
                graph,
                paths,
                numbers.iter().copied().zip(needs[0].1.iter().copied()),
            ));
        }
        let (number, mut body) = (graph.fresh_item(paths), graph.when(&others, body));
        let name = graph.get(number);
        for (index, local) in [site, path].into_iter().enumerate() {
            let mut values = vec![cases[0][index]; *numbers.iter().max()? as usize + 1];
            numbers
                .iter()
                .zip(&cases)
                .for_each(|(&number, case)| values[number as usize] = case[index]);
            let value = look_up(graph, values, cases[0][index], name);
            body = graph.substitute(body, local, value);
        }
        let mut op = graph.op(self.id).clone();
        *op.local_mut()? = number;
        Some(graph.make(op, graph.ty(self.id), &[paths, body]))
    }

    /// The set that a test asks one site to be in, and which site that is for each case.
    fn as_set(
        &self,
        graph: &mut Graph,
        test: Id,
        path: Local,
        cases: &[[i32; 2]],
    ) -> Option<(Id, Vec<i32>)> {
        let local = [path, self.site]
            .into_iter()
            .find(|&local| graph.reads(test, local))?;
        let mut subject = None;
        graph.has_reader(test, local, &mut |id| {
            let is_subject = graph.ty(id) == Type::Int && graph.is_static(id);
            is_subject.then(|| subject.replace(id).is_none())
        });
        let along = self.values(graph, subject?, path, cases)?.concat();
        let item = graph.fresh(
            Type::Int,
            Bounds {
                range: Interval::of(&along),
                most: 1,
            },
        );
        let name = graph.get(item);
        let test = graph.replace(test, local, subject?, name);
        (!graph.reads(test, path) && !graph.reads(test, self.site))
            .then(|| passing(graph, item, test))?
            .map(|set| (set, along))
    }
}

/// All the tests that a body begins with, and the rest.
fn conditions(graph: &mut Graph, body: Id) -> (Args, Id) {
    if graph.ty(body) == Type::Bool {
        (graph.conjuncts(body), graph.bool(true))
    } else {
        graph.guards(body)
    }
}

/// The second of each pair whose first is in a set.
pub(super) fn image(graph: &mut Graph, set: Id, pairs: impl Iterator<Item = (i32, i32)>) -> Id {
    let mut rows: Vec<Vec<i32>> = Vec::new();
    for (from, to) in pairs {
        rows.resize(rows.len().max(from as usize + 1), Vec::new());
        rows[from as usize].push(to);
    }
    rows.iter_mut().for_each(|row| row.sort_unstable());
    // Only a set of small numbers is held as bits.
    let set = if graph.range(set).is_within(SMALL) {
        set
    } else {
        let keys = graph.numbers(Type::Set, 0..rows.len() as i32);
        graph.make(Op::Intersect, Type::Set, &[set, keys])
    };
    let item = graph.fresh_item(set);
    let name = graph.get(item);
    let row = graph.make(
        Op::Row(rows.into_iter().map(Into::into).collect()),
        Type::Set,
        &[name],
    );
    graph.make(Op::Image(item), Type::Set, &[set, row])
}

/// A number for each path, and about how many instructions the set of them takes. Either paths of one shape share a
/// word, or they follow each other and their words are looked up.
fn numbering(needs: &[(Id, Vec<i32>)]) -> Option<(Vec<i32>, usize)> {
    let (sources, mut words) = (&needs[0].1, BTreeMap::<(Vec<i32>, i32), Vec<usize>>::new());
    let (mut used, mut by_shape) = (Vec::<u64>::new(), Vec::new());
    for (case, &source) in sources.iter().enumerate() {
        let shape = needs.iter().map(|need| need.1[case] - source).collect();
        let own = words.entry((shape, source / 64)).or_default();
        let bit = 1 << (source % 64);
        let word = own
            .iter()
            .copied()
            .find(|&word| used[word] & bit == 0)
            .unwrap_or_else(|| {
                own.push(used.len());
                used.push(0);
                used.len() - 1
            });
        used[word] |= bit;
        by_shape.push(64 * word as i32 + source % 64);
    }
    let in_a_row = sources.len().div_ceil(64);
    let sites = *sources.iter().max()? as usize + 1;
    // The paths of one word leave from sites that are near each other, and so need only some of the bytes.
    let bytes = sites.div_ceil(8).min(sites.div_ceil(8 * in_a_row) + 2);
    let choices = [
        (
            by_shape,
            used.len(),
            used.len() * (8 + 2 * needs.len() * sites.div_ceil(64).min(2)),
        ),
        (
            (0..sources.len() as i32).collect(),
            in_a_row,
            in_a_row * (8 + 4 * bytes * needs.len()),
        ),
    ];
    let possible = choices
        .into_iter()
        .filter(|choice| choice.1 <= MAX_WORDS && choice.2 <= MAX_COST);
    possible
        .min_by_key(|choice| choice.2)
        .map(|choice| (choice.0, choice.2))
}
