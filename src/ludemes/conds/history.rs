//! Conditions on what has happened: moves, rolls, votes and earlier positions.

use gdc_ir::schema::{Dice, Scope};

use crate::ludemes::prelude::*;

/// What counts as the same position again.
#[derive(Clone, Copy)]
pub(in crate::ludemes) struct Repetition {
    pub(in crate::ludemes) scope: Scope,
    /// Whose turn it is, and the like, must be the same too.
    pub(in crate::ludemes) situational: bool,
}

keywords!(enum Recurrence "a kind of repetition" { Positional, Situational, PositionalInTurn, SituationalInTurn });

impl Recurrence {
    /// Has the game keep the history that this needs.
    pub(in crate::ludemes) fn kept(self, cx: &mut Lowerer) -> Repetition {
        let (history, scope, situational) = match self {
            Self::Positional => (Features::POSITIONS, Scope::Game, false),
            Self::Situational => (Features::SITUATIONS, Scope::Game, true),
            Self::PositionalInTurn => (Features::POSITIONS_IN_TURN, Scope::Turn, false),
            Self::SituationalInTurn => (Features::SITUATIONS_IN_TURN, Scope::Turn, true),
        };
        cx.require(history);
        Repetition { scope, situational }
    }
}

/// The number on each die of a set, or 0 for one that has been used.
fn unused_numbers(dice: &Dice) -> List {
    List::of((0..dice.sites.len()).map(|die| register(dice.values.plus(die))))
}

ludemes!(
    /// Holds when the last move was a pass.
    #[ludeme("was Pass", example = "(was Pass)")]
    fn was_pass(_: &mut Lowerer) -> Cond {
        Ok(turn_is(TurnField::LastIsPass))
    }

    /// Holds when every player has just passed in turn. Using it stops that from drawing the game.
    #[ludeme("all Passed", example = "(all Passed)")]
    fn all_passed(cx: &mut Lowerer) -> Cond {
        cx.require(Features::PASSING_ALLOWED);
        Ok(turn(TurnField::Plies).at_least(cx.setting().players) & turn_is(TurnField::AllPassed))
    }

    /// Holds when the last move left a site of this type.
    #[ludeme("is LastFrom", example = "(is LastFrom Cell)")]
    fn is_last_from(_: &mut Lowerer, on: SiteType) -> Cond {
        Ok(turn(TurnField::LastFromType).is(on as i32))
    }

    /// Holds when the last move went to a site of this type.
    #[ludeme("is LastTo", example = "(is LastTo Cell)")]
    fn is_last_to(_: &mut Lowerer, on: SiteType) -> Cond {
        Ok(turn(TurnField::LastToType).is(on as i32))
    }

    /// Holds when the last move did `(set Pending …)`.
    #[ludeme("is Pending", example = "(is Pending)")]
    fn is_pending(_: &mut Lowerer) -> Cond {
        Ok(!stored(Stored::PENDING).is_empty())
    }

    /// Holds for a site that a move of this turn has left or reached.
    #[ludeme("is Visited", example = "(is Visited (last From))")]
    fn is_visited(cx: &mut Lowerer, site: Int) -> Cond {
        cx.require(Features::VISITED);
        Ok(stored(Stored::VISITED).to_set().contains(site))
    }

    /// Holds when the position has occurred before, in the game or in this turn. A situation includes whose turn it is.
    #[ludeme("is Repeat", example = "(is Repeat PositionalInTurn)", implies = [Repetition])]
    fn is_repeat(cx: &mut Lowerer, #[default("Positional")] kind: Recurrence) -> Cond {
        let kept = kind.kept(cx);
        Ok(node!(Op::Kernel(Kernel::IsRepeated {
            scope: kept.scope,
            situational: kept.situational
        })))
    }

    /// Holds when the same run of positions, as long as the square of the number of players, has come three times.
    #[ludeme("is Cycle", example = "(is Cycle)", implies = [Repetition])]
    fn is_cycle(cx: &mut Lowerer) -> Cond {
        cx.require(Features::CYCLES);
        Ok(node!(
            Op::Kernel(Kernel::IsCycling),
            cx.setting().players.pow(2)
        ))
    }

    /// Holds while a proposition is before the players.
    #[ludeme("is Proposed", example = "(is Proposed \"End\")")]
    fn is_proposed(cx: &mut Lowerer, proposition: String) -> Cond {
        Ok(stored(Stored::PROPOSALS).contains(cx.proposition(&proposition)))
    }

    /// Holds when the last vote carried a proposition.
    #[ludeme("is Decided", example = "(is Decided \"End\")")]
    fn is_decided(cx: &mut Lowerer, proposition: String) -> Cond {
        Ok(turn(TurnField::Decided).is(cx.proposition(&proposition)))
    }

    /// Holds when no die is left to play.
    #[ludeme("all DiceUsed", example = "(all DiceUsed)", implies = [Stochastic])]
    fn all_dice_used(cx: &mut Lowerer) -> Cond {
        Ok(all(cx.setting().dice.iter().map(|dice| {
            unused_numbers(dice).all(|number| number.is(0))
        })))
    }

    /// Holds when all the dice of the last roll showed the same number.
    #[ludeme("all DiceEqual", example = "(all DiceEqual)", implies = [Stochastic])]
    fn all_dice_equal(_: &mut Lowerer) -> Cond {
        Ok(turn_is(TurnField::DiceEqual))
    }

    /// Holds when an unused die of the first set shows this number.
    #[ludeme("is AnyDie", example = "(is AnyDie 6)", implies = [Stochastic])]
    fn is_any_die(cx: &mut Lowerer, number: Int) -> Cond {
        Ok(cx
            .setting()
            .dice
            .first()
            .map_or_else(List::empty, unused_numbers)
            .contains(number))
    }
);
