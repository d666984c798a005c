//! The meta rules, which add to, filter or extend the moves of any phase.

use super::{Action, Kind, Machine, Marks, Move};
use crate::board::{Absolute, SiteType};
use crate::ir::{Features, Repetition};
use crate::source::Span;
use crate::state::Tally;

impl Machine<'_> {
    /// Whether the position has occurred before.
    #[inline]
    pub(crate) fn is_repeated(&self, repetition: Repetition) -> bool {
        let hash = if repetition.situational { self.state.situation_hash() } else { self.state.turn.hash };
        self.state.history(repetition.scope).contains(hash)
    }

    /// Whether [`Self::is_allowed`] can refuse anything.
    #[inline]
    pub(super) fn filters_moves(&self) -> bool {
        self.rules.no_repeat.is_some() || self.setting.has(Features::NO_SUICIDE)
    }

    /// Whether a move neither repeats a position nor loses at once, in games that forbid those.
    pub(super) fn is_allowed(&mut self, listed: Move) -> bool {
        let repeats = self.rules.no_repeat.filter(|_| !listed.kind.is_pass()).is_some_and(|repetition| {
            self.trying(|m| {
                m.apply(listed, 0);
                m.is_repeated(repetition)
            })
        });
        let loses = |m: &mut Self| {
            let mover = m.mover();
            m.play(listed, 0);
            m.state.turn.losers.contains(mover)
        };
        !(repeats || self.setting.has(Features::NO_SUICIDE) && self.nested(Span::NONE, |m| m.trying(loses)))
    }

    /// The last player's first move may be to take over the position of the one before.
    #[inline]
    pub(super) fn may_swap(&self) -> bool {
        self.setting.has(Features::SWAP_RULE) && self.state.turn.plies == self.setting.players - 1
    }

    pub(super) fn offer_swap(&mut self) {
        let (mover, previous) = (self.mover(), self.state.turn.prev);
        if previous != 0 {
            let other = if previous == mover { 0 } else { previous };
            self.offer_all(
                Move::of(Kind::SwapPlayers, true),
                [Action::SwapSeats(mover, other), Action::SetNext(mover)],
            );
        }
    }

    /// A ball that holds up more than one other cannot be taken off.
    pub(super) fn unlist_pinned(&mut self, base: usize) {
        let layer = self.setting.layout.layer(SiteType::Vertex);
        self.retain(base, |m, listed| {
            let spelt = m.spell(listed, 0);
            let pinned = m.actions[spelt.start..].iter().filter_map(|action| action.removes()).any(|at| {
                let above = m.setting.sites(layer).steps(m.setting.layout.site_at(at).1 as u32, Absolute::Upward);
                m.state.top(at).what != 0
                    && above.iter().filter(|&&site| m.top(layer, site as i32).what != 0).count() > 1
            });
            m.actions.truncate(spelt.start);
            !pinned
        });
    }

    /// Plays every move that is the only one to its site, again and again.
    pub(super) fn make_forced_moves(&mut self) {
        let rule = &self.rules.phases[self.state.tally(Tally::Phase, self.mover()).max(0) as usize].play;
        let mut again = self.setting.has(Features::AUTOMOVE);
        while again && self.spend(10_000, Span::NONE) {
            again = self.list_built(rule, |m, listed| {
                let mut any = false;
                for index in listed.clone() {
                    let forced = m.moves[index];
                    if m.moves[listed.clone()].iter().filter(|other| other.to == forced.to).count() == 1 {
                        let spelt = m.spell(forced, 0);
                        m.run_and_note(spelt.start..spelt.end, false);
                        any = true;
                    }
                }
                any
            });
        }
    }

    /// Balls with a gap beneath them fall into it, lowest first.
    pub(super) fn drop_pieces(&mut self) {
        let layer = self.setting.layout.layer(SiteType::Vertex);
        let sites = self.setting.sites(layer);
        let fall = |m: &Self| {
            (0..layer.count() as i32).filter(|&site| m.top(layer, site).what != 0).find_map(|site| {
                let mut below = sites.steps(site as u32, Absolute::Downward).iter().map(|&below| below as i32);
                Some((site, below.find(|&below| m.top(layer, below).what == 0)?))
            })
        };
        while let Some((from, to)) = self.setting.has(Features::GRAVITY).then(|| fall(self)).flatten() {
            let (from, to) = (layer.place(from), layer.place(to));
            self.perform(Action::Move { from, to, from_level: 0, to_level: 0, marks: Marks::KEEP });
        }
    }
}
