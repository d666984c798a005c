//! The numbers that an enclosing ludeme sets for those inside it. Each is -1 where none does.

use crate::ludemes::prelude::*;

keywords!(enum Moment "a moment of a turn" { StartOfTurn, EndOfTurn });

ludemes!(
    /// The site that the move being made leaves, or `at:StartOfTurn` the one that this turn's first move left.
    #[ludeme("from", example = "(from)")]
    fn from(_: &mut Lowerer, #[named] at: Option<Moment>) -> Int {
        Ok(if at == Some(Moment::StartOfTurn) {
            turn(TurnField::OriginOfTurn)
        } else {
            FROM.get()
        })
    }

    /// The site that the move being made goes to, or that is being tested.
    #[ludeme("to", example = "(to)")]
    fn to(_: &mut Lowerer) -> Int {
        Ok(TO.get())
    }

    /// The site that the move being made passes over.
    #[ludeme("between", example = "(between)")]
    fn between(_: &mut Lowerer) -> Int {
        Ok(BETWEEN.get())
    }

    /// The level of a stack that is being looked at. Using it makes pieces stack.
    #[ludeme("level", example = "(level)")]
    fn level(cx: &mut Lowerer) -> Int {
        cx.require(Features::STACKING);
        Ok(LEVEL.get())
    }

    /// The site that a loop over sites has reached.
    #[ludeme("site", example = "(site)")]
    fn site(_: &mut Lowerer) -> Int {
        Ok(SITE.get())
    }

    /// The player that a loop over players has reached.
    #[ludeme("player", example = "(player)")]
    fn player(_: &mut Lowerer) -> Int {
        Ok(PLAYER.get())
    }

    /// The number that a loop over values has reached.
    #[ludeme("value", example = "(value)")]
    fn value(_: &mut Lowerer) -> Int {
        Ok(VALUE.get())
    }

    /// The number on the die that `(forEach Die …)` has reached.
    #[ludeme("pips", example = "(pips)")]
    fn pips(_: &mut Lowerer) -> Int {
        Ok(PIPS.get())
    }

    /// The track that a loop over tracks has reached.
    #[ludeme("track", example = "(track)")]
    fn track(_: &mut Lowerer) -> Int {
        Ok(TRACK.get())
    }

    /// The edge that a loop over edges has reached.
    #[ludeme("edge", example = "(edge)")]
    fn edge(_: &mut Lowerer) -> Int {
        Ok(EDGE.get())
    }
);
