//! Regions about moves: those that were made, and those that could be.

use gdc_ir::MoveFact;

use crate::ludemes::prelude::*;

/// The sites that the last move's actions went to (`end` 1) or came from (0).
pub(in crate::ludemes) fn touched(cx: &mut Lowerer, end: i32) -> Region {
    cx.require(Features::TOUCHED);
    let (grid, all) = (grid(cx, None), stored(Stored::TOUCHED));
    let sites = List::upto(all.len() / 4)
        .map(|action| all.nth(action * 4 + end, -1))
        .filter(|site| grid.on_board(site));
    Set::join([
        sites.to_set(),
        Set::single(if end == 0 { last_from() } else { last_to() }),
    ])
}

fn ends(moves: &Listing, end: MoveFact) -> Region {
    moves.map(|each| each.fact(end)).to_set()
}

ludemes!(
    /// The sites that a rule's moves would start from.
    #[ludeme("sites From", example = "(sites From (forEach Piece))")]
    fn origins(_: &mut Lowerer, moves: Moves) -> Region {
        Ok(ends(&moves.listed(), MoveFact::From))
    }

    /// The sites that a rule's moves would go to.
    #[ludeme("sites To", example = "(sites To (forEach Piece))")]
    fn destinations(cx: &mut Lowerer, moves: Moves) -> Region {
        let sites = ends(&moves.listed(), MoveFact::To);
        // A rule that leaves a variable set must run to its end.
        if !moves
            .term()
            .has(&|op| matches!(op, Op::SetLocal(local) if local.is_ambient()))
        {
            tested_by(cx, move |site| site.at_least(0) & moves.reaches(site));
        }
        Ok(sites)
    }

    /// The sites where one of a rule's moves would win at once for a player, were it their turn.
    #[ludeme(
        "sites Winning",
        example = "(sites Winning Next (add (to (sites Empty))))"
    )]
    fn winning(
        cx: &mut Lowerer,
        _on: Option<SiteType>,
        player: Option<PlayerOrRole>,
        moves: Moves,
    ) -> Region {
        let (play, active) = (Effect::call(routines(cx).play), standing(Standing::Active));
        Ok(player
            .map_or((-1).into(), |player| player.number(cx))
            .bind(|player| {
                let before = active
                    .filter(|other| other.below(player))
                    .to_list()
                    .last(active.to_list().last(player));
                let hand_over = seq([
                    store_turn(TurnField::Prev, before),
                    store_turn(TurnField::Mover, player),
                    store_turn(
                        TurnField::Next,
                        Int::node(Op::Kernel(Kernel::PlayerAfter), vec![player.into()]),
                    ),
                ]);
                let wins = |each: &Move| {
                    Move::CURRENT
                        .with(each, play)
                        .before(standing(Standing::Winner).contains(player))
                };
                let winning = moves
                    .listed()
                    .filter(|each| each.fact(MoveFact::To).at_least(0) & wins(each).supposed());
                let sites = hand_over
                    .only_if(player.is_not(mover()))
                    .before(ends(&winning, MoveFact::To))
                    .supposed();
                is_player(cx, player).choose(sites, Set::empty())
            }))
    }

    /// Every site that the last move took something from, or brought something to.
    #[ludeme("sites LastFrom" | "sites LastTo", example = "(sites LastTo)")]
    fn last(cx: &mut Lowerer, _on: Option<SiteType>) -> Region {
        Ok(touched(cx, (cx.head() == "sites LastTo").into()))
    }

    /// The sites that the last move marked with `(set Pending …)`.
    #[ludeme("sites Pending", example = "(sites Pending)")]
    fn pending(_: &mut Lowerer, _on: Option<SiteType>) -> Region {
        Ok(stored(Stored::PENDING).to_set())
    }

    /// The sites whose pieces are to be removed when the turn ends.
    #[ludeme("sites ToClear", example = "(sites ToClear)", implies = [CaptureSequence])]
    fn to_clear(_: &mut Lowerer, _on: Option<SiteType>) -> Region {
        Ok(stored(Stored::DOOMED).to_set())
    }
);
