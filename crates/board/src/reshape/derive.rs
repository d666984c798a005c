//! Graphs that follow from another's structure: its dual, its subdivision, its completion, and its crossings resolved.

use crate::geometry::meeting;
use crate::graph::Pivot;
use crate::{Built, Crossings, Graph, Point, Site, SiteType, require};

/// A vertex for each cell, joined where the cells share an edge. A graph without cells stays as it is.
pub fn dual(graph: Graph) -> Built<Graph> {
    if graph.faces.is_empty() {
        return Ok(graph);
    }
    let mut dual = Graph::default();
    graph
        .faces
        .iter()
        .try_for_each(|face| dual.add_vertex(face.at).map(drop))?;
    for edge in graph.all(SiteType::Edge) {
        if let [Some(left), Some(right)] = graph.edge(edge).sides {
            dual.add_edge(left, right)?;
        }
    }
    dual.trace_faces(Crossings::Allowed);
    Ok(dual.renumbered())
}

/// Cuts each cell with at least `min_sides` sides into triangles round its middle.
pub fn subdivide(mut graph: Graph, min_sides: i32, on: SiteType) -> Built<Graph> {
    if on == SiteType::Vertex {
        graph.trace_faces(Crossings::Refused);
    }
    for face in graph
        .faces
        .clone()
        .into_iter()
        .rev()
        .filter(|face| face.vertices.len() as i32 >= min_sides)
    {
        let hub = graph.add_vertex(face.at)?;
        face.vertices
            .iter()
            .try_for_each(|&corner| graph.join(hub, corner).map(drop))?;
    }
    match on {
        SiteType::Cell => graph.trace_faces(Crossings::Refused),
        _ => graph.clear_faces(),
    }
    Ok(graph)
}

/// Joins every pair of vertices, or every pair within each cell.
pub fn complete(mut graph: Graph, each_cell: bool) -> Built<Graph> {
    let groups: Vec<Vec<Site>> = if each_cell {
        graph
            .faces
            .iter()
            .map(|face| face.vertices.to_vec())
            .collect()
    } else {
        graph.remove_where(|kind, _| kind == SiteType::Edge);
        vec![graph.all(SiteType::Vertex).collect()]
    };
    for group in groups {
        for (index, &a) in group.iter().enumerate() {
            group[index + 1..]
                .iter()
                .try_for_each(|&b| graph.join(a, b).map(drop))?;
        }
    }
    if !each_cell {
        graph.trace_faces(Crossings::Refused);
    }
    Ok(graph)
}

/// Puts a vertex wherever edges cross, and breaks edges at the vertices that they run through.
pub fn split_crossings(mut graph: Graph) -> Built<Graph> {
    graph.clear_faces();
    let mut splitter = Splitter {
        live: graph.all(SiteType::Edge).collect(),
        graph,
    };
    splitter.split_at_crossings()?;
    splitter.split_at_vertices()?;
    let Splitter { mut graph, live } = splitter;
    graph.remove_where(|kind, edge| kind == SiteType::Edge && live.binary_search(&edge).is_err());
    graph.trace_faces(Crossings::Refused);
    Ok(graph)
}

/// Split edges are only unhooked from their vertices, and all removed together at the end.
struct Splitter {
    graph: Graph,
    /// The edges still in use, ascending. The methods name an edge by its index here.
    live: Vec<Site>,
}

impl Splitter {
    /// Every pair of edges is compared, so this bounds the time taken.
    const MAX_EDGES: Site = 12_000;

    fn unhook(&mut self, index: usize) -> Built<[Site; 2]> {
        let edge = self.live.remove(index);
        let ends = self.graph.ends(edge);
        ends.into_iter().for_each(|end| {
            self.graph
                .vertex_mut(end)
                .edges
                .retain(|other| *other != edge)
        });
        self.check_size().map(|()| ends)
    }

    fn check_size(&self) -> Built<()> {
        let most = Self::MAX_EDGES;
        require!(
            self.graph.count(SiteType::Edge) <= most,
            "splitting these crossings takes more than {most} edges"
        );
        Ok(())
    }

    /// Joins two ends by way of a vertex.
    fn route(&mut self, [from, to]: [Site; 2], via: Site) -> Built<()> {
        let known = self.graph.count(SiteType::Edge);
        self.graph.join(from, via)?;
        self.graph.join(via, to)?;
        self.live.extend(known..self.graph.count(SiteType::Edge));
        Ok(())
    }

    fn pivot(&self, index: usize) -> Option<Pivot> {
        self.graph
            .ends(self.live[index])
            .into_iter()
            .rev()
            .find_map(|end| self.graph.vertex(end).pivot)
    }

    /// Where two edges cross, if that is clear of their ends.
    fn crossing(&self, first: usize, second: usize) -> Option<Point> {
        const CLEAR: f64 = 0.01;
        let [from, to] = self.graph.segment(self.live[first]);
        let fractions = meeting([from, to], self.graph.segment(self.live[second]))?;
        fractions
            .iter()
            .all(|&f| f > CLEAR && f < 1.0 - CLEAR)
            .then(|| from.towards(to, fractions[0]).flat())
    }

    /// Always splits the first pair that crosses, since the order decides the numbering.
    fn split_at_crossings(&mut self) -> Built<()> {
        self.check_size()?;
        let mut first = 0;
        while first < self.live.len() {
            let found = (first + 1..self.live.len())
                .find_map(|second| Some((second, self.crossing(first, second)?)));
            let Some((second, at)) = found else {
                first += 1;
                continue;
            };
            let vertex = self.graph.add_vertex(at)?;
            self.graph.vertex_mut(vertex).pivot = self.pivot(first).or(self.pivot(second));
            let (second_ends, first_ends) = (self.unhook(second)?, self.unhook(first)?);
            let pieces = self.live.len();
            self.route(first_ends, vertex)?;
            self.route(second_ends, vertex)?;
            // A crossing that was too near the end of a whole edge may be clear of the end of a piece.
            let crosses_a_piece =
                |&edge: &usize| (pieces..self.live.len()).any(|p| self.crossing(edge, p).is_some());
            first = (0..first).find(crosses_a_piece).unwrap_or(first);
        }
        Ok(())
    }

    fn split_at_vertices(&mut self) -> Built<()> {
        let points = self.graph.positions(SiteType::Vertex);
        let mut index = 0;
        while let Some(&edge) = self.live.get(index) {
            let (ends, segment, pivot) = (
                self.graph.ends(edge),
                self.graph.segment(edge),
                self.pivot(index),
            );
            let on_the_way: Vec<Site> = (0..)
                .zip(&points)
                .filter(|&(_, &at)| lies_on(at, segment))
                .map(|(v, _)| v)
                .collect();
            index += usize::from(on_the_way.is_empty());
            // Ludii oddity: each vertex after the first costs the edge that has moved into this one's place.
            for vertex in on_the_way {
                self.graph.vertex_mut(vertex).pivot = pivot.or(self.graph.vertex(vertex).pivot);
                if index < self.live.len() {
                    self.unhook(index)?;
                }
                self.route(ends, vertex)?;
            }
        }
        Ok(())
    }
}

/// Whether a point is on a segment and apart from its ends.
fn lies_on(at: Point, [from, to]: [Point; 2]) -> bool {
    const TOUCHING: f64 = 0.001;
    let along = to - from;
    let fraction = (at - from).dot(along) / along.dot(along);
    (0.0..=1.0).contains(&fraction)
        && (from.towards(to, fraction) - at).length() <= TOUCHING
        && [from, to]
            .iter()
            .all(|&end| (end - at).length() >= TOUCHING)
}
