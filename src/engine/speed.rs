//! How a game's rules are run, in words.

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
    /// The rules that can run set-wise, in the order of the file.
    pub(crate) fn rule_speeds(&self) -> Vec<RuleSpeed> {
        let program = &self.0.program;
        let speeds = program.rules.speed_notes.iter().filter_map(|note| {
            let (line, column) =
                program.sources.main().line_and_column(program.sources.in_main_file(note.span)?.range().start);
            Some(RuleSpeed {
                line,
                column,
                ludeme: note.head,
                set_wise: note.obstacle.is_none(),
                reason: note.obstacle,
            })
        });
        speeds.collect::<std::collections::BTreeSet<_>>().into_iter().collect()
    }

    /// The shortcuts that random play takes.
    pub(crate) fn shortcuts(&self) -> Vec<&'static str> {
        let rules = self.rules();
        let is_tested = !rules.guards.is_empty() || rules.no_repeat.is_some();
        let all = [
            (rules.pace.shortcut.is_some(), "moves are drawn from a list of the free sites"),
            (
                Playouts::new(self, None).is_ok_and(|playouts| playouts.is_sketched()),
                "the result is found from tables of lines and connections, without writing the position",
            ),
            (rules.pace.presumes_a_move, "whether the next player can move is found by drawing their move"),
            (is_tested, "only the move that is drawn is tested for check or repetition"),
            (
                is_tested && rules.pace.makes_before_testing,
                "that move is made first, and taken back only if it is illegal",
            ),
        ];
        all.into_iter().filter(|(is_taken, _)| *is_taken).map(|(_, shortcut)| shortcut).collect()
    }
}
