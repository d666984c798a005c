//! Boards that are not tilings: polygons, wedges, repeated patterns, mancala rows, and plain lists.

use std::f64::consts::{FRAC_PI_2, FRAC_PI_4, TAU};

use super::lattice::{block, dots};
use super::square::{Diagonals, rectangle};
use crate::geometry::{Polygon, cyclic_pairs, point};
use crate::{Built, Crossings, Graph, Mancala, Point, Site, SiteType, Store, require, reshape};

/// Vertices at the given points, edges between the given pairs of them, and the faces that result.
pub fn listed(points: Vec<Point>, edges: &[[i32; 2]]) -> Built<Graph> {
    let mut graph = dots(points)?;
    for &[a, b] in edges {
        require!(a >= 0 && b >= 0, "edge {{{a} {b}}} names a negative vertex");
        // Ludii oddity: an edge to a vertex that does not exist is left out.
        if (a.max(b) as Site) < graph.count(SiteType::Vertex) {
            graph.join(a as Site, b as Site)?;
        }
    }
    Ok(graph.with_faces())
}

/// A polygon with sides of about one unit, or the star on its corners.
pub fn regular(corners: i32, star: bool, on: SiteType) -> Built<Graph> {
    let first = if corners == 4 { FRAC_PI_4 } else { FRAC_PI_2 };
    let count = f64::from(corners);
    let mut graph =
        dots((0..corners).map(|n| Point::polar(count / TAU, first + f64::from(n) / count * TAU)))?;
    let stride = if star { (corners - 1) / 2 } else { 1 };
    for corner in 0..corners {
        graph.add_edge(corner as Site, ((corner + stride) % corners) as Site)?;
    }
    if on == SiteType::Cell {
        graph.trace_faces(Crossings::Refused);
    }
    Ok(graph.renumbered())
}

/// Lines that fan out downwards from an apex, with rungs across them.
pub fn wedge(rows: i32, columns: i32) -> Built<Graph> {
    require!(
        rows >= 2 && columns >= 2,
        "a wedge needs at least two rows and two columns"
    );
    let apex = rows - 1;
    let rung = |(above, column): (i32, i32)| {
        let (left, right) = (
            point(apex - above - 1, apex - above - 1),
            point(apex + above + 1, apex - above - 1),
        );
        left.towards(right, f64::from(column) / f64::from(columns - 1))
    };
    let mut graph = dots(
        [point(apex, apex)]
            .into_iter()
            .chain(block(apex, columns).map(rung)),
    )?;
    let columns = columns as Site;
    for first in (1..graph.count(SiteType::Vertex)).step_by(columns as usize) {
        for vertex in first..first + columns {
            graph.add_edge(vertex.saturating_sub(columns), vertex)?;
        }
        for vertex in first + 1..first + columns {
            graph.add_edge(vertex - 1, vertex)?;
        }
    }
    Ok(graph)
}

/// Polygons repeated in rows and columns. `steps` lead to the next column and to the next row.
pub fn repeat(rows: i32, columns: i32, steps: [Point; 2], polygons: &[Polygon]) -> Built<Graph> {
    const MAX_CORNERS: usize = 1_000_000;
    let corners: usize = polygons.iter().map(|polygon| polygon.0.len()).sum();
    require!(
        corners * (rows * columns) as usize <= MAX_CORNERS,
        "this pattern has more than {MAX_CORNERS} corners"
    );
    let mut graph = Graph::default();
    for (row, column) in block(rows, columns) {
        let origin = steps[0] * f64::from(column) + steps[1] * f64::from(row);
        for (a, b) in polygons.iter().flat_map(|polygon| cyclic_pairs(&polygon.0)) {
            let (a, b) = (graph.vertex_at(origin + a)?, graph.vertex_at(origin + b)?);
            graph.join(a, b)?;
        }
    }
    graph.trace_faces(Crossings::Allowed);
    Ok(graph.renumbered())
}

/// Rows of holes, with the left store numbered before them and the right store after.
pub fn mancala(layout: Mancala) -> Built<Graph> {
    let (rows, columns) = (layout.rows as i32, layout.columns as i32);
    require!(
        (2..=6).contains(&rows),
        "a mancala board has from 2 to 6 rows, not {rows}"
    );
    // Ludii oddity: stores that it cannot place make the board a square, whatever its columns.
    if layout.store == Store::Inner || layout.store_count != 2 {
        return rectangle(rows, rows, Diagonals::Implied, SiteType::Vertex);
    }
    let mut parts = Vec::new();
    for row in 0..rows {
        let holes = rectangle(1, columns, Diagonals::Implied, SiteType::Vertex)?;
        parts.push(reshape::shift(holes, point(0, row))?);
    }
    if layout.store == Store::Outer {
        // A store sits close enough to be joined to the ends of the middle row or rows.
        let inset: f32 = [0.15, 0.0, 0.1, 0.0, 0.1][rows as usize - 2];
        let height = f64::from(rows - 1) / 2.0;
        parts.insert(0, dots([point(inset - 1.0, height)])?);
        parts.push(dots([point(
            f64::from(columns) - f64::from(inset),
            height,
        )])?);
    }
    reshape::union(parts, true)
}
