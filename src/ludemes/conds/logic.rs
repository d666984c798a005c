//! Logic and comparison.

use crate::ludemes::floats::Float;
use crate::ludemes::prelude::*;
use crate::ludemes::puzzles::compared;

fn same_sites(a: Region, b: Region) -> Cond {
    a.bind(|a| b.bind(|b| a.len().is(b.len()) & a.subtract(b).is_empty()))
}

ludemes!(
    /// Holds when both conditions do. The second is not tested if the first fails.
    #[ludeme("and", example = "(and (is Mover P1) (is Full))", implies = [Conjunction])]
    fn and(_: &mut Lowerer, a: Cond, b: Cond) -> Cond {
        Ok(a & b)
    }

    /// Holds when every condition does.
    #[ludeme("and", example = "(and {(is Mover P1) (is Full) (is Pending)})", implies = [Conjunction])]
    fn and_all(_: &mut Lowerer, tests: Vec<Cond>) -> Cond {
        Ok(all(tests))
    }

    /// Holds when either condition does. The second is not tested if the first holds.
    #[ludeme("or", example = "(or (is Mover P1) (is Full))", implies = [Disjunction])]
    fn or(_: &mut Lowerer, a: Cond, b: Cond) -> Cond {
        Ok(a | b)
    }

    /// Holds when any condition does.
    #[ludeme("or", example = "(or {(is Mover P1) (is Full) (is Pending)})", implies = [Disjunction])]
    fn or_any(_: &mut Lowerer, tests: Vec<Cond>) -> Cond {
        Ok(any(tests))
    }

    /// Holds when exactly one of two conditions does.
    #[ludeme("xor", example = "(xor (is Mover P1) (is Full))")]
    fn xor(_: &mut Lowerer, a: Cond, b: Cond) -> Cond {
        Ok(a.choose(!&b, b))
    }

    /// Holds when a condition does not.
    #[ludeme("not", example = "(not (is Full))", implies = [Negation])]
    fn not(_: &mut Lowerer, test: Cond) -> Cond {
        Ok(!test)
    }

    /// Tests one condition or another, according to a third.
    #[ludeme("if", example = "(if (is Mover P1) (is Full) (is Pending))", implies = [ConditionalStatement])]
    fn if_else(
        _: &mut Lowerer,
        test: Cond,
        then: Cond,
        #[default("False")] otherwise: Cond,
    ) -> Cond {
        Ok(test.choose(then, otherwise))
    }

    /// Holds for any number but 0.
    #[ludeme("toBool", example = "(toBool (count Moves))")]
    fn from_int(_: &mut Lowerer, number: Int) -> Cond {
        Ok(number.is_not(0))
    }

    /// Holds for any fraction but 0.
    #[ludeme("toBool", example = "(toBool 0.5)")]
    fn from_float(_: &mut Lowerer, number: Float) -> Cond {
        Ok(number.unary(gdc_ir::RealOp::Abs).0.is_not(0))
    }

    /// Holds when two numbers are equal. The second may be a role.
    #[ludeme("=" | "equals", example = "(= (who at:0) Mover)", implies = [Equal])]
    fn equal(cx: &mut Lowerer, a: Int, b: IntOrRole) -> Cond {
        Ok(a.is(b.number(cx)))
    }

    /// Holds when two regions have the same sites.
    #[ludeme("=" | "equals", example = "(= (sites Empty) (sites Top))", implies = [Equal])]
    fn equal_regions(_: &mut Lowerer, a: Region, b: Region) -> Cond {
        Ok(same_sites(a, b))
    }

    /// Holds when two numbers differ. The second may be a role.
    #[ludeme("!=" | "notEqual", example = "(!= (who at:0) Mover)", implies = [NotEqual])]
    fn unequal(cx: &mut Lowerer, a: Int, b: IntOrRole) -> Cond {
        Ok(a.is_not(b.number(cx)))
    }

    /// Holds when two regions differ.
    #[ludeme("!=" | "notEqual", example = "(!= (sites Empty) (sites Top))", implies = [NotEqual])]
    fn unequal_regions(_: &mut Lowerer, a: Region, b: Region) -> Cond {
        Ok(!same_sites(a, b))
    }

    /// Holds when the first number is less than the second.
    #[ludeme("<" | "lt", example = "(< (count Moves) 10)", implies = [LesserThan])]
    fn less(cx: &mut Lowerer, a: Int, b: Int) -> Cond {
        Ok(compared(cx, a, b, Int::below))
    }

    /// Holds when the first number is at most the second.
    #[ludeme("<=" | "le", example = "(<= (count Moves) 10)", implies = [LesserThanOrEqual])]
    fn at_most(cx: &mut Lowerer, a: Int, b: Int) -> Cond {
        Ok(compared(cx, a, b, Int::at_most))
    }

    /// Holds when the first number is greater than the second.
    #[ludeme(">" | "gt", example = "(> (count Moves) 10)", implies = [GreaterThan])]
    fn greater(cx: &mut Lowerer, a: Int, b: Int) -> Cond {
        Ok(compared(cx, a, b, Int::above))
    }

    /// Holds when the first number is at least the second.
    #[ludeme(">=" | "ge", example = "(>= (count Moves) 10)", implies = [GreaterThanOrEqual])]
    fn at_least(cx: &mut Lowerer, a: Int, b: Int) -> Cond {
        Ok(compared(cx, a, b, Int::at_least))
    }

    /// Holds for an even number.
    #[ludeme("is Even", example = "(is Even (count Moves))", implies = [Even])]
    fn is_even(_: &mut Lowerer, number: Int) -> Cond {
        Ok((number % 2).is(0))
    }

    /// Holds for an odd number.
    #[ludeme("is Odd", example = "(is Odd (count Moves))", implies = [Odd])]
    fn is_odd(_: &mut Lowerer, number: Int) -> Cond {
        Ok((number % 2).is_not(0))
    }

    /// Holds when a site, or each of several, is in a region.
    #[ludeme("is In", example = "(is In (last To) (sites Top))", implies = [Contains])]
    fn is_in_region(
        cx: &mut Lowerer,
        #[default("(to)")] sites: OneOrMany<Int>,
        region: Spanned<Region>,
    ) -> Cond {
        let own = cx
            .program
            .membership
            .take()
            .filter(|own| own.0 == region.span)
            .map(|own| own.1);
        let has = |site: &Int| {
            own.as_ref()
                .map_or_else(|| region.contains(site), |test| test(site))
        };
        Ok(all(sites.iter().map(|site| site.bind(has))))
    }

    /// Holds when a number, or each of several, is in an array.
    #[ludeme("is In", example = "(is In 6 (values Remembered))", implies = [Contains])]
    fn is_in_array(
        _: &mut Lowerer,
        #[default("(to)")] numbers: OneOrMany<Int>,
        array: Array,
    ) -> Cond {
        Ok(array.bind(|array| all(numbers.iter().map(|number| array.contains(number)))))
    }

    /// Holds when a condition does for each number of an array, as `(value)`.
    #[ludeme(
        "all Values",
        example = "(all Values (values Remembered) if:(is Even (value)))"
    )]
    fn all_values(_: &mut Lowerer, array: Array, #[named] if_: Cond) -> Cond {
        Ok(array.all_as(VALUE, if_))
    }
);
