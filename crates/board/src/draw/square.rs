//! Boards of squares.

use super::lattice::{Border, Spot, Stencil, block, dots, join_units, mesh, upright, window};
use crate::geometry::point;
use crate::{Built, Crossings, Graph, Point, SiteType};

/// Which diagonals of the squares are drawn as edges.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Diagonals {
    Implied,
    /// Both, meeting at a new vertex.
    Solid,
    /// Both, crossing freely.
    SolidNoSplit,
    /// One a square, as in Alquerque.
    Alternating,
    /// One a square, in diamonds round the middle.
    Concentric,
    /// The four that run out from the middle.
    Radiating,
}

/// The lines of a rectangle, and its far corner as diagonals see it.
fn grid(rows: i32, columns: i32, on: SiteType) -> Built<(Graph, Spot)> {
    let (rows, columns) = if on == SiteType::Cell {
        (rows + 1, columns + 1)
    } else {
        (rows, columns)
    };
    let mut graph = dots(block(rows, columns).map(upright(1.0)))?;
    for ((row, column), vertex) in block(rows, columns).zip(0..) {
        if row + 1 < rows {
            graph.add_edge(vertex, vertex + columns as u32)?;
        }
        if column + 1 < columns {
            graph.add_edge(vertex, vertex + 1)?;
        }
    }
    Ok((graph, (rows, columns)))
}

pub fn rectangle(rows: i32, columns: i32, diagonals: Diagonals, on: SiteType) -> Built<Graph> {
    let (graph, far) = grid(rows, columns, on)?;
    finish(graph, (0, 0), far, diagonals)
}

/// A rectangle with smaller ones piled on it, like cannonballs.
pub fn pyramid(rows: i32, columns: i32, on: SiteType) -> Built<Graph> {
    let (mut graph, (rows, columns)) = grid(rows, columns, on)?;
    for layer in 1..rows {
        let origin = Point {
            x: 0.5,
            y: 0.5,
            z: 1.0 / 2f64.sqrt(),
        } * f64::from(layer);
        for offset in block(rows - layer, columns - layer).map(upright(1.0)) {
            graph.add_vertex(origin + offset)?;
        }
    }
    join_units(&mut graph, 0.05)?;
    finish(graph, (0, 0), (rows, columns), Diagonals::Implied)
}

pub fn square_diamond(size: i32, diagonals: Diagonals) -> Built<Graph> {
    let inside = |&(row, column): &Spot| {
        (size - 1..3 * size).contains(&(row + column)) && (row - column).abs() <= size
    };
    let graph = mesh(block(2 * size, 2 * size).filter(inside).map(upright(1.0)))?;
    finish(graph, (0, 0), (2 * size, 2 * size), diagonals)
}

pub fn square_within(border: &Border, diagonals: Diagonals) -> Built<Graph> {
    let stencil = Stencil::new(
        border.squared([point(0, 1), point(1, 0), point(0, -1), point(-1, 0)]),
        2,
    )?;
    let (near, far) = (
        (*stencil.rows.start(), *stencil.columns.start()),
        (*stencil.rows.end(), *stencil.columns.end()),
    );
    finish(mesh(stencil.fill(upright(1.0)))?, near, far, diagonals)
}

fn finish(mut graph: Graph, near: Spot, far: Spot, diagonals: Diagonals) -> Built<Graph> {
    let middle = ((near.0 + far.0) / 2, (near.1 + far.1) / 2);
    match diagonals {
        Diagonals::Implied => {}
        Diagonals::Radiating => radiate(
            &mut graph,
            middle,
            (far.0 - near.0).max(far.1 - near.1) / 2 + 1,
        )?,
        _ => window(near.0..=far.0, near.1..=far.1)
            .try_for_each(|spot| cross(&mut graph, spot, middle, diagonals))?,
    }
    graph.trace_faces(Crossings::Allowed);
    Ok(graph.renumbered())
}

/// Draws the diagonals of the square, if there is one, whose lower left corner is at a spot.
fn cross(graph: &mut Graph, (row, column): Spot, middle: Spot, diagonals: Diagonals) -> Built<()> {
    let corners = [(0, 0), (0, 1), (1, 1), (1, 0)]
        .map(|(x, y)| graph.find_vertex(point(column + x, row + y)));
    let [
        Some(south_west),
        Some(north_west),
        Some(north_east),
        Some(south_east),
    ] = corners
    else {
        return Ok(());
    };
    if diagonals == Diagonals::Solid {
        let centre = graph.vertex_at(point(column, row) + point(0.5, 0.5))?;
        return corners
            .into_iter()
            .flatten()
            .try_for_each(|corner| graph.join(corner, centre).map(drop));
    }
    let rises = match diagonals {
        Diagonals::Alternating => Some((row + column) % 2 == 0),
        Diagonals::Concentric => Some((row < middle.0) != (column < middle.1)),
        _ => None,
    };
    if rises != Some(false) {
        graph.join(south_west, north_east)?;
    }
    if rises != Some(true) {
        graph.join(north_west, south_east)?;
    }
    Ok(())
}

/// Ludii oddity: the middle's row is used as x and its column as y, so an oblong's diagonals are off centre.
fn radiate(graph: &mut Graph, (x, y): Spot, reach: i32) -> Built<()> {
    for distance in 0..reach {
        for (dx, dy) in [(1, 1), (1, -1), (-1, -1), (-1, 1)] {
            let ends =
                [distance, distance + 1].map(|n| graph.find_vertex(point(x + n * dx, y + n * dy)));
            if let [Some(inner), Some(outer)] = ends {
                graph.join(inner, outer)?;
            }
        }
    }
    Ok(())
}
