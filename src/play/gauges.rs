//! Check and the running score, which no position holds. Both are read by evaluating a part of the game's own rules.

use gdc_engine::schema::{Features, Place, Tally};
use gdc_engine::state::State;
use gdc_engine::{Chance, Form, Outline, Position};
use gdc_ir::{Footprints, NodeId, Op, Program, Type};
use gdc_runtime::{Evaluator, Value};

/// A rule that needs more steps than this is not read.
const STEPS: u64 = 2_000_000;

/// Of one game, which in a match is one of its games.
#[derive(Default)]
pub(super) struct Gauges {
    /// The name of each piece that the mover may not leave threatened, and the test of whether they have.
    checks: Vec<(String, NodeId)>,
    /// The effects that set the final scores, unless play keeps a score.
    final_scores: Vec<NodeId>,
    /// Whether play keeps a score.
    is_scored: bool,
}

pub(super) struct Scores {
    /// From player 1.
    pub(super) points: Vec<i32>,
    /// They are what the rules would count if the game ended now.
    pub(super) are_provisional: bool,
}

fn program_of(position: &Position) -> Option<&Program> {
    (position.game().programs()).find(|program| std::ptr::eq(&*program.schema, position.schema()))
}

/// The name in `(is Threatened (id "King" Mover) …)`, if that asks about where the piece stands.
fn guarded_piece(form: &Form) -> Option<&str> {
    let id = form.arg("what")?.form().filter(|id| id.name == "id")?;
    let is_movers = id.values().any(|it| matches!(it, Outline::Word("Mover")));
    let is_where_it_stands = form.arg("sites").is_none_or(|sites| {
        let mut forms = sites.forms().map(|form| form.name).peekable();
        forms.peek().is_some() && forms.all(|name| ["where", "id", "mover"].contains(&name))
    });
    let name = id.values().find_map(|it| match it {
        Outline::Text(name) => Some(&**name),
        _ => None,
    });
    name.filter(|_| is_movers && is_where_it_stands)
}

impl Gauges {
    pub(super) fn new(position: &Position) -> Self {
        let Some(program) = program_of(position) else {
            return Self::default();
        };
        let description = position.description();
        let named = |name| (description.outline().forms()).filter(move |form| form.name == name);
        let mut gauges = Self {
            is_scored: (description.outline().forms())
                .any(|it| ["set Score", "addScore"].contains(&it.head)),
            ..Self::default()
        };
        // Either reading could give a secret away.
        let has_any = named("is Threatened")
            .chain(named("byScore"))
            .next()
            .is_some();
        if position.game().hides_information() || !has_any {
            return gauges;
        }
        let footprints = Footprints::of(program);
        let nodes_of = |form: &Form| -> Vec<NodeId> {
            let all = (0..program.nodes.len() as u32).map(NodeId);
            all.filter(|&id| description.span(program.origin(id)) == form.span)
                .collect()
        };
        let forbidden = named("do").filter_map(|form| form.arg("if_afterwards"));
        for form in forbidden.flat_map(Outline::forms) {
            let Some(name) = guarded_piece(form).filter(|_| form.name == "is Threatened") else {
                continue;
            };
            // Arguments come before their node, so the last is the whole test.
            let test = nodes_of(form).pop().filter(|&id| {
                program.node(id).ty == Type::Bool && footprints[id].free.lexical().is_empty()
            });
            if gauges.checks.iter().all(|(known, _)| known != name) {
                gauges
                    .checks
                    .extend(test.map(|test| (name.to_owned(), test)));
            }
        }
        if let Some(form) = named("byScore").next().filter(|_| !gauges.is_scored) {
            let mut stores = nodes_of(form);
            stores.retain(|&id| program.node(id).op == Op::StoreTally(Tally::Score));
            if stores.iter().all(|&id| footprints[id].free.is_empty()) {
                gauges.final_scores = stores;
            }
        }
        gauges
    }

    /// Whether pieces of this name may not be left threatened.
    pub(super) fn is_royal(&self, name: &str) -> bool {
        self.checks.iter().any(|(royal, _)| royal == name)
    }

    /// The places of the pieces in check: the mover's, or at the end those of whoever would have moved next.
    pub(super) fn in_check(&self, position: &Position) -> Vec<Place> {
        let Some(program) = program_of(position).filter(|_| !self.checks.is_empty()) else {
            return Vec::new();
        };
        let (schema, mut state) = (position.schema(), position.state().clone());
        let turn = &mut state.turn;
        if turn.over {
            (turn.prev, turn.mover, turn.next) = (turn.mover, turn.next, turn.mover);
            (turn.over, turn.moves_this_turn) = (false, 0);
            turn.active = gdc_engine::schema::Players::first(schema.players);
        }
        let holds = |&&(_, test): &&(String, NodeId)| {
            let answer = evaluator(program, &state).evaluate_within(test, STEPS);
            matches!(answer, Ok(Value::Bool(true)))
        };
        let names: Vec<String> = (self.checks.iter().filter(holds))
            .map(|(name, _)| format!("{name}{}", state.turn.mover))
            .collect();
        (0..schema.layout.places() as Place)
            .filter(|&place| {
                names.contains(&schema.pieces[usize::from(state.top(place).what)].name)
            })
            .collect()
    }

    /// `None` if the game has no score, or none that can be told yet.
    pub(super) fn scores(&self, position: &Position) -> Option<Scores> {
        let players = 1..=position.game().players();
        let has_final = position.is_over() && position.schema().has(Features::SCORES);
        if position.game().is_match() || self.is_scored || has_final {
            return Some(Scores {
                points: players.map(|player| position.score(player)).collect(),
                are_provisional: false,
            });
        }
        let program = program_of(position).filter(|_| !self.final_scores.is_empty())?;
        let mut counting = evaluator(program, position.state());
        for &store in &self.final_scores {
            counting.evaluate_within(store, STEPS).ok()?;
        }
        Some(Scores {
            points: (players.map(|it| counting.state.tally(Tally::Score, it as i32))).collect(),
            are_provisional: true,
        })
    }
}

fn evaluator<'p>(program: &'p Program, state: &State) -> Evaluator<'p> {
    Evaluator::at(program, state.clone(), Chance::seeded(0), ())
}
