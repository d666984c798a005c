//! A board's outline: its perimeter, the corners on it, and the sides between them.

use std::sync::OnceLock;

use super::geometry::{Bounds, Polygon, cyclic_pairs, ranked, turns_right};
use super::{Compass, Graph, Point, Site, SiteType};

/// A finished graph, with what its three types of site share.
pub(super) struct Shape {
    pub(super) graph: Graph,
    pub(super) by_ground_plan: bool,
    places: OnceLock<[Vec<Place>; 3]>,
}

/// Where a site lies on the outline.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Place {
    pub(super) on_perimeter: bool,
    pub(super) convex: bool,
    pub(super) concave: bool,
    /// A bit for each [`Compass`] side.
    pub(super) sides: u16,
}

impl Place {
    pub(super) fn is_corner(self) -> bool {
        self.convex || self.concave
    }

    fn make_corner(&mut self, concave: bool) {
        *(if concave {
            &mut self.concave
        } else {
            &mut self.convex
        }) = true;
    }

    /// The place of a site that spans these vertices.
    fn spanning(vertices: &[Site], places: &[Place]) -> Self {
        vertices.iter().map(|&vertex| places[vertex as usize]).fold(
            Self::default(),
            |all, place| Self {
                on_perimeter: all.on_perimeter || place.on_perimeter,
                sides: all.sides | place.sides,
                ..all
            },
        )
    }
}

impl Shape {
    pub(super) fn new(graph: Graph, by_ground_plan: bool) -> Self {
        Self {
            graph,
            by_ground_plan,
            places: OnceLock::new(),
        }
    }

    pub(super) fn places(&self, kind: SiteType) -> &[Place] {
        &self.places.get_or_init(|| survey(&self.graph))[kind as usize]
    }
}

fn survey(graph: &Graph) -> [Vec<Place>; 3] {
    let perimeters = perimeters(graph);
    let mut vertices = vec![Place::default(); graph.count(SiteType::Vertex) as usize];
    for perimeter in &perimeters {
        let corners = corners(&polygon(graph, perimeter).0);
        for (&vertex, [convex, concave]) in perimeter.iter().zip(corners) {
            let place = &mut vertices[vertex as usize];
            *place = Place {
                on_perimeter: true,
                convex: place.convex | convex,
                concave: place.concave | concave,
                sides: 0,
            };
        }
    }
    let middle = Point::mean(graph.positions(SiteType::Vertex).into_iter());
    perimeters
        .iter()
        .for_each(|perimeter| name_sides(graph, perimeter, middle, &mut vertices));

    let mut cells: Vec<Place> = graph
        .faces
        .iter()
        .map(|face| Place::spanning(&face.vertices, &vertices))
        .collect();
    let edge_place = |edge: Site| Place {
        on_perimeter: graph.edge(edge).sides.contains(&None)
            && graph
                .ends(edge)
                .iter()
                .all(|&end| vertices[end as usize].on_perimeter),
        ..Place::spanning(&graph.ends(edge), &vertices)
    };
    let mut edges: Vec<Place> = graph.all(SiteType::Edge).map(edge_place).collect();
    for (a, b) in perimeters
        .iter()
        .flat_map(|perimeter| cyclic_pairs(perimeter))
    {
        graph
            .edges_between(a, b)
            .take(1)
            .for_each(|edge| edges[edge as usize].on_perimeter = true);
    }
    spread_corners(graph, &vertices, &mut edges, &mut cells);
    [cells, vertices, edges]
}

fn polygon(graph: &Graph, vertices: &[Site]) -> Polygon {
    Polygon(
        vertices
            .iter()
            .map(|&vertex| graph.vertex(vertex).at.flat())
            .collect(),
    )
}

/// The vertices round each separate part of the graph that lies inside no other, anticlockwise from the leftmost.
pub(super) fn perimeters(graph: &Graph) -> Vec<Vec<Site>> {
    let positions = graph.positions(SiteType::Vertex);
    let mut covered = vec![false; positions.len()];
    let mut found: Vec<(Vec<Site>, Polygon, Bounds)> = Vec::new();
    let encloses = |(_, outline, bounds): &(Vec<Site>, Polygon, Bounds), p| {
        bounds.contains(p) && outline.contains(p)
    };
    for start in ranked(graph.all(SiteType::Vertex), |&vertex| {
        positions[vertex as usize].x
    }) {
        if covered[start as usize]
            || found
                .iter()
                .any(|outer| encloses(outer, positions[start as usize]))
        {
            continue;
        }
        let perimeter = walk_round(graph, start);
        perimeter
            .iter()
            .for_each(|&vertex| covered[vertex as usize] = true);
        let outline = polygon(graph, &perimeter);
        let bounds = Bounds::of(&outline.0);
        found.push((perimeter, outline, bounds));
    }
    // A walk that set out from a loose end may have gone round an earlier one.
    for index in (0..found.len()).rev() {
        if found[index + 1..]
            .iter()
            .any(|outer| encloses(outer, found[index].1.0[0]))
        {
            found.remove(index);
        }
    }
    found.into_iter().map(|(perimeter, ..)| perimeter).collect()
}

fn walk_round(graph: &Graph, start: Site) -> Vec<Site> {
    let from_south = |&to: &Site| {
        let by = graph.vertex(to).at - graph.vertex(start).at;
        by.x.atan2(-by.y)
    };
    let mut perimeter = vec![start];
    let Some(mut at) = ranked(graph.bordering(SiteType::Vertex, start), from_south).next() else {
        return perimeter;
    };
    let mut behind = start;
    // No edge is walked more than twice, unless doubled edges have trapped the walk.
    while at != start && perimeter.len() <= 2 * graph.count(SiteType::Edge) as usize {
        perimeter.push(at);
        (behind, at) = (
            at,
            graph
                .exits(at, behind)
                .find(|&next| next != behind)
                .unwrap_or(behind),
        );
    }
    perimeter
}

/// For each point of a perimeter, whether it is a convex corner and whether it is a concave one.
///
/// A corner is a peak of how far a point sticks out from the chords between its three nearest pairs of neighbours.
/// The thresholds are Ludii's, and are absolute lengths, so scaling a board can change its corners.
fn corners(points: &[Point]) -> Vec<[bool; 2]> {
    const CONVEX: f64 = 0.32;
    const CONCAVE: f64 = 0.25;
    const SLACK: f64 = 0.001;
    const PLATEAU: f64 = 0.95;
    let count = points.len();
    if count < 6 {
        return vec![[true, false]; count];
    }
    let beside = |index: usize, by: usize| [(index + count - by) % count, (index + by) % count];
    let bulge = |index: usize, by: usize| {
        let [before, after] = beside(index, by).map(|other| points[other]);
        let height = points[index].distance_to_line(before, after);
        (if turns_right(before, points[index], after) {
            -height
        } else {
            height
        }) / by as f64
    };
    let raw: Vec<f64> = (0..count)
        .map(|index| (1..=3).map(|by| bulge(index, by)).sum())
        .collect();
    let smooth = |index: usize| {
        let [before, after] = beside(index, 1);
        (4.0 * raw[index] + raw[after] + raw[before]) / 6.0
    };
    let scores: Vec<f64> = (0..count).map(smooth).collect();

    let peaks = |index: usize, sign: f64, least: f64| {
        let score = sign * scores[index];
        score >= least
            && beside(index, 1)
                .iter()
                .all(|&other| score >= sign * scores[other] - SLACK)
    };
    let mut corners: Vec<_> = (0..count)
        .map(|index| [peaks(index, 1.0, CONVEX), peaks(index, -1.0, CONCAVE)])
        .collect();
    for index in 0..count {
        if corners[index][0] {
            beside(index, 1)
                .into_iter()
                .for_each(|other| corners[other][0] |= scores[other] >= PLATEAU * scores[index]);
        }
    }
    corners
}

/// Names each run from one corner to the next by where it lies from the middle of the board.
fn name_sides(graph: &Graph, perimeter: &[Site], middle: Point, places: &mut [Place]) {
    let corners: Vec<usize> = (0..perimeter.len())
        .filter(|&at| places[perimeter[at] as usize].is_corner())
        .collect();
    for (from, to) in cyclic_pairs(&corners) {
        let to = if to > from { to } else { to + perimeter.len() };
        let run = (from..=to).map(|at| perimeter[at % perimeter.len()]);
        let side = match (Point::mean(run.clone().map(|vertex| graph.vertex(vertex).at)) - middle)
            .sector(16)
        {
            0 => Compass::E,
            1..4 => Compass::NE,
            4 => Compass::N,
            5..8 => Compass::NW,
            8 => Compass::W,
            9..12 => Compass::SW,
            12 => Compass::S,
            _ => Compass::SE,
        };
        run.for_each(|vertex| places[vertex as usize].sides |= 1 << side as u32);
    }
}

/// Marks the edges and cells at corner vertices.
fn spread_corners(graph: &Graph, vertices: &[Place], edges: &mut [Place], cells: &mut [Place]) {
    for number in graph
        .all(SiteType::Vertex)
        .filter(|&vertex| vertices[vertex as usize].is_corner())
    {
        let (vertex, concave) = (graph.vertex(number), vertices[number as usize].concave);
        let to_corner = |edge: Site| vertices[graph.across(edge, number) as usize].is_corner();
        // A blunt corner, like a hexagonal board's, is a whole edge.
        let blunt = vertex.edges.iter().any(|&edge| to_corner(edge));
        for &edge in &vertex.edges {
            if if blunt {
                !to_corner(edge)
            } else {
                !edges[edge as usize].on_perimeter
            } {
                continue;
            }
            edges[edge as usize].make_corner(concave);
            if blunt || !concave {
                let [left, right] = graph.edge(edge).sides;
                left.or(right)
                    .into_iter()
                    .for_each(|cell| cells[cell as usize].make_corner(concave));
                continue;
            }
            for &cell in &vertex.faces {
                if graph
                    .face(cell)
                    .vertices
                    .iter()
                    .filter(|&&corner| vertices[corner as usize].on_perimeter)
                    .count()
                    == 1
                {
                    cells[cell as usize].make_corner(true);
                }
            }
        }
    }
}
