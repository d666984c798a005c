//! Whether a tile or a domino fits beside those already laid.

use gdc_ir::schema::Tile;

use crate::ludemes::prelude::*;

/// No picture of a tile has room for more, and the bound keeps a wild number from using up memory.
const MAX_SLOTS: i32 = 64;

/// The colour of the path that ends in each slot of a side, or 0.
fn colours(tile: &Tile, side: i32) -> Vec<i32> {
    let ends = tile.paths.iter().flat_map(|path| {
        [(path.from, path.from_slot), (path.to, path.to_slot)].map(|end| (end, path.colour))
    });
    let slots = tile
        .slots
        .get(side as usize)
        .map_or(1, |&slots| slots.clamp(0, MAX_SLOTS));
    (0..slots)
        .map(|slot| {
            ends.clone()
                .rfind(|end| end.0 == (side, slot))
                .map_or(0, |end| end.1)
        })
        .collect()
}

/// Whether each path of the tile on `site` meets one of its own colour wherever it reaches another tile.
fn sides_match(cx: &Lowerer, grid: Grid, site: &Int) -> Bool {
    let headings = grid.sites(cx).directions(Relation::Orthogonal);
    let sides = headings.len().max(1) as i32;
    let notches_a_side =
        (grid.sites(cx).directions(Relation::Adjacent).len() as i32 / sides).max(1);
    let colours_on = |site: &Int, side: i32| {
        let tiles = cx.setting().pieces.iter().map(|piece| piece.tile.as_ref());
        let rows = tiles.flat_map(|tile| {
            (0..sides).map(move |side| tile.map_or(Vec::new(), |tile| colours(tile, side)))
        });
        let turns = grid.top(Field::Rotation, site) / notches_a_side % sides;
        List::row(
            &(grid.what(site) * sides + (Int::from(side + sides) - turns) % sides),
            rows,
        )
    };
    let agree = |own: &List, other: &List| {
        List::upto(own.len().min(other.len())).all(|slot| own.nth(slot, 0).is(other.nth(slot, 0)))
    };
    all((0..).zip(headings).map(|(side, &heading)| {
        grid.steps(site, &heading.into()).all(|neighbour| {
            let other = colours_on(neighbour, side + sides / 2).reversed();
            colours_on(site, side).bind(|own| other.bind(|other| agree(own, other)))
        })
    }))
}

/// Whether a domino that covers these cells touches only its own numbers, and lies squarely against one domino.
fn pips_match(grid: Grid, covered: &List) -> Bool {
    let sideways = Int::from(Absolute::Orthogonal);
    let value = |cell: &Int| grid.top(Field::Value, cell);
    let beside = |cell: &Int| {
        grid.steps(cell, &sideways)
            .subtract(covered)
            .filter(|other| grid.count(other).is_not(0))
    };
    let is_square = covered.image(beside).bind(|touched| {
        let partners = |cell: &Int| grid.along(cell, &sideways, List::clone).intersect(touched);
        // The cells of one domino share their count.
        let pairs = touched.image(|cell| {
            partners(cell).map(|partner| grid.count(partner).is(grid.count(cell)).pick(1, 0))
        });
        touched.all(|cell| partners(cell).len().at_most(1)) & pairs.last(0).is(1)
    });
    let agrees = covered.all(|cell| beside(cell).all(|other| value(other).is(value(cell))));
    agrees & (turn(TurnField::Plies).at_most(1) | is_square)
}

ludemes!(
    /// Holds when the paths of the tile on a site meet those of its neighbours colour to colour.
    #[ludeme("is SidesMatch", example = "(is SidesMatch)")]
    fn is_sides_match(cx: &mut Lowerer, #[default("(last To)")] site: Int) -> Cond {
        let grid = grid(cx, Some(SiteType::Cell));
        Ok(site.bind(|site| grid.what(site).is_not(0) & sides_match(cx, grid, site)))
    }

    /// Holds unless the domino on a site touches a number other than its own, or is not laid end to end.
    #[ludeme("is PipsMatch", example = "(is PipsMatch)")]
    fn is_pips_match(cx: &mut Lowerer, #[default("(last To)")] site: Int) -> Cond {
        cx.require(Features::LARGE_PIECES);
        let grid = grid(cx, Some(SiteType::Cell));
        Ok(site.bind(|site| {
            let is_domino = of_piece(
                cx,
                &grid.what(site),
                "is domino",
                |piece| piece.domino.is_some().into(),
                0,
            )
            .is(1);
            let covered = grid.footprint(site, &grid.what(site), &grid.top(Field::State, site));
            !is_domino | covered.bind(|covered| pips_match(grid, covered))
        }))
    }
);
