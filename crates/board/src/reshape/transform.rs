//! Moving a graph without changing what is joined to what.

use crate::geometry::{Bounds, point};
use crate::{Built, Graph, Point, SiteType};

fn displaced(mut graph: Graph, to: impl Fn(Point) -> Point) -> Built<Graph> {
    graph.displace(to)?;
    Ok(graph)
}

pub fn shift(graph: Graph, by: Point) -> Built<Graph> {
    displaced(graph, |at| at + by)
}

/// Stretches each axis from the origin.
pub fn scale(graph: Graph, by: Point) -> Built<Graph> {
    displaced(graph, |at| Point {
        x: at.x * by.x,
        y: at.y * by.y,
        z: at.z * by.z,
    })
}

/// Turns anticlockwise about the middle of the graph's bounds.
pub fn rotate(graph: Graph, degrees: f64) -> Built<Graph> {
    let bounds = Bounds::of(&graph.positions(SiteType::Vertex));
    let middle = bounds.low + bounds.size() * 0.5;
    let (sin, cos) = (degrees.to_radians().sin(), degrees.to_radians().cos());
    displaced(graph, |at| {
        let arm = at - middle;
        Point {
            x: middle.x + arm.x * cos - arm.y * sin,
            y: middle.y + arm.y * cos + arm.x * sin,
            z: at.z,
        }
    })
}

/// Slides each vertex to the right in proportion to its height above the lowest.
pub fn skew(graph: Graph, amount: f64) -> Built<Graph> {
    let bottom = Bounds::of(&graph.positions(SiteType::Vertex)).low.y;
    displaced(graph, |at| at + point((at.y - bottom) * amount, 0))
}
