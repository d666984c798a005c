//! Lints that take playing the game.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use gdc_engine::{EndCause, Position, Trial};
use gdc_source::{Code, Diagnostic, Diagnostics, Span};
use rayon::prelude::*;

use super::opening;
use crate::game::describe;
use crate::ludemes::{Probe, Probing};
use crate::{Game, Settings, Source};

/// What random games showed, and one that shows it.
pub(crate) struct Finding {
    pub(crate) diagnostics: Diagnostics,
    pub(crate) trial: Trial,
}

/// Plays a game that has no errors. Gives nothing if all is well.
pub(crate) fn play(
    source: &Source,
    settings: &Settings,
    playouts: u64,
    seed: u64,
) -> Option<Finding> {
    let game = Game::compile(source, settings).ok()?;
    if source.is_gdl() {
        return crate::gdl::play::play(&game, playouts, seed);
    }
    let probed = Game::from_description(
        describe(source, settings.inputs()).ok()?,
        settings,
        Probing::On,
    )
    .ok()?;
    // A match's rules are in other files, which can be checked on their own.
    let mut idle: Vec<&Probe> = probed
        .probes()
        .iter()
        .filter(|_| !game.is_match())
        .collect();
    let (mut all_at_limit, mut had_choice) = (true, vec![false; game.players()]);
    // In batches, so that memory stays bounded and the fault reported is the first. They start small, since a game may
    // take long to reach its fault.
    let mut first = 0;
    let mut endings = Endings::default();
    while first < playouts {
        let numbers = first..playouts.min(first + first.clamp(4, 64));
        first = numbers.end;
        let play = |number| {
            let (trial, last) = Trial::random(&game, seed, number);
            let unfired = if last.is_ok() {
                trial.unfired(&probed, idle.iter().map(|probe| armed(probe)).collect())
            } else {
                HashSet::new()
            };
            (trial, last, unfired)
        };
        for (trial, last, unfired) in numbers.into_par_iter().map(play).collect::<Vec<_>>() {
            idle.retain(|probe| unfired.contains(&probe.armed));
            match last.and_then(|last| {
                if last.is_stuck_in_a_turn() {
                    Err(last.endless_turn())
                } else {
                    Ok(last)
                }
            }) {
                Ok(last) => {
                    all_at_limit &= last.reached_limit();
                    endings.note(&last);
                }
                Err(fault) => {
                    return Some(Finding {
                        diagnostics: fault.diagnostics()?.clone(),
                        trial,
                    });
                }
            }
            for ply in trial.plies.iter().filter(|ply| ply.legal > 1) {
                had_choice[ply.player.clamp(1, game.players()) - 1] = true;
            }
        }
    }
    let games = if playouts == 1 {
        "1 random game".to_owned()
    } else {
        format!("{playouts} random games")
    };
    let span_of = |head| {
        game.checked()
            .root
            .descendants()
            .find(|node| node.head == head)
            .map_or(Span::NONE, |node| opening(node.span))
    };
    let mut found = endings.warnings(&games, playouts, span_of("end"));
    if all_at_limit {
        let message = format!("in {games}, play only ever stopped at the turn limit");
        found.push(Diagnostic::warning(
            Code::OnlyTurnLimit,
            span_of("end"),
            message,
        ));
    }
    for (player, _) in (1..).zip(had_choice).filter(|(_, had_choice)| !had_choice) {
        let message = format!("in {games}, P{player} never had more than one legal move");
        found.push(Diagnostic::warning(
            Code::NoChoice,
            span_of("play"),
            message,
        ));
    }
    let idle_rules = if game.is_match() {
        Vec::new()
    } else {
        idle_rules(&probed, &idle)
    };
    for (span, is_end) in idle_rules
        .into_iter()
        .filter(|&(_, is_end)| !(is_end && all_at_limit))
    {
        let (code, what) = match is_end {
            true => (Code::EndNeverFires, "end rule never applied"),
            false => (Code::MoveNeverOffered, "rule never gave a move"),
        };
        Diagnostic::warning(code, opening(span), format!("in {games}, this {what}"))
            .add_to(&mut found);
    }
    let diagnostics = Diagnostics::new(Arc::clone(&game.checked().sources), found);
    (!diagnostics.is_empty()).then(|| Finding {
        diagnostics,
        trial: Trial::random(&game, seed, 0).0,
    })
}

/// How the random games came out.
#[derive(Default)]
struct Endings {
    games: u64,
    /// By an end rule.
    drawn: u64,
    /// The rule that drew the latest of those which were looked into.
    drawn_by: Span,
    /// A rule whose result another replaced, and that other.
    replaced: Option<[Span; 2]>,
}

impl Endings {
    /// It takes a replay to find the rule, so only the first games are looked into.
    const LOOKED_INTO: u64 = 20;

    fn note(&mut self, last: &Position) {
        let players = last.game().players();
        let is_drawn = players > 1
            && last.winners().next().is_none()
            && last.end_cause() == Some(EndCause::Rule);
        self.games += 1;
        self.drawn += u64::from(is_drawn);
        let is_wanted =
            self.games <= Self::LOOKED_INTO && !last.game().is_match() && !last.reached_limit();
        let ended = is_wanted.then(|| last.why_ended().ok()).flatten();
        match ended.as_ref().map_or(&[][..], |ended| &ended.reasons) {
            [first, .., last] if players == 2 && first.span != last.span => {
                self.replaced = self.replaced.or(Some([first.span, last.span]));
            }
            [.., only] if is_drawn => self.drawn_by = only.span,
            _ => {}
        }
    }

    fn warnings(&self, games: &str, playouts: u64, end: Span) -> Vec<Diagnostic> {
        let drawn = (playouts >= 10 && self.drawn * 5 >= playouts * 4).then(|| {
            let message = format!("in {games}, {} were drawn", self.drawn);
            Diagnostic::warning(Code::MostlyDrawn, self.drawn_by.or(end), message)
        });
        let replaced = self.replaced.map(|[first, last]| {
            let message =
                "in a random game this ended it, and a later rule then replaced the result";
            Diagnostic::warning(Code::ResultReplaced, first, message).related(last, "this held too")
        });
        drawn.into_iter().chain(replaced).collect()
    }
}

fn armed(probe: &Probe) -> gdc_engine::Probe<'_> {
    gdc_engine::Probe {
        armed: probe.armed,
        message: &probe.message,
    }
}

/// The rules in the author's own text that never fired in any of their uses, and whether each is an end rule.
fn idle_rules(game: &Game, unfired: &[&Probe]) -> Vec<(Span, bool)> {
    let (mut rules, unfired) = (
        BTreeMap::new(),
        unfired
            .iter()
            .map(|probe| probe.armed)
            .collect::<HashSet<_>>(),
    );
    for probe in game.probes() {
        let Some(span) = game.checked().sources.in_main_file(probe.span) else {
            continue;
        };
        rules
            .entry((span.start, probe.is_end))
            .or_insert((span, false))
            .1 |= !unfired.contains(&probe.armed);
    }
    let mut idle: Vec<(Span, bool)> = Vec::new();
    for ((_, is_end), (span, _)) in rules.into_iter().filter(|(_, (_, fired))| !fired) {
        // What is inside an idle rule is idle for the same reason.
        if idle.last().is_none_or(|(outer, _)| span.end > outer.end) {
            idle.push((span, is_end));
        }
    }
    idle
}
