//! Parts of a rule that are written twice, which is the mark of a copy that was never edited.

use std::collections::HashMap;

use gdc_source::{Code, Diagnostic, FileId, Span};

use super::opening;
use crate::Game;
use crate::check::{Checked, Node, Value};
use crate::game::fingerprint;

/// Whether one more of these changes nothing. Effects add up, and so are left out.
fn is_idempotent(node: &Node) -> bool {
    let is_choice = |part: &Checked| {
        part.node()
            .is_some_and(|it| it.head.starts_with("move") && it.head != "moveAgain")
    };
    match (node.head, node.ludeme.returns.name) {
        ("and" | "or", "Cond") | ("union" | "intersection" | "end", _) => true,
        ("or" | "priority", _) => parts(node).iter().all(|&part| is_choice(part)),
        _ => false,
    }
}

fn parts(node: &Node) -> Vec<&Checked> {
    let each = node.args.iter().flat_map(|arg| match arg.written() {
        Value::List(items) => &items[..],
        _ => std::slice::from_ref(arg),
    });
    each.filter(|part| part.node().is_some_and(|it| it.head != "then"))
        .collect()
}

pub(super) fn parts_of_rules(game: &Game, warn: &mut impl FnMut(Diagnostic)) {
    let sources = &game.checked().sources;
    // Where the author wrote it. Under another option or in another call, parts with different text may differ.
    let written = |part: &Checked, whole: &Node| {
        let calls = sources.trace(part.span).map(|step| step.call);
        let mut spans = std::iter::once(part.span).chain(calls);
        spans.find(|it: &Span| it.file == whole.span.file && it.expansion == whole.span.expansion)
    };
    let key = |part: &Checked, whole: &Node| {
        let span = written(part, whole)?;
        let text = sources.main().text().get(span.range())?;
        let is_drawn = part.descendants().any(|it| it.head.ends_with("Random"));
        (!is_drawn).then(|| {
            (
                (
                    text.split_whitespace().collect::<String>(),
                    fingerprint(part),
                ),
                span,
            )
        })
    };
    for node in (game.checked().root.descendants()).filter(|node| node.span.file == FileId::MAIN) {
        let parts = match node.head {
            "if" if node.ludeme.returns.name != "EndRule" => {
                node.args.iter().skip(1).take(2).collect()
            }
            _ if is_idempotent(node) => parts(node),
            _ => continue,
        };
        let mut seen = HashMap::new();
        for (key, span) in parts
            .into_iter()
            .filter(|it| !it.is_absent())
            .filter_map(|it| key(it, node))
        {
            let Some(first) = seen.insert(key, span).filter(|&first| first != span) else {
                continue;
            };
            let message = match node.head {
                "if" => "both branches are the same, so the condition never matters",
                _ => "this is written twice, so the second adds nothing",
            };
            let warning = Diagnostic::warning(Code::NoEffect, opening(span), message);
            warn(warning.related(opening(first), "the first is here"));
        }
    }
}
