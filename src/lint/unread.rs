//! Rules that note something which no rule ever asks about.

use std::collections::HashSet;

use gdc_ir::schema::Features;
use gdc_source::{Code, Diagnostic, FileId};

use super::opening;
use crate::Game;
use crate::check::{Node, Value};
use crate::syntax::Tree;

/// The ludemes that write a note, those that read it, and what it is called. A note may have a name.
#[rustfmt::skip]
const NOTES: [(&str, &[&str], &str); 5] = [
    ("set Var", &["var"], "variable"),
    ("remember Value", &["values Remembered"], "list of values"),
    ("set Pending", &["is Pending", "sites Pending", "value Pending"], "pending mark"),
    ("set Counter", &["counter"], "counter"),
    ("trigger", &["is Triggered"], "trigger"),
];

fn name(node: &Node) -> Option<&str> {
    match node.arg("name")?.written() {
        Value::Str(name) => Some(name),
        _ => None,
    }
}

pub(super) fn notes(game: &Game, warn: &mut impl FnMut(Diagnostic)) {
    let nodes: Vec<&Node> = game.checked().root.descendants().collect();
    // Another option, or a picture, may ask. So may a define that only they call.
    let trees = || game.checked().trees.iter().flat_map(Tree::descendants);
    let has_options = trees().any(|tree| tree.form("option").is_some());
    let words: HashSet<&str> = trees().filter_map(Tree::word).collect();
    for (writer, readers, noun) in NOTES {
        let is_named = matches!(writer, "set Var" | "remember Value");
        let key = |node| name(node).filter(|_| is_named);
        let mut read: HashSet<Option<&str>> = (nodes.iter().copied())
            .filter(|node| readers.contains(&node.head))
            .map(key)
            .collect();
        for reader in readers {
            let (first, second) = reader.split_once(' ').unwrap_or((reader, ""));
            let uses = trees().filter_map(|tree| tree.form(first));
            let uses = uses.filter(|args| {
                second.is_empty() || args.first().and_then(Tree::word) == Some(second)
            });
            read.extend(uses.map(|args| {
                args.iter()
                    .find_map(Tree::string)
                    .filter(|_| is_named)
                    .map(|it| &**it)
            }));
        }
        // A rule against repetition compares what is pending too.
        let is_compared = writer == "set Pending" && game.has(Features::HISTORY);
        if is_compared || has_options && (!is_named || words.iter().any(|it| it.starts_with('#'))) {
            continue;
        }
        for &node in nodes
            .iter()
            .filter(|node| node.head == writer && node.span.file == FileId::MAIN)
        {
            if read.insert(key(node)) {
                let what = key(node).map_or(format!("this {noun}"), |name| {
                    format!("the {noun} \"{name}\"")
                });
                let message = format!("no rule reads {what}, so this never matters");
                warn(Diagnostic::warning(
                    Code::NoEffect,
                    opening(node.span),
                    message,
                ));
            }
        }
    }
}
