//! What a closure holds for each of its arguments.

use std::sync::Arc;

use gdc_ir::{Local, Standing, TurnField};

use super::{Code, Compiler, Unit, code};
use crate::Machine;
use crate::graph::{Id, Interval};
use crate::machine::{Span, offsets};

pub(super) trait Operand: Default + Send + Sync + 'static {
    type Value: Copy + PartialEq + 'static;

    /// What a rule that has failed gives.
    const NONE: Self::Value;

    fn compile(compiler: &mut Compiler, id: Id) -> Self;

    fn coded(code: Code<Self::Value>) -> Self;

    fn get(&self, m: &mut Machine) -> Self::Value;
}

pub(super) trait Called {
    fn called(unit: Arc<Unit>) -> Self;
}

impl Called for Int {
    fn called(unit: Arc<Unit>) -> Self {
        Self::new(move |m| unit.run(m))
    }
}

impl Called for Test {
    fn called(unit: Arc<Unit>) -> Self {
        Self::coded(code(move |m| unit.run(m)))
    }
}

impl Called for Body {
    fn called(unit: Arc<Unit>) -> Self {
        Self::new(move |m| _ = unit.run(m))
    }
}

/// Where a machine has an `i32` or a `u32`, in bytes.
#[derive(Clone, Copy)]
pub(super) struct Address(u32);

impl Address {
    const ZERO: Self = Self::of_slot(Local::AMBIENT as u8);

    pub(super) const fn of_slot(slot: u8) -> Self {
        Self(offsets::of_slot(slot) as u32)
    }

    pub(super) fn of_field(field: TurnField) -> Option<Self> {
        offsets::of_field(field).map(|offset| Self(offset as u32))
    }

    pub(super) fn of_players(standing: Standing) -> Self {
        Self(offsets::of_players(standing) as u32)
    }

    // Most operands are read through these two. A `match` on where the number is costs a jump that is hard to predict.

    #[inline(always)]
    pub(super) fn read(self, m: &Machine) -> i32 {
        // SAFETY: only the functions above make an address, each of four aligned bytes of an integer in any machine.
        unsafe {
            std::ptr::from_ref(m)
                .byte_add(self.0 as usize)
                .cast::<i32>()
                .read()
        }
    }

    #[inline(always)]
    pub(super) fn write(self, m: &mut Machine, number: i32) {
        // SAFETY: as for reading, and any bits are a valid integer.
        unsafe {
            std::ptr::from_mut(m)
                .byte_add(self.0 as usize)
                .cast::<i32>()
                .write(number)
        }
    }
}

/// A constant, plus what a closure gives or else what is at an address.
pub(crate) struct Int {
    code: Option<Code<i32>>,
    address: Address,
    plus: i32,
}

impl Int {
    pub(super) fn constant(number: i32) -> Self {
        Self::at(Address::ZERO).plus(number)
    }

    pub(super) fn at(address: Address) -> Self {
        Self {
            code: None,
            address,
            plus: 0,
        }
    }

    pub(super) fn new(run: impl Fn(&mut Machine<'_>) -> i32 + Send + Sync + 'static) -> Self {
        Self::coded(code(run))
    }

    pub(super) fn plus(self, number: i32) -> Self {
        Self {
            plus: self.plus.wrapping_add(number),
            ..self
        }
    }

    pub(super) fn within(self, range: Interval) -> Test {
        match range.count() {
            0 => Test::new(move |m| {
                self.get(m);
                false
            }),
            count => Test {
                value: self.plus(range.least.wrapping_neg()),
                greatest: (count - 1) as u32,
            },
        }
    }
}

impl Default for Int {
    fn default() -> Self {
        Self::constant(0)
    }
}

impl Operand for Int {
    type Value = i32;
    const NONE: i32 = -1;

    fn compile(compiler: &mut Compiler, id: Id) -> Self {
        compiler.int(id)
    }

    fn coded(code: Code<i32>) -> Self {
        Self {
            code: Some(code),
            ..Self::default()
        }
    }

    #[inline(always)]
    fn get(&self, m: &mut Machine) -> i32 {
        match &self.code {
            Some(code) => code(m),
            None => self.address.read(m),
        }
        .wrapping_add(self.plus)
    }
}

/// Whether a number, without its sign, is at most so great. Any comparison with a constant is one of these.
#[derive(Default)]
pub(super) struct Test {
    value: Int,
    greatest: u32,
}

impl Test {
    pub(super) fn new(run: impl Fn(&mut Machine<'_>) -> bool + Send + Sync + 'static) -> Self {
        Self::coded(code(move |m| run(m).into()))
    }

    pub(super) fn negated(self) -> Self {
        match self.greatest.checked_add(1) {
            Some(count) => Self {
                value: self.value.plus((count as i32).wrapping_neg()),
                greatest: !count,
            },
            None => Self::new(move |m| !self.holds(m)),
        }
    }

    #[inline(always)]
    pub(super) fn holds(&self, m: &mut Machine) -> bool {
        self.value.get(m) as u32 <= self.greatest
    }

    pub(super) fn into_code(self) -> Code<i32> {
        code(move |m| self.get(m))
    }
}

impl Operand for Test {
    /// 1 or 0.
    type Value = i32;
    const NONE: i32 = 0;

    fn compile(compiler: &mut Compiler, id: Id) -> Self {
        compiler.test(id)
    }

    fn coded(code: Code<i32>) -> Self {
        Self {
            value: Int::coded(code).plus(-1),
            greatest: 0,
        }
    }

    #[inline(always)]
    fn get(&self, m: &mut Machine) -> i32 {
        self.holds(m).into()
    }
}

/// Moves or an effect, if some tests all hold.
pub(crate) struct Body {
    pub(super) guards: Box<[Test]>,
    pub(super) code: Code<()>,
}

impl Body {
    pub(super) fn new(run: impl Fn(&mut Machine<'_>) + Send + Sync + 'static) -> Self {
        Self::coded(code(run))
    }

    #[inline(always)]
    pub(crate) fn run(&self, m: &mut Machine) {
        if self.guards.iter().all(|guard| guard.holds(m)) {
            (self.code)(m);
        }
    }
}

impl Default for Body {
    fn default() -> Self {
        Self::new(|_| ())
    }
}

impl Operand for Body {
    type Value = ();
    const NONE: () = ();

    fn compile(compiler: &mut Compiler, id: Id) -> Self {
        compiler.body(id)
    }

    fn coded(code: Code<()>) -> Self {
        Self {
            guards: Box::default(),
            code,
        }
    }

    #[inline(always)]
    fn get(&self, m: &mut Machine) {
        self.run(m);
    }
}

/// Numbers on the machine's stack, moves that it holds, or actions of its listing, as the node's type says.
///
/// Making a list may leave more on the stack than the list. Whoever makes something else of it cuts the stack back.
pub(super) struct List(Code<Span>);

impl List {
    pub(super) fn new(run: impl Fn(&mut Machine<'_>) -> Span + Send + Sync + 'static) -> Self {
        Self(code(run))
    }

    /// The numbers that `push` adds to the stack.
    pub(super) fn pushed(push: impl Fn(&mut Machine<'_>) + Send + Sync + 'static) -> Self {
        Self::new(move |m| {
            let start = m.numbers.len();
            push(m);
            Span::new(start, m.numbers.len())
        })
    }

    /// Puts its numbers on top of the stack, and nothing else.
    #[inline(always)]
    pub(super) fn append(&self, m: &mut Machine) -> Span {
        let (start, mut span) = (m.numbers.len(), self.get(m));
        if !m.spend_on_list(span.len(), None) {
            span.end = span.start;
        }
        if (span.start as usize) < start {
            m.numbers.truncate(start);
            m.numbers.extend_from_within(span.range());
        } else if span.start as usize > start {
            m.numbers.copy_within(span.range(), start);
        }
        m.numbers.truncate(start + span.len());
        Span::new(start, start + span.len())
    }

    /// What `read` makes of its numbers.
    #[inline(always)]
    pub(super) fn with<T>(&self, m: &mut Machine, read: impl FnOnce(&mut Machine, Span) -> T) -> T {
        let (mark, span) = (m.numbers.len(), self.get(m));
        let value = read(m, span);
        m.numbers.truncate(mark);
        value
    }
}

impl Default for List {
    fn default() -> Self {
        Self::new(|_| Self::NONE)
    }
}

impl Operand for List {
    type Value = Span;
    const NONE: Span = Span { start: 0, end: 0 };

    fn compile(compiler: &mut Compiler, id: Id) -> Self {
        compiler.list(id)
    }

    fn coded(code: Code<Span>) -> Self {
        Self(code)
    }

    #[inline(always)]
    fn get(&self, m: &mut Machine) -> Span {
        (self.0)(m)
    }
}
