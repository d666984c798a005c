//! The restrictions that give a set of rules one meaning, as a game.

use foldhash::{HashMap, HashSet};
use gdc_source::{Code, Diagnostic, FileId, Span, nearest};

use crate::dependencies::Dependencies;
use crate::read::Sheet;
use crate::rules::{Atom, Keyword, Rule, each_variable};
use crate::terms::Functor;

struct Validator<'a> {
    sheet: &'a Sheet,
    dependencies: &'a Dependencies,
    /// The relations that depend on play.
    of_play: HashSet<Functor>,
    found: &'a mut Vec<Diagnostic>,
}

pub(crate) fn validate(sheet: &Sheet, dependencies: &Dependencies, found: &mut Vec<Diagnostic>) {
    let mut validator = Validator {
        sheet,
        dependencies,
        of_play: dependencies.above(&[Keyword::True, Keyword::Does]),
        found,
    };
    validator.keywords();
    sheet
        .rules
        .iter()
        .for_each(|rule| validator.recursion(rule));
    validator.names();
}

impl Validator<'_> {
    fn name(&self, (symbol, _): Functor) -> &str {
        match self.sheet.terms.is_auxiliary(symbol) {
            true => "or",
            false => self.sheet.terms.spelling(symbol),
        }
    }

    fn keywords(&mut self) {
        use Keyword::*;
        let (terms, mut defined) = (&self.sheet.terms, Vec::new());
        let of_moves = self.dependencies.above(&[Does]);
        for Rule { head, body } in &self.sheet.rules {
            let relation = head.pattern.functor(terms);
            let (Some(keyword), name) = (Keyword::of(relation), terms.spelling(relation.0)) else {
                continue;
            };
            defined.extend((!defined.contains(&keyword)).then_some(keyword));
            let (forbidden, what) = match keyword {
                True | Does => {
                    let other = if keyword == True {
                        "`init` or `next`"
                    } else {
                        "`legal`"
                    };
                    Diagnostic::error(
                        Code::MisusedKeyword,
                        head.span,
                        format!("`{name}` can only be asked, in the body of a rule"),
                    )
                    .hint(format!("did you mean {other}?"))
                    .add_to(self.found);
                    continue;
                }
                Role | Init => (&self.of_play, "the course of play"),
                Legal | Terminal | Goal => (
                    &of_moves,
                    "`does`, which is known only once the moves are made",
                ),
                Next | Sees | Base | Input => continue,
            };
            for (atom, _) in body.atoms() {
                if forbidden.contains(&atom.pattern.functor(terms)) {
                    Diagnostic::error(
                        Code::MisusedKeyword,
                        atom.span,
                        format!("this makes `{name}` depend on {what}"),
                    )
                    .add_to(self.found);
                }
            }
        }
        let missing = [Role, Legal, Terminal, Goal]
            .into_iter()
            .filter(|keyword| !defined.contains(keyword));
        let missing: Vec<_> = missing
            .map(|keyword| format!("`{}`", self.name(keyword.functor())))
            .collect();
        if !missing.is_empty() {
            let message = format!(
                "a game needs {}, which no fact or rule gives",
                missing.join(" and ")
            );
            Diagnostic::error(Code::MisusedKeyword, Span::new(FileId::MAIN, 0..0), message)
                .add_to(self.found);
        }
    }

    fn recursion(&mut self, Rule { head, body }: &Rule) {
        let terms = &self.sheet.terms;
        let own = head.pattern.functor(terms);
        for (atom, _) in body
            .atoms()
            .into_iter()
            .filter(|&(_, is_negated)| is_negated)
        {
            let negated = atom.pattern.functor(terms);
            let is_cyclic = self.dependencies.stratum(negated) == self.dependencies.stratum(own);
            if is_cyclic && (!self.of_play.contains(&own) || self.may_lead_to(atom, head)) {
                let (name, other) = (self.name(own), self.name(negated));
                let through = if negated == own {
                    String::new()
                } else {
                    format!(", since `{other}` depends on `{name}`")
                };
                Diagnostic::error(
                    Code::UnstratifiedNegation,
                    atom.span,
                    format!("`{name}` depends on its own negation{through}"),
                )
                .add_to(self.found);
            }
        }
        // Terms that grow by way of other relations are caught when they pass the limit on depth.
        let grows = |&variable: &usize| {
            let mut binders = body
                .joined
                .iter()
                .filter(|atom| atom.pattern.variables() >> variable & 1 != 0)
                .peekable();
            binders.peek().is_some()
                && binders.all(|atom| {
                    atom.pattern.functor(terms) == own
                        && atom.pattern.depth_of(variable) < head.pattern.depth_of(variable)
                })
        };
        // A head with a constant of its own may never match the body again.
        let feeds_itself = body.joined.iter().any(|atom| {
            let mut args = atom
                .pattern
                .args(terms)
                .into_iter()
                .zip(head.pattern.args(terms));
            atom.pattern.functor(terms) == own
                && args.all(|(asked, given)| asked.variables() != 0 || asked == given)
        });
        if feeds_itself && each_variable(head.pattern.variables()).any(|variable| grows(&variable))
        {
            Diagnostic::error(
                Code::UnboundedRecursion,
                head.span,
                format!("this makes ever larger terms of `{}`", self.name(own)),
            )
            .hint("bind the variable by a relation that does not depend on this one")
            .add_to(self.found);
        }
    }

    /// Whether proving an atom may call for the rule with this head. Many games give one goal when another does not hold.
    fn may_lead_to(&self, asked: &Atom, head: &Atom) -> bool {
        let (Sheet { terms, rules }, mut pending) = (self.sheet, vec![asked]);
        let stratum = |atom: &Atom| self.dependencies.stratum(atom.pattern.functor(terms));
        let mut untried: Vec<&Rule> = rules
            .iter()
            .filter(|rule| stratum(&rule.head) == stratum(head))
            .collect();
        // So many rules in one cycle would take too long to follow.
        if untried.len() > 200 {
            return true;
        }
        while let Some(atom) = pending.pop() {
            for rule in
                untried.extract_if(.., |rule| rule.head.pattern.may_meet(terms, &atom.pattern))
            {
                if std::ptr::eq(&rule.head, head) {
                    return true;
                }
                pending.extend(rule.body.atoms().into_iter().map(|(atom, _)| atom));
            }
        }
        false
    }

    fn names(&mut self) {
        let Sheet { terms, rules } = self.sheet;
        let mut first: HashMap<_, (usize, Span)> = HashMap::default();
        let mut defined: HashSet<Functor> = [Keyword::True, Keyword::Does]
            .map(Keyword::functor)
            .into_iter()
            .collect();
        let mut names = Vec::new();
        for Rule { head, .. } in rules {
            let relation = head.pattern.functor(terms);
            first.entry(relation.0).or_insert((relation.1, head.span));
            names.extend(defined.insert(relation).then(|| terms.spelling(relation.0)));
        }
        let (mut reported, used) = (
            HashSet::default(),
            rules.iter().flat_map(|rule| rule.body.atoms()),
        );
        for atom in rules
            .iter()
            .map(|rule| &rule.head)
            .chain(used.map(|(atom, _)| atom))
        {
            let relation @ (symbol, arity) = atom.pattern.functor(terms);
            if reported.len() >= Diagnostic::MAX_REPORTED || reported.contains(&relation) {
                continue;
            }
            let name = terms.spelling(symbol);
            let warning = match first.get(&symbol) {
                Some(&(other, span)) if other != arity => {
                    let plural = if arity == 1 { "" } else { "s" };
                    let message = format!(
                        "`{name}` has {arity} argument{plural} here, and {other} elsewhere"
                    );
                    Diagnostic::warning(Code::ClashingArity, atom.span, message)
                        .related(span, format!("it has {other} here"))
                }
                _ if defined.contains(&relation) || symbol < Keyword::Sees.functor().0 => continue,
                _ => {
                    let warning = Diagnostic::warning(
                        Code::UndefinedRelation,
                        atom.span,
                        format!("no fact or rule gives `{name}`"),
                    );
                    match nearest(name, &names) {
                        Some(near) => warning.hint(format!("did you mean `{near}`?")),
                        None => warning.hint(
                            "to ask about a fact of the position, write `(true ...)` round it",
                        ),
                    }
                }
            };
            reported.insert(relation);
            warning.add_to(self.found);
        }
    }
}
