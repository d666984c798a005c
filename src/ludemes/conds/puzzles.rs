//! The constraints of deduction puzzles, which gdc checks but does not play.

use crate::ludemes::prelude::*;

keywords!(enum PuzzleElement "a part of a puzzle" { Cell, Edge, Vertex, Hint });
choice!(#[expect(dead_code)] enum Exceptions { One("except": Int), Many("excepts": Vec<Int>) });

ludemes!(
    /// Holds when a constraint does for every site or hint.
    #[ludeme(
        "forAll",
        example = "(forAll Cell (is Even (from)))",
        unsupported = "it belongs to deduction puzzles"
    )]
    fn for_all(cx: &mut Lowerer, over: PuzzleElement, constraint: Cond) -> Cond;

    /// Holds when no two sites of a region have the same value.
    #[ludeme(
        "all Different",
        example = "(all Different (sites Top))",
        unsupported = "it belongs to deduction puzzles"
    )]
    fn all_different(
        cx: &mut Lowerer,
        on: Option<SiteType>,
        region: Option<Region>,
        except: Option<Exceptions>,
    ) -> Cond;

    /// Holds when every constraint is met.
    #[ludeme(
        "is Solved",
        example = "(is Solved)",
        unsupported = "it belongs to deduction puzzles"
    )]
    fn is_solved(cx: &mut Lowerer) -> Cond;

    /// Holds when no two regions have the same values.
    #[ludeme(
        "is Unique",
        example = "(is Unique)",
        unsupported = "it belongs to deduction puzzles"
    )]
    fn is_unique(cx: &mut Lowerer, on: Option<SiteType>) -> Cond;

    /// Holds when a value occurs so many times in a region, or the region's values have this sum.
    #[ludeme("is Count" | "is Sum", example = "(is Sum (sites Top) 6)", unsupported = "it belongs to deduction puzzles")]
    fn is_total(
        cx: &mut Lowerer,
        on: Option<SiteType>,
        region: Option<Region>,
        #[named] of: Option<Int>,
        name: Option<String>,
        total: Int,
    ) -> Cond;
);
