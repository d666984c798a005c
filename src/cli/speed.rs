//! `gdc check --explain-speed`

use serde_json::{Value, json};

use super::Outcome;
use super::output::Out;
use crate::engine::Game;

pub(super) fn as_json(game: &Game) -> Value {
    json!({ "rules": game.rule_speeds(), "shortcuts": game.shortcuts() })
}

pub(super) fn print(out: &mut Out, path: &str, game: &Game) -> Outcome {
    for rule in game.rule_speeds() {
        let how = rule.reason.map_or("set-wise".to_owned(), |reason| format!("one at a time, because {reason}"));
        out.line(format_args!("{path}:{}:{}: ({} ...) {how}", rule.line, rule.column, rule.ludeme))?;
    }
    game.shortcuts().into_iter().try_for_each(|shortcut| out.line(format_args!("{path}: in random play, {shortcut}")))
}
