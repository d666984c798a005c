//! Lints on the compiled game.

use std::collections::HashSet;

use gdc_engine::Position;
use gdc_ir::schema::{Features, Setting};
use gdc_source::{Code, Diagnostic};

use crate::Game;
use crate::board::{Absolute, SiteType};
use crate::check::{Node, Value};
use crate::syntax::Tree;

pub(super) fn nodes<'a>(game: &'a Game, head: &'a str) -> impl Iterator<Item = &'a Node> {
    game.checked()
        .root
        .descendants()
        .filter(move |node| node.head == head)
}

/// Rules may name a piece by its number, and then there is no telling which they mean.
fn picks_pieces_by_number(game: &Game) -> bool {
    let is_plain = |node: &Node| match node.args[0].written() {
        Value::Node(inner) => matches!(inner.head, "id" | "what" | "mover" | "next"),
        value => !matches!(value, Value::Int(_)),
    };
    nodes(game, "piece").any(|node| !is_plain(node))
}

pub(super) fn pieces(game: &Game, start: &Position, warn: &mut impl FnMut(Diagnostic)) {
    let setting = game.schema();
    if picks_pieces_by_number(game) {
        return;
    }
    let declarations: Vec<_> = nodes(game, "piece")
        .filter_map(|node| {
            node.arg("name")
                .filter(|_| node.ludeme.returns.name == "Item")
        })
        .collect();
    let declared: HashSet<_> = declarations
        .iter()
        .map(|name| (name.span.file, name.span.start))
        .collect();
    // The text under every option counts, and so do the defines that this variant calls.
    let written = game
        .checked()
        .trees
        .iter()
        .filter(|tree| tree.form("metadata").is_none())
        .flat_map(Tree::descendants);
    let written = written
        .filter(|tree| !declared.contains(&(tree.span.file, tree.span.start)))
        .filter_map(Tree::string);
    let expanded = game
        .checked()
        .root
        .descendants()
        .flat_map(|node| &node.args);
    let expanded = expanded
        .filter(|arg| !declared.contains(&(arg.span.file, arg.span.start)))
        .filter_map(|arg| match arg.written() {
            Value::Str(text) => Some(text),
            _ => None,
        });
    let mentions: HashSet<&str> = written
        .chain(expanded)
        .map(|text| text.trim_end_matches(|last: char| last.is_ascii_digit()))
        .collect();
    let sites = start.sites();
    let placed: HashSet<&str> = sites
        .iter()
        .flat_map(|site| &site.pieces)
        .map(|&(name, _)| name)
        .collect();
    // An `(add ...)` that names no piece takes the one with the mover's number, and a bare count the last.
    let is_implied = |what: i32| {
        what <= setting.players
            || what as usize == setting.pieces.len() - 1 && setting.has(Features::COUNT)
    };
    let in_use = setting
        .each_piece()
        .filter(|(what, piece)| is_implied(*what) || placed.contains(&*piece.name));
    let in_use: HashSet<&str> = in_use.map(|(_, piece)| &*piece.family).collect();
    for name in declarations.iter().take(Diagnostic::MAX_REPORTED * 10) {
        let Value::Str(text) = name.written() else {
            continue;
        };
        let family = text.trim_end_matches(|last: char| last.is_ascii_digit());
        // Many ludemes match a part of a name.
        let is_mentioned = mentions
            .iter()
            .any(|part| !part.is_empty() && (family.contains(part) || part.starts_with(family)));
        if !is_mentioned && !in_use.contains(family) {
            warn(Diagnostic::warning(
                Code::UnusedPiece,
                name.span,
                format!("the piece \"{text}\" is never placed or named"),
            ));
        }
    }
}

/// Whether some straight line on the board has this many sites.
fn has_line(setting: &Setting, on: SiteType, length: usize) -> bool {
    let sites = setting.board.board.sites(on);
    [Absolute::Adjacent, Absolute::All]
        .into_iter()
        .any(|direction| {
            let mut axes = (0..sites.count() as u32).flat_map(|site| sites.axes(site, direction));
            axes.any(|axis| {
                axis.ray.len() + axis.opposite.map_or(0, |back| back.len() - 1) >= length
            })
        })
}

pub(super) fn lines(game: &Game, warn: &mut impl FnMut(Diagnostic)) {
    let setting = game.schema();
    // In a stacking game a line may run up a stack.
    for line in nodes(game, "is Line")
        .filter(|_| !setting.has(Features::STACKING))
        .take(Diagnostic::MAX_REPORTED)
    {
        let on = match line.arg("on").map(|on| on.written()) {
            Some(&Value::Keyword(_, index)) => SiteType::VALUES[index],
            _ => setting.board.default_type,
        };
        if let Some(length) = line.arg("length")
            && let &Value::Int(wanted @ 2..) = length.written()
            && !has_line(setting, on, wanted as usize)
        {
            let message = format!("no line on the board has {wanted} sites, so this never holds");
            warn(Diagnostic::warning(Code::LineTooLong, length.span, message));
        }
    }
}

pub(super) fn phases(game: &Game, warn: &mut impl FnMut(Diagnostic)) {
    let (setting, phases) = (game.schema(), game.phases());
    let first = |player| {
        phases
            .iter()
            .position(|phase| phase.starter.is_none_or(|starter| starter == player))
    };
    let mut pending: Vec<_> = (1..=setting.players)
        .map(|player| first(player).unwrap_or(0))
        .collect();
    // Once players can be in different phases, "the next" may be the one after anybody's.
    let changes = || phases.iter().flat_map(|phase| &phase.exits);
    let in_step = pending.iter().all(|&start| start == pending[0])
        && changes().all(|change| change.is_for_everybody);
    let drifts = !in_step && changes().any(|change| change.to.is_none() && change.is_for_everybody);
    let mut reached = vec![false; phases.len()];
    while let Some(at) = pending.pop() {
        if !std::mem::replace(&mut reached[at], true) {
            let next = (at + 1) % phases.len();
            pending.extend(
                phases[at]
                    .exits
                    .iter()
                    .map(|change| change.to.unwrap_or(next))
                    .chain(drifts.then_some(next)),
            );
        }
    }
    let names = nodes(game, "phase")
        .filter_map(|node| node.arg("name").filter(|_| node.arg("play").is_some()));
    for ((name, phase), _) in names
        .zip(phases)
        .zip(reached)
        .filter(|(_, reached)| !reached)
    {
        let message = format!(
            "no player starts in the phase \"{}\", and nothing leads to it",
            phase.name
        );
        warn(Diagnostic::warning(
            Code::UnreachablePhase,
            name.span,
            message,
        ));
    }
}
