//! One named text, decoded from however it was saved.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

/// The largest file that is read, in bytes.
const MAX_BYTES: u64 = 16 << 20;

/// A `.lud` text with the name that diagnostics call it by. Cloning is cheap.
#[derive(Clone, Debug)]
pub struct Source(Arc<Contents>);

#[derive(Debug)]
struct Contents {
    name: String,
    path: Option<PathBuf>,
    text: String,
    /// Whether it was saved with Windows line breaks.
    crlf: bool,
    line_starts: OnceLock<Vec<usize>>,
}

impl Source {
    /// Wraps text that is already in memory.
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Source {
        Source::build(name.into(), None, text.into())
    }

    /// Reads a file saved as UTF-8, UTF-16 or Windows-1252, with any style of line break.
    pub fn read(path: impl AsRef<Path>) -> io::Result<Source> {
        let path = path.as_ref();
        let text = read_text(File::open(path)?)?;
        Ok(Source::build(path.display().to_string(), Some(path.to_owned()), text))
    }

    /// Reads a stream to its end, and decodes it as [`Source::read`] does.
    pub fn from_reader(name: impl Into<String>, reader: impl Read) -> io::Result<Source> {
        Ok(Source::new(name, read_text(reader)?))
    }

    fn build(name: String, path: Option<PathBuf>, mut text: String) -> Source {
        let crlf = text.contains("\r\n");
        if text.contains('\r') {
            text = text.replace("\r\n", "\n").replace('\r', "\n");
        }
        if text.starts_with('\u{feff}') {
            text.remove(0);
        }
        Source(Arc::new(Contents { name, path, text, crlf, line_starts: OnceLock::new() }))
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
    pub(crate) fn edited(name: &str, path: Option<&Path>, text: String) -> Source {
        Source::build(name.to_owned(), path.map(Path::to_owned), text)
    }

    /// New contents for this file, with the line breaks that it was saved with.
    pub(crate) fn as_saved(&self, text: &str) -> String {
        if self.0.crlf { text.replace('\n', "\r\n") } else { text.to_owned() }
    }

    pub(crate) fn line_starts(&self) -> &[usize] {
        self.0.line_starts.get_or_init(|| codespan_reporting::files::line_starts(self.text()).collect())
    }

    /// The line that holds a byte, counted from 0.
    pub(crate) fn line_of(&self, offset: usize) -> usize {
        self.line_starts().partition_point(|&start| start <= offset) - 1
    }

    /// The line and the column of a byte, both counted from 1, the column in characters.
    pub(crate) fn line_and_column(&self, offset: usize) -> (usize, usize) {
        let line = self.line_of(offset);
        let before = self.text().get(self.line_starts()[line]..offset).unwrap_or_default();
        (line + 1, before.chars().count() + 1)
    }

    pub(crate) fn is_same(&self, other: &Source) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

fn read_text(reader: impl Read) -> io::Result<String> {
    let mut bytes = Vec::with_capacity(16 << 10);
    reader.take(MAX_BYTES + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > MAX_BYTES {
        let message = format!("the file is larger than the limit of {} MiB", MAX_BYTES >> 20);
        return Err(io::Error::new(io::ErrorKind::FileTooLarge, message));
    }
    Ok(decode(bytes))
}

fn decode(bytes: Vec<u8>) -> String {
    // Without a byte order mark, UTF-16 shows in its first character, which in any game is ASCII.
    match bytes[..] {
        [0xff, 0xfe, ..] | [1..=0x7f, 0, ..] => decode_utf16(&bytes, u16::from_le_bytes),
        [0xfe, 0xff, ..] | [0, 1..=0x7f, ..] => decode_utf16(&bytes, u16::from_be_bytes),
        _ => String::from_utf8(bytes).unwrap_or_else(|error| decode_mixed(error.as_bytes())),
    }
}

fn decode_utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> String {
    let units = bytes.chunks_exact(2).map(|pair| unit([pair[0], pair[1]]));
    char::decode_utf16(units).map(|decoded| decoded.unwrap_or(char::REPLACEMENT_CHARACTER)).collect()
}

/// Reads as Windows-1252 whatever is not UTF-8, since a file that two editors have saved can hold both.
fn decode_mixed(bytes: &[u8]) -> String {
    const FROM_0X80: &str = "€\u{81}‚ƒ„…†‡ˆ‰Š‹Œ\u{8d}Ž\u{8f}\u{90}‘’“”•–—˜™š›œ\u{9d}žŸ";
    let windows = |&byte: &u8| FROM_0X80.chars().nth(usize::from(byte & 0x7f)).unwrap_or(char::from(byte));
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        text.push_str(chunk.valid());
        text.extend(chunk.invalid().iter().map(windows));
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    const CLEAN: &str = "(game \"Café – €\"\n)\n";

    fn read(bytes: &[u8]) -> String {
        Source::from_reader("test", bytes).unwrap().text().to_owned()
    }

    #[test]
    fn every_encoding_and_line_break_reads_the_same() {
        assert_eq!(read(format!("\u{feff}{}", CLEAN.replace('\n', "\r\n")).as_bytes()), CLEAN);
        assert_eq!(read(CLEAN.replace('\n', "\r").as_bytes()), CLEAN);
        assert_eq!(read(b"(game \"Caf\xe9 \x96 \x80\"\n)\n"), CLEAN);
        for mark in ["", "\u{feff}"] {
            for unit in [u16::to_le_bytes, u16::to_be_bytes] {
                let bytes: Vec<u8> = format!("{mark}{CLEAN}").encode_utf16().flat_map(unit).collect();
                assert_eq!(read(&bytes), CLEAN);
            }
        }
    }

    #[test]
    fn an_endless_stream_is_refused() {
        let error = Source::from_reader("test", io::repeat(b' ')).unwrap_err();
        assert_eq!(error.kind(), io::ErrorKind::FileTooLarge);
    }

    #[test]
    fn columns_count_characters() {
        assert_eq!(Source::new("test", "a\né b").line_and_column(5), (2, 3));
    }
}
