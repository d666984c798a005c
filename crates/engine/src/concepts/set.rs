//! The concepts, and sets of them.

use std::collections::HashMap;
use std::fmt;
use std::ops::{BitAnd, BitOr, BitOrAssign, Sub};
use std::sync::LazyLock;

const WORDS: usize = 7;

struct Taxonomy {
    names: Vec<&'static str>,
    numbers: HashMap<&'static str, usize>,
    /// Each concept with all those above it.
    lineages: Vec<Concepts>,
}

static TAXONOMY: LazyLock<Taxonomy> = LazyLock::new(|| {
    let mut taxonomy = Taxonomy {
        names: Vec::new(),
        numbers: HashMap::new(),
        lineages: Vec::new(),
    };
    let mut add = |name: &'static str, above: Concepts| {
        let number = *taxonomy.numbers.entry(name).or_insert(taxonomy.names.len());
        if number == taxonomy.names.len() {
            taxonomy.names.push(name);
            taxonomy.lineages.push(above | Concepts::only(number));
        }
        taxonomy.lineages[number]
    };
    for (parent, kinds) in include_str!("taxonomy.txt")
        .lines()
        .filter(|line| !line.starts_with('#'))
        .filter_map(|line| line.split_once(':'))
    {
        let above = add(parent, Concepts::default());
        for kind in kinds.split_whitespace() {
            add(kind, above);
        }
    }
    taxonomy
});

/// A set of concepts, such as `HopCapture` or `LineWin`, that a game or a move shows. The names are Ludii's.
///
/// `&`, `|` and `-` give what two sets share, what either has, and what only the first has.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Concepts([u64; WORDS]);

impl Concepts {
    /// Every concept that gdc knows.
    pub fn all() -> Concepts {
        (0..TAXONOMY.names.len()).map(Concepts::only).collect()
    }

    /// Whether the set has the concept of this name.
    pub fn contains(&self, name: &str) -> bool {
        self.meets(Concepts::find(name).unwrap_or_default())
    }

    /// The names in the set. The order is the same for every set.
    pub fn names(&self) -> impl Iterator<Item = &'static str> + use<> {
        self.numbers().map(|number| TAXONOMY.names[number])
    }

    /// How many concepts the set has.
    pub fn len(&self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    /// Whether the set has no concepts.
    pub fn is_empty(&self) -> bool {
        *self == Concepts::default()
    }

    fn only(number: usize) -> Concepts {
        let mut words = [0; WORDS];
        words[number / 64] = 1 << (number % 64);
        Concepts(words)
    }

    /// The concept of this name, alone.
    pub fn find(name: &str) -> Option<Concepts> {
        TAXONOMY
            .numbers
            .get(name)
            .map(|&number| Concepts::only(number))
    }

    /// The concepts with these names, which are known to exist.
    pub fn named<'a>(names: impl IntoIterator<Item = &'a str>) -> Concepts {
        let find =
            |name| Concepts::find(name).unwrap_or_else(|| panic!("no concept is called {name}"));
        names.into_iter().map(find).collect()
    }

    /// Those of the named concepts that are paired with `true`.
    pub fn those<'a>(facts: impl IntoIterator<Item = (&'a str, bool)>) -> Concepts {
        Concepts::named(
            facts
                .into_iter()
                .filter(|&(_, holds)| holds)
                .map(|(name, _)| name),
        )
    }

    /// This set if the condition holds, and otherwise none.
    pub fn when(self, condition: bool) -> Concepts {
        if condition { self } else { Concepts::default() }
    }

    /// Each concept's place in [`Concepts::all`].
    pub fn numbers(&self) -> impl Iterator<Item = usize> + use<> {
        self.0.into_iter().enumerate().flat_map(|(index, word)| {
            let remaining =
                std::iter::successors(Some(word), |word| Some(word & word.wrapping_sub(1)));
            remaining
                .take_while(|&word| word != 0)
                .map(move |word| index * 64 + word.trailing_zeros() as usize)
        })
    }

    /// Whether the two sets share any concept.
    pub fn meets(self, other: Concepts) -> bool {
        !(self & other).is_empty()
    }

    /// With every concept that one of these is a kind of.
    pub(crate) fn with_ancestors(self) -> Concepts {
        self.numbers()
            .fold(self, |all, number| all | TAXONOMY.lineages[number])
    }

    /// Without the concepts that only say what kind another one is.
    pub fn most_specific(self) -> Concepts {
        self.numbers().fold(self, |kept, number| {
            kept - (TAXONOMY.lineages[number] - Concepts::only(number))
        })
    }

    /// The concept of this name, with all its kinds at any depth.
    pub fn branch(name: &str) -> Concepts {
        let top = Concepts::named([name]);
        let below =
            (0..TAXONOMY.names.len()).filter(|&number| TAXONOMY.lineages[number].meets(top));
        below.map(Concepts::only).fold(top, BitOr::bitor)
    }

    fn zip(self, other: Concepts, combine: impl Fn(u64, u64) -> u64) -> Concepts {
        Concepts(std::array::from_fn(|index| {
            combine(self.0[index], other.0[index])
        }))
    }
}

impl BitOr for Concepts {
    type Output = Concepts;

    fn bitor(self, other: Concepts) -> Concepts {
        self.zip(other, |a, b| a | b)
    }
}

/// The union of the sets.
impl FromIterator<Concepts> for Concepts {
    fn from_iter<I: IntoIterator<Item = Concepts>>(sets: I) -> Concepts {
        sets.into_iter().fold(Concepts::default(), BitOr::bitor)
    }
}

impl BitOrAssign for Concepts {
    fn bitor_assign(&mut self, other: Concepts) {
        *self = *self | other;
    }
}

impl BitAnd for Concepts {
    type Output = Concepts;

    fn bitand(self, other: Concepts) -> Concepts {
        self.zip(other, |a, b| a & b)
    }
}

impl Sub for Concepts {
    type Output = Concepts;

    fn sub(self, other: Concepts) -> Concepts {
        self.zip(other, |a, b| a & !b)
    }
}

/// The most specific concepts, a line for each family.
impl fmt::Display for Concepts {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        const FAMILIES: [&str; 12] = [
            "Properties",
            "Container",
            "Component",
            "Meta",
            "Start",
            "Moves",
            "Capture",
            "Conditions",
            "Directions",
            "Play",
            "End",
            "Math",
        ];
        let mut left = self.most_specific();
        for family in FAMILIES {
            let members = left & Concepts::branch(family);
            if !members.is_empty() {
                writeln!(
                    formatter,
                    "  {family:<12}{}",
                    members.names().collect::<Vec<_>>().join(" ")
                )?;
            }
            left = left - members;
        }
        Ok(())
    }
}

impl fmt::Debug for Concepts {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_set().entries(self.names()).finish()
    }
}

/// As a list of names.
impl serde::Serialize for Concepts {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.names())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_concept_brings_its_ancestors_and_can_shed_them() {
        let win = Concepts::named(["LineWin"]);
        assert_eq!(
            win.with_ancestors(),
            Concepts::named(["Rules", "End", "SpaceEnd", "LineEnd", "LineWin"])
        );
        assert_eq!(win.with_ancestors().most_specific(), win);
        assert_eq!(
            Concepts::branch("Parity").names().collect::<Vec<_>>(),
            ["Parity", "Even", "Odd"]
        );
    }
}
