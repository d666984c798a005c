//! The lines that the rules look for: how long they are, and which way they may run.

use std::collections::BTreeSet;

use super::term::Term;
use crate::distance::bag::Bag;

/// Games of longer and shorter lines are still close kin.
const WEIGHT: f32 = 0.5;

pub(super) fn lines(game: &Term) -> Bag {
    let (mut found, mut pending) = (BTreeSet::new(), vec![game]);
    while let Some(term) = pending.pop() {
        pending.extend(&term.parts);
        if term.head != "is Line" {
            continue;
        }
        let length = term.arg("length").and_then(|length| length.number);
        found.extend(length.map(|length| format!("lines of {length}")));
        found.extend(match term.arg("direction").map(|way| way.head) {
            Some("Orthogonal") => Some("orthogonal lines".to_owned()),
            Some("Diagonal") => Some("diagonal lines".to_owned()),
            _ => None,
        });
    }
    found.into_iter().map(|name| (name, WEIGHT)).collect()
}
