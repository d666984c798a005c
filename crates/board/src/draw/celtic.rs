//! Celtic knotwork: squares standing on their corners, with loops that round off the edge.

use super::lattice::{Border, Stencil, block, join_units, upright};
use crate::geometry::point;
use crate::outline::perimeters;
use crate::{Built, Crossings, Graph, Point, Site};

/// How far a loop that stands on one edge reaches out from it.
const LOOP_HEIGHT: f64 = 0.9;

fn half_pitch() -> f64 {
    1.0 / 2f64.sqrt()
}

fn arms(length: f64) -> [Point; 4] {
    [
        point(length, 0),
        point(0, length),
        point(-length, 0),
        point(0, -length),
    ]
}

pub fn celtic(rows: i32, columns: i32) -> Built<Graph> {
    knot(block(rows, columns).map(upright(2.0 * half_pitch())))
}

pub fn celtic_within(border: &Border) -> Built<Graph> {
    let pitch = 2.0 * half_pitch();
    knot(Stencil::new(border.squared(arms(pitch)), 1)?.fill(upright(pitch)))
}

/// A unit square stands on its corner on each centre, and the centres lie on a square lattice of pitch √2. Neighbours
/// share corners, and any two corners a unit apart are joined, so the gaps between the squares are cells too.
///
/// The strands turn back in loops outside the rim, each a cell with three corners. A loop before a notch is one curved
/// edge across it. Any other stands on one edge of the rim, with two curved edges that meet [`LOOP_HEIGHT`] outside
/// that edge's middle. Sites are numbered by position.
fn knot(centres: impl Iterator<Item = Point>) -> Built<Graph> {
    let mut graph = Graph::default();
    for corner in centres.flat_map(|centre| arms(half_pitch()).map(|arm| centre + arm)) {
        graph.vertex_at(corner)?;
    }
    join_units(&mut graph, 0.01)?;
    // Of a board in several parts, only the leftmost has loops.
    if let Some(rim) = perimeters(&graph).first() {
        let vertex = |index: usize| rim[index % rim.len()];
        let turns = turns(&graph, rim);
        for start in loop_starts(&turns) {
            if turns[(start + 1) % rim.len()] == Turn::Notch {
                graph.add_arc(vertex(start), vertex(start + 2))?;
            } else {
                raise_loop(&mut graph, vertex(start), vertex(start + 1))?;
            }
        }
    }
    graph.trace_faces(Crossings::Refused);
    Ok(graph.renumbered())
}

/// What an anticlockwise rim does at a vertex.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Turn {
    Tip,
    Straight,
    Notch,
}

fn turns(graph: &Graph, rim: &[Site]) -> Vec<Turn> {
    let at = |index: usize| graph.vertex(rim[index % rim.len()]).at;
    // The edges are of unit length and meet at right angles, so the sine of each turn is 1, 0 or -1.
    let turn = |index: usize| match (at(index) - at(index + rim.len() - 1))
        .cross(at(index + 1) - at(index))
    {
        0.5.. => Turn::Tip,
        ..-0.5 => Turn::Notch,
        _ => Turn::Straight,
    };
    (0..rim.len()).map(turn).collect()
}

/// Where on a rim the loops begin: at each tip, and at every second vertex of the straight runs that follow it. A rim
/// sets out from its leftmost vertex, which is a tip.
fn loop_starts(turns: &[Turn]) -> Vec<usize> {
    let tips = (0..turns.len()).filter(|&index| turns[index] == Turn::Tip);
    let from_tip = |tip: usize| {
        let before_next = (tip + 1..turns.len()).take_while(|&index| turns[index] != Turn::Tip);
        let straight = before_next.filter(|&index| turns[index] == Turn::Straight);
        [tip].into_iter().chain(straight).step_by(2)
    };
    tips.flat_map(from_tip).collect()
}

/// Adds a loop on the right of the edge between two vertices, which on an anticlockwise rim is the outside.
fn raise_loop(graph: &mut Graph, from: Site, to: Site) -> Built<()> {
    let [a, b] = [from, to].map(|end| graph.vertex(end).at);
    let apex = graph.add_vertex(a.towards(b, 0.5) + point(b.y - a.y, a.x - b.x) * LOOP_HEIGHT)?;
    graph.add_arc(from, apex)?;
    graph.add_arc(apex, to)
}
