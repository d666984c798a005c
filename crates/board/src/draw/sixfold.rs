//! Boards of hexagons and of triangles, which share a lattice and its figures.

use super::lattice::{
    Border, ROOT_3, Spot, Stencil, block, dots, join_units, leaning, mesh, on_corner, prism, stamp,
};
use crate::geometry::point;
use crate::{Built, Crossings, Graph, Point, SiteType};

/// The outline of a board of hexagons or triangles.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Figure {
    Square,
    Rectangle,
    Diamond,
    Triangle,
    Hexagon,
    Star,
    /// A hexagon whose sides alternate between two consecutive lengths.
    Limping,
    /// A stretched hexagon.
    Prism,
}

impl Figure {
    /// The spots that the figure covers. `length` matters only to rectangles and prisms.
    fn spots(self, size: i32, length: i32) -> Box<dyn Iterator<Item = Spot>> {
        let bricked = |columns: i32| {
            (0..size).flat_map(move |row| {
                ((row + 1) / 2..columns + row / 2).map(move |column| (row, column))
            })
        };
        let in_star = move |&(row, column): &Spot| {
            let pointing_down = row <= 3 * size && column >= size && column - row <= size;
            let pointing_up = row >= size && column <= 3 * size && row - column <= size;
            pointing_down || pointing_up
        };
        match self {
            Self::Square => Box::new(bricked(size)),
            Self::Rectangle => Box::new(bricked(length)),
            Self::Diamond => Box::new(block(size, size)),
            Self::Triangle => Box::new(block(size, size).filter(|(row, column)| row <= column)),
            Self::Hexagon | Self::Limping => Box::new(prism(size, size)),
            Self::Star => Box::new(block(4 * size + 1, 4 * size + 1).filter(in_star)),
            Self::Prism => Box::new(prism(size, length)),
        }
    }
}

/// The corners of a hexagon that stands on one, clockwise from the top.
pub(super) fn pointed_hexagon() -> [Point; 6] {
    let half = ROOT_3 / 2.0;
    [
        point(0, 1),
        point(half, 0.5),
        point(half, -0.5),
        point(0, -1),
        point(-half, -0.5),
        point(-half, 0.5),
    ]
}

/// The corners of a hexagon that lies on a side.
pub(super) fn flat_hexagon() -> [Point; 6] {
    pointed_hexagon().map(|corner| point(corner.y, corner.x))
}

pub fn hex(figure: Figure, size: i32, length: Option<i32>) -> Built<Graph> {
    let spots = figure.spots(size, length.unwrap_or(size));
    Ok(match (figure, length) {
        (Figure::Hexagon, None) => hexagon_of_hexagons(size)?,
        (Figure::Hexagon, Some(length)) => return hex_within(&Border::Sides(vec![size, length])),
        (Figure::Limping, _) => return hex_within(&Border::Sides(vec![size, size + 1])),
        (Figure::Diamond | Figure::Prism, _) => {
            stamp(spots.map(on_corner(1.5, ROOT_3)), &flat_hexagon())?
        }
        _ => stamp(spots.map(leaning(ROOT_3, 1.5)), &pointed_hexagon())?,
    }
    .renumbered())
}

pub fn hex_within(border: &Border) -> Built<Graph> {
    let place = leaning(ROOT_3, 1.5);
    Ok(stamp(
        Stencil::new(border.sixfold(place), 3)?.fill(place),
        &pointed_hexagon(),
    )?
    .renumbered())
}

/// Drawn as zigzags, under the rows up to the middle one and over those from it on, and in full precision.
fn hexagon_of_hexagons(size: i32) -> Built<Graph> {
    let (place, corners) = (leaning(ROOT_3, 1.5), pointed_hexagon());
    let zigzags = |rows: std::ops::Range<i32>, picks: [usize; 3]| {
        prism(size, size)
            .filter(move |(row, _)| rows.contains(row))
            .flat_map(move |(row, column)| {
                let ends_row = column == (row + size - 1).min(2 * size - 2);
                picks
                    .into_iter()
                    .take(2 + usize::from(ends_row))
                    .map(move |pick| place((row, column)) + corners[pick])
            })
    };
    let mut graph =
        dots(zigzags(0..size, [4, 3, 2]).chain(zigzags(size - 1..2 * size, [5, 0, 1])))?;
    join_units(&mut graph, 0.01)?;
    graph.trace_faces(Crossings::Allowed);
    Ok(graph)
}

pub fn tri(figure: Figure, size: i32, length: Option<i32>, on: SiteType) -> Built<Graph> {
    let extra = i32::from(on == SiteType::Cell && figure != Figure::Star);
    let spots = figure.spots(size + extra, length.unwrap_or(size) + extra);
    Ok(match figure {
        Figure::Limping => return tri_within(&Border::Sides(vec![size, size + 1])),
        Figure::Hexagon => hexagon_of_triangles(spots)?,
        Figure::Diamond | Figure::Prism => mesh(spots.map(on_corner(ROOT_3 / 2.0, 1.0)))?,
        _ => mesh(spots.map(leaning(1.0, ROOT_3 / 2.0)))?,
    }
    .renumbered())
}

pub fn tri_within(border: &Border) -> Built<Graph> {
    let place = leaning(1.0, ROOT_3 / 2.0);
    let margin = match border {
        Border::Sides(sides) if sides.len() == 2 && sides[0] + 1 == sides[1] => sides[0],
        _ => 2,
    };
    Ok(mesh(Stencil::new(border.sixfold(place), margin)?.fill(place))?.renumbered())
}

/// In full precision, with every slanting edge running towards the middle row.
fn hexagon_of_triangles(spots: impl Iterator<Item = Spot>) -> Built<Graph> {
    let mut graph = dots(spots.map(leaning(1.0, ROOT_3 / 2.0)))?;
    let points = graph.positions(SiteType::Vertex);
    let equator = points.get(points.len() / 2).map_or(0.0, |middle| middle.y);
    for (from, &at) in (0..).zip(&points) {
        let inwards = if at.y < equator {
            ROOT_3 / 2.0
        } else {
            -ROOT_3 / 2.0
        };
        let offsets = [point(1, 0), point(-0.5, inwards), point(0.5, inwards)];
        for offset in offsets
            .into_iter()
            .take(if at.y == equator { 1 } else { 3 })
        {
            if let Some(to) = graph.find_vertex(at + offset) {
                graph.add_edge(from, to)?;
            }
        }
    }
    graph.trace_faces(Crossings::Allowed);
    Ok(graph)
}
