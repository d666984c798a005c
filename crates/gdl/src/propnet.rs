//! From the atoms that may hold to the game's facts, roles, moves and net.

use foldhash::HashMap;
use gdc_ir::logic::{Fact, Logic, Offer, Role, Wire};
use gdc_ir::schema::{MAX_PLAYERS, Register};
use gdc_source::{Code, Diagnostic, FileId, Span};

use crate::ground::Grounder;
use crate::read::Sheet;
use crate::rules::{Keyword, Pattern};
use crate::simplify::simplified;
use crate::terms::{Term, Terms};

/// The most facts, the most moves and the most percepts of a game.
const MAX_NAMES: usize = 1 << 18;
/// The most bytes in the text of one of those.
const LONGEST_NAME: usize = 2000;

/// The net of a game, with no registers and no board as yet.
pub(crate) struct Propnet {
    pub(crate) logic: Logic,
    /// The terms of the logic's facts, moves and roles.
    pub(crate) facts: Vec<Term>,
    pub(crate) moves: Vec<Term>,
    pub(crate) roles: Vec<Term>,
}

type Built<T> = Result<T, Box<Diagnostic>>;

impl Sheet {
    /// The head of the first rule for a keyword, of those that may have this first argument.
    pub(crate) fn place_of(&self, keyword: Keyword, about: Option<Term>) -> Span {
        let heads = || {
            self.rules
                .iter()
                .map(|rule| &rule.head)
                .filter(|head| head.pattern.functor(&self.terms) == keyword.functor())
        };
        let is_about =
            |first: &Pattern| !matches!(*first, Pattern::Ground(term) if Some(term) != about);
        let own = heads().find(|head| head.pattern.args(&self.terms).first().is_none_or(is_about));
        own.or(heads().next())
            .map_or(Span::new(FileId::MAIN, 0..0), |head| head.span)
    }

    fn refusal(&self, code: Code, keyword: Keyword, message: String) -> Box<Diagnostic> {
        Box::new(Diagnostic::error(
            code,
            self.place_of(keyword, None),
            message,
        ))
    }

    /// Sorts the terms that a keyword gives, and writes them out.
    fn names(&self, terms: &Terms, keyword: Keyword, named: &mut Vec<Term>) -> Built<Vec<String>> {
        named.sort_unstable();
        named.dedup();
        let what = Keyword::ALL[keyword as usize].1;
        if named.len() > MAX_NAMES {
            let message = format!(
                "the game is too large to ground: `{what}` may give more than {MAX_NAMES} different terms"
            );
            return Err(self.refusal(Code::Limit, keyword, message));
        }
        named.sort_by(|&a, &b| terms.compare(a, b));
        let names: Option<Vec<String>> = named
            .iter()
            .map(|&term| terms.text_within(term, LONGEST_NAME))
            .collect();
        names.ok_or_else(|| {
            self.refusal(
                Code::Limit,
                keyword,
                format!("`{what}` gives a term of more than {LONGEST_NAME} bytes"),
            )
        })
    }
}

impl Propnet {
    pub(crate) fn new(sheet: &Sheet, grounder: &mut Grounder) -> Built<Self> {
        let (terms, roles) = (
            &grounder.terms,
            last_arguments(grounder, Keyword::Role, None),
        );
        let mut facts = last_arguments(grounder, Keyword::True, None);
        let fact_names = sheet.names(terms, Keyword::Next, &mut facts)?;
        let mut moves = roles
            .iter()
            .flat_map(|&role| last_arguments(grounder, Keyword::Legal, Some(role)))
            .collect();
        let move_names = sheet.names(terms, Keyword::Legal, &mut moves)?;
        let numbers: HashMap<Term, i32> = moves.iter().copied().zip(0..).collect();
        let atom = |keyword: Keyword, args: &[Term]| terms.find(keyword.functor().0, args);
        let mut inputs: Vec<Term> = facts
            .iter()
            .filter_map(|&fact| atom(Keyword::True, &[fact]))
            .collect();
        let offered = |&role: &Term| {
            let mut own = last_arguments(grounder, Keyword::Legal, Some(role));
            own.sort_by_key(|offered| numbers[offered]);
            let first_input = 1 + inputs.len();
            inputs.extend(
                own.iter()
                    .filter_map(|&offered| atom(Keyword::Does, &[role, offered])),
            );
            (own, first_input)
        };
        let offered: Vec<_> = roles.iter().map(offered).collect();

        let (circuit, wires) = grounder.circuit(&inputs)?;
        let terms = &grounder.terms;
        let wire = |keyword: Keyword, args: &[Term]| {
            terms
                .find(keyword.functor().0, args)
                .map_or(Wire::FALSE, |atom| wires[atom as usize])
        };
        let mut next: Vec<Wire> = facts
            .iter()
            .map(|&fact| wire(Keyword::Next, &[fact]))
            .collect();
        let (mut players, mut built) = (0, Vec::new());
        for (&role, (offered, first_input)) in roles.iter().zip(offered) {
            let name = sheet
                .names(terms, Keyword::Role, &mut vec![role])?
                .remove(0);
            let is_chance = name.eq_ignore_ascii_case("random");
            players += usize::from(!is_chance);
            let mut goals = Vec::new();
            for goal in last_arguments(grounder, Keyword::Goal, Some(role))
                .into_iter()
                .filter(|_| !is_chance)
            {
                let message = || {
                    format!(
                        "a goal is a whole number, but `{name}` may get `{}`",
                        terms.name(goal)
                    )
                };
                let value = terms
                    .number(goal)
                    .ok_or_else(|| sheet.refusal(Code::MisusedKeyword, Keyword::Goal, message()))?;
                goals.push((value, wire(Keyword::Goal, &[role, goal])));
            }
            goals.sort_unstable();
            let mut seen = last_arguments(grounder, Keyword::Sees, Some(role));
            let percepts = sheet.names(terms, Keyword::Sees, &mut seen)?;
            next.resize(next.len().next_multiple_of(32), Wire::FALSE);
            let first_percept = next.len();
            next.extend(
                seen.iter()
                    .map(|&percept| wire(Keyword::Sees, &[role, percept])),
            );
            let offer = |offered: Term| Offer {
                number: numbers[&offered],
                legal: wire(Keyword::Legal, &[role, offered]),
            };
            let (player, offers) = (
                (!is_chance).then_some(players),
                offered.into_iter().map(offer).collect(),
            );
            built.push(Role {
                name,
                player,
                offers,
                first_input,
                choice: Register::default(),
                goals,
                percepts,
                first_percept,
            });
        }
        if !(1..=MAX_PLAYERS as usize).contains(&players) {
            let message = format!(
                "a game needs from 1 to {MAX_PLAYERS} roles other than `random`, not {players}"
            );
            return Err(sheet.refusal(Code::Limit, Keyword::Role, message));
        }
        next.resize(next.len().next_multiple_of(32), Wire::FALSE);

        let mut terminal = wire(Keyword::Terminal, &[]);
        let mut outputs = [vec![&mut terminal], next.iter_mut().collect(), Vec::new()];
        for Role { offers, goals, .. } in &mut built {
            outputs[0].extend(offers.iter_mut().map(|offer| &mut offer.legal));
            outputs[2].extend(goals.iter_mut().map(|(_, wire)| wire));
        }
        let net = simplified(circuit.unordered(), &mut outputs);
        let fact = |(&fact, name)| Fact {
            name,
            is_initial: wire(Keyword::Init, &[fact]) == Wire::TRUE,
            site: None,
        };
        let logic = Logic {
            net,
            facts: facts.iter().zip(fact_names).map(fact).collect(),
            roles: built,
            moves: move_names,
            terminal,
            memory: Register::default(),
            next,
            pieces: Vec::new(),
        };
        Ok(Self {
            logic,
            facts,
            moves,
            roles,
        })
    }
}

/// Of the atoms of a keyword that may hold, and are about this role if one is given.
fn last_arguments(grounder: &Grounder, keyword: Keyword, role: Option<Term>) -> Vec<Term> {
    let each = grounder
        .atoms(keyword.functor())
        .iter()
        .map(|&atom| grounder.terms.args(atom));
    let about = each.filter(|args| role.is_none_or(|role| args[0] == role));
    about.map(|args| args[args.len() - 1]).collect()
}
