//! The source lines that one diagnostic shows: printable, and of a size that a person can read.

use std::collections::HashMap;
use std::ops::Range;

use codespan_reporting::diagnostic::Label;
use codespan_reporting::files::{Error, Files};

use super::printable::printable;
use super::{FileId, SourceFile, Sources};

/// Of a longer line, only so many bytes are shown.
const LINE_BYTES: usize = 400;
/// A label over more lines than this marks only the first.
const LABEL_LINES: usize = 500;

pub(super) struct Excerpt<'a> {
    sources: &'a Sources,
    /// By file and line, the byte that a long line is shown around.
    focus: HashMap<(FileId, usize), usize>,
}

impl<'a> Excerpt<'a> {
    /// Cuts the labels to what will be shown. Where they are too far apart on one line, the first is kept.
    pub(super) fn new(sources: &'a Sources, labels: &mut Vec<Label<FileId>>) -> Excerpt<'a> {
        let mut excerpt = Excerpt {
            sources,
            focus: HashMap::new(),
        };
        labels.retain_mut(|Label { file_id, range, .. }| {
            let Some(file) = sources
                .file(*file_id)
                .filter(|file| range.end <= file.text().len())
            else {
                return false;
            };
            let (first, last) = (file.line_of(range.start), file.line_of(range.end));
            excerpt
                .focus
                .entry((*file_id, first))
                .or_insert(range.start);
            let shown = excerpt.shown(*file_id, file, first);
            if first == last || last - first > LABEL_LINES || file.line(last).len() > LINE_BYTES {
                range.end = range.end.min(shown.end).min(line_end(file, first));
            }
            (shown.start..=shown.end).contains(&range.start)
        });
        excerpt
    }

    fn shown(&self, id: FileId, file: &SourceFile, line: usize) -> Range<usize> {
        let whole = file.line(line);
        if whole.len() <= LINE_BYTES {
            return whole;
        }
        let start = self
            .focus
            .get(&(id, line))
            .map_or(0, |at| at.saturating_sub(LINE_BYTES / 8))
            .max(whole.start);
        let boundary = |from: usize| {
            (from..whole.end)
                .find(|&at| file.text().is_char_boundary(at))
                .unwrap_or(whole.end)
        };
        boundary(start)..boundary(start + LINE_BYTES)
    }

    fn file(&self, id: FileId) -> Result<&'a SourceFile, Error> {
        self.sources.file(id).ok_or(Error::FileMissing)
    }
}

/// Before the line break, if there is one.
fn line_end(file: &SourceFile, line: usize) -> usize {
    let whole = file.line(line);
    whole.start + file.text()[whole].trim_end_matches('\n').len()
}

impl<'a> Files<'a> for Excerpt<'_> {
    type FileId = FileId;
    type Name = String;
    type Source = &'a str;

    fn name(&'a self, id: FileId) -> Result<String, Error> {
        Ok(printable(self.file(id)?.name()))
    }

    fn source(&'a self, id: FileId) -> Result<&'a str, Error> {
        Ok(self.file(id)?.printable_text())
    }

    fn line_index(&'a self, id: FileId, offset: usize) -> Result<usize, Error> {
        Ok(self.file(id)?.line_of(offset))
    }

    fn line_range(&'a self, id: FileId, line: usize) -> Result<Range<usize>, Error> {
        Ok(self.shown(id, self.file(id)?, line))
    }

    fn column_number(&'a self, id: FileId, _: usize, offset: usize) -> Result<usize, Error> {
        Ok(self.file(id)?.line_and_column(offset).1)
    }
}
