//! Putting a local's value in its place.

use gdc_ir::{Arith, Local, Op};

use super::{Graph, Id, Map};

/// A longer expression about the board is not written out at each use.
const MAX_COPIED: u32 = 60;

/// Nor is a longer list.
const MAX_SCALARS: u32 = 8;

impl Graph {
    /// A node with `new` in place of `old`, which reads `local`.
    pub(crate) fn replace(&mut self, id: Id, local: Local, old: Id, new: Id) -> Id {
        fn visit(graph: &mut Graph, id: Id, local: Local, done: &mut Map<Id, Id>) -> Id {
            if !graph.reads(id, local) || graph.allowance < 0 {
                return id;
            } else if let Some(&new) = done.get(&id) {
                return new;
            }
            let new = if graph.op(id).binds() == Some(local) {
                let first = visit(graph, graph.arg(id, 0), local, done);
                graph.remake(id, &[first, graph.arg(id, 1)])
            } else {
                graph.map_args(id, |graph, arg| visit(graph, arg, local, done))
            };
            done.insert(id, new);
            new
        }
        let origin = self.origin;
        let new = visit(self, id, local, &mut [(old, new)].into_iter().collect());
        self.origin = origin;
        new
    }

    pub(crate) fn substitute(&mut self, id: Id, local: Local, value: Id) -> Id {
        let name = self.add(Op::Local(local), local.ty, &[]);
        self.replace(id, local, name, value)
    }

    /// Whether a value would be the same anywhere in `body` as before it.
    pub(crate) fn is_steady_in(&self, value: Id, body: Id) -> bool {
        let (footprint, rebinds) = (self.footprint(value), self.facts(body).rebinds);
        let is_rebound = |index: u32| rebinds & 1u32.unbounded_shl(index) != 0;
        footprint.is_idle()
            && self.footprint(body).leaves_alone(footprint)
            && !footprint.free.indices().any(is_rebound)
    }

    /// Whether some node that reads a local is such a one. It does not look inside those that `stops` accepts.
    pub(crate) fn has_reader(
        &self,
        id: Id,
        local: Local,
        is_wanted: &mut impl FnMut(Id) -> Option<bool>,
    ) -> bool {
        let (mut pending, mut seen) = (vec![id], foldhash::HashSet::default());
        while let Some(id) = pending.pop() {
            if self.reads(id, local) && (self.size(id) < 64 || seen.insert(id)) {
                match is_wanted(id) {
                    Some(true) => return true,
                    Some(false) => {}
                    None => pending.extend(&self.node(id).args),
                }
            }
        }
        false
    }

    /// How often a local is read each time that a node is evaluated, up to 2.
    fn readings(&self, id: Id, local: Local) -> u32 {
        let (node, mut count) = (self.node(id), 0);
        for (index, &arg) in node
            .args
            .iter()
            .enumerate()
            .filter(|(_, arg)| self.reads(**arg, local))
        {
            let repeats = node.op == Op::While
                || index == 1
                    && node.op.binds().is_some()
                    && !matches!(node.op, Op::Let(_))
                    && (self.most(node.args[0]) > 1 || matches!(node.op, Op::Flood(_)));
            count += if repeats {
                2
            } else {
                self.readings(arg, local)
            };
            if count > 1 {
                return 2;
            }
        }
        count.max(u32::from(node.args.is_empty()))
    }

    /// Whether evaluating it costs no more than reading a local would, or will not once it is a table.
    fn is_cheap(&self, id: Id) -> bool {
        let node = self.node(id);
        match node.op {
            Op::Int(_) | Op::Bool(_) | Op::Numbers(_) | Op::Local(_) | Op::Turn(_) => true,
            Op::Plane(_, _) => {
                self.as_int(node.args[0]).is_some()
                    && node.op
                        != Op::Plane(gdc_ir::Plane::Holding, self.schema().board.default_type)
            }
            Op::Arith(Arith::Add) if self.as_int(node.args[1]).is_some() => {
                self.is_cheap(node.args[0])
            }
            Op::Row(_) => self.node(node.args[0]).args.is_empty(),
            _ => self.is_static(id) && self.facts(id).reads_board && self.size(id) <= MAX_COPIED,
        }
    }

    pub(super) fn fold_let(&mut self, local: Local, value: Id, body: Id) -> Option<Id> {
        let inner = self.footprint(body);
        if inner.assigns(local) {
            return None;
        } else if !inner.free.contains(local) || *self.op(value) == Op::Local(local) {
            return self.is_idle(value).then_some(body);
        } else if *self.op(body) == Op::Local(local) {
            return Some(value);
        } else if inner.needs_ambient(local) {
            return None;
        } else if *self.op(value) == Op::ListOf
            && self.most(value) <= MAX_SCALARS
            && !self.is_static(value)
        {
            return Some(self.bind_each(local, &self.args(value), &[], body));
        } else if let Some(split) = self.split_on_one_item(local, value, body) {
            return Some(split);
        }
        // A table can be looked up by a local, but not by what that was bound to.
        let mut is_table = |id| {
            if self.facts(id).reads_board {
                self.is_static(id).then_some(true)
            } else {
                Some(false)
            }
        };
        let is_worth = (self.is_cheap(value) || self.readings(body, local) == 1)
            && (self.is_static(value) && !matches!(self.op(value), Op::Clamp(_))
                || !self.facts(body).reads_board
                || !self.has_reader(body, local, &mut is_table));
        (is_worth && self.is_steady_in(value, body)).then(|| self.substitute(body, local, value))
    }

    /// Binds the numbers of a short list one by one, so that no list is made.
    fn bind_each(&mut self, local: Local, numbers: &[Id], names: &[Id], body: Id) -> Id {
        let Some((&first, rest)) = numbers.split_first() else {
            let list = self.make(Op::ListOf, local.ty, names);
            return self.substitute(body, local, list);
        };
        self.bind(first, |graph, name| {
            graph.bind_each(local, rest, &[names, &[name]].concat(), body)
        })
    }

    /// What a filter leaves of one item is that item or nothing. If nothing comes of nothing, the rest knows which.
    fn split_on_one_item(&mut self, local: Local, value: Id, body: Id) -> Option<Id> {
        let &Op::Filter(item) = self.op(value) else {
            return None;
        };
        let (items, test) = (self.arg(value, 0), self.arg(value, 1));
        if self.most(items) > 1 || !self.is_static(items) || !self.is_steady_in(items, body) {
            return None;
        }
        let empty = self.nothing(local.ty);
        let without = Some(self.substitute(body, local, empty))
            .filter(|&without| self.is_nothing(without))?;
        let passes = self.make(Op::Exists(item), gdc_ir::Type::Bool, &[items, test]);
        let with = self.substitute(body, local, items);
        Some(self.choose(passes, with, without))
    }
}
