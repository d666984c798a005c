//! `gdc check --explain-speed`

use gdc_engine::Game;
use serde_json::{Value, json};

use super::Outcome;
use super::output::Out;

pub(super) fn as_json(game: &Game) -> Value {
    json!(game.speed_report())
}

pub(super) fn print(out: &mut Out, path: &str, game: &Game) -> Outcome {
    let report = game.speed_report();
    for rule in report.rules {
        let how = if rule.set_wise { "fast" } else { "slow" };
        out.line(format_args!(
            "{path}:{}:{}: ({} ...) {how}: {}",
            rule.line, rule.column, rule.ludeme, rule.remark
        ))?;
    }
    let shortcuts = report.shortcuts.into_iter().map(|remark| ("fast", remark));
    let mut remarks = shortcuts.chain(report.obstacles.into_iter().map(|remark| ("slow", remark)));
    remarks.try_for_each(|(how, remark)| out.line(format_args!("{path}: {how}: {remark}")))
}
