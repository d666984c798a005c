//! Conditions on players.

use crate::ludemes::prelude::*;
use crate::ludemes::roles;

ludemes!(
    /// Holds when it is this player's turn.
    #[ludeme("is Mover", example = "(is Mover P1)")]
    fn is_mover(cx: &mut Lowerer, player: IntOrRole) -> Cond {
        Ok(player.number(cx).is(mover()))
    }

    /// Holds when this player moves next.
    #[ludeme("is Next", example = "(is Next P2)")]
    fn is_next(cx: &mut Lowerer, player: IntOrRole) -> Cond {
        Ok(player.number(cx).is(turn(TurnField::Next)))
    }

    /// Holds when this player made the last move.
    #[ludeme("is Prev", example = "(is Prev Mover)")]
    fn is_prev(cx: &mut Lowerer, player: IntOrRole) -> Cond {
        Ok(player.number(cx).is(turn(TurnField::Prev)))
    }

    /// Holds for the mover and the mover's team-mates.
    #[ludeme("is Friend", example = "(is Friend (who at:(last To)))", implies = [IsFriend])]
    fn is_friend(cx: &mut Lowerer, player: IntOrRole) -> Cond {
        // While everybody moves at once, everybody is the mover's friend.
        let at_once = Bool::from(cx.has(Features::SIMULTANEOUS) && !cx.has(Features::TEAMS));
        Ok(roles::is_friend(cx, &player.number(cx))
            | at_once & mover().is(cx.setting().everybody()))
    }

    /// Holds for any owner but nobody (0), the mover and the mover's team-mates.
    #[ludeme("is Enemy", example = "(is Enemy (who at:(last To)))", implies = [IsEnemy])]
    fn is_enemy(cx: &mut Lowerer, player: IntOrRole) -> Cond {
        Ok(player
            .number(cx)
            .bind(|player| player.is_not(0) & !roles::is_friend(cx, player)))
    }

    /// Holds while a player is still in the game.
    #[ludeme("is Active", example = "(is Active P2)")]
    fn is_active(cx: &mut Lowerer, player: IntOrRole) -> Cond {
        Ok(standing(Standing::Active).contains(player.number(cx)))
    }

    /// Holds once `(trigger …)` has named a player who is still in the game, whatever the event was called.
    #[ludeme("is Triggered", example = "(is Triggered \"Checkmate\" Next)")]
    fn is_triggered(cx: &mut Lowerer, _event: String, player: IntOrRole) -> Cond {
        Ok(standing(Standing::Active)
            .intersect(&standing(Standing::Triggered))
            .contains(player.number(cx)))
    }
);
