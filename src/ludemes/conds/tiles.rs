//! Whether a tile or a domino fits beside those already laid.

use crate::board::{Absolute, Relation, Site, SiteType};
use crate::check::ludemes;
use crate::ir::{Cond, Features, Int, Ints, Machine, Reads, Tile};
use crate::ludemes::Lowerer;
use crate::state::Layer;

/// For each side of a tile, clockwise, the colour of the path that ends in each slot, or 0.
type SideColours = Vec<Vec<i32>>;

/// No picture of a tile has room for more, and the bound keeps a wild number from using up memory.
const MAX_SLOTS: i32 = 64;

fn side_colours(tile: &Tile, sides: usize) -> SideColours {
    let slots = |side: usize| tile.slots.get(side).map_or(1, |&slots| slots.clamp(0, MAX_SLOTS) as usize);
    let mut colours: SideColours = (0..sides).map(|side| vec![0; slots(side)]).collect();
    for path in &tile.paths {
        for (side, slot) in [(path.from, path.from_slot), (path.to, path.to_slot)] {
            if let Some(colour) = colours.get_mut(side as usize).and_then(|side| side.get_mut(slot as usize)) {
                *colour = path.colour;
            }
        }
    }
    colours
}

/// Whether each path of the tile on `site` meets one of its own colour wherever it reaches another tile.
fn sides_match(m: &Machine, layer: Layer, tiles: &[Option<SideColours>], site: Site) -> bool {
    let cells = m.setting.sites(layer);
    let headings = cells.directions(Relation::Orthogonal);
    let sides = headings.len();
    let notches_a_side = (cells.directions(Relation::Adjacent).len() / sides.max(1)).max(1);
    let colours_on = |site: Site, side: usize| {
        let piece = m.top(layer, site as i32);
        let turns = usize::from(piece.rotation) / notches_a_side % sides;
        tiles[usize::from(piece.what)].as_ref().map(|colours| &colours[(side + sides - turns) % sides])
    };
    headings.iter().enumerate().all(|(side, &heading)| {
        cells.steps(site, heading).iter().all(|&neighbour| {
            let touching = colours_on(site, side).zip(colours_on(neighbour, side + sides / 2));
            touching.is_none_or(|(own, other)| own.iter().zip(other.iter().rev()).all(|(own, other)| own == other))
        })
    })
}

/// Whether a domino that covers these cells touches only its own numbers, and lies squarely against one domino.
fn pips_match(m: &Machine, layer: Layer, covered: &[i32]) -> bool {
    let cells = m.setting.sites(layer);
    let mut touched = Ints::new();
    for &cell in covered {
        let beside = cells.steps(cell as Site, Absolute::Orthogonal).iter().map(|&site| site as i32);
        for neighbour in beside.filter(|site| !covered.contains(site) && m.top(layer, *site).count != 0) {
            if m.top(layer, neighbour).value != m.top(layer, cell).value {
                return false;
            }
            touched.push(neighbour);
        }
    }
    if m.state.turn.plies <= 1 {
        return true;
    }
    let mut square = false;
    for &cell in &touched {
        let in_line = cells.radials(cell as Site, Absolute::Orthogonal).flat_map(|radial| &radial[1..]);
        let mut partners = in_line.map(|&site| site as i32).filter(|site| touched.contains(site));
        match (partners.next(), partners.next()) {
            (_, Some(_)) => return false,
            // The cells of one domino share their count.
            (Some(partner), None) => square = m.top(layer, partner).count == m.top(layer, cell).count,
            (None, None) => {}
        }
    }
    square
}

ludemes!(
    /// Holds when the paths of the tile on a site meet those of its neighbours colour to colour.
    #[ludeme("is SidesMatch", example = "(is SidesMatch)")]
    fn is_sides_match(cx: &mut Lowerer, #[default("(last To)")] site: Int) -> Cond {
        let layer = cx.layer(Some(SiteType::Cell));
        let sides = cx.sites(layer).directions(Relation::Orthogonal).len();
        let colours = cx.setting().pieces.iter().map(|piece| piece.tile.as_ref().map(|tile| side_colours(tile, sides)));
        let tiles: Vec<Option<SideColours>> = colours.collect();
        Ok(cx.cond(Reads::SITES, move |m| {
            let site = site.eval(m);
            m.top(layer, site).what != 0 && (!layer.on_board(site) || sides_match(m, layer, &tiles, site as Site))
        }))
    }

    /// Holds unless the domino on a site touches a number other than its own, or is not laid end to end.
    #[ludeme("is PipsMatch", example = "(is PipsMatch)")]
    fn is_pips_match(cx: &mut Lowerer, #[default("(last To)")] site: Int) -> Cond {
        cx.require(Features::LARGE_PIECES);
        let layer = cx.layer(Some(SiteType::Cell));
        Ok(cx.cond(Reads::SITES | Reads::STATE, move |m| {
            let site = site.eval(m);
            let slot = m.top(layer, site);
            let piece = &m.setting.pieces[usize::from(slot.what)];
            piece.domino.is_none() || pips_match(m, layer, &piece.footprint(m.setting.sites(layer), site, slot.state))
        }))
    }
);
