//! All that the compiler is told beside a game's own text. It does no I/O itself.

use std::ops::Range;
use std::sync::Arc;

use gdc_source::SourceFile;

use super::Library;

/// Finds what a game needs from other files.
pub(crate) trait Loader {
    /// The defines that go with a game, if any do, or why they cannot be read.
    fn defines(&self, game: &SourceFile) -> Result<Option<Arc<Library>>, String>;

    /// The game that a match calls by this name.
    fn subgame(&self, name: &str, of_match: &SourceFile) -> Option<SourceFile>;
}

/// Which variant of a game is wanted, and where the rest of it comes from.
#[derive(Clone, Copy)]
pub(crate) struct Inputs<'a> {
    /// Items of the game's options, each as `Category/Item`.
    pub(crate) options: &'a [String],
    pub(crate) ruleset: Option<&'a str>,
    pub(crate) loader: &'a dyn Loader,
    /// Where play is to start, in place of the first position.
    pub(crate) position: Option<&'a Passage>,
    /// An expression to expand in place of the game, with its defines and options.
    pub(crate) question: Option<&'a Passage>,
}

/// Some text about a game that is not in its file.
#[derive(Clone, Debug)]
pub(crate) struct Passage {
    pub(crate) file: SourceFile,
    pub(crate) bytes: Range<usize>,
}

impl Passage {
    pub(crate) fn whole(file: SourceFile) -> Self {
        Self {
            bytes: 0..file.text().len(),
            file,
        }
    }

    pub(crate) fn text(&self) -> &str {
        &self.file.text()[self.bytes.clone()]
    }
}
