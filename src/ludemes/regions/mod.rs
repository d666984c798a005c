//! Regions: the ludemes that give sets of sites.

mod algebra;
mod contents;
mod equipment;
mod fixed;
mod history;
mod nearby;
mod presets;

pub(super) use history::touched;
pub(super) use presets::{PresetRegion, preset};

crate::ludemes::declare::topics! { fixed, contents, nearby, history, equipment, algebra }
