//! Regions: the ludemes that give sets of sites.

mod algebra;
mod contents;
mod equipment;
mod fixed;
mod history;
mod nearby;

pub(super) use history::touched;

crate::check::topics! { fixed, contents, nearby, history, equipment, algebra }
