//! Handing the machine's position to the evaluator, for one step.

use gdc_ir::schema::Dimensions;
use gdc_ir::{NodeId, Program, Type};
use gdc_runtime::state::State;
use gdc_runtime::{Evaluator, Fault, Value};

use super::Machine;

impl Machine<'_> {
    /// What a number comes to in this position. Its program may be any that has this game's schema.
    pub fn evaluate(&mut self, program: &Program, number: NodeId) -> i32 {
        self.evaluating(program, |evaluator| {
            evaluator.evaluate(number).map(|value| value.scalar())
        })
    }

    pub(super) fn evaluating<T: Default>(
        &mut self,
        program: &Program,
        step: impl FnOnce(&mut Evaluator) -> Result<T, Fault>,
    ) -> T {
        let state = std::mem::replace(&mut self.state, State::new(Dimensions::default(), &[]));
        let mut evaluator = Evaluator::at(program, state, self.chance.clone(), ());
        (evaluator.standing, evaluator.budget) =
            (self.standing.as_deref().cloned(), self.budget.clone());
        evaluator.trace = self.is_tracing.then(Vec::new);
        for ((value, ty), &word) in evaluator
            .ambient()
            .iter_mut()
            .zip(self.rules.ambient)
            .zip(&self.frame)
        {
            match ty {
                Some(Type::Int) => *value = Value::Int(word as i32),
                Some(Type::Bool) => *value = Value::Bool(word != 0),
                _ => {}
            }
        }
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
