//! Boards cut from a tiling of the plane.

use super::dimensions::Size;
use super::drawing::{Drawing, Outline};
use crate::board::draw::{self, BrickFigure, Diagonals, Figure, Tiling};
use crate::ludemes::Lowerer;
use crate::ludemes::declare::{choice, keywords, ludemes};

keywords!(enum SquareFigure "a shape of square board" { Square, Diamond, Limping });
keywords!(
    Figure,
    "a shape",
    [
        Square, Rectangle, Diamond, Triangle, Hexagon, Star, Limping, Prism
    ]
);
keywords!(
    BrickFigure,
    "a shape of brick board",
    [Square, Rectangle, Diamond, Prism, Spiral, Limping]
);
keywords!(
    Diagonals,
    "a kind of diagonals",
    [
        Implied,
        Solid,
        SolidNoSplit,
        Alternating,
        Concentric,
        Radiating
    ]
);
keywords!(
    Tiling,
    "a tiling",
    [
        T31212,
        T3464,
        T488,
        T33434,
        T33336,
        T33344,
        T3636,
        T4612,
        T333333_33434
    ]
);

choice!(enum Relief { Diagonals("diagonals": Diagonals), Pyramidal("pyramidal": bool) });

ludemes!(
    /// A board of squares, so many sites to a side. `Limping` adds a column, and `pyramidal:True` piles layers on it.
    #[ludeme("square", example = "(square 8)", implies = [Tiling, Shape, RegularShape])]
    fn square(
        cx: &mut Lowerer,
        #[default("Square")] shape: SquareFigure,
        size: Size,
        relief: Option<Relief>,
    ) -> Drawing {
        let (rows, columns) = (size.0, size.0 + i32::from(shape == SquareFigure::Limping));
        let diagonals = if let Some(Relief::Diagonals(diagonals)) = relief {
            diagonals
        } else {
            Diagonals::Implied
        };
        Drawing::new(cx, move |on| match (shape, relief) {
            (SquareFigure::Diamond, _) => draw::square_diamond(rows, diagonals),
            (_, Some(Relief::Pyramidal(true))) => draw::pyramid(rows, columns, on),
            _ => draw::rectangle(rows, columns, diagonals, on),
        })
    }

    /// A board of squares inside a polygon, or inside sides of the given lengths.
    #[ludeme("square", example = "(square (poly {{0 0} {0 4} {4 4} {4 0}}))", implies = [Tiling, SquareTiling, Shape])]
    fn square_within(
        cx: &mut Lowerer,
        outline: Outline,
        #[named]
        #[default("Implied")]
        diagonals: Diagonals,
    ) -> Drawing {
        Drawing::new(cx, move |_| draw::square_within(&outline.into(), diagonals))
    }

    /// A board of squares in rows and columns.
    #[ludeme("rectangle", example = "(rectangle 6 7)", implies = [Tiling, Shape, RegularShape])]
    fn rectangle(
        cx: &mut Lowerer,
        rows: Size,
        columns: Option<Size>,
        #[named]
        #[default("Implied")]
        diagonals: Diagonals,
    ) -> Drawing {
        Drawing::new(cx, move |on| {
            draw::rectangle(rows.0, columns.unwrap_or(rows).0, diagonals, on)
        })
    }

    /// A board of hexagons. A second size gives the length of a rectangle or prism, or every other side of a hexagon.
    #[ludeme("hex", example = "(hex Diamond 11)", implies = [Tiling, HexTiling, Shape, RegularShape])]
    fn hex(
        cx: &mut Lowerer,
        #[default("Hexagon")] shape: Figure,
        size: Size,
        length: Option<Size>,
    ) -> Drawing {
        Drawing::new(cx, move |_| draw::hex(shape, size.0, length.map(Size::get)))
    }

    /// A board of hexagons inside a polygon, or inside sides of the given lengths.
    #[ludeme("hex", example = "(hex {4 3 4 3 4})", implies = [Tiling, HexTiling, Shape])]
    fn hex_within(cx: &mut Lowerer, outline: Outline) -> Drawing {
        Drawing::new(cx, move |_| draw::hex_within(&outline.into()))
    }

    /// A board of triangles. A second size gives the length of a rectangle or prism.
    #[ludeme("tri", example = "(tri Hexagon 4)", implies = [Tiling, TriangleTiling, Shape, RegularShape])]
    fn tri(
        cx: &mut Lowerer,
        #[default("Triangle")] shape: Figure,
        size: Size,
        length: Option<Size>,
    ) -> Drawing {
        Drawing::new(cx, move |on| {
            draw::tri(shape, size.0, length.map(Size::get), on)
        })
    }

    /// A board of triangles inside a polygon, or inside sides of the given lengths.
    #[ludeme("tri", example = "(tri {4 3 4 3 4})", implies = [Tiling, TriangleTiling, Shape])]
    fn tri_within(cx: &mut Lowerer, outline: Outline) -> Drawing {
        Drawing::new(cx, move |_| draw::tri_within(&outline.into()))
    }

    /// A board of several kinds of regular polygon, named for those that meet at a vertex.
    #[ludeme("tiling", example = "(tiling T3464 2)", implies = [Tiling, SemiRegularTiling, Shape])]
    fn tiling(cx: &mut Lowerer, pattern: Tiling, size: Size, length: Option<Size>) -> Drawing {
        Drawing::new(cx, move |_| {
            draw::tiling(pattern, size.0, length.map(Size::get))
        })
    }

    /// Such a board inside a polygon, or inside sides of the given lengths.
    #[ludeme("tiling", example = "(tiling T3636 {3 2 3 2 3})", implies = [Tiling, SemiRegularTiling, Shape])]
    fn tiling_within(cx: &mut Lowerer, pattern: Tiling, outline: Outline) -> Drawing {
        Drawing::new(cx, move |_| draw::tiling_within(pattern, &outline.into()))
    }

    /// A wall of bricks. `trim:True` halves those that would stick out.
    #[ludeme("brick", example = "(brick Diamond 4 trim:True)", implies = [Tiling, Shape])]
    fn brick(
        cx: &mut Lowerer,
        #[default("Rectangle")] shape: BrickFigure,
        size: Size,
        length: Option<Size>,
        #[named]
        #[default("False")]
        trim: bool,
    ) -> Drawing {
        Drawing::new(cx, move |_| {
            draw::bricks(shape, size.0, length.map(Size::get), trim)
        })
    }

    /// Celtic knotwork in rows and columns.
    #[ludeme("celtic", example = "(celtic 3 4)", implies = [Tiling, Shape])]
    fn celtic(cx: &mut Lowerer, rows: Size, columns: Option<Size>) -> Drawing {
        Drawing::new(cx, move |_| draw::celtic(rows.0, columns.unwrap_or(rows).0))
    }

    /// Celtic knotwork inside a polygon, or inside sides of the given lengths.
    #[ludeme("celtic", example = "(celtic {4 3 4})", implies = [Tiling, Shape])]
    fn celtic_within(cx: &mut Lowerer, outline: Outline) -> Drawing {
        Drawing::new(cx, move |_| draw::celtic_within(&outline.into()))
    }

    /// A hexagon of quadrilaterals, as for three-player chess. `thirds:True` holds its three parts apart.
    #[ludeme("quadhex", example = "(quadhex 4)", implies = [Tiling, Shape])]
    fn quadhex(
        cx: &mut Lowerer,
        layers: Size,
        #[named]
        #[default("False")]
        thirds: bool,
    ) -> Drawing {
        Drawing::new(cx, move |_| {
            if thirds {
                draw::quadhex_thirds(layers.0)
            } else {
                draw::quadhex(layers.0)
            }
        })
    }
);
