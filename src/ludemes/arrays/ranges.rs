//! Ranges of integers.

use crate::ludemes::prelude::*;

/// What the language calls `Infinity`.
const UNBOUNDED: i32 = 1_000_000_000;

ludemes!(
    /// The numbers from one to another, both included; without the second, only the first.
    #[ludeme("range", example = "(range 1 6)")]
    fn range(_: &mut Lowerer, min: Int, max: Option<Int>) -> Range {
        Ok(Range::new(&min, max.as_ref().unwrap_or(&min)))
    }

    /// One number only.
    #[ludeme("exact", example = "(exact 2)")]
    fn exact(_: &mut Lowerer, value: Int) -> Range {
        Ok(Range::new(&value, &value))
    }

    /// The numbers from this one up.
    #[ludeme("min", example = "(min 2)")]
    fn at_least(_: &mut Lowerer, min: Int) -> Range {
        Ok(Range::new(min, UNBOUNDED))
    }

    /// The numbers up to this one, from -1.
    #[ludeme("max", example = "(max 2)")]
    fn at_most(_: &mut Lowerer, max: Int) -> Range {
        Ok(Range::new(-1, max))
    }
);
