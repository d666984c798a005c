//! Regions: the ludemes that give sets of sites.

mod algebra;
mod contents;
mod equipment;
mod fixed;
mod history;
mod nearby;
mod presets;

pub(crate) use history::touched;
pub(crate) use presets::{PresetRegion, preset};

crate::check::topics! { fixed, contents, nearby, history, equipment, algebra }
