//! The declaration macros and the matcher, on a toy language of their own.

use super::*;
use crate::ludemes::Lowerer;
use crate::source::Code;

#[derive(Clone, Debug, PartialEq)]
struct Number(i32);
#[derive(Debug, PartialEq)]
struct Text(String);

kind!(Number, "an integer", from [i32 => Number], try_from [Side => |_, side| Ok(Number(side as i32))], around = |_, n| n);
kind!(Text, "a text");
keywords!(enum Side "a side" { Left, Right });
choice!(
    /// Doc
    #[derive(Debug)]
    enum Anchor { Site("through": Number), Sites("throughAny": Vec<Number>), Side(Side) }
);

ludemes!(
    /// Adds.
    #[ludeme("+" | "sum", implies = [Addition, Sum], example = "(+ 1 2)",)]
    fn sum(_: &mut Lowerer, sum: Number, #[default("1")] b: Number) -> Number {
        Ok(Number(sum.0 + b.0))
    }

    #[ludeme("is Line")]
    pub(crate) fn line(
        cx: &mut Lowerer,
        /// Two
        /// lines.
        #[named]
        #[default("3")]
        if_: Later<Number>,
        anchor: Option<Anchor>,
        #[named("Odd")] odd: Spanned<OneOrMany<String>>,
    ) -> Text {
        cx.error(Code::Limit, "x");
        Ok(Text(format!("{:?}{anchor:?}{odd:?}", if_.lower(cx)?)))
    }

    #[ludeme("solve", unsupported = "puzzles")]
    fn solve(cx: &mut Lowerer, a: Number) -> Text;

    #[ludeme("solve", unsupported = "puzzles")]
    fn solve2(cx: &mut Lowerer) -> Text {
        Ok(Text(String::new()))
    }
);

#[test]
fn rows_describe_their_declarations() {
    let rows: Vec<_> = ROWS.iter().collect();
    assert_eq!(rows[0].heads, ["+", "sum"]);
    assert_eq!(rows[0].implies, ["Addition", "Sum"]);
    assert_eq!(rows[1].params[0].label().as_deref(), Some("if"));
}
