//! The concepts that a description shows, gathered in one walk from the rows and `rules.txt`.

use std::collections::HashMap;

use gdc_engine::Concepts;
use gdc_source::Span;

use super::rules::{Question, RULES, Test};
use crate::check::{Checked, Node, Shape, Value};
use crate::ludemes::LANGUAGE;

/// A value, with the conversions and choices that led to it looked through.
struct Part {
    /// The parameter that it fills. The items of a list all fill the list's.
    param: &'static str,
    value: Value,
    /// The Rust name of its type, if that is a kind or a set of constants.
    of_type: &'static str,
    parts: Vec<Part>,
    /// What it and everything in it show.
    shows: Concepts,
}

struct Walk {
    players: i32,
    /// `implies`, read once for each row.
    implied: HashMap<*const crate::check::Ludeme, Concepts>,
    endings: Endings,
    /// What the moves of the pieces declared so far ask about who is on a site.
    pieces_ask: Concepts,
}

/// What each end rule shows, by the span of its result.
pub(crate) type Endings = HashMap<Span, Concepts>;

pub(super) fn concepts(root: &Checked, shape: Shape, players: i32) -> (Concepts, Endings) {
    let (mut parts, implied, endings) = (Vec::new(), HashMap::new(), Endings::new());
    let mut walk = Walk {
        players,
        implied,
        endings,
        pieces_ask: Concepts::default(),
    };
    walk.add("", root, shape, "", &mut parts);
    (shown_by(&parts), walk.endings)
}

fn shown_by<'a>(parts: impl IntoIterator<Item = &'a Part>) -> Concepts {
    parts.into_iter().map(|part| part.shows).collect()
}

impl Walk {
    fn add(
        &mut self,
        param: &'static str,
        checked: &Checked,
        shape: Shape,
        of_type: &'static str,
        out: &mut Vec<Part>,
    ) {
        let named = |inner: &'static str| if of_type.is_empty() { inner } else { of_type };
        let mut part = Part {
            param,
            value: checked.value.clone(),
            of_type,
            parts: Vec::new(),
            shows: Concepts::default(),
        };
        match (&checked.value, shape) {
            (Value::Absent, _) => return,
            (_, Shape::Optional(inner)) => return self.add(param, checked, *inner, of_type, out),
            (Value::Alternative(index, inner), Shape::Choice(all)) => {
                return self.add(param, inner, all[*index].shape, of_type, out);
            }
            (Value::Alternative(index, inner), Shape::Kind(kind)) => {
                return self.add(param, inner, kind.from[*index], named(kind.name), out);
            }
            (Value::List(items), Shape::List(item) | Shape::OneOrMany(item)) => {
                return items
                    .iter()
                    .for_each(|each| self.add(param, each, *item, "", out));
            }
            (Value::Keyword(..), Shape::Keywords(set)) => {
                part.apply_rules(&format!(":{}", set.name), "")
            }
            (Value::Node(node), _) => {
                part.of_type = named(node.ludeme.returns.name);
                self.fill(&mut part, node);
            }
            _ => {}
        }
        out.push(part);
    }

    fn fill(&mut self, part: &mut Part, node: &Node) {
        let row = node.ludeme;
        for (param, arg) in row.params.iter().zip(&node.args) {
            let default =
                (arg.is_absent() && param.default.is_some()).then(|| LANGUAGE.default_of(param));
            self.add(
                param.name(),
                default.as_ref().unwrap_or(arg),
                param.shape,
                "",
                &mut part.parts,
            );
        }
        let implied = self
            .implied
            .entry(std::ptr::from_ref(row))
            .or_insert_with(|| Concepts::named(row.implies.iter().copied()));
        part.shows = *implied | shown_by(&part.parts);
        self.follow_pieces(part, node.head);
        part.apply_rules(node.head, row.returns.name);
        if row.returns.name == "EndRule" {
            let ending = self.ending(part);
            let verdict = part.parts.iter().filter(|part| part.of_type == "Verdict");
            let result = node.arg("result").map(|result| result.span);
            self.endings.extend(
                result.map(|span| (span, (ending | shown_by(verdict)) & Concepts::branch("End"))),
            );
            part.shows |= ending;
        }
    }

    /// As in Ludii, `(forEach Piece)` asks what the pieces' own moves ask, so that a `not` around it turns that round.
    fn follow_pieces(&mut self, part: &mut Part, head: &str) {
        match head {
            "piece" | "tile" => {
                let asked = Concepts::named(["IsEmpty", "IsFriend", "IsEnemy"]);
                self.pieces_ask |= shown_by(part.at(&["moves"])) & asked;
            }
            "forEach Piece" if part.at(&["moves"]).is_empty() => part.shows |= self.pieces_ask,
            _ => {}
        }
    }

    /// What an end rule's condition and result show together.
    fn ending(&self, rule: &Part) -> Concepts {
        let cause = shown_by(rule.parts.iter().filter(|part| part.of_type == "Cond"));
        let result = rule.parts.iter().find(|part| part.is("result"));
        let says =
            |word: &str| result.is_some_and(|result| result.parts.iter().any(|part| part.is(word)));
        // With two players, the next one's loss is the mover's win.
        let theirs = says("Next") && self.players == 2;
        let outcome = match (says("Win"), says("Loss")) {
            _ if says("Draw") => "Draw",
            (won, lost) if says("Mover") && won || theirs && lost => "Win",
            (won, lost) if says("Mover") && lost || theirs && won => "Loss",
            _ => "",
        };
        let mut shown = super::endings::concepts(cause, outcome);
        if outcome == "Loss" && self.players == 2 {
            shown |= Concepts::named(["Misere"]);
        }
        shown
    }
}

impl Part {
    fn apply_rules(&mut self, head: &str, kind: &str) {
        let rules = RULES
            .get(head)
            .into_iter()
            .flatten()
            .filter(|rule| rule.kind.is_none_or(|only| only == kind));
        for rule in rules {
            if rule
                .tests
                .iter()
                .all(|test| self.passes(test) != test.negated)
            {
                let kept = rule.within.as_ref().map(|place| self.shown_outside(place));
                self.shows = (self.shows - (rule.drops - kept.unwrap_or_default())) | rule.adds;
            }
        }
    }

    /// What its arguments show, but for the one at a place.
    fn shown_outside(&self, place: &[&str]) -> Concepts {
        let Some((step, rest)) = place.split_first() else {
            return Concepts::default();
        };
        let shown = |part: &Part| {
            if part.param == *step {
                part.shown_outside(rest)
            } else {
                part.shows
            }
        };
        self.parts.iter().map(shown).collect()
    }

    fn at(&self, place: &[&str]) -> Vec<&Part> {
        place.iter().fold(vec![self], |outer, step| {
            outer
                .iter()
                .flat_map(|part| &part.parts)
                .filter(|part| *step == "*" || part.param == *step)
                .collect()
        })
    }

    fn number(&self) -> Option<i32> {
        if let Value::Int(number) = self.value {
            Some(number)
        } else {
            None
        }
    }

    fn is(&self, written: &str) -> bool {
        match &self.value {
            _ if written.strip_prefix(':') == Some(self.of_type) => true,
            Value::Keyword(word, _) => *word == written,
            Value::Bool(truth) => written == if *truth { "True" } else { "False" },
            Value::Int(number) => written.parse() == Ok(*number),
            Value::Node(node) => node.head == written,
            _ => false,
        }
    }

    fn passes(&self, test: &Test) -> bool {
        let found = self.at(&test.place);
        let mut each = found.iter();
        match &test.question {
            Question::Given => !found.is_empty(),
            Question::Shows(concepts) => each.any(|part| part.shows.meets(*concepts)),
            Question::Is(values) => each.any(|part| values.iter().any(|value| part.is(value))),
            Question::Above(least) => {
                each.any(|part| part.number().is_none_or(|number| number > *least))
            }
            Question::All(concepts) => {
                !found.is_empty() && each.all(|part| part.shows.meets(*concepts))
            }
            Question::Equals(other) => {
                let numbers = |parts: &[&Part]| {
                    parts
                        .iter()
                        .map(|part| part.number())
                        .collect::<Option<Vec<_>>>()
                };
                numbers(&found).is_some_and(|ours| Some(ours) == numbers(&self.at(other)))
            }
        }
    }
}
