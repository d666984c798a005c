//! Hexagonal boards of quadrilaterals, as for three-player chess.

use std::f64::consts::{PI, TAU};

use super::lattice::{ROOT_3, block, dots, window};
use crate::geometry::point;
use crate::{Built, Crossings, Graph, Point, Site, require};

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
pub fn quadhex(size: i32) -> Built<Graph> {
    let side = f64::from(size);
    let corner = point(side / 2.0, side * ROOT_3 / 2.0);
    let rails = [
        [point(0, 0), (corner + point(side, 0)) * 0.5],
        [point(0, corner.y), corner],
    ];
    let mut graph = Graph::default();
    for kite in 0..6 {
        for ([near, far], is_last) in
            patches(size, rails, |at| at.rotated(f64::from(kite) * PI / 3.0))
        {
            let mut from = graph.vertex_at(near[0])?;
            for at in [near[1], far[1], far[0]]
                .into_iter()
                .take(2 + usize::from(is_last))
            {
                let to = graph.vertex_at(at)?;
                graph.join(from, to)?;
                from = to;
            }
        }
    }
    finish(graph)
}

/// Three half chessboards of `2 * size` files and `size` ranks, a third of a turn apart in a regular hexagon of side
/// `size` round the origin. The back edge of the first is the hexagon's level bottom side.
///
/// A board's middle line runs from the middle of its back edge towards the centre, and its flanks along the hexagon's
/// next sides towards their middles. All stop half a rank short, so the boards do not touch. Their innermost points
/// are joined in a triangle, and each front corner to the one that faces it, which makes cells of the triangle and of
/// the three gaps. Sites are numbered by position.
pub fn quadhex_thirds(size: i32) -> Built<Graph> {
    require!(
        size >= 2,
        "a quadhex in thirds needs a size of at least 2, not {size}"
    );
    let side = f64::from(size);
    // On the first board, with files counted from its middle line and ranks from its back edge.
    let crossing = |file: i32, rank: i32| {
        let advance = f64::from(rank) / (side + 0.5);
        let middle = point(0, (advance - 1.0) * side * ROOT_3 / 2.0);
        let flank = point(0.5 + advance / 4.0, (advance / 2.0 - 1.0) * ROOT_3 / 2.0) * side;
        let at = middle.towards(flank, f64::from(file.abs()) / side);
        point(at.x * f64::from(file.signum()), at.y)
    };
    let crossings = || window(0..=size, -size..=size);
    let on_board = |board: i32| {
        crossings()
            .map(move |(rank, file)| crossing(file, rank).rotated(f64::from(board) * TAU / 3.0))
    };
    let mut graph = dots((0..3).flat_map(on_board))?;

    let vertex = |board: i32, file: i32, rank: i32| {
        ((board % 3 * (size + 1) + rank) * (2 * size + 1) + file + size) as Site
    };
    for board in 0..3 {
        for (rank, file) in crossings() {
            if file < size {
                graph.add_edge(vertex(board, file, rank), vertex(board, file + 1, rank))?;
            }
            if rank < size {
                graph.add_edge(vertex(board, file, rank), vertex(board, file, rank + 1))?;
            }
        }
        graph.add_edge(vertex(board, 0, size), vertex(board + 1, 0, size))?;
        graph.add_edge(vertex(board, size, size), vertex(board + 1, -size, size))?;
    }
    finish(graph)
}
