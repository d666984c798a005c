//! What is known of a value in one run of the rules, beside its counterpart in the other.

use std::rc::Rc;

use gdc_ir::Type;
use smallvec::{SmallVec, smallvec};

use super::Symmetry;

/// A set or a list. A number or a condition is a list of one.
pub(super) type Numbers = SmallVec<[i32; 4]>;

/// A value and its counterpart.
pub(super) type Pair = [Numbers; 2];

#[derive(Clone)]
pub(super) enum Relation {
    /// They are the same, whatever they are. Moves and actions are each other's images.
    Equal,
    /// They are one of these pairs.
    OneOf(Rc<[Pair]>),
    /// Two sequences whose items can be paired off, so that each pair is related so.
    Matched {
        items: Rc<Relation>,
        /// Each item is paired with the one at the same index.
        is_in_order: bool,
    },
}

pub(super) fn is_sequence(ty: Type) -> bool {
    matches!(ty, Type::Set | Type::List)
}

impl Relation {
    pub(super) fn one_of(pairs: impl IntoIterator<Item = Pair>) -> Self {
        let mut pairs = Vec::from_iter(pairs);
        pairs.sort_unstable();
        pairs.dedup();
        Self::OneOf(pairs.into())
    }

    pub(super) fn numbers(pairs: impl IntoIterator<Item = [i32; 2]>) -> Self {
        let pairs = pairs.into_iter();
        Self::one_of(pairs.map(|pair| pair.map(|number| smallvec![number])))
    }

    pub(super) fn constant(number: i32) -> Self {
        Self::numbers([[number; 2]])
    }

    /// Any of these sites, and its image.
    pub(super) fn sites(sites: impl Iterator<Item = i32>, symmetry: &Symmetry) -> Self {
        Self::numbers(sites.map(|site| [site, symmetry.image(site)]))
    }

    /// For sequences of this type. Two sets with the same items have them in the same order.
    pub(super) fn matched(ty: Type, items: Self, is_in_order: bool) -> Self {
        Self::Matched {
            is_in_order: is_in_order || ty == Type::Set && items.is_equal(),
            items: Rc::new(items),
        }
    }

    pub(super) fn is_equal(&self) -> bool {
        match self {
            Self::Equal => true,
            Self::OneOf(pairs) => pairs.iter().all(|[own, other]| own == other),
            Self::Matched { items, is_in_order } => *is_in_order && items.is_equal(),
        }
    }

    pub(super) fn pairs(&self) -> Option<&[Pair]> {
        match self {
            Self::OneOf(pairs) => Some(pairs),
            _ => None,
        }
    }

    /// The two values, if there is no doubt of them.
    pub(super) fn known(&self) -> Option<&Pair> {
        match self.pairs()? {
            [only] => Some(only),
            _ => None,
        }
    }

    /// Of a condition, which is always the same in both runs.
    pub(super) fn is_surely(&self, holds: bool) -> bool {
        self.known()
            .is_some_and(|[own, _]| own[0] == i32::from(holds))
    }

    /// Whether two numbers are the same just when their counterparts are, and one is below 0 just when its own is.
    pub(super) fn is_one_to_one(&self) -> bool {
        let Some(pairs) = self.pairs() else {
            return self.is_equal();
        };
        let is_unique = |side: usize| {
            let mut numbers = Vec::from_iter(pairs.iter().map(|pair| pair[side][0]));
            numbers.sort_unstable();
            numbers.windows(2).all(|two| two[0] != two[1])
        };
        let keeps_sign = |[own, other]: &Pair| (own[0] < 0) == (other[0] < 0);
        is_unique(0) && is_unique(1) && pairs.iter().all(keeps_sign)
    }
}

impl Symmetry {
    /// Whether it takes the items of one sequence to those of the other, in any order.
    pub(super) fn carries(&self, [own, other]: &Pair) -> bool {
        let mut images = Numbers::from_iter(own.iter().map(|&site| self.image(site)));
        let mut other = other.clone();
        images.sort_unstable();
        other.sort_unstable();
        images == other
    }

    /// How the items of two sequences can be paired off, and whether that is in order.
    pub(super) fn items(&self, sequences: &Relation) -> Option<(Relation, bool)> {
        let pairs = match sequences {
            Relation::Equal => return Some((Relation::Equal, true)),
            Relation::Matched { items, is_in_order } => {
                return Some((Relation::clone(items), *is_in_order));
            }
            Relation::OneOf(pairs) => pairs,
        };
        if !pairs.iter().all(|pair| self.carries(pair)) {
            return Some((zipped(pairs)?, true));
        }
        let sites = pairs.iter().flat_map(|[own, _]| own.iter().copied());
        let is_in_order = |[own, other]: &Pair| {
            let images = own.iter().map(|&site| self.image(site));
            images.eq(other.iter().copied())
        };
        Some((Relation::sites(sites, self), pairs.iter().all(is_in_order)))
    }

    /// A relation that holds wherever any of these does.
    pub(super) fn union(&self, ty: Type, mut parts: Vec<Relation>) -> Option<Relation> {
        if parts.len() == 1 {
            return parts.pop();
        } else if parts.iter().all(|part| part.pairs().is_some()) {
            let pairs = parts.iter().filter_map(Relation::pairs).flatten();
            return Some(Relation::one_of(pairs.cloned()));
        } else if parts.iter().all(Relation::is_equal) {
            return Some(Relation::Equal);
        } else if !is_sequence(ty) {
            return None;
        }
        let (items, is_in_order) = self.all_items(&parts)?;
        Some(Relation::matched(ty, items, is_in_order))
    }

    /// Like [`Self::items`], for several pairs of sequences.
    pub(super) fn all_items(&self, sequences: &[Relation]) -> Option<(Relation, bool)> {
        let each = sequences.iter().map(|each| self.items(each));
        let (items, orders): (Vec<_>, Vec<bool>) = each.collect::<Option<_>>()?;
        Some((self.union(Type::Int, items)?, !orders.contains(&false)))
    }
}

/// The items that have the same index.
pub(super) fn zipped(sequences: &[Pair]) -> Option<Relation> {
    let items = sequences.iter().flat_map(|[own, other]| {
        let pairs = own.iter().zip(other);
        pairs.map(|(&own, &other)| [own, other])
    });
    let are_alike = |[own, other]: &Pair| own.len() == other.len();
    (sequences.iter().all(are_alike)).then(|| Relation::numbers(items))
}
