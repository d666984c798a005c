//! Where a token was written, and which defines and options carried it to where it is used.

use std::ops::Range;
use std::sync::Arc;

use super::Source;

/// A file's place in [`Sources`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct FileId(u32);

impl FileId {
    /// The file being compiled.
    pub(crate) const MAIN: FileId = FileId(0);
    pub(crate) const NONE: FileId = FileId(u32::MAX);
}

/// One use of a define or an option, as recorded in [`Sources`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct ExpansionId(u32);

impl ExpansionId {
    /// Marks text that is used where it stands.
    pub(crate) const NONE: ExpansionId = ExpansionId(u32::MAX);
}

/// A stretch of source text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Span {
    pub(crate) file: FileId,
    pub(crate) start: u32,
    pub(crate) end: u32,
    pub(crate) expansion: ExpansionId,
}

impl Span {
    /// The position of something that nobody wrote, such as a parameter's default.
    pub(crate) const NONE: Span = Span { file: FileId::NONE, start: 0, end: 0, expansion: ExpansionId::NONE };

    pub(crate) fn new(file: FileId, bytes: Range<usize>) -> Span {
        Span { file, start: bytes.start as u32, end: bytes.end as u32, expansion: ExpansionId::NONE }
    }

    pub(crate) fn is_none(self) -> bool {
        self.file == FileId::NONE
    }

    /// This span if it is a real one, otherwise `fallback`.
    pub(crate) fn or(self, fallback: Span) -> Span {
        if self.is_none() { fallback } else { self }
    }

    pub(crate) fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

impl Default for Span {
    fn default() -> Span {
        Span::NONE
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Origin {
    Define,
    Option,
}

/// The use, at `call`, of a define or an option.
#[derive(Clone, Debug)]
pub(crate) struct Expansion {
    pub(crate) origin: Origin,
    pub(crate) name: Arc<str>,
    pub(crate) call: Span,
}

/// Everything that the spans of one compilation refer to.
#[derive(Clone, Debug)]
pub(crate) struct Sources {
    files: Vec<Source>,
    expansions: Vec<Expansion>,
}

impl Sources {
    pub(crate) fn new(main: Source) -> Sources {
        Sources { files: vec![main], expansions: Vec::new() }
    }

    pub(crate) fn main(&self) -> &Source {
        &self.files[0]
    }

    pub(crate) fn file(&self, id: FileId) -> Option<&Source> {
        self.files.get(id.0 as usize)
    }

    /// The id of a file, which is added if it is new.
    pub(crate) fn add_file(&mut self, source: &Source) -> FileId {
        let known = self.files.iter().position(|file| file.is_same(source));
        let index = known.unwrap_or_else(|| {
            self.files.push(source.clone());
            self.files.len() - 1
        });
        FileId(index as u32)
    }

    pub(crate) fn add_expansion(&mut self, expansion: Expansion) -> ExpansionId {
        self.expansions.push(expansion);
        ExpansionId(self.expansions.len() as u32 - 1)
    }

    /// The names of the defines and options that were used.
    pub(crate) fn expanded_names(&self) -> impl Iterator<Item = &str> {
        self.expansions.iter().map(|expansion| &*expansion.name)
    }

    /// The defines and options that led to a span, innermost first.
    pub(crate) fn trace(&self, span: Span) -> impl Iterator<Item = &Expansion> {
        let behind = |span: Span| self.expansions.get(span.expansion.0 as usize);
        std::iter::successors(behind(span), move |expansion| behind(expansion.call))
    }

    /// The span itself if the author wrote it, otherwise the nearest call in the author's file that led to it.
    pub(crate) fn in_main_file(&self, span: Span) -> Option<Span> {
        let calls = self.trace(span).map(|expansion| expansion.call);
        std::iter::once(span).chain(calls).find(|span| span.file == FileId::MAIN)
    }
}
