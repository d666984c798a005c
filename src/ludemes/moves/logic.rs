//! Choosing among rules that give moves, and joining their moves.

use super::clauses::Then;
use crate::check::ludemes;
use crate::ir::{Cond, Machine, Move, Movers, Moves, MovesForm, Var};
use crate::ludemes::Lowerer;
use crate::optimise::Sweep;

/// A `while` that has gone round this often is taken never to stop.
const MAX_ROUNDS: u32 = 10_000;

ludemes!(
    /// The moves of both rules. As a choice a player picks one; as an effect all are applied.
    #[ludeme("or" | "and", example = "(or (move Pass) (move Add (to (sites Empty))))")]
    fn both(cx: &mut Lowerer, first: Moves, second: Moves, then: Then) -> Moves {
        all(cx, vec![first, second], then)
    }

    /// The moves of all the rules. As a choice a player picks one; as an effect all are applied.
    #[ludeme("or" | "and", example = "(and {(addScore Mover 1) (moveAgain)})")]
    fn all(cx: &mut Lowerer, rules: Vec<Moves>, then: Then) -> Moves {
        Ok(Sweep::union(cx.setting(), rules).followed_by(then))
    }

    /// One rule's moves or another's.
    #[ludeme("if", example = "(if (is Mover P1) (move Pass))", implies = [ConditionalStatement])]
    fn conditional(cx: &mut Lowerer, cond: Cond, moves: Moves, otherwise: Option<Moves>, then: Then) -> Moves {
        Ok(branching(cx, cond, moves, otherwise.unwrap_or_else(Moves::nothing)).followed_by(then))
    }

    /// The moves of the first rule that has any.
    #[ludeme("priority", example = "(priority {(move Remove (sites Top)) (move Pass)})", implies = [Priority])]
    fn priority(cx: &mut Lowerer, rules: Vec<Moves>, then: Then) -> Moves {
        let same = rules.clone();
        let pick = move |m: &mut Machine| {
            let (last, earlier) = same.split_last()?;
            for rule in earlier {
                if let (picked, true) = m.pick_if_any(rule) {
                    return picked;
                }
            }
            last.pick(m)
        };
        let rule = cx.moves(move |m| {
            if let Some((last, earlier)) = rules.split_last()
                && !earlier.iter().any(|rule| m.generate_any(|m| rule.generate(m)))
            {
                last.generate(m);
            }
        });
        Ok(rule.with_picking(pick).followed_by(then))
    }

    /// The moves of the first rule, or if it has none of the second.
    #[ludeme("priority", example = "(priority (move Remove (sites Top)) (move Pass))", implies = [Priority])]
    fn priority_of_two(cx: &mut Lowerer, first: Moves, second: Moves, then: Then) -> Moves {
        priority(cx, vec![first, second], then)
    }

    /// One move that does all the moves of a rule, if it has any.
    #[ludeme("append", example = "(append (remove (sites Top)))")]
    fn append(cx: &mut Lowerer, moves: Moves, then: Then) -> Moves {
        let likely = moves.likely();
        let rule = cx.moves(move |m| {
            let start = m.actions.len();
            if let Some(first) = m.push_effect(&moves) {
                m.offer_built(Move { decision: true, mover: 0, ..first }, start);
            }
        });
        Ok(rule.with_form(MovesForm::AtMostOne).with_likely(likely).followed_by(then))
    }

    /// A move for each way of doing one move of each rule.
    #[ludeme("allCombinations", example = "(allCombinations (add (to (sites Top))) (remove (sites Bottom)))")]
    fn all_combinations(cx: &mut Lowerer, first: Moves, second: Moves, then: Then) -> Moves {
        let span = cx.span();
        let rule = cx.moves(move |m| {
            let (firsts, seconds) = (m.aside(&first), m.aside(&second));
            let leading = |first: Move, second: Move| if second.decision && !first.decision { second } else { first };
            if let Some((first, second, start)) =
                (firsts.len() == 1).then(|| m.take_adjoining_pair(firsts.start)).flatten()
            {
                return m.offer_built(leading(first, second), start);
            }
            for (first, second) in firsts.clone().flat_map(|first| seconds.clone().map(move |second| (first, second))) {
                let (first, second) = (m.moves[first], m.moves[second]);
                let start = m.spell(first, 0).start;
                m.spell(second, 0);
                m.offer_built(leading(first, second), start);
                if !m.spend(20, span) {
                    break;
                }
            }
            m.moves.drain(firsts.start..seconds.end);
        });
        Ok(rule.followed_by(then))
    }

    /// The moves of several effects, each worked out in the position that those before it leave.
    #[ludeme("seq", example = "(seq {(remove 0) (add (to 0))})")]
    fn sequence(cx: &mut Lowerer, effects: Vec<Moves>) -> Moves {
        Ok(cx.moves(move |m| {
            m.trying(|m| {
                for effect in &effects {
                    let listed = m.aside(effect);
                    for index in listed.clone() {
                        let (step, start) = (m.moves[index], m.actions.len());
                        m.apply_and_settle(step);
                        m.offer_built(step, start);
                    }
                    m.moves.drain(listed);
                }
            });
        }))
    }

    /// The moves of an effect, again and again in the position that it leaves, while a condition holds.
    #[ludeme("while", example = "(while (is Occupied 0) (remove 0))")]
    fn repeat(cx: &mut Lowerer, cond: Cond, effect: Moves, then: Then) -> Moves {
        let span = cx.span();
        let rule = cx.moves(move |m| {
            m.trying(|m| {
                let mut rounds = 0;
                while cond.eval(m) && m.spend(100, span) {
                    let listed = m.aside(&effect);
                    for index in listed.clone() {
                        let spelt = m.spell(m.moves[index], 0);
                        m.run(spelt.start..spelt.end);
                        m.offer_built(m.moves[index], spelt.start);
                    }
                    m.moves.drain(listed);
                    rounds += 1;
                    if rounds > MAX_ROUNDS {
                        m.fail(span, format!("this loop is still going after {MAX_ROUNDS} rounds"));
                    }
                }
            });
        });
        Ok(rule.followed_by(then))
    }
);

/// One rule's moves or another's, for many pieces at once where either can be.
pub(super) fn branching(cx: &mut Lowerer, cond: Cond, moves: Moves, otherwise: Moves) -> Moves {
    let rule = Moves::when(cond.clone(), moves.clone(), otherwise.clone());
    if !(moves.has_bulk() || otherwise.has_bulk()) || cond.constant().is_some() {
        return rule;
    }
    let layer = cx.layer(None);
    let sieve = cx.sieve(layer, cond, [Var::From; 2]);
    rule.with_bulk(move |m, movers| {
        let chosen = sieve.pass(m, movers.word, movers.bits);
        for (rule, bits) in [(&moves, chosen), (&otherwise, movers.bits & !chosen)] {
            if bits != 0 && !matches!(rule.form(), MovesForm::Nothing) && !m.has_enough() {
                rule.generate_for(m, Movers { bits, ..movers });
            }
        }
    })
}
