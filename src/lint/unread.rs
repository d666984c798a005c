//! What rules note but never ask about, and what they ask about but never note.

use std::collections::HashSet;

use gdc_ir::schema::Features;
use gdc_ir::{Op, Verb};
use gdc_source::{Code, Diagnostic, FileId};

use super::opening;
use crate::Game;
use crate::check::{Checked, Node, Value};
use crate::syntax::Tree;

/// The ludeme that writes something, those that read it, and what it is called.
#[rustfmt::skip]
const NOTES: [(&str, &[&str], &str); 6] = [
    ("set Var", &["var"], "variable"),
    ("remember Value", &["values Remembered"], "list of values"),
    ("map", &["mapEntry"], "map"),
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
    let own = |head| {
        (nodes.iter().copied()).filter(move |it| it.head == head && it.span.file == FileId::MAIN)
    };
    let metadata = game
        .checked()
        .trees
        .iter()
        .filter(|it| it.form("metadata").is_some());
    let mut pictured: HashSet<&str> = (metadata.flat_map(Tree::descendants))
        .filter_map(|it| it.word().or(it.string().map(|it| &**it)))
        .collect();
    // A picture may ask through a define.
    let defines = game
        .checked()
        .trees
        .iter()
        .filter_map(|it| it.form("define")?.split_first());
    let called =
        defines.filter(|(name, _)| name.string().is_some_and(|it| pictured.contains(&**it)));
    let through = called.flat_map(|(_, body)| body.iter().flat_map(Tree::descendants));
    let through: Vec<&str> = through.filter_map(|it| Some(&**it.string()?)).collect();
    pictured.extend(through);
    for (writer, readers, noun) in NOTES {
        let asking = nodes.iter().filter(|node| readers.contains(&node.head));
        let mut read: HashSet<Option<&str>> = asking.map(|node| name(node)).collect();
        // A look-up with no name goes through every map, and a rule against repetition compares what is pending.
        let is_read_anyway = match writer {
            "map" => read.contains(&None),
            "set Pending" => game.has(Features::HISTORY),
            _ => false,
        };
        for node in own(writer).filter(|_| !is_read_anyway) {
            let is_pictured = pictured.contains(name(node).unwrap_or(readers[0]));
            if !is_pictured && read.insert(name(node)) {
                let what =
                    name(node).map_or(format!("this {noun}"), |it| format!("the {noun} \"{it}\""));
                let message = format!("no rule reads {what}, so this never matters");
                warn(Diagnostic::warning(
                    Code::NoEffect,
                    opening(node.span),
                    message,
                ));
            }
        }
    }
    unwritten(game, &nodes, warn);
}

/// Conditions that wait for an action which the program never records.
fn unwritten(game: &Game, nodes: &[&Node], warn: &mut impl FnMut(Diagnostic)) {
    let records = |wanted: Verb| {
        let mut ops = game.program().nodes.iter().map(|node| &node.op);
        ops.any(|op| matches!(*op, Op::Act(verb, _) if verb == wanted))
    };
    let is_mover = |it: &Checked| match it.written() {
        Value::Node(node) => node.head == "mover",
        value => matches!(value, Value::Keyword("Mover", _)),
    };
    // Only with two players does the game end as soon as one is out.
    let alternates = game.players() == 2 && !game.has(Features::SIMULTANEOUS | Features::SWAP_RULE);
    let is_looking_ahead = nodes.iter().any(|it| {
        matches!(
            it.head,
            "is Threatened" | "move Swap Players" | "swap Players"
        )
    });
    for node in nodes {
        let (verb, cause) = match node.head {
            "is Pending" => (Verb::SetPending, "no rule has `(set Pending)`"),
            "is Triggered" => (Verb::Trigger, "no rule has `(trigger ...)`"),
            "is Prev" if alternates && !is_looking_ahead && is_mover(&node.args[0]) => {
                (Verb::SetNext, "no rule has a player move again")
            }
            _ => continue,
        };
        if let Some(span) = game
            .checked()
            .sources
            .in_main_file(node.span)
            .filter(|_| !records(verb))
        {
            let which = if span == node.span {
                "this".to_owned()
            } else {
                format!("`{node}` in this")
            };
            warn(Diagnostic::warning(
                Code::NeverApplies,
                opening(span),
                format!("{which} never holds: {cause}"),
            ));
        }
    }
}
