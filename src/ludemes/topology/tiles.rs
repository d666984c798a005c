//! Coloured paths that run from tile to tile, as in Trax.

use smallvec::SmallVec;

use crate::board::{Absolute, Relation, Relative, Site, SiteType};
use crate::check::ludemes;
use crate::ir::{Int, Machine, Reads, Region, Tile};
use crate::ludemes::regions::touched;
use crate::ludemes::{Lowerer, SiteOrRegion};

/// The tiles to set out from; by default all that the last move laid.
pub(super) fn starts(cx: &mut Lowerer, written: Option<SiteOrRegion>) -> Region {
    written.map_or_else(|| touched(cx, 1), SiteOrRegion::region)
}

fn tile_at<'g>(m: &Machine<'g>, cell: Site) -> Option<&'g Tile> {
    let cells = m.setting.layout.layer(SiteType::Cell);
    m.setting.piece(m.top(cells, cell as i32).what.into())?.tile.as_ref().filter(|_| cells.on_board(cell as i32))
}

/// Follows the paths of one colour from a tile, and calls `visit` with each cell that they lead on to.
fn follow(m: &Machine, start: Site, colour: i32, mut visit: impl FnMut(Site)) {
    let layer = m.setting.layout.layer(SiteType::Cell);
    let cells = m.setting.sites(layer);
    // Each tile entered, and the one before it.
    let mut entered = SmallVec::<[[Site; 2]; 32]>::from_slice(&[[start, start]]);
    let mut index = 0;
    while let Some(&[cell, previous]) = entered.get(index) {
        index += 1;
        let Some(tile) = tile_at(m, cell) else { continue };
        let (top, sides) = (m.top(layer, cell as i32), cells.incident(cell, SiteType::Edge).len() as i32);
        let facing = m.setting.pieces[usize::from(top.what)].facing.unwrap_or(Absolute::N);
        for end in tile.paths.iter().filter(|path| path.colour == colour).flat_map(|path| [path.from, path.to]) {
            let side = end.wrapping_add(2 * i32::from(top.rotation) / sides).rem_euclid(sides) as u32;
            let headings = cells.resolve(&[Relative::Forward], facing, side, Relation::Orthogonal, None);
            let next = headings.first().and_then(|&heading| cells.steps(cell, heading).first());
            if let Some(&next) = next.filter(|&&next| next != previous) {
                visit(next);
                entered.extend(Some([next, cell]).filter(|step| !entered.contains(step)));
            }
        }
    }
}

pub(super) fn closes_on_itself(m: &Machine, start: i32, colour: i32) -> bool {
    let mut closed = false;
    follow(m, start as Site, colour, |cell| closed |= cell == start as Site);
    closed
}

ludemes!(
    /// How many rows or columns a path of one colour reaches, at most, from a tile that it crosses.
    #[ludeme("pathExtent", example = "(pathExtent 1)", implies = [PathExtent])]
    fn path_extent(cx: &mut Lowerer, #[default("(mover)")] colour: Int, start: Option<SiteOrRegion>) -> Int {
        let (layer, starts) = (cx.layer(Some(SiteType::Cell)), starts(cx, start));
        Ok(cx.int(Reads::SITES | Reads::STATE, move |m| {
            let (starts, colour, mut extent) = (starts.eval(m), colour.eval(m), 0);
            let cells = m.setting.sites(layer);
            for start in starts.iter().map(|start| start as Site).take_while(|&start| tile_at(m, start).is_some()) {
                follow(m, start, colour, |cell| {
                    let apart =
                        [cells.row(cell).abs_diff(cells.row(start)), cells.column(cell).abs_diff(cells.column(start))];
                    extent = apart.into_iter().fold(extent, u32::max);
                });
            }
            extent as i32
        }))
    }
);
