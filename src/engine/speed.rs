//! How a game's rules are run, in words.

use std::collections::{BTreeSet, HashMap};

use serde::Serialize;

use super::{Game, Playouts};

/// How one rule runs.
#[derive(Serialize, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct RuleSpeed {
    /// Where it is in the game's own file, or the define that it comes from is called.
    pub(crate) line: usize,
    pub(crate) column: usize,
    pub(crate) ludeme: &'static str,
    pub(crate) set_wise: bool,
    /// What keeps it from being set-wise.
    pub(crate) reason: Option<&'static str>,
}

impl Game {
    /// What the passes remarked on each rule, in the order of the file.
    pub(crate) fn rule_speeds(&self) -> Vec<RuleSpeed> {
        let (game, sources) = (&self.0.main, &self.description().sources);
        let heads: HashMap<_, _> = game.description.root.descendants().map(|node| (node.span, node.head)).collect();
        let speeds = game.rules.remarks().iter().filter_map(|remark| {
            let span = game.lowering.span(remark.origin);
            let (line, column) = sources.main().line_and_column(sources.in_main_file(span)?.range().start);
            let (ludeme, reason) = (*heads.get(&span)?, remark.obstacle);
            Some(RuleSpeed { line, column, ludeme, set_wise: reason.is_none(), reason })
        });
        speeds.collect::<BTreeSet<_>>().into_iter().collect()
    }

    /// The shortcuts that random play takes.
    pub(crate) fn shortcuts(&self) -> Vec<&'static str> {
        let all = [(
            Playouts::new(self, None).is_ok_and(|playouts| playouts.is_sketched()),
            "the result is found from tables of lines and connections, without writing the position",
        )];
        all.into_iter().filter(|(is_taken, _)| *is_taken).map(|(_, shortcut)| shortcut).collect()
    }
}
