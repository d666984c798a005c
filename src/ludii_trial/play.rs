//! Recording a random game for Ludii to load.

use gdc_engine::{Action, Chance, EndCause, Kind, ListedMove, PlayError, Position, stream};
use gdc_ir::{Kernel, NodeId, Op, Program};
use gdc_runtime::{Evaluator, Tracer, Value};

use super::actions::Namer;
use super::format::{LudiiTrial, Record};
use super::play_traced;
use crate::Game;

impl LudiiTrial {
    /// Why a game's trials cannot be recorded, if they cannot.
    pub(crate) fn obstacle(game: &Game) -> Option<&'static str> {
        let reasons = [
            (game.is_match(), "a match"),
            (game.is_simultaneous(), "a game of simultaneous moves"),
            (game.puzzle().is_some(), "a deduction puzzle"),
            (game.logic().is_some(), "a game of GDL"),
        ];
        reasons.into_iter().find(|it| it.0).map(|it| it.1)
    }

    /// Plays uniformly random moves to the end. Gives the last position too.
    pub(crate) fn random(game: &Game, seed: u64) -> Result<(Self, Position), PlayError> {
        let (generator, mut chooser) = (stream(seed, 0), Chance::seeded(stream(seed, 1)));
        let mut position = game.start_with(Chance::split_mix(generator))?;
        position.stop_tracking();
        let namer = Namer {
            schema: game.schema(),
            names: game.names(),
        };
        let placements = namer.records(&start_actions(game.program(), generator));
        let mut trial = Self {
            game: game.source().name().to_owned(),
            generator,
            set_up: placements.len(),
            moves: (placements.into_iter())
                .map(|it| whole(0, it.ends(), vec![it]))
                .collect(),
            ..Self::default()
        };
        while !position.is_over() {
            let (count, mover) = (position.move_count()?, position.mover());
            let index = chooser.uniform(count);
            let listed = position.listed_move(index);
            let mut actions = namer.records(&play_traced(&mut position, index)?);
            let ends = Some(listed.sites).filter(|&sites| sites != [-1; 2]);
            mark_decision(&mut actions, listed, ends);
            trial.moves.push(whole(mover, ends, actions));
            trial.legal.push(count);
        }
        let end_type = match position.end_cause() {
            Some(EndCause::Limit) => "TurnLimit",
            _ => "NaturalEnd",
        };
        trial.end_type = Some(end_type.to_owned());
        trial.ranks = position.ranking().unwrap_or_default();
        Ok((trial, position))
    }
}

fn whole(mover: usize, ends: Option<[i32; 2]>, actions: Vec<Record>) -> Record {
    let record = (Record::new("Move").with("mover", mover))
        .with_any("from", ends.map(|ends| ends[0]))
        .with_any("to", ends.map(|ends| ends[1]));
    Record {
        actions: Some(actions),
        ..record
    }
}

/// Marks the action that the player chose. A pass is an action to Ludii, and follows any roll.
fn mark_decision(actions: &mut Vec<Record>, listed: ListedMove, ends: Option<[i32; 2]>) {
    let is_roll = |it: &&Record| matches!(&*it.name, "SetStateAndUpdateDice" | "SetDiceAllEqual");
    let rolled = actions.iter().take_while(is_roll).count();
    if listed.label.kind.is_pass() {
        let is_forced = (listed.label.kind != Kind::Pass).then_some(true);
        let pass = Record::new("Pass").with("decision", true);
        return actions.insert(rolled, pass.with_any("forced", is_forced));
    }
    let names: &[&str] = match listed.label.kind {
        Kind::Add | Kind::Shoot => &["Add", "Insert"],
        Kind::Remove => &["Remove"],
        Kind::Promote => &["Promote"],
        Kind::Select => &["Select"],
        Kind::SwapPlayers => &["Swap"],
        Kind::Propose => &["Propose"],
        Kind::Vote => &["Vote"],
        _ => &["Move", "StackMove", "Copy"],
    };
    let has_ends = |&at: &usize| actions[at].ends() == ends;
    let mut fitting = (rolled..actions.len()).filter(has_ends);
    let named = fitting
        .clone()
        .find(|&at| names.contains(&&*actions[at].name));
    if let Some(at) = named
        .or(fitting.next())
        .filter(|_| listed.label.is_decision)
    {
        actions[at] = actions[at].clone().with("decision", true);
    }
}

/// Hears what the start rules do.
struct SetUps {
    /// The nodes whose values are such actions.
    nodes: Vec<NodeId>,
    actions: Vec<Action>,
}

impl Tracer for SetUps {
    fn leave(&mut self, node: NodeId, value: &Value) {
        if let Value::Actions(actions) = value
            && self.nodes.contains(&node)
        {
            self.actions.extend_from_slice(actions);
        }
    }
}

fn start_actions(program: &Program, generator: u64) -> Vec<Action> {
    let set_ups = program
        .nodes
        .iter()
        .filter(|node| node.op == Op::Kernel(Kernel::SetUp));
    let tracer = SetUps {
        nodes: set_ups.map(|node| node.args[0]).collect(),
        actions: Vec::new(),
    };
    let mut evaluator = Evaluator::new(program, Chance::split_mix(generator), tracer);
    // The game has been started once already, so this does not fail.
    _ = evaluator.start();
    evaluator.tracer.actions
}
