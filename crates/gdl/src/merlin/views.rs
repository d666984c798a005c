//! The edges of the board graph, each named by the relation that joins its sites.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashSet;
use gdc_board::Site;

use super::projections::picked;
use super::{Board, Equipment, Target};
use crate::ground::Grounder;
use crate::read::Sheet;
use crate::rules::{Atom, Keyword, Pattern, Rule};
use crate::terms::{Functor, Term};

/// The steps that finding the instances of one rule may take, and the most instances or atoms that make a view.
const STEPS: usize = 2_000_000;
const MAX_INSTANCES: usize = 20_000;
/// The most rules whose instances are looked for.
const MAX_RULES: usize = 500;

type Chains = BTreeSet<Vec<Site>>;

pub(super) fn views(
    sheet: &Sheet,
    grounder: &mut Grounder,
    moves: &[Term],
    equipment: &Equipment,
) -> Vec<(String, Vec<Vec<Site>>)> {
    let (board, mut views) = (&equipment.board, BTreeMap::<String, Chains>::new());
    let mut add = |name: &str, chains: Vec<Vec<Site>>| {
        let chains = chains.into_iter().filter_map(|sites| chain(board, sites));
        views.entry(name.to_owned()).or_default().extend(chains);
    };
    let is_view = |relation: Functor| {
        Keyword::of(relation).is_none() && !sheet.terms.is_auxiliary(relation.0)
    };
    let (mut met, mut joined) = (HashSet::default(), 0);
    for rule in &sheet.rules {
        let relation = rule.head.pattern.functor(&sheet.terms);
        let name = sheet.terms.spelling(relation.0);
        if is_view(relation) && met.insert(relation) {
            add(name, by_arguments(grounder, board, relation));
        }
        if is_view(relation)
            && joined < MAX_RULES
            && let Some(chains) = by_inputs(grounder, board, rule)
        {
            add(name, chains);
            joined += 1;
        }
    }
    for (&offer, ends) in moves.iter().zip(&equipment.ends) {
        if let (Some(from), &Target::Site(to)) = (ends.from, &ends.to) {
            add(grounder.terms.name(offer), vec![vec![from, to]]);
        }
    }
    // A relation that joins nearly every pair of sites, such as "differs from", says nothing of the board.
    let sites = board.cells.len();
    let tells = |chains: &Chains| {
        let links: HashSet<&[Site]> = chains.iter().flat_map(|chain| chain.windows(2)).collect();
        !links.is_empty() && 10 * links.len() <= 4 * sites * (sites - 1)
    };
    let views = views.into_iter().filter(|(_, chains)| tells(chains));
    views
        .map(|(name, chains)| (name, chains.into_iter().collect()))
        .collect()
}

/// Two or more different sites, in order along their line if they lie on one, and otherwise from the lower end.
fn chain(board: &Board, mut sites: Vec<Site>) -> Option<Vec<Site>> {
    let mut met = HashSet::default();
    sites.retain(|&site| met.insert(site));
    let mut sorted = sites.clone();
    sorted.sort_unstable();
    if sites.first() > sites.last() {
        sites.reverse();
    }
    (sites.len() > 1).then(|| {
        if board.are_in_line(&sorted) {
            sorted
        } else {
            sites
        }
    })
}

/// The sites that each atom of a relation names.
fn by_arguments(grounder: &Grounder, board: &Board, relation: Functor) -> Vec<Vec<Site>> {
    let (atoms, width) = (grounder.atoms(relation), board.columns.len());
    if atoms.len() > MAX_INSTANCES {
        return Vec::new();
    }
    let site = |atom: Term, first: usize| board.site_at(grounder.terms.args(atom), first);
    let (mut places, mut first) = (Vec::new(), 0);
    while first < relation.1 {
        let is_site = atoms.iter().all(|&atom| site(atom, first).is_some());
        places.extend(is_site.then_some(first));
        first += if is_site { width } else { 1 };
    }
    atoms
        .iter()
        .map(|&atom| {
            places
                .iter()
                .filter_map(|&first| site(atom, first))
                .collect()
        })
        .collect()
}

/// The sites whose facts each instance of a rule asks for; `None` unless it asks for several.
fn by_inputs(grounder: &mut Grounder, board: &Board, rule: &Rule) -> Option<Vec<Vec<Site>>> {
    let terms = &mut grounder.terms;
    let asked = rule
        .body
        .joined
        .iter()
        .filter(|atom| atom.pattern.functor(terms) == Keyword::True.functor());
    let facts: Vec<Pattern> = asked
        .flat_map(|atom| atom.pattern.args(terms))
        .filter(|fact| fact.functor(terms) == board.relation)
        .collect();
    (facts.len() > 1).then_some(())?;
    let name = terms.auxiliary();
    let head = Atom {
        pattern: Pattern::compound(terms, name, facts),
        span: rule.head.span,
    };
    let found = grounder
        .instances(
            Rule {
                head,
                body: rule.body.clone(),
            },
            STEPS,
        )
        .filter(|found| found.len() <= MAX_INSTANCES);
    let site = |&fact: &Term| board.site(&picked(grounder.terms.args(fact), &board.columns));
    let sites = |atom: Term| grounder.terms.args(atom).iter().filter_map(site).collect();
    Some(found.into_iter().flatten().map(sites).collect())
}
