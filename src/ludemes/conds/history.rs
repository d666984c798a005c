//! Conditions on what has happened: moves, rolls, votes and earlier positions.

use crate::board::SiteType;
use crate::check::{keywords, ludemes};
use crate::ir::{Cond, Dice, Features, Int, Machine, Reads, Region, Repetition};
use crate::ludemes::Lowerer;
use crate::state::{List, Scope};

keywords!(enum Recurrence "a kind of repetition" { Positional, Situational, PositionalInTurn, SituationalInTurn });

impl Recurrence {
    /// Has the game keep the history that this needs.
    pub(crate) fn kept(self, cx: &mut Lowerer) -> Repetition {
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
fn unused_numbers<'a>(m: &'a Machine, dice: &'a Dice) -> impl Iterator<Item = i32> + 'a {
    (0..dice.sites.len()).map(|die| m.state.register(dice.values.plus(die)))
}

ludemes!(
    /// Holds when the last move was a pass.
    #[ludeme("was Pass", example = "(was Pass)")]
    fn was_pass(cx: &mut Lowerer) -> Cond {
        Ok(cx.cond(Reads::STATE, |m| m.state.turn.last.is_pass))
    }

    /// Holds when every player has just passed in turn. Using it stops that from drawing the game.
    #[ludeme("all Passed", example = "(all Passed)")]
    fn all_passed(cx: &mut Lowerer) -> Cond {
        cx.require(Features::PASSING_ALLOWED);
        let players = cx.setting().players;
        Ok(cx.cond(Reads::STATE | Reads::MOVER, move |m| {
            m.state.turn.plies >= players && m.state.turn.all_passed(players)
        }))
    }

    /// Holds when the last move left a site of this type.
    #[ludeme("is LastFrom", example = "(is LastFrom Cell)")]
    fn is_last_from(cx: &mut Lowerer, on: SiteType) -> Cond {
        Ok(cx.cond(Reads::STATE, move |m| m.state.turn.last.on[0] == on))
    }

    /// Holds when the last move went to a site of this type.
    #[ludeme("is LastTo", example = "(is LastTo Cell)")]
    fn is_last_to(cx: &mut Lowerer, on: SiteType) -> Cond {
        Ok(cx.cond(Reads::STATE, move |m| m.state.turn.last.on[1] == on))
    }

    /// Holds when the last move did `(set Pending …)`.
    #[ludeme("is Pending", example = "(is Pending)")]
    fn is_pending(cx: &mut Lowerer) -> Cond {
        Ok(cx.cond(Reads::STATE, |m| !m.state.list(List::PENDING).is_empty()))
    }

    /// Holds for a site that a move of this turn has left or reached.
    #[ludeme("is Visited", example = "(is Visited (last From))")]
    fn is_visited(cx: &mut Lowerer, site: Int) -> Cond {
        cx.require(Features::VISITED);
        Ok(Cond::is_in(site, Region::kept(List::VISITED)))
    }

    /// Holds when the position has occurred before, in the game or in this turn. A situation includes whose turn it is.
    #[ludeme("is Repeat", example = "(is Repeat PositionalInTurn)", implies = [Repetition])]
    fn is_repeat(cx: &mut Lowerer, #[default("Positional")] kind: Recurrence) -> Cond {
        let repetition = kind.kept(cx);
        Ok(cx.cond(Reads::POSITION, move |m| m.is_repeated(repetition)))
    }

    /// Holds when the same run of positions, as long as the square of the number of players, has come three times.
    #[ludeme("is Cycle", example = "(is Cycle)", implies = [Repetition])]
    fn is_cycle(cx: &mut Lowerer) -> Cond {
        cx.require(Features::CYCLES);
        let period = cx.setting().players.pow(2) as usize;
        Ok(cx.cond(Reads::POSITION, move |m| {
            let history = m.state.history(Scope::Game).hashes();
            let recent = history.len().checked_sub(3 * period).map(|start| &history[start..]);
            recent.is_some_and(|recent| recent[..2 * period] == recent[period..])
        }))
    }

    /// Holds while a proposition is before the players.
    #[ludeme("is Proposed", example = "(is Proposed \"End\")")]
    fn is_proposed(cx: &mut Lowerer, proposition: String) -> Cond {
        let proposition = cx.proposition(&proposition);
        Ok(cx.cond(Reads::STATE, move |m| m.state.list(List::PROPOSALS).contains(&proposition)))
    }

    /// Holds when the last vote carried a proposition.
    #[ludeme("is Decided", example = "(is Decided \"End\")")]
    fn is_decided(cx: &mut Lowerer, proposition: String) -> Cond {
        let proposition = cx.proposition(&proposition);
        Ok(cx.cond(Reads::STATE, move |m| m.state.turn.decided == proposition))
    }

    /// Holds when no die is left to play.
    #[ludeme("all DiceUsed", example = "(all DiceUsed)", implies = [Stochastic])]
    fn all_dice_used(cx: &mut Lowerer) -> Cond {
        Ok(cx.cond(Reads::STATE, |m| {
            m.setting.dice.iter().all(|dice| unused_numbers(m, dice).all(|number| number == 0))
        }))
    }

    /// Holds when all the dice of the last roll showed the same number.
    #[ludeme("all DiceEqual", example = "(all DiceEqual)", implies = [Stochastic])]
    fn all_dice_equal(cx: &mut Lowerer) -> Cond {
        Ok(cx.cond(Reads::STATE, |m| m.state.turn.dice_equal))
    }

    /// Holds when an unused die of the first set shows this number.
    #[ludeme("is AnyDie", example = "(is AnyDie 6)", implies = [Stochastic])]
    fn is_any_die(cx: &mut Lowerer, number: Int) -> Cond {
        Ok(cx.cond(Reads::STATE, move |m| {
            let wanted = number.eval(m);
            m.setting.dice.first().is_some_and(|dice| unused_numbers(m, dice).any(|number| number == wanted))
        }))
    }
);
