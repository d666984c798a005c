//! Rules that can never apply, or never matter.

use std::collections::HashSet;

use gdc_ir::{Comparison, Footprints, NodeId, Op, Program, TurnField, Type};
use gdc_source::{Code, Diagnostic, FileId, Span};

use super::opening;
use crate::Game;
use crate::check::{Checked, Node, Value};
use crate::game::fingerprint;

pub(super) fn rules(game: &Game, warn: &mut impl FnMut(Diagnostic)) {
    // A rule that is idle under these options may be there for others.
    let has_options = (game.checked().trees.iter()).any(|tree| tree.form("option").is_some());
    let ignored = ignored_arguments(game, warn);
    conditions(game, has_options, warn);
    overridden_results(game, warn);
    if !has_options {
        left_out(game, ignored, warn);
    }
}

fn ignored_arguments(game: &Game, warn: &mut impl FnMut(Diagnostic)) -> Vec<Span> {
    let mut spans = Vec::new();
    for node in game.checked().root.descendants() {
        let args = node.ludeme.params.iter().zip(&node.args);
        for (param, arg) in args.filter(|(param, arg)| param.is_ignored() && !arg.is_absent()) {
            let (head, name) = (node.head, param.name());
            let message = format!("`({head} ...)` ignores its `{name}`, as it does in Ludii");
            let mut warning = Diagnostic::warning(Code::NoEffect, opening(arg.span), message);
            if name == "then" {
                warning = warning.hint("put it on the moves inside");
            }
            // The author cannot change another file's define.
            if arg.span.file == FileId::MAIN {
                warn(warning);
            }
            spans.push(arg.span);
        }
    }
    spans
}

/// The moves and results that the program has nothing of, since nothing leads to them.
fn left_out(game: &Game, mut excused: Vec<Span>, warn: &mut impl FnMut(Diagnostic)) {
    let origins = game.program().origins.iter();
    let spans = origins.map(|&origin| game.description().span(origin));
    let present: HashSet<_> = spans.map(|span| (span.file, span.start)).collect();
    for node in game.checked().root.descendants() {
        let (span, word) = (node.span, node.head.split(' ').next());
        let is_within =
            |outer: &Span| outer.file == span.file && outer.range().contains(&span.range().start);
        if matches!(word, Some("move" | "result"))
            && span.file == FileId::MAIN
            && !present.contains(&(span.file, span.start))
            && !excused.iter().any(is_within)
            && excused.len() < Diagnostic::MAX_REPORTED
        {
            let message = "nothing in the rules of play can come to this, so it never applies";
            warn(Diagnostic::warning(
                Code::NeverApplies,
                opening(span),
                message,
            ));
            excused.push(span);
        }
    }
}

fn is_same(program: &Program, a: NodeId, b: NodeId, fuel: &mut u32) -> bool {
    let (one, other) = (program.node(a), program.node(b));
    *fuel = fuel.saturating_sub(1);
    a == b
        || *fuel > 0
            && one.op == other.op
            && one.args.len() == other.args.len()
            && (one.args.iter().zip(&other.args)).all(|(&a, &b)| is_same(program, a, b, fuel))
}

/// Whether two conditions cannot both hold.
fn clash(program: &Program, a: NodeId, b: NodeId) -> bool {
    let (one, other) = (program.node(a), program.node(b));
    let same = |a, b| is_same(program, a, b, &mut 200);
    let constant = |id| match program.node(id).op {
        Op::Int(number) => Some(number),
        _ => None,
    };
    // As `(what at:0)` is 1, and is 2.
    let equation = |node: &gdc_ir::Node| match (&node.op, &node.args[..]) {
        (Op::Compare(Comparison::Equal), &[x, y]) => {
            (constant(y).map(|it| (x, it))).or(constant(x).map(|it| (y, it)))
        }
        _ => None,
    };
    other.op == Op::Not && same(a, other.args[0])
        || (equation(one).zip(equation(other))).is_some_and(|(x, y)| x.1 != y.1 && same(x.0, y.0))
}

/// The conditions of rules that hold in no position.
fn conditions(game: &Game, has_options: bool, warn: &mut impl FnMut(Diagnostic)) {
    let (program, footprints) = (game.program(), Footprints::of(game.program()));
    let span = |id| game.description().span(program.origin(id));
    let nodes = (0..program.nodes.len() as u32).map(NodeId);
    // What a define is called with may well be constant, so only what is used where it is written is judged.
    let plain: HashSet<Span> = (game.checked().root.descendants())
        .filter(|node| node.ludeme.returns.name == "Cond" && node.args.iter().all(is_plain))
        .filter(|node| node.span == Span::new(FileId::MAIN, node.span.range()))
        .map(|node| node.span)
        .collect();
    let (mut never, mut sometimes) = (Vec::new(), HashSet::new());
    for id in nodes.filter(|&id| program.node(id).ty == Type::Bool) {
        let (node, own) = (program.node(id), span(id));
        if !matches!(node.op, Op::All | Op::Compare(_) | Op::Bool(_)) || !plain.contains(&own) {
            continue;
        }
        let written = node.args.iter().copied().filter(|&arg| span(arg) != own);
        let parts: Vec<NodeId> = written
            .filter(|&arg| footprints[arg].is_pure())
            .take(50)
            .collect();
        let ops = node.args.iter().map(|&arg| &program.node(arg).op);
        let cause = match (&node.op, &ops.collect::<Vec<_>>()[..]) {
            (Op::All, _)
                if parts
                    .iter()
                    .any(|&a| parts.iter().any(|&b| clash(program, a, b))) =>
            {
                Some("two of its parts contradict each other")
            }
            _ if has_options => None,
            (Op::Compare(Comparison::Equal), [Op::Int(player), Op::Turn(TurnField::Mover)]) => {
                (*player > program.schema.players).then_some("the game has no such player")
            }
            (Op::Bool(false), _) => Some("it does not depend on the position"),
            _ => None,
        };
        match cause {
            Some(cause) => never.push((own, cause)),
            None => _ = sometimes.insert(own),
        }
    }
    // The inner workings of a condition have its span too, and a piece's rule is lowered for each owner.
    for (span, cause) in never.into_iter().filter(|it| !sometimes.contains(&it.0)) {
        let message = format!("this never holds: {cause}");
        warn(Diagnostic::warning(Code::NeverApplies, span, message));
    }
}

/// Whether no define or option has a part in it.
fn is_plain(checked: &Checked) -> bool {
    let is_here =
        checked.is_absent() || checked.span == Span::new(FileId::MAIN, checked.span.range());
    is_here
        && match checked.written() {
            Value::List(items) => items.iter().all(is_plain),
            Value::Node(node) => node.args.iter().all(is_plain),
            _ => true,
        }
}

/// The fingerprints of the conditions that all must hold.
fn conjuncts(test: &Checked) -> Vec<u64> {
    match test.written() {
        Value::Node(node) if node.head == "and" => node.args.iter().flat_map(conjuncts).collect(),
        Value::List(items) => items.iter().flat_map(conjuncts).collect(),
        _ => vec![fingerprint(test)],
    }
}

/// Every end rule is tried, even once the game is over, and a ranking of all the players replaces any other result.
fn overridden_results(game: &Game, warn: &mut impl FnMut(Diagnostic)) {
    fn plain(rule: &Checked) -> Option<(Vec<u64>, &Node)> {
        let node = rule.node().filter(|it| it.arg("inner").is_none())?;
        Some((conjuncts(node.arg("test")?), node.arg("result")?.node()?))
    }
    for end in (game.checked().root.descendants()).filter(|node| node.head == "end") {
        let Value::List(rules) = end.args[0].written() else {
            continue;
        };
        let rules: Vec<_> = rules.iter().filter_map(plain).take(200).collect();
        for (index, (tests, result)) in rules.iter().enumerate() {
            let overrides = |(later, ranking): &&(Vec<u64>, &Node)| {
                matches!(ranking.head, "payoffs" | "byScore")
                    && later.iter().all(|test| tests.contains(test))
            };
            if let Some((_, ranking)) = rules[index + 1..].iter().find(overrides) {
                let message =
                    "this result never stands: a later rule then applies too, and replaces it";
                warn(
                    Diagnostic::warning(Code::ResultReplaced, opening(result.span), message)
                        .related(opening(ranking.span), "this replaces it")
                        .hint("add the opposite of the first condition to the second"),
                );
            }
        }
    }
}
