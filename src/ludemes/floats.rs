//! Numbers with fractions, in single precision as in Ludii.

use gdc_ir::RealOp;

use super::prelude::*;

/// A number that is held as its bits.
#[derive(Clone)]
pub(crate) struct Float(pub(super) Int);

kind!(Float, "a number", from [f32 => Float::written], around = |cx, number| Float(located(cx, number.0)));

/// A [`Float`] that is known before play starts.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Measure(pub(super) f64);

kind!(Measure, "a number", try_from [Float => |cx, number| match number.literal() {
    Some(value) => Ok(Measure(value.into())),
    None => Err(cx.error(Code::InvalidBoard, "a board's measurements cannot depend on the position")),
}]);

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

    fn literal(&self) -> Option<f32> {
        if let Op::Real(bits) = *self.0.term().op() {
            Some(f32::from_bits(bits))
        } else {
            None
        }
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

/// An operation on two numbers. If both are known, so is its result, and a fault is an error.
fn binary(cx: &mut Lowerer, op: RealOp, a: Float, b: Float) -> Lowered<Float> {
    let is_known = a.literal().and(b.literal()).is_some();
    let result = a.binary(op, b);
    match is_known
        .then(|| evaluated(cx, result.0.term(), Some(0)))
        .flatten()
    {
        None => Ok(result),
        Some(Ok(bits)) => Ok(Float::written(f32::from_bits(bits.int() as u32))),
        Some(Err(fault)) => Err(cx.error(Code::InvalidArgument, fault.message)),
    }
}

fn unary(cx: &mut Lowerer, op: RealOp, value: Float) -> Lowered<Float> {
    binary(cx, op, value, Float::written(0.0))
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
        binary(cx, folding(cx).0, a, b)
    }

    /// The sum, product, least or greatest of a list of numbers.
    #[ludeme("+" | "*" | "min" | "max", example = "(* {0.5 3 2})")]
    fn of_list(cx: &mut Lowerer, numbers: Vec<Float>) -> Float {
        let (op, neutral) = folding(cx);
        numbers
            .into_iter()
            .try_fold(Float::written(neutral), |all, next| {
                binary(cx, op, all, next)
            })
    }

    /// One number less another.
    #[ludeme("-", example = "(- 1 0.5)")]
    fn difference(cx: &mut Lowerer, a: Float, b: Float) -> Float {
        binary(cx, RealOp::Sub, a, b)
    }

    /// One number divided by another.
    #[ludeme("/", example = "(/ 1 3)")]
    fn quotient(cx: &mut Lowerer, a: Float, b: Float) -> Float {
        binary(cx, RealOp::Div, a, b)
    }

    /// A number raised to a power.
    #[ludeme("^", example = "(^ 2 0.5)")]
    fn power(cx: &mut Lowerer, base: Float, exponent: Float) -> Float {
        binary(cx, RealOp::Pow, base, exponent)
    }

    /// A number without its sign.
    #[ludeme("abs", example = "(abs -0.5)")]
    fn magnitude(cx: &mut Lowerer, value: Float) -> Float {
        unary(cx, RealOp::Abs, value)
    }

    /// The square root of a number.
    #[ludeme("sqrt", example = "(sqrt 2)")]
    fn root(cx: &mut Lowerer, value: Float) -> Float {
        unary(cx, RealOp::Sqrt, value)
    }

    /// The sine, cosine or tangent of an angle in radians.
    #[ludeme("sin" | "cos" | "tan", example = "(cos 1.047)")]
    fn circular(cx: &mut Lowerer, angle: Float) -> Float {
        let op = match cx.head() {
            "sin" => RealOp::Sin,
            "cos" => RealOp::Cos,
            _ => RealOp::Tan,
        };
        unary(cx, op, angle)
    }

    /// The constant e raised to a power.
    #[ludeme("exp", example = "(exp 1)")]
    fn exponential(cx: &mut Lowerer, exponent: Float) -> Float {
        unary(cx, RealOp::Exp, exponent)
    }

    /// The natural or the decimal logarithm of a number.
    #[ludeme("log" | "log10", example = "(log10 1000)")]
    fn logarithm(cx: &mut Lowerer, value: Float) -> Float {
        unary(
            cx,
            if cx.head() == "log" {
                RealOp::Ln
            } else {
                RealOp::Log10
            },
            value,
        )
    }

    /// An integer as a number, or a condition as 1 or 0.
    #[ludeme("toFloat", example = "(toFloat (score P1))")]
    fn to_float(cx: &mut Lowerer, value: Whole) -> Float {
        let number = match value {
            Whole::Int(number) => number,
            Whole::Cond(test) => test.pick(1, 0),
        };
        Ok(fixed_int(cx, &number).map_or_else(
            || Float::of_int(number),
            |known| Float::written(known as f32),
        ))
    }
);
