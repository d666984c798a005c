//! Celtic knotwork: squares standing on their corners, with loops that round off the edge.

use std::f64::consts::PI;

use super::lattice::{Border, Stencil, block, join_units, upright};
use crate::board::geometry::point;
use crate::board::outline::perimeters;
use crate::board::{Built, Crossings, Graph, Point};

fn half_pitch() -> f64 {
    1.0 / 2f64.sqrt()
}

fn arms(length: f64) -> [Point; 4] {
    [point(length, 0), point(0, length), point(-length, 0), point(0, -length)]
}

pub(crate) fn celtic(rows: i32, columns: i32) -> Built<Graph> {
    knot(block(rows, columns).map(upright(2.0 * half_pitch())))
}

pub(crate) fn celtic_within(border: &Border) -> Built<Graph> {
    let pitch = 2.0 * half_pitch();
    knot(Stencil::new(border.squared(arms(pitch)), 1)?.fill(upright(pitch)))
}

fn knot(centres: impl Iterator<Item = Point>) -> Built<Graph> {
    let mut graph = Graph::default();
    for at in centres.flat_map(|centre| arms(half_pitch()).map(|arm| centre + arm)) {
        graph.vertex_at(at)?;
    }
    join_units(&mut graph, 0.05)?;
    graph.trace_faces(Crossings::Refused);

    let rim = perimeters(&graph).into_iter().next().unwrap_or_default();
    let vertex = |index: usize| rim[index % rim.len()];
    let points: Vec<Point> = rim.iter().map(|&vertex| graph.vertex(vertex).at).collect();
    let stretch_into = |index: usize| points[index % rim.len()] - points[(index + rim.len() - 1) % rim.len()];
    let left_turn_at = |index: usize| {
        let (before, after) = (stretch_into(index), stretch_into(index + 1));
        before.cross(after).atan2(before.dot(after))
    };

    // A loop starts at each outer corner, and at every second vertex of a straight run.
    let mut straight_run = 0;
    for index in 0..rim.len() {
        let (outer_corner, straight) = (left_turn_at(index) > PI / 4.0, left_turn_at(index).abs() < PI / 10.0);
        straight_run = if outer_corner { 0 } else { straight_run + i32::from(straight) };
        if !(outer_corner || (straight && straight_run % 2 == 0)) {
            continue;
        }
        let (start, next) = (vertex(index), vertex(index + 1));
        if left_turn_at(index + 1) < -PI / 4.0 {
            graph.add_arc(start, vertex(index + 2))?;
            graph.add_face(&[next, start, vertex(index + 2)]);
        } else {
            let along = stretch_into(index + 1);
            let outwards = if straight { point(along.y, -along.x) } else { stretch_into(index) };
            let tip = graph.add_vertex((points[index] + points[(index + 1) % rim.len()]) * 0.5 + outwards * 0.9)?;
            graph.add_arc(start, tip)?;
            graph.add_arc(tip, next)?;
            graph.add_face(&[start, tip, next]);
        }
    }
    Ok(graph.renumbered())
}
