//! Numbers with fractions, in single precision as in Ludii.

use crate::check::{Lowered, choice, kind, ludemes};
use crate::ir::{self, Cond, Int, Machine, Reads, code};
use crate::ludemes::Lowerer;
use crate::source::Code;

/// An expression that gives a number with a fraction.
#[derive(Clone)]
pub(crate) enum Float {
    Const(f32),
    Computed(Reads, ir::Code<f32>),
}

kind!(Float, "a number", from [f32 => Float::Const]);

impl Float {
    pub(crate) fn eval(&self, m: &mut Machine) -> f32 {
        match self {
            Self::Const(value) => *value,
            Self::Computed(_, run) => run(m),
        }
    }

    pub(crate) fn reads(&self) -> Reads {
        if let Self::Computed(reads, _) = self { *reads } else { Reads::empty() }
    }
}

/// A [`Float`] that is known before play starts.
#[derive(Clone, Copy, Debug)]
pub(super) struct Measure(pub(super) f64);

kind!(Measure, "a number", try_from [Float => |cx, number| match number {
    Float::Const(value) => Ok(Measure(value.into())),
    Float::Computed(..) => Err(cx.error(Code::InvalidBoard, "a board's measurements cannot depend on the position")),
}]);

/// An operation, which names what is wrong if it has no result.
type Operation = fn(f32, f32) -> Result<f32, &'static str>;

fn binary(cx: &mut Lowerer, a: Float, b: Float, operation: Operation) -> Lowered<Float> {
    if let (Float::Const(a), Float::Const(b)) = (&a, &b) {
        return operation(*a, *b).map(Float::Const).map_err(|why| cx.error(Code::InvalidArgument, why));
    }
    let (span, reads) = (cx.span(), a.reads() | b.reads());
    let run = move |m: &mut Machine| {
        operation(a.eval(m), b.eval(m)).unwrap_or_else(|why| {
            m.fail(span, why);
            0.0
        })
    };
    Ok(Float::Computed(reads, code(run)))
}

/// The operation sees `value` first.
fn unary(cx: &mut Lowerer, value: Float, operation: Operation) -> Lowered<Float> {
    binary(cx, value, Float::Const(0.0), operation)
}

/// What the ludeme being lowered does to two numbers, and its result for an empty list.
fn folding(cx: &Lowerer) -> (Operation, f32) {
    match cx.head() {
        "+" => (|a, b| Ok(a + b), 0.0),
        "*" => (|a, b| Ok(a * b), 1.0),
        "min" => (|a, b| Ok(a.min(b)), f32::INFINITY),
        _ => (|a, b| Ok(a.max(b)), f32::NEG_INFINITY),
    }
}

fn precisely(value: f32, function: fn(f64) -> f64) -> f32 {
    function(value.into()) as f32
}

choice!(
    enum Whole {
        Cond(Cond),
        Int(Int),
    }
);

ludemes!(
    /// The sum, product, smaller or larger of two numbers.
    #[ludeme("+" | "*" | "min" | "max", example = "(+ 0.5 1)")]
    fn of_two(cx: &mut Lowerer, a: Float, b: Float) -> Float {
        binary(cx, a, b, folding(cx).0)
    }

    /// The sum, product, least or greatest of a list of numbers.
    #[ludeme("+" | "*" | "min" | "max", example = "(* {0.5 3 2})")]
    fn of_list(cx: &mut Lowerer, numbers: Vec<Float>) -> Float {
        let (operation, neutral) = folding(cx);
        let reads = numbers.iter().map(Float::reads).collect();
        if numbers.iter().all(|number| matches!(number, Float::Const(_))) {
            return numbers.into_iter().try_fold(Float::Const(neutral), |all, next| binary(cx, all, next, operation));
        }
        let run = move |m: &mut Machine| {
            numbers.iter().fold(neutral, |all, next| operation(all, next.eval(m)).unwrap_or(all))
        };
        Ok(Float::Computed(reads, code(run)))
    }

    /// One number less another.
    #[ludeme("-", example = "(- 1 0.5)")]
    fn difference(cx: &mut Lowerer, a: Float, b: Float) -> Float {
        binary(cx, a, b, |a, b| Ok(a - b))
    }

    /// One number divided by another.
    #[ludeme("/", example = "(/ 1 3)")]
    fn quotient(cx: &mut Lowerer, a: Float, b: Float) -> Float {
        binary(cx, a, b, |a, b| if b == 0.0 { Err("this divides by zero") } else { Ok(a / b) })
    }

    /// A number raised to a power.
    #[ludeme("^", example = "(^ 2 0.5)")]
    fn power(cx: &mut Lowerer, base: Float, exponent: Float) -> Float {
        binary(cx, base, exponent, |a, b| Ok(f64::from(a).powf(b.into()) as f32))
    }

    /// A number without its sign.
    #[ludeme("abs", example = "(abs -0.5)")]
    fn magnitude(cx: &mut Lowerer, value: Float) -> Float {
        unary(cx, value, |a, _| Ok(a.abs()))
    }

    /// The square root of a number.
    #[ludeme("sqrt", example = "(sqrt 2)")]
    fn root(cx: &mut Lowerer, value: Float) -> Float {
        unary(cx, value, |a, _| if a < 0.0 { Err("a negative number has no square root") } else { Ok(a.sqrt()) })
    }

    /// The sine, cosine or tangent of an angle in radians.
    #[ludeme("sin" | "cos" | "tan", example = "(cos 1.047)")]
    fn circular(cx: &mut Lowerer, angle: Float) -> Float {
        let operation: Operation = match cx.head() {
            "sin" => |a, _| Ok(precisely(a, f64::sin)),
            "cos" => |a, _| Ok(precisely(a, f64::cos)),
            _ => |a, _| Ok(precisely(a, f64::tan)),
        };
        unary(cx, angle, operation)
    }

    /// The constant e raised to a power.
    #[ludeme("exp", example = "(exp 1)")]
    fn exponential(cx: &mut Lowerer, exponent: Float) -> Float {
        unary(cx, exponent, |a, _| Ok(precisely(a, f64::exp)))
    }

    /// The natural or the decimal logarithm of a number.
    #[ludeme("log" | "log10", example = "(log10 1000)")]
    fn logarithm(cx: &mut Lowerer, value: Float) -> Float {
        const OF_ZERO: Result<f32, &str> = Err("zero has no logarithm");
        let operation: Operation = match cx.head() {
            "log" => |a, _| if a == 0.0 { OF_ZERO } else { Ok(precisely(a, f64::ln)) },
            _ => |a, _| if a == 0.0 { OF_ZERO } else { Ok(precisely(a, f64::log10)) },
        };
        unary(cx, value, operation)
    }

    /// An integer as a number, or a condition as 1 or 0.
    #[ludeme("toFloat", example = "(toFloat (score P1))")]
    fn to_float(_: &mut Lowerer, value: Whole) -> Float {
        Ok(match value {
            Whole::Int(Int::Const(value)) => Float::Const(value as f32),
            Whole::Int(value) => Float::Computed(value.reads(), code(move |m| value.eval(m) as f32)),
            Whole::Cond(test) => match test.constant() {
                Some(holds) => Float::Const(holds.into()),
                None => Float::Computed(test.reads(), code(move |m| test.eval(m).into())),
            },
        })
    }
);
