//! What is known of a value before play.

use std::sync::Arc;

use super::offers::Offer;

/// Arithmetic on more pairs than this gives any number.
const MAX_PAIRS: usize = 1 << 14;

/// The numbers that something may be. A condition is 1 or 0.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Numbers {
    One(i32),
    /// Ascending. There are none for what only fails.
    Among(Arc<[i32]>),
    Any,
}

impl Numbers {
    /// From the first to the last.
    pub(super) fn range(first: i32, last: i32) -> Self {
        match i64::from(last) - i64::from(first) > 1 << 16 {
            true => Self::Any,
            false => (first..=last).collect(),
        }
    }

    /// `None` if it may be any.
    pub(super) fn each(&self) -> Option<&[i32]> {
        match self {
            Self::One(number) => Some(std::slice::from_ref(number)),
            Self::Among(numbers) => Some(numbers),
            Self::Any => None,
        }
    }

    pub(super) fn may_be(&self, number: i32) -> bool {
        self.each()
            .is_none_or(|each| each.binary_search(&number).is_ok())
    }

    /// The least and the greatest.
    pub(super) fn limits(&self) -> Option<(i32, i32)> {
        Some((*self.each()?.first()?, *self.each()?.last()?))
    }

    pub(super) fn union(parts: impl IntoIterator<Item = Self>) -> Self {
        let mut all = Vec::new();
        for part in parts {
            let Some(each) = part.each() else {
                return Self::Any;
            };
            all.extend_from_slice(each);
        }
        all.into_iter().collect()
    }

    pub(super) fn or(self, other: Self) -> Self {
        if self == other {
            self
        } else {
            Self::union([self, other])
        }
    }

    /// Any number stays any.
    pub(super) fn retain(&self, keep: impl Fn(i32) -> bool) -> Self {
        self.each().map_or(Self::Any, |each| {
            each.iter().copied().filter(|&each| keep(each)).collect()
        })
    }

    /// All that an operation gives for one of these and one of those.
    pub(super) fn combine(&self, other: &Self, op: impl Fn(i32, i32) -> Option<i32>) -> Self {
        match (self.each(), other.each()) {
            (Some(&[a]), Some(&[b])) if let Some(result) = op(a, b) => Self::One(result),
            (Some(own), Some(others)) if own.len() * others.len() <= MAX_PAIRS => {
                let pairs = own
                    .iter()
                    .flat_map(|&a| others.iter().map(move |&b| (a, b)));
                pairs.filter_map(|(a, b)| op(a, b)).collect()
            }
            _ => Self::Any,
        }
    }
}

impl FromIterator<i32> for Numbers {
    fn from_iter<I: IntoIterator<Item = i32>>(numbers: I) -> Self {
        let mut numbers: Vec<i32> = numbers.into_iter().collect();
        numbers.sort_unstable();
        numbers.dedup();
        match numbers[..] {
            [only] => Self::One(only),
            _ => Self::Among(numbers.into()),
        }
    }
}

#[derive(Clone, Debug)]
pub(super) enum Bound {
    /// A number or a condition.
    Number(Numbers),
    /// A set or a list that is known in full.
    Exactly(Arc<[i32]>),
    /// One of such items, and of at most this length.
    Within(Numbers, usize),
    /// A listing of some of these, or one of them.
    Moves(Arc<[Offer]>),
}

impl Bound {
    /// A value of any type, of which nothing is known.
    pub(super) const ANY: Self = Self::Within(Numbers::Any, usize::MAX);

    pub(super) fn one(number: i32) -> Self {
        Self::Number(Numbers::One(number))
    }

    pub(super) fn truth(may_hold: bool, may_fail: bool) -> Self {
        match may_hold == may_fail {
            true => Self::ANY,
            false => Self::one(may_hold.into()),
        }
    }

    /// Some of these, each at most once.
    pub(super) fn subset(items: Numbers) -> Self {
        let most = items.each().map_or(usize::MAX, <[_]>::len);
        Self::Within(items, most)
    }

    pub(super) fn known(&self) -> Option<i32> {
        match self {
            &Self::Number(Numbers::One(number)) => Some(number),
            _ => None,
        }
    }

    /// What a number, or an item of a sequence, may be.
    pub(super) fn numbers(&self) -> Numbers {
        match self {
            Self::Number(numbers) | Self::Within(numbers, _) => numbers.clone(),
            Self::Exactly(items) => items.iter().copied().collect(),
            Self::Moves(_) => Numbers::Any,
        }
    }

    /// What a loop may go through, in order if that is known.
    pub(super) fn items(&self) -> Option<&[i32]> {
        match self {
            Self::Number(numbers) | Self::Within(numbers, _) => numbers.each(),
            Self::Exactly(items) => Some(items),
            Self::Moves(_) => None,
        }
    }

    /// The greatest length of a sequence.
    pub(super) fn most(&self) -> usize {
        match self {
            Self::Number(_) => 1,
            Self::Exactly(items) => items.len(),
            Self::Within(_, most) => *most,
            Self::Moves(_) => usize::MAX,
        }
    }

    /// The sequences end to end.
    pub(super) fn join(parts: &[Self]) -> Self {
        let mut items = Vec::new();
        for part in parts {
            match part {
                Self::Exactly(more) => items.extend_from_slice(more),
                &Self::Number(Numbers::One(item)) => items.push(item),
                _ => {
                    let most = parts.iter().map(Self::most).fold(0, usize::saturating_add);
                    return Self::Within(Numbers::union(parts.iter().map(Self::numbers)), most);
                }
            }
        }
        Self::Exactly(items.into())
    }

    /// A sequence that may lack any of its items.
    pub(super) fn thinned(&self) -> Self {
        Self::Within(self.numbers(), self.most())
    }

    pub(super) fn or(self, other: Self) -> Self {
        match (self, other) {
            (Self::Number(a), Self::Number(b)) => Self::Number(a.or(b)),
            (Self::Exactly(a), Self::Exactly(b)) if a == b => Self::Exactly(a),
            (Self::Moves(a), Self::Moves(b)) => Self::Moves([a, b].concat().into()),
            // The other is the move that is being played, which stands in where a listing has no such item.
            (Self::Moves(moves), _) | (_, Self::Moves(moves)) => Self::Moves(moves),
            (a, b) => Self::Within(a.numbers().or(b.numbers()), a.most().max(b.most())),
        }
    }
}
