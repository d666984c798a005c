//! Arithmetic. It wraps round at 32 bits.

use gdc_ir::RealOp;

use crate::ludemes::floats::Float;
use crate::ludemes::prelude::*;

fn reducing(values: Array, op: Arith, first: i32, if_empty: i32) -> Int {
    values.bind(|values| values.is_empty().pick(if_empty, values.reduce(op, first)))
}

ludemes!(
    /// The sum of two numbers.
    #[ludeme("+" | "add", example = "(+ 1 (mover))", implies = [Addition])]
    fn add(_: &mut Lowerer, a: Int, b: Int) -> Int {
        Ok(a + b)
    }

    /// The sum of any number of terms.
    #[ludeme("+" | "add", example = "(+ {1 2 (mover)})", implies = [Addition])]
    fn add_all(_: &mut Lowerer, terms: Array) -> Int {
        Ok(terms.sum())
    }

    /// The first number less the second, or with one number its negative.
    #[ludeme("-" | "sub", example = "(- 7 (mover))", implies = [Subtraction])]
    fn subtract(_: &mut Lowerer, a: Int, b: Option<Int>) -> Int {
        Ok(b.map_or_else(|| Int::from(0) - &a, |b| &a - b))
    }

    /// The product of two numbers.
    #[ludeme("*" | "mul", example = "(* 2 (mover))", implies = [Multiplication])]
    fn multiply(_: &mut Lowerer, a: Int, b: Int) -> Int {
        Ok(a * b)
    }

    /// The product of any number of factors; 0 for none.
    #[ludeme("*" | "mul", example = "(* {2 3 (mover)})", implies = [Multiplication])]
    fn multiply_all(_: &mut Lowerer, factors: Array) -> Int {
        Ok(reducing(factors, Arith::Mul, 1, 0))
    }

    /// The quotient, rounded towards zero.
    #[ludeme("/" | "div", example = "(/ (count Moves) 2)", implies = [Division])]
    fn divide(_: &mut Lowerer, dividend: Int, divisor: Int) -> Int {
        Ok(dividend / divisor)
    }

    /// The remainder, which has the sign of the dividend.
    #[ludeme("%" | "mod", example = "(% (count Moves) 2)", implies = [Modulo])]
    fn remainder(_: &mut Lowerer, dividend: Int, divisor: Int) -> Int {
        Ok(dividend % divisor)
    }

    /// A power, rounded towards zero. One too large for 32 bits gives the nearest number that fits.
    #[ludeme("^" | "pow", example = "(^ 2 (mover))", implies = [Exponentiation])]
    fn power(_: &mut Lowerer, base: Int, exponent: Int) -> Int {
        Ok(base.arith(Arith::Pow, exponent))
    }

    /// A number without its sign.
    #[ludeme("abs", example = "(abs (- (last To) (last From)))", implies = [Absolute])]
    fn absolute(_: &mut Lowerer, value: Int) -> Int {
        Ok(value.bind(|value| value.max(Int::from(0) - value)))
    }

    /// The smaller of two numbers.
    #[ludeme("min", example = "(min 3 (count Moves))", implies = [Minimum])]
    fn min(_: &mut Lowerer, a: Int, b: Int) -> Int {
        Ok(a.min(b))
    }

    /// The smallest of some numbers; -1 for none.
    #[ludeme("min", example = "(min (values Remembered))", implies = [Minimum])]
    fn min_of(_: &mut Lowerer, values: Array) -> Int {
        Ok(reducing(values, Arith::Min, i32::MAX, -1))
    }

    /// The larger of two numbers.
    #[ludeme("max", example = "(max 3 (count Moves))", implies = [Maximum])]
    fn max(_: &mut Lowerer, a: Int, b: Int) -> Int {
        Ok(a.max(b))
    }

    /// The largest of some numbers; -1 for none.
    #[ludeme("max", example = "(max (values Remembered))", implies = [Maximum])]
    fn max_of(_: &mut Lowerer, values: Array) -> Int {
        Ok(reducing(values, Arith::Max, i32::MIN, -1))
    }

    /// One number if a condition holds, and another if not.
    #[ludeme("if", example = "(if (is Mover P1) 0 8)", implies = [ConditionalStatement])]
    fn if_else(_: &mut Lowerer, test: Cond, then: Int, otherwise: Int) -> Int {
        Ok(test.choose(then, otherwise))
    }

    /// 1 if a condition holds, and 0 if not.
    #[ludeme("toInt", example = "(toInt (is Full))")]
    fn from_cond(_: &mut Lowerer, test: Cond) -> Int {
        Ok(test.pick(1, 0))
    }

    /// A fraction, rounded towards zero.
    #[ludeme("toInt", example = "(toInt (sqrt 10.0))")]
    fn from_float(_: &mut Lowerer, number: Float) -> Int {
        Ok(number.unary(RealOp::ToInt).0)
    }

    /// The number at an index of an array, counting from 0; -1 if there is none.
    #[ludeme("arrayValue", example = "(arrayValue (values Remembered) index:0)")]
    fn array_value(_: &mut Lowerer, values: Array, #[named] index: Int) -> Int {
        Ok(values.nth(index, -1))
    }

    /// The site at an index of a region, in ascending order from 0; -1 if there is none.
    #[ludeme("regionSite", example = "(regionSite (sites Empty) index:0)")]
    fn region_site(_: &mut Lowerer, sites: Region, #[named] index: Int) -> Int {
        Ok(sites.nth(index, -1))
    }

    /// The length of an array.
    #[ludeme("size Array", example = "(size Array (values Remembered))")]
    fn size_array(_: &mut Lowerer, values: Array) -> Int {
        Ok(values.len())
    }

    /// How often a number occurs in an array.
    #[ludeme("count Value", example = "(count Value 6 in:(values Remembered))")]
    fn count_value(_: &mut Lowerer, value: Int, #[named] in_: Array) -> Int {
        Ok(value.bind(|wanted| in_.filter(|value| value.is(wanted)).len()))
    }
);
