//! What is on a site.

use crate::board::Area;
use crate::ludemes::prelude::*;

/// A field of the piece at a level, where -1 is the top. Only stacking games have levels.
fn at_level(
    cx: &mut Lowerer,
    field: Field,
    on: Option<SiteType>,
    site: Int,
    level: Option<Int>,
) -> Int {
    let grid = grid(cx, on);
    let Some(level) =
        level.filter(|level| cx.has(Features::STACKING) && fixed_int(cx, level) != Some(-1))
    else {
        return grid.top(field, site);
    };
    site.bind(|site| {
        level.bind(|level| {
            // Ludii oddity: in a hand, the state and rotation are those of the top piece, whatever level is asked for.
            let is_top = if matches!(field, Field::State | Field::Rotation) {
                !grid.on_board(site)
            } else {
                level.is(-1)
            };
            is_top.pick(grid.top(field, site), grid.at_level(field, site, level))
        })
    })
}

ludemes!(
    /// The number of the kind of piece on a site, or in a puzzle its value; 0 if there is none.
    #[ludeme("what", example = "(what at:(last To))")]
    fn what(
        cx: &mut Lowerer,
        on: Option<SiteType>,
        #[named] at: Int,
        /// Unlike that of `who`, it is the bottom of a stack unless given. -1 is the top.
        #[named]
        #[default("0")]
        level: Int,
    ) -> Int {
        let what = at_level(cx, Field::What, on, at, Some(level));
        Ok(crate::ludemes::puzzles::value_of(cx, what))
    }

    /// The owner of the top piece of a site, or of the one at a level; 0 if there is none.
    #[ludeme("who", example = "(who at:(last To))")]
    fn who(
        cx: &mut Lowerer,
        on: Option<SiteType>,
        #[named] at: Int,
        #[named] level: Option<Int>,
    ) -> Int {
        Ok(at_level(cx, Field::Who, on, at, level))
    }

    /// The state of the top piece of a site, or of the one at a level.
    #[ludeme("state", example = "(state at:(last To))")]
    fn state(
        cx: &mut Lowerer,
        on: Option<SiteType>,
        #[named] at: Int,
        #[named] level: Option<Int>,
    ) -> Int {
        Ok(at_level(cx, Field::State, on, at, level))
    }

    /// How many notches the top piece of a site, or the one at a level, has been turned.
    #[ludeme("rotation", example = "(rotation at:(last To))", implies = [PieceRotation])]
    fn rotation(
        cx: &mut Lowerer,
        on: Option<SiteType>,
        #[named] at: Int,
        #[named] level: Option<Int>,
    ) -> Int {
        cx.require(Features::ROTATION);
        Ok(at_level(cx, Field::Rotation, on, at, level))
    }

    /// The value of the top piece of a site, or of the one at a level.
    #[ludeme("value Piece", example = "(value Piece at:(last To))", implies = [PieceValue])]
    fn value_of_piece(
        cx: &mut Lowerer,
        on: Option<SiteType>,
        #[named] at: Int,
        #[named] level: Option<Int>,
    ) -> Int {
        Ok(at_level(cx, Field::Value, on, at, level))
    }

    /// How many pieces are on a site or in a region, by default where the last move went. Using it makes pieces of
    /// one kind pile up.
    #[ludeme("count", example = "(count at:(last To))")]
    fn count(
        cx: &mut Lowerer,
        on: Option<SiteType>,
        extent: Option<Extent>,
        _name: Option<String>,
    ) -> Int {
        cx.require(Features::COUNT);
        let grid = grid(cx, on);
        Ok(Extent::or_last_move(extent).total(|site| grid.count(site)))
    }

    /// How many sites the pieces anchored on a site or in a region cover.
    #[ludeme("size LargePiece", example = "(size LargePiece at:(last To))")]
    fn size_of_large_piece(cx: &mut Lowerer, on: Option<SiteType>, extent: Extent) -> Int {
        let (grid, cells) = (grid(cx, on), geometry(cx, Some(SiteType::Cell)).sites(cx));
        let centre = cells
            .area(Area::Centre)
            .first()
            .map_or(0, |&site| site as i32);
        let sizes = cx
            .setting()
            .each_piece()
            .map(|(_, piece)| piece.footprint(cells, centre, 0).len() as i32);
        Ok(extent.total(|site| {
            grid.what(site)
                .look_up("size", [0].into_iter().chain(sizes), 0)
        }))
    }
);
