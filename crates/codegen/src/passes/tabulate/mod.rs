//! Looks up what depends only on a site, or on any other local with few values.

mod nests;

use std::sync::Arc;

use gdc_ir::{Arith, Local, Op, Table, Type};

use crate::closures::Fragment;
use crate::graph::{Args, Graph, Id, Interval, Map};

/// The most keys of one table.
const MAX_KEYS: u64 = 40_000;

/// Where a table of the board itself is asked about several locals.
const MAX_PAIRS: u64 = 16_000;

/// No more tables are made once they have about so many numbers together.
const MAX_WORK: usize = 8_000_000;

/// A larger node is looked up part by part.
const MAX_SIZE: u32 = 20_000;

/// The most numbers in one table of lists.
const MAX_NUMBERS: usize = 1_000_000;

/// A table that does not read the board must have at most so many keys.
const FEW_KEYS: u64 = 1024;

pub(super) fn tabulate(graph: &mut Graph) {
    graph.rewrite_upwards(with_keys);
    let mut tabulator = Tabulator::default();
    graph.rewrite_roots(|graph, root| tabulator.visit(graph, root));
}

/// Binds what a table of the board is asked about in play, such as the way that a piece faces, so that it can be a key.
fn with_keys(graph: &mut Graph, id: Id) -> Id {
    let mut args = graph.args(id);
    if *graph.op(id) == Op::If
        && matches!(graph.ty(id), Type::List | Type::Set)
        && !graph.is_static(args[0])
        && args[1..]
            .iter()
            .all(|&case| graph.is_static(case) && !graph.is_nothing(case))
    {
        let [no, yes] = [0, 1].map(|number| graph.int(number));
        let key = graph.choose(args[0], yes, no);
        return graph.bind(key, |graph, key| {
            let holds = graph.compare(gdc_ir::Comparison::Equal, key, yes);
            graph.choose(holds, args[1], args[2])
        });
    }
    let is_key = |&arg: &Id| {
        !graph.is_static(arg) && graph.ty(arg) == Type::Int && graph.range(arg).count() <= FEW_KEYS
    };
    let Some(index) = args
        .iter()
        .position(is_key)
        .filter(|_| matches!(graph.op(id), Op::Board(..)) && graph.is_idle(id))
    else {
        return id;
    };
    let (mut key, mut values) = (args[index], None);
    if let Op::Lookup(table) = graph.op(key).clone() {
        let mut distinct: Vec<i32> = table
            .values
            .iter()
            .copied()
            .chain([table.otherwise])
            .collect();
        distinct.sort_unstable();
        distinct.dedup();
        let class = |value: &i32| distinct.partition_point(|other| other < value) as i32;
        key = look_up(
            graph,
            table.values.iter().map(class),
            class(&table.otherwise),
            graph.arg(key, 0),
        );
        values = Some(distinct);
    }
    let local = graph.fresh(Type::Int, graph.facts(key).bounds);
    let name = graph.get(local);
    args[index] = values.map_or(name, |values| look_up(graph, values, 0, name));
    let inner = graph.remake(id, &args);
    let inner = with_keys(graph, inner);
    graph.with(local, key, inner)
}

/// Locals, and the value of each for every key.
type Implied = Vec<(u32, Arc<[i32]>)>;

#[derive(Default)]
struct Tabulator {
    /// For a local that is a path, the locals that were in scope where it began, and their values for each path.
    implied: Map<u32, Implied>,
    work: usize,
    known: Map<Question, Option<Values>>,
    done: Map<Id, Id>,
}

/// The [`shape`] of a node, and its [`Domain`] without the names of the locals.
type Question = (
    Vec<(Op, Type, usize)>,
    Vec<Interval>,
    Vec<(usize, Arc<[i32]>)>,
    bool,
);

/// What a static node gives for each key, and in an open domain for any other.
#[derive(Clone)]
struct Values {
    rows: Arc<[Box<[i32]>]>,
    otherwise: Option<Box<[i32]>>,
}

/// All the values that some locals can have together, by key.
#[derive(Default)]
struct Domain {
    /// The locals that the key is made of, with their ranges. The last counts fastest.
    digits: Vec<(Local, Interval)>,
    /// The locals that follow from those, each with the place of its digit.
    implied: Vec<(usize, u32, Arc<[i32]>)>,
    /// Any other key stands for no site, and gives what -1 does.
    is_open: bool,
}

impl Domain {
    fn count(&self) -> u64 {
        self.digits
            .iter()
            .fold(1, |count, digit| count.saturating_mul(digit.1.count()))
    }

    fn locals(&self) -> impl Iterator<Item = u32> {
        self.digits
            .iter()
            .map(|digit| digit.0.index)
            .chain(self.implied.iter().map(|each| each.1))
    }

    /// Those of all the locals.
    fn values(&self, mut key: i32) -> smallvec::SmallVec<[i32; 6]> {
        let mut values = smallvec::SmallVec::new();
        for (_, range) in self.digits.iter().skip(1).rev() {
            values.push(range.least + key % range.count() as i32);
            key /= range.count() as i32;
        }
        values.extend(self.digits.first().map(|(_, range)| range.least + key));
        values.reverse();
        self.implied
            .iter()
            .for_each(|(digit, _, table)| values.push(table[values[*digit] as usize]));
        values
    }

    fn evaluate(&self, graph: &Graph, id: Id) -> Option<Values> {
        let (mut rows, mut total) = (Vec::with_capacity(self.count() as usize + 1), 0);
        let keys = (0..self.count() as i32).map(|key| self.values(key));
        let cases = keys.chain(self.is_open.then(|| smallvec::smallvec![-1]));
        let is_done =
            Fragment::new(graph, id, &self.locals().collect::<Vec<_>>())?.run(cases, |row| {
                total += row.len();
                rows.push(row.into());
            });
        is_done.filter(|()| total <= MAX_NUMBERS)?;
        Some(Values {
            otherwise: self.is_open.then(|| rows.pop()).flatten(),
            rows: rows.into(),
        })
    }

    /// The key, counted from 0.
    fn index(&self, graph: &mut Graph) -> Id {
        self.digits
            .iter()
            .fold(graph.int(0), |key, &(local, range)| {
                let digit = graph.get(local);
                let [least, count] =
                    [range.least, range.count() as i32].map(|number| graph.int(number));
                let higher = graph.arith(Arith::Mul, key, count);
                let digit = graph.arith(Arith::Sub, digit, least);
                graph.arith(Arith::Add, higher, digit)
            })
    }
}

pub(super) fn look_up(
    graph: &mut Graph,
    values: impl IntoIterator<Item = i32>,
    otherwise: i32,
    key: Id,
) -> Id {
    let table = Table {
        name: "tabulated".to_owned(),
        values: values.into_iter().collect(),
        otherwise,
    };
    graph.make(Op::Lookup(Arc::new(table)), Type::Int, &[key])
}

/// The ops of a node in order, with each local numbered by where it first comes.
fn shape(graph: &Graph, id: Id, locals: &mut Vec<u32>, ops: &mut Vec<(Op, Type, usize)>) {
    let node = graph.node(id);
    let mut op = node.op.clone();
    if let Some(local) = op.local_mut() {
        locals.extend(Some(local.index).filter(|index| !locals.contains(index)));
        local.index = locals
            .iter()
            .position(|&index| index == local.index)
            .unwrap_or(0) as u32;
    }
    ops.push((op, node.ty, node.args.len()));
    node.args
        .iter()
        .for_each(|&arg| shape(graph, arg, locals, ops));
}

/// Whether two nodes are the same but for the locals that they bind.
pub(super) fn is_alike(graph: &Graph, a: Id, b: Id) -> bool {
    let shape_of = |id: Id| {
        let outer = (0..Local::AMBIENT).chain(graph.footprint(a).free.lexical().iter().copied());
        let mut ops = Vec::new();
        shape(graph, id, &mut outer.collect(), &mut ops);
        ops
    };
    a == b
        || graph.size(a) == graph.size(b)
            && graph.size(a) < MAX_SIZE
            && graph.footprint(a) == graph.footprint(b)
            && shape_of(a) == shape_of(b)
}

impl Tabulator {
    /// Each copy of a rule has its own locals, but asks for the same tables.
    fn evaluate(&mut self, graph: &mut Graph, id: Id, domain: &Domain) -> Option<Values> {
        let mut ops = Vec::new();
        (graph.size(id) < MAX_SIZE && self.work < MAX_WORK)
            .then(|| shape(graph, id, &mut domain.locals().collect(), &mut ops))?;
        let implied = domain
            .implied
            .iter()
            .map(|(digit, _, values)| (*digit, Arc::clone(values)))
            .collect();
        let key = (
            ops,
            domain.digits.iter().map(|digit| digit.1).collect(),
            implied,
            domain.is_open,
        );
        let values = self
            .known
            .entry(key)
            .or_insert_with(|| domain.evaluate(graph, id))
            .clone();
        let size = |values: &Values| values.rows.iter().map(|row| 1 + row.len()).sum();
        self.work += values.as_ref().map_or(MAX_WORK / 16, size);
        values
    }

    fn visit(&mut self, graph: &mut Graph, id: Id) -> Id {
        if let Some(&new) = self.done.get(&id) {
            return new;
        } else if graph.size(id) == 1 || graph.allowance < 0 {
            return id;
        }
        graph.stand_for(id);
        let new = self
            .table(graph, id)
            .or_else(|| self.flatten(graph, id))
            .unwrap_or_else(|| {
                let id = self.group(graph, id);
                graph.map_args(id, |graph, arg| self.visit(graph, arg))
            });
        self.done.insert(id, new);
        new
    }

    fn domain(&self, graph: &Graph, id: Id) -> Option<Domain> {
        let free: Vec<u32> = graph.footprint(id).free.indices().collect();
        let mut domain = Domain::default();
        for &index in free.iter().rev() {
            let key = Local {
                index,
                ty: Type::Int,
                name: "",
            };
            if domain.locals().any(|known| known == index) {
                continue;
            } else if !graph.has_reader(id, key, &mut |id| {
                (*graph.op(id) == Op::Local(key)).then_some(true)
            }) {
                return None;
            }
            let known: Vec<u32> = domain.locals().collect();
            let implied = self
                .implied
                .get(&index)
                .into_iter()
                .flatten()
                .filter(|each| !known.contains(&each.0));
            domain.implied.extend(
                implied.map(|(local, values)| (domain.digits.len(), *local, Arc::clone(values))),
            );
            domain.digits.push((key, graph.bounds_of_local(key).range));
        }
        let most = match domain.digits.len() {
            1 if graph.facts(id).reads_board || !domain.implied.is_empty() => MAX_KEYS,
            _ if matches!(graph.op(id), Op::Board(..)) => MAX_PAIRS,
            _ if graph.facts(id).reads_board => 2 * FEW_KEYS,
            1 => FEW_KEYS,
            _ if graph.facts(id).loops || graph.size(id) > 12 => FEW_KEYS,
            _ => 1,
        };
        if (1..=most).contains(&domain.count()) {
            return Some(domain);
        }
        let ([(key, keys)], true) = (&mut domain.digits[..], domain.implied.is_empty()) else {
            return None;
        };
        if graph.size(id) > 2000 || is_used_otherwise(graph, id, *key) {
            return None;
        }
        let sites = gdc_board::SiteType::VALUES
            .into_iter()
            .filter(|&on| reads_board_of(graph, id, on));
        *keys = sites.fold(Interval::below(1), |keys, on| keys.hull(graph.sites(on)));
        Some(Domain {
            is_open: true,
            ..domain
        })
    }

    fn table(&mut self, graph: &mut Graph, id: Id) -> Option<Id> {
        let ty = graph.ty(id);
        let is_worth = graph.facts(id).reads_board
            || graph.size(id) > 3
            || graph.size(id) == 3 && matches!(graph.op(id), Op::Len | Op::Lookup(_) | Op::Row(_));
        if !is_worth
            || !graph.is_static(id)
            || !matches!(ty, Type::Int | Type::Bool | Type::Set | Type::List)
        {
            return None;
        }
        let domain = self
            .domain(graph, id)
            .filter(|domain| !domain.digits.is_empty())?;
        let Values { rows, otherwise } = self.evaluate(graph, id, &domain)?;
        let key = domain.index(graph);
        Some(match ty {
            Type::Int => look_up(
                graph,
                rows.iter().map(|row| row[0]),
                otherwise.as_ref().unwrap_or(&rows[0])[0],
                key,
            ),
            Type::Bool => {
                let usual = otherwise.map_or(0, |row| row[0]);
                let keys = graph.numbers(
                    Type::Set,
                    (0..)
                        .zip(rows.iter())
                        .filter(|(_, row)| row[0] != usual)
                        .map(|each| each.0),
                );
                let is_unusual = graph.member(keys, key);
                if usual == 0 {
                    is_unusual
                } else {
                    graph.not(is_unusual)
                }
            }
            _ if otherwise.is_some_and(|row| !row.is_empty()) => return None,
            _ if !domain.is_open && rows.iter().all(|row| *row == rows[0]) => {
                graph.numbers(ty, rows[0].iter().copied())
            }
            _ => graph.make(Op::Row(rows), ty, &[key]),
        })
    }

    /// Has one table stand for the static parts of a condition, which come first.
    fn group(&mut self, graph: &mut Graph, id: Id) -> Id {
        let (op, args) = (graph.op(id).clone(), graph.args(id));
        if !matches!(op, Op::All | Op::Any) {
            return id;
        }
        let mut parts = Args::new();
        let runs: Vec<&[Id]> = args
            .chunk_by(|&a, &b| {
                graph.is_static(a)
                    && graph.is_static(b)
                    && graph.footprint(a).free == graph.footprint(b).free
            })
            .collect();
        for run in runs {
            let whole = (1 < run.len() && run.len() < args.len())
                .then(|| graph.add(op.clone(), Type::Bool, run));
            match whole.and_then(|whole| self.table(graph, whole)) {
                Some(table) => parts.push(table),
                None => parts.extend_from_slice(run),
            }
        }
        if parts == args {
            id
        } else {
            graph.remake(id, &parts)
        }
    }
}

fn reads_board_of(graph: &Graph, id: Id, on: gdc_board::SiteType) -> bool {
    let node = graph.node(id);
    graph.facts(id).reads_board
        && (matches!(node.op, Op::Board(_, of) if of == on)
            || node.args.iter().any(|&arg| reads_board_of(graph, arg, on)))
}

/// Whether a node reads a local other than as the site of a table of the board.
fn is_used_otherwise(graph: &Graph, id: Id, site: Local) -> bool {
    let node = graph.node(id);
    let skipped =
        usize::from(matches!(node.op, Op::Board(..)) && *graph.op(node.args[0]) == Op::Local(site));
    graph.reads(id, site)
        && (node.args.is_empty()
            || node.args[skipped..]
                .iter()
                .any(|&arg| is_used_otherwise(graph, arg, site)))
}
