//! Boards that are figures of their own, and those given point by point.

use gdc_source::Code;

use super::dimensions::Size;
use super::drawing::{Coordinates, Drawing, point, points};
use crate::board::draw::{self, Spokes};
use crate::board::{Point, Polygon};
use crate::ludemes::Lowerer;
use crate::ludemes::before_play::fixed_bool;
use crate::ludemes::declare::{Lowered, OneOrMany, choice, keywords, ludemes};
use crate::ludemes::kinds::Cond;

keywords!(enum Starred "a star" { Star });
keywords!(enum RingShape "a shape of ring" { Square, Triangle, Hexagon, Target });

choice!(enum Rings { Shape(RingShape), Sides("sides": Size), Cells(Vec<Size>) });

fn setting(cx: &mut Lowerer, condition: Cond) -> Lowered<bool> {
    fixed_bool(cx, &condition).ok_or_else(|| {
        cx.error(
            Code::InvalidBoard,
            "a board's shape cannot depend on the position",
        )
    })
}

ludemes!(
    /// Rings round a centre: nested polygons as in the morris games, a target, or a wheel with so many sites in each ring.
    #[ludeme("concentric", example = "(concentric Square rings:3)", implies = [Tiling, ConcentricTiling, Shape])]
    fn concentric(
        cx: &mut Lowerer,
        form: Rings,
        #[named] rings: Option<Size>,
        /// The cells in each ring of a target.
        #[named]
        steps: Option<Size>,
        /// Whether the middle of each side is a vertex.
        #[named]
        #[default("True")]
        midpoints: Cond,
        #[named]
        #[default("True")]
        join_midpoints: Cond,
        #[named]
        #[default("False")]
        join_corners: Cond,
        /// Turns every other ring of a wheel by half a site.
        #[named]
        #[default("False")]
        stagger: Cond,
    ) -> Drawing {
        let spokes = Spokes {
            midpoints: setting(cx, midpoints)?,
            join_midpoints: setting(cx, join_midpoints)?,
            join_corners: setting(cx, join_corners)?,
        };
        let stagger = setting(cx, stagger)?;
        let rings = match (&form, rings) {
            (Rings::Cells(_), _) => 0,
            (_, Some(rings)) => rings.0,
            (_, None) => return Err(cx.error(Code::MissingArgument, "this board needs `rings:`")),
        };
        Drawing::new(cx, move |on| match (form, steps) {
            (Rings::Cells(counts), _) => draw::rings(
                &counts.into_iter().map(Size::get).collect::<Vec<_>>(),
                stagger,
                on,
            ),
            (Rings::Shape(RingShape::Target), Some(steps)) => {
                draw::rings(&vec![steps.0; rings.max(0) as usize], false, on)
            }
            (Rings::Shape(RingShape::Target), None) => draw::target(rings, on),
            (Rings::Shape(RingShape::Triangle), _) => draw::nested_polygons(3, rings, spokes, on),
            (Rings::Shape(RingShape::Square), _) => draw::nested_polygons(4, rings, spokes, on),
            (Rings::Shape(RingShape::Hexagon), _) => draw::nested_polygons(6, rings, spokes, on),
            (Rings::Sides(sides), _) => draw::nested_polygons(sides.0, rings, spokes, on),
        })
    }

    /// A regular polygon, or the star on its corners.
    #[ludeme("regular", example = "(regular Star 5)", implies = [Shape, RegularShape])]
    fn regular(cx: &mut Lowerer, star: Option<Starred>, sides: Size) -> Drawing {
        Drawing::new(cx, move |on| draw::regular(sides.0, star.is_some(), on))
    }

    /// A triangle of lines that fan out from its apex, as on the side of an Alquerque board.
    #[ludeme("wedge", example = "(wedge 3)", implies = [Shape])]
    fn wedge(cx: &mut Lowerer, rows: Size, #[default("3")] columns: Size) -> Drawing {
        Drawing::new(cx, move |_| draw::wedge(rows.0, columns.0))
    }

    /// A path of vertices that winds out from the centre.
    #[ludeme("spiral", example = "(spiral turns:4 sites:80)", implies = [Tiling, SpiralTiling, Shape, SpiralShape])]
    fn spiral(
        cx: &mut Lowerer,
        #[named] turns: Size,
        #[named] sites: Size,
        #[named]
        #[default("True")]
        clockwise: bool,
    ) -> Drawing {
        Drawing::new(cx, move |_| draw::spiral(turns.0, sites.0, clockwise))
    }

    /// Polygons repeated in rows and columns.
    #[ludeme(
        "repeat",
        example = "(repeat 2 3 step:{{1 0} {0 1}} (poly {{0 0} {0 1} {1 1} {1 0}}))"
    )]
    fn repeat(
        cx: &mut Lowerer,
        rows: Size,
        columns: Size,
        /// The way to the next column, and the way to the next row.
        #[named]
        step: Vec<Coordinates>,
        polygons: OneOrMany<Polygon>,
    ) -> Drawing {
        let unit = [
            Point {
                x: 1.0,
                y: 0.0,
                z: 0.0,
            },
            Point {
                x: 0.0,
                y: 1.0,
                z: 0.0,
            },
        ];
        let steps = points(&step)
            .first_chunk()
            .map_or(unit, |steps| steps.map(Point::flat));
        Drawing::new(cx, move |_| {
            draw::repeat(rows.0.max(0), columns.0.max(0), steps, &polygons)
        })
    }

    /// Vertices at the given points, and edges between the given pairs of them.
    #[ludeme(
        "graph",
        example = "(graph vertices:{{0 0} {1 0} {0 1}} edges:{{0 1} {1 2} {2 0}})"
    )]
    fn graph(
        cx: &mut Lowerer,
        #[named] vertices: Vec<Coordinates>,
        #[named] edges: Option<Vec<Vec<i32>>>,
    ) -> Drawing {
        let edges: Vec<[i32; 2]> = edges
            .iter()
            .flatten()
            .filter_map(|ends| ends.first_chunk().copied())
            .collect();
        Drawing::new(cx, move |_| draw::listed(points(&vertices), &edges))
    }

    /// A polygon with these corners. `rotns:` repeats them that many times, evenly turned about the origin.
    #[ludeme("poly", example = "(poly {{0 0} {0 3} {3 0}})")]
    fn poly(
        cx: &mut Lowerer,
        corners: Vec<Coordinates>,
        #[named]
        #[default("0")]
        rotns: i32,
    ) -> Polygon {
        const MAX_CORNERS: usize = 100_000;
        let Some(corners) = corners
            .iter()
            .map(|corner| point(corner).map(Point::flat))
            .collect::<Option<Vec<_>>>()
        else {
            return Err(cx.error(
                Code::InvalidBoard,
                "each corner of a polygon needs two coordinates",
            ));
        };
        if corners
            .len()
            .max(1)
            .saturating_mul(rotns.unsigned_abs() as usize)
            > MAX_CORNERS
        {
            return Err(cx.error(
                Code::Limit,
                format!("this polygon has more than {MAX_CORNERS} corners"),
            ));
        }
        Ok(Polygon::with_rotations(corners, rotns))
    }
);
