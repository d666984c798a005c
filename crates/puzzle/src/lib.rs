//! Finds the ways to put a piece on each of some sites so that a condition holds.
//!
//! 1. The condition is evaluated with those pieces unknown, which gives a circuit.
//! 2. A SAT solver finds inputs that make the circuit true.
//! 3. The evaluator checks each of those. So a part that has no circuit, such as a flood, can be left free.
//!
//! Invariant: knows no description language, and gives no solution that the evaluator has not accepted.

#![warn(missing_docs)]

mod circuit;
mod symbolic;

use std::time::Instant;

use gdc_ir::schema::Place;
use gdc_ir::{NodeId, Program};
use gdc_runtime::primitives::perform;
use gdc_runtime::state::State;
use gdc_runtime::{Action, Chance, Evaluator, Fault};

use self::circuit::{Circuit, Number};
use self::symbolic::Encoder;

/// What is asked.
pub struct Puzzle {
    /// A program over the game's schema.
    pub program: Program,
    /// The node that must hold once every site has a piece.
    pub constraint: NodeId,
    /// The places to fill, unless a position has a piece there already.
    pub places: Vec<Place>,
    /// The kinds of piece that each may take.
    pub kinds: Vec<u16>,
}

/// What a search has found.
pub struct Solutions {
    /// Each as the piece for every place that was empty.
    pub found: Vec<Vec<(Place, u16)>>,
    /// Why it stopped.
    pub stop: Stop,
}

/// Why a search stopped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    /// There are no more.
    Exhausted,
    /// It has as many as were wanted.
    Enough,
    /// The deadline has passed.
    OutOfTime,
    /// The circuit would take too much memory.
    TooLarge,
}

impl Puzzle {
    /// Looks for so many solutions from a position. Fails if the constraint does.
    pub fn solve(
        &self,
        start: &State,
        wanted: usize,
        deadline: Instant,
    ) -> Result<Solutions, Fault> {
        let mut circuit = Circuit::new(deadline);
        let empty = self
            .places
            .iter()
            .filter(|&&place| start.top(place).count == 0);
        let kinds = || self.kinds.iter().map(|&kind| i32::from(kind));
        let unknowns: Vec<(Place, Number)> = empty
            .map(|&place| (place, circuit.one_of(kinds())))
            .collect();

        // Where the pieces are and whose they are is the same in every filling.
        let any: Vec<_> = unknowns.iter().map(|it| (it.0, self.kinds[0])).collect();
        let encoder = Encoder::new(
            &self.program,
            self.filled(start, &any),
            &unknowns,
            &mut circuit,
        );
        let holds = encoder.condition_of(self.constraint);
        circuit.require([holds]);

        let mut found = Vec::new();
        let stop = loop {
            if found.len() >= wanted {
                break Stop::Enough;
            } else if let Err(stop) = circuit.solve() {
                break stop;
            }
            let chosen: Vec<_> = unknowns.iter().map(|it| circuit.value_of(&it.1)).collect();
            circuit.require(chosen.iter().map(|&(_, literal)| !literal));
            let filling = (unknowns.iter().zip(chosen)).map(|(it, (kind, _))| (it.0, kind as u16));
            let filling: Vec<_> = filling.collect();
            let mut evaluator = Evaluator::at(
                &self.program,
                self.filled(start, &filling),
                Chance::seeded(0),
                (),
            );
            if evaluator.evaluate(self.constraint)?.bool() {
                found.push(filling);
            }
        };
        Ok(Solutions { found, stop })
    }

    /// A position with more pieces.
    pub fn filled(&self, start: &State, filling: &[(Place, u16)]) -> State {
        let mut state = start.clone();
        for &(place, kind) in filling {
            perform(&self.program.schema, &mut state, Action::add(place, kind));
        }
        state
    }
}
