//! Bytes to text, for every file that gdc reads, and back again for the games that it rewrites.

use std::io::{self, Cursor, Read};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};
use encoding_rs_io::DecodeReaderBytesBuilder;

/// How much of a stream its encoding is told from.
const HEAD_BYTES: u64 = 512 << 10;

/// How a text was saved.
#[derive(Clone, Copy, Debug)]
pub struct Coding {
    encoding: &'static Encoding,
    has_bom: bool,
}

/// A stream as UTF-8, without any byte order mark.
pub fn decoded(mut bytes: impl Read) -> io::Result<(impl Read, Coding)> {
    let mut head = Vec::new();
    let is_whole = (bytes.by_ref().take(HEAD_BYTES).read_to_end(&mut head)? as u64) < HEAD_BYTES;
    let coding = Coding::of(&head, is_whole);
    let text = DecodeReaderBytesBuilder::new()
        .encoding(Some(coding.encoding))
        .build(Cursor::new(head).chain(bytes));
    Ok((text, coding))
}

impl Coding {
    pub(super) const PLAIN: Coding = Coding {
        encoding: UTF_8,
        has_bom: false,
    };

    fn of(head: &[u8], is_whole: bool) -> Coding {
        if let Some((encoding, _)) = Encoding::for_bom(head) {
            return Coding {
                encoding,
                has_bom: true,
            };
        }
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        detector.feed(head, is_whole);
        // The domain of a western country makes Windows-1252 the answer when a few accents leave it in doubt.
        Coding {
            encoding: detector.guess(Some(b"uk"), Utf8Detection::Allow),
            has_bom: false,
        }
    }

    pub(super) fn name(self) -> &'static str {
        self.encoding.name()
    }

    /// `None` if the encoding lacks one of the characters.
    pub(super) fn encode(self, text: &str) -> Option<Vec<u8>> {
        let text = [if self.has_bom { "\u{feff}" } else { "" }, text].concat();
        // encoding_rs reads UTF-16, but does not write it.
        if self.encoding == UTF_16LE || self.encoding == UTF_16BE {
            let unit = if self.encoding == UTF_16LE {
                u16::to_le_bytes
            } else {
                u16::to_be_bytes
            };
            return Some(text.encode_utf16().flat_map(unit).collect());
        }
        let (bytes, _, lacks_one) = self.encoding.encode(&text);
        (!lacks_one).then(|| bytes.into_owned())
    }
}
