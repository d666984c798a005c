//! From a checked description to rules that run.

use gdc_codegen::{Backend, Options, Rules};
use gdc_ir::schema::{Features, List};
use gdc_ir::{Op, Program, TurnField};
use gdc_runtime::state::Memory;

use crate::check::{Description, describe};
use crate::expand::Inputs;
use crate::ludemes::{Formula, LoweredGame, Lowering, Probing, Root, Subgame};
use crate::source::{Code, Diagnostic, Diagnostics, Source};

/// The rules of one game, or those of a match, which has only players and end rules.
pub(super) struct Executable {
    pub(super) description: Description,
    pub(super) rules: Rules,
    pub(super) lowering: Lowering,
    pub(super) memory: Memory,
}

/// One game of a match. Its formulas are written in the match's file, but have the origins of its own lowering.
pub(super) struct Stage {
    pub(super) game: Executable,
    pub(super) next: Option<Formula>,
    pub(super) result: Option<Formula>,
}

pub(super) struct Compiled {
    pub(super) name: String,
    pub(super) warnings: Vec<Diagnostic>,
    pub(super) main: Executable,
    /// Empty unless this is a match.
    pub(super) stages: Vec<Stage>,
}

pub(super) fn compile(
    description: Description,
    inputs: Inputs,
    probing: Probing,
    options: &Options,
) -> Result<Compiled, Diagnostics> {
    let mut lowered = LoweredGame::new(&description, probing)?;
    let mut of_match = Match {
        source: description.sources.main(),
        players: lowered.players(),
        inputs,
        options,
        diagnostics: lowered.take_diagnostics(),
    };
    let mut stages = Vec::new();
    for subgame in lowered.subgames() {
        stages.extend(of_match.stage(subgame)?);
    }
    let warnings = of_match.diagnostics;
    if warnings.iter().any(Diagnostic::is_error) {
        return Err(Diagnostics::new(description.sources, warnings));
    }
    // A match's own rules run only once a game, which does not repay the passes.
    let backend = if stages.is_empty() { options.backend } else { Backend::Evaluator };
    let name = lowered.name().to_owned();
    let main = Executable::new(description, lowered, &Options { backend, ..options.clone() });
    Ok(Compiled { name, warnings, main, stages })
}

impl Executable {
    fn new(description: Description, lowered: LoweredGame, options: &Options) -> Self {
        let (program, lowering) = lowered.finish();
        let memory = Memory { last_move: reads_last_move(&program), clock: program.schema.has(Features::COUNTS_PLIES) };
        Self { description, rules: Rules::new(program, options), lowering, memory }
    }
}

/// Whether the legal moves can depend on where the last move went. What follows a move sees only that move itself.
fn reads_last_move(program: &Program) -> bool {
    use TurnField::*;
    let (mut pending, mut seen) = (vec![program.moves], vec![false; program.nodes.len()]);
    let (mut consequences, mut runs_early) = (Vec::new(), false);
    while let Some(id) = pending.pop().or_else(|| consequences.pop().filter(|_| runs_early)) {
        if std::mem::replace(&mut seen[id.0 as usize], true) {
            continue;
        }
        match program.node(id).op {
            Op::Turn(LastFrom | LastTo | LastFromLevel | LastToLevel | LastFromType | LastToType | OriginOfTurn)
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

/// A match whose games are being compiled.
struct Match<'a> {
    source: &'a Source,
    players: i32,
    inputs: Inputs<'a>,
    options: &'a Options,
    /// About its own file.
    diagnostics: Vec<Diagnostic>,
}

impl Match<'_> {
    /// Errors in the game's own file are returned, and those in the match's are noted.
    fn stage(&mut self, subgame: &Subgame) -> Result<Option<Stage>, Diagnostics> {
        let name = &subgame.name;
        let Some(source) = self.inputs.loader.subgame(name, self.source) else {
            Diagnostic::error(Code::MissingSubgame, name.span, format!("there is no game \"{}\"", name.value))
                .hint("a match finds its games beside itself, or in the `lud` folder or jar that goes with `--defs`")
                .add_to(&mut self.diagnostics);
            return Ok(None);
        };
        let inputs = Inputs { options: subgame.option.as_slice(), ruleset: None, ..self.inputs };
        let description = describe::<Root>(&source, inputs)?;
        let mut lowered = LoweredGame::new(&description, Probing::Off)?;
        let mut refuse =
            |why| _ = Diagnostic::error(Code::InvalidArgument, name.span, why).add_to(&mut self.diagnostics);
        if !lowered.subgames().is_empty() {
            refuse("a match cannot be part of another match".to_owned());
        } else if lowered.players() != self.players {
            refuse(format!("this game is for {}, and the match for {}", lowered.players(), self.players));
        }
        // The game's warnings point into its own file.
        lowered.take_diagnostics();
        let [next, result] = lowered.formulas([&subgame.next, &subgame.result]);
        self.diagnostics.append(&mut lowered.take_diagnostics());
        Ok(Some(Stage { game: Executable::new(description, lowered, self.options), next, result }))
    }
}
