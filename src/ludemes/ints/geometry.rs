//! Facts about the board and its sites.

use crate::board::{Area, Site, Sites};
use crate::ludemes::prelude::*;

keywords!(enum Onward "a direction" { SameDirection, OppositeDirection });
choice!(
    enum Course {
        Onward(Onward),
        Other(Headings),
    }
);

fn count_of(cx: &Lowerer, on: SiteType) -> Int {
    (geometry(cx, Some(on)).sites(cx).count() as i32).into()
}

/// The heading of the move being made, or failing that of the last move; -1 if it has none.
fn onward_heading(grid: Grid, onward: Onward) -> Int {
    let end = |var: Var<Int>, last: Int| var.get().is(-1).pick(last, var);
    let (from, to) = (end(FROM, last_from()), end(TO, last_to()));
    let ends = if onward == Onward::SameDirection {
        [&from, &to]
    } else {
        [&to, &from]
    };
    grid.table::<List, 2>(Geometry::WaysBetween, ends).last(-1)
}

/// `body`, or a fault if the number is no site of the board.
fn on_the_board(cx: &Lowerer, grid: Grid, site: &Int, body: Int) -> Int {
    let is_site = site.within(0, grid.sites(cx).count() as i32 - 1);
    is_site.choose(body, Int::fail("the board has no site {}", [site.clone()]))
}

ludemes!(
    /// The site with a label such as `"C4"`; -1 if there is none.
    #[ludeme("coord", example = "(coord \"B2\")")]
    fn labelled(cx: &mut Lowerer, on: Option<SiteType>, label: String) -> Int {
        Ok(geometry(cx, on)
            .sites(cx)
            .find(&label)
            .map_or(-1, |site| site as i32)
            .into())
    }

    /// The first site in a row and a column, both counted from 0; -1 if there is none.
    #[ludeme("coord", example = "(coord row:1 column:2)")]
    fn at_coordinates(
        cx: &mut Lowerer,
        on: Option<SiteType>,
        #[named] row: Int,
        #[named] column: Int,
    ) -> Int {
        let sites = geometry(cx, on).sites(cx);
        let mut rows = vec![vec![-1; sites.columns().len()]; sites.rows().len()];
        for site in (0..sites.count() as Site).rev() {
            rows[sites.row(site) as usize][sites.column(site) as usize] = site as i32;
        }
        Ok(List::row(&row, rows).nth(column, -1))
    }

    /// The row of a site, from 0 at the bottom; -1 off the board.
    #[ludeme("row", example = "(row of:(last To))")]
    fn row(cx: &mut Lowerer, on: Option<SiteType>, #[named] of: Int) -> Int {
        Ok(geometry(cx, on).fact(cx, &of, "row", Sites::row))
    }

    /// The column of a site, from 0 at the left; -1 off the board.
    #[ludeme("column", example = "(column of:(last To))")]
    fn column(cx: &mut Lowerer, on: Option<SiteType>, #[named] of: Int) -> Int {
        Ok(geometry(cx, on).fact(cx, &of, "column", Sites::column))
    }

    /// The layer of a site, from 0 on the ground; -1 off the board.
    #[ludeme("layer", example = "(layer of:(last To))")]
    fn layer(cx: &mut Lowerer, #[named] of: Int, on: Option<SiteType>) -> Int {
        cx.require(Features::LAYERS);
        Ok(geometry(cx, on).fact(cx, &of, "layer", Sites::layer))
    }

    /// The colour of a site in a chequering of the board, unless a start rule set another; -1 off the board.
    #[ludeme("phase", example = "(phase of:(last To))")]
    fn phase(cx: &mut Lowerer, on: Option<SiteType>, #[named] of: Int) -> Int {
        let Some(phases) = cx.setting().site_phases else {
            return Ok(geometry(cx, on).fact(cx, &of, "phase", Sites::phase));
        };
        let grid = grid(cx, on);
        Ok(of.bind(|site| {
            let set = grid
                .on_board(site)
                .pick(register_after(phases, grid.place(cx, site)), -1);
            set.bind(|set| {
                set.is(-1)
                    .pick(grid.fact(cx, site, "phase", Sites::phase), set)
            })
        }))
    }

    /// The total of the costs that start rules gave some sites.
    #[ludeme("cost", example = "(cost at:(last To))")]
    fn cost(cx: &mut Lowerer, #[default("Cell")] on: SiteType, extent: Extent) -> Int {
        let grid = grid(cx, Some(on));
        let Some(costs) = cx.setting().costs else {
            return Ok(0.into());
        };
        Ok(extent.total(|site| {
            grid.on_board(site)
                .pick(register_after(costs, grid.place(cx, site)), 0)
        }))
    }

    /// The site at the centre of the board; the first, if several are as near.
    #[ludeme("centrePoint", example = "(centrePoint)")]
    fn centre_point(cx: &mut Lowerer, on: Option<SiteType>) -> Int {
        let centre = geometry(cx, on)
            .sites(cx)
            .area(Area::Centre)
            .first()
            .map(|&site| Int::from(site as i32));
        centre.ok_or_else(|| {
            cx.error(
                Code::UnknownSite,
                "the board has no site of this type at its centre",
            )
        })
    }

    /// The edge that joins two vertices; -1 if none does.
    #[ludeme("edge", example = "(edge 0 1)")]
    fn edge_between(cx: &mut Lowerer, a: Int, b: Int) -> Int {
        let vertices = geometry(cx, Some(SiteType::Vertex));
        Ok(a.bind(|a| {
            b.bind(|b| {
                let shared = vertices
                    .incident(a, SiteType::Edge)
                    .intersect(&vertices.incident(b, SiteType::Edge));
                on_the_board(
                    cx,
                    vertices,
                    a,
                    on_the_board(cx, vertices, b, a.is(b).pick(-1, shared.nth(0, -1))),
                )
            })
        }))
    }

    /// The site some steps away in a direction, or the site itself if the board ends sooner.
    #[ludeme("ahead", example = "(ahead (last To) steps:2 N)")]
    fn ahead(
        cx: &mut Lowerer,
        on: Option<SiteType>,
        site: Int,
        #[named]
        #[default("1")]
        steps: Int,
        #[default("Forward")] course: Course,
    ) -> Int {
        let grid = grid(cx, on);
        Ok(site.bind(|site| {
            let heading = match &course {
                Course::Onward(onward) => onward_heading(grid, *onward),
                Course::Other(headings) => headings.at(cx, grid, site).nth(0, -1),
            };
            let reached = steps.bind(|steps| {
                heading.bind(|heading| grid.at_distance(site, heading, steps).nth(0, site))
            });
            site.below(0)
                .pick(-1, on_the_board(cx, grid, site, reached))
        }))
    }

    /// How many rows the board has.
    #[ludeme("count Rows", example = "(count Rows)")]
    fn count_rows(cx: &mut Lowerer, on: Option<SiteType>) -> Int {
        Ok((geometry(cx, on).sites(cx).rows().len() as i32).into())
    }

    /// How many columns the board has.
    #[ludeme("count Columns", example = "(count Columns)")]
    fn count_columns(cx: &mut Lowerer, on: Option<SiteType>) -> Int {
        Ok((geometry(cx, on).sites(cx).columns().len() as i32).into())
    }

    /// How many cells the board has.
    #[ludeme("count Cells", example = "(count Cells)")]
    fn count_cells(cx: &mut Lowerer, _on: Option<SiteType>) -> Int {
        Ok(count_of(cx, SiteType::Cell))
    }

    /// How many vertices the board has.
    #[ludeme("count Vertices", example = "(count Vertices)")]
    fn count_vertices(cx: &mut Lowerer, _on: Option<SiteType>) -> Int {
        Ok(count_of(cx, SiteType::Vertex))
    }

    /// How many edges the board has.
    #[ludeme("count Edges", example = "(count Edges)")]
    fn count_edges(cx: &mut Lowerer, _on: Option<SiteType>) -> Int {
        Ok(count_of(cx, SiteType::Edge))
    }

    /// How many neighbours of this kind a site has, or the first site of a region; by default where the last move went.
    #[ludeme(
        "count Neighbours" | "count Adjacent" | "count Orthogonal" | "count Diagonal" | "count Off",
        example = "(count Orthogonal at:0)"
    )]
    fn count_related(
        cx: &mut Lowerer,
        on: Option<SiteType>,
        extent: Option<Extent>,
        _name: Option<String>,
    ) -> Int {
        let relation = match cx.head() {
            "count Adjacent" => Relation::Adjacent,
            "count Orthogonal" => Relation::Orthogonal,
            "count Diagonal" => Relation::Diagonal,
            "count Off" => Relation::OffDiagonal,
            _ => Relation::All,
        };
        let grid = geometry(cx, on);
        let vertices = geometry(cx, Some(SiteType::Vertex)).sites(cx);
        let first = Extent::or_last_move(extent).region().nth(0, -1);
        Ok(grid.fact(cx, &first, "neighbours", |sites, site| {
            match (grid.on, relation) {
                (SiteType::Edge, Relation::Diagonal)
                | (SiteType::Edge | SiteType::Vertex, Relation::OffDiagonal) => 0,
                // Ludii oddity: an edge is its own neighbour at each end.
                (SiteType::Edge, _) => {
                    let ends = sites.incident(site, SiteType::Vertex);
                    ends.iter()
                        .map(|&end| vertices.incident(end, SiteType::Edge).len() as u32)
                        .sum()
                }
                _ => sites.neighbours(site, relation).len() as u32,
            }
        }))
    }
);
