//! Handing the machine's position to the evaluator, for one step.

use gdc_ir::schema::Dimensions;
use gdc_ir::{NodeId, Program, Type};
use gdc_runtime::state::State;
use gdc_runtime::{Evaluator, Fault, Tracer, Value};

use super::Machine;

impl Machine<'_> {
    /// What a number comes to in this position. Its program may be any that has this game's schema.
    pub fn evaluate(&mut self, program: &Program, number: NodeId) -> i32 {
        self.evaluating(program, |evaluator| {
            evaluator.evaluate(number).map(|value| value.scalar())
        })
    }

    /// An evaluator in a copy of this position.
    pub fn evaluator<'p, T: Tracer>(&self, program: &'p Program, tracer: T) -> Evaluator<'p, T> {
        let mut state = self.state.clone();
        state.forget();
        self.evaluator_at(program, state, tracer)
    }

    fn evaluator_at<'p, T: Tracer>(
        &self,
        program: &'p Program,
        state: State,
        tracer: T,
    ) -> Evaluator<'p, T> {
        let mut evaluator = Evaluator::at(program, state, self.chance.clone(), tracer);
        (evaluator.standing, evaluator.budget) =
            (self.standing.as_deref().cloned(), self.budget.clone());
        let ambient = evaluator.ambient().iter_mut().zip(self.rules.ambient);
        for ((value, ty), &word) in ambient.zip(&self.frame) {
            match ty {
                Some(Type::Int) => *value = Value::Int(word as i32),
                Some(Type::Bool) => *value = Value::Bool(word != 0),
                _ => {}
            }
        }
        evaluator
    }

    pub(super) fn evaluating<T: Default>(
        &mut self,
        program: &Program,
        step: impl FnOnce(&mut Evaluator) -> Result<T, Fault>,
    ) -> T {
        let state = std::mem::replace(&mut self.state, State::new(Dimensions::default(), &[]));
        let mut evaluator = self.evaluator_at(program, state, ());
        evaluator.trace = self.is_tracing.then(Vec::new);
        let outcome = step(&mut evaluator);
        for (value, word) in evaluator.ambient().iter().zip(&mut self.frame) {
            if matches!(value, Value::Int(_) | Value::Bool(_)) {
                *word = u64::from(value.scalar() as u32);
            }
        }
        self.trace.extend(evaluator.trace.into_iter().flatten());
        (self.state, self.chance) = (evaluator.state, evaluator.chance);
        outcome
            .map_err(|fault| self.halt(fault))
            .unwrap_or_default()
    }

    pub(super) fn add_moves(&mut self, moves: &[gdc_runtime::Move]) {
        for whole in moves {
            let listed = self.listing.store(whole);
            self.listing.moves.push(listed);
        }
    }
}
