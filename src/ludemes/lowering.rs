//! From a checked description to a program.

use std::sync::Arc;

use gdc_engine::Formula;
use gdc_ir::schema::Register;
use gdc_ir::terms::{Int, Set, Typed};
use gdc_ir::{Origin, Program};
use gdc_puzzle::Puzzle;
use gdc_source::{Diagnostic, Diagnostics, Span};

use super::before_play::sites_before_play;
use super::draft::GameDraft;
use super::{LANGUAGE, Lowerer, PhaseOutline, Probe, Probing, Root, Subgame};
use crate::board::SiteType;
use crate::check::{Description, check_value};
use crate::expand::Expr;
use crate::ludemes::declare::{Arg, Later};

/// A game or a match whose ludemes have all been lowered, and whose program has yet to be laid out.
pub(crate) struct LoweredGame {
    cx: Lowerer,
    root: Root,
}

/// What a front end knows about a program beside the program itself.
pub(crate) struct Lowering {
    /// By origin.
    spans: Vec<Span>,
    pub(crate) phases: Vec<PhaseOutline>,
    pub(crate) probes: Vec<Probe>,
    pub(crate) names: Names,
    pub(crate) puzzle: Option<Puzzle>,
}

/// What the description calls its variables, and its lists of remembered values after the first.
pub(crate) struct Names {
    pub(crate) variables: Vec<(String, Register)>,
    pub(crate) memories: Vec<String>,
}

impl Lowering {
    /// Where the text is that an origin stands for.
    pub(crate) fn span(&self, origin: Option<Origin>) -> Span {
        origin
            .and_then(|origin| self.spans.get(origin.0 as usize).copied())
            .unwrap_or(Span::NONE)
    }
}

impl LoweredGame {
    /// What some ludemes mean depends on what is used anywhere else, so this lowers the game twice: first as a survey.
    pub(crate) fn new(description: &Description, probing: Probing) -> Result<Self, Diagnostics> {
        let is_old = (description.version()).is_some_and(|version| version[..] < [1, 3, 13][..]);
        let run = |game: GameDraft| {
            let game = GameDraft {
                is_old,
                position: description.position.clone(),
                ..game
            };
            let mut cx = Lowerer::new(game, description.warnings.clone());
            match Root::lower(&mut cx, &description.root) {
                Ok(root) if !cx.diagnostics.iter().any(Diagnostic::is_error) => {
                    Ok(Self { cx, root })
                }
                _ => Err(Diagnostics::new(
                    Arc::clone(&description.sources),
                    cx.diagnostics,
                )),
            }
        };
        run(run(GameDraft::default())?.cx.game.after_survey(probing))
    }

    pub(crate) fn name(&self) -> &str {
        &self.root.name
    }

    pub(crate) fn players(&self) -> i32 {
        self.cx.setting().players
    }

    /// Empty unless this is a match.
    pub(crate) fn subgames(&self) -> &[Subgame] {
        &self.root.subgames
    }

    /// What has been reported since the last call.
    pub(crate) fn take_diagnostics(&mut self) -> Vec<Diagnostic> {
        std::mem::take(&mut self.cx.diagnostics)
    }

    /// Lowers numbers that a match asks of this game. Each is `None` if it was not written, or has been reported.
    pub(crate) fn formulas<const N: usize>(
        &mut self,
        written: [&Option<Later<Int>>; N],
    ) -> [Option<Formula>; N] {
        // Any of them may add a register, so none is laid out until all are lowered.
        written
            .map(|number| number.as_ref()?.lower(&mut self.cx).ok())
            .map(|number| {
                let (program, value) = self
                    .cx
                    .program
                    .builder
                    .fragment(Arc::clone(&self.cx.game.setting), number?.term());
                Some(Formula { program, value })
            })
    }

    pub(crate) fn default_site_type(&self) -> SiteType {
        self.cx.setting().board.default_type
    }

    /// What a region from outside the rules comes to on an empty board; nothing if it is wrong in any way.
    pub(crate) fn sites_of(&mut self, region: &Expr) -> Vec<i32> {
        let checked = check_value(&LANGUAGE, region, Set::SHAPE);
        let set = checked.and_then(|checked| Set::lower(&mut self.cx, &checked).ok());
        set.map_or(Vec::new(), |set| sites_before_play(&self.cx, &set, 0))
    }

    /// The sites of the equipment's regions that have this name and owner, as far as those are given. If none has
    /// just that name, a part of one will do.
    pub(crate) fn sites_named(&mut self, name: Option<&str>, owner: Option<i32>) -> Vec<i32> {
        let (regions, name) = (&self.cx.game.regions, name.unwrap_or_default());
        let is_exact = regions.iter().any(|region| region.name == name);
        let fits = |&index: &usize| {
            let region = &regions[index];
            (region.name == name || (!is_exact && region.name.contains(name)))
                && owner.is_none_or(|owner| owner == region.owner)
        };
        let found: Vec<usize> = (0..regions.len()).filter(fits).collect();
        let sites = |index| self.cx.region_before_play(index).unwrap_or_default();
        found.into_iter().flat_map(sites).collect()
    }

    /// Lowers an expression that is no part of the rules. Tells whether its number has a fraction.
    pub(crate) fn question(
        &mut self,
        written: &crate::check::Checked,
    ) -> Result<(Formula, bool), Vec<Diagnostic>> {
        self.take_diagnostics();
        let formula = super::Question::formula(&mut self.cx, written);
        let found = self.take_diagnostics();
        // A name that matches nothing is only a warning in rules, but here it is surely a slip.
        formula.ok().filter(|_| found.is_empty()).ok_or(found)
    }

    /// Where the text is that an origin stands for.
    pub(crate) fn span(&self, origin: Option<Origin>) -> Span {
        origin.map_or(Span::NONE, |origin| {
            self.cx.program.spans[origin.0 as usize]
        })
    }

    pub(crate) fn finish(self) -> (Program, Lowering) {
        let puzzle = super::puzzles::laid_out(&self.cx);
        let Lowerer { game, program, .. } = self.cx;
        let lowering = Lowering {
            spans: program.spans,
            phases: game.phases,
            probes: game.probes,
            names: Names {
                variables: game.variables,
                memories: game.memories,
            },
            puzzle,
        };
        (
            program.builder.finish(game.setting, &self.root.entries),
            lowering,
        )
    }
}
