//! Tries a goal against the rules as they are written, to say which rule gives it or where each stops.
//!
//! The game's net has already answered, and this only looks for the words. So it may give up, on rules that are too
//! deep or that recur on the left, and then it points at the rules without a cause.

use gdc_gdl::Tree;
use gdc_source::Span;

const MAX_STEPS: u32 = 2_000_000;
const MAX_DEPTH: u32 = 300;
/// How far the cause is followed into the relations that a rule asks about.
const MAX_LEVELS: u32 = 3;
const MAX_REASONS: usize = 4;

/// A tree, and the use of a rule whose variables it has.
#[derive(Clone, Copy)]
struct Term<'t>(&'t Tree, u32);

fn is(tree: &Tree, keyword: &str) -> bool {
    matches!(tree, Tree::Word(word, _) if word.eq_ignore_ascii_case(keyword))
}

/// What follows a keyword at the head of a list.
fn form<'t>(tree: &'t Tree, keyword: &str) -> Option<&'t [Tree]> {
    match tree {
        Tree::List(items, _) if is(items.first()?, keyword) => Some(&items[1..]),
        _ => None,
    }
}

/// Its head, and its literals with the negative ones last, by when their variables have values.
fn clause(sentence: &Tree) -> (&Tree, Vec<&Tree>) {
    let Some([head, body @ ..]) = form(sentence, "<=") else {
        return (sentence, Vec::new());
    };
    let mut body: Vec<&Tree> = body.iter().collect();
    body.sort_by_key(|it| form(it, "not").or(form(it, "distinct")).is_some());
    (head, body)
}

struct Prover<'t> {
    sentences: &'t [Tree],
    facts: &'t [Tree],
    bindings: Vec<(Term<'t>, Term<'t>)>,
    /// The goals that are being proved, so that none is used for its own proof.
    open: Vec<String>,
    uses: u32,
    steps: u32,
    depth: u32,
}

type Then<'a, 't> = &'a mut dyn FnMut(&mut Prover<'t>) -> bool;

impl<'t> Prover<'t> {
    fn variable(Term(tree, scope): Term<'t>) -> Option<(&'t str, u32)> {
        match tree {
            Tree::Word(word, _) if word.starts_with('?') => Some((word, scope)),
            _ => None,
        }
    }

    fn resolved(&self, mut term: Term<'t>) -> Term<'t> {
        while let Some((name, scope)) = Self::variable(term)
            && let Some(&(_, value)) = (self.bindings.iter().rev())
                .find(|(known, _)| known.1 == scope && is(known.0, name))
        {
            term = value;
        }
        term
    }

    fn text(&self, term: Term<'t>, depth: u32) -> String {
        match self.resolved(term) {
            Term(Tree::Word(word, _), _) => word.to_lowercase(),
            // A variable may have been bound to a term that holds it.
            _ if depth > 8 => "...".to_owned(),
            Term(Tree::List(items, _), scope) => {
                let items = items.iter().map(|it| self.text(Term(it, scope), depth + 1));
                format!("({})", items.collect::<Vec<_>>().join(" "))
            }
        }
    }

    fn unify(&mut self, a: Term<'t>, b: Term<'t>, depth: u32) -> bool {
        let (a, b) = (self.resolved(a), self.resolved(b));
        self.steps += 1;
        match (a.0, b.0) {
            (_, Tree::Word(word, _)) if is(a.0, word) && (a.1 == b.1 || !word.starts_with('?')) => {
            }
            _ if Self::variable(a).is_some() => self.bindings.push((a, b)),
            _ if Self::variable(b).is_some() => self.bindings.push((b, a)),
            (Tree::List(one, _), Tree::List(other, _)) if one.len() == other.len() => {
                let mut pairs = one.iter().zip(other);
                return depth < MAX_DEPTH
                    && pairs.all(|(x, y)| self.unify(Term(x, a.1), Term(y, b.1), depth + 1));
            }
            _ => return false,
        }
        true
    }

    /// Runs `body` where two terms are one.
    fn given(&mut self, a: Term<'t>, b: Term<'t>, body: Then<'_, 't>) -> bool {
        let bound = self.bindings.len();
        let holds = self.unify(a, b, 0) && body(self);
        self.bindings.truncate(bound);
        holds
    }

    /// Whether `then` holds for some way in which a literal does.
    fn prove(&mut self, literal: Term<'t>, then: Then<'_, 't>) -> bool {
        if self.steps > MAX_STEPS || self.depth > MAX_DEPTH {
            self.steps = MAX_STEPS + 1;
            return false;
        }
        self.depth += 1;
        let Term(tree, scope) = literal;
        let holds = if let Some([inner]) = form(tree, "not") {
            !self.prove(Term(inner, scope), &mut |_| true) && then(self)
        } else if let Some([a, b]) = form(tree, "distinct") {
            !self.given(Term(a, scope), Term(b, scope), &mut |_| true) && then(self)
        } else if let Some(options) = form(tree, "or") {
            options.iter().any(|it| self.prove(Term(it, scope), then))
        } else if let Some([wanted]) = form(tree, "true") {
            (self.facts.iter()).any(|fact| self.given(Term(wanted, scope), Term(fact, 0), then))
        } else {
            self.derive(literal, then)
        };
        self.depth -= 1;
        holds
    }

    fn derive(&mut self, goal: Term<'t>, then: Then<'_, 't>) -> bool {
        let text = self.text(goal, 0);
        if self.open.contains(&text) {
            return false;
        }
        self.open.push(text);
        let holds = self.sentences.iter().any(|sentence| {
            let head = form(sentence, "<=").and_then(<[Tree]>::first);
            self.uses += 1;
            let scope = self.uses;
            self.given(goal, Term(head.unwrap_or(sentence), scope), &mut |this| {
                this.prove_all(&clause(sentence).1, scope, &mut |this| {
                    let closed = this.open.pop();
                    let holds = then(this);
                    this.open.extend(closed);
                    holds
                })
            })
        });
        self.open.pop();
        holds
    }

    fn prove_all(&mut self, literals: &[&'t Tree], scope: u32, then: Then<'_, 't>) -> bool {
        match literals {
            [] => then(self),
            [first, rest @ ..] => self.prove(Term(first, scope), &mut |this| {
                this.prove_all(rest, scope, then)
            }),
        }
    }

    /// For each sentence that could give a goal: whether it does, its place or that of the literal at which it stops,
    /// and that in words.
    fn accounts(&mut self, goal: Term<'t>, levels: u32) -> Vec<(bool, Span, String)> {
        let (mut found, wanted) = (Vec::new(), self.text(goal, 0));
        for sentence in self.sentences {
            let (head, body) = clause(sentence);
            self.uses += 1;
            let scope = self.uses;
            self.given(goal, Term(head, scope), &mut |this| {
                let mut holds =
                    |&count: &usize| this.prove_all(&body[..count], scope, &mut |_| true);
                let met = (1..=body.len()).take_while(&mut holds).count();
                match body.get(met) {
                    _ if this.steps > MAX_STEPS => {
                        found.push((
                            false,
                            sentence.span(),
                            format!("this is a rule for {wanted}"),
                        ));
                    }
                    None => found.push((true, sentence.span(), format!("this gives {wanted}"))),
                    Some(&literal) => {
                        this.prove_all(&body[..met], scope, &mut |this| {
                            found.extend(this.cause(Term(literal, scope), levels));
                            true
                        });
                    }
                }
                true
            });
        }
        found
    }

    /// A literal that fails, after any rules behind it that do.
    fn cause(&mut self, literal: Term<'t>, levels: u32) -> Vec<(bool, Span, String)> {
        let mut found = match levels {
            0 => Vec::new(),
            _ => self.accounts(literal, levels - 1),
        };
        let message = format!("{} does not hold", self.text(literal, 0));
        found.push((false, literal.0.span(), message));
        found
    }
}

/// What the rules say of a goal, such as `terminal`, where some facts hold. `holds` is the true answer.
pub(super) fn explain(
    sentences: &[Tree],
    facts: &[&str],
    goal: &str,
    holds: bool,
) -> Vec<(Span, String)> {
    let (Ok(facts), Ok(goals)) = (super::parse(&facts.join(" ")), super::parse(goal)) else {
        return Vec::new();
    };
    let mut prover = Prover {
        sentences,
        facts: &facts,
        bindings: Vec::new(),
        open: Vec::new(),
        uses: 0,
        steps: 0,
        depth: 0,
    };
    let accounts = match &goals[..] {
        [goal] => prover.accounts(Term(goal, 0), MAX_LEVELS),
        _ => Vec::new(),
    };
    let fitting = accounts.into_iter().filter(|account| account.0 == holds);
    let found = fitting.map(|(_, span, message)| (span, message));
    found.take(MAX_REASONS).collect()
}
