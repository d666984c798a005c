//! Words that the terminal and the pages share.

use gdc_engine::Position;
use gdc_engine::schema::Piece;

use super::events::Capture;

/// The name without its owner's number.
pub(super) fn kind_name(piece: &Piece) -> &str {
    (piece.name.strip_suffix(&piece.owner.to_string()))
        .filter(|name| !name.is_empty() && piece.numeral.is_none())
        .unwrap_or(&piece.name)
}

pub(super) fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    let first = letters.next().into_iter().flat_map(char::to_uppercase);
    first.chain(letters).collect()
}

/// A term of logic without its outer brackets.
pub(super) fn unbracketed(term: &str) -> &str {
    let inner = term
        .strip_prefix('(')
        .and_then(|rest| rest.strip_suffix(')'));
    inner.unwrap_or(term)
}

/// "a, b and c", where `and` is the conjunction.
pub(super) fn joined(items: &[impl AsRef<str>], and: &str) -> String {
    let items: Vec<&str> = items.iter().map(AsRef::as_ref).collect();
    match items.split_last() {
        Some((last, others @ [_, ..])) => format!("{} {and} {last}", others.join(", ")),
        _ => items.concat(),
    }
}

/// Whose move it is, or how the game ended.
pub(super) fn standing(position: &Position, named: impl Fn(usize) -> String) -> String {
    let (players, turn) = (position.game().players(), &position.state().turn);
    let is_best =
        |&it: &usize| (1..=players).all(|other| position.rank(it) <= position.rank(other));
    let best: Vec<usize> = (1..=players).filter(is_best).collect();
    match best[..] {
        _ if !position.is_over() => format!("{} to move", named(position.mover())),
        [only] if players == 1 && turn.losers.contains(only as i32) => {
            format!("{} loses", named(only))
        }
        [only] if players > 1 || turn.winners.contains(only as i32) => {
            format!("{} wins", named(only))
        }
        // A lone player's loss and draw rank alike.
        [only] if players == 1 => format!("{} does not win", named(only)),
        _ if best.len() == players => "Draw".to_owned(),
        _ => {
            let names: Vec<String> = best.into_iter().map(named).collect();
            format!("{} win", names.join(" and "))
        }
    }
}

/// Some captured pieces, as in `Queen` or `Disc ×3, King`. Empty if there are none.
pub(super) fn taken<'a>(captures: impl Iterator<Item = &'a Capture>) -> String {
    let mut totals: Vec<(&str, i64)> = Vec::new();
    for capture in captures {
        match totals.iter_mut().find(|(name, _)| *name == capture.name) {
            Some((_, total)) => *total += i64::from(capture.count),
            None => totals.push((&capture.name, capture.count.into())),
        }
    }
    let each = totals.into_iter().map(|(name, total)| match total {
        1 => name.to_owned(),
        _ => format!("{name} ×{total}"),
    });
    each.collect::<Vec<_>>().join(", ")
}
