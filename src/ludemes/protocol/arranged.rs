//! The start from a position that an author has written down.

use gdc_ir::Verb;
use gdc_ir::schema::Place;
use gdc_source::{Diagnostic, FileId};

use super::super::moves::{add_marked, removal};
use super::super::prelude::*;
use super::super::rules::RuleBook;
use super::set_up;
use crate::debug::arrangement::{Arrangement, Clause, Vocabulary};
use crate::expand::Passage;

/// What follows the start rules, if there is such a position. Its errors are reported.
pub(super) fn arranged(cx: &mut Lowerer, book: &RuleBook) -> Effect {
    let Some((file, passage)) = cx.game.position.clone() else {
        return nothing();
    };
    match parsed(cx, book, file, &passage) {
        Ok(arrangement) => arranging(cx, &arrangement),
        Err(error) => {
            cx.report(*error);
            nothing()
        }
    }
}

fn parsed(
    cx: &Lowerer,
    book: &RuleBook,
    file: FileId,
    passage: &Passage,
) -> Result<Arrangement, Box<Diagnostic>> {
    let vocabulary = Vocabulary {
        setting: cx.setting(),
        phases: book.phases.iter().map(|phase| &*phase.name).collect(),
        variables: &cx.game.variables,
    };
    let (text, bytes) = (passage.file.text(), passage.bytes.clone());
    Arrangement::parse(text, file, bytes, &vocabulary)
}

fn site_of(cx: &Lowerer, place: Place) -> (Grid, Int) {
    let (on, site) = cx.setting().layout.site_at(place);
    (geometry(cx, Some(on)), site.into())
}

fn clearing(grid: Grid, site: &Int) -> Effect {
    let take = removal(grid, site, -1).performed();
    List::upto(grid.count(site)).each(|_| take.only_if(grid.what(site).is_not(0)))
}

fn arranging(cx: &Lowerer, arrangement: &Arrangement) -> Effect {
    let is_used = |&on: &SiteType| arrangement.is_whole && cx.has(Features::site_type(on));
    let grids = SiteType::VALUES.into_iter().filter(is_used);
    let board = grids.map(|on| geometry(cx, Some(on)));
    let board = board.map(|grid| grid.board().each(|site| clearing(grid, site)));

    // A site is cleared once, so that a stack can be built on it clause by clause.
    let mut named: Vec<Place> = Vec::new();
    for (clause, _) in &arrangement.clauses {
        if let Clause::Pieces { places, .. } | Clause::Empty(places) = clause {
            named.extend(places);
        }
    }
    named.sort_unstable();
    named.dedup();
    let named = named.into_iter().map(|place| site_of(cx, place));
    let named = named.map(|(grid, site)| clearing(grid, &site));

    let clauses = arrangement.clauses.iter().map(|(clause, _)| clause);
    let is_again = clauses.clone().any(|it| matches!(it, Clause::Again));
    seq(board
        .chain(named)
        .chain(clauses.map(|clause| effect_of(cx, clause)))
        .chain([store_turn(TurnField::Prev, mover()).only_if(is_again)]))
}

fn effect_of(cx: &Lowerer, clause: &Clause) -> Effect {
    let store = |tally, player: i32, number: i32| node!(Op::StoreTally(tally), player, number);
    match *clause {
        Clause::Pieces {
            what,
            ref places,
            count,
            marks,
        } => seq(places.iter().map(|&place| {
            let (grid, site) = site_of(cx, place);
            let marks = marks.map(|mark| Int::from(mark.unwrap_or(-1)));
            let add = |count| add_marked(grid, &site, &what.into(), count, marks).performed();
            match cx.has(Features::STACKING) {
                true => List::upto(count).each(|_| add(1)),
                false => add(count),
            }
        })),
        Clause::Empty(_) | Clause::Again => nothing(),
        Clause::Mover(player) => {
            let players = cx.setting().players;
            seq([
                store_turn(TurnField::Mover, player),
                store_turn(TurnField::Next, player % players + 1),
                store_turn(TurnField::Prev, (player + players - 2) % players + 1),
            ])
        }
        Clause::Last(places) => {
            let [(from, first), (to, last)] = places.map(|place| site_of(cx, place));
            let numbers = [first, last, 0.into(), 0.into()];
            set_up(act(Verb::Select, [from.on, to.on], numbers))
        }
        Clause::Score(player, score) => store(Tally::Score, player, score),
        Clause::Phase(player, phase) => {
            let players = player.map_or(1..=cx.setting().players, |player| player..=player);
            seq(players.map(|player| store(Tally::Phase, player, phase)))
        }
        Clause::Variable(register, value) => node!(Op::StoreRegister(register), 0, value),
    }
}
