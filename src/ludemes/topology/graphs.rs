//! Graph theory on what a player holds: trees, paths, cycles and crossings.

use crate::ludemes::prelude::*;

choice!(enum Degree { Exactly("k": Int), Odd("odd": Cond), Even("even": Cond) });

fn vertex_count(cx: &Lowerer) -> i32 {
    geometry(cx, Some(SiteType::Vertex)).sites(cx).count() as i32
}

/// The two vertices of each of some edges.
fn ends_of(edges: Grid, held: &Set) -> List {
    held.image(|edge| edges.incident(edge, SiteType::Vertex))
}

/// The edges that hold a player's piece, or for everybody any piece.
fn held_edges(cx: &Lowerer, edges: Grid, owner: Int) -> Set {
    owner.bind(|owner| {
        let is_held = |edge: &Int| {
            owner
                .is(cx.setting().everybody())
                .choose(edges.what(edge).is_not(0), edges.who(edge).is(owner))
        };
        edges.board().filter(is_held)
    })
}

/// A test of the edges that hold one kind of piece, given the count of vertices and the ends of those edges. It is false
/// before the first move.
///
/// Ludii oddity: the player's number is taken as the kind, and `Neutral` as the kind that was played last.
fn of_edges(cx: &mut Lowerer, who: PlayerOrRole, test: impl FnOnce(i32, &List) -> Bool) -> Cond {
    let edges = grid(cx, Some(SiteType::Edge));
    let kind = who
        .number(cx)
        .bind(|kind| kind.is(0).pick(edges.what(last_to()).max(1), kind));
    last_to().at_least(0)
        & ends_of(edges, &edges.plane(Plane::Piece, kind)).bind(|ends| test(vertex_count(cx), ends))
}

fn has_shape(cx: &mut Lowerer, who: PlayerOrRole, shape: Kernel) -> Cond {
    of_edges(cx, who, |vertices, ends| {
        node!(Op::Kernel(shape), vertices, ends)
    })
}

ludemes!(
    /// Holds when a player's edges have no cycle.
    #[ludeme("is Tree", example = "(is Tree Mover)")]
    fn is_tree(cx: &mut Lowerer, who: PlayerOrRole) -> Cond {
        Ok(has_shape(cx, who, Kernel::IsForest))
    }

    /// Holds when a player's edges join all the vertices and have no cycle.
    #[ludeme("is SpanningTree", example = "(is SpanningTree Mover)")]
    fn is_spanning_tree(cx: &mut Lowerer, who: PlayerOrRole) -> Cond {
        Ok(has_shape(cx, who, Kernel::IsSpanningTree))
    }

    /// Holds when a player's edges are a spanning tree that, without its leaves, is a path.
    #[ludeme("is CaterpillarTree", example = "(is CaterpillarTree Mover)")]
    fn is_caterpillar(cx: &mut Lowerer, who: PlayerOrRole) -> Cond {
        Ok(has_shape(cx, who, Kernel::IsCaterpillar))
    }

    /// Holds when every vertex has the same number of a player's edges: any number, `k:`, an odd one or an even one.
    #[ludeme("is RegularGraph", example = "(is RegularGraph Mover k:2)")]
    fn is_regular(cx: &mut Lowerer, who: PlayerOrRole, wanted: Option<Degree>) -> Cond {
        Ok(of_edges(cx, who, |vertices, ends| {
            let degree = |vertex: &Int| ends.filter(|end| end.is(vertex)).len();
            degree(&0.into()).bind(|common| {
                List::upto(vertices).all(|vertex| degree(vertex).is(common))
                    & match wanted {
                        None => true.into(),
                        Some(Degree::Exactly(number)) => {
                            List::of([0.into(), common.clone()]).contains(number)
                        }
                        Some(Degree::Odd(asked)) => (common % 2).is(1) | !asked,
                        Some(Degree::Even(asked)) => (common % 2).is(0) | !asked,
                    }
            })
        }))
    }

    /// Holds when a player's edges have no cycle, and no branch at the vertex last played on has over half of its tree.
    #[ludeme("is TreeCentre", example = "(is TreeCentre Mover)")]
    fn is_tree_centre(cx: &mut Lowerer, who: PlayerOrRole) -> Cond {
        let edges = grid(cx, Some(SiteType::Edge));
        let ends = ends_of(edges, &held_edges(cx, edges, who.number(cx)));
        Ok(node!(
            Op::Kernel(Kernel::IsTreeCentre),
            vertex_count(cx),
            ends,
            last_to()
        ))
    }

    /// Holds when a site is on a path of a player's sites, or with `closed:True` on a cycle, whose length is in a range.
    #[ludeme(
        "is Path",
        example = "(is Path Edge Mover length:(exact 4) closed:True)"
    )]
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
        let (grid, adjacent) = (grid(cx, Some(on)), Int::from(Absolute::Adjacent));
        let held = who
            .number(cx)
            .bind(|owner| grid.board().filter(|site| grid.who(site).is(owner)));
        let test = |from: &Int, held: &Set, least: &Int, most: &Int| {
            let has_path = |nodes: i32, ends: List, edge: Int| -> Bool {
                node!(
                    Op::Kernel(Kernel::HasPath(on)),
                    nodes,
                    ends,
                    edge,
                    &closed,
                    least,
                    most
                )
            };
            if on == SiteType::Edge {
                return has_path(vertex_count(cx), ends_of(grid, held), held.index_of(from));
            }
            let joined = |site: &Int| grid.steps(site, &adjacent).intersect(held);
            let pairs = |site: &Int| {
                joined(site)
                    .filter(|other| other.above(site))
                    .image(|other| List::of([site.clone(), other.clone()]))
            };
            let through = joined(from).nth(0, -1).bind(|partner| {
                held.image(pairs).bind(|ends| {
                    let is_first = |edge: &Int| {
                        ends.nth(edge * 2, -1).is(from.min(partner))
                            & ends.nth(edge * 2 + 1, -1).is(from.max(partner))
                    };
                    has_path(
                        grid.size(),
                        ends.clone(),
                        List::upto(ends.len() / 2).filter(is_first).nth(0, -1),
                    )
                })
            });
            let alone = !&closed & (least.is(1) | most.is(1));
            (held.contains(from) & !joined(from).is_empty()).choose(through, alone)
        };
        Ok(from.bind(|from| {
            grid.on_board(from)
                & held.bind(|held| length.bind(|least, most| test(from, held, least, most)))
        }))
    }

    /// Holds when two edges cross.
    #[ludeme("is Crossing", example = "(is Crossing 0 (last To))")]
    fn is_crossing(cx: &mut Lowerer, first: Int, second: Int) -> Cond {
        Ok(grid(cx, Some(SiteType::Edge))
            .table::<List, 1>(Geometry::Crossing, [&first])
            .contains(second))
    }

    /// A player's edges that cross an edge.
    #[ludeme("sites Crossing", example = "(sites Crossing at:(last To) All)")]
    fn crossing(cx: &mut Lowerer, #[named] at: Int, #[default("All")] who: PlayerOrRole) -> Region {
        let edges = grid(cx, Some(SiteType::Edge));
        Ok(edges
            .table::<List, 1>(Geometry::Crossing, [&at])
            .to_set()
            .intersect(&held_edges(cx, edges, who.number(cx))))
    }
);
