//! The first position.

use gdc_ir::schema::{ContainerKind, Scope as History};

use super::super::moves::add_piece;
use super::super::prelude::*;
use super::super::rules::RuleBook;
use super::after_move::{note_position, number_on_die, total_dice};
use super::with_feature;

/// Performs the actions of a start rule. Until the first move, `(last To)` is where the last of them went.
pub(in crate::ludemes) fn set_up(effect: Effect) -> Effect {
    node!(Op::Kernel(Kernel::SetUp), effect.recorded())
}

pub(super) fn start(cx: &mut Lowerer, book: &RuleBook) -> Effect {
    let arranged = super::arranged::arranged(cx, book);
    let (grid, setting) = (grid(cx, None), cx.setting());
    let first_phases = (1..=setting.players).filter_map(|player| {
        let phase = book
            .phases
            .iter()
            .position(|phase| phase.starter.is_none_or(|starter| starter == player))?;
        (phase > 0).then(|| node!(Op::StoreTally(Tally::Phase), player, phase as i32))
    });
    let dominoes: Vec<i32> = setting
        .each_piece()
        .filter(|(_, piece)| piece.domino.is_some())
        .map(|(what, _)| what)
        .collect();
    let dice = setting.dice.iter().flat_map(|dice| {
        (0..)
            .zip(dice.sites.clone())
            .map(move |(die, site)| (dice, die, site))
    });
    seq([
        seq(first_phases),
        store_list(Stored::BONEYARD, List::fixed(dominoes.clone())).only_if(!dominoes.is_empty()),
        seq(cx
            .game
            .stocks
            .iter()
            .map(|(kind, site, pieces)| stock(grid, *kind, *site, pieces))),
        book.start.clone(),
        with_feature(
            cx,
            Features::STARTING,
            store_list(Stored::STARTING, grid.board().map(|site| grid.what(site))),
        ),
        arranged,
        seq(dice.map(|(dice, die, site)| {
            node!(
                Op::StoreRegister(dice.values),
                die,
                number_on_die(cx, grid, &site.into())
            )
        })),
        total_dice(cx, grid),
        with_feature(cx, Features::POSITIONS, note_position(History::Game, false)),
        with_feature(
            cx,
            Features::POSITIONS_IN_TURN,
            note_position(History::Turn, false),
        ),
    ])
}

/// Puts dice in their row, or a deck on its site in a random order.
fn stock(grid: Grid, kind: ContainerKind, first: i32, pieces: &std::ops::Range<u16>) -> Effect {
    let kinds = List::fixed(pieces.clone().map(i32::from));
    set_up(match kind {
        ContainerKind::Dice => {
            kinds.each(|what| add_piece(grid, &(what + (first - i32::from(pieces.start))), what))
        }
        _ => kinds.variable(|left| {
            draw_from(left, |card| add_piece(grid, &first.into(), card))
                .repeat_while(!left.get().is_empty())
        }),
    })
}
