//! Looking ahead, and taking back what that changed.

use std::mem::offset_of;

use cranelift_codegen::ir::types::I8;
use gdc_ir::{Local, Op, Parts};
use gdc_runtime::state::{State, Turn};

use super::assembler::Values;
use super::control::{Goal, Translator};
use super::memory::{Memory, Region, in_state};
use super::value::Value;
use crate::Machine;
use crate::graph::Id;
use crate::machine::{notes_ends, offsets};

impl<'t> Translator<'t> {
    /// For a supposition or an attempt.
    pub(super) fn suppose(&self, id: Id, goal: Goal<'t>) -> Values<'t> {
        let (asm, body) = (self.asm, self.graph.arg(id, 0));
        let footprint = self.graph.footprint(body);
        let set = footprint
            .sets
            .indices()
            .take_while(|&index| index < Local::AMBIENT);
        let mut saved: Vec<(Memory, Value)> = set
            .map(|index| (self.slot(index), self.slot(index).word()))
            .collect();
        let turn = asm.field(Region::Turn, offset_of!(Machine, state.turn));
        let mut fields = Vec::new();
        let copy = (!self.stores_only(body, &mut fields)).then(|| asm.room(size_of::<Turn>()));
        match copy {
            Some(copy) => copy.copy_from(turn, size_of::<Turn>()),
            None => saved.extend(
                fields
                    .into_iter()
                    .map(|at| asm.field(Region::Turn, at))
                    .map(|field| (field, field.int())),
            ),
        }
        let log = asm.field(Region::Other, in_state(State::OFFSETS.log));
        let is_logged = footprint
            .writes
            .intersects(Parts::POSITION - Parts::TURN - Parts::MOVER);
        let logged = is_logged.then(|| {
            let (checkpoints, is_tracing) = (asm.checkpoints().int(), asm.is_tracing().get(I8));
            asm.checkpoints().set(checkpoints + 1);
            asm.is_tracing().set(asm.constant(I8, 0));
            saved.extend(notes_ends(self.graph.schema()).then(|| (asm.ends(), asm.ends().word())));
            (log.length(), checkpoints, is_tracing)
        });
        let take_back = || {
            if let Some((length, ..)) = logged {
                let undo =
                    || _ = asm.rust([length], |m, [length]| m.state.undo_to(length as usize));
                asm.when(log.length().differs(length), undo);
            }
            copy.into_iter()
                .for_each(|copy| turn.copy_from(copy, size_of::<Turn>()));
            saved.iter().for_each(|&(memory, value)| memory.set(value));
        };
        let close = || {
            if let Some((_, checkpoints, is_tracing)) = logged {
                asm.checkpoints().set(checkpoints);
                asm.is_tracing().set(is_tracing);
            }
        };
        if *self.graph.op(id) == Op::Suppose {
            return self.finally(
                goal,
                |goal| self.translate(body, goal),
                || {
                    take_back();
                    close();
                },
            );
        }
        let holds = self.int(body);
        asm.when(holds.equals(0), take_back);
        // Only an outer checkpoint has any use for the log.
        if let Some((length, checkpoints, _)) = logged {
            log.cut(checkpoints.pick(log.length(), length));
        }
        close();
        self.give(goal, holds)
    }

    /// Whether all that a node leaves changed in the position is some numbers of the turn, whose offsets it adds.
    fn stores_only(&self, id: Id, fields: &mut Vec<usize>) -> bool {
        let node = self.graph.node(id);
        let field = match node.op {
            _ if !self.graph.footprint(id).writes.intersects(Parts::POSITION) => return true,
            Op::StoreTurn(field) if let Some(offset) = offsets::of_field(field) => Some(offset),
            Op::StorePlayer(standing) => Some(offsets::of_players(standing)),
            Op::Seq | Op::Do | Op::Let(_) | Op::If | Op::Switch | Op::All | Op::Any | Op::Not => {
                None
            }
            _ => return false,
        };
        fields.extend(field.filter(|field| !fields.contains(field)));
        node.args.iter().all(|&arg| self.stores_only(arg, fields))
    }
}
