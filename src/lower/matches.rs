//! Matches of several games.

use gdc_ir::Entries;

use super::prelude::*;
use super::rules::End;
use crate::check::{Arg, Checked};

ludemes!(
    /// A player's score in the match.
    #[ludeme("matchScore", example = "(matchScore P1)")]
    fn match_score(cx: &mut Lowerer, player: IntOrRole) -> Int {
        Ok(node!(Op::Kernel(Kernel::MatchScore), player.number(cx)))
    }

    /// How many games of the match have been played.
    #[ludeme("count Trials", example = "(count Trials)")]
    fn count_trials(_: &mut Lowerer) -> Int {
        Ok(node!(Op::Kernel(Kernel::GamesPlayed)))
    }
);

/// A match has no moves. To play it is to run its end rules: all who win at once share the first place.
pub(super) fn entries(cx: &mut Lowerer, end: &Checked) -> Lowered<Entries> {
    let rules = seq(End::lower(cx, end)?.0.into_iter().map(|rule| rule.run));
    let crown: Effect = node!(Op::Kernel(Kernel::Crown), WINNERS.get().to_list());
    let is_won = !WINNERS.get().is_empty() & !turn_is(TurnField::IsOver);
    let play = LOSSES.with(0, WINNERS.with(Set::empty(), seq([rules, crown.only_if(is_won)])));
    Ok(Entries { start: nothing(), moves: nothing(), play })
}
