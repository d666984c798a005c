//! Lints on the equipment and the first position.

use std::collections::HashMap;

use gdc_engine::schema::{ContainerKind, Features, Place};
use gdc_engine::{Action, Chance, Position, place_name};
use gdc_ir::{NodeId, Op, Program};
use gdc_runtime::{Evaluator, Tracer, Value as Found};
use gdc_source::{Code, Diagnostic, Span};

use super::opening;
use super::rules::nodes;
use crate::Game;
use crate::check::{Checked, Value};

/// How many deals are looked at for a secret, and how many of them must repeat an earlier view.
const DEALS: u64 = 120;
const REPEATS: usize = 40;

pub(super) fn traps(game: &Game, start: &Position, warn: &mut impl FnMut(Diagnostic)) {
    overlaps(game, start, warn);
    deals(game, start, warn);
    dice(game, warn);
    secrets(game, warn);
}

/// Notes each piece that the start rules put down.
struct Placements<'p>(&'p Program, Vec<(Place, u16, NodeId)>);

impl Tracer for Placements<'_> {
    fn leave(&mut self, id: NodeId, value: &Found) {
        if let (Op::Recorded, Found::Actions(actions)) = (&self.0.node(id).op, value) {
            self.1
                .extend(actions.iter().filter_map(|action| match *action {
                    Action::Add { at, what, .. } => Some((at, what, id)),
                    _ => None,
                }));
        }
    }
}

fn overlaps(game: &Game, start: &Position, warn: &mut impl FnMut(Diagnostic)) {
    let (program, setting) = (game.program(), game.schema());
    let mut evaluator = Evaluator::new(program, Chance::seeded(0), Placements(program, Vec::new()));
    if setting.has(Features::STACKING) || evaluator.start().is_err() {
        return;
    }
    let span = |id| game.description().span(program.origin(id));
    let (mut earlier, mut blamed) = (HashMap::new(), Vec::new());
    for (place, what, rule) in evaluator.tracer.1 {
        if let Some((lost, first)) = earlier.insert(place, (what, rule))
            && lost != what
            && start.state().top(place).what == what
            && !blamed.contains(&span(rule))
            && blamed.len() < Diagnostic::MAX_REPORTED
        {
            let [what, lost] = [what, lost].map(|it| &setting.pieces[usize::from(it)].name);
            let site = place_name(setting, place);
            let message =
                format!("this puts {what} on {site}, in place of the {lost} that is there");
            let warning = Diagnostic::warning(Code::StartOverlap, span(rule), message);
            warn(warning.related(span(first), format!("this put {lost} on {site}")));
            blamed.push(span(rule));
        }
    }
}

fn integer(checked: &Checked) -> Option<i32> {
    match *checked.written() {
        Value::Int(number) => Some(number),
        _ => None,
    }
}

fn deals(game: &Game, start: &Position, warn: &mut impl FnMut(Diagnostic)) {
    let mut rules = nodes(game, "deal").filter(|node| node.ludeme.returns.name == "StartRule");
    let Some(deal) = rules.next() else { return };
    let (setting, asked) = (
        game.schema(),
        deal.arg("count").and_then(integer).unwrap_or(1),
    );
    let held = |player| {
        let hands = setting.containers.iter();
        let own = hands.filter(|it| it.kind == ContainerKind::Hand && it.owner == player);
        let sites = own.flat_map(|hand| hand.sites.clone());
        sites
            .map(|site| start.state().site(site).count)
            .sum::<i32>()
    };
    let dealt: Vec<i32> = (1..=setting.players).map(held).collect();
    if dealt.iter().any(|&count| count < asked) {
        let dealt: Vec<String> = dealt.iter().map(i32::to_string).collect();
        let message = format!(
            "this asks for {asked} each, but the players get {}",
            dealt.join(", ")
        );
        warn(Diagnostic::warning(Code::ShortDeal, deal.span, message));
    }
}

/// A die is taken to be loaded on purpose unless it is one slip from an ordinary one.
fn dice(game: &Game, warn: &mut impl FnMut(Diagnostic)) {
    fn lists(checked: &Checked) -> Vec<(Vec<i32>, Span)> {
        let Value::List(items) = checked.written() else {
            return Vec::new();
        };
        let numbers = items.iter().map(integer).collect::<Option<_>>();
        numbers.map_or_else(
            || items.iter().flat_map(lists).collect(),
            |it| vec![(it, checked.span)],
        )
    }
    for node in nodes(game, "dice") {
        for (faces, span) in node.arg("faces").map(lists).unwrap_or_default() {
            let (count, said) = (faces.len() as i32, node.arg("d").and_then(integer));
            let missing: Vec<i32> = (1..=count.min(1000))
                .filter(|it| !faces.contains(it))
                .collect();
            let is_run = faces.iter().all(|face| (1..=count).contains(face));
            let message = match (said, &missing[..]) {
                (Some(said), _) if said != count => {
                    format!("`d:` says {said} faces, but the die has these {count}")
                }
                (_, [missing]) if is_run && count >= 6 => {
                    format!("this die has no {missing}, and another number twice")
                }
                _ => continue,
            };
            warn(Diagnostic::warning(Code::UnfairDice, span, message));
        }
    }
    for node in nodes(game, "%") {
        let drawn = node.args[0].node().filter(|it| it.head == "value Random");
        let range = drawn
            .and_then(|it| it.args[0].node())
            .filter(|it| it.head == "range");
        let ends = range.and_then(|it| integer(&it.args[0]).zip(integer(it.args.get(1)?)));
        if let Some(((first, last), parts @ 2..)) = ends.zip(node.args.get(1).and_then(integer))
            && let count = i64::from(last) - i64::from(first) + 1
            && count % i64::from(parts) != 0
        {
            let message = format!(
                "{count} numbers do not fall evenly into {parts}, so some come up more often"
            );
            warn(Diagnostic::warning(Code::UnfairDice, node.span, message));
        }
    }
}

/// Whether what a player sees of the first position always tells the rest, though that differs from deal to deal.
fn secrets(game: &Game, warn: &mut impl FnMut(Diagnostic)) {
    let Some(hiding) = nodes(game, "set Hidden")
        .next()
        .filter(|_| game.has_chance())
    else {
        return;
    };
    let mut suspects: Vec<_> = (1..=game.players())
        .map(|it| (it, HashMap::new()))
        .collect();
    for seed in 0..DEALS {
        let Ok(start) = game.start(seed) else { return };
        let truth = start.referees_view().pieces;
        suspects.retain_mut(|(player, seen)| {
            let view = start.view(*player).pieces;
            view != truth
                && *seen.entry(view).or_insert_with(|| truth.clone()) == truth
                && seen.len() + REPEATS <= DEALS as usize
        });
        if suspects.is_empty() {
            return;
        }
    }
    if let Some((player, _)) = suspects.iter().find(|(_, seen)| seen.len() > 1) {
        let message =
            format!("in {DEALS} deals, what P{player} saw always told them what was hidden");
        let warning = Diagnostic::warning(Code::OpenSecret, opening(hiding.span), message);
        warn(warning.hint("hide what is left of the deck too"));
    }
}
