//! One named text, decoded from however it was saved.

use std::fs::File;
use std::io::{self, Read};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use super::decode::{Coding, decoded};
use super::printable::printable_in_place;

/// A text with the name that diagnostics call it by. Cloning is cheap.
#[derive(Clone, Debug)]
pub struct SourceFile(Arc<Contents>);

#[derive(Debug)]
struct Contents {
    name: String,
    path: Option<PathBuf>,
    text: String,
    coding: Coding,
    /// Whether encoding the text again gives the bytes that it was read from.
    is_lossless: bool,
    line_break: &'static str,
    mixes_line_breaks: bool,
    line_starts: OnceLock<Vec<u32>>,
    printable_text: OnceLock<String>,
}

impl Contents {
    fn new(name: String, path: Option<PathBuf>, mut text: String) -> Contents {
        let (mut line_break, mut mixes_line_breaks) = ("\n", false);
        if text.contains('\r') {
            let plain = text.replace("\r\n", "\n").replace('\r', "\n");
            line_break = ["\r\n", "\n"]
                .into_iter()
                .find(|style| text.contains(style))
                .unwrap_or("\r");
            mixes_line_breaks = plain.replace('\n', line_break) != text;
            text = plain;
        }
        if text.starts_with('\u{feff}') {
            text.remove(0);
        }
        let (coding, line_starts, printable_text) =
            (Coding::PLAIN, OnceLock::new(), OnceLock::new());
        Contents {
            name,
            path,
            text,
            coding,
            is_lossless: true,
            line_break,
            mixes_line_breaks,
            line_starts,
            printable_text,
        }
    }
}

impl SourceFile {
    /// The largest file that is read, in bytes.
    pub const MAX_BYTES: usize = 16 << 20;

    /// Wraps text that is already in memory.
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> SourceFile {
        SourceFile(Arc::new(Contents::new(name.into(), None, text.into())))
    }

    /// Reads a file saved as UTF-8, as UTF-16 with a byte order mark or in a legacy encoding such as Windows-1252, with
    /// any style of line break.
    pub fn read(path: impl AsRef<Path>) -> io::Result<SourceFile> {
        let path = path.as_ref();
        SourceFile::decode(
            path.display().to_string(),
            Some(path.to_owned()),
            File::open(path)?,
        )
    }

    /// Reads a stream to its end, and decodes it as [`SourceFile::read`] does.
    pub fn from_reader(name: impl Into<String>, reader: impl Read) -> io::Result<SourceFile> {
        SourceFile::decode(name.into(), None, reader)
    }

    fn decode(name: String, path: Option<PathBuf>, reader: impl Read) -> io::Result<SourceFile> {
        let mut bytes = Vec::with_capacity(16 << 10);
        if reader
            .take(SourceFile::MAX_BYTES as u64 + 1)
            .read_to_end(&mut bytes)?
            > SourceFile::MAX_BYTES
        {
            let message = format!(
                "the file is larger than the limit of {} MiB",
                SourceFile::MAX_BYTES >> 20
            );
            return Err(io::Error::new(io::ErrorKind::FileTooLarge, message));
        }
        let (text, coding) = decoded(&bytes[..])?;
        let text = io::read_to_string(text)?;
        let is_lossless = coding.encode(&text).is_some_and(|again| again == bytes);
        Ok(SourceFile(Arc::new(Contents {
            coding,
            is_lossless,
            ..Contents::new(name, path, text)
        })))
    }

    /// The name shown in diagnostics.
    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// The file that the text was read from, if any.
    pub fn path(&self) -> Option<&Path> {
        self.0.path.as_deref()
    }

    /// The decoded text, with `\n` between lines.
    pub fn text(&self) -> &str {
        &self.0.text
    }

    /// A file whose contents an editor or a fix has changed, but not yet saved.
    pub fn edited(name: &str, path: Option<&Path>, text: String) -> SourceFile {
        SourceFile(Arc::new(Contents::new(
            name.to_owned(),
            path.map(Path::to_owned),
            text,
        )))
    }

    /// The text as diagnostics show it.
    pub(super) fn printable_text(&self) -> &str {
        self.0
            .printable_text
            .get_or_init(|| printable_in_place(self.text()))
    }

    /// New text for this file, with the line breaks that it was saved with.
    pub fn with_line_breaks(&self, text: &str) -> String {
        text.replace('\n', self.0.line_break)
    }

    pub fn mixes_line_breaks(&self) -> bool {
        self.0.mixes_line_breaks
    }

    /// New contents for this file, in the encoding that it was saved in. Fails if that could alter what is kept.
    pub fn as_saved(&self, text: &str) -> Result<Vec<u8>, String> {
        let Contents {
            coding,
            is_lossless,
            ..
        } = *self.0;
        coding.encode(&self.with_line_breaks(text)).filter(|_| is_lossless).ok_or_else(|| {
            format!("it reads as {}, but some of its bytes could not be written back; save it as UTF-8", coding.name())
        })
    }

    fn line_starts(&self) -> &[u32] {
        let starts = || {
            codespan_reporting::files::line_starts(self.text())
                .map(|start| start as u32)
                .collect()
        };
        self.0.line_starts.get_or_init(starts)
    }

    /// The bytes of a line, counted from 0, with its line break. A line past the end is empty.
    pub fn line(&self, line: usize) -> Range<usize> {
        let start_of = |line: usize| {
            self.line_starts()
                .get(line)
                .map_or(self.text().len(), |&start| start as usize)
        };
        start_of(line)..start_of(line + 1)
    }

    /// The line that holds a byte, counted from 0.
    pub fn line_of(&self, offset: usize) -> usize {
        self.line_starts()
            .partition_point(|&start| start as usize <= offset)
            - 1
    }

    /// The line and the column of a byte, both counted from 1, the column in characters.
    pub fn line_and_column(&self, offset: usize) -> (usize, usize) {
        let line = self.line_of(offset);
        let before = self
            .text()
            .get(self.line(line).start..offset)
            .unwrap_or_default();
        (line + 1, before.chars().count() + 1)
    }

    pub fn is_same(&self, other: &SourceFile) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const CLEAN: &str = "(game \"Café – €\"\n)\n";

    fn read(bytes: &[u8]) -> String {
        SourceFile::from_reader("test", bytes)
            .unwrap()
            .text()
            .to_owned()
    }

    #[test]
    fn every_encoding_and_line_break_reads_the_same() {
        assert_eq!(
            read(format!("\u{feff}{}", CLEAN.replace('\n', "\r\n")).as_bytes()),
            CLEAN
        );
        assert_eq!(read(CLEAN.replace('\n', "\r").as_bytes()), CLEAN);
        assert_eq!(read(b"(game \"Caf\xe9 \x96 \x80\"\n)\n"), CLEAN);
        for unit in [u16::to_le_bytes, u16::to_be_bytes] {
            let bytes: Vec<u8> = format!("\u{feff}{CLEAN}")
                .encode_utf16()
                .flat_map(unit)
                .collect();
            assert_eq!(read(&bytes), CLEAN);
        }
    }

    #[test]
    fn an_endless_stream_is_refused() {
        let error = SourceFile::from_reader("test", io::repeat(b' ')).unwrap_err();
        assert_eq!(error.kind(), io::ErrorKind::FileTooLarge);
    }

    #[test]
    fn columns_count_characters() {
        assert_eq!(SourceFile::new("test", "a\né b").line_and_column(5), (2, 3));
    }
}
