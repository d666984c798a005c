//! Rules that hold in every phase. Each only notes itself, and the turn protocol gives it its meaning.

use super::super::prelude::*;
use crate::ludemes::conds::Recurrence;

pub(crate) struct Meta;
pub(crate) struct MetaRule;

kind!(Meta, "a `(meta …)` clause");
kind!(MetaRule, "a meta rule");
keywords!(enum Gravity "a kind of gravity" { PyramidalDrop });
keywords!(enum Pinning "a kind of pin" { SupportMultiple });
keywords!(enum Unstackable "a kind of piece not to stack on" { Fallen });
keywords!(enum AfterPassing "what follows when all pass" { Draw, NoEnd });

ludemes!(
    /// Rules that add to, filter or follow the moves of every phase.
    #[ludeme("meta", example = "(meta (swap))")]
    fn meta(_: &mut Lowerer, _rules: OneOrMany<MetaRule>) -> Meta {
        Ok(Meta)
    }

    /// The last player's first move may be to take over the position of the one before.
    #[ludeme("swap", example = "(swap)", implies = [SwapOption])]
    fn swap(cx: &mut Lowerer) -> MetaRule {
        Ok(switch_on(cx, Features::SWAP_RULE))
    }

    /// No move, other than a pass, may bring back an earlier position.
    #[ludeme("no Repeat", example = "(no Repeat PositionalInTurn)", implies = [Repetition])]
    fn no_repeat(cx: &mut Lowerer, #[default("Positional")] kind: Recurrence) -> MetaRule {
        cx.game.no_repeat = Some(kind.kept(cx));
        cx.game.meta_rules.push((Features::HISTORY, cx.span()));
        Ok(MetaRule)
    }

    /// No move may lose at once.
    #[ludeme("no Suicide", example = "(no Suicide)")]
    fn no_suicide(cx: &mut Lowerer) -> MetaRule {
        Ok(switch_on(cx, Features::NO_SUICIDE))
    }

    /// After a move, each move that is the only one to its site is made too.
    #[ludeme("automove", example = "(automove)", implies = [AutoMove])]
    fn automove(cx: &mut Lowerer) -> MetaRule {
        Ok(switch_on(cx, Features::AUTOMOVE))
    }

    /// On a pyramid, balls fall into the gaps beneath them.
    #[ludeme("gravity", example = "(gravity)")]
    fn gravity(cx: &mut Lowerer, _kind: Option<Gravity>) -> MetaRule {
        Ok(switch_on(cx, Features::GRAVITY | Features::VERTICES))
    }

    /// On a pyramid, a ball that holds up more than one other cannot be taken off or, since Ludii 1.3.13, moved.
    #[ludeme("pin", example = "(pin SupportMultiple)")]
    fn pin(cx: &mut Lowerer, _kind: Pinning) -> MetaRule {
        Ok(switch_on(cx, Features::PIN | Features::VERTICES))
    }

    /// On a pyramid, a ball may not be moved along a line that rises through its own site.
    #[ludeme("noStackOn", example = "(noStackOn Fallen)")]
    fn no_stack_on(cx: &mut Lowerer, _kind: Unstackable) -> MetaRule {
        cx.game.no_stack_on_fallen = true;
        Ok(switch_on(cx, Features::VERTICES))
    }

    /// Whether the game is drawn when all players have passed in turn.
    #[ludeme("passEnd", example = "(passEnd NoEnd)")]
    fn pass_end(cx: &mut Lowerer, outcome: AfterPassing) -> MetaRule {
        Ok(switch_on(
            cx,
            if outcome == AfterPassing::NoEnd {
                Features::PASSING_ALLOWED
            } else {
                Features::empty()
            },
        ))
    }
);

fn switch_on(cx: &mut Lowerer, features: Features) -> MetaRule {
    cx.require(features);
    cx.game.meta_rules.push((features, cx.span()));
    MetaRule
}
