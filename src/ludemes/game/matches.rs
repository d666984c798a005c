//! Matches of several games.

use gdc_ir::{Entries, Outcome};

use crate::ludemes::prelude::*;
use crate::ludemes::rules::End;

/// A match that is still undecided after this many games is a draw.
const MAX_GAMES: i32 = 1000;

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
pub(super) fn entries(cx: &Lowerer, end: End) -> Entries {
    let rules = seq(end.0.into_iter().map(|rule| rule.run));
    let crown: Effect = node!(Op::Kernel(Kernel::Crown), WINNERS.get().to_list());
    let is_won = !WINNERS.get().is_empty() & !turn_is(TurnField::IsOver);
    let is_endless = Int::node(Op::Kernel(Kernel::GamesPlayed), Vec::new()).at_least(MAX_GAMES)
        & !turn_is(TurnField::IsOver);
    let draw: Effect = node!(
        Op::Kernel(Kernel::Decide(Outcome::Draw)),
        cx.setting().everybody(),
        0
    );
    let play = LOSSES.with(
        0,
        WINNERS.with(
            Set::empty(),
            seq([rules, crown.only_if(is_won), draw.only_if(is_endless)]),
        ),
    );
    Entries {
        draw: None,
        start: nothing(),
        moves: nothing(),
        play,
    }
}
