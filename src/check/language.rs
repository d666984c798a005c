//! The rows of all the ludemes, indexed for the matcher.

use std::collections::{HashMap, HashSet};
use std::sync::{OnceLock, RwLock};

use super::{Checked, Ludeme, Shape};

/// Names that stand for integers.
pub(crate) const CONSTANTS: [(&str, i32); 4] = [
    ("Off", -1),
    ("End", -2),
    ("Undefined", -1),
    ("Infinity", 1_000_000_000),
];

/// One way to open a row.
#[derive(Debug)]
pub(crate) struct Opening {
    pub(crate) row: &'static Ludeme,
    pub(crate) head: &'static str,
    /// The head's words: "is" and "Line".
    pub(crate) words: Vec<&'static str>,
}

/// The rows that one file declares.
pub(crate) struct Topic {
    pub(crate) module: &'static str,
    pub(crate) rows: Vec<&'static Ludeme>,
}

pub(crate) struct Language {
    pub(super) topics: Vec<Topic>,
    /// By first word. Longer heads come first, and otherwise the order of declaration holds.
    openings: HashMap<&'static str, Vec<Opening>>,
    /// The first words, sorted.
    first_words: Vec<&'static str>,
    nouns: OnceLock<HashMap<&'static str, &'static str>>,
    /// Those that have been checked, by the address of their parameter.
    pub(super) defaults: RwLock<HashMap<usize, Checked>>,
}

impl Language {
    pub(crate) fn new(topics: Vec<Topic>) -> Language {
        let mut openings: HashMap<_, Vec<Opening>> = HashMap::new();
        for &row in topics.iter().flat_map(|topic| &topic.rows) {
            for head in row.heads {
                let words: Vec<_> = head.split(' ').collect();
                openings
                    .entry(words[0])
                    .or_default()
                    .push(Opening { row, head, words });
            }
        }
        for alike in openings.values_mut() {
            alike.sort_by_key(|opening| std::cmp::Reverse(opening.words.len()));
        }
        let mut first_words: Vec<_> = openings.keys().copied().collect();
        first_words.sort_unstable();
        Language {
            topics,
            openings,
            first_words,
            nouns: OnceLock::new(),
            defaults: RwLock::default(),
        }
    }

    pub(crate) fn starting_with(&self, word: &str) -> &[Opening] {
        self.openings.get(word).map_or(&[], Vec::as_slice)
    }

    pub(crate) fn openings(&self) -> impl Iterator<Item = &Opening> {
        self.first_words
            .iter()
            .flat_map(|word| self.starting_with(word))
    }

    /// In the order of declaration.
    pub(crate) fn rows(&self) -> impl Iterator<Item = &'static Ludeme> {
        self.topics.iter().flat_map(|topic| &topic.rows).copied()
    }

    /// What a bare word is, with its article, if it is a constant anywhere in the language.
    pub(super) fn noun_of_constant(&self, word: &str) -> Option<&'static str> {
        self.nouns
            .get_or_init(|| self.nouns_of_constants())
            .get(word)
            .copied()
    }

    fn nouns_of_constants(&self) -> HashMap<&'static str, &'static str> {
        let (mut nouns, mut seen) = (HashMap::new(), HashSet::new());
        let mut pending: Vec<Shape> = self
            .rows()
            .flat_map(|row| row.params)
            .map(|p| p.shape)
            .collect();
        while let Some(shape) = pending.pop() {
            match shape {
                Shape::Keywords(set) => {
                    nouns.extend(set.words.iter().map(|&word| (word, set.noun)))
                }
                Shape::Kind(kind) if seen.insert((kind.id)()) => pending.extend(kind.from),
                Shape::Choice(alternatives) => {
                    pending.extend(alternatives.iter().map(|each| each.shape))
                }
                Shape::Optional(inner) | Shape::List(inner) | Shape::OneOrMany(inner) => {
                    pending.push(*inner)
                }
                _ => {}
            }
        }
        nouns.extend(CONSTANTS.map(|(name, _)| (name, "an integer")));
        nouns.extend(["True", "False"].map(|name| (name, "a truth value")));
        nouns
    }
}
