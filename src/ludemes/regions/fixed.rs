//! Regions that follow from the board's shape, or are written out.

use crate::board::{Area, Compass, Site, SiteType, Sites, Table};
use crate::check::{Lowered, choice, ludemes};
use crate::ir::{Array, ArrayForm, Int, Reads, Region, Role};
use crate::ludemes::{Lowerer, PlayerOrRole};
use crate::state::{Layer, SiteSet};

/// The sites of the area that the ludeme being lowered names.
fn named_area(cx: &Lowerer, layer: Layer) -> Lowered<Region> {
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
    Ok(Region::fixed(cx.sites(layer).area(area)))
}

pub(super) fn sets_of(table: &Table<Site>) -> Vec<SiteSet> {
    (0..table.len() as u32).map(|index| table.get(index).into()).collect()
}

/// Ludii oddity: a label that the board lacks is left out.
pub(super) fn labelled(sites: &Sites, labels: &[String]) -> Region {
    Region::fixed(labels.iter().filter_map(|label| sites.find(label)).map(|site| site as i32).collect::<SiteSet>())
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
        Ok(Region::fixed(SiteSet::first(cx.layer(on).count())))
    }

    /// The sites furthest up, down, left or right.
    #[ludeme("sites Top" | "sites Bottom" | "sites Left" | "sites Right", example = "(sites Top)")]
    fn extreme(cx: &mut Lowerer, on: Option<SiteType>) -> Region {
        let layer = cx.layer(on);
        named_area(cx, layer)
    }

    /// The sites on the rim of the board, or with `Inner` all the others.
    #[ludeme("sites Outer" | "sites Perimeter" | "sites Inner", example = "(sites Outer)")]
    fn rim(cx: &mut Lowerer, on: Option<SiteType>) -> Region {
        extreme(cx, on)
    }

    /// The corners of the board: all of them, those that point out, or those that point in.
    #[ludeme("sites Corners" | "sites ConvexCorners" | "sites ConcaveCorners", example = "(sites Corners)")]
    fn corners(cx: &mut Lowerer, on: Option<SiteType>) -> Region {
        extreme(cx, on)
    }

    /// The site or sites in the middle of the board.
    #[ludeme("sites Centre", example = "(sites Centre)")]
    fn centre(cx: &mut Lowerer, on: Option<SiteType>) -> Region {
        extreme(cx, on)
    }

    /// The cells with the most sides, or with `Minor` all the others.
    #[ludeme("sites Major" | "sites Minor", example = "(sites Major)")]
    fn by_sides(cx: &mut Lowerer, on: Option<SiteType>) -> Region {
        extreme(cx, on)
    }

    /// The edges with one slope. `Axial` is horizontal or vertical, and `Angled` is `Slash` (/) or `Slosh` (\).
    #[ludeme(
        "sites Axial" | "sites Horizontal" | "sites Vertical" | "sites Angled" | "sites Slash" | "sites Slosh",
        example = "(sites Horizontal)"
    )]
    fn by_slope(cx: &mut Lowerer) -> Region {
        extreme(cx, Some(SiteType::Edge))
    }

    /// The sites of a row, a column, a layer, or one colour of the board's chequering. Each is numbered from 0.
    #[ludeme("sites Row" | "sites Column" | "sites Layer" | "sites Phase", example = "(sites Row 1)")]
    fn band(cx: &mut Lowerer, on: Option<SiteType>, #[default("-1")] index: Int) -> Region {
        let layer = cx.layer(on);
        let sites = cx.sites(layer);
        let bands = match cx.head() {
            "sites Row" => sites.rows(),
            "sites Column" => sites.columns(),
            "sites Layer" => sites.layers(),
            _ => sites.phases(),
        };
        Ok(match index.constant() {
            Some(index) => Region::fixed(bands.get(index as u32)),
            None => Region::chosen(index, sets_of(bands)),
        })
    }

    /// The vertices of a cell or of an edge.
    #[ludeme("sites Cell" | "sites Edge", example = "(sites Cell 0)")]
    fn vertices_of(cx: &mut Lowerer, _on: Option<SiteType>, #[default("-1")] index: Int) -> Region {
        let of = if cx.head() == "sites Cell" { SiteType::Cell } else { SiteType::Edge };
        Ok(cx.region(Reads::empty(), move |m| {
            m.setting.board.board.sites(of).incident(index.eval(m) as Site, SiteType::Vertex).into()
        }))
    }

    /// The side of the board in a compass direction, or the one that a player faces. `Shared` is the whole rim.
    #[ludeme("sites Side", example = "(sites Side N)")]
    fn side(cx: &mut Lowerer, on: Option<SiteType>, which: Option<Side>) -> Region {
        // Ludii oddity: edges have no sides, so these are cells or vertices.
        let played_on = cx.setting().board.default_type;
        let on_cells = on.map_or(played_on != SiteType::Vertex, |on| on == SiteType::Cell);
        let board = cx.setting().board.board.clone();
        let sites = board.sites(if on_cells { SiteType::Cell } else { SiteType::Vertex });
        let side = |wind: Compass| SiteSet::from(sites.area(Area::Side(wind)));
        Ok(match which {
            None => Region::fixed(SiteSet::new()),
            Some(Side::Facing(wind)) => Region::fixed(side(wind)),
            Some(Side::Of(PlayerOrRole::Role(Role::Shared))) => Region::fixed(sites.area(Area::Perimeter)),
            Some(Side::Of(player)) => {
                let faced = |facing: &Option<Compass>| facing.map(side).unwrap_or_default();
                let sides = cx.game.facings.iter().map(faced).collect();
                Region::chosen(player.number(cx), sides)
            }
        })
    }

    /// The sites with these labels.
    #[ludeme("sites", example = "(sites {\"A1\" \"C3\"})")]
    fn by_label(cx: &mut Lowerer, on: Option<SiteType>, labels: Vec<String>) -> Region {
        let layer = cx.layer(on);
        Ok(labelled(cx.sites(layer), &labels))
    }

    /// The sites with these numbers. Negative numbers are left out.
    #[ludeme("sites", example = "(sites {0 4 8})")]
    fn by_number(cx: &mut Lowerer, numbers: Array) -> Region {
        Ok(match numbers.form() {
            ArrayForm::Single(site) => Region::single(site.clone()),
            ArrayForm::Kept(list) => Region::kept(*list),
            ArrayForm::Fixed(_) | ArrayForm::Opaque => {
                cx.region(Reads::empty(), move |m| numbers.eval(m).iter().copied().collect())
            }
        })
    }

    /// The clue's sites in a deduction puzzle.
    #[ludeme("sites Hint", example = "(sites Hint)", unsupported = "it belongs to deduction puzzles")]
    fn hint(cx: &mut Lowerer, on: Option<SiteType>) -> Region;
);
