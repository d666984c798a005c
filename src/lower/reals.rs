//! Numbers with fractions, in single precision as in Ludii.

use gdc_ir::RealOp;

use super::prelude::*;

/// A number that is held as its bits.
#[derive(Clone)]
pub(crate) struct Float(pub(super) Int);

kind!(Float, "a number", from [f32 => Float::written], around = |cx, number| Float(located(cx, number.0)));

choice!(
    enum Whole {
        Cond(Cond),
        Int(Int),
    }
);

impl Float {
    pub(super) fn written(number: f32) -> Self {
        Self(node!(Op::Real(number.to_bits())))
    }

    pub(super) fn of_int(number: Int) -> Self {
        Self(number).unary(RealOp::FromInt)
    }

    pub(super) fn binary(self, op: RealOp, other: Self) -> Self {
        Self(node!(Op::RealArith(op), self.0, other.0))
    }

    pub(super) fn unary(self, op: RealOp) -> Self {
        self.binary(op, Self(0.into()))
    }
}

/// What the ludeme being lowered does to two numbers, and its result for an empty list.
fn folding(cx: &Lowerer) -> (RealOp, f32) {
    match cx.head() {
        "+" => (RealOp::Add, 0.0),
        "*" => (RealOp::Mul, 1.0),
        "min" => (RealOp::Min, f32::INFINITY),
        _ => (RealOp::Max, f32::NEG_INFINITY),
    }
}

ludemes!(
    /// The sum, product, smaller or larger of two numbers.
    #[ludeme("+" | "*" | "min" | "max", example = "(+ 0.5 1)")]
    fn of_two(cx: &mut Lowerer, a: Float, b: Float) -> Float {
        Ok(a.binary(folding(cx).0, b))
    }

    /// The sum, product, least or greatest of a list of numbers.
    #[ludeme("+" | "*" | "min" | "max", example = "(* {0.5 3 2})")]
    fn of_list(cx: &mut Lowerer, numbers: Vec<Float>) -> Float {
        let (op, neutral) = folding(cx);
        Ok(numbers.into_iter().fold(Float::written(neutral), |all, next| all.binary(op, next)))
    }

    /// One number less another.
    #[ludeme("-", example = "(- 1 0.5)")]
    fn difference(_: &mut Lowerer, a: Float, b: Float) -> Float {
        Ok(a.binary(RealOp::Sub, b))
    }

    /// One number divided by another.
    #[ludeme("/", example = "(/ 1 3)")]
    fn quotient(_: &mut Lowerer, a: Float, b: Float) -> Float {
        Ok(a.binary(RealOp::Div, b))
    }

    /// A number raised to a power.
    #[ludeme("^", example = "(^ 2 0.5)")]
    fn power(_: &mut Lowerer, base: Float, exponent: Float) -> Float {
        Ok(base.binary(RealOp::Pow, exponent))
    }

    /// A number without its sign.
    #[ludeme("abs", example = "(abs -0.5)")]
    fn magnitude(_: &mut Lowerer, value: Float) -> Float {
        Ok(value.unary(RealOp::Abs))
    }

    /// The square root of a number.
    #[ludeme("sqrt", example = "(sqrt 2)")]
    fn root(_: &mut Lowerer, value: Float) -> Float {
        Ok(value.unary(RealOp::Sqrt))
    }

    /// The sine, cosine or tangent of an angle in radians.
    #[ludeme("sin" | "cos" | "tan", example = "(cos 1.047)")]
    fn circular(cx: &mut Lowerer, angle: Float) -> Float {
        Ok(angle.unary(match cx.head() {
            "sin" => RealOp::Sin,
            "cos" => RealOp::Cos,
            _ => RealOp::Tan,
        }))
    }

    /// The constant e raised to a power.
    #[ludeme("exp", example = "(exp 1)")]
    fn exponential(_: &mut Lowerer, exponent: Float) -> Float {
        Ok(exponent.unary(RealOp::Exp))
    }

    /// The natural or the decimal logarithm of a number.
    #[ludeme("log" | "log10", example = "(log10 1000)")]
    fn logarithm(cx: &mut Lowerer, value: Float) -> Float {
        Ok(value.unary(if cx.head() == "log" { RealOp::Ln } else { RealOp::Log10 }))
    }

    /// An integer as a number, or a condition as 1 or 0.
    #[ludeme("toFloat", example = "(toFloat (score P1))")]
    fn to_float(_: &mut Lowerer, value: Whole) -> Float {
        Ok(Float::of_int(match value {
            Whole::Int(number) => number,
            Whole::Cond(test) => test.pick(1, 0),
        }))
    }
);
