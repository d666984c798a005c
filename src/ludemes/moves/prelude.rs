//! Moves that begin with an effect, such as a roll, and are worked out in the position after it.

use std::sync::Arc;

use crate::ir::{Features, Kind, Link, Machine, Move, Moves, MovesForm, Pick, Reads};
use crate::ludemes::Lowerer;

struct Prelude {
    first: Moves,
    next: Moves,
    /// Working out `next` leaves nothing that has to be taken back.
    is_pure: bool,
}

/// The moves of `next` in the position after `first`, which becomes part of each.
pub(super) fn after(cx: &Lowerer, first: Moves, next: Moves) -> Moves {
    let is_pure = cx.optimises() && !next.reads().contains(Reads::IMPURE);
    let prelude = Arc::new(Prelude { first: first.clone(), next: next.clone(), is_pure });
    let (picked, applied) = (Arc::clone(&prelude), Arc::clone(&prelude));
    let rule = cx.moves(move |m| prelude.generate(m)).with_picking(move |m| picked.pick(m));
    if matches!(first.form(), MovesForm::Roll) {
        rule.with_form(MovesForm::AfterRoll(first, once_rolled(cx, next)))
    } else if is_pure
        && next.is_single()
        && !first.reads().intersects(Reads::IMPURE | Reads::THEN)
        && !cx.has(Features::DICE)
    {
        rule.single(true).with_in_place(move |m| applied.apply(m))
    } else {
        rule
    }
}

/// The moves that go with a roll that has been made for good.
fn once_rolled(cx: &Lowerer, next: Moves) -> Moves {
    let same = next.clone();
    let rule = cx.moves(move |m| {
        if !m.generate_any(|m| next.generate(m)) {
            m.linked(Link::Rolled, offer_blocked_pass);
        }
    });
    rule.with_picking(move |m| {
        let (picked, any) = m.pick_if_any(&same);
        if !any {
            m.linked(Link::Rolled, offer_blocked_pass);
        }
        picked
    })
}

/// In a game with dice, a roll stands even if it allows no move.
fn offer_blocked_pass(m: &mut Machine) {
    if m.setting.has(Features::DICE) {
        m.offer_all(Move::of(Kind::ForcedPass, true), []);
    }
}

impl Prelude {
    fn generate(&self, m: &mut Machine) {
        // Ludii oddity: a test for threats ignores the effect.
        if m.target().is_some() {
            return self.next.generate(m);
        }
        let start = m.actions.len();
        self.first.push_actions(m);
        if self.is_pure && m.actions.len() == start && m.is_unseen() {
            if !m.setting.has(Features::DICE) {
                self.next.generate(m);
            } else if !m.generate_any(|m| self.next.generate(m)) {
                m.linked(Link::Before(start as u32, start as u32), offer_blocked_pass);
            }
            return;
        }
        Self::in_position_after(m, start, |m| {
            let list = |m: &mut Machine| m.generate_any(|m| self.next.generate(m));
            if self.is_pure { m.fleetingly(list) } else { m.eagerly(list) }
        });
    }

    /// Works out only as much as drawing a move takes.
    fn pick(&self, m: &mut Machine) -> Option<Pick> {
        let start = m.actions.len();
        self.first.push_actions(m);
        if self.is_pure && m.actions.len() == start {
            let (picked, any) = m.pick_if_any(&self.next);
            if !any {
                m.linked(Link::Before(start as u32, start as u32), offer_blocked_pass);
            }
            return picked;
        }
        Self::in_position_after(m, start, |m| m.pick_now(&self.next));
        None
    }

    /// Has `list` add moves to the actions from `start` on, and tell whether it had any.
    #[inline(always)]
    fn in_position_after(m: &mut Machine, start: usize, list: impl FnOnce(&mut Machine) -> bool) {
        m.trying(|m| {
            m.run_and_settle(start);
            m.linked(Link::Before(start as u32, m.actions.len() as u32), |m| {
                if !list(m) {
                    offer_blocked_pass(m);
                }
            });
        });
    }

    /// With only one move to come, the effect need not be tried first and made again.
    fn apply(&self, m: &mut Machine) -> bool {
        m.attempting(|m| {
            self.first.apply_all(m);
            self.next.apply_all(m)
        })
    }
}
