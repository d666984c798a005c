//! Balances quotes and brackets before the grammar runs, and finds the line at fault when they do not balance.

use std::ops::Range;

use gdc_source::{Code, Diagnostic, FileId, Span};

use super::MAX_DEPTH;
use super::scan::{Kind, MAX_TOKENS, Mark, Scan, scan};

fn closing(open: u8) -> char {
    match open {
        b'(' => ')',
        b'[' => ']',
        _ => '}',
    }
}

/// The opening bracket of a mark that opens or closes one.
fn bracket_of(mark: &Mark) -> u8 {
    match mark.kind {
        Kind::Open(bracket) | Kind::Close(bracket) => bracket,
        Kind::Bare | Kind::Other => b'(',
    }
}

pub(super) fn check(text: &str, file: FileId) -> Result<(), Diagnostic> {
    let span = |at: usize| Span::new(file, at..at + 1);
    let Scan {
        marks,
        strings,
        unclosed,
        excess,
        ..
    } = scan(text);
    if let Some(at) = text.find('\0').filter(|&at| at < 2) {
        let error = Diagnostic::error(
            Code::StrayCharacter,
            span(at),
            "the file starts with a null byte, so it is not text",
        );
        return Err(error.hint("if it is UTF-16, save it with a byte order mark, or as UTF-8"));
    }
    let mut open: Vec<&Mark> = Vec::new();
    let mut first_fault = None;
    for (index, mark) in marks.iter().enumerate() {
        match mark.kind {
            Kind::Open(_) if open.len() == MAX_DEPTH => {
                let message =
                    format!("brackets are nested more than {MAX_DEPTH} deep, which is the limit");
                return Err(Diagnostic::error(Code::Limit, span(mark.at), message));
            }
            Kind::Open(_) => open.push(mark),
            Kind::Close(bracket)
                if open.pop_if(|top| top.kind == Kind::Open(bracket)).is_none() =>
            {
                first_fault = Some(index);
                break;
            }
            _ => {}
        }
    }
    if let Some(at) = excess {
        let message = format!("the file has more than {MAX_TOKENS} tokens, which is the limit");
        return Err(Diagnostic::error(
            Code::Limit,
            Span::new(file, at..at),
            message,
        ));
    }
    if first_fault.is_none() && open.is_empty() && unclosed.is_none() {
        return Ok(());
    }
    if let Some(unclosed) = unclosed {
        return Err(unclosed_string(text, file, &strings, unclosed));
    }
    Err(
        match best_repair(&marks, first_fault.unwrap_or(marks.len())) {
            Some(Repair {
                change: Change::Remove(index),
                ..
            }) => extra_closer(file, &marks[index]),
            Some(Repair {
                change: Change::Open(index, bracket),
                ..
            }) => {
                let message = format!(
                    "a `{}` seems to be missing on this line",
                    char::from(bracket)
                );
                Diagnostic::error(Code::Bracket, Span::new(file, marks[index].at..marks[index].at), message)
                .hint("going by the indentation, a bracket further down closes one that should open here")
            }
            Some(Repair {
                change: Change::Close(index),
                closed: Some(opener),
            }) => {
                let before = marks.get(index).map_or(text.len(), |mark| mark.at);
                never_closed(file, &opener).related(
                    Span::new(file, before..before),
                    "it should have closed before this",
                )
            }
            // Several brackets are wrong, so no single change helps.
            _ => match (first_fault, open.last()) {
                (Some(index), None) => extra_closer(file, &marks[index]),
                (Some(index), Some(opener)) => never_closed(file, opener).related(
                    span(marks[index].at),
                    "this closes a bracket of another kind",
                ),
                (None, _) => {
                    never_closed(file, first_outdented(&marks).as_ref().unwrap_or(open[0]))
                }
            },
        },
    )
}

fn never_closed(file: FileId, opener: &Mark) -> Diagnostic {
    let bracket = bracket_of(opener);
    let message = format!("this `{}` is never closed", char::from(bracket));
    Diagnostic::error(
        Code::Bracket,
        Span::new(file, opener.at..opener.at + 1),
        message,
    )
    .hint(format!("add a `{}`", closing(bracket)))
}

fn extra_closer(file: FileId, closer: &Mark) -> Diagnostic {
    let bracket = bracket_of(closer);
    let message = format!("this `{}` has nothing to close", closing(bracket));
    Diagnostic::error(
        Code::Bracket,
        Span::new(file, closer.at..closer.at + 1),
        message,
    )
    .hint(format!(
        "remove it, or add the `{}` that it belongs to",
        char::from(bracket)
    ))
}

/// One lost quote turns every later string inside out, so the fault is at the first that looks it.
fn unclosed_string(text: &str, file: FileId, strings: &[Range<usize>], last: usize) -> Diagnostic {
    let inside_out = |string: &&Range<usize>| {
        let (before, inside, after) = (
            &text[..string.start],
            &text[(*string).clone()],
            &text[string.end..],
        );
        before.ends_with(char::is_alphanumeric)
            || after.starts_with(char::is_alphanumeric)
            || inside
                .lines()
                .next()
                .is_some_and(|line| inside.contains('\n') && line.contains(['(', ')', '”']))
    };
    let at = strings
        .iter()
        .find(inside_out)
        .map_or(last, |string| string.start);
    let error = Diagnostic::error(
        Code::UnclosedString,
        Span::new(file, at..at + 1),
        "this quote has no partner",
    );
    let line = text[text[..at].rfind('\n').map_or(0, |end| end + 1)..]
        .lines()
        .next()
        .unwrap_or_default();
    if line.contains(['“', '”']) {
        error.hint("the line has a curly quote, which does not count as one")
    } else {
        error
    }
}

/// One change to the brackets, at the mark with this index.
#[derive(Clone, Copy, PartialEq)]
enum Change {
    /// Closes the innermost open bracket before the mark.
    Close(usize),
    /// Opens a bracket before the mark.
    Open(usize, u8),
    Remove(usize),
}

struct Repair {
    change: Change,
    /// The bracket that [`Change::Close`] closed.
    closed: Option<Mark>,
}

/// Of the single changes that balance the text, the one that agrees best with its indentation.
fn best_repair(marks: &[Mark], first_fault: usize) -> Option<Repair> {
    /// How many marks all the trials together may visit.
    const WORK: usize = 40_000_000;
    let earliest = first_fault.saturating_sub(WORK / (marks.len() + 1));
    let changes = (earliest..=first_fault).flat_map(|index| {
        let mark = marks.get(index);
        let closes = mark.is_some_and(|mark| matches!(mark.kind, Kind::Close(_)));
        let starts_line = mark.is_none_or(|mark| mark.starts_line);
        [
            closes.then_some(Change::Remove(index)),
            (starts_line || index == first_fault).then_some(Change::Close(index)),
            (mark.is_some() && !closes).then_some(Change::Open(index, b'(')),
            (mark.is_some() && !closes).then_some(Change::Open(index, b'{')),
        ]
    });
    let mut best: Option<(usize, Repair)> = None;
    for change in changes.flatten() {
        let limit = best.as_ref().map_or(usize::MAX, |(cost, _)| *cost);
        best = try_change(marks, change, limit).or(best);
    }
    best.map(|(_, repair)| repair)
}

/// How badly the indentation fits after the change, if the brackets then balance and it is under `limit`.
fn try_change(marks: &[Mark], change: Change, limit: usize) -> Option<(usize, Repair)> {
    // Between equals, pointing at a bracket that is there beats supposing one that is not.
    let mut cost = usize::from(matches!(change, Change::Open(..)));
    let mut closed = None;
    // Each open bracket, with the indentation of the last line that started directly inside it.
    let mut open: Vec<(Mark, Option<usize>)> = Vec::new();
    for index in 0..=marks.len() {
        if change == Change::Close(index) {
            closed = Some(open.pop()?.0);
        }
        let Some(&(mut mark)) = marks.get(index) else {
            break;
        };
        if change == Change::Remove(index) {
            continue;
        }
        let added = match change {
            Change::Open(before, bracket) if before == index => Some(Mark {
                kind: Kind::Open(bracket),
                ..mark
            }),
            _ => None,
        };
        mark.starts_line &= added.is_none();
        cost += 4 * usize::from(mark.kind == Kind::Bare && change != Change::Open(index, b'('));
        for mark in added.into_iter().chain([mark]) {
            if let Kind::Close(bracket) = mark.kind {
                let (opener, _) = open.pop_if(|(opener, _)| opener.kind == Kind::Open(bracket))?;
                cost += 2 * usize::from(mark.starts_line && mark.indent != opener.indent);
                continue;
            }
            if mark.starts_line {
                cost += 2 * match open.last_mut() {
                    Some((opener, sibling)) => {
                        let out_of_line = sibling
                            .replace(mark.indent)
                            .is_some_and(|indent| indent != mark.indent);
                        usize::from(mark.indent <= opener.indent) + usize::from(out_of_line)
                    }
                    None => usize::from(mark.indent > 0),
                };
            }
            if matches!(mark.kind, Kind::Open(_)) {
                open.push((mark, None));
            }
        }
        if cost >= limit {
            return None;
        }
    }
    (open.is_empty() && cost < limit).then_some((cost, Repair { change, closed }))
}

/// The first bracket that is still open when a line starts no further in than its own.
fn first_outdented(marks: &[Mark]) -> Option<Mark> {
    let mut open: Vec<Mark> = Vec::new();
    for mark in marks {
        match (mark.kind, open.last()) {
            (Kind::Close(_), _) => drop(open.pop()),
            (_, Some(opener)) if mark.starts_line && mark.indent <= opener.indent => {
                return Some(*opener);
            }
            (Kind::Open(_), _) => open.push(*mark),
            (Kind::Bare | Kind::Other, _) => {}
        }
    }
    None
}

/// An unfinished text, with the quote and the brackets that it leaves open closed at its end.
pub(crate) fn completed(text: &str) -> String {
    let Scan {
        marks, unclosed, ..
    } = scan(text);
    let mut open = Vec::new();
    for mark in marks {
        match mark.kind {
            Kind::Open(bracket) => open.push(closing(bracket)),
            Kind::Close(_) => drop(open.pop()),
            Kind::Bare | Kind::Other => {}
        }
    }
    text.chars()
        .chain(unclosed.map(|_| '"'))
        .chain(['\n'])
        .chain(open.into_iter().rev())
        .collect()
}
