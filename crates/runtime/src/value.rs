//! What nodes evaluate to.

use std::sync::Arc;

use gdc_ir::schema::SiteSet;
use gdc_ir::{Kind, Type};

use crate::{Action, Move};

/// Cloning is cheap. The accessors panic on any other type, which a verified program never gives them.
#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    /// Of moves or an effect.
    None,
    Int(i32),
    Bool(bool),
    /// A list, or a set in ascending order.
    Numbers(Arc<[i32]>),
    Move(Arc<Move>),
    Listing(Arc<[Arc<Move>]>),
    Actions(Arc<[Action]>),
}

impl Value {
    /// What an ambient local holds until it is set.
    pub(crate) fn initial(ty: Type) -> Self {
        match ty {
            Type::Int => Self::Int(-1),
            Type::Bool => Self::Bool(false),
            Type::Set | Type::List => Self::list([]),
            Type::Move => Self::Move(Arc::new(Move::blank(Kind::Effect, 0))),
            Type::Listing => Self::Listing(Arc::default()),
            Type::Actions => Self::Actions(Arc::default()),
            Type::Moves | Type::Effect => Self::None,
        }
    }

    pub(crate) fn list(numbers: impl IntoIterator<Item = i32>) -> Self {
        Self::Numbers(numbers.into_iter().collect())
    }

    /// Numbers that a set cannot hold are left out.
    pub(crate) fn set(numbers: impl IntoIterator<Item = i32>) -> Self {
        Self::list(numbers.into_iter().collect::<SiteSet>().iter())
    }

    /// A set or a list, as the type says.
    pub(crate) fn collected(ty: Type, numbers: impl IntoIterator<Item = i32>) -> Self {
        if ty == Type::Set {
            Self::set(numbers)
        } else {
            Self::list(numbers)
        }
    }

    #[inline]
    pub fn int(&self) -> i32 {
        if let Self::Int(number) = self {
            *number
        } else {
            self.mismatch()
        }
    }

    #[inline]
    pub fn bool(&self) -> bool {
        if let Self::Bool(holds) = self {
            *holds
        } else {
            self.mismatch()
        }
    }

    /// A number, or a truth as 1 or 0.
    #[inline]
    pub fn scalar(&self) -> i32 {
        if let Self::Bool(holds) = *self {
            holds.into()
        } else {
            self.int()
        }
    }

    #[inline]
    pub fn numbers(&self) -> &[i32] {
        if let Self::Numbers(numbers) = self {
            numbers
        } else {
            self.mismatch()
        }
    }

    pub fn as_move(&self) -> &Move {
        if let Self::Move(listed) = self {
            listed
        } else {
            self.mismatch()
        }
    }

    pub fn actions(&self) -> &[Action] {
        if let Self::Actions(actions) = self {
            actions
        } else {
            self.mismatch()
        }
    }

    /// How many items a sequence has.
    #[inline]
    pub(crate) fn count(&self) -> usize {
        if let Self::Listing(moves) = self {
            moves.len()
        } else {
            self.numbers().len()
        }
    }

    #[inline]
    pub(crate) fn item(&self, index: usize) -> Option<Value> {
        match self {
            Self::Listing(moves) => moves.get(index).cloned().map(Self::Move),
            _ => self.numbers().get(index).copied().map(Self::Int),
        }
    }

    #[cold]
    fn mismatch(&self) -> ! {
        unreachable!("{self:?} is used as another type")
    }
}
