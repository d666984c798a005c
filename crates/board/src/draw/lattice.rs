//! What all tilings share: choose places on a lattice, put a motif of points at each, and join points a unit apart.

use std::ops::RangeInclusive;

use crate::geometry::{Bounds, Locator, Polygon, point};
use crate::graph::MAX_VERTICES;
use crate::{Built, Graph, Point, require};

pub(super) const ROOT_3: f64 = 1.732_050_807_568_877_2;

/// A row and a column of a lattice.
pub(super) type Spot = (i32, i32);

/// Row by row, the spots of a block.
pub(super) fn block(rows: i32, columns: i32) -> impl Iterator<Item = Spot> {
    window(0..=rows - 1, 0..=columns - 1)
}

pub(super) fn window(
    rows: RangeInclusive<i32>,
    columns: RangeInclusive<i32>,
) -> impl Iterator<Item = Spot> {
    rows.flat_map(move |row| columns.clone().map(move |column| (row, column)))
}

/// On a lattice whose axes are 120 degrees apart, the hexagon with two sides of `length` and four of `width`.
pub(super) fn prism(width: i32, length: i32) -> impl Iterator<Item = Spot> {
    block(width + length - 1, width + length - 1)
        .filter(move |(row, column)| (row - column).abs() < width)
}

/// A lattice with level rows, each starting half a column further left than the one below.
pub(super) fn leaning(across: f64, up: f64) -> impl Fn(Spot) -> Point + Copy {
    move |(row, column)| {
        point(
            across * (f64::from(column) - 0.5 * f64::from(row)),
            up * f64::from(row),
        )
    }
}

/// A lattice standing on its corner.
pub(super) fn on_corner(across: f64, up: f64) -> impl Fn(Spot) -> Point + Copy {
    move |(row, column)| {
        point(
            across * f64::from(column - row),
            up * f64::from(row + column) * 0.5,
        )
    }
}

pub(super) fn upright(pitch: f64) -> impl Fn(Spot) -> Point + Copy {
    move |(row, column)| point(f64::from(column) * pitch, f64::from(row) * pitch)
}

/// The edge of a board of any shape.
#[derive(Clone, Debug)]
pub enum Border {
    Polygon(Polygon),
    /// The lengths of its sides, clockwise; a negative one turns the other way.
    Sides(Vec<i32>),
}

impl Border {
    /// The border on a square lattice, where the first side, if positive, runs along `headings[0]`.
    pub(super) fn squared(&self, headings: [Point; 4]) -> Polygon {
        let sides = match self {
            Self::Polygon(polygon) => return polygon.clone(),
            Self::Sides(sides) => sides,
        };
        let mut corners = vec![Point::default()];
        let mut heading = 3;
        for &side in sides {
            heading = (heading + if side < 0 { 3 } else { 1 }) % 4;
            corners.push(corners[corners.len() - 1] + headings[heading] * f64::from(side));
        }
        Polygon(corners)
    }

    /// The border on a sixfold lattice, where a side counts spots and a short list repeats.
    /// Ludii oddity: a negative side turns without advancing.
    pub(super) fn sixfold(&self, place: impl Fn(Spot) -> Point) -> Polygon {
        const HEADINGS: [Spot; 6] = [(1, 1), (0, 1), (-1, 0), (-1, -1), (0, -1), (1, 0)];
        let sides = match self {
            Self::Polygon(polygon) => return polygon.clone(),
            Self::Sides(sides) => sides,
        };
        let (mut row, mut column, mut heading) = (0i32, 0i32, 0);
        let mut corners = vec![place((0, 0))];
        for &side in sides.iter().cycle().take(sides.len().max(5)) {
            let advance = if side < 0 { side + 1 } else { side - 1 };
            heading = (heading + if advance < 0 { 5 } else { 1 }) % 6;
            if advance > 0 {
                row = row.saturating_add(advance * HEADINGS[heading].0);
                column = column.saturating_add(advance * HEADINGS[heading].1);
                corners.push(place((row, column)));
            }
        }
        Polygon(corners)
    }
}

/// A polygon to be filled with a tiling.
pub(super) struct Stencil {
    polygon: Polygon,
    pub(super) rows: RangeInclusive<i32>,
    pub(super) columns: RangeInclusive<i32>,
}

impl Stencil {
    /// Ludii oddity: the rows and columns searched are the polygon's bounds plus `margin`, whatever the lattice's pitch
    /// and slant, so part of a large polygon can stay empty.
    pub(super) fn new(polygon: Polygon, margin: i32) -> Built<Self> {
        const MAX_WORK: f64 = 2e8;
        require!(
            polygon.0.len() >= 3,
            "a board's outline needs at least three corners"
        );
        let polygon = polygon.loosened();
        let Bounds { low, high } = Bounds::of(&polygon.0);
        let reach = [low.x, low.y, high.x, high.y]
            .into_iter()
            .fold(0.0, |most, bound| bound.abs().max(most));
        let extent = |low: f64, high: f64| high - low + f64::from(2 * margin.abs() + 1);
        let work = extent(low.x, high.x) * extent(low.y, high.y) * polygon.0.len() as f64;
        require!(
            work < MAX_WORK && reach < 1e6,
            "this outline is too large to fill"
        );
        let span = |low: f64, high: f64| low as i32 - margin..=high as i32 + margin;
        Ok(Self {
            rows: span(low.y, high.y),
            columns: span(low.x, high.x),
            polygon,
        })
    }

    pub(super) fn fill(&self, place: impl Fn(Spot) -> Point) -> impl Iterator<Item = Point> {
        window(self.rows.clone(), self.columns.clone())
            .map(place)
            .filter(|&at| self.polygon.contains(at))
    }
}

/// The graph of a motif repeated at each centre, in the order drawn.
pub(super) fn stamp(centres: impl Iterator<Item = Point>, motif: &[Point]) -> Built<Graph> {
    const SAME_SPOT: f64 = 0.1;
    let mut points: Vec<Point> = Vec::new();
    let mut locator = Locator::default();
    for at in centres.flat_map(|centre| motif.iter().map(move |&offset| centre + offset)) {
        if !locator
            .around(at, SAME_SPOT)
            .any(|other| (points[other as usize] - at).length() < SAME_SPOT)
        {
            require!(
                points.len() < MAX_VERTICES,
                "this board has more than {MAX_VERTICES} vertices"
            );
            points.push(at);
            locator.push(at);
        }
    }
    // Ludii keeps these in single precision, which shows in how it breaks ties.
    let mut graph = dots(points.into_iter().map(|at| point(at.x as f32, at.y as f32)))?;
    join_units(&mut graph, 0.01)?;
    Ok(graph.with_faces())
}

/// [`stamp`] with a single point for a motif.
pub(super) fn mesh(points: impl Iterator<Item = Point>) -> Built<Graph> {
    stamp(points, &[Point::default()])
}

/// A graph without edges.
pub(super) fn dots(points: impl IntoIterator<Item = Point>) -> Built<Graph> {
    let mut graph = Graph::default();
    for at in points {
        graph.add_vertex(at)?;
    }
    Ok(graph)
}

pub(super) fn join_units(graph: &mut Graph, tolerance: f64) -> Built<()> {
    graph.join_where(1.0 + tolerance, |by| (by.length() - 1.0).abs() < tolerance)
}
