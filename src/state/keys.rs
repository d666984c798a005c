//! Hashes of a position, worked out on request, for searches and analyses.

use super::{Place, Plane, State, bits, mix};

impl State {
    /// Of the pieces alone.
    pub(crate) fn contents_key(&self) -> u64 {
        let mut key = 0;
        for (index, &word) in self.plane(Plane::OCCUPIED).iter().enumerate() {
            for place in bits(word).map(|bit| (index * 64) as Place + bit as Place) {
                for piece in self.stack(place) {
                    let kind = u64::from(piece.what) << 16 | u64::from(piece.who) << 8 | u64::from(piece.rotation);
                    let marks = u64::from(piece.state as u32) << 32 | u64::from(piece.value as u32);
                    key = mix(key ^ marks, (piece.count as u64) << 48 ^ u64::from(place) << 32 ^ kind);
                }
            }
        }
        key
    }

    /// Of all that rules are likely to read. The number of the move counts, so that a search never sees a cycle.
    pub(crate) fn key(&self) -> u64 {
        let turn = &self.turn;
        // The last move usually matters only within a turn, and leaving it out lets move orders transpose.
        let last =
            if turn.mover == turn.prev { [turn.last.from, turn.last.to] } else { [turn.last.is_pass.into(), -1] };
        let facts = [turn.mover, turn.next, turn.plies, turn.counter, turn.consecutive_passes, turn.active.0 as i32];
        let lists =
            self.lists.iter().zip(0..).flat_map(|(list, number)| list.iter().map(move |item| item ^ number << 24));
        let numbers = facts.into_iter().chain(last).chain(self.registers.iter().copied()).chain(lists);
        numbers.fold(self.contents_key(), |key, number| mix(key, number as u64))
    }
}
