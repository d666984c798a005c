//! The token tree.

use std::fmt;
use std::sync::Arc;

use gdc_source::Span;

/// A token or a bracketed group of them. Cloning is cheap.
#[derive(Clone, Debug)]
pub(crate) struct Tree {
    pub(crate) term: Term,
    pub(crate) span: Span,
}

#[derive(Clone, Debug)]
pub(crate) enum Term {
    Word(Arc<str>),
    /// What stands between the quotes, with its escapes.
    Str(Arc<str>),
    /// A token of its own until expansion is over, since a define or an option may supply the value.
    Label {
        name: Arc<str>,
        /// Whether the next token follows with no space between.
        attached: bool,
    },
    Group(Bracket, Arc<[Tree]>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Bracket {
    Round,
    Curly,
    /// Around one argument of an option's item.
    Angle,
    /// Around a gap in a reconstruction.
    Square,
}

impl Bracket {
    pub(crate) fn pair(self) -> (char, char) {
        match self {
            Bracket::Round => ('(', ')'),
            Bracket::Curly => ('{', '}'),
            Bracket::Angle => ('<', '>'),
            Bracket::Square => ('[', ']'),
        }
    }
}

impl Tree {
    pub(crate) fn word(&self) -> Option<&str> {
        if let Term::Word(word) = &self.term {
            Some(word)
        } else {
            None
        }
    }

    pub(crate) fn string(&self) -> Option<&Arc<str>> {
        if let Term::Str(text) = &self.term {
            Some(text)
        } else {
            None
        }
    }

    /// The contents of a group with these brackets.
    pub(crate) fn group(&self, bracket: Bracket) -> Option<&[Tree]> {
        match &self.term {
            Term::Group(found, items) if *found == bracket => Some(items),
            _ => None,
        }
    }

    /// What follows the head, if this is `(head ...)`.
    pub(crate) fn form(&self, head: &str) -> Option<&[Tree]> {
        let (first, rest) = self.group(Bracket::Round)?.split_first()?;
        (first.word() == Some(head)).then_some(rest)
    }

    /// This tree and all those inside it, parents first, in the order written.
    pub(crate) fn descendants(&self) -> impl Iterator<Item = &Tree> {
        let mut pending = vec![self];
        std::iter::from_fn(move || {
            let tree = pending.pop()?;
            if let Term::Group(_, items) = &tree.term {
                pending.extend(items.iter().rev());
            }
            Some(tree)
        })
    }
}

/// On one line, without comments.
impl fmt::Display for Tree {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.term {
            Term::Word(word) => formatter.write_str(word),
            Term::Str(text) => write!(formatter, "\"{text}\""),
            Term::Label { name, .. } => write!(formatter, "{name}:"),
            Term::Group(bracket, items) => {
                let (open, close) = bracket.pair();
                write!(formatter, "{open}")?;
                let mut gap = "";
                for item in items.iter() {
                    write!(formatter, "{gap}{item}")?;
                    gap = if matches!(item.term, Term::Label { attached: true, .. }) {
                        ""
                    } else {
                        " "
                    };
                }
                write!(formatter, "{close}")
            }
        }
    }
}
