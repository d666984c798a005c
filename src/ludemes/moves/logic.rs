//! Choosing among rules that give moves, and joining their moves.

use gdc_ir::{MoveFact, MovePart};

use super::super::protocol::applying;
use super::prelude::*;

/// A `while` that has gone round this often is taken never to stop.
const MAX_ROUNDS: i32 = 10_000;

ludemes!(
    /// The moves of both rules. As a choice a player picks one; as an effect all are applied.
    #[ludeme("or" | "and", example = "(or (move Pass) (move Add (to (sites Empty))))")]
    fn both(_: &mut Lowerer, first: Moves, second: Moves, then: Then) -> Moves {
        Ok(seq([first, second]).then(then))
    }

    /// The moves of all the rules. As a choice a player picks one; as an effect all are applied.
    #[ludeme("or" | "and", example = "(and {(addScore Mover 1) (moveAgain)})")]
    fn all(_: &mut Lowerer, rules: Vec<Moves>, then: Then) -> Moves {
        Ok(seq(rules).then(then))
    }

    /// One rule's moves or another's.
    #[ludeme("if", example = "(if (is Mover P1) (move Pass))", implies = [ConditionalStatement])]
    fn conditional(
        _: &mut Lowerer,
        cond: Cond,
        moves: Moves,
        otherwise: Option<Moves>,
        then: Then,
    ) -> Moves {
        Ok(cond
            .choose(moves, otherwise.unwrap_or_else(nothing))
            .then(then))
    }

    /// The moves of the first rule that has any.
    #[ludeme("priority", example = "(priority {(move Remove (sites Top)) (move Pass)})", implies = [Priority])]
    fn priority(_: &mut Lowerer, rules: Vec<Moves>, then: Then) -> Moves {
        Ok(first_non_empty(rules).then(then))
    }

    /// The moves of the first rule, or if it has none of the second.
    #[ludeme("priority", example = "(priority (move Remove (sites Top)) (move Pass))", implies = [Priority])]
    fn priority_of_two(_: &mut Lowerer, first: Moves, second: Moves, then: Then) -> Moves {
        Ok(first_non_empty([first, second]).then(then))
    }

    /// One move that does all the moves of a rule, if it has any.
    #[ludeme("append", example = "(append (remove (sites Top)))")]
    fn append(_: &mut Lowerer, moves: Moves, then: Then) -> Moves {
        let joined = moves.listed().bind(|all| {
            let whole: Moves = node!(
                Op::Reissue,
                all.nth(0, Move::CURRENT),
                true,
                all.each(replayed)
            );
            whole.credited_to(Some(mover())).only_if(!all.is_empty())
        });
        Ok(joined.then(then))
    }

    /// A move for each way of doing one move of each rule.
    #[ludeme(
        "allCombinations",
        example = "(allCombinations (add (to (sites Top))) (remove (sites Bottom)))"
    )]
    fn all_combinations(_: &mut Lowerer, first: Moves, second: Moves, then: Then) -> Moves {
        let combine = |one: &Move, other: &Move| {
            let is_led_by_other = other.has(MoveFact::IsDecision) & !one.has(MoveFact::IsDecision);
            is_led_by_other
                .choose(other.clone(), one.clone())
                .bind(|leader| leader.reissued(seq([replayed(one), replayed(other)])))
        };
        let pairs = first.listed().bind(|firsts| {
            second
                .listed()
                .bind(|seconds| firsts.each(|one| seconds.each(|other| combine(one, other))))
        });
        Ok(pairs.then(then))
    }

    /// The moves of several effects, each worked out in the position that those before it leave.
    #[ludeme("seq", example = "(seq {(remove 0) (add (to 0))})")]
    fn sequence(cx: &mut Lowerer, effects: Vec<Moves>) -> Moves {
        let steps = effects.iter().map(|effect| {
            effect.listed().each(|step| {
                applying(cx, step)
                    .traced()
                    .bind(|done| step.reissued(done.replayed()))
            })
        });
        Ok(seq(steps).supposed())
    }

    /// The moves of an effect, again and again in the position that it leaves, while a condition holds.
    #[ludeme("while", example = "(while (is Occupied 0) (remove 0))")]
    fn repeat(_: &mut Lowerer, cond: Cond, effect: Moves, then: Then) -> Moves {
        let moves = Int::from(0).variable(|rounds| {
            let steps = effect.listed().each(|step| {
                replayed(step)
                    .performed()
                    .before(step.reissued(replayed(step)))
            });
            let endless = Effect::fail(
                &format!("this loop is still going after {MAX_ROUNDS} rounds"),
                [],
            );
            let count = rounds
                .get()
                .above(MAX_ROUNDS)
                .choose(endless, rounds.set(rounds.get() + 1));
            count.before(steps).repeat_while(cond)
        });
        Ok(moves.supposed().then(then))
    }
);

/// All that a move does, with its consequences in their place.
fn replayed(listed: &Move) -> Effect {
    listed.actions(MovePart::Whole).replayed()
}
