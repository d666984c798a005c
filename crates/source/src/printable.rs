//! Users' text, without the characters that could drive a terminal, reorder what is shown or break an XML file.

pub fn is_unprintable(character: char) -> bool {
    // Marks of direction, separators of lines, embeddings and overrides, isolates, and the two that XML forbids.
    character.is_control()
        || matches!(character, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
        || matches!(character, '\u{fffe}' | '\u{ffff}')
}

/// On one line.
pub fn printable(text: &str) -> String {
    text.replace(is_unprintable, " ")
}

/// With its line breaks.
pub fn printable_lines(text: &str) -> String {
    text.replace(
        |character| character != '\n' && is_unprintable(character),
        " ",
    )
}

/// With its line breaks and tabs, and with every byte at its old offset, so that spans still fit.
pub(super) fn printable_in_place(text: &str) -> String {
    let shown = |character: char| match character.len_utf8() {
        _ if matches!(character, '\n' | '\t') || !is_unprintable(character) => character,
        1 => ' ',
        2 => '\u{a0}',
        _ => char::REPLACEMENT_CHARACTER,
    };
    text.chars().map(shown).collect()
}
