//! Moving pieces from one pile to another, and turning dice, with no branch that cannot be predicted.

use std::mem::offset_of;

use cranelift_codegen::ir::Block;
use cranelift_codegen::ir::types::{I8, I16};
use gdc_ir::schema::Register;
use gdc_runtime::state::Slot;

use super::control::Translator;
use super::sites::Place;
use super::value::Value;

/// The bits of a slot's first word that hold its rotation.
const ROTATION: u64 = 0xFF << 24;

/// No pile that is moved in this way is larger, so that a sum fits.
const MAX_PILE: i32 = 1 << 30;

impl<'t> Translator<'t> {
    /// The owner of a kind of piece, as an `I8`.
    pub(super) fn owner_of(&self, what: Value<'t>) -> Value<'t> {
        let pieces = &self.graph.schema().pieces;
        self.table(pieces.as_ptr(), 0, || {
            pieces.iter().map(|piece| piece.owner as u8).collect()
        })
        .index(what, 1)
        .get(I8)
    }

    /// To a site that is empty or has the same kind, and that either keeps its own marks or takes those of the pieces.
    pub(super) fn move_pile(
        &self,
        [from, to]: [Place<'t>; 2],
        count: Value<'t>,
        keeps_marks: bool,
        otherwise: Block,
    ) {
        let (asm, [source, target]) = (self.asm, [from, to].map(|place| self.top(place)));
        let [old, pile] = [source.word(), target.word()];
        let [own_marks, marks] = [source, target].map(|top| top.at(offset_of!(Slot, state)));
        let what = old.to(I16);
        let is_new = pile.without(ROTATION).equals(0);
        let is_size = |size: Value<'t>| (size.int() - 1).below(MAX_PILE);
        let is_alike = pile.to(I16).equals(what) & is_size(pile >> 32);
        asm.require(
            from.index.differs(to.index)
                & what.differs(0)
                & is_size(old >> 32)
                & is_size(count)
                & (is_new | is_alike),
            otherwise,
        );

        let more = count.wide() << 32;
        let is_emptied = count.less((old >> 32).int()).equals(0);
        let carried = own_marks.word();
        let mut new =
            is_new.pick(pile | what.wide() | self.owner_of(what).wide() << 16, pile) + more;
        if !keeps_marks {
            new = new.without(ROTATION) | old & ROTATION;
            marks.set(carried);
        }
        target.set(new);
        source.set(is_emptied.pick(asm.word(0), old - more));
        own_marks.set(is_emptied.pick(asm.word(0), carried));
        self.flip_piece(to, new, Some(is_new));
        self.flip_piece(from, old, Some(is_emptied));
    }

    pub(super) fn turn_die(
        &self,
        die: Place<'t>,
        face: Value<'t>,
        register: Register,
        otherwise: Block,
    ) {
        let (asm, pieces, top) = (self.asm, &self.graph.schema().pieces, self.top(die));
        let most = pieces
            .iter()
            .map(|piece| piece.faces.len())
            .max()
            .unwrap_or(0)
            .min(i16::MAX as usize);
        let faces = || {
            pieces
                .iter()
                .flat_map(|piece| (0..most).map(|face| piece.faces.get(face).copied().unwrap_or(0)))
                .collect()
        };
        asm.require(
            face.below(most) & top.at(offset_of!(Slot, count)).int().greater(0),
            otherwise,
        );
        top.at(offset_of!(Slot, state)).set(face);
        let number = self
            .table(pieces.as_ptr(), 1, faces)
            .index(top.get(I16).int() * most + face, 4)
            .int();
        self.register(asm.int(register.0 as i32)).set(number);
    }
}
