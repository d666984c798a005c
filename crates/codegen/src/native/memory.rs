//! The machine's memory, as native code sees it.

use std::mem::{ManuallyDrop, offset_of};

use cranelift_codegen::ir::types::{I8X16, I32, I64};
use cranelift_codegen::ir::{
    AliasRegionData, InstBuilder, MemFlagsData, StackSlotData, StackSlotKind, Type,
};
use gdc_runtime::Action;
use gdc_runtime::state::State;

use super::assembler::Assembler;
use super::value::Value;
use crate::machine::Link;
use crate::{Machine, Move};

/// Where a vector has its three words. Rust does not promise an order, so one is looked at.
#[derive(Clone, Copy)]
pub(super) struct VectorLayout {
    pointer: usize,
    length: usize,
    capacity: usize,
}

impl VectorLayout {
    pub(super) fn found() -> Option<Self> {
        fn of<T>(item: T) -> Option<[usize; 3]> {
            let mut vector = ManuallyDrop::new(Vec::with_capacity(4));
            vector.push(item);
            // SAFETY: a vector is documented to be a pointer, a capacity and a length.
            let words: [usize; 3] = unsafe { std::mem::transmute_copy(&vector) };
            let wanted = [vector.as_ptr().addr(), vector.len(), vector.capacity()];
            drop(ManuallyDrop::into_inner(vector));
            let [pointer, length, capacity] =
                wanted.map(|wanted| words.iter().position(|&word| word == wanted));
            Some([8 * pointer?, 8 * length?, 8 * capacity?])
        }
        let found @ [pointer, length, capacity] = of(0i32)?;
        let others = [
            of(0u64),
            of(Move::BLANK),
            of(Link::NONE),
            of(Action::StorePosition),
            of(Vec::<i32>::new()),
        ];
        others
            .iter()
            .all(|other| *other == Some(found))
            .then_some(Self {
                pointer,
                length,
                capacity,
            })
    }
}

/// Parts of memory that do not overlap, so that a write to one leaves what was read from another good.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Region {
    /// What never changes.
    Fixed,
    Turn,
    Frame,
    Meter,
    Random,
    /// The words of the machine's own vectors.
    Stacks,
    Tops,
    Planes,
    Registers,
    Numbers,
    Moves,
    Actions,
    /// The function's own.
    Room,
    Other,
}

#[derive(Clone, Copy)]
pub(super) struct Memory<'t> {
    base: Value<'t>,
    offset: usize,
    region: Region,
}

impl<'t> Value<'t> {
    /// What is at this address.
    pub(super) fn memory(self, region: Region) -> Memory<'t> {
        Memory {
            base: self,
            offset: 0,
            region,
        }
    }
}

impl<'t> Memory<'t> {
    pub(super) fn at(self, offset: usize) -> Self {
        Self {
            offset: self.offset + offset,
            ..self
        }
    }

    /// The index is not below 0.
    pub(super) fn index(self, index: Value<'t>, size: usize) -> Self {
        Self {
            base: self.base + index.wide() * size,
            ..self
        }
    }

    pub(super) fn address(self) -> Value<'t> {
        self.base + self.offset
    }

    fn flags(self) -> MemFlagsData {
        let flags = MemFlagsData::new().with_notrap();
        if self.region == Region::Fixed {
            return flags.with_readonly();
        }
        let region = AliasRegionData {
            user_id: self.region as u32,
            description: "".into(),
        };
        flags.with_alias_region(Some(
            self.base
                .asm
                .builder()
                .func
                .dfg
                .alias_regions
                .insert(region),
        ))
    }

    pub(super) fn get(self, ty: Type) -> Value<'t> {
        let flags = self.flags();
        self.base
            .asm
            .make(|ins| ins.load(ty, flags, self.base.raw, self.offset as i32))
    }

    pub(super) fn int(self) -> Value<'t> {
        self.get(I32)
    }

    pub(super) fn word(self) -> Value<'t> {
        self.get(I64)
    }

    pub(super) fn set(self, value: Value<'t>) {
        let flags = self.flags();
        self.base
            .asm
            .builder()
            .ins()
            .store(flags, value.raw, self.base.raw, self.offset as i32);
    }

    pub(super) fn flip(self, bits: Value<'t>) {
        self.set(self.word() ^ bits);
    }

    /// The size is a multiple of 4.
    pub(super) fn copy_from(self, source: Self, size: usize) {
        let mut done = 0;
        for ty in [I8X16, I64, I32] {
            while size - done >= ty.bytes() as usize {
                self.at(done).set(source.at(done).get(ty));
                done += ty.bytes() as usize;
            }
        }
    }

    /// For a vector: the address of its items.
    pub(super) fn items(self, region: Region) -> Self {
        self.at(self.base.asm.vectors.pointer).word().memory(region)
    }

    /// For a vector: to a length that it has had.
    pub(super) fn cut(self, length: Value<'t>) {
        self.at(length.asm.vectors.length).set(length.wide());
    }

    /// For a vector. None is long enough to need more than an `I32`.
    pub(super) fn length(self) -> Value<'t> {
        self.at(self.base.asm.vectors.length).word().int()
    }
}

/// One of the machine's vectors.
#[derive(Clone, Copy)]
pub(super) struct Stack<'t> {
    vector: Memory<'t>,
    size: usize,
    region: Region,
    grow: fn(&mut Machine),
}

impl<'t> Stack<'t> {
    pub(super) fn length(self) -> Value<'t> {
        self.vector.length()
    }

    /// To a length that it has had.
    pub(super) fn cut(self, length: Value<'t>) {
        self.vector.cut(length);
    }

    pub(super) fn item(self, index: Value<'t>) -> Memory<'t> {
        self.vector.items(self.region).index(index, self.size)
    }

    /// Adds an item that is still to be written, and gives its index.
    pub(super) fn add(self) -> Value<'t> {
        let (asm, length, grow) = (self.vector.base.asm, self.length(), self.grow);
        let is_full = length.equals(self.vector.at(asm.vectors.capacity).int());
        asm.rarely(is_full, || _ = asm.rust([], move |m, []| grow(m)));
        self.cut(length + 1);
        length
    }

    pub(super) fn push(self) -> Memory<'t> {
        self.item(self.add())
    }
}

macro_rules! stacks {
    ($($name:ident: $($field:ident).+, $item:ty, $region:ident;)*) => {$(
        pub(super) fn $name(&'t self) -> Stack<'t> {
            let vector = self.field(Region::Stacks, offset_of!(Machine, $($field).+));
            Stack { vector, size: size_of::<$item>(), region: Region::$region, grow: |m| m.$($field).+.reserve(1) }
        }
    )*};
}

/// The offset of a part of the machine's state.
pub(super) const fn in_state(offset: usize) -> usize {
    offset_of!(Machine, state) + offset
}

impl<'t> Assembler<'t> {
    stacks! {
        numbers: numbers, i32, Numbers;
        held: held, Move, Moves;
        listed: listing.moves, Move, Moves;
        links: listing.links, Link, Other;
        actions: listing.actions, Action, Actions;
        recording: recording, Action, Actions;
    }

    pub(super) fn field(&'t self, region: Region, offset: usize) -> Memory<'t> {
        self.machine().memory(region).at(offset)
    }

    /// The items of a vector of the state that never grows.
    pub(super) fn array(&'t self, region: Region, offset: usize) -> Memory<'t> {
        self.field(Region::Fixed, in_state(offset)).items(region)
    }

    /// Not 0 while writes are being logged.
    pub(super) fn checkpoints(&'t self) -> Memory<'t> {
        self.field(Region::Other, in_state(State::OFFSETS.checkpoints))
    }

    /// A word.
    pub(super) fn ends(&'t self) -> Memory<'t> {
        self.field(Region::Other, offset_of!(Machine, ends))
    }

    /// A byte.
    pub(super) fn is_tracing(&'t self) -> Memory<'t> {
        self.field(Region::Other, offset_of!(Machine, is_tracing))
    }

    pub(super) fn room(&'t self, size: usize) -> Memory<'t> {
        let slot = self.builder().create_sized_stack_slot(StackSlotData::new(
            StackSlotKind::ExplicitSlot,
            size as u32,
            3,
        ));
        self.make(|ins| ins.stack_addr(I64, slot, 0))
            .memory(Region::Room)
    }
}
