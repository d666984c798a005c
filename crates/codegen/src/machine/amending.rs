//! Work on moves that have been listed, which is the same for every back end.

use gdc_ir::{FunctionId, MovePart, Origin};
use gdc_runtime::Action;

use super::{Link, Listing, Machine, Move, Span};

/// The moves that a rule has just given: those of the listing from some place on, or one that is held.
#[derive(Clone, Copy)]
pub(crate) enum Given {
    From(usize),
    #[cfg_attr(not(feature = "native"), expect(dead_code))]
    Held(usize),
}

impl Machine<'_> {
    #[inline(always)]
    pub(crate) fn held(&self, index: i32) -> &Move {
        self.held.get(index as usize).unwrap_or(&Move::BLANK)
    }

    #[inline(always)]
    pub(crate) fn given(
        &mut self,
        given: Given,
    ) -> (&mut [Move], &mut Vec<Action>, &mut Vec<Link>) {
        let Listing {
            moves,
            actions,
            links,
        } = &mut self.listing;
        match given {
            Given::From(first) => (&mut moves[first..], actions, links),
            Given::Held(index) => (&mut self.held[index..=index], actions, links),
        }
    }

    #[inline(always)]
    pub(crate) fn add_consequence(&mut self, given: Given, consequence: FunctionId) {
        let (moves, _, links) = self.given(given);
        moves
            .iter_mut()
            .for_each(|listed| listed.then = Listing::followed(links, listed.then, consequence));
    }

    /// Puts more actions before or after those of each move.
    #[inline(always)]
    pub(crate) fn add_actions(
        &mut self,
        given: Given,
        more: Span,
        is_before: bool,
        origin: Option<Origin>,
    ) {
        let count = self.given(given).0.len();
        if more.len() == 0 || !self.spend_on_list(count * more.len(), origin) {
            return;
        }
        let (moves, actions, _) = self.given(given);
        for listed in moves {
            let [front, back] = if is_before {
                [more, listed.actions]
            } else {
                [listed.actions, more]
            };
            listed.actions = if front.end == back.start {
                Span {
                    start: front.start,
                    end: back.end,
                }
            } else {
                let start = actions.len();
                actions.extend_from_within(front.range());
                actions.extend_from_within(back.range());
                Span::new(start, actions.len())
            };
        }
    }

    /// Moves the actions that have been recorded since there were so many to the listing.
    #[inline(always)]
    pub(crate) fn list_recorded(&mut self, first: usize) -> Span {
        let start = self.listing.actions.len();
        self.listing
            .actions
            .extend_from_slice(&self.recording[first..]);
        self.recording.truncate(first);
        Span::new(start, self.listing.actions.len())
    }

    pub(crate) fn record_part(&mut self, listed: Move, part: MovePart) {
        if part != MovePart::Consequences {
            self.recording
                .extend_from_slice(self.listing.actions(&listed));
        }
        if part != MovePart::Own && !listed.then.is_none() {
            self.recording.extend(
                self.listing
                    .consequences(&listed)
                    .into_iter()
                    .map(Action::Then),
            );
        }
    }

    /// Records what the moves from `first` on do, and takes them off the listing.
    pub(crate) fn record_moves(&mut self, first: usize) {
        (first..self.listing.moves.len())
            .for_each(|index| self.record_part(self.listing.moves[index], MovePart::Whole));
        self.listing.moves.truncate(first);
    }

    /// Moves those from `first` on from the listing to the held ones.
    #[inline(always)]
    pub(crate) fn hold(&mut self, first: usize) -> Span {
        let start = self.held.len();
        self.held.extend(self.listing.moves.drain(first..));
        Span::new(start, self.held.len())
    }
}
