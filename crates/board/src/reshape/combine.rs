//! Putting several graphs together.

use super::edit::redrawn;
use super::transform::shift;
use crate::{Built, Crossings, Graph, Point, Site, SiteType, require};

/// Vertices of different graphs this close are taken to be the same.
const COINCIDENT: f64 = 0.01;

/// How close two vertices must be for `connect:True` to join them.
pub(super) fn connecting_reach(graph: &Graph) -> f64 {
    1.1 * graph.mean_edge_length()
}

fn connected(mut graph: Graph, connect: bool) -> Built<Graph> {
    if connect {
        let reach = connecting_reach(&graph);
        graph.join_where(reach, |by| by.flat().length() < reach)?;
        graph.trace_faces(Crossings::Refused);
    }
    Ok(graph)
}

/// The graphs side by side, each numbered after the last, even where they overlap.
pub fn union(graphs: Vec<Graph>, connect: bool) -> Built<Graph> {
    let mut whole = Graph::default();
    graphs.iter().try_for_each(|graph| whole.append(graph))?;
    connected(whole, connect)
}

/// The graphs fused wherever their vertices coincide.
pub fn merge(graphs: Vec<Graph>, connect: bool) -> Built<Graph> {
    let mut whole = Graph::default();
    let mut pivots = Vec::new();
    for graph in &graphs {
        let mut fused = Vec::new();
        for vertex in graph
            .all(SiteType::Vertex)
            .map(|vertex| graph.vertex(vertex))
        {
            fused.push(match whole.vertex_within(vertex.at, COINCIDENT) {
                Some(earlier) => earlier,
                None => {
                    pivots.push(vertex.pivot.map(|pivot| graph.pivot_position(pivot).flat()));
                    whole.add_vertex(vertex.at)?
                }
            });
        }
        for edge in graph.all(SiteType::Edge) {
            let [a, b] = graph.ends(edge).map(|end| fused[end as usize]);
            if whole.find_edge(a, b).is_none() {
                let added = whole.add_edge(a, b)?;
                whole.edge_mut(added).curved = graph.edge(edge).curved;
            }
        }
    }
    for (vertex, at) in (0..).zip(pivots) {
        if let Some(pivot) = at.and_then(|at| whole.find_vertex(at)) {
            whole.set_pivot(vertex, pivot);
        }
    }
    connected(whole.with_faces(), connect)
}

/// What the first graph has in common with all the others.
pub fn intersect(mut graphs: Vec<Graph>) -> Built<Graph> {
    require!(!graphs.is_empty(), "there are no graphs to intersect");
    let mut common = graphs.remove(0);
    if graphs.is_empty() {
        return Ok(common);
    }
    for other in &mut graphs {
        let points = common.positions(SiteType::Vertex).into_iter();
        let twins: Vec<Option<Site>> = points
            .map(|at| other.vertex_within(at, COINCIDENT))
            .collect();
        let has_twin = |edge: Site| match common.ends(edge).map(|end| twins[end as usize]) {
            [Some(a), Some(b)] => other.find_edge(a, b).is_some(),
            _ => false,
        };
        let shared: Vec<bool> = common.all(SiteType::Edge).map(has_twin).collect();
        common.remove_where(|kind, site| match kind {
            SiteType::Vertex => twins[site as usize].is_none(),
            SiteType::Edge => !shared[site as usize],
            SiteType::Cell => false,
        });
    }
    redrawn(&common, |_| true)
}

/// Copies of a graph one above another, with each vertex joined to the one below.
pub fn layers(count: i32, graph: &Graph) -> Built<Graph> {
    require!(count >= 1, "a board needs at least one layer");
    let per_layer = graph.count(SiteType::Vertex);
    let mut pile = Graph::default();
    for layer in 0..count {
        let first = pile.count(SiteType::Vertex);
        pile.append(&shift(
            graph.clone(),
            Point {
                x: 0.0,
                y: 0.0,
                z: layer.into(),
            },
        )?)?;
        for vertex in (first..first + per_layer).filter(|_| layer > 0) {
            pile.add_edge(vertex - per_layer, vertex)?;
        }
    }
    Ok(pile.renumbered())
}
