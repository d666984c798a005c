//! Ground terms, each stored once and known by its number.

use std::cmp::Ordering;
use std::hash::BuildHasher;

use foldhash::HashMap;
use foldhash::fast::FixedState;
use hashbrown::HashTable;

/// A word, whatever the case of its letters.
pub(crate) type Symbol = u32;

/// A constant, or a symbol applied to terms. An atom is stored as a term too.
pub(crate) type Term = u32;

/// A relation or a function: its name, and how many arguments it takes.
pub(crate) type Functor = (Symbol, usize);

pub(crate) fn hash(first: u32, rest: &[u32]) -> u64 {
    FixedState::default().hash_one((first, rest))
}

#[derive(Clone)]
struct Entry {
    head: Symbol,
    start: u32,
    arity: u16,
    depth: u16,
}

#[derive(Clone, Default)]
pub(crate) struct Terms {
    /// By symbol, as it was first written.
    spellings: Vec<String>,
    symbols: HashMap<String, Symbol>,
    entries: Vec<Entry>,
    args: Vec<Term>,
    table: HashTable<Term>,
}

impl Entry {
    fn args<'a>(&self, all: &'a [Term]) -> &'a [Term] {
        &all[self.start as usize..][..self.arity.into()]
    }
}

impl Terms {
    pub(crate) fn symbol(&mut self, word: &str) -> Symbol {
        *self.symbols.entry(word.to_lowercase()).or_insert_with(|| {
            self.spellings.push(word.to_owned());
            self.spellings.len() as Symbol - 1
        })
    }

    /// A symbol that no text can have, since its name holds a space.
    pub(crate) fn auxiliary(&mut self) -> Symbol {
        self.symbol(&format!("part {}", self.spellings.len()))
    }

    pub(crate) fn is_auxiliary(&self, symbol: Symbol) -> bool {
        self.spelling(symbol).contains(' ')
    }

    pub(crate) fn spelling(&self, symbol: Symbol) -> &str {
        &self.spellings[symbol as usize]
    }

    pub(crate) fn len(&self) -> usize {
        self.entries.len()
    }

    pub(crate) fn find(&self, head: Symbol, args: &[Term]) -> Option<Term> {
        let is_it = |&term: &Term| self.head(term) == head && self.args(term) == args;
        self.table.find(hash(head, args), is_it).copied()
    }

    pub(crate) fn intern(&mut self, head: Symbol, args: &[Term]) -> Term {
        if let Some(known) = self.find(head, args) {
            return known;
        }
        let depth = args
            .iter()
            .map(|&arg| self.depth(arg) + 1)
            .max()
            .unwrap_or(0) as u16;
        let (term, start) = (self.len() as Term, self.args.len() as u32);
        self.entries.push(Entry {
            head,
            start,
            arity: args.len() as u16,
            depth,
        });
        self.args.extend(args);
        self.table.insert_unique(hash(head, args), term, |&term| {
            let entry = &self.entries[term as usize];
            hash(entry.head, entry.args(&self.args))
        });
        term
    }

    pub(crate) fn head(&self, term: Term) -> Symbol {
        self.entries[term as usize].head
    }

    pub(crate) fn args(&self, term: Term) -> &[Term] {
        self.entries[term as usize].args(&self.args)
    }

    pub(crate) fn functor(&self, term: Term) -> Functor {
        (self.head(term), self.args(term).len())
    }

    /// 0 for a constant.
    pub(crate) fn depth(&self, term: Term) -> usize {
        self.entries[term as usize].depth.into()
    }

    pub(crate) fn name(&self, term: Term) -> &str {
        self.spelling(self.head(term))
    }

    pub(crate) fn number(&self, term: Term) -> Option<i32> {
        self.name(term)
            .parse()
            .ok()
            .filter(|_| self.args(term).is_empty())
    }

    /// As KIF; `None` if it is longer than so many bytes. A term that shares its parts can be vastly long.
    pub(crate) fn text_within(&self, term: Term, most: usize) -> Option<String> {
        let mut text = String::new();
        self.write(term, &mut text, most).map(|()| text)
    }

    fn write(&self, term: Term, text: &mut String, most: usize) -> Option<()> {
        let args = self.args(term);
        text.extend((!args.is_empty()).then_some('('));
        text.push_str(self.name(term));
        for &arg in args {
            text.push(' ');
            self.write(arg, text, most)?;
        }
        text.extend((!args.is_empty()).then_some(')'));
        (text.len() <= most).then_some(())
    }

    /// The order of a dictionary, but with 9 before 10. It does not depend on how the rules are laid out.
    pub(crate) fn compare(&self, a: Term, b: Term) -> Ordering {
        if self.head(a) != self.head(b) {
            let key = |term| {
                let name = self.name(term).to_lowercase();
                let (stem, number) = split_number(&name);
                (stem.to_owned(), number, name.clone())
            };
            return key(a).cmp(&key(b));
        }
        let (a, b) = (self.args(a), self.args(b));
        let differing = a.iter().zip(b).find(|(a, b)| a != b);
        differing.map_or(a.len().cmp(&b.len()), |(&a, &b)| self.compare(a, b))
    }
}

/// A word less the number that it ends with, and that number.
pub(crate) fn split_number(word: &str) -> (&str, Option<i64>) {
    if let Ok(number) = word.parse() {
        return ("", Some(number));
    }
    let stem = word.trim_end_matches(|letter: char| letter.is_ascii_digit());
    (stem, word[stem.len()..].parse().ok())
}
