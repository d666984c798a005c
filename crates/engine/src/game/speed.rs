//! How a game's rules are run, in words.

use std::collections::{BTreeSet, HashMap};

use gdc_codegen::Remark;
use serde::Serialize;

use super::Game;

/// One remark of a pass on one rule.
#[derive(Serialize, PartialEq, Eq, PartialOrd, Ord)]
pub struct RuleSpeed {
    /// Where it is in the game's own file, or the define that it comes from is called.
    pub line: usize,
    /// In characters, from 1.
    pub column: usize,
    /// The head of the rule.
    pub ludeme: &'static str,
    /// The pass has made it faster.
    pub set_wise: bool,
    /// What kept the pass from that.
    pub reason: Option<&'static str>,
    /// The name of the pass.
    pub pass: &'static str,
    /// What it did, or could not do.
    pub remark: &'static str,
}

/// What the passes did to a game, and what they could not do.
#[derive(Default, Serialize)]
pub struct SpeedReport {
    /// In the order of the file.
    pub rules: BTreeSet<RuleSpeed>,
    /// What the passes did, about no rule in particular.
    pub shortcuts: BTreeSet<&'static str>,
    /// What the passes could not do, about no rule in particular.
    pub obstacles: BTreeSet<&'static str>,
}

impl Game {
    /// A match is reported as its first game, whose rules have no place in the match's file.
    pub fn speed_report(&self) -> SpeedReport {
        let (game, sources) = (self.opening(), self.description().sources());
        let heads: HashMap<_, _> = game
            .description
            .outline()
            .forms()
            .map(|form| (form.span, form.head))
            .collect();
        let on_a_rule = |remark: &Remark| {
            let span = Some(game.description.span(remark.origin)).filter(|_| !self.is_match())?;
            let (line, column) = sources
                .main()
                .line_and_column(sources.in_main_file(span)?.range().start);
            let (ludeme, reason) = (
                *heads.get(&span)?,
                remark.is_obstacle.then_some(remark.text),
            );
            Some(RuleSpeed {
                line,
                column,
                ludeme,
                set_wise: reason.is_none(),
                reason,
                pass: remark.pass,
                remark: remark.text,
            })
        };
        let mut report = SpeedReport::default();
        for remark in game.rules.remarks() {
            match on_a_rule(remark) {
                Some(rule) => report.rules.insert(rule),
                None if remark.is_obstacle => report.obstacles.insert(remark.text),
                None => report.shortcuts.insert(remark.text),
            };
        }
        report
    }

    /// Whether the passes have had to leave some rule slow.
    pub fn has_slow_rules(&self) -> bool {
        self.opening()
            .rules
            .remarks()
            .iter()
            .any(|remark| remark.is_obstacle)
    }
}
