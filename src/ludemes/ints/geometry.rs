//! Facts about the board and its sites.

use super::Extent;
use crate::board::{Absolute, Area, Relation, Site, SiteType, Sites};
use crate::check::{choice, keywords, ludemes};
use crate::ir::{Headings, Int, Machine, Reads, Var};
use crate::ludemes::Lowerer;
use crate::optimise::tabulate;
use crate::source::{Code, Span};

keywords!(enum Onward "a direction" { SameDirection, OppositeDirection });
choice!(
    enum Course {
        Onward(Onward),
        Other(Headings),
    }
);

/// The type of site meant. Unlike `Lowerer::layer`, asking about geometry makes no room for pieces there.
fn site_type(cx: &Lowerer, on: Option<SiteType>) -> SiteType {
    on.unwrap_or(cx.setting().board.default_type)
}

fn sites_of(cx: &Lowerer, on: Option<SiteType>) -> &Sites {
    cx.setting().board.board.sites(site_type(cx, on))
}

/// A fixed fact about a site, from a table; -1 for a number that is no site of the board.
fn tabulated(cx: &Lowerer, on: Option<SiteType>, site: Int, fact: impl Fn(&Sites, Site) -> u32) -> Int {
    let sites = sites_of(cx, on);
    let table: Vec<i32> = (0..sites.count() as Site).map(|site| fact(sites, site) as i32).collect();
    cx.int(Reads::empty(), move |m| table.get(site.eval(m) as usize).copied().unwrap_or(-1))
}

/// How many neighbours the first site of an extent has.
fn count_neighbours(cx: &mut Lowerer, on: Option<SiteType>, extent: Option<Extent>, relation: Relation) -> Int {
    let region = Extent::or_last_move(extent, cx).region();
    let first = cx.int(Reads::empty(), move |m| region.eval(m).iter().next().unwrap_or(-1));
    let (kind, vertices) = (site_type(cx, on), sites_of(cx, Some(SiteType::Vertex)));
    tabulated(cx, on, first, |sites, site| match (kind, relation) {
        (SiteType::Edge, Relation::Diagonal) | (SiteType::Edge | SiteType::Vertex, Relation::OffDiagonal) => 0,
        // Ludii oddity: an edge is its own neighbour at each end.
        (SiteType::Edge, _) => {
            let ends = sites.incident(site, SiteType::Vertex);
            ends.iter().map(|&end| vertices.incident(end, SiteType::Edge).len() as u32).sum()
        }
        _ => sites.neighbours(site, relation).len() as u32,
    })
}

/// The heading of the move being made, or failing that of the last move.
fn onward_heading(m: &Machine, sites: &Sites, onward: Onward) -> Option<Absolute> {
    let end = |var, last| sites.checked(if m.vars[var] == -1 { last } else { m.vars[var] });
    let (from, to) = (end(Var::From, m.state.turn.last.from)?, end(Var::To, m.state.turn.last.to)?);
    let (from, to) = if onward == Onward::SameDirection { (from, to) } else { (to, from) };
    let leading = sites.sightlines(from, to);
    sites.directions(Relation::All).iter().copied().rfind(|&heading| leading.contains(heading))
}

#[cold]
fn off_the_board(m: &mut Machine, span: Span, site: i32) -> i32 {
    m.fail(span, format!("the board has no site {site}"));
    -1
}

ludemes!(
    /// The site with a label such as `"C4"`; -1 if there is none.
    #[ludeme("coord", example = "(coord \"B2\")")]
    fn labelled(cx: &mut Lowerer, on: Option<SiteType>, label: String) -> Int {
        Ok(Int::Const(sites_of(cx, on).find(&label).map_or(-1, |site| site as i32)))
    }

    /// The first site in a row and a column, both counted from 0; -1 if there is none.
    #[ludeme("coord", example = "(coord row:1 column:2)")]
    fn at_coordinates(cx: &mut Lowerer, on: Option<SiteType>, #[named] row: Int, #[named] column: Int) -> Int {
        let sites = sites_of(cx, on);
        let mut rows: Vec<Vec<i32>> = Vec::new();
        for site in (0..sites.count() as Site).rev() {
            let (row, column) = (sites.row(site) as usize, sites.column(site) as usize);
            rows.resize(rows.len().max(row + 1), Vec::new());
            let columns = &mut rows[row];
            columns.resize(columns.len().max(column + 1), -1);
            columns[column] = site as i32;
        }
        Ok(cx.int(Reads::empty(), move |m| {
            let (row, column) = (row.eval(m), column.eval(m));
            rows.get(row as usize).and_then(|columns| columns.get(column as usize)).copied().unwrap_or(-1)
        }))
    }

    /// The row of a site, from 0 at the bottom; -1 off the board.
    #[ludeme("row", example = "(row of:(last To))")]
    fn row(cx: &mut Lowerer, on: Option<SiteType>, #[named] of: Int) -> Int {
        Ok(tabulated(cx, on, of, Sites::row))
    }

    /// The column of a site, from 0 at the left; -1 off the board.
    #[ludeme("column", example = "(column of:(last To))")]
    fn column(cx: &mut Lowerer, on: Option<SiteType>, #[named] of: Int) -> Int {
        Ok(tabulated(cx, on, of, Sites::column))
    }

    /// The layer of a site, from 0 on the ground; -1 off the board.
    #[ludeme("layer", example = "(layer of:(last To))")]
    fn layer(cx: &mut Lowerer, #[named] of: Int, on: Option<SiteType>) -> Int {
        cx.require(crate::ir::Features::LAYERS);
        Ok(tabulated(cx, on, of, Sites::layer))
    }

    /// The colour of a site in a chequering of the board, unless a start rule set another; -1 off the board.
    #[ludeme("phase", example = "(phase of:(last To))")]
    fn phase(cx: &mut Lowerer, on: Option<SiteType>, #[named] of: Int) -> Int {
        let Some(phases) = cx.setting().site_phases else { return Ok(tabulated(cx, on, of, Sites::phase)) };
        let layer = cx.layer(on);
        Ok(cx.int(Reads::STATE, move |m| {
            let site = of.eval(m);
            if !layer.on_board(site) {
                return -1;
            }
            match m.state.register(phases.plus(layer.place(site).into())) {
                -1 => m.setting.sites(layer).phase(site as Site) as i32,
                set => set,
            }
        }))
    }

    /// The total of the costs that start rules gave some sites.
    #[ludeme("cost", example = "(cost at:(last To))")]
    fn cost(cx: &mut Lowerer, #[default("Cell")] on: SiteType, extent: Extent) -> Int {
        let layer = cx.layer(Some(on));
        Ok(extent.total(cx, Reads::STATE, move |m, site| {
            let costs = m.setting.costs.filter(|_| layer.on_board(site));
            costs.map_or(0, |costs| m.state.register(costs.plus(layer.place(site).into())))
        }))
    }

    /// The site at the centre of the board; the first, if several are as near.
    #[ludeme("centrePoint", example = "(centrePoint)")]
    fn centre_point(cx: &mut Lowerer, on: Option<SiteType>) -> Int {
        let centre = sites_of(cx, on).area(Area::Centre).first().map(|&site| Int::Const(site as i32));
        centre.ok_or_else(|| cx.error(Code::UnknownSite, "the board has no site of this type at its centre"))
    }

    /// The edge that joins two vertices; -1 if none does.
    #[ludeme("edge", example = "(edge 0 1)")]
    fn edge_between(cx: &mut Lowerer, a: Int, b: Int) -> Int {
        let span = cx.span();
        Ok(cx.int(Reads::empty(), move |m| {
            let (a, b, vertices) = (a.eval(m), b.eval(m), m.setting.board.board.sites(SiteType::Vertex));
            match [a, b].map(|end| vertices.checked(end).map(|end| vertices.incident(end, SiteType::Edge))) {
                [Some(at_a), Some(at_b)] => {
                    at_a.iter().find(|edge| a != b && at_b.contains(edge)).map_or(-1, |&edge| edge as i32)
                }
                [None, _] => off_the_board(m, span, a),
                [_, None] => off_the_board(m, span, b),
            }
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
        let (layer, span) = (cx.layer(on), cx.span());
        let own = if let Course::Onward(_) = course { Reads::FROM | Reads::TO | Reads::STATE } else { Reads::empty() };
        let is_of_ends =
            matches!((&site, &steps, &course), (Int::Var(Var::From | Var::To), Int::Const(_), Course::Onward(_)));
        let plain = cx.int(own, move |m| {
            let (site, steps, sites) = (site.eval(m), steps.eval(m), m.setting.sites(layer));
            let Some(origin) = sites.checked(site) else {
                return if site < 0 { -1 } else { off_the_board(m, span, site) };
            };
            let heading = match &course {
                Course::Onward(onward) => onward_heading(m, sites, *onward),
                Course::Other(headings) => headings.single().or_else(|| headings.at(m, layer, origin).first().copied()),
            };
            let reached = |heading| sites.radials(origin, heading).find_map(|radial| radial.get(steps as usize));
            heading.and_then(reached).map_or(site, |&site| site as i32)
        });
        Ok(if is_of_ends && cx.optimises() { tabulate::by_ends(layer, plain) } else { plain })
    }

    /// How many rows the board has.
    #[ludeme("count Rows", example = "(count Rows)")]
    fn count_rows(cx: &mut Lowerer, on: Option<SiteType>) -> Int {
        Ok(Int::Const(sites_of(cx, on).rows().len() as i32))
    }

    /// How many columns the board has.
    #[ludeme("count Columns", example = "(count Columns)")]
    fn count_columns(cx: &mut Lowerer, on: Option<SiteType>) -> Int {
        Ok(Int::Const(sites_of(cx, on).columns().len() as i32))
    }

    /// How many cells the board has.
    #[ludeme("count Cells", example = "(count Cells)")]
    fn count_cells(cx: &mut Lowerer, _on: Option<SiteType>) -> Int {
        Ok(Int::Const(sites_of(cx, Some(SiteType::Cell)).count() as i32))
    }

    /// How many vertices the board has.
    #[ludeme("count Vertices", example = "(count Vertices)")]
    fn count_vertices(cx: &mut Lowerer, _on: Option<SiteType>) -> Int {
        Ok(Int::Const(sites_of(cx, Some(SiteType::Vertex)).count() as i32))
    }

    /// How many edges the board has.
    #[ludeme("count Edges", example = "(count Edges)")]
    fn count_edges(cx: &mut Lowerer, _on: Option<SiteType>) -> Int {
        Ok(Int::Const(sites_of(cx, Some(SiteType::Edge)).count() as i32))
    }

    /// How many neighbours of this kind a site has, or the first site of a region; by default where the last move went.
    #[ludeme(
        "count Neighbours" | "count Adjacent" | "count Orthogonal" | "count Diagonal" | "count Off",
        example = "(count Orthogonal at:0)"
    )]
    fn count_related(cx: &mut Lowerer, on: Option<SiteType>, extent: Option<Extent>, _name: Option<String>) -> Int {
        let relation = match cx.head() {
            "count Adjacent" => Relation::Adjacent,
            "count Orthogonal" => Relation::Orthogonal,
            "count Diagonal" => Relation::Diagonal,
            "count Off" => Relation::OffDiagonal,
            _ => Relation::All,
        };
        Ok(count_neighbours(cx, on, extent, relation))
    }
);
