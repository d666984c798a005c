//! From a checked description to rules that run.

use std::sync::Arc;

use crate::check::{Arg, Description, describe, find_subgame};
use crate::expand::Settings;
use crate::ir::{Features, Int, Reads, Rules, Setting, Teams};
use crate::lower::Lowering;
use crate::ludemes::{GameDraft, Lowerer, Pass, Root, Subgame};
use crate::source::{Code, Diagnostic, Diagnostics, Source, Sources};
use crate::state::Memory;

/// The setting and rules of one game, or those of a match, which has only players and end rules.
pub(super) struct Program {
    pub(super) setting: Setting,
    pub(super) rules: Rules,
    pub(super) memory: Memory,
    /// What its faults point into.
    pub(super) sources: Arc<Sources>,
}

/// One game of a match.
pub(super) struct Stage {
    pub(super) program: Program,
    pub(super) description: Description,
    pub(super) next: Option<Int>,
    pub(super) result: Option<Int>,
}

pub(super) struct Compiled {
    pub(super) name: String,
    pub(super) description: Description,
    pub(super) warnings: Vec<Diagnostic>,
    pub(super) program: Program,
    /// Empty unless this is a match.
    pub(super) stages: Vec<Stage>,
}

pub(super) fn compile(description: Description, settings: &Settings, pass: Pass) -> Result<Compiled, Diagnostics> {
    let (mut cx, root) = lower(&description, pass)?;
    let mut stages = Vec::new();
    for subgame in &root.subgames {
        stages.extend(stage(&mut cx, subgame, description.sources.main(), settings, pass)?);
    }
    let warnings = std::mem::take(&mut cx.diagnostics);
    if warnings.iter().any(Diagnostic::is_error) {
        return Err(Diagnostics::new(description.sources, warnings));
    }
    Ok(Compiled { name: root.name, program: program(cx, &description), description, warnings, stages })
}

fn program(cx: Lowerer, description: &Description) -> Program {
    let homes = cx.game.homes();
    let GameDraft { pass, mut setting, mut rules, .. } = cx.game;
    setting.homes = homes;
    if pass == Pass::Optimised {
        rules.pace = crate::optimise::pace::plan(&setting, &rules);
    }
    let recent = Reads::STATE | Reads::LAST_TO | Reads::IMPURE;
    let memory = Memory {
        last_move: rules.phases.iter().any(|phase| phase.play.reads().intersects(recent)),
        clock: setting.has(Features::COUNTS_PLIES),
    };
    Program { setting, rules, memory, sources: Arc::clone(&description.sources) }
}

/// The rules as a program of the IR.
pub(super) fn lower_to_ir(description: &Description) -> Result<Lowering, Diagnostics> {
    let (mut cx, _) = lower(description, Pass::Plain)?;
    crate::lower::program(&mut cx, &description.root).map_err(|_| {
        cx.diagnostics.retain(Diagnostic::is_error);
        Diagnostics::new(Arc::clone(&description.sources), cx.diagnostics)
    })
}

/// Lowers a game once to find its features, and again to build it.
fn lower(description: &Description, pass: Pass) -> Result<(Lowerer, Root), Diagnostics> {
    let run = |game: GameDraft| {
        let mut cx = Lowerer::default();
        (cx.game, cx.diagnostics) = (game, description.warnings.clone());
        match Root::lower(&mut cx, &description.root) {
            Ok(root) if !cx.diagnostics.iter().any(Diagnostic::is_error) => Ok((cx, root)),
            _ => Err(Diagnostics::new(Arc::clone(&description.sources), cx.diagnostics)),
        }
    };
    let GameDraft { required, board, piece_reads, teams, setting, .. } = run(GameDraft::default())?.0.game;
    let stay = pass == Pass::Optimised && !teams.is_empty() && !required.contains(Features::CHANGING_TEAMS);
    let fixed_teams = stay.then(|| Teams::new(setting.players, &teams));
    let setting = Setting { features: required, fixed_teams, ..Setting::default() };
    run(GameDraft { pass, setting, board, piece_reads, ..GameDraft::default() })
}

/// Compiles a game of a match. Errors in its own file are returned, and those in the match reported to `outer`.
fn stage(
    outer: &mut Lowerer,
    subgame: &Subgame,
    beside: &Source,
    settings: &Settings,
    pass: Pass,
) -> Result<Option<Stage>, Diagnostics> {
    let name = &subgame.name;
    let Some(source) = find_subgame(name, beside, settings) else {
        let error = Diagnostic::error(Code::MissingSubgame, name.span, format!("there is no game \"{}\"", name.value));
        outer.report(
            error.hint("a match finds its games beside itself, or in the `lud` folder or jar that goes with `--defs`"),
        );
        return Ok(None);
    };
    let mut settings = settings.clone();
    (settings.options, settings.ruleset) = (subgame.option.iter().cloned().collect(), None);
    let description = describe::<Root>(&source, &settings)?;
    let (mut cx, root) = lower(&description, pass)?;
    let (players, wanted) = (cx.setting().players, outer.setting().players);
    if !root.subgames.is_empty() {
        outer.error_at(name.span, Code::InvalidArgument, "a match cannot be part of another match");
    } else if players != wanted {
        outer.error_at(
            name.span,
            Code::InvalidArgument,
            format!("this game is for {players}, and the match for {wanted}"),
        );
    }
    cx.diagnostics.clear();
    let [next, result] = [&subgame.next, &subgame.result].map(|number| number.as_ref()?.lower(&mut cx).ok());
    outer.diagnostics.append(&mut cx.diagnostics);
    Ok(Some(Stage { program: program(cx, &description), description, next, result }))
}
