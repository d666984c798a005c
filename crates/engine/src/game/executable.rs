//! Lowered programs, made ready to run.

use std::sync::{Arc, OnceLock};

use gdc_codegen::{Backend, Options, Rules};
use gdc_ir::schema::{Features, List};
use gdc_ir::{Op, Program, TurnField};
use gdc_runtime::state::Memory;
use gdc_source::Diagnostic;

use crate::{ActionSpace, Definition, Description, LengthLimit, Lowered, ObservationSpace, Stage};

/// The rules of one game, or those of a match, which has only players and end rules.
pub(crate) struct Executable {
    pub(crate) description: Arc<dyn Description>,
    pub(crate) rules: Rules,
    pub(crate) memory: Memory,
}

pub(crate) struct Compiled {
    pub(crate) name: String,
    pub(crate) warnings: Vec<Diagnostic>,
    pub(crate) limit: LengthLimit,
    pub(crate) main: Executable,
    /// Empty unless this is a match.
    pub(crate) stages: Vec<Stage<Executable>>,
    /// `None` if there are too many.
    pub(crate) actions: OnceLock<Option<ActionSpace>>,
    pub(crate) observations: OnceLock<ObservationSpace>,
}

impl Compiled {
    pub(crate) fn new(
        Definition {
            name,
            warnings,
            limit,
            main,
            stages,
        }: Definition,
        options: &Options,
    ) -> Self {
        // A match's own rules run only once a game, which does not repay the passes.
        let backend = if stages.is_empty() {
            options.backend
        } else {
            Backend::Evaluator
        };
        let main = Executable::new(
            main,
            &Options {
                backend,
                ..options.clone()
            },
        );
        let ready = |Stage { game, next, result }| Stage {
            game: Executable::new(game, options),
            next,
            result,
        };
        Self {
            name,
            warnings,
            limit,
            main,
            stages: stages.into_iter().map(ready).collect(),
            actions: OnceLock::new(),
            observations: OnceLock::new(),
        }
    }

    /// The game itself, or the first game of a match.
    pub(crate) fn opening(&self) -> &Executable {
        self.stages.first().map_or(&self.main, |stage| &stage.game)
    }
}

impl Executable {
    fn new(
        Lowered {
            program,
            description,
        }: Lowered,
        options: &Options,
    ) -> Self {
        let memory = Memory {
            last_move: reads_last_move(&program),
            clock: program.schema.has(Features::COUNTS_PLIES),
        };
        Self {
            description,
            rules: Rules::new(program, options),
            memory,
        }
    }
}

/// Whether the legal moves can depend on where the last move went. What follows a move sees only that move itself.
fn reads_last_move(program: &Program) -> bool {
    use TurnField::*;
    let (mut pending, mut seen) = (vec![program.moves], vec![false; program.nodes.len()]);
    let (mut consequences, mut runs_early) = (Vec::new(), false);
    while let Some(id) = pending
        .pop()
        .or_else(|| consequences.pop().filter(|_| runs_early))
    {
        if std::mem::replace(&mut seen[id.0 as usize], true) {
            continue;
        }
        match program.node(id).op {
            Op::Turn(
                LastFrom | LastTo | LastFromLevel | LastToLevel | LastFromType | LastToType
                | OriginOfTurn,
            )
            | Op::Turn(TouchedFrom | TouchedTo | TouchedFromLevel | TouchedToLevel)
            | Op::Stored(List::TOUCHED) => return true,
            Op::Call(function) => pending.push(program.function(function).body),
            Op::Then(function) => consequences.push(program.function(function).body),
            // These run consequences before any move is noted.
            Op::Apply | Op::Perform => runs_early = true,
            _ => {}
        }
        pending.extend(&program.node(id).args);
    }
    false
}
