//! Where locals are kept. Whatever binds one puts back what its slot held, so locals that are not needed at once share.

use gdc_ir::{Local, Type};
use smallvec::SmallVec;

use super::operands::{Body, Int, Operand};
use super::sets::{Set, WIDE, with_width};
use super::{Compiler, code};
use crate::Machine;
use crate::graph::Id;

/// A place in the frame, and what it holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Home {
    /// A number, a truth, a held move, or a span.
    Word(u8),
    /// A set, in so many words.
    Bits(u8, u8),
    /// The number of one of the machine's variables.
    Variable(u8),
}

impl Home {
    pub(super) fn slot(self) -> u8 {
        let (Self::Word(slot) | Self::Bits(slot, _) | Self::Variable(slot)) = self;
        slot
    }

    fn slots(self) -> std::ops::Range<usize> {
        let width = if let Self::Bits(_, width) = self {
            width
        } else {
            1
        };
        self.slot().into()..usize::from(self.slot()) + usize::from(width)
    }
}

impl Machine<'_> {
    #[inline(always)]
    pub(super) fn set_slot(&mut self, slot: u8, number: i32) {
        self.frame[usize::from(slot)] = u64::from(number as u32);
    }

    /// Runs `body`, and then puts back what a slot held.
    #[inline(always)]
    pub(super) fn keeping<T>(&mut self, slot: u8, body: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.frame[usize::from(slot)];
        let value = body(self);
        self.frame[usize::from(slot)] = outer;
        value
    }

    #[inline(always)]
    pub(super) fn words_at<const N: usize>(&mut self, slot: u8) -> &mut [u64; N] {
        self.frame[usize::from(slot).min(256 - N)..]
            .first_chunk_mut()
            .expect("the slot is low enough")
    }
}

impl Compiler<'_> {
    pub(super) fn home(&self, local: Local) -> Home {
        self.home_of(local.index)
    }

    fn home_of(&self, index: u32) -> Home {
        self.scope
            .iter()
            .rfind(|bound| bound.0 == index)
            .map_or(Home::Word(index as u8), |bound| bound.1)
    }

    /// Those of the lexical locals that a node reads or sets.
    pub(super) fn homes_of(&self, id: Id) -> SmallVec<[Home; 4]> {
        let footprint = self.graph.footprint(id);
        footprint
            .free
            .lexical()
            .iter()
            .chain(footprint.sets.lexical())
            .map(|&index| self.home_of(index))
            .collect()
    }

    /// Compiles the body of a binder, and tells where its local is.
    pub(super) fn binding<T: Default>(
        &mut self,
        local: Local,
        body: Id,
        compile: impl FnOnce(&mut Self) -> T,
    ) -> (Home, T) {
        if local.is_ambient() {
            return (self.home(local), compile(self));
        }
        let footprint = self.graph.footprint(body);
        let others = footprint
            .free
            .lexical()
            .iter()
            .chain(footprint.sets.lexical())
            .filter(|&&index| index != local.index);
        let first = others
            .map(|&index| self.home_of(index).slots().end)
            .fold(Local::AMBIENT as usize + 1, usize::max);
        let width = (local.ty == Type::Set)
            .then(|| Self::width_of(self.graph.bounds_of_local(local).range))
            .flatten();
        // The widest sets would soon fill the frame.
        let width = width.filter(|&width| width <= WIDE);
        let Ok(slot) = u8::try_from(first + width.unwrap_or(1) - 1).map(|_| first as u8) else {
            return (Home::Word(0), self.give_up());
        };
        let home = match width {
            Some(width) => Home::Bits(slot, width as u8),
            None if matches!(local.ty, Type::Set | Type::List) && footprint.assigns(local) => {
                Home::Variable(slot)
            }
            None => Home::Word(slot),
        };
        self.scope.push((local.index, home));
        let compiled = compile(self);
        self.scope.pop();
        (home, compiled)
    }

    /// `gives_list` if the value of the whole is on the stack of numbers, which must then not be cut back.
    pub(super) fn bind<T: Operand>(
        &mut self,
        local: Local,
        value: Id,
        body: Id,
        gives_list: bool,
    ) -> T {
        let (home, body) = self.binding(local, body, |compiler| T::compile(compiler, body));
        T::coded(match (home, local.ty) {
            (Home::Word(slot), Type::Int | Type::Bool | Type::Move) => {
                let value = self.scalar(value);
                code(move |m| {
                    let value = value.get(m);
                    m.keeping(slot, |m| {
                        m.set_slot(slot, value);
                        body.get(m)
                    })
                })
            }
            (Home::Word(slot), _) => {
                let value = self.list(value);
                code(move |m| {
                    let (mark, span) = (m.numbers.len(), value.get(m));
                    let result = m.keeping(slot, |m| {
                        m.frame[usize::from(slot)] = span.packed();
                        body.get(m)
                    });
                    if !gives_list {
                        m.numbers.truncate(mark);
                    }
                    result
                })
            }
            (Home::Bits(slot, width), _) => with_width!(width, N => {
                let value: Set<N> = self.set(value);
                code(move |m| {
                    let value = value.get(m);
                    let outer = std::mem::replace(m.words_at::<N>(slot), value);
                    let result = body.get(m);
                    *m.words_at::<N>(slot) = outer;
                    result
                })
            }),
            (Home::Variable(slot), _) => {
                let value = self.list(value);
                code(move |m| {
                    let start = value.append(m).start as usize;
                    let variable = m.open_variable(start);
                    let result = m.keeping(slot, |m| {
                        m.set_slot(slot, variable as i32);
                        body.get(m)
                    });
                    m.variables_in_use = variable;
                    result
                })
            }
        })
    }

    pub(super) fn set_local(&mut self, local: Local, value: Id) -> Body {
        match (self.home(local), local.ty) {
            (Home::Word(slot), Type::Int | Type::Bool) => {
                let value: Int = self.scalar(value);
                Body::new(move |m| {
                    let value = value.get(m);
                    m.set_slot(slot, value);
                })
            }
            (Home::Word(_), _) => self.give_up(),
            (Home::Bits(slot, width), _) => with_width!(width, N => {
                let value: Set<N> = self.set(value);
                Body::new(move |m| *m.words_at::<N>(slot) = value.get(m))
            }),
            (Home::Variable(slot), _) => {
                let value = self.list(value);
                Body::new(move |m| {
                    let start = value.append(m).start as usize;
                    m.assign(m.frame[usize::from(slot)] as usize, start);
                })
            }
        }
    }
}
