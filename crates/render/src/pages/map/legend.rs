//! The colours of a field's groups.

use gdc_analysis::distance::map::Groups;

const DISTINCT: [&str; 20] = [
    "#4269d0", "#efb118", "#ff725c", "#3ca951", "#a463f2", "#6cc5b0", "#ff8ab7", "#9c6b4e",
    "#97bbf5", "#b2182b", "#1b5e20", "#17325f", "#c0ca33", "#c2188f", "#00838f", "#e66100",
    "#5e35b1", "#f3c9a0", "#6b6b00", "#222222",
];

/// From dark to light, so that the order survives in grey.
const RAMP: [&str; 7] = [
    "#30123b", "#443983", "#31688e", "#21918c", "#35b779", "#90d743", "#e8c80e",
];

/// One for each label. Past twenty they repeat, and the rarer groups are told apart by the filter.
pub(in crate::pages) fn colours(groups: &Groups) -> Vec<&'static str> {
    let count = groups.labels.len();
    let colour = |group: usize| match groups.is_ordered {
        true => RAMP[group * (RAMP.len() - 1) / (count - 1).max(1)],
        false => DISTINCT[group % DISTINCT.len()],
    };
    (0..count).map(colour).collect()
}
