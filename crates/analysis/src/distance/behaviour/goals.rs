//! What a game is played for, read from what its end rules depend on.
//!
//! The reading goes by meaning where it can. Negations are pushed inwards, a comparison is the same either way round,
//! one side's loss is the other's win, and a score, variable or trigger stands for whatever sets it.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::term::{Mentions, Term};
use crate::distance::bag::Bag;

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    struct Goals: u32 {
        const CHECKMATE = 1;
        const LINE = 1 << 1;
        const CONNECTION = 1 << 2;
        const LOOP = 1 << 3;
        const PATTERN = 1 << 4;
        const GROUPS = 1 << 5;
        const TERRITORY = 1 << 6;
        const GATHER = 1 << 7;
        const REACH = 1 << 8;
        const TARGET = 1 << 9;
        const WIPE_OUT = 1 << 10;
        const SHED = 1 << 11;
        const HEAPS = 1 << 12;
        const POINTS = 1 << 13;
        const MAJORITY = 1 << 14;
        const BLOCK = 1 << 15;
        const BE_BLOCKED = 1 << 16;
    }
}

pub(super) const TO_WIPE_OUT: &str = "played to wipe out the enemy";
pub(super) const TO_SHED: &str = "played to be rid of one's pieces";

/// Each goal with its name and its vagueness. Where a rule asks for two things at once, the vaguer is only a proviso:
/// checkmate is not about having no move, nor is a line of one's pieces about how many there are.
const GOALS: [(Goals, &str, u8); 17] = [
    (Goals::CHECKMATE, "played for checkmate", 0),
    (Goals::LINE, "played for a line", 1),
    (Goals::CONNECTION, "played for a connection", 1),
    (Goals::LOOP, "played for a loop", 1),
    (Goals::PATTERN, "played for a pattern", 1),
    (Goals::GROUPS, "played for groups", 1),
    (Goals::TERRITORY, "played for territory", 1),
    (Goals::GATHER, "played to gather pieces in a region", 2),
    (Goals::REACH, "played to reach a place", 3),
    (Goals::TARGET, "played to take one kind of piece", 4),
    (Goals::WIPE_OUT, TO_WIPE_OUT, 5),
    (Goals::SHED, TO_SHED, 5),
    (Goals::HEAPS, "played for heaps of counters", 6),
    (Goals::POINTS, "played for points", 7),
    (Goals::MAJORITY, "played for the number of pieces", 8),
    (Goals::BLOCK, "played to leave the enemy no move", 9),
    (Goals::BE_BLOCKED, "played to be left with no move", 9),
];

/// How many steps are followed from a variable to another that sets it.
const LONGEST_CHAIN: usize = 3;

/// Where rules keep a number for later: the ludeme that reads it, and a variable's name.
type Store = (&'static str, Option<Arc<str>>);

/// What a test wants of a quantity.
#[derive(Clone, Copy, PartialEq)]
enum Wanted {
    Few,
    Any,
    Many,
}

/// The role that a rule gives a result to, and whether that is a win.
type Award = Option<(&'static str, bool)>;

/// Knows what each store stands for.
#[derive(Default)]
struct Reader(BTreeMap<Store, Goals>);

pub(super) fn goals(game: &Term) -> Bag {
    let mut reader = Reader::default();
    for _ in 0..LONGEST_CHAIN {
        let mut next = Reader::default();
        reader.trace_stores(game, Goals::empty(), &mut next);
        reader = next;
    }
    named(reader.end_rules(game, &mut Vec::new()))
}

/// For rules that have no ludemes to read.
pub(super) fn by_concepts(concepts: gdc_engine::Concepts) -> Bag {
    let shown = [
        ("LineEnd", Goals::LINE),
        ("ReachEnd", Goals::REACH),
        ("NoTargetPieceEnd", Goals::TARGET),
        ("EliminatePiecesEnd", Goals::WIPE_OUT),
        ("NoMovesEnd", Goals::BLOCK),
        ("ScoringEnd", Goals::POINTS | Goals::MAJORITY),
    ];
    named(
        shown
            .into_iter()
            .filter(|(name, _)| concepts.contains(name))
            .map(|(_, goals)| goals)
            .collect(),
    )
}

fn named(found: Goals) -> Bag {
    Bag::of_set(
        GOALS
            .iter()
            .filter(|goal| found.contains(goal.0))
            .map(|goal| goal.1),
    )
}

/// The goals of those parts that are the least vague.
fn sharpest(parts: impl Iterator<Item = Goals>) -> Goals {
    let vagueness = |part: Goals| {
        GOALS
            .iter()
            .find(|goal| part.contains(goal.0))
            .map_or(u8::MAX, |goal| goal.2)
    };
    parts.fold(Goals::empty(), |best, part| {
        match vagueness(part).cmp(&vagueness(best)) {
            std::cmp::Ordering::Less => part,
            std::cmp::Ordering::Equal => best | part,
            std::cmp::Ordering::Greater => best,
        }
    })
}

/// Whether the side that a term is about is known to be the one that wins.
fn is_about_winner(term: &Term, award: Award) -> bool {
    let side = |role: &'static str| match role {
        "TeamMover" | "Friend" => "Mover",
        "Enemy" | "NonMover" => "Next",
        role => role,
    };
    let subject = ["player", "owners", "by"]
        .iter()
        .find_map(|param| term.arg(param));
    let Some((subject, (role, wins))) =
        subject.filter(|subject| subject.kind.is_empty()).zip(award)
    else {
        return false;
    };
    let is_numbered = |role: &str| role.ends_with(|letter: char| letter.is_ascii_digit());
    !matches!(subject.head, "" | "All")
        && is_numbered(subject.head) == is_numbered(role)
        && (side(subject.head) == side(role)) == wins
}

/// Whether an `(all Sites …)` asks for a piece on every site of a fixed region.
fn is_filled(all: &Term) -> bool {
    let [region, first] = &all.parts[..] else {
        return false;
    };
    let (mut test, mut holds) = (first, true);
    while let ("not", [inner]) = (test.head, &test.parts[..]) {
        (test, holds) = (inner, !holds);
    }
    region.mentions.contains(Mentions::FIXED_REGION)
        && test.head == if holds { "is Occupied" } else { "is Empty" }
}

fn store(term: &Term) -> Option<Store> {
    let reader = match term.head {
        "var" | "set Var" => {
            return Some(("var", term.arg("name").and_then(|name| name.text.clone())));
        }
        "is Triggered" | "trigger" => "is Triggered",
        "score" | "set Score" | "addScore" => "score",
        "value Player" => "value Player",
        "set Value" if term.arg("player").is_some() => "value Player",
        _ => return None,
    };
    Some((reader, None))
}

/// A comparison with a plain number, as the quantity, the relation that it must have, and the number.
fn comparison(term: &Term, holds: bool) -> Option<(&Term, &'static str, i32)> {
    // Each relation, the same with its sides exchanged, and its negation.
    const RELATIONS: [[&str; 3]; 6] = [
        ["=", "=", "!="],
        ["!=", "!=", "="],
        ["<", ">", ">="],
        ["<=", ">=", ">"],
        [">", "<", "<="],
        [">=", "<=", "<"],
    ];
    let form = |relation: &str, column: usize| {
        RELATIONS
            .iter()
            .find(|row| row[0] == relation)
            .map(|row| row[column])
    };
    let (relation, [a, b]) = (form(term.head, if holds { 0 } else { 2 })?, &term.parts[..]) else {
        return None;
    };
    match (a.number, b.number) {
        (_, Some(number)) => Some((a, relation, number)),
        (Some(number), _) => Some((b, form(relation, 1)?, number)),
        _ => None,
    }
}

impl Reader {
    /// A store stands for what its new value is worked out from, or else for the test that led to its being set.
    fn trace_stores(&self, term: &Term, mut cause: Goals, found: &mut Self) {
        if !term.mentions.contains(Mentions::WRITING) {
            return;
        }
        if let Some(store) = store(term).filter(|_| term.kind == "Moves") {
            let values = term.parts.iter().filter(|part| part.param != "then");
            let value = sharpest(values.map(|part| self.quantity(part, None, Wanted::Many)))
                - Goals::POINTS;
            *found.0.entry(store).or_default() |= if value.is_empty() { cause } else { value };
        }
        if term.head == "forEach Group" {
            cause = Goals::GROUPS;
        }
        let guard = term
            .parts
            .first()
            .filter(|first| matches!(term.head, "if" | "apply") && first.kind == "Cond");
        for part in term
            .parts
            .iter()
            .filter(|part| part.mentions.contains(Mentions::WRITING))
        {
            let cause = guard.map_or(cause, |guard| {
                self.test(guard, None, part.param != "otherwise")
            });
            self.trace_stores(part, cause, found);
        }
    }

    /// The goals of the rules in a term that give a win or a loss. `tests` are those on the way to it.
    fn end_rules<'t>(&self, term: &'t Term, tests: &mut Vec<&'t Term>) -> Goals {
        match (term.head, &term.parts[..]) {
            ("result", [who, outcome]) if matches!(outcome.head, "Win" | "Loss") => sharpest(
                tests
                    .iter()
                    .map(|test| self.test(test, Some((who.head, outcome.head == "Win")), true)),
            ),
            // The tests only say when to count.
            ("byScore" | "payoffs", scores) => {
                let counted = scores.iter().flat_map(|score| &score.parts);
                let goals: Goals = counted
                    .map(|part| self.quantity(part, None, Wanted::Many))
                    .collect();
                Goals::POINTS
                    | if goals.is_empty() {
                        self.stored(&("score", None))
                    } else {
                        goals
                    }
            }
            (_, parts) => {
                let outer = tests.len();
                tests.extend(
                    parts
                        .iter()
                        .filter(|part| term.kind == "EndRule" && part.kind == "Cond"),
                );
                let goals = parts
                    .iter()
                    .map(|part| self.end_rules(part, tests))
                    .collect();
                tests.truncate(outer);
                goals
            }
        }
    }

    fn stored(&self, store: &Store) -> Goals {
        self.0.get(store).copied().unwrap_or_default()
    }

    /// What is sought by making a test come out as `holds`.
    fn test(&self, term: &Term, award: Award, holds: bool) -> Goals {
        if let Some((quantity, relation, number)) = comparison(term, holds) {
            let wanted = match (relation, number) {
                ("=" | "<=", ..=-1) | ("<", 0) if quantity.head == "where" => return Goals::TARGET,
                (_, ..=-1) if quantity.head == "where" => return Goals::empty(),
                ("<" | "<=", _) | ("=", ..=1) => Wanted::Few,
                ("!=" | ">", 0) | (">=", 1) => Wanted::Any,
                _ => Wanted::Many,
            };
            return self.quantity(quantity, award, wanted);
        }
        let parts = |holds| {
            term.parts
                .iter()
                .map(move |part| self.test(part, award, holds))
        };
        match (term.head, holds) {
            ("not", _) => parts(!holds).collect(),
            ("and", true) | ("or", false) => sharpest(parts(holds)),
            ("and" | "or", _) => parts(holds).collect(),
            ("no Moves", true) if is_about_winner(term, award) => Goals::BE_BLOCKED,
            ("no Moves", true) | ("can Move", false) => Goals::BLOCK,
            ("no Moves" | "can Move", _) => Goals::empty(),
            ("all Sites", true) if is_filled(term) => Goals::GATHER,
            ("no Pieces" | "all Sites", true) => self.subject(term, award, Wanted::Few),
            ("no Pieces" | "all Sites", false) => self.subject(term, award, Wanted::Any),
            _ => self.subject(term, award, Wanted::Many),
        }
    }

    fn quantity(&self, term: &Term, award: Award, wanted: Wanted) -> Goals {
        if term.kind == "Cond" {
            self.test(term, award, true)
        } else {
            self.subject(term, award, wanted)
        }
    }

    /// What a term looks at.
    fn subject(&self, term: &Term, award: Award, wanted: Wanted) -> Goals {
        if let Some(store) = store(term) {
            return self.stored(&store)
                | if store.0 == "score" {
                    Goals::POINTS
                } else {
                    Goals::empty()
                };
        }
        let arrival = if wanted == Wanted::Any {
            Goals::REACH
        } else {
            Goals::GATHER
        };
        let is_one_site = |site: &Term| {
            site.number.is_some() || matches!(site.head, "last" | "to" | "where" | "centrePoint")
        };
        match term.head {
            "is Threatened" => Goals::CHECKMATE,
            "is Line" | "sites Row" | "sites Column" => Goals::LINE,
            "is Connected" | "pathExtent" => Goals::CONNECTION,
            "is Loop" => Goals::LOOP,
            "is Pattern" | "sites Pattern" => Goals::PATTERN,
            "count Groups" | "size Group" | "sites Group" => Goals::GROUPS,
            "size Territory" => Goals::TERRITORY,
            "where" | "is Within" => Goals::REACH,
            "is In" if term.parts.first().is_some_and(is_one_site) => Goals::REACH,
            "who" | "what" | "is Occupied" if !term.mentions.contains(Mentions::VARYING_SITE) => {
                Goals::REACH
            }
            "count" => Goals::HEAPS,
            "count Pieces"
                if term
                    .arg("in")
                    .is_some_and(|region| region.head != "sites Board") =>
            {
                arrival
            }
            "count Pieces" | "no Pieces" | "sites Occupied" => match wanted {
                Wanted::Any => Goals::empty(),
                Wanted::Many => Goals::MAJORITY,
                Wanted::Few if is_about_winner(term, award) => Goals::SHED,
                Wanted::Few if term.arg("name").or(term.arg("component")).is_some() => {
                    Goals::TARGET
                }
                Wanted::Few => Goals::WIPE_OUT,
            },
            _ => {
                let parts = term
                    .parts
                    .iter()
                    .map(|part| self.quantity(part, award, wanted));
                let combines_regions = matches!(
                    term.head,
                    "intersection" | "difference" | "=" | "all Sites" | "forEach"
                ) && term.parts.iter().any(|part| part.kind == "Region");
                if combines_regions
                    && term
                        .mentions
                        .contains(Mentions::FIXED_REGION | Mentions::PIECES)
                {
                    sharpest(parts.map(|part| part - Goals::REACH).chain([arrival]))
                } else if matches!(term.head, "if" | "+") {
                    parts.collect()
                } else {
                    sharpest(parts)
                }
            }
        }
    }
}
