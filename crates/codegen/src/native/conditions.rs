//! The nodes that give a truth.

use cranelift_codegen::ir::Block;
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I8;
use gdc_ir::{Arith, Comparison, Op, Parts, TurnField, Type};
use gdc_runtime::primitives;

use super::assembler::Values;
use super::control::{Binding, Goal, Translator};
use super::sets::contains;
use super::value::Value;
use crate::graph::Id;

impl<'t> Translator<'t> {
    /// Whether some nodes take at most so many instructions together, and may be evaluated where they would not be.
    /// That is better than a branch which cannot be predicted.
    pub(super) fn is_quick(&self, ids: &[Id], most: u32) -> bool {
        ids.iter()
            .try_fold(most, |left, &id| self.afford(id, left))
            .is_some()
    }

    fn afford(&self, id: Id, left: u32) -> Option<u32> {
        let (graph, node) = (self.graph, self.graph.node(id));
        let first = || graph.op(node.args[0]);
        let is_direct = || self.width(node.args[0]).is_some() || matches!(first(), Op::Numbers(_));
        let price = match node.op {
            Op::Int(_) | Op::Bool(_) | Op::Numbers(_) => 0,
            Op::Local(local)
                if local.ty.item().is_none()
                    || matches!(self.binding(local), Binding::Items(_)) =>
            {
                0
            }
            Op::Turn(
                TurnField::AllPassed | TurnField::OriginOfTurn | TurnField::MoverOfLastTurn,
            ) => return None,
            Op::Arith(Arith::Div | Arith::Rem | Arith::Pow) => return None,
            Op::Arith(_)
            | Op::Compare(_)
            | Op::Turn(_)
            | Op::Not
            | Op::All
            | Op::Any
            | Op::Players(_) => 1,
            Op::Lookup(_)
            | Op::Clamp(_)
            | Op::Cell(..)
            | Op::Tally(_)
            | Op::Register(_)
            | Op::MoveFact(_) => 2,
            Op::If
                if node.ty != Type::List && (node.ty != Type::Set || self.width(id).is_some()) =>
            {
                1
            }
            Op::Row(_) => 2,
            Op::Plane(..) | Op::Join | Op::Intersect | Op::Subtract => {
                self.width(id)?.div_ceil(2) as u32
            }
            Op::Member if is_direct() && graph.range(node.args[0]).count() < 1 << 16 => 3,
            Op::Nth if graph.as_int(node.args[2]).is_some() && matches!(first(), Op::Row(_)) => 3,
            Op::Len if is_direct() || matches!(first(), Op::Row(_) | Op::Local(_)) => 1,
            _ => return None,
        };
        node.args
            .iter()
            .try_fold(left.checked_sub(price)?, |left, &arg| {
                self.afford(arg, left)
            })
    }

    pub(super) fn branch(&self, id: Id, blocks: [Block; 2]) {
        self.translate(id, Goal::Branch(blocks));
    }

    /// Goes on only if a condition holds.
    pub(super) fn require(&self, condition: impl FnOnce(Goal<'t>) -> Values<'t>, otherwise: Block) {
        let rest = self.asm.block();
        condition(Goal::Branch([rest, otherwise]));
        self.asm.enter(rest);
    }

    /// A quick condition, as an `I8` and without a branch.
    pub(super) fn truth(&self, id: Id) -> Value<'t> {
        let node = self.graph.node(id);
        let parts = || node.args.iter().map(|&part| self.truth(part));
        match node.op {
            Op::Not => self.truth(node.args[0]).equals(0),
            Op::All => parts()
                .reduce(|a, b| a & b)
                .unwrap_or_else(|| self.asm.constant(I8, 1)),
            Op::Any => parts()
                .reduce(|a, b| a | b)
                .unwrap_or_else(|| self.asm.constant(I8, 0)),
            _ => self
                .plain_truth(id)
                .unwrap_or_else(|| self.int(id).differs(0)),
        }
    }

    /// That of a node which needs no branch of its own.
    fn plain_truth(&self, id: Id) -> Option<Value<'t>> {
        let (graph, node) = (self.graph, self.graph.node(id));
        let args = &node.args[..];
        Some(match node.op {
            Op::Bool(holds) => self.asm.constant(I8, holds.into()),
            Op::Compare(comparison) => self.comparison(comparison, args[0], args[1]),
            Op::Member => {
                let range = graph.range(args[0]);
                match graph.op(args[0]) {
                    Op::Numbers(numbers) if (1..1 << 16).contains(&range.count()) => {
                        self.is_among(numbers, args[1], range)
                    }
                    Op::Row(_) if let Some(width) = self.width_of_range(range) => {
                        self.bit(args, width)
                    }
                    _ => self.bit(args, self.width(args[0])?),
                }
            }
            Op::Hidden(aspect, on) => {
                let layer = graph.schema().layout.layer(on);
                let numbers = [0, 1, 2].map(|index| self.int(args[index]));
                let is_hidden = self.asm.rust(numbers, move |m, [site, level, player]| {
                    primitives::is_hidden(
                        m.schema,
                        &m.state,
                        layer.place(site),
                        level,
                        player,
                        aspect,
                    )
                });
                is_hidden.differs(0)
            }
            _ => return None,
        })
    }

    fn bit(&self, args: &[Id], width: usize) -> Value<'t> {
        contains(
            &self.words(args[0], width),
            self.int(args[1]),
            self.graph.range(args[1]),
        )
    }

    fn comparison(&self, comparison: Comparison, a: Id, b: Id) -> Value<'t> {
        use IntCC::*;
        let graph = self.graph;
        let code = [
            Equal,
            NotEqual,
            SignedLessThan,
            SignedLessThanOrEqual,
            SignedGreaterThan,
            SignedGreaterThanOrEqual,
        ][comparison as usize];
        // Whether a set is empty needs no count.
        if matches!(
            (code, graph.op(a), graph.as_int(b)),
            (Equal | NotEqual, Op::Len, Some(0))
        ) && let Some(width) = self.width(graph.arg(a, 0))
        {
            let words = self.words(graph.arg(a, 0), width);
            return words[1..]
                .iter()
                .fold(words[0], |any, &word| any | word)
                .compare(code, 0);
        }
        self.int(a).compare(code, self.int(b))
    }

    pub(super) fn condition(&self, id: Id, goal: Goal<'t>) -> Values<'t> {
        let (asm, graph, node) = (self.asm, self.graph, self.graph.node(id));
        let args = &node.args[..];
        if matches!(node.op, Op::Local(_) | Op::Kernel(_)) {
            return self.give(goal, self.number(id));
        } else if let Some(truth) = self.plain_truth(id) {
            return self.give(goal, truth);
        }
        let Goal::Branch([yes, no]) = goal else {
            if self.is_quick(&[id], 24) {
                return self.give(goal, self.truth(id));
            }
            let (blocks, done) = ([asm.block(), asm.block()], asm.block());
            self.condition(id, Goal::Branch(blocks));
            for (block, number) in blocks.into_iter().zip([1, 0]) {
                asm.enter(block);
                asm.jump_with(done, &[asm.int(number)]);
            }
            return asm.land(done);
        };
        match node.op {
            Op::Not => self.branch(args[0], [no, yes]),
            Op::All | Op::Any => {
                // Only tests of the turn are easy to predict, so a few of any others are made as one.
                let is_joined = |id: Id| {
                    self.is_quick(&[id], 14) && !graph.footprint(id).reads.intersects(Parts::TURN)
                };
                for group in args
                    .chunk_by(|&a, &b| is_joined(a) && is_joined(b))
                    .flat_map(|run| run.chunks(3))
                {
                    let (rest, is_all) = (asm.block(), node.op == Op::All);
                    let blocks = if is_all { [rest, no] } else { [yes, rest] };
                    if group.len() == 1 && !is_joined(group[0]) {
                        self.branch(group[0], blocks);
                    } else {
                        let join = |a, &part| {
                            if is_all {
                                a & self.truth(part)
                            } else {
                                a | self.truth(part)
                            }
                        };
                        asm.branch(group[1..].iter().fold(self.truth(group[0]), join), blocks);
                    }
                    asm.enter(rest);
                }
                asm.jump(if node.op == Op::All { yes } else { no });
            }
            Op::Exists(_)
                if graph.is_search(id)
                    && let Some(width) = self.width(args[0]) =>
            {
                self.search(id, width, [yes, no])
            }
            Op::Exists(_) => self.each(id, goal, &|item, _, goal| {
                let (Goal::Branch([yes, _]), rest) = (goal, asm.block()) else {
                    return;
                };
                self.with_int(id, item, Goal::Branch([yes, rest]));
                asm.enter(rest);
            }),
            Op::Member => {
                let (items, mark) = self.items(args[0], id);
                return self.releasing(mark, goal, |goal| {
                    let (Goal::Branch([yes, no]), wanted) = (goal, self.int(args[1])) else {
                        return Values::new();
                    };
                    self.walk(args[0], &items, &|item, _| {
                        asm.require(item.differs(wanted), yes)
                    });
                    asm.jump(no);
                    Values::new()
                });
            }
            ref op => unreachable!("{op:?} gives no truth"),
        }
        Values::new()
    }
}
