//! Loops over the board that nest, as over directions and then rays, become one loop over a table of *paths*. Whatever
//! depends on their items is then looked up by path.

use std::sync::Arc;

use gdc_ir::{Local, Op, Table, Type};

use super::{FEW_KEYS, MAX_KEYS, Tabulator, Values, look_up};
use crate::graph::{Args, Graph, Id, Interval};

impl Tabulator {
    /// One loop over paths, for some loops of one kind inside each other, and the static tests between them.
    pub(super) fn flatten(&mut self, graph: &mut Graph, id: Id) -> Option<Id> {
        let (mut op, ty) = (graph.op(id).clone(), graph.ty(id));
        if !matches!(
            op,
            Op::ForEach(_) | Op::FirstGiving(_) | Op::Exists(_) | Op::Image(_)
        ) {
            return None;
        }
        let (mut levels, mut body) = (Vec::<Level>::new(), id);
        while std::mem::discriminant(graph.op(body)) == std::mem::discriminant(&op)
            && let Some((level, inner)) = Level::of(graph, body)
        {
            levels.push(level);
            let with_tests = paths(graph, &levels);
            let tests = std::mem::take(&mut levels.last_mut()?.tests);
            let without = paths(graph, &levels);
            let [with_tests, without] = [with_tests, without]
                .map(|paths| self.domain(graph, paths).map(|domain| domain.count()));
            if without.is_none() {
                levels.pop();
                break;
            } else if with_tests.is_none_or(|count| count > without.unwrap_or(0).max(FEW_KEYS / 2))
            {
                body = graph.arg(body, 1);
                break;
            }
            levels.last_mut()?.tests = tests;
            body = inner;
        }
        let item = levels.last()?.item;
        let mut is_joint = |id: Id| {
            if graph.facts(id).reads_board {
                graph
                    .is_static(id)
                    .then(|| graph.footprint(id).free.indices().count() > 1)
            } else {
                Some(false)
            }
        };
        if levels.len() == 1
            && levels[0].tests.is_empty()
            && !graph.has_reader(body, item, &mut is_joint)
        {
            return None;
        }
        let all = paths(graph, &levels);
        let domain = self.domain(graph, all)?;
        let Values { rows, otherwise } = self.evaluate(graph, all, &domain)?;
        if otherwise.is_some_and(|row| !row.is_empty()) {
            return None;
        }
        let width = levels.len();
        let count = rows.iter().map(|row| row.len()).sum::<usize>() / levels.len();
        if count as u64 > MAX_KEYS {
            return None;
        }

        let path = graph.fresh(
            Type::Int,
            crate::graph::Bounds {
                range: Interval::below(count),
                most: 1,
            },
        );
        let values: Vec<_> = (0..)
            .zip(rows.iter())
            .flat_map(|(key, row)| std::iter::repeat_n(domain.values(key), row.len() / width))
            .collect();
        let implied = domain
            .locals()
            .enumerate()
            .map(|(index, local)| (local, values.iter().map(|values| values[index]).collect()));
        self.implied.insert(path.index, implied.collect());
        let name = graph.add(Op::Local(path), Type::Int, &[]);
        for (index, level) in levels.iter().enumerate() {
            let values: Vec<i32> = rows
                .iter()
                .flat_map(|row| row.iter().skip(index).step_by(width))
                .copied()
                .collect();
            let item = look_up(graph, values, 0, name);
            body = graph.substitute(body, level.item, item);
        }
        let mut body = self.visit(graph, body);

        // If only one thing is looked up by path, the loop may as well be over that.
        let (mut items, mut local): (Vec<i32>, _) = ((0..count as i32).collect(), path);
        if let Some((only, table)) = only_use(graph, body, path) {
            local = graph.fresh(Type::Int, graph.facts(only).bounds);
            let name = graph.get(local);
            (items, body) = (table.values.to_vec(), graph.replace(body, path, only, name));
        }
        let mut left = &items[..];
        let rows = rows
            .iter()
            .map(|row| {
                left.split_off(..row.len() / width)
                    .unwrap_or_default()
                    .into()
            })
            .collect();
        graph.stand_for(id);
        let key = domain.index(graph);
        let items = graph.make(Op::Row(rows), Type::List, &[key]);
        *op.local_mut()? = local;
        Some(graph.make(op, ty, &[items, body]))
    }
}

/// The one lookup through which a node reads a local, and its table.
fn only_use(graph: &Graph, id: Id, local: Local) -> Option<(Id, Arc<Table>)> {
    let mut only: Option<(Id, Arc<Table>)> = None;
    let mut is_another = |id: Id| match graph.op(id) {
        Op::Lookup(table) if *graph.op(graph.arg(id, 0)) == Op::Local(local) => {
            Some(only.get_or_insert_with(|| (id, Arc::clone(table))).0 != id)
        }
        Op::Local(_) => Some(true),
        _ => None,
    };
    if graph.has_reader(id, local, &mut is_another) {
        None
    } else {
        only
    }
}

/// A loop over static items, and the static tests that each must pass.
struct Level {
    item: Local,
    items: Id,
    tests: Args,
}

impl Level {
    /// With the rest of the loop's body.
    fn of(graph: &mut Graph, id: Id) -> Option<(Self, Id)> {
        let (item, items, body) = (graph.op(id).binds()?, graph.arg(id, 0), graph.arg(id, 1));
        let is_fit = |graph: &Graph, id: Id| graph.is_static(id) && graph.is_steady_in(id, body);
        if item.is_ambient() || graph.footprint(body).assigns(item) || !is_fit(graph, items) {
            return None;
        }
        let (guards, rest) = graph.guards(body);
        let (tests, others) = guards.split_at(
            guards
                .iter()
                .take_while(|&&guard| is_fit(graph, guard))
                .count(),
        );
        Some((
            Self {
                item,
                items,
                tests: tests.into(),
            },
            graph.when(others, rest),
        ))
    }
}

/// A list of the items of all the levels, for each way through them.
fn paths(graph: &mut Graph, levels: &[Level]) -> Id {
    let items: Args = levels
        .iter()
        .map(|level| graph.add(Op::Local(level.item), Type::Int, &[]))
        .collect();
    let path = graph.add(Op::ListOf, Type::List, &items);
    let none = graph.nothing(Type::List);
    levels.iter().rfold(path, |inner, level| {
        let inner = level.tests.iter().rfold(inner, |inner, &test| {
            graph.add(Op::If, Type::List, &[test, inner, none])
        });
        graph.add(Op::Image(level.item), Type::List, &[level.items, inner])
    })
}
