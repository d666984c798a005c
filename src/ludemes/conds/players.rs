//! Conditions on players.

use crate::check::ludemes;
use crate::ir::{Comparison, Cond, Features, Field, Int, Machine, Reads, Role};
use crate::ludemes::{IntOrRole, Lowerer};

fn is_role(cx: &mut Lowerer, player: IntOrRole, role: Role) -> Cond {
    Cond::compare(Comparison::Equal, player.number(cx), cx.role(role))
}

ludemes!(
    /// Holds when it is this player's turn.
    #[ludeme("is Mover", example = "(is Mover P1)")]
    fn is_mover(cx: &mut Lowerer, player: IntOrRole) -> Cond {
        Ok(is_role(cx, player, Role::Mover))
    }

    /// Holds when this player moves next.
    #[ludeme("is Next", example = "(is Next P2)")]
    fn is_next(cx: &mut Lowerer, player: IntOrRole) -> Cond {
        Ok(is_role(cx, player, Role::Next))
    }

    /// Holds when this player made the last move.
    #[ludeme("is Prev", example = "(is Prev Mover)")]
    fn is_prev(cx: &mut Lowerer, player: IntOrRole) -> Cond {
        Ok(is_role(cx, player, Role::Prev))
    }

    /// Holds for the mover and the mover's team-mates.
    #[ludeme("is Friend", example = "(is Friend (who at:(last To)))", implies = [IsFriend])]
    fn is_friend(cx: &mut Lowerer, player: IntOrRole) -> Cond {
        let player = player.number(cx);
        if cx.has(Features::TEAMS) {
            let reads = Reads::MOVER | Reads::of_teams(cx.setting());
            return Ok(cx.cond(reads, move |m| m.side_of(m.mover()).contains(player.eval(m))));
        }
        let is_mover = Cond::compare(Comparison::Equal, player, Int::Mover);
        if !cx.has(Features::SIMULTANEOUS) {
            return Ok(is_mover);
        }
        // While everybody moves at once, everybody is the mover's friend.
        Ok(Cond::any(vec![is_mover, Cond::compare(Comparison::Equal, Int::Mover, cx.role(Role::Shared))]))
    }

    /// Holds for any owner but nobody (0), the mover and the mover's team-mates.
    #[ludeme("is Enemy", example = "(is Enemy (who at:(last To)))", implies = [IsEnemy])]
    fn is_enemy(cx: &mut Lowerer, player: IntOrRole) -> Cond {
        let player = player.number(cx);
        if matches!(player, Int::Top(Field::State, _)) && cx.has(Features::STATE_PLANES) && !cx.has(Features::TEAMS) {
            let differs = |other| Cond::compare(Comparison::NotEqual, player.clone(), other);
            return Ok(Cond::all(vec![differs(Int::Const(0)), differs(Int::Mover)]));
        }
        if !cx.has(Features::TEAMS) {
            let is_hostile = |m: &Machine, player| player != 0 && player != m.mover();
            return Ok(match player {
                Int::Top(Field::Who, var) => {
                    cx.cond(Reads::MOVER, move |m| is_hostile(m, m.state.site(m.vars[var]).who.into()))
                }
                _ => Cond::about(player, Reads::MOVER, move |m, player| is_hostile(m, player)),
            });
        }
        let teams = Reads::of_teams(cx.setting());
        Ok(Cond::about(player, Reads::MOVER | teams, |m, player| player != 0 && !m.side_of(m.mover()).contains(player)))
    }

    /// Holds while a player is still in the game.
    #[ludeme("is Active", example = "(is Active P2)")]
    fn is_active(cx: &mut Lowerer, player: IntOrRole) -> Cond {
        let player = player.number(cx);
        Ok(cx.cond(Reads::STATE, move |m| {
            let player = player.eval(m);
            m.state.turn.active.contains(player)
        }))
    }

    /// Holds once `(trigger …)` has named a player who is still in the game, whatever the event was called.
    #[ludeme("is Triggered", example = "(is Triggered \"Checkmate\" Next)")]
    fn is_triggered(cx: &mut Lowerer, _event: String, player: IntOrRole) -> Cond {
        let player = player.number(cx);
        Ok(cx.cond(Reads::STATE, move |m| {
            let player = player.eval(m);
            m.state.turn.active.contains(player) && m.state.turn.triggered.contains(player)
        }))
    }
);
