//! The faults of a game of GDL that take playing it to find.

use std::sync::Arc;

use gdc_engine::{EndCause, Position, Trial};
use gdc_gdl::{MAX_STEPS, RuleSheet};
use gdc_source::{Code, Diagnostic, Diagnostics};
use rayon::prelude::*;

use crate::Game;
use crate::lint::Finding;

/// The first random game in which a role has no move, a player ends without just one goal, or there is no end.
pub(crate) fn play(game: &Game, playouts: u64, seed: u64) -> Option<Finding> {
    let sheet = game.rule_sheet()?;
    (0..playouts).into_par_iter().find_map_first(|number| {
        let (trial, last) = Trial::random(game, seed, number);
        let diagnostics = match last {
            Ok(last) => Diagnostics::new(
                Arc::clone(game.description().sources()),
                vec![fault(sheet, &last)?],
            ),
            Err(error) => error.diagnostics()?.clone(),
        };
        Some(Finding { diagnostics, trial })
    })
}

fn fault(sheet: &RuleSheet, last: &Position) -> Option<Diagnostic> {
    if last.end_cause() == Some(EndCause::Limit) {
        let message = format!("a random game had not ended after {MAX_STEPS} joint moves");
        return Some(Diagnostic::error(
            Code::Endless,
            sheet.terminal_span(),
            message,
        ));
    }
    let mut roles = last
        .game()
        .logic()?
        .roles
        .iter()
        .zip(last.goals())
        .enumerate();
    let (index, (role, goals)) =
        roles.find(|(_, (role, goals))| role.player.is_some() && goals.len() != 1)?;
    let has = match goals[..] {
        [first, second, ..] => format!("both goal {first} and goal {second}"),
        _ => "no goal".to_owned(),
    };
    let error = Diagnostic::error(
        Code::UndefinedGoal,
        sheet.goal_span(index),
        format!("a random game ended with {has} for `{}`", role.name),
    );
    Some(error.hint(format!("these facts held: {}", last.facts().join(" "))))
}
