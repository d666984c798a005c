//! Regions that follow from the board's shape, or are written out.

use crate::board::{Area, Compass, Sites};
use crate::ludemes::prelude::*;

/// The sites of the area that the ludeme being lowered names.
fn named_area(cx: &mut Lowerer, on: Option<SiteType>) -> Region {
    let area = match cx.head().trim_start_matches("sites ") {
        "Top" => Area::Top,
        "Bottom" => Area::Bottom,
        "Left" => Area::Left,
        "Right" => Area::Right,
        "Inner" => Area::Inner,
        "Corners" => Area::Corners,
        "ConvexCorners" => Area::ConvexCorners,
        "ConcaveCorners" => Area::ConcaveCorners,
        "Centre" => Area::Centre,
        "Major" => Area::Major,
        "Minor" => Area::Minor,
        "Axial" => Area::Axial,
        "Horizontal" => Area::Horizontal,
        "Vertical" => Area::Vertical,
        "Angled" => Area::Angled,
        "Slash" => Area::Slash,
        "Slosh" => Area::Slosh,
        _ => Area::Perimeter,
    };
    grid(cx, on).area(cx, area)
}

/// Ludii oddity: a label that the board lacks is left out.
pub(super) fn labelled(sites: &Sites, labels: &[String]) -> Region {
    Set::fixed(
        labels
            .iter()
            .filter_map(|label| sites.find(label))
            .map(|site| site as i32),
    )
}

choice!(
    enum Side {
        Of(PlayerOrRole),
        Facing(Compass),
    }
);

ludemes!(
    /// Every site of the board.
    #[ludeme("sites Board", example = "(sites Board)")]
    fn board(cx: &mut Lowerer, on: Option<SiteType>) -> Region {
        Ok(grid(cx, on).board())
    }

    /// The sites furthest up, down, left or right.
    #[ludeme("sites Top" | "sites Bottom" | "sites Left" | "sites Right", example = "(sites Top)")]
    fn extreme(cx: &mut Lowerer, on: Option<SiteType>) -> Region {
        Ok(named_area(cx, on))
    }

    /// The sites on the rim of the board, or with `Inner` all the others.
    #[ludeme("sites Outer" | "sites Perimeter" | "sites Inner", example = "(sites Outer)")]
    fn rim(cx: &mut Lowerer, on: Option<SiteType>) -> Region {
        Ok(named_area(cx, on))
    }

    /// The corners of the board: all of them, those that point out, or those that point in.
    #[ludeme("sites Corners" | "sites ConvexCorners" | "sites ConcaveCorners", example = "(sites Corners)")]
    fn corners(cx: &mut Lowerer, on: Option<SiteType>) -> Region {
        Ok(named_area(cx, on))
    }

    /// The site or sites in the middle of the board.
    #[ludeme("sites Centre", example = "(sites Centre)")]
    fn centre(cx: &mut Lowerer, on: Option<SiteType>) -> Region {
        Ok(named_area(cx, on))
    }

    /// The cells with the most sides, or with `Minor` all the others.
    #[ludeme("sites Major" | "sites Minor", example = "(sites Major)")]
    fn by_sides(cx: &mut Lowerer, on: Option<SiteType>) -> Region {
        Ok(named_area(cx, on))
    }

    /// The edges with one slope. `Axial` is horizontal or vertical, and `Angled` is `Slash` (/) or `Slosh` (\).
    #[ludeme(
        "sites Axial" | "sites Horizontal" | "sites Vertical" | "sites Angled" | "sites Slash" | "sites Slosh",
        example = "(sites Horizontal)"
    )]
    fn by_slope(cx: &mut Lowerer) -> Region {
        Ok(named_area(cx, Some(SiteType::Edge)))
    }

    /// The sites of a row, a column, a layer, or one colour of the board's chequering. Each is numbered from 0.
    #[ludeme("sites Row" | "sites Column" | "sites Layer" | "sites Phase", example = "(sites Row 1)")]
    fn band(cx: &mut Lowerer, on: Option<SiteType>, #[default("-1")] index: Int) -> Region {
        let sites = grid(cx, on).sites(cx);
        let bands = match cx.head() {
            "sites Row" => sites.rows(),
            "sites Column" => sites.columns(),
            "sites Layer" => sites.layers(),
            _ => sites.phases(),
        };
        Ok(Set::row(
            &index,
            (0..bands.len() as u32).map(|band| bands.get(band).iter().map(|&site| site as i32)),
        ))
    }

    /// The vertices of a cell or of an edge.
    #[ludeme("sites Cell" | "sites Edge", example = "(sites Cell 0)")]
    fn vertices_of(cx: &mut Lowerer, _on: Option<SiteType>, #[default("-1")] index: Int) -> Region {
        let of = if cx.head() == "sites Cell" {
            SiteType::Cell
        } else {
            SiteType::Edge
        };
        Ok(geometry(cx, Some(of))
            .incident(&index, SiteType::Vertex)
            .to_set())
    }

    /// The side of the board in a compass direction, or the one that a player faces. `Shared` is the whole rim.
    #[ludeme("sites Side", example = "(sites Side N)")]
    fn side(cx: &mut Lowerer, on: Option<SiteType>, which: Option<Side>) -> Region {
        // Ludii oddity: edges have no sides, so these are cells or vertices.
        let on_cells = on.map_or(cx.setting().board.default_type != SiteType::Vertex, |on| {
            on == SiteType::Cell
        });
        let grid = geometry(
            cx,
            Some(if on_cells {
                SiteType::Cell
            } else {
                SiteType::Vertex
            }),
        );
        Ok(match which {
            None => Set::empty(),
            Some(Side::Facing(wind)) => grid.area(cx, Area::Side(wind)),
            Some(Side::Of(PlayerOrRole::Role(Role::Shared))) => grid.area(cx, Area::Perimeter),
            Some(Side::Of(player)) => {
                let sides = cx.game.facings.iter().map(|facing| {
                    facing.map_or(&[][..], |wind| grid.sites(cx).area(Area::Side(wind)))
                });
                Set::row(
                    &player.number(cx),
                    sides.map(|side| side.iter().map(|&site| site as i32)),
                )
            }
        })
    }

    /// The sites with these labels.
    #[ludeme("sites", example = "(sites {\"A1\" \"C3\"})")]
    fn by_label(cx: &mut Lowerer, on: Option<SiteType>, labels: Vec<String>) -> Region {
        Ok(labelled(grid(cx, on).sites(cx), &labels))
    }

    /// The sites with these numbers. Negative numbers are left out.
    #[ludeme("sites", example = "(sites {0 4 8})")]
    fn by_number(_: &mut Lowerer, numbers: Array) -> Region {
        Ok(numbers.to_set())
    }
);
