//! Hexagonal boards of quadrilaterals, as for three-player chess.

use std::f64::consts::{PI, TAU};

use super::lattice::{ROOT_3, block};
use crate::board::geometry::point;
use crate::board::{Built, Crossings, Graph, Point, SiteType, require};

/// The four corners of each piece of a quadrilateral cut `size` ways in both directions, and whether it is in the last
/// strip. The quadrilateral lies between two rails; `adjust` moves the ends of each cut.
fn patches(
    size: i32,
    rails: [[Point; 2]; 2],
    adjust: impl Fn(Point) -> Point,
) -> impl Iterator<Item = ([[Point; 2]; 2], bool)> {
    let fraction = move |n: i32| f64::from(n) / f64::from(size);
    block(size, size).map(move |(strip, along)| {
        let corners = [strip, strip + 1].map(|cut| {
            let [from, to] = rails.map(|[start, end]| adjust(start.towards(end, fraction(cut))));
            [along, along + 1].map(|n| from.towards(to, fraction(n)))
        });
        (corners, strip == size - 1)
    })
}

fn finish(mut graph: Graph) -> Built<Graph> {
    graph.trace_faces(Crossings::Refused);
    Ok(graph.renumbered())
}

/// Six kites round the centre.
pub(crate) fn quadhex(size: i32) -> Built<Graph> {
    let side = f64::from(size);
    let corner = point(side / 2.0, side * ROOT_3 / 2.0);
    let rails = [[point(0, 0), (corner + point(side, 0)) * 0.5], [point(0, corner.y), corner]];
    let mut graph = Graph::default();
    for kite in 0..6 {
        for ([near, far], is_last) in patches(size, rails, |at| at.rotated(f64::from(kite) * PI / 3.0)) {
            let mut from = graph.vertex_at(near[0])?;
            for at in [near[1], far[1], far[0]].into_iter().take(2 + usize::from(is_last)) {
                let to = graph.vertex_at(at)?;
                graph.join(from, to)?;
                from = to;
            }
        }
    }
    finish(graph)
}

/// Three half boards, held apart and joined at their corners and middles.
pub(crate) fn quadhex_thirds(size: i32) -> Built<Graph> {
    require!(size >= 1, "a board in thirds needs at least one layer");
    let side = f64::from(size);
    let (corner, foot) = (point(-side / 2.0, -side * ROOT_3 / 2.0), point(0, -side * ROOT_3 / 2.0));
    let depth = side / (side + 0.5);
    let rails = [[corner, foot], [corner.towards(point(-side, 0), depth / 2.0), foot.towards(point(0, 0), depth)]];

    let mut third = Graph::default();
    for ([near, far], _) in patches(size, rails, |at| at) {
        for mirror in [1.0, -1.0] {
            let mut corners = [0; 4];
            for (corner, at) in corners.iter_mut().zip([near[0], near[1], far[0], far[1]]) {
                *corner = third.vertex_at(point(mirror * at.x, at.y))?;
            }
            for (a, b) in [(0, 1), (2, 3), (0, 2), (1, 3)] {
                third.join(corners[a], corners[b])?;
            }
        }
    }

    let mut graph = Graph::default();
    for _ in 0..3 {
        graph.append(&third)?;
        third.displace(|at| at.rotated(TAU / 3.0))?;
    }
    let (size, stride) = (size as u32, third.count(SiteType::Vertex));
    let (left, right, apex) = (4 * size, 4 * size + 2, size * (2 * size + 3));
    require!(right < stride, "a board in thirds needs at least two layers");
    for (from, to) in [(apex, apex), (right, left)] {
        for n in 0..3 {
            graph.join(n * stride + from, (n + 1) % 3 * stride + to)?;
        }
    }
    finish(graph)
}
