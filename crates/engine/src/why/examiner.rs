//! The evaluator, with what it takes to stop inside a rule and look around.

use std::collections::HashMap;

use gdc_ir::schema::Setting;
use gdc_ir::{Local, NodeId, Op, Program};
use gdc_runtime::{Evaluator, Move, Tracer, Value};
use gdc_source::Span;

use super::shape::{Shape, is_forced_pass, makes_moves};
use super::words::Words;
use crate::{Description, Position, StateView};

/// How many nodes one question may evaluate. Past that, it makes do with what it has found.
const PATIENCE: u64 = 60_000_000;

/// Notes what the evaluator sees.
pub(super) struct Witness<'p> {
    program: &'p Program,
    steps: u64,
    /// The different values that some nodes have had, as far as [`Self::VALUES`].
    pub(super) watched: HashMap<NodeId, Vec<Value>>,
    /// The moves and effects that have been made, and not only asked about.
    pub(super) emitted: Vec<NodeId>,
    /// How many questions are open.
    asking: u32,
}

impl Witness<'_> {
    pub(super) const VALUES: usize = 4;
}

impl Tracer for Witness<'_> {
    fn enter(&mut self, id: NodeId) {
        let node = self.program.node(id);
        self.steps += 1;
        self.asking += u32::from(!makes_moves(node.ty));
        if let Op::Emit(label) = node.op
            && self.asking == 0
            && !is_forced_pass(label.kind)
            && self.emitted.last() != Some(&id)
        {
            self.emitted.push(id);
        }
    }

    fn leave(&mut self, id: NodeId, value: &Value) {
        self.asking -= u32::from(!makes_moves(self.program.node(id).ty));
        if !self.watched.is_empty()
            && let Some(seen) = self.watched.get_mut(&id)
            && seen.len() < Self::VALUES
            && !seen.contains(value)
        {
            seen.push(value.clone());
        }
    }
}

pub(super) struct Examiner<'p> {
    pub(super) program: &'p Program,
    pub(super) schema: &'p Setting,
    pub(super) description: &'p dyn Description,
    pub(super) shape: Shape,
    pub(super) evaluator: Evaluator<'p, Witness<'p>>,
    /// The player who asks.
    pub(super) chooser: i32,
    /// The node that gave each local its value.
    pub(super) bound_to: HashMap<Local, NodeId>,
}

impl<'p> Examiner<'p> {
    /// With chance as it was before the position's moves were listed, so that the dice fall as they did.
    pub(super) fn new(position: &'p Position) -> Self {
        let (program, chooser) = (position.machine.rules.program(), position.mover() as i32);
        let witness = Witness {
            program,
            steps: 0,
            watched: HashMap::new(),
            emitted: Vec::new(),
            asking: 0,
        };
        let mut evaluator = position.machine.evaluator(program, witness);
        if let Some(roll) = position.roll_of(position.chosen.len()) {
            evaluator.chance = roll.clone();
        }
        *evaluator.local(Program::CHOOSER) = Value::Int(chooser);
        Self {
            program,
            schema: &program.schema,
            description: position.description(),
            shape: Shape::of(program),
            evaluator,
            chooser,
            bound_to: HashMap::new(),
        }
    }

    pub(super) fn span(&self, id: NodeId) -> Span {
        self.description.span(self.program.origin(id))
    }

    pub(super) fn words(&self) -> Words<'_> {
        Words {
            view: StateView {
                schema: self.schema,
                state: &self.evaluator.state,
            },
            viewer: self.chooser,
            sources: self.description.sources(),
        }
    }

    pub(super) fn is_tired(&self) -> bool {
        self.evaluator.tracer.steps > PATIENCE
    }

    /// `None` if it faults, which a rule may well do where it was never meant to be tried.
    pub(super) fn value(&mut self, id: NodeId) -> Option<Value> {
        self.evaluator.tracer.asking = 0;
        self.evaluator.evaluate_within(id, PATIENCE).ok()
    }

    pub(super) fn holds(&mut self, condition: NodeId) -> Option<bool> {
        Some(self.value(condition)?.bool())
    }

    pub(super) fn moves(&mut self, rule: NodeId) -> Option<Vec<Move>> {
        self.evaluator.tracer.asking = 0;
        self.evaluator.moves_of(rule, self.chooser).ok()
    }

    /// What `body` gives, and the moves and effects that it made.
    pub(super) fn noting<T>(&mut self, body: impl FnOnce(&mut Self) -> T) -> (T, Vec<NodeId>) {
        self.evaluator.tracer.emitted.clear();
        self.evaluator.tracer.asking = 0;
        let result = body(self);
        (result, std::mem::take(&mut self.evaluator.tracer.emitted))
    }

    pub(super) fn with<T>(
        &mut self,
        local: Local,
        value: Value,
        body: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let outer = std::mem::replace(self.evaluator.local(local), value);
        let result = body(self);
        *self.evaluator.local(local) = outer;
        result
    }

    /// Runs `body` inside a `Let`.
    pub(super) fn binding<T>(
        &mut self,
        local: Local,
        source: NodeId,
        body: impl FnOnce(&mut Self) -> Option<T>,
    ) -> Option<T> {
        let value = self.value(source)?;
        if !local.is_ambient() {
            self.bound_to.insert(local, source);
        }
        self.with(local, value, body)
    }

    /// Runs `body`, and takes back what it did to the position and the locals.
    pub(super) fn supposing<T>(&mut self, body: impl FnOnce(&mut Self) -> T) -> T {
        let variables = self.shape.variables.iter();
        let values: Vec<Value> = variables
            .map(|&local| self.evaluator.local(local).clone())
            .collect();
        let checkpoint = self.evaluator.state.checkpoint();
        let result = body(self);
        self.evaluator.state.rollback(&checkpoint);
        for (&local, value) in self.shape.variables.iter().zip(values) {
            *self.evaluator.local(local) = value;
        }
        result
    }

    /// The same, and takes back its draws of chance too, so that it leaves no trace.
    pub(super) fn aside<T>(&mut self, body: impl FnOnce(&mut Self) -> T) -> T {
        let chance = self.evaluator.chance.clone();
        let result = self.supposing(body);
        self.evaluator.chance = chance;
        result
    }
}

/// The items of a sequence.
pub(super) fn items(sequence: &Value) -> Vec<Value> {
    match sequence {
        Value::Listing(moves) => moves.iter().cloned().map(Value::Move).collect(),
        numbers => numbers.numbers().iter().copied().map(Value::Int).collect(),
    }
}
