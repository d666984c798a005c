//! From trees of KIF to safe rules, with `or` multiplied out.

use gdc_source::{Code, Diagnostic, Reported, Span};

use crate::Tree;
use crate::rules::{Atom, Body, Filter, Keyword, Pattern, Rule, Variables, each_variable};
use crate::terms::Terms;

/// The most rules that the `or`s of one may stand for.
const MAX_BRANCHES: usize = 1024;
/// The most literals in all the rules, once those are multiplied out.
const MAX_LITERALS: usize = 1_000_000;
const MAX_ARITY: usize = 1000;

const CONNECTIVES: [&str; 5] = ["<=", "not", "or", "and", "distinct"];

/// The rules of a text, and the terms that they use.
#[derive(Clone)]
pub(crate) struct Sheet {
    pub(crate) terms: Terms,
    pub(crate) rules: Vec<Rule>,
}

struct Reader<'a> {
    sheet: Sheet,
    /// Those of the rule being read, each where it first comes.
    variables: Vec<(&'a str, Span)>,
    literals: usize,
    found: &'a mut Vec<Diagnostic>,
}

type Read<T> = Result<T, Reported>;

/// A sentence with a mistake is left out.
pub(crate) fn read(trees: &[Tree], found: &mut Vec<Diagnostic>) -> Sheet {
    let mut terms = Terms::default();
    Keyword::ALL
        .iter()
        .for_each(|(_, name, _)| _ = terms.symbol(name));
    let sheet = Sheet {
        terms,
        rules: Vec::new(),
    };
    let mut reader = Reader {
        sheet,
        variables: Vec::new(),
        literals: 0,
        found,
    };
    for tree in trees {
        if reader.literals <= MAX_LITERALS {
            reader.sentence(tree).ok();
        }
    }
    reader.sheet
}

/// The first word of a list, in lower case, and the rest.
fn opening(tree: &Tree) -> Option<(String, &[Tree])> {
    match tree {
        Tree::List(items, _) if let Some((Tree::Word(word, _), rest)) = items.split_first() => {
            Some((word.to_lowercase(), rest))
        }
        _ => None,
    }
}

impl<'a> Reader<'a> {
    fn refuse<T>(&mut self, code: Code, span: Span, message: impl Into<String>) -> Read<T> {
        Err(Diagnostic::error(code, span, message).add_to(self.found))
    }

    fn sentence(&mut self, tree: &'a Tree) -> Read<()> {
        self.variables.clear();
        let (head, literals) = match opening(tree) {
            Some((word, [head, literals @ ..])) if word == "<=" => (head, literals),
            _ => (tree, &[][..]),
        };
        let head = self.atom(head, true)?;
        for mut body in self.conjunction(literals, true, head.span)? {
            self.bind_role(&head, &mut body);
            let unbound = (head.pattern.variables() | body.filtered()) & !body.bound();
            for variable in each_variable(unbound) {
                let (name, span) = self.variables[variable];
                Diagnostic::error(Code::UnsafeVariable, span, format!("nothing gives `{name}` a value"))
                    .hint("a variable must be in a literal of the body that is not under `not` or `distinct`, in every branch of an `or`")
                    .add_to(self.found);
            }
            self.sheet.rules.push(Rule {
                head: head.clone(),
                body,
            });
        }
        Ok(())
    }

    /// Provers ask for the moves and goals of one role at a time, so some games never bind the variable for it.
    fn bind_role(&mut self, head: &Atom, body: &mut Body) {
        let keyword = Keyword::of(head.pattern.functor(&self.sheet.terms));
        if let (Some(Keyword::Legal | Keyword::Goal | Keyword::Sees), Pattern::Compound(_, args)) =
            (keyword, &head.pattern)
            && let Pattern::Variable(variable) = args[0]
            && body.bound() >> variable & 1 == 0
        {
            let (name, span) = self.variables[variable];
            Diagnostic::warning(
                Code::UnsafeVariable,
                span,
                format!("nothing gives `{name}` a value, so it is taken for any role"),
            )
            .hint(format!("add `(role {name})`"))
            .add_to(self.found);
            let pattern =
                Pattern::Compound(Keyword::Role.functor().0, vec![Pattern::Variable(variable)]);
            body.joined.push(Atom { pattern, span });
        }
    }

    fn term(&mut self, tree: &'a Tree) -> Read<Pattern> {
        let (name, args) = match tree {
            Tree::Word(word, span) if word.starts_with('?') => return self.variable(word, *span),
            Tree::Word(word, _) => (word, &[][..]),
            Tree::List(items, span) => match items.split_first() {
                _ if items.len() > MAX_ARITY => {
                    return self.refuse(
                        Code::Limit,
                        *span,
                        format!("this has more than {MAX_ARITY} arguments"),
                    );
                }
                Some((Tree::Word(word, _), args)) if !word.starts_with('?') => (word, args),
                _ => {
                    return self.refuse(Code::NotASentence, *span, "a list must begin with a name");
                }
            },
        };
        let head = self.sheet.terms.symbol(name);
        let args = args.iter().map(|arg| self.term(arg)).collect::<Read<_>>()?;
        Ok(Pattern::compound(&mut self.sheet.terms, head, args))
    }

    fn variable(&mut self, name: &'a str, span: Span) -> Read<Pattern> {
        let is_it = |(known, _): &(&str, Span)| known.to_lowercase() == name.to_lowercase();
        let index = self.variables.iter().position(is_it).unwrap_or_else(|| {
            self.variables.push((name, span));
            self.variables.len() - 1
        });
        if index >= Variables::BITS as usize {
            return self.refuse(
                Code::Limit,
                span,
                format!("a rule may have at most {} variables", Variables::BITS),
            );
        }
        Ok(Pattern::Variable(index))
    }

    fn atom(&mut self, tree: &'a Tree, is_head: bool) -> Read<Atom> {
        let (pattern, span) = (self.term(tree)?, tree.span());
        if matches!(pattern, Pattern::Variable(_)) {
            return self.refuse(
                Code::NotASentence,
                span,
                "a variable cannot stand for a whole sentence",
            );
        }
        let (head, arity) = pattern.functor(&self.sheet.terms);
        let name = self.sheet.terms.spelling(head).to_lowercase();
        match Keyword::ALL.get(head as usize) {
            _ if CONNECTIVES.contains(&&*name) => self.refuse(
                Code::MisusedKeyword,
                span,
                format!("`{name}` cannot stand here, where a relation is needed"),
            ),
            // GDL has done without these three, and older games use the names for relations of their own.
            Some((Keyword::Sees | Keyword::Base | Keyword::Input, ..)) | None => {
                Ok(Atom { pattern, span })
            }
            Some(&(_, _, wanted)) if wanted == arity => Ok(Atom { pattern, span }),
            Some(&(_, _, wanted)) => {
                let wanted = ["no argument", "one argument", "two arguments"][wanted];
                let message = format!("`{name}` takes {wanted}, not {arity}");
                if is_head {
                    return self.refuse(Code::MisusedKeyword, span, message);
                }
                Diagnostic::warning(Code::ClashingArity, span, message + ", so this never holds")
                    .add_to(self.found);
                Ok(Atom { pattern, span })
            }
        }
    }

    /// The ways in which a literal can come out as `holds`.
    fn literal(&mut self, tree: &'a Tree, holds: bool) -> Read<Vec<Body>> {
        let only = |filter| {
            Ok(vec![Body {
                joined: Vec::new(),
                filters: vec![filter],
            }])
        };
        let (word, args) = opening(tree).unwrap_or_default();
        match (&*word, args, holds) {
            ("not", [inner], _) => self.literal(inner, !holds),
            ("distinct", [a, b], _) => only(Filter::Compare {
                sides: [self.term(a)?, self.term(b)?],
                are_same: !holds,
            }),
            ("not", ..) => {
                self.refuse(Code::MisusedKeyword, tree.span(), "`not` takes one literal")
            }
            ("distinct", ..) => self.refuse(
                Code::MisusedKeyword,
                tree.span(),
                "`distinct` takes two terms",
            ),
            ("and", _, true) | ("or", _, false) => self.conjunction(args, holds, tree.span()),
            ("and" | "or", ..) => {
                let mut branches = Vec::new();
                for arg in args {
                    branches.extend(self.literal(arg, holds)?);
                }
                match branches.iter().all(|branch| branch.joined.is_empty()) {
                    true => only(Filter::Any(
                        branches
                            .into_iter()
                            .map(|branch| Filter::All(branch.filters))
                            .collect(),
                    )),
                    false => Ok(branches),
                }
            }
            (.., true) => Ok(vec![Body {
                joined: vec![self.atom(tree, false)?],
                filters: Vec::new(),
            }]),
            (.., false) => only(Filter::Not(self.atom(tree, false)?)),
        }
    }

    fn conjunction(&mut self, literals: &'a [Tree], holds: bool, span: Span) -> Read<Vec<Body>> {
        let mut bodies = vec![Body::default()];
        for literal in literals {
            let mut branches = self.literal(literal, holds)?;
            if bodies.len() * branches.len() > 16 {
                branches = self.named(branches, literal.span());
            }
            let size = |body: &Body| body.joined.len() + body.filters.len();
            let [old, new] =
                [&bodies, &branches].map(|bodies| bodies.iter().map(size).sum::<usize>());
            self.literals += old * (branches.len() - 1) + new * bodies.len();
            if bodies.len() * branches.len() > MAX_BRANCHES {
                return self.refuse(
                    Code::Limit,
                    span,
                    format!("the `or`s here stand for more than {MAX_BRANCHES} rules"),
                );
            } else if self.literals > MAX_LITERALS {
                return self.refuse(
                    Code::Limit,
                    span,
                    format!("the rules have more than {MAX_LITERALS} literals"),
                );
            }
            let copies = bodies
                .into_iter()
                .flat_map(|body| std::iter::repeat_n(body, branches.len()));
            bodies = copies.collect();
            for (body, branch) in bodies.iter_mut().zip(branches.iter().cycle()) {
                body.joined.extend_from_slice(&branch.joined);
                body.filters.extend_from_slice(&branch.filters);
            }
        }
        Ok(bodies)
    }

    /// Makes a relation of some branches, if each binds all of their variables.
    fn named(&mut self, branches: Vec<Body>, span: Span) -> Vec<Body> {
        let variables = branches
            .iter()
            .fold(0, |all, branch| all | branch.bound() | branch.filtered());
        if branches.len() == 1 || branches.iter().any(|branch| branch.bound() != variables) {
            return branches;
        }
        let head = Atom {
            pattern: Pattern::auxiliary(&mut self.sheet.terms, variables),
            span,
        };
        let rules = branches.into_iter().map(|body| Rule {
            head: head.clone(),
            body,
        });
        self.sheet.rules.extend(rules);
        vec![Body {
            joined: vec![head],
            filters: Vec::new(),
        }]
    }
}
