//! Boards of rings: wheels, targets, and the nested polygons of morris games.

use std::f64::consts::{FRAC_PI_2, PI, TAU};

use super::figures::regular;
use crate::geometry::{cyclic_pairs, point, ranked};
use crate::graph::MAX_VERTICES;
use crate::{Built, Crossings, Graph, Point, Site, SiteType, require};

/// Which points of nested polygons exist and are joined from ring to ring.
#[derive(Clone, Copy, Debug)]
pub struct Spokes {
    pub midpoints: bool,
    pub join_midpoints: bool,
    pub join_corners: bool,
}

pub fn nested_polygons(sides: i32, rings: i32, spokes: Spokes, on: SiteType) -> Built<Graph> {
    require!(
        sides >= 3,
        "a polygon needs at least three sides, not {sides}"
    );
    let arc = TAU / f64::from(sides);
    let first = FRAC_PI_2 + if sides % 2 == 0 { arc / 2.0 } else { 0.0 };
    let mut graph = Graph::default();
    for ring in 0..rings {
        let radius = f64::from(1 + ring * if sides == 3 { 2 } else { 1 });
        let corner = |side: i32| Point::polar(radius, first + arc * f64::from(side));
        let points =
            (0..sides).flat_map(|side| [corner(side), (corner(side) + corner(side + 1)) * 0.5]);
        let points = points.step_by(if spokes.midpoints { 1 } else { 2 });
        let vertices = points
            .map(|at| graph.add_vertex(at))
            .collect::<Built<Vec<Site>>>()?;
        cyclic_pairs(&vertices).try_for_each(|(a, b)| graph.add_edge(a, b).map(drop))?;
    }

    let per_side = 1 + Site::from(spokes.midpoints);
    let per_ring = sides as Site * per_side;
    let count = graph.count(SiteType::Vertex);
    // Ludii oddity: without midpoints, joining both kinds doubles the spokes.
    let joins = [
        spokes.join_corners,
        spokes.join_midpoints && (spokes.midpoints || spokes.join_corners),
    ];
    for corner in (0..count.saturating_sub(per_ring)).step_by(per_side as usize) {
        for (inner, _) in (corner..)
            .zip(joins)
            .filter(|&(inner, joined)| joined && inner + per_ring < count)
        {
            graph.add_edge(inner, inner + per_ring)?;
        }
    }
    let mut graph = graph.renumbered();
    if on == SiteType::Cell {
        graph.trace_faces(Crossings::Refused);
    }
    Ok(graph)
}

/// Undivided rings, each one cell.
pub fn target(rings: i32, on: SiteType) -> Built<Graph> {
    require!(
        on == SiteType::Cell,
        "a Target without `steps:` can be played only on its cells"
    );
    let mut graph = Graph::default();
    for radius in 1..=rings {
        let points =
            (0..8).map(|n| Point::polar(f64::from(radius), FRAC_PI_2 + TAU / 8.0 * f64::from(n)));
        let vertices = points
            .map(|at| graph.add_vertex(at))
            .collect::<Built<Vec<Site>>>()?;
        cyclic_pairs(&vertices).try_for_each(|(a, b)| graph.add_arc(a, b))?;
    }
    graph.trace_faces(Crossings::Refused);
    for (face, ring) in graph.faces.iter_mut().zip(0..).skip(1) {
        face.at = point(0, -f64::from(ring) - 0.5);
    }
    Ok(graph)
}

/// A wheel with these numbers of sites in its rings, from the hub outwards. `stagger` turns every other ring by half a
/// site. Played on vertices, a negative count leaves a ring's sites unjoined.
pub fn rings(counts: &[i32], stagger: bool, on: SiteType) -> Built<Graph> {
    let total: usize = counts
        .iter()
        .map(|count| count.unsigned_abs() as usize)
        .sum();
    require!(
        total <= MAX_VERTICES,
        "this board has more than {MAX_VERTICES} sites"
    );
    match counts {
        [] => Ok(Graph::default()),
        _ if on == SiteType::Cell => wheel_of_cells(counts, stagger),
        &[count] => regular(count, false, on),
        [hub, ..] if hub.abs() > 1 => wheel_of_vertices(&[&[0], counts].concat(), stagger),
        _ => wheel_of_vertices(counts, stagger),
    }
}

/// The angles of a ring's divisions, clockwise from north.
fn divisions(ring: usize, count: i32, stagger: bool) -> impl DoubleEndedIterator<Item = f64> {
    let parts = f64::from(count.abs());
    let first = FRAC_PI_2
        + if stagger && ring % 2 == 1 {
            TAU / parts / 2.0
        } else {
            0.0
        };
    (0..count.abs()).map(move |n| first - TAU * f64::from(n) / parts)
}

/// The vertices at these points, less each that lies within `gap` of the point before it.
fn beads(graph: &mut Graph, points: &[Point], gap: f64) -> Built<Vec<(Point, Site)>> {
    let distinct =
        (0..points.len()).filter(|&n| n == 0 || (points[n] - points[n - 1]).length() >= gap);
    distinct
        .map(|n| Ok((points[n], graph.vertex_at(points[n])?)))
        .collect()
}

fn thread(graph: &mut Graph, beads: &[(Point, Site)]) -> Built<()> {
    for ((_, a), (_, b)) in cyclic_pairs(beads) {
        if a != b && graph.find_edge(a, b).is_none() {
            graph.add_arc(a, b)?;
        }
    }
    Ok(())
}

fn wheel_of_cells(counts: &[i32], stagger: bool) -> Built<Graph> {
    let walls = |ring: usize| {
        divisions(
            ring,
            counts
                .get(ring)
                .copied()
                .filter(|n| n.abs() > 1)
                .unwrap_or(0),
            stagger,
        )
    };
    let radius = |circle: usize| (circle as f64 - 0.5).max(0.0);
    let mut graph = Graph::default();
    let hub = graph.add_vertex(point(0, 0))?;
    // Each circle is cut by the walls of the rings inside and outside it.
    for circle in 0..=counts.len() {
        let angles = circle
            .checked_sub(1)
            .into_iter()
            .chain([circle])
            .flat_map(walls);
        let angles = angles.map(|angle| if angle < -PI { angle + TAU } else { angle });
        let points: Vec<Point> = ranked(angles, |&angle| angle)
            .map(|angle| Point::polar(radius(circle), angle))
            .collect();
        let beads = beads(&mut graph, &points, 0.001)?;
        thread(&mut graph, &beads)?;
    }
    for ring in 0..counts.len() {
        for angle in walls(ring) {
            let inner = graph.vertex_at(Point::polar(radius(ring), angle))?;
            let outer = graph.vertex_at(Point::polar(radius(ring + 1), angle))?;
            graph.join(inner, outer)?;
        }
    }
    graph
        .all(SiteType::Vertex)
        .for_each(|vertex| graph.set_pivot(vertex, hub));
    graph.trace_faces(Crossings::Refused);
    Ok(graph)
}

/// The first count, for the hub, is 0 or 1.
fn wheel_of_vertices(counts: &[i32], stagger: bool) -> Built<Graph> {
    let mut graph = Graph::default();
    let mut circles = Vec::new();
    for (ring, &count) in counts.iter().enumerate() {
        let points: Vec<Point> = divisions(ring, count, stagger)
            .rev()
            .map(|a| Point::polar(ring as f64, a))
            .collect();
        circles.push(beads(&mut graph, &points, 0.1)?);
    }
    for (circle, _) in circles.iter().zip(counts).filter(|&(_, &count)| count > 1) {
        thread(&mut graph, circle)?;
    }

    let has_hub = counts[0] != 0;
    if has_hub {
        circles[1]
            .iter()
            .try_for_each(|&(_, vertex)| graph.join(0, vertex).map(drop))?;
        graph
            .all(SiteType::Vertex)
            .for_each(|vertex| graph.set_pivot(vertex, 0));
    }
    for (ring, circle) in circles.iter().enumerate().skip(1) {
        for &(at, inner) in circle {
            let Some(outer) = graph.find_vertex(at * ((ring + 1) as f64 / ring as f64)) else {
                continue;
            };
            graph.join(inner, outer)?;
            // Ludii oddity: without a hub, each vertex turns about the next one in.
            if !has_hub {
                graph.set_pivot(outer, inner);
            }
        }
    }
    Ok(graph)
}
