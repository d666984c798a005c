//! Trees, paths and cycles, in a graph that is given as a list of edges.

use gdc_board::SiteType;
use gdc_ir::Kernel;
use petgraph::algo::{bridges, connected_components, dijkstra, is_cyclic_undirected};
use petgraph::graph::{EdgeIndex, NodeIndex, UnGraph};
use petgraph::visit::{Dfs, EdgeFiltered, EdgeRef, Walker};

use crate::Value;

type Graph = UnGraph<(), ()>;

pub(super) fn holds(kernel: &Kernel, args: &[Value]) -> bool {
    let (int, mut graph) = (|index: usize| args[index].int(), Graph::default());
    (0..int(0)).for_each(|_| _ = graph.add_node(()));
    for ends in args[1].numbers().chunks_exact(2) {
        // An edge to a node that the graph lacks is left out.
        _ = graph.try_add_edge((ends[0] as u32).into(), (ends[1] as u32).into(), ());
    }
    match *kernel {
        Kernel::IsForest => !is_cyclic_undirected(&graph),
        Kernel::IsSpanningTree => spans(&graph),
        Kernel::IsCaterpillar => {
            let branches = |node| {
                graph
                    .neighbors(node)
                    .filter(|&next| degree(&graph, next) > 1)
                    .count()
            };
            spans(&graph) && graph.node_indices().all(|node| branches(node) <= 2)
        }
        Kernel::IsTreeCentre => is_tree_centre(&graph, (int(2) as u32).into()),
        Kernel::HasPath(on) => has_path(
            &graph,
            on,
            (int(2) as u32).into(),
            args[3].bool(),
            (int(4), int(5)),
        ),
        ref kernel => unreachable!("{kernel:?} is not about graphs"),
    }
}

fn is_tree_centre(graph: &Graph, centre: NodeIndex) -> bool {
    if degree(graph, centre) == 0 || is_cyclic_undirected(graph) {
        return false;
    }
    let size = reach(graph, centre, &[]).len();
    graph
        .edges(centre)
        .all(|edge| 2 * reach(graph, edge.target(), &[edge.id()]).len() <= size)
}

fn spans(graph: &Graph) -> bool {
    graph.edge_count() + 1 == graph.node_count() && connected_components(graph) == 1
}

fn degree(graph: &Graph, node: NodeIndex) -> usize {
    graph.neighbors(node).count()
}

/// The nodes that can be reached without using the edges in `cut`.
fn reach(graph: &Graph, from: NodeIndex, cut: &[EdgeIndex]) -> Vec<NodeIndex> {
    let rest = EdgeFiltered::from_fn(graph, |edge| !cut.contains(&edge.id()));
    Dfs::new(&rest, from).iter(&rest).collect()
}

/// Whether the part of the graph round `edge` is a path, or if `closed` a cycle, of a length from `least` to `most`.
/// Paths of edges are measured in edges, and others in sites. As in Ludii, only equal bounds have a lower limit.
fn has_path(
    graph: &Graph,
    on: SiteType,
    edge: EdgeIndex,
    closed: bool,
    (least, most): (i32, i32),
) -> bool {
    let fits = |length: usize| {
        if least == most {
            length as i32 == least
        } else {
            length as i32 <= most
        }
    };
    let Some((start, end)) = graph.edge_endpoints(edge) else {
        return false;
    };
    let cut: Vec<EdgeIndex> = bridges(graph).map(|bridge| bridge.id()).collect();
    if cut.contains(&edge) == closed {
        return false;
    }
    let part = reach(graph, start, if closed { &cut } else { &[] });
    if !closed {
        let unbranched = part.iter().all(|&node| degree(graph, node) <= 2);
        // Ludii oddity: any path of cells will do, and so will any of vertices when the bounds differ.
        return match on {
            SiteType::Edge => unbranched && fits(part.len() - 1),
            SiteType::Vertex => least < most || (unbranched && fits(part.len())),
            SiteType::Cell => most > 0,
        };
    }
    let inner = graph
        .edge_references()
        .filter(|other| part.contains(&other.source()) && part.contains(&other.target()));
    if on != SiteType::Edge || inner.count() == part.len() {
        return fits(part.len());
    }
    let others = EdgeFiltered::from_fn(graph, |other| other.id() != edge);
    dijkstra(&others, start, Some(end), |_| 1)
        .get(&end)
        .is_some_and(|&way_round| way_round < most)
}
