//! Logic and comparison.

use crate::check::{OneOrMany, ludemes};
use crate::ir::{Array, ArrayForm, Comparison, Cond, CondForm, Int, Reads, Region, Var};
use crate::ludemes::{Float, IntOrRole, Lowerer};

fn same_sites(cx: &Lowerer, a: Region, b: Region) -> Cond {
    cx.cond(Reads::empty(), move |m| a.eval(m) == b.eval(m))
}

ludemes!(
    /// Holds when both conditions do. The second is not tested if the first fails.
    #[ludeme("and", example = "(and (is Mover P1) (is Full))", implies = [Conjunction])]
    fn and(_: &mut Lowerer, a: Cond, b: Cond) -> Cond {
        Ok(Cond::all(vec![a, b]))
    }

    /// Holds when every condition does.
    #[ludeme("and", example = "(and {(is Mover P1) (is Full) (is Pending)})", implies = [Conjunction])]
    fn and_all(_: &mut Lowerer, tests: Vec<Cond>) -> Cond {
        Ok(Cond::all(tests))
    }

    /// Holds when either condition does. The second is not tested if the first holds.
    #[ludeme("or", example = "(or (is Mover P1) (is Full))", implies = [Disjunction])]
    fn or(_: &mut Lowerer, a: Cond, b: Cond) -> Cond {
        Ok(Cond::any(vec![a, b]))
    }

    /// Holds when any condition does.
    #[ludeme("or", example = "(or {(is Mover P1) (is Full) (is Pending)})", implies = [Disjunction])]
    fn or_any(_: &mut Lowerer, tests: Vec<Cond>) -> Cond {
        Ok(Cond::any(tests))
    }

    /// Holds when exactly one of two conditions does.
    #[ludeme("xor", example = "(xor (is Mover P1) (is Full))")]
    fn xor(cx: &mut Lowerer, a: Cond, b: Cond) -> Cond {
        Ok(cx.cond(Reads::empty(), move |m| a.eval(m) != b.eval(m)))
    }

    /// Holds when a condition does not.
    #[ludeme("not", example = "(not (is Full))", implies = [Negation])]
    fn not(_: &mut Lowerer, test: Cond) -> Cond {
        Ok(test.negated())
    }

    /// Tests one condition or another, according to a third.
    #[ludeme("if", example = "(if (is Mover P1) (is Full) (is Pending))", implies = [ConditionalStatement])]
    fn if_else(cx: &mut Lowerer, test: Cond, then: Cond, #[default("False")] otherwise: Cond) -> Cond {
        Ok(match (test.constant(), then.constant(), otherwise.constant()) {
            (Some(true), ..) => then,
            (Some(false), ..) => otherwise,
            (_, _, Some(false)) => Cond::all(vec![test, then]),
            (_, _, Some(true)) => Cond::any(vec![test.negated(), then]),
            (_, Some(true), _) => Cond::any(vec![test, otherwise]),
            (_, Some(false), _) => Cond::all(vec![test.negated(), otherwise]),
            _ => {
                let form = CondForm::Either(test.clone(), then.clone(), otherwise.clone());
                Cond::with_form(form, cx.reads(), move |m| if test.eval(m) { then.eval(m) } else { otherwise.eval(m) })
            }
        })
    }

    /// Holds for any number but 0.
    #[ludeme("toBool", example = "(toBool (count Moves))")]
    fn from_int(_: &mut Lowerer, number: Int) -> Cond {
        Ok(Cond::compare(Comparison::NotEqual, number, Int::Const(0)))
    }

    /// Holds for any fraction but 0.
    #[ludeme("toBool", example = "(toBool 0.5)")]
    fn from_float(cx: &mut Lowerer, number: Float) -> Cond {
        Ok(cx.cond(number.reads(), move |m| number.eval(m) != 0.0))
    }

    /// Holds when two numbers are equal. The second may be a role.
    #[ludeme("=" | "equals", example = "(= (who at:0) Mover)", implies = [Equal])]
    fn equal(cx: &mut Lowerer, a: Int, b: IntOrRole) -> Cond {
        Ok(Cond::compare(Comparison::Equal, a, b.number(cx)))
    }

    /// Holds when two regions have the same sites.
    #[ludeme("=" | "equals", example = "(= (sites Empty) (sites Top))", implies = [Equal])]
    fn equal_regions(cx: &mut Lowerer, a: Region, b: Region) -> Cond {
        Ok(same_sites(cx, a, b))
    }

    /// Holds when two numbers differ. The second may be a role.
    #[ludeme("!=" | "notEqual", example = "(!= (who at:0) Mover)", implies = [NotEqual])]
    fn unequal(cx: &mut Lowerer, a: Int, b: IntOrRole) -> Cond {
        Ok(Cond::compare(Comparison::NotEqual, a, b.number(cx)))
    }

    /// Holds when two regions differ.
    #[ludeme("!=" | "notEqual", example = "(!= (sites Empty) (sites Top))", implies = [NotEqual])]
    fn unequal_regions(cx: &mut Lowerer, a: Region, b: Region) -> Cond {
        Ok(same_sites(cx, a, b).negated())
    }

    /// Holds when the first number is less than the second.
    #[ludeme("<" | "lt", example = "(< (count Moves) 10)", implies = [LesserThan])]
    fn less(_: &mut Lowerer, a: Int, b: Int) -> Cond {
        Ok(Cond::compare(Comparison::Less, a, b))
    }

    /// Holds when the first number is at most the second.
    #[ludeme("<=" | "le", example = "(<= (count Moves) 10)", implies = [LesserThanOrEqual])]
    fn at_most(_: &mut Lowerer, a: Int, b: Int) -> Cond {
        Ok(Cond::compare(Comparison::LessOrEqual, a, b))
    }

    /// Holds when the first number is greater than the second.
    #[ludeme(">" | "gt", example = "(> (count Moves) 10)", implies = [GreaterThan])]
    fn greater(_: &mut Lowerer, a: Int, b: Int) -> Cond {
        Ok(Cond::compare(Comparison::Greater, a, b))
    }

    /// Holds when the first number is at least the second.
    #[ludeme(">=" | "ge", example = "(>= (count Moves) 10)", implies = [GreaterThanOrEqual])]
    fn at_least(_: &mut Lowerer, a: Int, b: Int) -> Cond {
        Ok(Cond::compare(Comparison::GreaterOrEqual, a, b))
    }

    /// Holds for an even number.
    #[ludeme("is Even", example = "(is Even (count Moves))", implies = [Even])]
    fn is_even(cx: &mut Lowerer, number: Int) -> Cond {
        Ok(cx.cond(Reads::empty(), move |m| number.eval(m) & 1 == 0))
    }

    /// Holds for an odd number.
    #[ludeme("is Odd", example = "(is Odd (count Moves))", implies = [Odd])]
    fn is_odd(cx: &mut Lowerer, number: Int) -> Cond {
        Ok(cx.cond(Reads::empty(), move |m| number.eval(m) & 1 == 1))
    }

    /// Holds when a site, or each of several, is in a region.
    #[ludeme("is In", example = "(is In (last To) (sites Top))", implies = [Contains])]
    fn is_in_region(_: &mut Lowerer, #[default("(to)")] sites: OneOrMany<Int>, region: Region) -> Cond {
        Ok(Cond::all(sites.into_iter().map(|site| Cond::is_in(site, region.clone())).collect()))
    }

    /// Holds when a number, or each of several, is in an array.
    #[ludeme("is In", example = "(is In 6 (values Remembered))", implies = [Contains])]
    fn is_in_array(cx: &mut Lowerer, #[default("(to)")] numbers: OneOrMany<Int>, array: Array) -> Cond {
        if let [number] = &numbers[..] {
            if let &ArrayForm::Kept(list) = array.form() {
                return Ok(Cond::about(number.clone(), cx.reads(), move |m, number| {
                    m.state.list(list).contains(&number)
                }));
            } else if let ArrayForm::Fixed(values) = array.form().clone() {
                return Ok(Cond::about(number.clone(), cx.reads(), move |_, number| values.contains(&number)));
            }
        }
        Ok(cx.cond(Reads::empty(), move |m| {
            let values = array.eval(m);
            numbers.iter().all(|number| values.contains(&number.eval(m)))
        }))
    }

    /// Holds when a condition does for each number of an array, as `(value)`.
    #[ludeme("all Values", example = "(all Values (values Remembered) if:(is Even (value)))")]
    fn all_values(_: &mut Lowerer, array: Array, #[named] if_: Cond) -> Cond {
        Ok(Cond::new(array.reads() | if_.reads().binding(&[Var::Value]), move |m| {
            array.eval(m).iter().all(|&value| m.with(Var::Value, value, |m| if_.eval(m)))
        }))
    }
);
