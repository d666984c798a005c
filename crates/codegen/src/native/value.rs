//! Values of the function that is being written, with operators that write instructions.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{I32, I64};
use cranelift_codegen::ir::{self, InstBuilder, Type};
use cranelift_frontend::Variable;

use super::assembler::Assembler;

/// A number is an `I32`, an address or a word of a set an `I64`, and a comparison gives an `I8`.
#[derive(Clone, Copy)]
pub(super) struct Value<'t> {
    pub(super) asm: &'t Assembler<'t>,
    pub(super) raw: ir::Value,
}

/// A value, or a constant that takes the type of the value beside it.
pub(super) trait Operand<'t>: Copy {
    fn beside(self, other: Value<'t>) -> Value<'t>;
}

impl<'t> Operand<'t> for Value<'t> {
    fn beside(self, _: Self) -> Self {
        self
    }
}

macro_rules! constants {
    ($($ty:ty),*) => {$(
        impl<'t> Operand<'t> for $ty {
            fn beside(self, other: Value<'t>) -> Value<'t> {
                other.asm.constant(other.ty(), self as i64)
            }
        }
    )*};
}
constants!(i32, u32, u64, usize);

macro_rules! operators {
    ($($name:ident $method:ident $instruction:ident),*) => {$(
        impl<'t, T: Operand<'t>> std::ops::$name<T> for Value<'t> {
            type Output = Self;

            fn $method(self, other: T) -> Self {
                let other = other.beside(self);
                self.asm.make(|ins| ins.$instruction(self.raw, other.raw))
            }
        }
    )*};
}
operators!(Add add iadd, Sub sub isub, Mul mul imul, BitAnd bitand band, BitOr bitor bor, BitXor bitxor bxor);
// A shift takes its count modulo the width, and `>>` shifts zeros in.
operators!(Shl shl ishl, Shr shr ushr);

macro_rules! methods {
    ($($method:ident $instruction:ident),*) => {$(
        pub(super) fn $method(self, other: impl Operand<'t>) -> Self {
            let other = other.beside(self);
            self.asm.make(|ins| ins.$instruction(self.raw, other.raw))
        }
    )*};
}

macro_rules! comparisons {
    ($($method:ident $code:ident),*) => {$(
        pub(super) fn $method(self, other: impl Operand<'t>) -> Self {
            self.compare(IntCC::$code, other)
        }
    )*};
}

impl<'t> Value<'t> {
    methods!(min smin, max smax, unsigned_min umin, without band_not, high_product umulhi, quotient sdiv);
    comparisons!(equals Equal, differs NotEqual, less SignedLessThan, greater SignedGreaterThan, below UnsignedLessThan);

    pub(super) fn compare(self, code: IntCC, other: impl Operand<'t>) -> Self {
        let other = other.beside(self);
        self.asm.make(|ins| ins.icmp(code, self.raw, other.raw))
    }

    pub(super) fn ty(self) -> Type {
        self.asm.builder().func.dfg.value_type(self.raw)
    }

    /// `yes` if this is not 0.
    pub(super) fn pick(self, yes: Self, no: impl Operand<'t>) -> Self {
        let no = no.beside(yes);
        self.asm.make(|ins| ins.select(self.raw, yes.raw, no.raw))
    }

    /// Cut short, or with zeros in front.
    pub(super) fn to(self, ty: Type) -> Self {
        match self.ty().bits().cmp(&ty.bits()) {
            std::cmp::Ordering::Less => self.asm.make(|ins| ins.uextend(ty, self.raw)),
            std::cmp::Ordering::Equal => self,
            std::cmp::Ordering::Greater => self.asm.make(|ins| ins.ireduce(ty, self.raw)),
        }
    }

    pub(super) fn int(self) -> Self {
        self.to(I32)
    }

    pub(super) fn wide(self) -> Self {
        self.to(I64)
    }

    pub(super) fn signed(self) -> Self {
        if self.ty() == I32 {
            self
        } else {
            self.asm.make(|ins| ins.sextend(I32, self.raw))
        }
    }

    pub(super) fn count_bits(self) -> Self {
        self.asm.make(|ins| ins.popcnt(self.raw)).int()
    }

    pub(super) fn leading_zeros(self) -> Self {
        self.asm.make(|ins| ins.clz(self.raw))
    }

    pub(super) fn lowest_bit(self) -> Self {
        self.asm.make(|ins| ins.ctz(self.raw)).int()
    }
}

/// A value that can be set.
#[derive(Clone, Copy)]
pub(super) struct Var<'t>(&'t Assembler<'t>, Variable);

impl<'t> Var<'t> {
    pub(super) fn new(first: Value<'t>) -> Self {
        let ty = first.ty();
        let variable = Self(first.asm, first.asm.builder().declare_var(ty));
        variable.set(first);
        variable
    }

    pub(super) fn get(self) -> Value<'t> {
        Value {
            asm: self.0,
            raw: self.0.builder().use_var(self.1),
        }
    }

    pub(super) fn set(self, value: Value<'t>) {
        self.0.builder().def_var(self.1, value.raw);
    }
}
