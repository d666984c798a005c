//! Arithmetic. It wraps round at 32 bits.

use crate::check::ludemes;
use crate::ir::{Array, ArrayForm, Cond, Int, Reads, Region};
use crate::ludemes::{Float, Lowerer};

/// Applies an operator, with no call for an operand that is a constant.
fn binary(cx: &Lowerer, a: Int, b: Int, operator: impl Fn(i32, i32) -> i32 + Send + Sync + 'static) -> Int {
    match (a, b) {
        (a, Int::Const(b)) => Int::Computed(cx.reads(), a.then(move |_, a| operator(a, b))),
        (Int::Const(a), Int::Computed(_, b)) => cx.int(Reads::empty(), move |m| operator(a, b(m))),
        (a, b) => cx.int(Reads::empty(), move |m| operator(a.eval(m), b.eval(m))),
    }
}

/// Like [`binary`], for an operator that needs a divisor other than 0.
fn dividing(cx: &Lowerer, a: Int, b: Int, operator: impl Fn(i32, i32) -> i32 + Send + Sync + 'static) -> Int {
    if b.constant().is_some_and(|divisor| divisor != 0) {
        return binary(cx, a, b, operator);
    }
    let span = cx.span();
    cx.int(Reads::empty(), move |m| match (a.eval(m), b.eval(m)) {
        (dividend, 0) => {
            m.fail(span, format!("this divides {dividend} by zero"));
            0
        }
        (dividend, divisor) => operator(dividend, divisor),
    })
}

fn reducing(cx: &mut Lowerer, values: Array, if_empty: i32, operator: fn(i32, i32) -> i32) -> Int {
    let reduce = move |m: &mut crate::ir::Machine| values.eval(m).iter().copied().reduce(operator).unwrap_or(if_empty);
    if !cx.optimises() || cx.reads().intersects(Reads::VARS | Reads::IMPURE) {
        return cx.int(Reads::empty(), reduce);
    }
    let slot = cx.game.loop_invariants;
    cx.game.loop_invariants += 1;
    cx.int(Reads::empty(), move |m| m.once_a_loop(slot, &reduce))
}

/// The item at an index, or -1 if there is none.
fn item(mut items: impl Iterator<Item = i32>, index: i32) -> i32 {
    usize::try_from(index).ok().and_then(|index| items.nth(index)).unwrap_or(-1)
}

ludemes!(
    /// The sum of two numbers.
    #[ludeme("+" | "add", example = "(+ 1 (mover))", implies = [Addition])]
    fn add(cx: &mut Lowerer, a: Int, b: Int) -> Int {
        Ok(binary(cx, a, b, i32::wrapping_add))
    }

    /// The sum of any number of terms.
    #[ludeme("+" | "add", example = "(+ {1 2 (mover)})", implies = [Addition])]
    fn add_all(cx: &mut Lowerer, terms: Array) -> Int {
        Ok(reducing(cx, terms, 0, i32::wrapping_add))
    }

    /// The first number less the second, or with one number its negative.
    #[ludeme("-" | "sub", example = "(- 7 (mover))", implies = [Subtraction])]
    fn subtract(cx: &mut Lowerer, a: Int, b: Option<Int>) -> Int {
        Ok(match b {
            Some(b) => binary(cx, a, b, i32::wrapping_sub),
            None => binary(cx, Int::Const(0), a, i32::wrapping_sub),
        })
    }

    /// The product of two numbers.
    #[ludeme("*" | "mul", example = "(* 2 (mover))", implies = [Multiplication])]
    fn multiply(cx: &mut Lowerer, a: Int, b: Int) -> Int {
        Ok(binary(cx, a, b, i32::wrapping_mul))
    }

    /// The product of any number of factors; 0 for none.
    #[ludeme("*" | "mul", example = "(* {2 3 (mover)})", implies = [Multiplication])]
    fn multiply_all(cx: &mut Lowerer, factors: Array) -> Int {
        Ok(reducing(cx, factors, 0, i32::wrapping_mul))
    }

    /// The quotient, rounded towards zero.
    #[ludeme("/" | "div", example = "(/ (count Moves) 2)", implies = [Division])]
    fn divide(cx: &mut Lowerer, dividend: Int, divisor: Int) -> Int {
        Ok(dividing(cx, dividend, divisor, i32::wrapping_div))
    }

    /// The remainder, which has the sign of the dividend.
    #[ludeme("%" | "mod", example = "(% (count Moves) 2)", implies = [Modulo])]
    fn remainder(cx: &mut Lowerer, dividend: Int, divisor: Int) -> Int {
        Ok(dividing(cx, dividend, divisor, i32::wrapping_rem))
    }

    /// A power, rounded towards zero. One too large for 32 bits gives the nearest number that fits.
    #[ludeme("^" | "pow", example = "(^ 2 (mover))", implies = [Exponentiation])]
    fn power(cx: &mut Lowerer, base: Int, exponent: Int) -> Int {
        Ok(binary(cx, base, exponent, |base, exponent| f64::from(base).powi(exponent) as i32))
    }

    /// A number without its sign.
    #[ludeme("abs", example = "(abs (- (last To) (last From)))", implies = [Absolute])]
    fn absolute(cx: &mut Lowerer, value: Int) -> Int {
        Ok(cx.int(Reads::empty(), move |m| value.eval(m).wrapping_abs()))
    }

    /// The smaller of two numbers.
    #[ludeme("min", example = "(min 3 (count Moves))", implies = [Minimum])]
    fn min(cx: &mut Lowerer, a: Int, b: Int) -> Int {
        Ok(binary(cx, a, b, i32::min))
    }

    /// The smallest of some numbers; -1 for none.
    #[ludeme("min", example = "(min (values Remembered))", implies = [Minimum])]
    fn min_of(cx: &mut Lowerer, values: Array) -> Int {
        Ok(reducing(cx, values, -1, i32::min))
    }

    /// The larger of two numbers.
    #[ludeme("max", example = "(max 3 (count Moves))", implies = [Maximum])]
    fn max(cx: &mut Lowerer, a: Int, b: Int) -> Int {
        Ok(binary(cx, a, b, i32::max))
    }

    /// The largest of some numbers; -1 for none.
    #[ludeme("max", example = "(max (values Remembered))", implies = [Maximum])]
    fn max_of(cx: &mut Lowerer, values: Array) -> Int {
        Ok(reducing(cx, values, -1, i32::max))
    }

    /// One number if a condition holds, and another if not.
    #[ludeme("if", example = "(if (is Mover P1) 0 8)", implies = [ConditionalStatement])]
    fn if_else(cx: &mut Lowerer, test: Cond, then: Int, otherwise: Int) -> Int {
        Ok(match test.constant() {
            Some(true) => then,
            Some(false) => otherwise,
            None => cx.int(Reads::empty(), move |m| if test.eval(m) { then.eval(m) } else { otherwise.eval(m) }),
        })
    }

    /// 1 if a condition holds, and 0 if not.
    #[ludeme("toInt", example = "(toInt (is Full))")]
    fn from_cond(cx: &mut Lowerer, test: Cond) -> Int {
        Ok(cx.int(Reads::empty(), move |m| test.eval(m).into()))
    }

    /// A fraction, rounded towards zero.
    #[ludeme("toInt", example = "(toInt (sqrt 10.0))")]
    fn from_float(cx: &mut Lowerer, number: Float) -> Int {
        Ok(cx.int(number.reads(), move |m| number.eval(m) as i32))
    }

    /// The number at an index of an array, counting from 0; -1 if there is none.
    #[ludeme("arrayValue", example = "(arrayValue (values Remembered) index:0)")]
    fn array_value(cx: &mut Lowerer, values: Array, #[named] index: Int) -> Int {
        Ok(cx.int(Reads::empty(), move |m| item(values.eval(m).iter().copied(), index.eval(m))))
    }

    /// The site at an index of a region, in ascending order from 0; -1 if there is none.
    #[ludeme("regionSite", example = "(regionSite (sites Empty) index:0)")]
    fn region_site(cx: &mut Lowerer, sites: Region, #[named] index: Int) -> Int {
        Ok(cx.int(Reads::empty(), move |m| item(sites.eval(m).iter(), index.eval(m))))
    }

    /// The length of an array.
    #[ludeme("size Array", example = "(size Array (values Remembered))")]
    fn size_array(cx: &mut Lowerer, values: Array) -> Int {
        Ok(match *values.form() {
            ArrayForm::Kept(list) => cx.int(Reads::empty(), move |m| m.state.list(list).len() as i32),
            _ => cx.int(Reads::empty(), move |m| values.eval(m).len() as i32),
        })
    }

    /// How often a number occurs in an array.
    #[ludeme("count Value", example = "(count Value 6 in:(values Remembered))")]
    fn count_value(cx: &mut Lowerer, value: Int, #[named] in_: Array) -> Int {
        Ok(cx.int(Reads::empty(), move |m| {
            let wanted = value.eval(m);
            in_.eval(m).iter().filter(|&&value| value == wanted).count() as i32
        }))
    }
);
