//! Numbers and conditions.

use std::ops;
use std::sync::Arc;

use gdc_board::Absolute;

use super::{Bool, Int, Term, Typed};
use crate::{Arith, Comparison, Op, Table, Type, node};

impl From<i32> for Int {
    fn from(number: i32) -> Self {
        node!(Op::Int(number))
    }
}

impl From<Absolute> for Int {
    fn from(direction: Absolute) -> Self {
        node!(Op::Direction(direction))
    }
}

impl From<bool> for Bool {
    fn from(holds: bool) -> Self {
        node!(Op::Bool(holds))
    }
}

impl From<i32> for Term {
    fn from(number: i32) -> Self {
        Int::from(number).0
    }
}

impl From<bool> for Term {
    fn from(holds: bool) -> Self {
        Bool::from(holds).0
    }
}

impl Int {
    /// The number, if it is written out.
    pub fn literal(&self) -> Option<i32> {
        if let Op::Int(number) = *self.0.op() {
            Some(number)
        } else {
            None
        }
    }

    pub fn arith(&self, op: Arith, other: impl Into<Int>) -> Int {
        let other = other.into();
        match (op, self.literal(), other.literal()) {
            (_, Some(a), Some(b)) if op.apply(a, b).is_some() => {
                op.apply(a, b).unwrap_or_default().into()
            }
            (Arith::Add | Arith::Sub, _, Some(0)) => self.clone(),
            _ => node!(Op::Arith(op), self, other),
        }
    }

    pub fn min(&self, other: impl Into<Int>) -> Int {
        self.arith(Arith::Min, other)
    }

    pub fn max(&self, other: impl Into<Int>) -> Int {
        self.arith(Arith::Max, other)
    }

    fn compare(&self, comparison: Comparison, other: impl Into<Int>) -> Bool {
        let other = other.into();
        match self.literal().zip(other.literal()) {
            Some((a, b)) => comparison.holds(a, b).into(),
            None => node!(Op::Compare(comparison), self, other),
        }
    }

    pub fn is(&self, other: impl Into<Int>) -> Bool {
        self.compare(Comparison::Equal, other)
    }

    pub fn is_not(&self, other: impl Into<Int>) -> Bool {
        self.compare(Comparison::NotEqual, other)
    }

    pub fn below(&self, other: impl Into<Int>) -> Bool {
        self.compare(Comparison::Less, other)
    }

    pub fn at_most(&self, other: impl Into<Int>) -> Bool {
        self.compare(Comparison::AtMost, other)
    }

    pub fn above(&self, other: impl Into<Int>) -> Bool {
        self.compare(Comparison::Greater, other)
    }

    pub fn at_least(&self, other: impl Into<Int>) -> Bool {
        self.compare(Comparison::AtLeast, other)
    }

    /// Whether it is from `first` to `last`, both included.
    pub fn within(&self, first: impl Into<Int>, last: impl Into<Int>) -> Bool {
        self.bind(|number| number.at_least(first) & number.at_most(last))
    }

    /// The value that this key has among some, from key 0.
    pub fn look_up(
        &self,
        name: &str,
        values: impl IntoIterator<Item = i32>,
        otherwise: i32,
    ) -> Int {
        let table = Table {
            name: name.to_owned(),
            values: values.into_iter().collect(),
            otherwise,
        };
        match self.literal() {
            Some(key) => table.get(key).into(),
            None => node!(Op::Lookup(Arc::new(table)), self),
        }
    }

    /// The case with this index.
    pub fn switch<T: Typed>(&self, cases: impl IntoIterator<Item = T>, otherwise: T) -> T {
        if let Some(index) = self.literal() {
            return usize::try_from(index)
                .ok()
                .and_then(|index| cases.into_iter().nth(index))
                .unwrap_or(otherwise);
        }
        let cases = cases.into_iter().chain([otherwise]).map(Into::into);
        T::node(Op::Switch, [self.into()].into_iter().chain(cases).collect())
    }
}

macro_rules! arithmetic {
    ($($trait:ident $method:ident),*) => {$(
        impl<T: Into<Int>> ops::$trait<T> for &Int {
            type Output = Int;

            fn $method(self, other: T) -> Int {
                self.arith(Arith::$trait, other)
            }
        }

        impl<T: Into<Int>> ops::$trait<T> for Int {
            type Output = Int;

            fn $method(self, other: T) -> Int {
                self.arith(Arith::$trait, other)
            }
        }
    )*};
}

arithmetic!(Add add, Sub sub, Mul mul, Div div, Rem rem);

impl Bool {
    /// Whether it holds, if that is written out.
    pub fn literal(&self) -> Option<bool> {
        if let Op::Bool(holds) = *self.0.op() {
            Some(holds)
        } else {
            None
        }
    }

    pub fn choose<T: Typed>(&self, yes: T, no: T) -> T {
        // A rule that its author has switched off stays, so that they can be told why it gives no move.
        let is_switch = T::TYPE == Type::Moves && self.0.origin().is_some();
        match self.literal().filter(|_| !is_switch) {
            Some(true) => yes,
            Some(false) => no,
            None => node!(Op::If, self, yes.into(), no.into()),
        }
    }

    /// Like [`Self::choose`], for numbers.
    pub fn pick(&self, yes: impl Into<Int>, no: impl Into<Int>) -> Int {
        self.choose(yes.into(), no.into())
    }
}

/// Tests the conditions in order, until one fails.
pub fn all(conditions: impl IntoIterator<Item = Bool>) -> Bool {
    connect(Op::All, false, conditions)
}

/// Tests the conditions in order, until one holds.
pub fn any(conditions: impl IntoIterator<Item = Bool>) -> Bool {
    connect(Op::Any, true, conditions)
}

fn connect(op: Op, decisive: bool, conditions: impl IntoIterator<Item = Bool>) -> Bool {
    let mut parts: Vec<Term> = Vec::new();
    for condition in conditions {
        match condition.literal() {
            Some(holds) if holds != decisive => {}
            Some(_) => {
                parts.push(condition.0);
                break;
            }
            None if *condition.0.op() == op && condition.0.origin().is_none() => {
                parts.extend_from_slice(condition.0.args())
            }
            None => parts.push(condition.0),
        }
    }
    match parts.len() {
        0 => (!decisive).into(),
        1 => Bool(parts.swap_remove(0)),
        _ => Bool::node(op, parts),
    }
}

macro_rules! logic {
    ($($type:ty),*) => {$(
        /// The second is not tested if the first fails.
        impl<T: Into<Bool>> ops::BitAnd<T> for $type {
            type Output = Bool;

            fn bitand(self, other: T) -> Bool {
                all([Bool::clone(&self), other.into()])
            }
        }

        /// The second is not tested if the first holds.
        impl<T: Into<Bool>> ops::BitOr<T> for $type {
            type Output = Bool;

            fn bitor(self, other: T) -> Bool {
                any([Bool::clone(&self), other.into()])
            }
        }

        impl ops::Not for $type {
            type Output = Bool;

            fn not(self) -> Bool {
                self.literal().map_or_else(|| node!(Op::Not, self), |holds| (!holds).into())
            }
        }
    )*};
}

logic!(Bool, &Bool);
