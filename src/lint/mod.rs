//! Finds what is legal in a game but probably not meant.

mod text;

use crate::expand::{Settings, Wanted, expand};
use crate::source::{Diagnostic, Diagnostics, Source};

/// Everything that there is to say about a game without playing it.
pub(crate) fn check(source: &Source, settings: &Settings) -> Diagnostics {
    let mut found = expand(source, settings, Wanted::Rules);
    let mut warn = |warning: Diagnostic| drop(warning.add_to(&mut found.diagnostics));
    text::defines(&found.trees, &found.sources.expanded_names().collect(), &mut warn);
    text::options(&found.trees, &found.menu, &mut warn);
    Diagnostics::new(found.sources, found.diagnostics)
}
