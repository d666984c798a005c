//! Coloured paths that run from tile to tile, as in Trax.

use gdc_ir::schema::TilePath;

use crate::board::{Relative, Sites};
use crate::ludemes::prelude::*;
use crate::ludemes::regions::touched;

/// The tiles to set out from; by default all that the last move laid.
pub(super) fn starts(cx: &mut Lowerer, written: Option<SiteOrRegion>) -> Region {
    written.map_or_else(|| touched(cx, 1), SiteOrRegion::region)
}

pub(super) fn is_tile(cx: &Lowerer, what: &Int) -> Bool {
    of_piece(cx, what, "is tile", |piece| piece.tile.is_some().into(), 0).is(1)
}

/// The cells that the paths of one colour lead on to from a tile.
pub(super) fn follow(cx: &Lowerer, start: &Int, colour: &Int) -> List {
    let cells = geometry(cx, Some(SiteType::Cell));
    let of_ends = |cell: &Int, fact: fn(&TilePath) -> [i32; 2]| {
        let tiles = cx
            .setting()
            .pieces
            .iter()
            .map(|piece| piece.tile.iter().flat_map(|tile| &tile.paths));
        List::row(&cells.what(cell), tiles.map(|paths| paths.flat_map(fact)))
    };
    let exits = |cell: &Int| {
        let colours = of_ends(cell, |path| [path.colour; 2]);
        let ends = of_ends(cell, |path| [path.from, path.to]);
        let sides = cells.incident(cell, SiteType::Edge).len();
        List::upto(ends.len())
            .filter(|end| cells.on_board(cell) & colours.nth(end, 0).is(colour))
            .image(|end| {
                let side = ((ends.nth(end, 0) + cells.top(Field::Rotation, cell) * 2 / &sides)
                    % &sides
                    + &sides)
                    % &sides;
                let forward = Geometry::Relative {
                    relatives: [Relative::Forward].into(),
                    relation: Relation::Orthogonal,
                    by_site: false,
                };
                let heading = cells
                    .table::<List, 3>(forward, [cell, &facing_of(cx, &cells.what(cell)), &side])
                    .nth(0, -1);
                cells.steps(cell, &heading).slice(0, 1)
            })
    };
    // A crossing is a cell, and the one before it, as one number.
    let size = cells.size().max(1);
    let onward = |crossing: &Int| {
        (crossing / size).bind(|cell| {
            exits(cell)
                .filter(|next| next.is_not(crossing % size))
                .map(|next| next * size + cell)
        })
    };
    List::of([start * size + start])
        .flood(onward)
        .skip(1)
        .map(|crossing| crossing / size)
}

ludemes!(
    /// How many rows or columns a path of one colour reaches, at most, from a tile that it crosses.
    #[ludeme("pathExtent", example = "(pathExtent 1)", implies = [PathExtent])]
    fn path_extent(
        cx: &mut Lowerer,
        #[default("(mover)")] colour: Int,
        start: Option<SiteOrRegion>,
    ) -> Int {
        let (cells, starts) = (grid(cx, Some(SiteType::Cell)), starts(cx, start));
        let tiles = starts
            .to_list()
            .take_while(|start| cells.on_board(start) & is_tile(cx, &cells.what(start)));
        let apart = |a: &Int, b: &Int| {
            let rows = cells.fact(cx, a, "row", Sites::row) - cells.fact(cx, b, "row", Sites::row);
            let columns = cells.fact(cx, a, "column", Sites::column)
                - cells.fact(cx, b, "column", Sites::column);
            List::of([rows, columns]).map(|gap| gap.max(Int::from(0) - gap))
        };
        let gaps = colour.bind(|colour| {
            tiles.image(|start| follow(cx, start, colour).image(|cell| apart(cell, start)))
        });
        Ok(gaps.reduce(Arith::Max, 0))
    }
);
