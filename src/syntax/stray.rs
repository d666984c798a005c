//! Words the error for a character that the language has no use for.
//!
//! A fix is certain only where the characters on both sides leave one reading: `1,5` and `1–5` may be anything.

use gdc_source::{Code, Diagnostic, FileId, Span};

const DOUBLE_QUOTES: &str = "“”„";
const SINGLE_QUOTES: &str = "‘’'`";

/// Whether a token ends or starts here anyway.
fn is_gap(neighbour: Option<char>) -> bool {
    neighbour.is_none_or(|neighbour| neighbour.is_whitespace() || "(){}".contains(neighbour))
}

/// For the character `stray`, which is at `start`.
pub(super) fn error(text: &str, file: FileId, start: usize, stray: char) -> Diagnostic {
    let end = start + stray.len_utf8();
    let (before, after) = (
        text[..start].chars().next_back(),
        text[end..].chars().next(),
    );
    let is_digit =
        |neighbour: Option<char>| neighbour.is_some_and(|neighbour| neighbour.is_ascii_digit());
    let error = |message: String| {
        Diagnostic::error(Code::StrayCharacter, Span::new(file, start..end), message)
    };
    if let Some(family) = [DOUBLE_QUOTES, SINGLE_QUOTES]
        .into_iter()
        .find(|family| family.contains(stray))
    {
        let kind = if stray.is_ascii() {
            "the wrong"
        } else {
            "curly"
        };
        return quoted(
            text,
            family,
            error(format!(
                "this string has {kind} quotes; strings take straight double quotes"
            )),
        );
    }
    // In a call of a define, a space after a label splits the argument in two.
    let follows_label = before == Some(':');
    if stray.is_whitespace() || matches!(stray, '\u{200b}' | '\u{feff}' | '\u{2060}') {
        let name = if stray == '\u{a0}' {
            "a no-break space"
        } else {
            "an invisible character"
        };
        let is_seen = stray.is_whitespace() && !(is_digit(before) && is_digit(after));
        return error(format!(
            "{name} (U+{:04X}) stands where a plain space belongs",
            stray as u32
        ))
        .hint("it was probably pasted from a document; replace it with a space")
        .fixed_by(" ")
        .certain_if(!follows_label && (is_seen || is_gap(before) || is_gap(after)));
    }
    let error = error(format!(
        "`{}` has no meaning outside a string",
        stray.escape_debug()
    ));
    match stray {
        ',' => {
            let follows_value =
                !follows_label && !text[..start].trim_end().ends_with([',', '(', '{']);
            let is_lone =
                follows_value && !is_digit(after) && !text[end..].trim_start().starts_with(',');
            error
                .hint("separate arguments with spaces alone")
                .fixed_by(" ")
                .certain_if(is_lone)
        }
        ';' => error
            .hint("separate arguments with spaces alone; a comment starts with `//`")
            .fixed_by(" "),
        '–' | '−' => {
            let is_minus =
                before == Some('(') || (is_gap(before) || follows_label) && is_digit(after);
            error.did_you_mean(Some("-")).certain_if(is_minus)
        }
        '—' => error.did_you_mean(Some("-")),
        ':' => error.hint("a label is followed at once by its colon, as in `if:`"),
        _ => error,
    }
}

/// Stretches the error at an opening quote over its string, if that closes on the same line.
fn quoted(text: &str, family: &str, error: Diagnostic) -> Diagnostic {
    /// Nobody types a longer string in such quotes, and the search must be short.
    const REACH: usize = 2000;
    let opening = error.span.range();
    let line = || {
        text[opening.end..]
            .char_indices()
            .take(REACH)
            .take_while(|&(_, next)| next != '\n')
    };
    let any_quote =
        || line().find(|&(_, next)| DOUBLE_QUOTES.contains(next) || SINGLE_QUOTES.contains(next));
    let Some((length, closing)) = line()
        .find(|&(_, next)| family.contains(next))
        .or_else(any_quote)
    else {
        return error;
    };
    let (inside, end) = (
        &text[opening.end..][..length],
        opening.end + length + closing.len_utf8(),
    );
    let (before, after) = (
        text[..opening.start].chars().next_back(),
        text[end..].chars().next(),
    );
    let stands_alone =
        (is_gap(before) || before == Some(':')) && (is_gap(after) || after == Some(','));
    let is_plain = !inside.contains(['"', '\\', '(', ')', '{', '}']) && !inside.contains("//");
    Diagnostic {
        span: Span::new(error.span.file, opening.start..end),
        ..error
    }
    .did_you_mean(Some(format!("\"{inside}\"")))
    .certain_if(family.contains(closing) && stands_alone && is_plain)
}
