//! The legal moves: those of the mover's phase, as the meta rules add to them and filter them.

use gdc_ir::{ActionFact, Kind, MoveFact, MovePart, Program};

use super::super::moves::{forced_pass, swap_sides};
use super::super::prelude::*;
use super::super::rules::RuleBook;
use super::super::topology::resting_on;
use super::applying::settling;
use super::{applying, by_phase};

/// Whether the meta rules can refuse a move.
fn filters_moves(cx: &Lowerer) -> bool {
    cx.game.no_repeat.is_some() || cx.has(Features::NO_SUICIDE)
}

fn allowed(cx: &mut Lowerer, moves: Moves) -> Moves {
    let is_allowed = routines(cx).is_allowed;
    if filters_moves(cx) {
        moves.keep(|listed| Move::CURRENT.with(listed, Bool::call(is_allowed)))
    } else {
        moves
    }
}

/// Whether a rule has a move that the meta rules allow.
pub(in crate::ludemes) fn has_move(cx: &mut Lowerer, moves: Moves) -> Bool {
    allowed(cx, moves).any_move()
}

/// Defines the routines about moves, and gives the program's own entry point.
pub(super) fn define(cx: &mut Lowerer, book: &RuleBook) -> Moves {
    let (routines, players) = (routines(cx), cx.setting().players);
    let phases = book.phases.iter().map(|phase| match book.phases.len() {
        1 => phase.play.clone(),
        _ => Moves::call(
            cx.program
                .builder
                .function(format!("phase {:?}", phase.name), phase.play.clone()),
        ),
    });
    let (phases, own): (Vec<Moves>, _) = (phases.collect(), Moves::call(routines.phase_moves));

    // The last player's first move may be to take over the position of the one before.
    let may_swap = Bool::from(cx.has(Features::SWAP_RULE)) & turn(TurnField::Plies).is(players - 1);
    let previous = turn(TurnField::Prev);
    let swap = swap_sides(mover(), previous.is(mover()).pick(0, &previous));
    let swap = of_meta_rule(
        cx,
        Features::SWAP_RULE,
        swap.only_if(&may_swap & previous.is_not(0)),
    );
    let candidates = seq([piled_soundly(cx, own.clone()), swap]);
    let legal = first_non_empty([allowed(cx, candidates), forced_pass(Kind::ForcedPass)]);
    let (can_move, is_allowed) = (may_swap | has_move(cx, own), is_allowed(cx));

    let builder = &mut cx.program.builder;
    builder.define(routines.phase_moves, by_phase(&mover(), phases.clone()));
    builder.define(routines.legal_moves, legal);
    builder.define(routines.can_move, can_move);
    builder.define(routines.is_allowed, is_allowed);
    if !cx.has(Features::SIMULTANEOUS) {
        return Moves::call(routines.legal_moves);
    }
    let chooser: Int = node!(Op::Local(Program::CHOOSER));
    let own = by_phase(&chooser, phases).keep(|listed| listed.fact(MoveFact::Mover).is(&chooser));
    first_non_empty([
        own,
        forced_pass(Kind::ForcedPass).credited_to(Some(chooser)),
    ])
}

fn is_allowed(cx: &mut Lowerer) -> Bool {
    let listed = Move::CURRENT.get();
    let repeats = cx.game.no_repeat.map_or(false.into(), |rule| {
        let is_repeated = node!(Op::Kernel(Kernel::IsRepeated {
            scope: rule.scope,
            situational: rule.situational
        }));
        let settle = if cx.game.is_old {
            nothing()
        } else {
            settling(cx)
        };
        let apply = match settle.is_nothing() {
            true => applying(cx, &listed),
            false => seq([applying(cx, &listed), settle]),
        };
        !listed.has(MoveFact::IsPass) & apply.before::<Bool>(is_repeated).supposed()
    });
    let play = Effect::call(routines(cx).play);
    let loses = mover().bind(|player| {
        play.before(standing(Standing::Loser).contains(player))
            .supposed()
    });
    let survives = !(Bool::from(cx.has(Features::NO_SUICIDE)) & loses);
    of_meta_rule(cx, Features::HISTORY, !repeats) & of_meta_rule(cx, Features::NO_SUICIDE, survives)
}

/// Has a term come from the meta rule that it stands for, if the game has that rule.
fn of_meta_rule<T: Typed>(cx: &mut Lowerer, feature: Features, term: T) -> T {
    match cx
        .game
        .meta_rules
        .iter()
        .find(|rule| rule.0.contains(feature))
    {
        Some(&(_, span)) => cx.at(span, |cx| located(cx, term)),
        None => term,
    }
}

/// Whether the meta rules of a pyramid can refuse a move.
pub(super) fn guards_piles(cx: &Lowerer) -> bool {
    cx.has(Features::PIN) || cx.game.no_stack_on_fallen
}

/// The moves that `(pin …)` and `(noStackOn …)` allow.
fn piled_soundly(cx: &mut Lowerer, moves: Moves) -> Moves {
    if !guards_piles(cx) {
        return moves;
    }
    let (grid, upward) = (grid(cx, Some(SiteType::Vertex)), Absolute::Upward.into());
    let is_pinned = |site: &Int| {
        Bool::from(cx.has(Features::PIN))
            & grid.what(site).is_not(0)
            & resting_on(grid, site).len().above(1)
    };
    let is_refused = |from: &Int, to: &Int| {
        let in_line = grid.any_axis(from, &upward, |halves| List::join(halves).contains(to));
        Bool::from(!cx.game.is_old) & is_pinned(from)
            | Bool::from(cx.game.no_stack_on_fallen) & grid.what(from).is_not(0) & in_line
    };
    moves.keep(|listed| {
        let facts = |fact| listed.actions(MovePart::Own).facts(fact);
        let moves_badly = facts(ActionFact::Journeys).bind(|ends| {
            List::upto(ends.len() / 2).any(|nth| {
                let [from, to] = [0, 1].map(|end| ends.nth(nth * 2 + end, -1));
                from.bind(|from| to.bind(|to| is_refused(from, to)))
            })
        });
        let looks_at_moves = !cx.game.is_old || cx.game.no_stack_on_fallen;
        !(facts(ActionFact::RemovedSites).any(is_pinned) | Bool::from(looks_at_moves) & moves_badly)
    })
}
