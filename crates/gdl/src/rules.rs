//! Rules as clauses of Datalog: a head, atoms that are joined, and filters on what those bind.

use gdc_source::Span;
use smallvec::SmallVec;

use crate::terms::{Functor, Symbol, Term, Terms};

/// A set of a rule's variables, by bit.
pub(crate) type Variables = u128;

pub(crate) fn each_variable(set: Variables) -> impl Iterator<Item = usize> + Clone {
    (0..(Variables::BITS - set.leading_zeros()) as usize)
        .filter(move |variable| set >> variable & 1 != 0)
}

/// The relations that the language gives a meaning. Each is the symbol of its own number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Keyword {
    Role,
    Init,
    True,
    Does,
    Next,
    Legal,
    Goal,
    Terminal,
    Sees,
    Base,
    Input,
}

impl Keyword {
    /// Each with its name and its number of arguments.
    pub(crate) const ALL: [(Self, &str, usize); 11] = [
        (Self::Role, "role", 1),
        (Self::Init, "init", 1),
        (Self::True, "true", 1),
        (Self::Does, "does", 2),
        (Self::Next, "next", 1),
        (Self::Legal, "legal", 2),
        (Self::Goal, "goal", 2),
        (Self::Terminal, "terminal", 0),
        (Self::Sees, "sees", 2),
        (Self::Base, "base", 1),
        (Self::Input, "input", 2),
    ];

    pub(crate) fn functor(self) -> Functor {
        (self as Symbol, Self::ALL[self as usize].2)
    }

    pub(crate) fn of(functor: Functor) -> Option<Self> {
        let (keyword, ..) = Self::ALL.get(functor.0 as usize)?;
        Some(*keyword).filter(|keyword| keyword.functor() == functor)
    }
}

/// A term or an atom that may have variables.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Pattern {
    Variable(usize),
    Ground(Term),
    Compound(Symbol, Vec<Pattern>),
}

impl Pattern {
    pub(crate) fn compound(terms: &mut Terms, head: Symbol, args: Vec<Self>) -> Self {
        let ground = |arg: &Self| {
            if let Self::Ground(term) = *arg {
                Some(term)
            } else {
                None
            }
        };
        match args.iter().map(ground).collect::<Option<Vec<_>>>() {
            Some(args) => Self::Ground(terms.intern(head, &args)),
            None => Self::Compound(head, args),
        }
    }

    /// An atom of a relation that is made up for the purpose.
    pub(crate) fn auxiliary(terms: &mut Terms, variables: Variables) -> Self {
        let name = terms.auxiliary();
        Self::compound(
            terms,
            name,
            each_variable(variables).map(Self::Variable).collect(),
        )
    }

    /// Of an atom, which is never a bare variable.
    pub(crate) fn functor(&self, terms: &Terms) -> Functor {
        match self {
            Self::Ground(term) => terms.functor(*term),
            Self::Compound(head, args) => (*head, args.len()),
            Self::Variable(_) => (Symbol::MAX, 0),
        }
    }

    pub(crate) fn args(&self, terms: &Terms) -> Vec<Self> {
        match self {
            Self::Ground(term) => terms
                .args(*term)
                .iter()
                .copied()
                .map(Self::Ground)
                .collect(),
            Self::Compound(_, args) => args.clone(),
            Self::Variable(_) => Vec::new(),
        }
    }

    pub(crate) fn variables(&self) -> Variables {
        match self {
            Self::Variable(variable) => 1 << variable,
            Self::Ground(_) => 0,
            Self::Compound(_, args) => args.iter().fold(0, |all, arg| all | arg.variables()),
        }
    }

    /// Whether no constant rules out a common instance.
    pub(crate) fn may_meet(&self, terms: &Terms, other: &Self) -> bool {
        match (self, other) {
            (Self::Variable(_), _) | (_, Self::Variable(_)) => true,
            _ => {
                self.functor(terms) == other.functor(terms)
                    && self
                        .args(terms)
                        .iter()
                        .zip(other.args(terms))
                        .all(|(own, other)| own.may_meet(terms, &other))
            }
        }
    }

    /// How deep a variable stands at most, if it is there.
    pub(crate) fn depth_of(&self, variable: usize) -> Option<usize> {
        match self {
            Self::Compound(_, args) => {
                Some(args.iter().filter_map(|arg| arg.depth_of(variable)).max()? + 1)
            }
            _ => (*self == Self::Variable(variable)).then_some(0),
        }
    }

    /// The same with its variables numbered as they come. `order` gains their old numbers.
    pub(crate) fn normalised(&self, order: &mut Vec<usize>) -> Self {
        match self {
            Self::Ground(_) => self.clone(),
            Self::Compound(head, args) => Self::Compound(
                *head,
                args.iter().map(|arg| arg.normalised(order)).collect(),
            ),
            Self::Variable(variable) => {
                let known = order.iter().position(|known| known == variable);
                order.extend(known.is_none().then_some(variable));
                Self::Variable(known.unwrap_or(order.len() - 1))
            }
        }
    }

    /// Whether a term is an instance of a normalised pattern. `values` gains those of its variables.
    pub(crate) fn matches(&self, terms: &Terms, term: Term, values: &mut Vec<Term>) -> bool {
        match self {
            Self::Ground(own) => *own == term,
            Self::Variable(variable) => {
                values.extend((*variable == values.len()).then_some(term));
                values[*variable] == term
            }
            Self::Compound(head, args) => {
                terms.functor(term) == (*head, args.len())
                    && (args.iter().zip(terms.args(term)))
                        .all(|(arg, &term)| arg.matches(terms, term, values))
            }
        }
    }

    /// Its instance with these values, unless no such term has been made.
    pub(crate) fn find(&self, terms: &Terms, values: &[Term]) -> Option<Term> {
        match self {
            Self::Ground(term) => Some(*term),
            Self::Variable(variable) => Some(values[*variable]),
            Self::Compound(head, args) => {
                let args = args.iter().map(|arg| arg.find(terms, values));
                terms.find(*head, &args.collect::<Option<SmallVec<[Term; 8]>>>()?)
            }
        }
    }

    pub(crate) fn instance(&self, terms: &mut Terms, values: &[Term]) -> Term {
        match self {
            Self::Ground(term) => *term,
            Self::Variable(variable) => values[*variable],
            Self::Compound(head, args) => {
                let args: SmallVec<[Term; 8]> =
                    args.iter().map(|arg| arg.instance(terms, values)).collect();
                terms.intern(*head, &args)
            }
        }
    }
}

/// An atom where it was written.
#[derive(Clone, Debug)]
pub(crate) struct Atom {
    pub(crate) pattern: Pattern,
    pub(crate) span: Span,
}

/// A condition that binds no variable.
#[derive(Clone, Debug)]
pub(crate) enum Filter {
    Not(Atom),
    Compare { sides: [Pattern; 2], are_same: bool },
    Any(Vec<Filter>),
    All(Vec<Filter>),
}

impl Filter {
    pub(crate) fn variables(&self) -> Variables {
        match self {
            Self::Not(atom) => atom.pattern.variables(),
            Self::Compare { sides: [a, b], .. } => a.variables() | b.variables(),
            Self::Any(parts) | Self::All(parts) => {
                parts.iter().fold(0, |all, part| all | part.variables())
            }
        }
    }

    fn negated<'a>(&'a self, found: &mut Vec<(&'a Atom, bool)>) {
        match self {
            Self::Not(atom) => found.push((atom, true)),
            Self::Compare { .. } => {}
            Self::Any(parts) | Self::All(parts) => {
                parts.iter().for_each(|part| part.negated(found))
            }
        }
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Body {
    pub(crate) joined: Vec<Atom>,
    pub(crate) filters: Vec<Filter>,
}

impl Body {
    /// Every atom, with whether it is negated.
    pub(crate) fn atoms(&self) -> Vec<(&Atom, bool)> {
        let mut atoms: Vec<_> = self.joined.iter().map(|atom| (atom, false)).collect();
        self.filters
            .iter()
            .for_each(|filter| filter.negated(&mut atoms));
        atoms
    }

    pub(crate) fn bound(&self) -> Variables {
        self.joined
            .iter()
            .fold(0, |all, atom| all | atom.pattern.variables())
    }

    pub(crate) fn filtered(&self) -> Variables {
        self.filters
            .iter()
            .fold(0, |all, filter| all | filter.variables())
    }
}

/// A fact is a rule with no body.
#[derive(Clone, Debug)]
pub(crate) struct Rule {
    pub(crate) head: Atom,
    pub(crate) body: Body,
}
