//! Graphs made from other graphs.

use super::dimensions::{Dim, Size};
use super::drawing::{Coordinates, Drawing, numbers, point, points, segments};
use crate::board::reshape::{self, Additions, Pick, Removals};
use crate::board::{Crossings, Point, Polygon, Site, SiteType};
use crate::ludemes::Lowerer;
use crate::ludemes::declare::{Lowered, choice, ludemes};
use crate::ludemes::floats::Measure;

choice!(enum Edges { At("edges": Vec<Vec<Coordinates>>), Numbered("edges": Vec<Vec<Dim>>) });
choice!(enum NewCells { At("cells": Vec<Vec<Coordinates>>), Numbered("cells": Vec<Vec<Dim>>) });
choice!(enum OldCells { At("cells": Vec<Vec<Coordinates>>), Numbered("cells": Vec<Dim>) });
choice!(enum Vertices { At("vertices": Vec<Coordinates>), Numbered("vertices": Vec<Dim>) });

fn picked_edges(edges: Option<Edges>) -> Pick<[Point; 2], [Site; 2]> {
    match edges {
        None => Pick::default(),
        Some(Edges::At(list)) => Pick::At(segments(&list)),
        Some(Edges::Numbered(list)) => Pick::Numbered(
            list.iter()
                .filter_map(|ends| numbers(ends).try_into().ok())
                .collect(),
        ),
    }
}

fn outlines(cells: &[Vec<Coordinates>]) -> Vec<Vec<Point>> {
    cells
        .iter()
        .filter_map(|corners| corners.iter().map(point).collect())
        .collect()
}

fn joined(cx: &mut Lowerer, parts: Vec<Drawing>, connect: bool) -> Lowered<Drawing> {
    let join = if cx.head() == "merge" {
        reshape::merge
    } else {
        reshape::union
    };
    Drawing::of_all(cx, parts, move |graphs, _| join(graphs, connect))
}

ludemes!(
    /// Adds vertices, edges and cells. Edges and cells are given by the positions or the numbers of their vertices.
    #[ludeme("add", example = "(add (square 2) edges:{{0 4}})")]
    fn add(
        cx: &mut Lowerer,
        graph: Option<Drawing>,
        #[named] vertices: Option<Vec<Coordinates>>,
        edges: Option<Edges>,
        /// Arcs, each as its two ends and then its tangent at each.
        #[named]
        edges_curved: Option<Vec<Vec<Coordinates>>>,
        cells: Option<NewCells>,
        /// Joins each new vertex to those near it.
        #[named]
        #[default("False")]
        connect: bool,
    ) -> Drawing {
        let mut arcs = edges_curved.unwrap_or_default();
        arcs.retain(|arc| arc.len() == 4);
        let additions = Additions {
            vertices: points(&vertices.unwrap_or_default()),
            arcs: segments(&arcs),
            edges: picked_edges(edges),
            cells: match cells {
                None => Pick::default(),
                Some(NewCells::At(list)) => Pick::At(outlines(&list)),
                Some(NewCells::Numbered(list)) => {
                    Pick::Numbered(list.iter().map(|corners| numbers(corners)).collect())
                }
            },
            connect,
        };
        Drawing::of_all(cx, Vec::from_iter(graph), move |mut graphs, _| {
            reshape::add(graphs.pop().unwrap_or_default(), &additions)
        })
    }

    /// Removes cells, edges and vertices. Each is given by position or by number.
    #[ludeme("remove", example = "(remove (square 3) cells:{4})")]
    fn remove(
        cx: &mut Lowerer,
        graph: Drawing,
        cells: Option<OldCells>,
        edges: Option<Edges>,
        vertices: Option<Vertices>,
        /// Also removes the edges that a removed cell leaves without any.
        #[named]
        #[default("True")]
        trim_edges: bool,
    ) -> Drawing {
        let removals = Removals {
            cells: match cells {
                None => Pick::default(),
                Some(OldCells::At(list)) => Pick::At(outlines(&list)),
                Some(OldCells::Numbered(list)) => Pick::Numbered(numbers(&list)),
            },
            edges: picked_edges(edges),
            vertices: match vertices {
                None => Pick::default(),
                Some(Vertices::At(list)) => Pick::At(points(&list)),
                Some(Vertices::Numbered(list)) => Pick::Numbered(numbers(&list)),
            },
            trim_edges,
        };
        graph.then(cx, move |graph| Ok(reshape::remove(graph, &removals)))
    }

    /// Removes the vertices inside a polygon, with their edges and cells.
    #[ludeme(
        "remove",
        example = "(remove (square 4) (poly {{1.5 1.5} {1.5 2.5} {2.5 2.5} {2.5 1.5}}))"
    )]
    fn remove_within(
        cx: &mut Lowerer,
        graph: Drawing,
        polygon: Polygon,
        #[named] _trim_edges: Option<bool>,
    ) -> Drawing {
        graph.then(cx, move |graph| reshape::remove_within(graph, &polygon))
    }

    /// Removes the cells whose middles are inside a polygon.
    #[ludeme("hole", example = "(hole (square 4) (poly {{1 1} {1 3} {3 3} {3 1}}))")]
    fn hole(cx: &mut Lowerer, graph: Drawing, polygon: Polygon) -> Drawing {
        graph.then(cx, move |graph| reshape::hole(graph, &polygon))
    }

    /// The part of a graph outside a polygon.
    #[ludeme("clip", example = "(clip (square 4) (poly {{0 0} {0 1} {1 1} {1 0}}))")]
    fn clip(cx: &mut Lowerer, graph: Drawing, polygon: Polygon) -> Drawing {
        graph.then(cx, move |graph| reshape::clip(&graph, &polygon))
    }

    /// The part of a graph inside a polygon.
    #[ludeme("keep", example = "(keep (square 4) (poly {{0 0} {0 4} {4 0}}))")]
    fn keep(cx: &mut Lowerer, graph: Drawing, polygon: Polygon) -> Drawing {
        graph.then(cx, move |graph| reshape::keep(&graph, &polygon))
    }

    /// Removes loose edges and lone vertices.
    #[ludeme("trim", example = "(trim (dual (hex 3)))")]
    fn trim(cx: &mut Lowerer, graph: Drawing) -> Drawing {
        graph.then(cx, |graph| Ok(reshape::trim(graph)))
    }

    /// Two graphs as one. `merge` fuses the vertices that coincide, and `union` keeps them apart.
    #[ludeme("merge" | "union", example = "(merge (square 3) (shift 3 0 (square 2)))")]
    fn join_two(
        cx: &mut Lowerer,
        first: Drawing,
        second: Drawing,
        #[named]
        #[default("False")]
        connect: bool,
    ) -> Drawing {
        joined(cx, vec![first, second], connect)
    }

    /// A list of graphs as one. `connect:True` also joins the vertices that lie about an edge's length apart.
    #[ludeme("merge" | "union", example = "(union {(square 2) (shift 3 0 (square 2))} connect:True)")]
    fn join_list(
        cx: &mut Lowerer,
        graphs: Vec<Drawing>,
        #[named]
        #[default("False")]
        connect: bool,
    ) -> Drawing {
        joined(cx, graphs, connect)
    }

    /// What two graphs have in common.
    #[ludeme("intersect", example = "(intersect (square 4) (shift 1 1 (square 4)))")]
    fn intersect_two(cx: &mut Lowerer, first: Drawing, second: Drawing) -> Drawing {
        intersect_list(cx, vec![first, second])
    }

    /// What all the graphs of a list have in common.
    #[ludeme(
        "intersect",
        example = "(intersect {(square 4) (shift 1 1 (square 4))})"
    )]
    fn intersect_list(cx: &mut Lowerer, graphs: Vec<Drawing>) -> Drawing {
        Drawing::of_all(cx, graphs, |graphs, _| reshape::intersect(graphs))
    }

    /// Copies of a graph one above another.
    #[ludeme("layers", example = "(layers 3 (square 3))")]
    fn layers(cx: &mut Lowerer, count: Size, graph: Drawing) -> Drawing {
        graph.then(cx, move |graph| reshape::layers(count.0, &graph))
    }

    /// A vertex for each cell, joined where the cells share an edge.
    #[ludeme("dual", example = "(dual (hex 4))")]
    fn dual(cx: &mut Lowerer, graph: Drawing) -> Drawing {
        graph.then(cx, reshape::dual)
    }

    /// Cuts each cell with at least `min:` sides into triangles round its middle.
    #[ludeme("subdivide", example = "(subdivide (tiling T3464 2) min:6)")]
    fn subdivide(
        cx: &mut Lowerer,
        graph: Drawing,
        #[named]
        #[default("1")]
        min: Dim,
    ) -> Drawing {
        Drawing::of_all(cx, vec![graph], move |mut graphs, on| {
            reshape::subdivide(graphs.remove(0), min.0, on)
        })
    }

    /// Joins every pair of vertices, or every pair within each cell.
    #[ludeme("complete", example = "(complete (regular 6))")]
    fn complete(
        cx: &mut Lowerer,
        graph: Drawing,
        #[named]
        #[default("False")]
        each_cell: bool,
    ) -> Drawing {
        graph.then(cx, move |graph| reshape::complete(graph, each_cell))
    }

    /// Puts a vertex wherever edges cross.
    #[ludeme("splitCrossings", example = "(splitCrossings (regular Star 5))")]
    fn split_crossings(cx: &mut Lowerer, graph: Drawing) -> Drawing {
        graph.then(cx, reshape::split_crossings)
    }

    /// Finds the cells afresh from the edges.
    #[ludeme("makeFaces", example = "(makeFaces (wedge 3))")]
    fn make_faces(cx: &mut Lowerer, graph: Drawing) -> Drawing {
        graph.then(cx, |mut graph| {
            graph.trace_faces(Crossings::Refused);
            Ok(graph)
        })
    }

    /// Numbers the sites of the given types, or of all, row by row from the bottom left.
    #[ludeme("renumber", example = "(renumber (rotate 90 (square 3)))")]
    fn renumber(
        cx: &mut Lowerer,
        first: Option<SiteType>,
        second: Option<SiteType>,
        third: Option<SiteType>,
        graph: Drawing,
    ) -> Drawing {
        let types: Vec<SiteType> = [first, second, third].into_iter().flatten().collect();
        graph.then(cx, move |mut graph| {
            graph.renumber(if types.is_empty() {
                &SiteType::VALUES
            } else {
                &types
            });
            Ok(graph)
        })
    }

    /// The graph unchanged: coordinates are always worked out from the finished board.
    #[ludeme("recoordinate", example = "(recoordinate (square 3))")]
    fn recoordinate(
        _: &mut Lowerer,
        _first: Option<SiteType>,
        _second: Option<SiteType>,
        _third: Option<SiteType>,
        graph: Drawing,
    ) -> Drawing {
        Ok(graph)
    }

    /// Moves a graph.
    #[ludeme("shift", example = "(shift 0 2.5 (square 2))")]
    fn shift(
        cx: &mut Lowerer,
        x: Measure,
        y: Measure,
        #[default("0")] z: Measure,
        graph: Drawing,
    ) -> Drawing {
        graph.then(cx, move |graph| {
            reshape::shift(
                graph,
                Point {
                    x: x.0,
                    y: y.0,
                    z: z.0,
                },
            )
        })
    }

    /// Stretches a graph from the origin; with one factor, equally across and up.
    #[ludeme("scale", example = "(scale 2 1 (square 3))")]
    fn scale(
        cx: &mut Lowerer,
        x: Measure,
        y: Option<Measure>,
        #[default("1")] z: Measure,
        graph: Drawing,
    ) -> Drawing {
        graph.then(cx, move |graph| {
            reshape::scale(
                graph,
                Point {
                    x: x.0,
                    y: y.unwrap_or(x).0,
                    z: z.0,
                },
            )
        })
    }

    /// Turns a graph anticlockwise about its middle.
    #[ludeme("rotate", example = "(rotate 45 (square 3))")]
    fn rotate(cx: &mut Lowerer, degrees: Measure, graph: Drawing) -> Drawing {
        graph.then(cx, move |graph| reshape::rotate(graph, degrees.0))
    }

    /// Slants a graph to the right, by so much for each unit of height.
    #[ludeme("skew", example = "(skew 0.5 (square 3))")]
    fn skew(cx: &mut Lowerer, amount: f64, graph: Drawing) -> Drawing {
        graph.then(cx, move |graph| reshape::skew(graph, amount))
    }
);
