//! The labels and actions that moves are put together from.

use gdc_ir::{Kind, Label, Technique, Verb};

use super::super::prelude::*;

/// The label of a change that no player would call a move.
pub(super) const EFFECT: Label = Label {
    kind: Kind::Effect,
    is_decision: false,
    on: [SiteType::Cell; 2],
};

/// A move of this kind with no sites, which is a decision if the ludeme was written with `move`.
pub(super) fn siteless_label(cx: &Lowerer, kind: Kind) -> Label {
    Label {
        kind,
        is_decision: cx.head().split(' ').next() == Some("move"),
        ..EFFECT
    }
}

pub(super) fn label(cx: &Lowerer, kind: Kind, grid: Grid) -> Label {
    Label {
        on: [grid.on; 2],
        ..siteless_label(cx, kind)
    }
}

pub(super) fn effect_on(grid: Grid) -> Label {
    Label {
        on: [grid.on; 2],
        ..EFFECT
    }
}

pub(super) fn between_sites(label: Label, from: &Int, to: &Int, effect: Effect) -> Moves {
    emit(label, [from, to], [0.into(), 0.into()], effect)
}

pub(super) fn at_site(label: Label, site: &Int, effect: Effect) -> Moves {
    between_sites(label, site, site, effect)
}

pub(super) fn siteless(label: Label, effect: Effect) -> Moves {
    at_site(label, &(-1).into(), effect)
}

/// One move that is no decision, of one action with no site.
pub(super) fn effect_of(verb: Verb, numbers: impl IntoIterator<Item = Int>) -> Moves {
    siteless(EFFECT, plain_act(verb, numbers))
}

pub(in crate::ludemes) fn forced_pass(kind: Kind) -> Moves {
    siteless(
        Label {
            kind,
            is_decision: true,
            ..EFFECT
        },
        nothing(),
    )
}

pub(in crate::ludemes) fn site_act(
    verb: Verb,
    grid: Grid,
    numbers: impl IntoIterator<Item = Int>,
) -> Effect {
    act(verb, [grid.on; 2], numbers)
}

pub(in crate::ludemes) fn plain_act(verb: Verb, numbers: impl IntoIterator<Item = Int>) -> Effect {
    act(verb, [SiteType::Cell; 2], numbers)
}

/// The marks that set only a state, which -1 also leaves as it is.
pub(super) fn in_state(state: impl Into<Int>) -> [Int; 3] {
    [state.into(), (-1).into(), (-1).into()]
}

pub(in crate::ludemes) fn add_marked(
    grid: Grid,
    site: &Int,
    what: &Int,
    count: impl Into<Int>,
    marks: [Int; 3],
) -> Effect {
    site_act(
        Verb::Add,
        grid,
        [site.clone(), what.clone(), count.into()]
            .into_iter()
            .chain(marks),
    )
}

pub(in crate::ludemes) fn add_piece(grid: Grid, site: &Int, what: &Int) -> Effect {
    add_marked(grid, site, what, 1, in_state(-1))
}

pub(in crate::ludemes) fn removal(grid: Grid, site: &Int, level: impl Into<Int>) -> Effect {
    site_act(Verb::Remove, grid, [site.clone(), level.into()])
}

pub(super) fn marking(grid: Grid, site: &Int, level: impl Into<Int>, marks: [Int; 3]) -> Effect {
    site_act(
        Verb::Mark,
        grid,
        [site.clone(), level.into()].into_iter().chain(marks),
    )
}

pub(super) fn moving(
    on: [SiteType; 2],
    [from, to]: [&Int; 2],
    levels: [Int; 2],
    marks: [Int; 3],
) -> Effect {
    act(
        Verb::Move,
        on,
        [from.clone(), to.clone()]
            .into_iter()
            .chain(levels)
            .chain(marks),
    )
}

/// Moves the piece at a level, which for -1 is the top, or else the whole stack.
pub(in crate::ludemes) fn journey(
    grid: Grid,
    from: &Int,
    to: &Int,
    level: &Int,
    stack: bool,
) -> Effect {
    match stack {
        true => site_act(
            Verb::MoveStack,
            grid,
            [from.clone(), to.clone(), (-1).into()],
        ),
        false => moving(
            [grid.on; 2],
            [from, to],
            [level.clone(), (-1).into()],
            in_state(-1),
        ),
    }
}

/// The actions of all the moves of an effect, if there is one.
pub(super) fn actions_of(effect: &Option<Moves>) -> Effect {
    effect.as_ref().map_or_else(nothing, Moves::applied)
}

/// Notes the sites that a move goes over, in a game that asks.
pub(super) fn crossing(cx: &Lowerer, sites: &List) -> Effect {
    sites
        .each(|site| plain_act(Verb::Cross, [site.clone()]))
        .only_if(cx.has(Features::CROSSED))
}

pub(super) fn technique(technique: Technique) -> Effect {
    plain_act(Verb::Technique(technique), [])
}

/// How many ways a kind of piece can lie, if it is a large one, and otherwise 0.
pub(super) fn states_of(cx: &Lowerer, what: &Int) -> Int {
    of_piece(
        cx,
        what,
        "ways to lie",
        |piece| 4 * piece.walks.len() as i32,
        0,
    )
}

/// Whether a kind of piece covers several cells.
pub(super) fn is_large(cx: &Lowerer, what: &Int) -> Bool {
    Bool::from(cx.has(Features::LARGE_PIECES)) & states_of(cx, what).above(0)
}
