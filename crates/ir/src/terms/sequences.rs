//! Sets, lists and listings of moves.

use super::{Body, Bool, Int, List, Listing, Move, Moves, Set, Typed, Var};
use crate::{Arith, Op, Type, node};

/// What can be looped over. Each loop has a form that binds a given local, and one that makes up its own.
pub trait Sequence: Typed {
    type Item: Typed;

    fn len(&self) -> Int {
        node!(Op::Len, self.clone().into())
    }

    fn is_empty(&self) -> Bool {
        self.len().is(0)
    }

    fn nth(&self, index: impl Into<Int>, otherwise: impl Into<Self::Item>) -> Self::Item {
        node!(
            Op::Nth,
            self.clone().into(),
            index.into(),
            otherwise.into().into()
        )
    }

    fn each_as<T: Body>(&self, var: Var<Self::Item>, body: T) -> T {
        node!(Op::ForEach(var.0), self.clone().into(), body.into())
    }

    fn each<T: Body>(&self, body: impl FnOnce(&Self::Item) -> T) -> T {
        let var = Var::fresh();
        self.each_as(var, body(&var.name()))
    }

    /// The moves of the first item that has any.
    fn first_giving_as(&self, var: Var<Self::Item>, moves: Moves) -> Moves {
        node!(Op::FirstGiving(var.0), self.clone().into(), moves)
    }

    fn first_giving(&self, moves: impl FnOnce(&Self::Item) -> Moves) -> Moves {
        let var = Var::fresh();
        self.first_giving_as(var, moves(&var.name()))
    }

    fn any_as(&self, var: Var<Self::Item>, test: Bool) -> Bool {
        node!(Op::Exists(var.0), self.clone().into(), test)
    }

    fn any(&self, test: impl FnOnce(&Self::Item) -> Bool) -> Bool {
        let var = Var::fresh();
        self.any_as(var, test(&var.name()))
    }

    fn all_as(&self, var: Var<Self::Item>, test: Bool) -> Bool {
        !self.any_as(var, !test)
    }

    fn all(&self, test: impl FnOnce(&Self::Item) -> Bool) -> Bool {
        !self.any(|item| !test(item))
    }

    fn filter_as(&self, var: Var<Self::Item>, test: Bool) -> Self {
        if test.literal() == Some(true) {
            self.clone()
        } else {
            node!(Op::Filter(var.0), self.clone().into(), test)
        }
    }

    fn filter(&self, test: impl FnOnce(&Self::Item) -> Bool) -> Self {
        let var = Var::fresh();
        self.filter_as(var, test(&var.name()))
    }

    fn map_as(&self, var: Var<Self::Item>, number: Int) -> List {
        node!(Op::Map(var.0), self.clone().into(), number)
    }

    fn map(&self, number: impl FnOnce(&Self::Item) -> Int) -> List {
        let var = Var::fresh();
        self.map_as(var, number(&var.name()))
    }

    /// The union of a set for each item, or a list for each item end to end.
    fn image_as<T: Numbers>(&self, var: Var<Self::Item>, numbers: T) -> T {
        node!(Op::Image(var.0), self.clone().into(), numbers.into())
    }

    fn image<T: Numbers>(&self, numbers: impl FnOnce(&Self::Item) -> T) -> T {
        let var = Var::fresh();
        self.image_as(var, numbers(&var.name()))
    }
}

impl Sequence for Set {
    type Item = Int;
}

impl Sequence for List {
    type Item = Int;
}

impl Sequence for Listing {
    type Item = Move;
}

/// A set or a list.
pub trait Numbers: Sequence<Item = Int> {
    fn fixed(numbers: impl IntoIterator<Item = i32>) -> Self {
        node!(Op::Numbers(normalised::<Self>(numbers).into()))
    }

    fn empty() -> Self {
        Self::fixed([])
    }

    /// That one of some rows which has this number, from 0.
    fn row<R: IntoIterator<Item = i32>>(key: &Int, rows: impl IntoIterator<Item = R>) -> Self {
        let mut rows = rows.into_iter();
        match key.literal() {
            Some(key) => usize::try_from(key)
                .ok()
                .and_then(|key| rows.nth(key))
                .map_or_else(Self::empty, Self::fixed),
            None => node!(
                Op::Row(rows.map(|row| normalised::<Self>(row).into()).collect()),
                key
            ),
        }
    }

    /// The numbers, if they are written out.
    fn literal(&self) -> Option<&[i32]> {
        if let Op::Numbers(numbers) = self.term().op() {
            Some(numbers)
        } else {
            None
        }
    }

    /// The union of sets, or lists end to end.
    fn join(parts: impl IntoIterator<Item = Self>) -> Self {
        let mut parts: Vec<Self> = parts.into_iter().collect();
        if parts.len() == 1 {
            parts.swap_remove(0)
        } else {
            Self::node(Op::Join, parts.into_iter().map(Into::into).collect())
        }
    }

    fn to_set(&self) -> Set {
        convert(self)
    }

    fn to_list(&self) -> List {
        convert(self)
    }

    fn intersect(&self, other: &impl Numbers) -> Self {
        node!(Op::Intersect, self.clone().into(), other.clone().into())
    }

    fn subtract(&self, other: &impl Numbers) -> Self {
        node!(Op::Subtract, self.clone().into(), other.clone().into())
    }

    fn contains(&self, number: impl Into<Int>) -> Bool {
        node!(Op::Member, self.clone().into(), number.into())
    }

    /// -1 if it is not there.
    fn index_of(&self, number: impl Into<Int>) -> Int {
        node!(Op::IndexOf, self.clone().into(), number.into())
    }

    fn reduce(&self, op: Arith, first: impl Into<Int>) -> Int {
        node!(Op::Reduce(op), self.clone().into(), first.into())
    }

    fn sum(&self) -> Int {
        self.reduce(Arith::Add, 0)
    }

    /// These and all that `next` leads on to, nearest first.
    fn flood<T: Numbers>(&self, next: impl FnOnce(&Int) -> T) -> List {
        let var = Var::fresh();
        node!(
            Op::Flood(var.0),
            self.clone().into(),
            next(&var.name()).into()
        )
    }
}

impl Numbers for Set {}

impl Numbers for List {}

fn normalised<T: Typed>(numbers: impl IntoIterator<Item = i32>) -> Vec<i32> {
    let mut numbers: Vec<i32> = numbers.into_iter().collect();
    if T::TYPE == Type::Set {
        numbers.retain(|&number| crate::schema::SiteSet::can_hold(number));
        numbers.sort_unstable();
        numbers.dedup();
    }
    numbers
}

fn convert<T: Numbers, U: Numbers>(numbers: &T) -> U {
    match numbers.literal() {
        _ if T::TYPE == U::TYPE => U::wrap(numbers.term().clone()),
        Some(known) => U::fixed(known.iter().copied()),
        None => node!(Op::Convert, numbers.clone().into()),
    }
}

impl Set {
    /// Empty if the number is below 0.
    pub fn single(number: impl Into<Int>) -> Self {
        List::of([number.into()]).to_set()
    }
}

impl List {
    pub fn of(numbers: impl IntoIterator<Item = Int>) -> Self {
        let numbers: Vec<Int> = numbers.into_iter().collect();
        match numbers
            .iter()
            .map(Int::literal)
            .collect::<Option<Vec<i32>>>()
        {
            Some(known) => Self::fixed(known),
            None => Self::node(Op::ListOf, numbers.into_iter().map(Into::into).collect()),
        }
    }

    /// Both ends are included.
    pub fn range(first: impl Into<Int>, last: impl Into<Int>) -> Self {
        node!(Op::Range, first.into(), last.into())
    }

    /// From 0 up to but not including `count`.
    pub fn upto(count: impl Into<Int>) -> Self {
        Self::range(0, count.into() - 1)
    }

    pub fn slice(&self, first: impl Into<Int>, count: impl Into<Int>) -> Self {
        node!(Op::Slice, self, first.into(), count.into())
    }

    pub fn skip(&self, count: impl Into<Int>) -> Self {
        self.slice(count, i32::MAX)
    }

    pub fn reversed(&self) -> Self {
        node!(Op::Reverse, self)
    }

    pub fn distinct(&self) -> Self {
        node!(Op::Distinct, self)
    }

    pub fn sorted(&self) -> Self {
        node!(Op::Sort, self)
    }

    pub fn last(&self, otherwise: impl Into<Int>) -> Int {
        self.reversed().nth(0, otherwise)
    }

    pub fn take_while_as(&self, var: Var<Int>, test: Bool) -> Self {
        node!(Op::TakeWhile(var.0), self, test)
    }

    pub fn take_while(&self, test: impl FnOnce(&Int) -> Bool) -> Self {
        let var = Var::fresh();
        self.take_while_as(var, test(&var.name()))
    }
}
