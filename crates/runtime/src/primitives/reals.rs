//! Arithmetic with fractions.

use gdc_ir::RealOp;

use crate::fault::{Outcome, fault};

/// On the bits of numbers in single precision.
#[inline]
pub fn real(op: RealOp, first: i32, second: i32) -> Outcome<i32> {
    let [a, b] = [first, second].map(|bits| f32::from_bits(bits as u32));
    let precisely = |function: fn(f64) -> f64| function(a.into()) as f32;
    let result = match op {
        RealOp::Div if b == 0.0 => return fault("this divides by zero"),
        RealOp::Sqrt if a < 0.0 => return fault("a negative number has no square root"),
        RealOp::Ln | RealOp::Log10 if a == 0.0 => return fault("zero has no logarithm"),
        RealOp::ToInt => return Ok(a as i32),
        RealOp::FromInt => first as f32,
        RealOp::Add => a + b,
        RealOp::Sub => a - b,
        RealOp::Mul => a * b,
        RealOp::Div => a / b,
        RealOp::Min => a.min(b),
        RealOp::Max => a.max(b),
        RealOp::Pow => f64::from(a).powf(b.into()) as f32,
        RealOp::Abs => a.abs(),
        RealOp::Sqrt => a.sqrt(),
        RealOp::Sin => precisely(f64::sin),
        RealOp::Cos => precisely(f64::cos),
        RealOp::Tan => precisely(f64::tan),
        RealOp::Exp => precisely(f64::exp),
        RealOp::Ln => precisely(f64::ln),
        RealOp::Log10 => precisely(f64::log10),
    };
    Ok(result.to_bits() as i32)
}
