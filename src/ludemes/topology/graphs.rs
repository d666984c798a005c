//! Graph theory on what a player holds: trees, paths, cycles and crossings.
//!
//! These build a petgraph each time that they are asked, so they are plain rather than fast.

use petgraph::algo::{bridges, connected_components, dijkstra, is_cyclic_undirected};
use petgraph::graph::{EdgeIndex, NodeIndex, UnGraph};
use petgraph::visit::{Dfs, EdgeFiltered, EdgeRef, Walker};

use crate::board::{Relation, Site, SiteType};
use crate::check::{choice, ludemes};
use crate::ir::{Cond, Int, Machine, Range, Reads, Region};
use crate::ludemes::{Lowerer, PlayerOrRole};
use crate::state::{Layer, Slot};

/// Some edges of the board, each with its number, on all of its vertices; or some sites, joined where they touch.
type Held = UnGraph<(), Site>;

choice!(enum Degree { Exactly("k": Int), Odd("odd": Cond), Even("even": Cond) });

fn held(m: &Machine, layer: Layer, wanted: impl Fn(Slot) -> bool) -> Held {
    let (board, sites) = (&m.setting.board.board, m.setting.sites(layer));
    let is_held = |&site: &Site| wanted(m.top(layer, site as i32));
    let mut graph = Held::default();
    let nodes = if layer.on == SiteType::Edge { board.sites(SiteType::Vertex) } else { sites };
    (0..nodes.count()).for_each(|_| _ = graph.add_node(()));
    for site in (0..sites.count() as Site).filter(is_held) {
        if layer.on == SiteType::Edge {
            let [a, b] = board.graph().ends(site);
            graph.add_edge(a.into(), b.into(), site);
        } else {
            let later = sites.neighbours(site, Relation::Adjacent).iter().copied().filter(|&other| other > site);
            later.filter(is_held).for_each(|other| _ = graph.add_edge(site.into(), other.into(), site));
        }
    }
    graph
}

/// Whether a piece is a player's, or for everybody whether there is one.
fn belongs(m: &Machine, slot: Slot, owner: i32) -> bool {
    if owner == m.setting.everybody() { slot.what != 0 } else { i32::from(slot.who) == owner }
}

/// A test of the edges that hold one kind of piece. It is false before the first move.
///
/// Ludii oddity: the player's number is taken as the kind, and `Neutral` as the kind that was played last.
fn of_edges(
    cx: &mut Lowerer,
    who: PlayerOrRole,
    test: impl Fn(&mut Machine, &Held) -> bool + Send + Sync + 'static,
) -> Cond {
    let (layer, who, span) = (cx.layer(Some(SiteType::Edge)), who.number(cx), cx.span());
    cx.cond(Reads::SITES | Reads::STATE, move |m| {
        let last = m.state.turn.last.to;
        let kind = Some(who.eval(m)).filter(|&kind| kind != 0).unwrap_or(m.top(layer, last).what.max(1).into());
        last >= 0
            && m.spend(layer.count() as i64, span)
            && test(m, &held(m, layer, |slot| i32::from(slot.what) == kind))
    })
}

fn spans(graph: &Held) -> bool {
    graph.edge_count() + 1 == graph.node_count() && connected_components(graph) == 1
}

fn degree(graph: &Held, node: NodeIndex) -> usize {
    graph.neighbors(node).count()
}

/// The nodes that can be reached without using the edges in `cut`.
fn reach(graph: &Held, from: NodeIndex, cut: &[EdgeIndex]) -> Vec<NodeIndex> {
    let rest = EdgeFiltered::from_fn(graph, |edge| !cut.contains(&edge.id()));
    Dfs::new(&rest, from).iter(&rest).collect()
}

/// Whether the part of the graph round `edge` is a path, or if `closed` a cycle, of a length from `least` to `most`.
/// Paths of edges are measured in edges, and others in sites. As in Ludii, only equal bounds have a lower limit.
fn has_path(graph: &Held, on: SiteType, edge: EdgeIndex, closed: bool, (least, most): (i32, i32)) -> bool {
    let fits = |length: usize| if least == most { length as i32 == least } else { length as i32 <= most };
    let Some((start, end)) = graph.edge_endpoints(edge) else { return false };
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
    let inner =
        graph.edge_references().filter(|other| part.contains(&other.source()) && part.contains(&other.target()));
    if on != SiteType::Edge || inner.count() == part.len() {
        return fits(part.len());
    }
    let others = EdgeFiltered::from_fn(graph, |other| other.id() != edge);
    dijkstra(&others, start, Some(end), |_| 1).get(&end).is_some_and(|&way_round| way_round < most)
}

ludemes!(
    /// Holds when a player's edges have no cycle.
    #[ludeme("is Tree", example = "(is Tree Mover)")]
    fn is_tree(cx: &mut Lowerer, who: PlayerOrRole) -> Cond {
        Ok(of_edges(cx, who, |_, graph| !is_cyclic_undirected(graph)))
    }

    /// Holds when a player's edges join all the vertices and have no cycle.
    #[ludeme("is SpanningTree", example = "(is SpanningTree Mover)")]
    fn is_spanning_tree(cx: &mut Lowerer, who: PlayerOrRole) -> Cond {
        Ok(of_edges(cx, who, |_, graph| spans(graph)))
    }

    /// Holds when a player's edges are a spanning tree that, without its leaves, is a path.
    #[ludeme("is CaterpillarTree", example = "(is CaterpillarTree Mover)")]
    fn is_caterpillar(cx: &mut Lowerer, who: PlayerOrRole) -> Cond {
        Ok(of_edges(cx, who, |_, graph| {
            let branches = |node| graph.neighbors(node).filter(|&next| degree(graph, next) > 1).count();
            spans(graph) && graph.node_indices().all(|node| branches(node) <= 2)
        }))
    }

    /// Holds when every vertex has the same number of a player's edges: any number, `k:`, an odd one or an even one.
    #[ludeme("is RegularGraph", example = "(is RegularGraph Mover k:2)")]
    fn is_regular(cx: &mut Lowerer, who: PlayerOrRole, wanted: Option<Degree>) -> Cond {
        Ok(of_edges(cx, who, move |m, graph| {
            let common = graph.node_indices().next().map_or(0, |first| degree(graph, first));
            graph.node_indices().all(|node| degree(graph, node) == common)
                && match &wanted {
                    None => true,
                    Some(Degree::Exactly(number)) => [0, common as i32].contains(&number.eval(m)),
                    Some(Degree::Odd(asked)) => common % 2 == 1 || !asked.eval(m),
                    Some(Degree::Even(asked)) => common % 2 == 0 || !asked.eval(m),
                }
        }))
    }

    /// Holds when a player's edges have no cycle, and no branch at the vertex last played on has over half of its tree.
    #[ludeme("is TreeCentre", example = "(is TreeCentre Mover)")]
    fn is_tree_centre(cx: &mut Lowerer, who: PlayerOrRole) -> Cond {
        let (layer, who, span) = (cx.layer(Some(SiteType::Edge)), who.number(cx), cx.span());
        Ok(cx.cond(Reads::SITES | Reads::STATE, move |m| {
            let (owner, centre) = (who.eval(m), NodeIndex::from(m.state.turn.last.to as Site));
            let graph = held(m, layer, |slot| belongs(m, slot, owner));
            if !m.spend(layer.count() as i64, span) || degree(&graph, centre) == 0 || is_cyclic_undirected(&graph) {
                return false;
            }
            let size = reach(&graph, centre, &[]).len();
            graph.edges(centre).all(|edge| 2 * reach(&graph, edge.target(), &[edge.id()]).len() <= size)
        }))
    }

    /// Holds when a site is on a path of a player's sites, or with `closed:True` on a cycle, whose length is in a range.
    #[ludeme("is Path", example = "(is Path Edge Mover length:(exact 4) closed:True)")]
    fn is_path(
        cx: &mut Lowerer,
        on: SiteType,
        #[named]
        #[default("(last To)")]
        from: Int,
        who: PlayerOrRole,
        #[named] length: Range,
        #[named]
        #[default("False")]
        closed: Cond,
    ) -> Cond {
        let (layer, who, span) = (cx.layer(Some(on)), who.number(cx), cx.span());
        Ok(cx.cond(Reads::SITES, move |m| {
            let (from, owner, bounds, closed) = (from.eval(m), who.eval(m), length.eval(m), closed.eval(m));
            if !layer.on_board(from) || !m.spend(layer.count() as i64, span) {
                return false;
            }
            let graph = held(m, layer, |slot| i32::from(slot.who) == owner);
            let edge = match on {
                SiteType::Edge => graph.edge_indices().find(|&edge| graph[edge] == from as Site),
                _ => {
                    let mut beside = m.setting.sites(layer).neighbours(from as Site, Relation::Adjacent).iter();
                    beside.find_map(|&other| graph.find_edge((from as Site).into(), other.into()))
                }
            };
            match edge {
                Some(edge) => has_path(&graph, on, edge, closed, bounds),
                None => !closed && on != SiteType::Edge && (bounds.0 == 1 || bounds.1 == 1),
            }
        }))
    }

    /// Holds when two edges cross.
    #[ludeme("is Crossing", example = "(is Crossing 0 (last To))")]
    fn is_crossing(cx: &mut Lowerer, first: Int, second: Int) -> Cond {
        let layer = cx.layer(Some(SiteType::Edge));
        Ok(cx.cond(Reads::empty(), move |m| {
            let edges = m.setting.sites(layer);
            let pair = edges.checked(first.eval(m)).zip(edges.checked(second.eval(m)));
            pair.is_some_and(|(first, second)| m.setting.board.board.graph().edges_cross(first, second))
        }))
    }

    /// A player's edges that cross an edge.
    #[ludeme("sites Crossing", example = "(sites Crossing at:(last To) All)")]
    fn crossing(cx: &mut Lowerer, #[named] at: Int, #[default("All")] who: PlayerOrRole) -> Region {
        let (layer, who) = (cx.layer(Some(SiteType::Edge)), who.number(cx));
        Ok(cx.region(Reads::SITES, move |m| {
            let (edge, owner) = (m.setting.sites(layer).checked(at.eval(m)), who.eval(m));
            let crosses =
                |other: i32| edge.is_some_and(|edge| m.setting.board.board.graph().edges_cross(edge, other as Site));
            (0..layer.count() as i32)
                .filter(|&other| belongs(m, m.top(layer, other), owner) && crosses(other))
                .collect()
        }))
    }
);
