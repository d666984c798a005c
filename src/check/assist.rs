//! What may be written at a place in an unfinished text, and what a word there means, for editors.

use std::collections::BTreeSet;

use super::align::{Aligner, UNKNOWN, words_of};
use super::language::{Language, Opening};
use super::matcher::Matcher;
use super::slots::Slot;
use super::{Kind, Shape};
use crate::expand::{self, Expr};
use crate::syntax::{Bracket, Term, Tree};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Offer {
    Ludeme,
    Label,
    Constant,
}

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Completion {
    pub(crate) text: String,
    pub(crate) offer: Offer,
    /// A form, or a type.
    pub(crate) detail: String,
    /// Markdown; may be empty.
    pub(crate) doc: String,
}

/// The groups that lead to a token, outermost first, each with the index of the next step.
type Path<'a> = Vec<(Bracket, &'a [Tree], usize)>;

/// The token at a byte offset, and the way to it.
pub(crate) fn token_at(trees: &[Tree], offset: usize) -> Option<(&Tree, Path<'_>)> {
    let holds = |tree: &Tree| tree.span.range().contains(&offset);
    let (mut tree, mut path) = (trees.iter().find(|tree| holds(tree))?, Vec::new());
    while let Term::Group(bracket, items) = &tree.term {
        let index = items.iter().position(holds)?;
        path.push((*bracket, &items[..], index));
        tree = &items[index];
    }
    Some((tree, path))
}

/// Whether a row could fill one of the slots. With none known, as in a define, any row could.
fn suits(opening: &Opening, slots: &[Slot]) -> bool {
    let is_result = |kind: &Kind| kind.is(opening.row.returns);
    slots.is_empty()
        || slots
            .iter()
            .any(|slot| matches!(slot.shape, Shape::Kind(kind) if is_result(kind)))
}

/// The rows that a call's first words select: those with the longest head, and of the wanted kinds if any are.
fn openings_of(
    language: &'static Language,
    items: &[Tree],
    slots: &[Slot],
) -> Vec<&'static Opening> {
    let opens = |opening: &&Opening| {
        opening
            .words
            .iter()
            .enumerate()
            .all(|(at, word)| items.get(at).and_then(Tree::word) == Some(word))
    };
    let alike = language.starting_with(items.first().and_then(Tree::word).unwrap_or_default());
    let mut openings: Vec<_> = alike.iter().filter(opens).collect();
    if openings.iter().any(|opening| suits(opening, slots)) {
        openings.retain(|opening| suits(opening, slots));
    }
    let longest = openings.first().map_or(0, |opening| opening.words.len());
    openings.retain(|opening| opening.words.len() == longest);
    openings
}

/// What may follow `before`, the start of a call that fills one of `slots`.
fn next_slots(language: &'static Language, before: &[Tree], slots: &[Slot]) -> Vec<Slot> {
    let (label, before) = match before.split_last() {
        Some((
            Tree {
                term: Term::Label { name, .. },
                ..
            },
            rest,
        )) => (Some(&**name), rest),
        _ => (None, before),
    };
    let mut found = Vec::new();
    for opening in openings_of(language, before, slots) {
        // An argument that a define or an option supplies is `None`, and may fill anything.
        let is_open = |text: &String| text.starts_with(['#', '<']) || text.starts_with("(\"");
        let units = before[opening.words.len()..]
            .chunk_by(|tree, _| matches!(tree.term, Term::Label { .. }));
        let texts = units.map(|unit| unit.iter().map(Tree::to_string).collect::<String>());
        let args: Vec<Option<Expr>> = texts
            .map(|text| {
                Some(text)
                    .filter(|text| !is_open(text))
                    .and_then(|text| expand::literal(&text))
            })
            .collect();
        let mut aligner = Aligner::new(Matcher::new(language));
        let (params, all) = (opening.row.params, aligner.slots_of(opening.row));
        let reach = |from: usize| {
            (from..params.len()).take(
                1 + params[from..]
                    .iter()
                    .take_while(|param| param.is_optional())
                    .count(),
            )
        };
        let mut next = BTreeSet::from([0]);
        for arg in &args {
            let open: Vec<_> = next.iter().flat_map(|&from| reach(from)).collect();
            let cost = |at: usize, aligner: &mut Aligner| {
                arg.as_ref()
                    .and_then(|arg| aligner.closest(arg, &all[at]))
                    .map_or(0, |(cost, _)| cost)
            };
            let fitting: BTreeSet<_> = open
                .iter()
                .filter(|&&at| cost(at, &mut aligner) < UNKNOWN)
                .map(|at| at + 1)
                .collect();
            // A string that fits nowhere is taken for the name of a define.
            let is_string = matches!(
                arg,
                Some(Expr {
                    form: expand::Form::Str(_),
                    ..
                })
            );
            next = if fitting.is_empty() && is_string {
                open.iter().map(|at| at + 1).collect()
            } else {
                fitting
            };
        }
        found.extend(
            next.into_iter()
                .flat_map(reach)
                .flat_map(|at| all[at].iter().cloned()),
        );
    }
    if let Some(label) = label {
        found.retain_mut(|slot| slot.label.take().as_deref() == Some(label));
    }
    found
}

/// What may stand at the end of a path. Empty if that is not known.
fn slots_at(language: &'static Language, path: &[(Bracket, &[Tree], usize)]) -> Vec<Slot> {
    path.iter()
        .fold(Vec::new(), |outer: Vec<Slot>, &(bracket, items, index)| {
            let outer: Vec<_> = outer
                .into_iter()
                .filter(|slot| slot.label.is_none())
                .collect();
            let items_of = |slot: &Slot| {
                if let Shape::List(item) = slot.shape {
                    item.slots()
                } else {
                    Vec::new()
                }
            };
            match bracket {
                Bracket::Round => next_slots(language, &items[..index], &outer),
                Bracket::Curly => outer.iter().flat_map(items_of).collect(),
                Bracket::Angle | Bracket::Square => Vec::new(),
            }
        })
}

/// What could be written in place of the word at the end of a path.
pub(crate) fn complete(
    language: &'static Language,
    path: &[(Bracket, &[Tree], usize)],
) -> Vec<Completion> {
    let Some((&(bracket, items, index), above)) = path.split_last() else {
        return Vec::new();
    };
    let mut found = BTreeSet::new();
    let mut offer = |text: String, offer, detail, doc| {
        found.insert(Completion {
            text,
            offer,
            detail,
            doc,
        })
    };
    if bracket == Bracket::Round {
        let wanted: Vec<_> = slots_at(language, above)
            .into_iter()
            .filter(|slot| slot.label.is_none())
            .collect();
        let continues = |opening: &&Opening| {
            opening.words.len() > index
                && (0..index).all(|at| items[at].word() == Some(opening.words[at]))
        };
        for opening in language
            .openings()
            .filter(continues)
            .filter(|opening| suits(opening, &wanted))
        {
            let (row, head) = (opening.row, opening.head);
            offer(
                opening.words[index..].join(" "),
                Offer::Ludeme,
                row.signature(head),
                row.entry(head),
            );
        }
    }
    for slot in slots_at(language, path) {
        if let Some(label) = &slot.label {
            offer(
                format!("{label}:"),
                Offer::Label,
                String::new(),
                String::new(),
            );
            continue;
        }
        for word in words_of(slot.shape) {
            offer(
                word.to_owned(),
                Offer::Constant,
                slot.shape.noun(),
                String::new(),
            );
        }
    }
    let mut found: Vec<_> = found.into_iter().collect();
    found.dedup_by(|a, b| a.text == b.text);
    found
}

/// What the word or the label at the end of a path means, as Markdown.
pub(crate) fn explain(
    language: &'static Language,
    path: &[(Bracket, &[Tree], usize)],
) -> Option<String> {
    let (&(bracket, items, index), above) = path.split_last()?;
    let openings = if bracket == Bracket::Round {
        openings_of(language, items, &slots_at(language, above))
    } else {
        Vec::new()
    };
    let is_label = matches!(items[index].term, Term::Label { .. });
    let entries = openings
        .iter()
        .filter(|opening| is_label || index < opening.words.len());
    let entries: Vec<_> = entries
        .map(|opening| opening.row.entry(opening.head))
        .collect();
    if !entries.is_empty() {
        return Some(entries.join("\n---\n\n"));
    }
    let word = items[index].word()?;
    let here = slots_at(language, path)
        .into_iter()
        .find(|slot| words_of(slot.shape).contains(&word));
    let noun = here
        .map(|slot| slot.shape.noun())
        .or_else(|| language.noun_of_constant(word).map(str::to_owned))?;
    Some(format!("`{word}` is {noun}."))
}
