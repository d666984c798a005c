//! One quick pass over a text, for its brackets, strings and comments. It works on text that does not parse, too.

use std::ops::Range;

/// How many tokens a file may have as written. Each costs memory in every later phase.
pub(super) const MAX_TOKENS: usize = 1_000_000;

/// Something outside comments that bears on the balance.
#[derive(Clone, Copy)]
pub(super) struct Mark {
    pub(super) kind: Kind,
    pub(super) at: usize,
    /// The width of its line's indentation.
    pub(super) indent: usize,
    pub(super) starts_line: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Open(u8),
    /// Holds the opening bracket that it goes with.
    Close(u8),
    /// A word in lower case that is no label and follows no `(`, as a ludeme's name does once it has lost its bracket.
    Bare,
    /// Any other token that starts a line.
    Other,
}

#[derive(Default)]
pub(super) struct Scan {
    pub(super) marks: Vec<Mark>,
    /// With their quotes.
    pub(super) strings: Vec<Range<usize>>,
    pub(super) comments: Vec<Range<usize>>,
    pub(super) unclosed: Option<usize>,
    /// The first token past the limit, at which the scan stopped.
    pub(super) excess: Option<usize>,
}

fn is_bare(bytes: &[u8], at: usize) -> bool {
    let starts_word = bytes[at].is_ascii_lowercase()
        && bytes[..at]
            .last()
            .is_some_and(|byte| b" \n\t:{)".contains(byte));
    starts_word
        && !bytes[..at].trim_ascii_end().ends_with(b"(")
        && bytes[at..]
            .iter()
            .find(|byte| !byte.is_ascii_alphanumeric())
            != Some(&b':')
}

/// Every mark of punctuation counts as a token, so the grammar never finds more than are counted.
fn starts_token(bytes: &[u8], at: usize) -> bool {
    let in_word = |byte: &u8| byte.is_ascii_alphanumeric() || b"._-".contains(byte);
    let goes_on =
        in_word(&bytes[at]) && bytes[..at].last().is_some_and(in_word) || bytes[at] & 0xc0 == 0x80;
    !goes_on && !bytes[at].is_ascii_whitespace()
}

pub(super) fn scan(text: &str) -> Scan {
    let (bytes, mut scan, mut tokens) = (text.as_bytes(), Scan::default(), 0);
    let (mut at, mut indent, mut starts_line) = (0, 0, true);
    while let Some(&byte) = bytes.get(at) {
        tokens += usize::from(starts_token(bytes, at));
        if tokens > MAX_TOKENS {
            scan.excess = Some(at);
            break;
        }
        let mut next = at + 1;
        match byte {
            b'\n' => (indent, starts_line) = (0, true),
            b' ' if starts_line => indent += 1,
            b'\t' if starts_line => indent += 4 - indent % 4,
            b'\x0c' => {}
            b'/' if bytes.get(next) == Some(&b'/') => {
                next += bytes[next..]
                    .iter()
                    .take_while(|&&byte| byte != b'\n')
                    .count();
                scan.comments.push(at..next);
            }
            _ => {
                let kind = match byte {
                    b'(' | b'{' | b'[' => Kind::Open(byte),
                    b')' => Kind::Close(b'('),
                    b'}' => Kind::Close(b'{'),
                    b']' => Kind::Close(b'['),
                    _ if is_bare(bytes, at) => Kind::Bare,
                    _ => Kind::Other,
                };
                if starts_line || kind != Kind::Other {
                    scan.marks.push(Mark {
                        kind,
                        at,
                        indent,
                        starts_line,
                    });
                }
                starts_line = false;
                if byte == b'"' {
                    let Some(end) =
                        (next..bytes.len()).find(|&i| bytes[i] == b'"' && bytes[i - 1] != b'\\')
                    else {
                        scan.unclosed = Some(at);
                        break;
                    };
                    next = end + 1;
                    scan.strings.push(at..next);
                }
            }
        }
        at = next;
    }
    scan
}

/// With their quotes.
pub(crate) fn strings(text: &str) -> impl Iterator<Item = &str> {
    scan(text).strings.into_iter().map(|bytes| &text[bytes])
}

pub(super) fn comments(text: &str) -> impl Iterator<Item = &str> {
    scan(text).comments.into_iter().map(|bytes| &text[bytes])
}

/// The name of each `(define "Name" ...)`, and whether it stands outside all brackets.
pub(crate) fn define_names(text: &str) -> Vec<(&str, bool)> {
    let Scan {
        marks,
        strings,
        comments,
        ..
    } = scan(text);
    let next_token = |mut at: usize| loop {
        at = text.len() - text[at..].trim_ascii_start().len();
        match comments.binary_search_by_key(&at, |comment| comment.start) {
            Ok(index) => at = comments[index].end,
            Err(_) => return at,
        }
    };
    let name_after = |bracket: usize| {
        let head =
            Some(next_token(bracket + 1)).filter(|&head| text[head..].starts_with("define"))?;
        let name = &strings[strings
            .binary_search_by_key(&next_token(head + "define".len()), |each| each.start)
            .ok()?];
        Some(&text[name.start + 1..name.end - 1])
    };
    let (mut names, mut depth) = (Vec::new(), 0usize);
    for mark in marks {
        match mark.kind {
            Kind::Open(bracket) => {
                names.extend(
                    name_after(mark.at)
                        .filter(|_| bracket == b'(')
                        .map(|name| (name, depth == 0)),
                );
                depth += 1;
            }
            Kind::Close(_) => depth = depth.saturating_sub(1),
            Kind::Bare | Kind::Other => {}
        }
    }
    names
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn defines_are_found_in_any_layout_but_not_in_comments_or_strings() {
        let text = "(define \"A\" (/ 1 2)) ( define // why\n \"B\" \"http://x\") (define\"C\" (define \"D\" 1))\n\
                    // (define \"E\" 1)\n\"(define \\\"F\\\" 1)\" (defined \"G\")";
        assert_eq!(
            define_names(text),
            [("A", true), ("B", true), ("C", true), ("D", false)]
        );
    }
}
