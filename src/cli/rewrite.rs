//! Saves a game that `fmt` or `check --fix` has changed, with its comments and strings byte for byte as they were.

use super::files::Target;
use super::output::Out;
use super::{Failure, Outcome};
use crate::{Source, syntax};

/// Puts new text in the game's file, or on standard output if it has none.
pub(super) fn save(source: &Source, text: &str) -> Outcome {
    let left_alone = |why| Failure::Condition(format!("{} is left as it is: {why}", source.name()));
    // All line breaks are made alike, which must not reach into a string.
    if source.mixes_line_breaks()
        && syntax::strings(source.text()).any(|string| string.contains('\n'))
    {
        return Err(left_alone(
            "it mixes styles of line break, and has a string of several lines".to_owned(),
        ));
    }
    let bytes = source.as_saved(text).map_err(left_alone)?;
    match source.path() {
        Some(path) => Target::in_place(path)?.save(bytes),
        None => Out::new().file(text, &bytes),
    }
}
