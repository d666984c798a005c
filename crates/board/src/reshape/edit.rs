//! Adding to a graph and cutting pieces out of it.
//!
//! Ludii oddity: a site that is named but does not exist is skipped, and library games rely on that.

use super::combine::connecting_reach;
use crate::geometry::{Polygon, cyclic_pairs};
use crate::graph::check_position;
use crate::{Built, Graph, Point, Site, SiteType, require};

/// Sites given by where they are, or by number.
#[derive(Clone, Debug)]
pub enum Pick<At, Number> {
    At(Vec<At>),
    Numbered(Vec<Number>),
}

impl<At, Number> Default for Pick<At, Number> {
    fn default() -> Self {
        Self::At(Vec::new())
    }
}

impl<At, Number> Pick<At, Number> {
    fn at(&self) -> &[At] {
        if let Self::At(list) = self { list } else { &[] }
    }

    fn numbered(&self) -> &[Number] {
        if let Self::Numbered(list) = self {
            list
        } else {
            &[]
        }
    }
}

#[derive(Debug, Default)]
pub struct Additions {
    pub vertices: Vec<Point>,
    pub arcs: Vec<[Point; 2]>,
    /// By their ends.
    pub edges: Pick<[Point; 2], [Site; 2]>,
    /// By their corners.
    pub cells: Pick<Vec<Point>, Vec<Site>>,
    /// Joins each of `vertices` to whatever lies near it.
    pub connect: bool,
}

pub fn add(mut graph: Graph, additions: &Additions) -> Built<Graph> {
    for &[a, b] in &additions.arcs {
        let (a, b) = (graph.vertex_at(a)?, graph.vertex_at(b)?);
        graph.add_arc(a, b)?;
    }
    let first_added = graph.count(SiteType::Vertex);
    additions
        .vertices
        .iter()
        .try_for_each(|&at| graph.vertex_at(at).map(drop))?;
    let added = first_added..graph.count(SiteType::Vertex);

    for &[a, b] in additions.edges.at() {
        let (a, b) = (graph.vertex_at(a)?, graph.vertex_at(b)?);
        graph.join(a, b)?;
    }
    for corners in additions.cells.at() {
        let corners = corners
            .iter()
            .map(|&at| graph.vertex_at(at))
            .collect::<Built<Vec<Site>>>()?;
        cyclic_pairs(&corners).try_for_each(|(a, b)| graph.join(a, b).map(drop))?;
        graph.add_face(&corners);
    }
    let vertices = graph.all(SiteType::Vertex);
    let exist = |numbers: &[Site]| numbers.iter().all(|number| vertices.contains(number));
    for &[a, b] in additions
        .edges
        .numbered()
        .iter()
        .filter(|ends| exist(*ends))
    {
        graph.join(a, b)?;
    }
    for corners in additions
        .cells
        .numbered()
        .iter()
        .filter(|corners| corners.len() >= 3 && exist(corners))
    {
        graph.add_face(corners);
    }

    let reach = connecting_reach(&graph);
    for new in added.filter(|_| additions.connect) {
        for other in vertices.clone().filter(|&other| other != new) {
            if (graph.vertex(other).at - graph.vertex(new).at)
                .flat()
                .length()
                < reach
            {
                graph.join(new, other)?;
            }
        }
    }
    Ok(graph)
}

#[derive(Debug, Default)]
pub struct Removals {
    pub cells: Pick<Vec<Point>, Site>,
    /// By their ends.
    pub edges: Pick<[Point; 2], [Site; 2]>,
    pub vertices: Pick<Point, Site>,
    /// Also removes the edges that a removed cell leaves without a cell on either side.
    pub trim_edges: bool,
}

/// Removes cells, then edges, then vertices.
pub fn remove(mut graph: Graph, removals: &Removals) -> Graph {
    let mut cells = in_turn(removals.cells.numbered(), graph.count(SiteType::Cell));
    for corners in removals.cells.at() {
        let corners: Option<Vec<Site>> = corners.iter().map(|&at| graph.find_vertex(at)).collect();
        corners
            .and_then(|corners| graph.find_face(&corners))
            .into_iter()
            .for_each(|cell| cells[cell as usize] = true);
    }
    remove_cells(&mut graph, &cells, removals.trim_edges);

    let vertices = graph.all(SiteType::Vertex);
    let numbered = removals
        .edges
        .numbered()
        .iter()
        .map(|ends| ends.map(|end| vertices.contains(&end).then_some(end)));
    let ends: Vec<_> = removals
        .edges
        .at()
        .iter()
        .map(|ends| ends.map(|at| graph.find_vertex(at)))
        .chain(numbered)
        .collect();
    let mut edges = vec![false; graph.count(SiteType::Edge) as usize];
    for (a, b) in ends.into_iter().filter_map(|[a, b]| a.zip(b)) {
        let edge = graph
            .edges_between(a, b)
            .filter(|&edge| !edges[edge as usize])
            .min();
        edge.into_iter()
            .for_each(|edge| edges[edge as usize] = true);
    }

    let mut vertices = in_turn(removals.vertices.numbered(), graph.count(SiteType::Vertex));
    for &at in removals.vertices.at() {
        graph
            .find_vertex(at)
            .into_iter()
            .for_each(|vertex| vertices[vertex as usize] = true);
    }
    graph.remove_where(|kind, site| match kind {
        SiteType::Cell => false,
        SiteType::Edge => edges[site as usize],
        SiteType::Vertex => vertices[site as usize],
    });
    graph
}

/// Which of `count` sites go when these numbers are removed one by one from the highest.
/// Ludii oddity: a number listed twice also takes the site that has moved down into its place.
fn in_turn(numbers: &[Site], count: Site) -> Vec<bool> {
    let mut numbers = numbers.to_vec();
    numbers.sort_unstable();
    let mut doomed = vec![false; count as usize];
    for &number in numbers.iter().rev() {
        doomed
            .iter_mut()
            .skip(number as usize)
            .filter(|gone| !**gone)
            .take(1)
            .for_each(|gone| *gone = true);
    }
    doomed
}

fn remove_cells(graph: &mut Graph, doomed: &[bool], trim_edges: bool) {
    let bared = |edge: Site| {
        let mut sides = graph.edge(edge).sides.into_iter().flatten().peekable();
        trim_edges && sides.peek().is_some() && sides.all(|cell| doomed[cell as usize])
    };
    let bared: Vec<bool> = graph.all(SiteType::Edge).map(bared).collect();
    graph.remove_where(|kind, site| match kind {
        SiteType::Cell => doomed[site as usize],
        SiteType::Edge => bared[site as usize],
        SiteType::Vertex => false,
    });
}

/// For each site of a type, whether it lies in the polygon.
fn within(graph: &Graph, kind: SiteType, polygon: &Polygon) -> Built<Vec<bool>> {
    require!(
        polygon.0.len() >= 3,
        "a polygon needs at least three corners"
    );
    polygon
        .0
        .iter()
        .try_for_each(|&corner| check_position(corner))?;
    Ok(graph
        .positions(kind)
        .into_iter()
        .map(|at| polygon.contains(at))
        .collect())
}

/// Removes the vertices inside a polygon, and keeps the remaining cells as they are.
pub fn remove_within(mut graph: Graph, polygon: &Polygon) -> Built<Graph> {
    let inside = within(&graph, SiteType::Vertex, polygon)?;
    graph.remove_where(|kind, site| kind == SiteType::Vertex && inside[site as usize]);
    Ok(graph)
}

/// Removes the cells whose middles are inside a polygon.
pub fn hole(mut graph: Graph, polygon: &Polygon) -> Built<Graph> {
    let inside = within(&graph, SiteType::Cell, &polygon.loosened())?;
    remove_cells(&mut graph, &inside, true);
    Ok(graph)
}

/// The vertices outside a polygon, with the cells found afresh.
pub fn clip(graph: &Graph, polygon: &Polygon) -> Built<Graph> {
    let inside = within(graph, SiteType::Vertex, &polygon.loosened())?;
    redrawn(graph, |vertex| !inside[vertex as usize])
}

/// The vertices inside a polygon, with the cells found afresh.
pub fn keep(graph: &Graph, polygon: &Polygon) -> Built<Graph> {
    let inside = within(graph, SiteType::Vertex, &polygon.loosened())?;
    redrawn(graph, |vertex| inside[vertex as usize])
}

/// A plain copy of some vertices and the edges among them, without pivots or arcs, and with the cells found afresh.
pub(super) fn redrawn(graph: &Graph, wanted: impl Fn(Site) -> bool) -> Built<Graph> {
    let mut copy = Graph::default();
    let copied = |vertex| {
        wanted(vertex)
            .then(|| copy.add_vertex(graph.vertex(vertex).at))
            .transpose()
    };
    let numbers = graph
        .all(SiteType::Vertex)
        .map(copied)
        .collect::<Built<Vec<Option<Site>>>>()?;
    for edge in graph.all(SiteType::Edge) {
        if let [Some(a), Some(b)] = graph.ends(edge).map(|end| numbers[end as usize]) {
            copy.join(a, b)?;
        }
    }
    Ok(copy.with_faces())
}

/// Removes dangling edges, in one pass from the last, and then lone vertices other than pivots.
pub fn trim(mut graph: Graph) -> Graph {
    let vertices = || {
        graph
            .all(SiteType::Vertex)
            .map(|vertex| graph.vertex(vertex))
    };
    let mut degrees: Vec<usize> = vertices().map(|vertex| vertex.edges.len()).collect();
    let mut dangling = vec![false; graph.count(SiteType::Edge) as usize];
    for edge in graph.all(SiteType::Edge).rev() {
        if graph
            .ends(edge)
            .iter()
            .any(|&end| degrees[end as usize] == 1)
        {
            dangling[edge as usize] = true;
            graph
                .ends(edge)
                .into_iter()
                .for_each(|end| degrees[end as usize] -= 1);
        }
    }
    let mut lone: Vec<bool> = degrees.into_iter().map(|degree| degree == 0).collect();
    for pivot in vertices().filter_map(|vertex| vertex.pivot) {
        lone.get_mut(pivot.vertex as usize)
            .into_iter()
            .for_each(|lone| *lone = false);
    }
    graph.remove_where(|kind, site| match kind {
        SiteType::Cell => false,
        SiteType::Edge => dangling[site as usize],
        SiteType::Vertex => lone[site as usize],
    });
    graph
}
