//! Pieces in a row among stacks.

use gdc_board::{Absolute, Site};
use gdc_ir::schema::{Layer, Setting};

use crate::state::State;

/// See [`Kernel::LineOfLevels`](gdc_ir::Kernel::LineOfLevels).
pub fn has_line_of_levels(
    schema: &Setting,
    state: &State,
    layer: Layer,
    numbers: [i32; 4],
    kinds: &[i32],
) -> bool {
    let ([site, direction, length, is_exact], sites) = (numbers, schema.sites(layer));
    let (Some(pivot), Some(&direction)) = (
        sites.checked(site),
        Absolute::VALUES.get(direction as usize),
    ) else {
        return false;
    };
    let fits = |site: i32, level: i32| {
        let place = layer.place(site);
        (0..state.height(place)).contains(&level)
            && kinds.contains(&state.at_level(place, level).what.into())
    };
    let top = state.height(layer.place(site)) - 1;
    let run = |half: &[Site], slope: i32| {
        (1..)
            .zip(&half[1..])
            .take_while(|&(steps, &site)| fits(site as i32, top + steps * slope))
            .count() as i32
    };
    let is_upright =
        (2..=top + 1).contains(&length) && (top + 1 - length..top).all(|level| fits(site, level));
    is_upright
        || fits(site, top)
            && sites.axes(pivot, direction).any(|axis| {
                (-1..=1).any(|slope| {
                    let count = run(axis.ray, slope)
                        + axis.opposite.map_or(0, |half| run(half, -slope))
                        + 1;
                    count == length || is_exact == 0 && length > 1 && count > length
                })
            })
}
