//! Hashes of a position, worked out on request, for searches and analyses.

use super::{LastMove, Place, Plane, Slot, State, bits, mix};

impl State {
    /// Of the pieces alone.
    pub fn contents_key(&self) -> u64 {
        let mut key = 0;
        for (index, &word) in self.plane(Plane::OCCUPIED).iter().enumerate() {
            for place in bits(word).map(|bit| (index * 64) as Place + bit as Place) {
                for piece in self.stack(place) {
                    let kind = u64::from(piece.what) << 16
                        | u64::from(piece.who) << 8
                        | u64::from(piece.rotation);
                    let marks = u64::from(piece.state as u32) << 32 | u64::from(piece.value as u32);
                    key = mix(
                        key ^ marks,
                        (piece.count as u64) << 48 ^ u64::from(place) << 32 ^ kind,
                    );
                }
            }
        }
        key
    }

    /// Of all that rules are likely to read. The number of the move counts, so that a search never sees a cycle.
    pub fn key(&self) -> u64 {
        let turn = &self.turn;
        // The last move usually matters only within a turn, and leaving it out lets move orders transpose.
        let last = if turn.mover == turn.prev {
            [turn.last.from, turn.last.to]
        } else {
            [turn.last.is_pass.into(), -1]
        };
        let facts = [
            turn.mover,
            turn.next,
            turn.plies,
            turn.counter,
            turn.consecutive_passes,
            turn.active.0 as i32,
        ];
        let lists = self
            .lists
            .iter()
            .zip(0..)
            .flat_map(|(list, number)| list.iter().map(move |item| item ^ number << 24));
        let numbers = facts
            .into_iter()
            .chain(last)
            .chain(self.registers.iter().copied())
            .chain(lists);
        numbers.fold(self.contents_key(), |key, number| mix(key, number as u64))
    }

    /// Of all that can decide the game from here, but for the limit on its length. Moves that led here in another order
    /// give the same key unless the rules can tell.
    pub fn exact_key(&self, memory: Memory) -> u64 {
        let (turn, run, players) = (&self.turn, self.turn.run, self.dimensions.players);
        let mut key = 0;
        // An empty site can have a state too.
        for place in
            (0..self.dimensions.places as Place).filter(|&place| self.top(place) != Slot::EMPTY)
        {
            let levels = self.under(place).iter().copied().chain([self.top(place)]);
            key = levels.enumerate().fold(key, |key, (level, piece)| {
                mix(key, piece.hash(place, level))
            });
        }
        let mut add = |numbers: &[i32]| {
            key = numbers
                .iter()
                .fold(key, |key, &number| mix(key, number as u64))
        };
        // The swap rule and a few ludemes ask whether the game has only just begun.
        add(&[
            turn.mover,
            turn.next,
            turn.prev,
            turn.moves_this_turn,
            turn.decided,
            turn.plies.min(players + 1),
        ]);
        add(&[
            turn.active,
            turn.winners,
            turn.losers,
            turn.stalemated,
            turn.triggered,
        ]
        .map(|set| set.0 as i32));
        add(&[
            turn.dice_equal.into(),
            turn.over.into(),
            turn.end_cause as i32,
            turn.void_result.is_some().into(),
        ]);
        add(&[
            run.mover.into(),
            run.length.min(3).into(),
            run.began_with_pass.into(),
            run.after.into(),
        ]);
        add(&[
            players.min(run.passes_before.into()),
            turn.origin_of_turn(),
            turn.last.is_pass.into(),
        ]);
        if memory.last_move {
            let LastMove {
                from,
                to,
                level_from,
                level_to,
                on,
                ..
            } = turn.last;
            add(&[
                from,
                to,
                level_from.into(),
                level_to.into(),
                on[0] as i32,
                on[1] as i32,
                run.from.into(),
            ]);
            add(&turn.touched.map(i32::from));
        }
        if memory.clock {
            add(&[turn.plies, turn.number, turn.counter]);
        }
        add(&self.registers);
        for (number, list) in (0..).zip(&self.lists).filter(|(_, list)| !list.is_empty()) {
            add(&[number, list.len() as i32]);
            add(list);
        }
        if self.dimensions.hashing {
            add(&[turn.consecutive_passes]);
        }
        self.histories.iter().fold(key, |key, history| {
            history.hashes().iter().copied().fold(mix(key, 1), mix)
        })
    }
}

/// What the rules of a game can tell about the way to a position.
#[derive(Clone, Copy, Debug)]
pub struct Memory {
    /// Where the last move went, when the next one is chosen.
    pub last_move: bool,
    /// How many moves or turns there have been.
    pub clock: bool,
}
