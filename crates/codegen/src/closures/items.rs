//! Looping over a sequence, without making a list of it where it is a table, a range or a set of bits.

use std::ops::ControlFlow::{self, Break, Continue};
use std::sync::Arc;

use gdc_ir::schema::bits;
use gdc_ir::{Local, Op, Origin, Type};

use super::Compiler;
use super::operands::{Int, List, Operand};
use super::sets::{Set, WIDE, WIDEST};
use crate::Machine;
use crate::graph::Id;

pub(super) struct Items {
    source: Source,
    origin: Option<Origin>,
}

enum Source {
    /// A row of a table, or a slice of one.
    Row(Arc<[Box<[i32]>]>, Int, Option<Box<[Int; 2]>>),
    Range(Int, Int),
    Word(Set<1>),
    /// With how many of the words can have members.
    Words(Box<Set<WIDEST>>, usize),
    Numbers(List),
    Moves(List),
}

#[inline(always)]
pub(super) fn row(rows: &[Box<[i32]>], key: i32) -> &[i32] {
    rows.get(key as usize).map_or(&[], |row| row)
}

/// Where the part of a list from `first` begins and ends, if it has `count` items at most.
#[inline(always)]
pub(super) fn window(length: usize, first: i32, count: i32) -> std::ops::Range<usize> {
    let start = length.min(first.max(0) as usize);
    start..length.min(start + count.max(0) as usize)
}

impl Items {
    /// Shows `visit` each item until it breaks, and tells whether it did. What that adds to the stack of numbers stays.
    #[inline(always)]
    pub(super) fn visit(
        &self,
        m: &mut Machine,
        mut visit: impl FnMut(&mut Machine, i32) -> ControlFlow<()>,
    ) -> bool {
        match &self.source {
            Source::Row(rows, key, part) => {
                let mut row = row(rows, key.get(m));
                if let Some([first, count]) = part.as_deref() {
                    row = &row[window(row.len(), first.get(m), count.get(m))];
                }
                m.spend_on_list(row.len(), self.origin)
                    && row.iter().try_for_each(|&item| visit(m, item)).is_break()
            }
            Source::Word(set) => {
                let [word] = set.get(m);
                bits(word).try_for_each(|item| visit(m, item)).is_break()
            }
            Source::Range(first, last) => {
                let (first, last) = (first.get(m), last.get(m));
                let length = m.length_of_range(first, last, self.origin) as i32;
                (0..length)
                    .try_for_each(|index| visit(m, first + index))
                    .is_break()
            }
            _ => self.visit_slowly(m, &mut visit),
        }
    }

    #[inline(always)]
    fn visit_slowly(
        &self,
        m: &mut Machine,
        visit: &mut impl FnMut(&mut Machine, i32) -> ControlFlow<()>,
    ) -> bool {
        match &self.source {
            Source::Words(set, width) => {
                let words = set.get(m);
                (0..)
                    .step_by(64)
                    .zip(&words[..*width])
                    .any(|(base, &word)| {
                        bits(word)
                            .try_for_each(|bit| visit(m, base + bit))
                            .is_break()
                    })
            }
            Source::Numbers(list) | Source::Moves(list) => {
                let (mark, span) = (m.numbers.len(), list.get(m));
                let (top, are_moves) = (m.numbers.len(), matches!(self.source, Source::Moves(_)));
                let is_broken = m.spend_on_list(span.len(), self.origin)
                    && span.range().any(|at| {
                        visit(m, if are_moves { at as i32 } else { m.numbers[at] }).is_break()
                    });
                if m.numbers.len() == top {
                    m.numbers.truncate(mark)
                } else {
                    drop(m.numbers.drain(mark..top))
                }
                is_broken
            }
            _ => false,
        }
    }
}

/// Items, and the slot that each is put in.
pub(super) struct Loop {
    items: Items,
    slot: u8,
    toll: usize,
}

impl Loop {
    /// Runs `body` for each item until it gives true, and tells whether it did.
    #[inline(always)]
    pub(super) fn any(
        &self,
        m: &mut Machine,
        mut body: impl FnMut(&mut Machine, i32) -> bool,
    ) -> bool {
        // Working out the items may set the local, and that must last.
        let (mut outer, mut found) = (None, false);
        self.items.visit(
            m,
            #[inline(always)]
            |m, item| {
                outer.get_or_insert(m.frame[usize::from(self.slot)]);
                m.set_slot(self.slot, item);
                if self.toll != 0 && !m.spend(self.toll, self.items.origin) {
                    return Break(());
                }
                found = body(m, item);
                if found { Break(()) } else { Continue(()) }
            },
        );
        if let Some(outer) = outer {
            m.frame[usize::from(self.slot)] = outer;
        }
        found
    }

    #[inline(always)]
    pub(super) fn each(&self, m: &mut Machine, mut body: impl FnMut(&mut Machine, i32)) {
        self.any(
            m,
            #[inline(always)]
            |m, item| {
                body(m, item);
                false
            },
        );
    }
}

impl Compiler<'_> {
    /// `origin` is that of the loop.
    pub(super) fn items(&mut self, id: Id, origin: Option<Origin>) -> Items {
        let (graph, node) = (self.graph, self.graph.node(id));
        let source = match (&node.op, node.args.first().map(|&first| graph.node(first))) {
            (Op::Numbers(numbers), _) => {
                Source::Row(Arc::new([numbers[..].into()]), Int::constant(0), None)
            }
            (Op::Row(rows), _) => Source::Row(Arc::clone(rows), self.int(node.args[0]), None),
            (
                Op::Slice,
                Some(gdc_ir::Node {
                    op: Op::Row(rows),
                    args,
                    ..
                }),
            ) => {
                let key = self.int(args[0]);
                Source::Row(
                    Arc::clone(rows),
                    key,
                    Some(Box::new([self.int(node.args[1]), self.int(node.args[2])])),
                )
            }
            (Op::Range, _) => Source::Range(self.int(node.args[0]), self.int(node.args[1])),
            _ => match self.width(id) {
                Some(1) => Source::Word(self.set(id)),
                Some(2) => Source::Words(Box::new(self.set::<2>(id).widened()), 2),
                Some(WIDE) => Source::Words(Box::new(self.set::<WIDE>(id).widened()), WIDE),
                Some(width) => Source::Words(Box::new(self.set(id)), width),
                None if node.ty == Type::Listing => Source::Moves(self.list(id)),
                None => Source::Numbers(self.list(id)),
            },
        };
        Items { source, origin }
    }

    /// The loop of a node that binds a local to each item of its first argument, and its second argument.
    pub(super) fn looping<T: Operand>(&mut self, id: Id, local: Local) -> (Loop, T) {
        let items = self.items(self.graph.arg(id, 0), self.origin(id));
        let body = self.graph.arg(id, 1);
        let (home, body) = self.binding(local, body, |compiler| T::compile(compiler, body));
        (
            Loop {
                items,
                slot: home.slot(),
                toll: self.graph.toll(id),
            },
            body,
        )
    }
}

impl Compiler<'_> {
    /// Those of a node that has no form as bits of its own.
    pub(super) fn items_of_list(&mut self, id: Id) -> Items {
        match self.graph.ty(id) {
            Type::Set => Items {
                source: Source::Numbers(self.listed_numbers(id)),
                origin: self.origin(id),
            },
            _ => self.items(id, self.origin(id)),
        }
    }
}
