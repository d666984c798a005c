//! From a checked description to what the engine takes.

use std::sync::Arc;

use gdc_engine::{Definition, LengthLimit, Lowered, Stage};
use gdc_source::{Code, Diagnostic, Diagnostics, SourceFile};

use super::description::LudDescription;
use crate::Settings;
use crate::check::{Description, check_expanded};
use crate::expand::{Inputs, Wanted, expand};
use crate::graphics::Variant;
use crate::ludemes::{Arg, LANGUAGE, LoweredGame, MOVE_LIMIT, Probing, Root, Subgame, TURN_LIMIT};

/// Reads, expands and checks a game.
pub(crate) fn describe(source: &SourceFile, inputs: Inputs) -> Result<Description, Diagnostics> {
    check_expanded(
        &LANGUAGE,
        expand(source, inputs, Wanted::Rules),
        Root::SHAPE,
    )
}

/// Lowers a game, or a match with all of its games. Gives the description of the main file too.
pub(super) fn lower(
    mut description: Description,
    settings: &Settings,
    probing: Probing,
) -> Result<(Definition, Arc<LudDescription>), Diagnostics> {
    let inputs = settings.inputs();
    if let Some(passage) = inputs.position {
        let file = Arc::make_mut(&mut description.sources).add_file(&passage.file);
        description.position = Some((file, passage.clone()));
    }
    let mut lowered = LoweredGame::new(&description, probing)?;
    if inputs.position.is_some() && !lowered.subgames().is_empty() {
        let message = "a match has no position of its own; name one of its games";
        return Err(crate::gdl::refusal(
            description.sources.main(),
            Code::Unsupported,
            message,
        ));
    }
    let mut of_match = Match {
        source: description.sources.main(),
        players: lowered.players(),
        settings,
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
    let (name, limit) = (
        lowered.name().to_owned(),
        LengthLimit {
            turns_each: TURN_LIMIT,
            moves: MOVE_LIMIT,
        },
    );
    let (main, description) = finish(description, lowered, inputs, settings);
    Ok((
        Definition {
            name,
            warnings,
            limit,
            main,
            stages,
        },
        description,
    ))
}

fn finish(
    checked: Description,
    lowered: LoweredGame,
    inputs: Inputs,
    settings: &Settings,
) -> (Lowered, Arc<LudDescription>) {
    let variant = Variant::new(checked.sources.main(), inputs);
    let (program, lowering) = lowered.finish();
    let description = Arc::new(LudDescription::new(
        checked,
        lowering,
        program.schema.players,
        variant,
        settings.clone(),
    ));
    (
        Lowered {
            program,
            description: description.clone(),
        },
        description,
    )
}

/// A match whose games are being compiled.
struct Match<'a> {
    source: &'a SourceFile,
    players: i32,
    settings: &'a Settings,
    /// About its own file.
    diagnostics: Vec<Diagnostic>,
}

impl Match<'_> {
    /// Errors in the game's own file are returned, and those in the match's are noted.
    fn stage(&mut self, subgame: &Subgame) -> Result<Option<Stage>, Diagnostics> {
        let name = &subgame.name;
        let Some(source) = self.settings.inputs().loader.subgame(name, self.source) else {
            Diagnostic::error(Code::MissingSubgame, name.span, format!("there is no game \"{}\"", name.value))
                .hint("a match finds its games beside itself, or in the `lud` folder or jar that goes with `--defs`")
                .add_to(&mut self.diagnostics);
            return Ok(None);
        };
        let inputs = Inputs {
            options: subgame.option.as_slice(),
            ruleset: None,
            ..self.settings.inputs()
        };
        let description = describe(&source, inputs)?;
        let mut lowered = LoweredGame::new(&description, Probing::Off)?;
        let mut refuse = |why| {
            _ = Diagnostic::error(Code::InvalidArgument, name.span, why)
                .add_to(&mut self.diagnostics)
        };
        if !lowered.subgames().is_empty() {
            refuse("a match cannot be part of another match".to_owned());
        } else if lowered.players() != self.players {
            refuse(format!(
                "this game is for {}, and the match for {}",
                lowered.players(),
                self.players
            ));
        }
        // The game's warnings point into its own file.
        lowered.take_diagnostics();
        let [next, result] = lowered.formulas([&subgame.next, &subgame.result]);
        self.diagnostics.append(&mut lowered.take_diagnostics());
        Ok(Some(Stage {
            game: finish(description, lowered, inputs, self.settings).0,
            next,
            result,
        }))
    }
}
