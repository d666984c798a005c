//! Where a token was written, and which defines and options carried it to where it is used.

use std::ops::Range;
use std::sync::Arc;

use super::SourceFile;

/// A file's place in [`Sources`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct FileId(u32);

impl FileId {
    /// The file being compiled.
    pub const MAIN: FileId = FileId(0);
    pub const NONE: FileId = FileId(u32::MAX);
}

/// One use of a define or an option, as recorded in [`Sources`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ExpansionId(u32);

impl ExpansionId {
    /// Marks text that is used where it stands.
    pub const NONE: ExpansionId = ExpansionId(u32::MAX);
}

/// A stretch of source text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Span {
    pub file: FileId,
    pub start: u32,
    pub end: u32,
    pub expansion: ExpansionId,
}

impl Span {
    /// The position of something that nobody wrote, such as a parameter's default.
    pub const NONE: Span = Span {
        file: FileId::NONE,
        start: 0,
        end: 0,
        expansion: ExpansionId::NONE,
    };

    pub fn new(file: FileId, bytes: Range<usize>) -> Span {
        Span {
            file,
            start: bytes.start as u32,
            end: bytes.end as u32,
            expansion: ExpansionId::NONE,
        }
    }

    pub fn is_none(self) -> bool {
        self.file == FileId::NONE
    }

    /// This span if it is a real one, otherwise `fallback`.
    pub fn or(self, fallback: Span) -> Span {
        if self.is_none() { fallback } else { self }
    }

    pub fn or_else(self, fallback: impl FnOnce() -> Span) -> Span {
        if self.is_none() { fallback() } else { self }
    }

    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

impl Default for Span {
    fn default() -> Span {
        Span::NONE
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    Define,
    Option,
}

/// The use, at `call`, of a define or an option.
#[derive(Clone, Debug)]
pub struct Expansion {
    pub origin: Origin,
    pub name: Arc<str>,
    pub call: Span,
}

/// Everything that the spans of one compilation refer to.
#[derive(Clone, Debug)]
pub struct Sources {
    files: Vec<SourceFile>,
    expansions: Vec<Expansion>,
}

impl Sources {
    pub fn new(main: SourceFile) -> Sources {
        Sources {
            files: vec![main],
            expansions: Vec::new(),
        }
    }

    pub fn main(&self) -> &SourceFile {
        &self.files[0]
    }

    /// The main file, and those that it took defines from.
    pub fn files(&self) -> &[SourceFile] {
        &self.files
    }

    pub fn file(&self, id: FileId) -> Option<&SourceFile> {
        self.files.get(id.0 as usize)
    }

    /// The id of a file, which is added if it is new.
    pub fn add_file(&mut self, source: &SourceFile) -> FileId {
        let known = self.files.iter().position(|file| file.is_same(source));
        let index = known.unwrap_or_else(|| {
            self.files.push(source.clone());
            self.files.len() - 1
        });
        FileId(index as u32)
    }

    pub fn add_expansion(&mut self, expansion: Expansion) -> ExpansionId {
        self.expansions.push(expansion);
        ExpansionId(self.expansions.len() as u32 - 1)
    }

    /// The names of the defines and options that were used.
    pub fn expanded_names(&self) -> impl Iterator<Item = &str> {
        self.expansions.iter().map(|expansion| &*expansion.name)
    }

    /// The defines and options that led to a span, innermost first.
    pub fn trace(&self, span: Span) -> impl Iterator<Item = &Expansion> {
        let behind = |span: Span| self.expansions.get(span.expansion.0 as usize);
        std::iter::successors(behind(span), move |expansion| behind(expansion.call))
    }

    /// The span itself if the author wrote it, otherwise the nearest call in the author's file that led to it.
    pub fn in_main_file(&self, span: Span) -> Option<Span> {
        let calls = self.trace(span).map(|expansion| expansion.call);
        std::iter::once(span)
            .chain(calls)
            .find(|span| span.file == FileId::MAIN)
    }
}
