//! What follows a move: the end rules, the limits, changes of phase, the records, and the next player's turn.

use gdc_ir::schema::Scope as History;
use gdc_ir::{EndCause, Field, Kind, MoveFact};

use super::super::prelude::*;
use super::super::rules::{End, Phase, RuleBook};
use super::applying::forget_last_move;
use super::{MOVE_LIMIT, TURN_LIMIT, anyone_plays, by_phase, with_feature};

pub(super) fn conclude(cx: &mut Lowerer, book: &RuleBook) -> Effect {
    let of_phases = book
        .phases
        .iter()
        .map(|phase| end_rules(cx, &phase.end))
        .collect();
    let is_long = turn(TurnField::Number).at_least(TURN_LIMIT * cx.setting().players)
        | turn(TurnField::Plies).at_least(MOVE_LIMIT);
    seq([
        by_phase(&mover(), of_phases),
        end_rules(cx, &book.end).only_if(!turn_is(TurnField::IsOver)),
        call_off(EndCause::Limit).only_if(is_long & anyone_plays()),
        change_phases(cx, &book.phases).only_if(Bool::from(book.phases.len() > 1) & anyone_plays()),
        keep_records(cx),
        pass_turn(),
    ])
}

/// Plays one move of each player, as a single move of everybody.
pub(super) fn play_together(cx: &mut Lowerer, book: &RuleBook) -> Effect {
    let all_passed = Move::CURRENT.get().has(MoveFact::IsPass) & !turn_is(TurnField::IsOver);
    seq([
        forget_last_move(),
        Effect::call(routines(cx).apply),
        conclude(cx, book),
        call_off(EndCause::AllPassed)
            .only_if(Bool::from(!cx.has(Features::PASSING_ALLOWED)) & all_passed),
    ])
}

fn call_off(cause: EndCause) -> Effect {
    node!(Op::Kernel(Kernel::CallOff(cause)))
}

/// Runs every rule, even once the game is over, and then draws the game if everyone has passed.
fn end_rules(cx: &Lowerer, end: &Option<End>) -> Effect {
    let Some(End(rules)) = end else {
        return nothing();
    };
    let is_abandoned = Bool::from(!cx.has(Features::PASSING_ALLOWED))
        & turn_is(TurnField::AllPassed)
        & !turn_is(TurnField::IsOver);
    seq([
        LOSSES.with(0, seq(rules.iter().map(|rule| rule.run.clone()))),
        call_off(EndCause::AllPassed).only_if(is_abandoned),
    ])
}

/// Each player takes the first way out of their phase that is open to them.
fn change_phases(cx: &Lowerer, phases: &[Phase]) -> Effect {
    let everybody = cx.setting().everybody();
    all_players(cx).each(|player| {
        let leave = |phase: &Phase| {
            phase
                .exits
                .iter()
                .rfold(nothing(), |otherwise: Effect, exit| {
                    exit.who.bind(|who| {
                        // Ludii oddity: when everybody goes on to the next phase, it is the one after the mover's.
                        let following =
                            (tally(Tally::Phase, who.is(everybody).pick(mover(), player)) + 1)
                                % phases.len() as i32;
                        let go = node!(
                            Op::StoreTally(Tally::Phase),
                            player,
                            exit.to.map_or(following, |to| (to as i32).into())
                        );
                        ((who.is(everybody) | who.is(player)) & &exit.when).choose(go, otherwise)
                    })
                })
        };
        by_phase(player, phases.iter().map(leave).collect())
    })
}

pub(super) fn note_position(scope: History, situational: bool) -> Effect {
    node!(Op::Kernel(Kernel::NotePosition { scope, situational }))
}

fn keep_records(cx: &mut Lowerer) -> Effect {
    let grid = grid(cx, None);
    let listed = Move::CURRENT.get();
    let opened_turn = mover().is_not(turn(TurnField::Prev));
    let in_turn = |situational| {
        let clear: Effect = node!(Op::Kernel(Kernel::ClearHistory(History::Turn)));
        seq([
            clear.only_if(&opened_turn),
            note_position(History::Turn, situational),
        ])
    };
    let ends = List::of([MoveFact::From, MoveFact::To].map(|end| listed.fact(end)))
        .filter(|site| site.at_least(0));
    let visited = mover().is(turn(TurnField::Next)).choose(
        List::join([stored(Stored::VISITED), ends]).distinct(),
        List::empty(),
    );
    let is_noted = Bool::from(cx.has(Features::CYCLES))
        | Bool::from(cx.has(Features::POSITIONS)) & &opened_turn;
    seq([
        note_position(History::Game, false).only_if(is_noted),
        with_feature(
            cx,
            Features::SITUATIONS,
            note_position(History::Game, true).only_if(&opened_turn),
        ),
        with_feature(cx, Features::POSITIONS_IN_TURN, in_turn(false)),
        with_feature(cx, Features::SITUATIONS_IN_TURN, in_turn(true)),
        with_feature(
            cx,
            Features::VISITED,
            store_list(Stored::VISITED, visited).only_if(anyone_plays()),
        ),
        total_dice(cx, grid),
    ])
}

/// The number on top of the die at a site.
pub(in crate::ludemes) fn number_on_die(cx: &Lowerer, grid: Grid, site: &Int) -> Int {
    let faces = List::row(
        &grid.what(site),
        cx.setting()
            .pieces
            .iter()
            .map(|piece| piece.faces.iter().copied()),
    );
    faces.nth(grid.top(Field::State, site), 0)
}

/// Has the sum of each set of dice be that of the faces that show.
pub(super) fn total_dice(cx: &Lowerer, grid: Grid) -> Effect {
    seq(cx.setting().dice.iter().map(|dice| {
        let numbers = List::fixed(dice.sites.clone()).map(|site| number_on_die(cx, grid, site));
        node!(Op::StoreRegister(dice.sum), 0, numbers.sum())
    }))
}

fn pass_turn() -> Effect {
    use TurnField::{ConsecutivePasses, Counter, IsOver, Mover, MovesThisTurn, Next, Number, Prev};
    let listed = Move::CURRENT.get();
    let count = |field| store_turn(field, turn(field) + 1);
    let goes_on = mover().is(turn(Prev)) & !listed.has(MoveFact::Is(Kind::SwapPlayers));
    let hand_over = seq([
        store_turn(Mover, turn(Next)),
        goes_on.choose(
            count(MovesThisTurn),
            seq([store_turn(MovesThisTurn, 0), count(Number)]),
        ),
        store_turn(
            Next,
            Int::node(Op::Kernel(Kernel::PlayerAfter), vec![mover().into()]),
        ),
        listed
            .has(MoveFact::IsPass)
            .choose(count(ConsecutivePasses), store_turn(ConsecutivePasses, 0)),
    ]);
    seq([
        store_turn(Prev, mover()),
        count(Counter),
        anyone_plays().choose(hand_over, store_turn(IsOver, 1)),
    ])
}
