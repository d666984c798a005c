//! Defines from outside the game's file: the prelude's, or those that a loader has read.

use std::collections::HashMap;
use std::sync::{LazyLock, OnceLock};

use gdc_source::{Diagnostic, FileId, SourceFile};

use super::Loader;
use crate::bundled::prelude;
use crate::syntax::{self, Tree};

pub(super) static PRELUDE: LazyLock<Library> =
    LazyLock::new(|| Library::new(String::new(), vec![prelude()]));

/// Files of defines, each parsed when a game first uses it.
#[derive(Debug)]
pub(crate) struct Library {
    /// Where the files came from, for messages.
    pub(super) name: String,
    files: Vec<DefineFile>,
    by_name: HashMap<String, usize>,
}

#[derive(Debug)]
pub(super) struct DefineFile {
    pub(super) source: SourceFile,
    trees: OnceLock<Result<Vec<Tree>, Vec<Diagnostic>>>,
}

impl DefineFile {
    /// The spans name no file, since each compilation numbers its files afresh.
    pub(super) fn trees(&self) -> Result<&[Tree], &[Diagnostic]> {
        let parsed = self
            .trees
            .get_or_init(|| syntax::parse(self.source.text(), FileId::NONE));
        parsed.as_deref().map_err(Vec::as_slice)
    }
}

impl Library {
    pub(crate) fn new(name: String, sources: Vec<SourceFile>) -> Library {
        let in_file = |(index, source)| {
            syntax::define_names(SourceFile::text(source))
                .into_iter()
                .map(move |(name, is_outermost)| (!is_outermost, index, name))
        };
        // Only an outermost define can be called. Another is listed last, since it may follow a lost bracket to report.
        let mut found: Vec<_> = sources.iter().enumerate().flat_map(in_file).collect();
        found.sort();
        let by_name = found
            .into_iter()
            .rev()
            .map(|(_, index, name)| (name.to_owned(), index))
            .collect();
        let files = sources
            .into_iter()
            .map(|source| DefineFile {
                source,
                trees: OnceLock::new(),
            })
            .collect();
        Library {
            name,
            files,
            by_name,
        }
    }

    /// The file that defines a name.
    pub(super) fn find(&self, name: &str) -> Option<&DefineFile> {
        self.by_name.get(name).map(|&index| &self.files[index])
    }

    pub(super) fn names(&self) -> impl Iterator<Item = &str> {
        self.by_name.keys().map(String::as_str)
    }
}

/// The name and the file of every define that a game could call without declaring it, the preferred ones first.
pub(crate) fn outside_defines(game: &SourceFile, loader: &dyn Loader) -> Vec<(String, SourceFile)> {
    let library = loader.defines(game).ok().flatten();
    let libraries = library.as_deref().into_iter().chain([&*PRELUDE]);
    libraries
        .flat_map(|each| {
            each.by_name
                .iter()
                .map(|(name, &file)| (name.clone(), each.files[file].source.clone()))
        })
        .collect()
}
