//! An open file, and the protocol's ways to name it and places in it.

use std::ops::Range;
use std::path::{Path, PathBuf};

use gdc_source::SourceFile;
use lsp_types::{self as lsp, Uri};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

use crate::Source;

#[derive(Clone)]
pub(super) struct Document {
    pub(super) source: Source,
    /// The editor's text begins with a byte order mark, which the source has not.
    pub(super) has_mark: bool,
}

impl Document {
    pub(super) fn new(uri: &Uri, text: String) -> Document {
        Document {
            has_mark: text.starts_with('\u{feff}'),
            source: SourceFile::edited(uri.as_str(), path_of(uri).as_deref(), text).into(),
        }
    }

    /// The byte at a position, whose column counts UTF-16 units. One past the end of a line or the file is moved back.
    pub(super) fn offset(&self, position: lsp::Position) -> usize {
        let text = self.source.text();
        let start = self.source.line(position.line as usize).start;
        let mut units = usize::from(self.has_mark && position.line == 0);
        let past = text[start..].char_indices().find(|&(_, character)| {
            units += character.len_utf16();
            character == '\n' || units > position.character as usize
        });
        past.map_or(text.len(), |(at, _)| start + at)
    }

    pub(super) fn range(&self, bytes: Range<usize>) -> lsp::Range {
        let position = |offset: usize| {
            let line = self.source.line_of(offset);
            let before = self
                .source
                .text()
                .get(self.source.line(line).start..offset)
                .unwrap_or_default();
            let units = if before.is_ascii() {
                before.len()
            } else {
                before.encode_utf16().count()
            };
            lsp::Position::new(
                line as u32,
                units as u32 + u32::from(self.has_mark && line == 0),
            )
        };
        lsp::Range::new(position(bytes.start), position(bytes.end))
    }
}

fn path_of(uri: &Uri) -> Option<PathBuf> {
    let path = percent_decode_str(uri.as_str().strip_prefix("file://")?)
        .decode_utf8()
        .ok()?;
    Some(PathBuf::from(if cfg!(windows) {
        path.trim_start_matches('/')
    } else {
        &path
    }))
}

pub(super) fn uri_of(path: &Path) -> Option<Uri> {
    const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC
        .remove(b'/')
        .remove(b'.')
        .remove(b'-')
        .remove(b'_');
    let path = std::path::absolute(path)
        .ok()?
        .to_str()?
        .replace(std::path::MAIN_SEPARATOR, "/");
    format!(
        "file:///{}",
        utf8_percent_encode(path.trim_start_matches('/'), ESCAPED)
    )
    .parse()
    .ok()
}
