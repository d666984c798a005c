//! Who is in each seat, and whose view each tab is shown.
//!
//! Where several people have secrets from each other, a seat belongs to the tab that has claimed it. A tab with several
//! seats is one screen that is handed over.
//!
//! Invariant: no tab is ever shown one person's view and then another's, but by a hand-over.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use crate::play::Seat;

/// A tab that has not been heard from for so long has been closed, and another may take its seats.
const ABSENCE: Duration = Duration::from_secs(20);

pub(super) struct Seating {
    /// From seat 1.
    pub(super) seats: Vec<Seat>,
    /// By seat, from 1: the key of its tab.
    pub(super) tabs: Vec<Option<String>>,
    pub(super) has_secrets: bool,
    /// The seat that has a shared screen to itself.
    at_screen: Option<usize>,
    heard: HashMap<String, Instant>,
}

impl Seating {
    /// Whoever has no seat here shares the last.
    pub(super) fn new(
        seats: &[Seat],
        tabs: &[Option<String>],
        players: usize,
        has_secrets: bool,
    ) -> Self {
        let last = seats.last().cloned().unwrap_or(Seat::Human);
        let (mut seats, mut tabs) = (seats.to_vec(), tabs.to_vec());
        seats.resize(players, last);
        tabs.resize(players, None);
        let heard = tabs
            .iter()
            .flatten()
            .map(|tab| (tab.clone(), Instant::now()));
        Self {
            heard: heard.collect(),
            seats,
            tabs,
            has_secrets,
            at_screen: None,
        }
    }

    pub(super) fn is_person(&self, seat: usize) -> bool {
        matches!(self.seats.get(seat.wrapping_sub(1)), Some(Seat::Human))
    }

    pub(super) fn people(&self) -> Vec<usize> {
        (1..=self.seats.len())
            .filter(|&it| self.is_person(it))
            .collect()
    }

    fn needs_claims(&self) -> bool {
        self.has_secrets && self.people().len() > 1
    }

    /// The seats that a tab plays for.
    pub(super) fn held_by(&self, tab: &str) -> Vec<usize> {
        let (mut seats, is_open) = (self.people(), !self.needs_claims());
        seats.retain(|seat| is_open || self.tabs[seat - 1].as_deref() == Some(tab));
        seats
    }

    /// The seats of those who may be looking at a tab. It is shown only what they all may see.
    pub(super) fn audience(&self, tab: &str) -> Vec<usize> {
        let held = self.held_by(tab);
        match self.at_screen {
            Some(alone) if held.contains(&alone) => vec![alone],
            _ if held.is_empty() => self.people(),
            _ => held,
        }
    }

    /// Whether the screen must be handed to this seat before it is shown its view and its moves.
    pub(super) fn awaits(&self, tab: &str, seat: usize) -> bool {
        self.has_secrets && self.held_by(tab).contains(&seat) && self.audience(tab) != [seat]
    }

    pub(super) fn may_move(&self, tab: &str, seat: usize) -> bool {
        self.held_by(tab).contains(&seat) && !self.awaits(tab, seat)
    }

    pub(super) fn take_screen(&mut self, tab: &str, seat: usize) {
        if self.awaits(tab, seat) {
            self.at_screen = Some(seat);
        }
    }

    /// A seat keeps the screen for as long as it is to move.
    pub(super) fn pass_turn(&mut self, to_move: Option<usize>) {
        self.at_screen = self.at_screen.filter(|&seat| Some(seat) == to_move);
    }

    pub(super) fn hear(&mut self, tab: &str) {
        if let Some(last) = self.heard.get_mut(tab) {
            *last = Instant::now();
        }
    }

    /// The seats that a tab may claim.
    pub(super) fn vacant(&self, tab: &str) -> Vec<usize> {
        let is_there = |tab: &String| self.heard.get(tab).is_some_and(|it| it.elapsed() < ABSENCE);
        let (mut seats, may_claim) = (self.people(), self.held_by(tab).is_empty());
        seats.retain(|seat| may_claim && !self.tabs[seat - 1].as_ref().is_some_and(is_there));
        seats
    }

    /// Gives a tab all of these seats or none, and tells whether any was another tab's.
    pub(super) fn sit(&mut self, tab: &str, seats: &[usize]) -> Result<bool, String> {
        let vacant = self.vacant(tab);
        if tab.is_empty() || seats.iter().any(|seat| !vacant.contains(seat)) {
            return Err("That seat is not free, or this tab has one already.".to_owned());
        }
        let mut was_held = false;
        for seat in seats {
            was_held |= self.tabs[seat - 1].replace(tab.to_owned()).is_some();
        }
        self.heard.insert(tab.to_owned(), Instant::now());
        self.at_screen = self.at_screen.filter(|seat| !seats.contains(seat));
        Ok(was_held)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_seat_is_freed_only_when_its_tab_has_gone_and_never_for_its_rival() {
        let mut seating = Seating::new(&[Seat::Human], &[], 2, true);
        assert_eq!(
            [seating.sit("a", &[1]), seating.sit("b", &[2])],
            [Ok(false), Ok(false)]
        );
        assert!(seating.sit("c", &[1]).is_err());
        seating.heard.remove("a");
        assert!(seating.sit("b", &[1]).is_err());
        assert_eq!(seating.sit("c", &[1]), Ok(true));
        assert_eq!(
            [seating.audience("a"), seating.audience("c")],
            [vec![1, 2], vec![1]]
        );
    }
}
