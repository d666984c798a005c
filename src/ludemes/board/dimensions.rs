//! Whole numbers that are known before the board is drawn.

use gdc_source::Code;

use crate::board::draw::MAX_SIZE;
use crate::ludemes::Lowerer;
use crate::ludemes::declare::{Lowered, kind, ludemes};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Dim(pub(super) i32);

kind!(Dim, "a dimension", from [i32 => Dim]);

/// A [`Dim`] that measures a board, and so is within [`MAX_SIZE`].
#[derive(Clone, Copy, Debug)]
pub(crate) struct Size(pub(super) i32);

kind!(Size, "a dimension", try_from [Dim => |cx, Dim(size)| Size::new(cx, size)]);

impl Size {
    pub(super) fn new(cx: &mut Lowerer, size: i32) -> Lowered<Self> {
        if (-MAX_SIZE..=MAX_SIZE).contains(&size) {
            return Ok(Self(size));
        }
        Err(cx.error(
            Code::Limit,
            format!("{size} is too large for a board's dimension; the most is {MAX_SIZE}"),
        ))
    }

    pub(super) fn get(self) -> i32 {
        self.0
    }
}

ludemes!(
    /// The sum of two dimensions.
    #[ludeme("+", example = "(+ 8 1)")]
    fn sum(_: &mut Lowerer, a: Dim, b: Dim) -> Dim {
        Ok(Dim(a.0.wrapping_add(b.0)))
    }

    /// The sum of a list of dimensions.
    #[ludeme("+", example = "(+ {4 4 1})")]
    fn sum_of(_: &mut Lowerer, terms: Vec<Dim>) -> Dim {
        Ok(Dim(terms
            .iter()
            .fold(0, |sum, term| sum.wrapping_add(term.0))))
    }

    /// One dimension less another.
    #[ludeme("-", example = "(- 8 1)")]
    fn difference(_: &mut Lowerer, a: Dim, b: Dim) -> Dim {
        Ok(Dim(a.0.wrapping_sub(b.0)))
    }

    /// The product of two dimensions.
    #[ludeme("*", example = "(* 2 4)")]
    fn product(_: &mut Lowerer, a: Dim, b: Dim) -> Dim {
        Ok(Dim(a.0.wrapping_mul(b.0)))
    }

    /// The product of a list of dimensions.
    #[ludeme("*", example = "(* {2 2 2})")]
    fn product_of(_: &mut Lowerer, factors: Vec<Dim>) -> Dim {
        Ok(Dim(factors
            .iter()
            .fold(1, |product, factor| product.wrapping_mul(factor.0))))
    }

    /// One dimension divided by another, rounded towards zero.
    #[ludeme("/", example = "(/ 9 2)")]
    fn quotient(cx: &mut Lowerer, a: Dim, b: Dim) -> Dim {
        if b.0 == 0 {
            return Err(cx.error(Code::InvalidArgument, "this dimension divides by zero"));
        }
        Ok(Dim(a.0.wrapping_div(b.0)))
    }

    /// A dimension raised to a power.
    #[ludeme("^", example = "(^ 2 3)")]
    fn power(_: &mut Lowerer, base: Dim, exponent: Dim) -> Dim {
        Ok(Dim(f64::from(base.0).powf(exponent.0.into()) as i32))
    }

    /// A dimension without its sign.
    #[ludeme("abs", example = "(abs -3)")]
    fn magnitude(_: &mut Lowerer, value: Dim) -> Dim {
        Ok(Dim(value.0.wrapping_abs()))
    }

    /// The smaller of two dimensions.
    #[ludeme("min", example = "(min 3 5)")]
    fn smaller(_: &mut Lowerer, a: Dim, b: Dim) -> Dim {
        Ok(Dim(a.0.min(b.0)))
    }

    /// The larger of two dimensions.
    #[ludeme("max", example = "(max 3 5)")]
    fn larger(_: &mut Lowerer, a: Dim, b: Dim) -> Dim {
        Ok(Dim(a.0.max(b.0)))
    }
);
