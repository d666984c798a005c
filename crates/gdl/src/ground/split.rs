//! Giving a relation of its own to a part of a body whose variables nothing else uses, so that it is worked out once.

use foldhash::HashMap;

use crate::rules::{Atom, Body, Pattern, Rule, Variables, each_variable};
use crate::terms::Terms;

/// The rule, and the rules for its parts. `known` has the relations made so far, by the atom and the variables kept.
pub(super) fn split(
    terms: &mut Terms,
    rule: &Rule,
    known: &mut HashMap<(Pattern, Variables), Pattern>,
) -> Vec<Rule> {
    let (mut rule, mut parts) = (rule.clone(), Vec::new());
    if rule.body.joined.len() + rule.body.filters.len() < 2 {
        return vec![rule];
    }
    let (mut seen, mut shared) = (0, rule.head.pattern.variables() | rule.body.filtered());
    for atom in &rule.body.joined {
        shared |= seen & atom.pattern.variables();
        seen |= atom.pattern.variables();
    }
    for atom in rule
        .body
        .joined
        .iter_mut()
        .filter(|atom| atom.pattern.variables() & !shared != 0)
    {
        let mut order = Vec::new();
        let pattern = atom.pattern.normalised(&mut order);
        let kept = (0..order.len())
            .filter(|&at| shared >> order[at] & 1 != 0)
            .fold(0, |all, at| all | 1 << at);
        let head = known.entry((pattern.clone(), kept)).or_insert_with(|| {
            let head = Atom {
                pattern: Pattern::auxiliary(terms, kept),
                span: atom.span,
            };
            let joined = vec![Atom {
                pattern,
                span: atom.span,
            }];
            parts.push(Rule {
                head: head.clone(),
                body: Body {
                    joined,
                    filters: Vec::new(),
                },
            });
            head.pattern
        });
        let (name, args) = (
            head.functor(terms).0,
            each_variable(kept).map(|at| Pattern::Variable(order[at])),
        );
        atom.pattern = Pattern::compound(terms, name, args.collect());
    }
    parts.push(rule);
    parts
}
