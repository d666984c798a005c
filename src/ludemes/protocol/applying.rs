//! Carrying out a move, up to the end rules.

use gdc_ir::{ActionFact, Kind, MoveFact, MovePart};

use super::super::moves::{journey, removal};
use super::super::prelude::*;
use super::legal::guards_piles;
use super::{anyone_plays, with_feature};

/// Applies a move as the last of the game. The turn does not pass.
pub(in crate::ludemes) fn applying(cx: &mut Lowerer, listed: &Move) -> Effect {
    Move::CURRENT.with(listed, Effect::call(routines(cx).apply))
}

/// What `body` would come to once a move is applied.
pub(in crate::ludemes) fn after_applying<T: Typed>(cx: &mut Lowerer, listed: &Move, body: T) -> T {
    applying(cx, listed).before(body).supposed()
}

/// The actions that a move and its consequences would come to.
pub(in crate::ludemes) fn performed_by(cx: &mut Lowerer, listed: &Move) -> Actions {
    applying(cx, listed).traced().supposed()
}

pub(super) fn apply(cx: &mut Lowerer) -> Effect {
    let (grid, listed, doomed) = (grid(cx, None), Move::CURRENT.get(), stored(Stored::DOOMED));
    // Ludii oddity: a stack loses one piece for each time that it was marked, from the bottom.
    let from_stacks = List::upto(doomed.len()).each(|index| {
        doomed.nth(index, -1).bind(|site| {
            // The highest goes first, so that each action names the level at which its piece stood.
            let left = doomed.skip(index).filter(|other| other.is(site)).len();
            left.bind(|left| removal(grid, site, left - 1).only_if(left.at_most(grid.height(site))))
        })
    });
    let singly = doomed.each(|site| removal(grid, site, 0));
    let sweep = seq([
        Bool::from(cx.has(Features::STACKING))
            .choose(from_stacks, singly)
            .performed(),
        store_list(Stored::DOOMED, List::empty()),
    ]);
    seq([
        with_feature(cx, Features::DOOMS, store_turn(TurnField::ChoseNext, 0)),
        noted(cx, listed.actions(MovePart::Own), true),
        node!(Op::Kernel(Kernel::NoteMove), &listed),
        noted(cx, listed.actions(MovePart::Consequences), false),
        with_feature(
            cx,
            Features::DOOMS,
            sweep.only_if(!turn_is(TurnField::ChoseNext)),
        ),
    ])
}

/// Performs actions and, in a game that asks, notes where they went: `afresh`, or after the earlier notes.
fn noted(cx: &Lowerer, actions: Actions, afresh: bool) -> Effect {
    let perform = actions.replayed().performed();
    if !cx.has(Features::TOUCHED | Features::LAST_TOUCHED | Features::CROSSED) {
        return perform;
    }
    let note = |performed: &Actions| -> Effect {
        node!(Op::Kernel(Kernel::NoteEnds { afresh }), performed)
    };
    if !cx.has(Features::TOUCHED | Features::CROSSED) {
        return note(&perform.traced());
    }
    perform.traced().bind(|performed| {
        let earlier = if afresh {
            List::empty()
        } else {
            stored(Stored::TOUCHED)
        };
        let touched = store_list(
            Stored::TOUCHED,
            List::join([earlier, performed.facts(ActionFact::Ends)]),
        );
        let crossed =
            store_list(Stored::CROSSED, performed.facts(ActionFact::Crossings)).only_if(afresh);
        seq([
            note(performed),
            with_feature(cx, Features::TOUCHED, touched),
            with_feature(cx, Features::CROSSED, crossed),
        ])
    })
}

/// What the move before left that lasts only until this one is made.
pub(super) fn forget_last_move() -> Effect {
    seq([
        store_turn(TurnField::Decided, -1),
        store_list(Stored::PENDING, List::empty()),
    ])
}

/// Everything that a move does before the end rules are tried.
pub(super) fn make(cx: &mut Lowerer) -> Effect {
    let (routines, listed) = (routines(cx), Move::CURRENT.get());
    let stalemate =
        |holds: Bool| -> Effect { node!(Op::StorePlayer(Standing::Stalemated), mover(), holds) };
    // Ludii oddity: the pass that a blocked roll gives is a move, so its player is not stalemated.
    let [is_chosen, is_forced] =
        [Kind::Pass, Kind::ForcedPass].map(|kind| listed.has(MoveFact::Is(kind)));
    let is_asked = if guards_piles(cx) {
        is_chosen | &is_forced
    } else {
        is_chosen
    };
    let asking = stalemate(!Bool::call(routines.can_move)).only_if(anyone_plays());
    seq([
        store_turn(TurnField::Decided, -1),
        stalemate(is_forced & !guards_piles(cx)),
        asking.only_if(is_asked),
        store_list(Stored::PENDING, List::empty()),
        Effect::call(routines.apply),
        settling(cx),
    ])
}

/// What the meta rules add to a move. Since Ludii 1.3.13, a rule against repetition sees that too.
pub(super) fn settling(cx: &mut Lowerer) -> Effect {
    seq([forced_moves(cx), falls(cx)])
}

/// Plays every move that is the only one to its site, again and again.
fn forced_moves(cx: &mut Lowerer) -> Effect {
    if !cx.has(Features::AUTOMOVE) {
        return nothing();
    }
    let candidates = Moves::call(routines(cx).phase_moves).listed();
    Bool::from(true).variable(|again| {
        let round = candidates.bind(|all| {
            let forced = all.filter(|one| {
                all.filter(|other| other.fact(MoveFact::To).is(one.fact(MoveFact::To)))
                    .len()
                    .is(1)
            });
            forced.each(|one| {
                seq([
                    noted(cx, one.actions(MovePart::Whole), false),
                    again.set(true),
                ])
            })
        });
        seq([again.set(false), round]).repeat_while(again.get())
    })
}

/// Balls with a gap beneath them fall into it, lowest first.
fn falls(cx: &mut Lowerer) -> Effect {
    if !cx.has(Features::GRAVITY) {
        return nothing();
    }
    let grid = grid(cx, Some(SiteType::Vertex));
    let gaps = |site: &Int| {
        grid.steps(site, &Absolute::Downward.into())
            .filter(|below| grid.what(below).is(0))
    };
    let loose = grid
        .board()
        .filter(|site| grid.what(site).is_not(0) & !gaps(site).is_empty());
    let fall = loose
        .nth(0, -1)
        .bind(|site| journey(grid, site, &gaps(site).nth(0, -1), &0.into(), false));
    fall.performed().repeat_while(!loose.is_empty())
}
