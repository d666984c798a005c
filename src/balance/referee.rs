//! Playing one game between agents.

use std::time::Instant;

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use crate::agents::Strategy;
use crate::engine::{Game, PlayError, Position};
use crate::state::mix;

/// How many pieces each player has.
type Counts = SmallVec<[u32; 4]>;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Ply {
    pub(crate) mover: usize,
    pub(crate) legal: usize,
    pub(crate) capture: bool,
    /// After the move.
    pub(crate) pieces: Counts,
}

/// What happened in a finished game.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Record {
    pub(super) starting_pieces: Counts,
    pub(crate) plies: Vec<Ply>,
    /// The seats, from 0, that share the best rank; none if all do.
    pub(super) winners: Vec<usize>,
    /// The rules ended it, rather than the limit on length.
    pub(super) completed: bool,
    /// The share of the board's sites that ever held a piece.
    pub(super) coverage: f64,
}

impl Record {
    /// Each player's pieces after so many moves.
    pub(super) fn pieces_after(&self, moves: usize) -> &[u32] {
        moves.checked_sub(1).map_or(&self.starting_pieces, |last| &self.plies[last].pieces)
    }

    /// A seat's share of the one point that a game is worth.
    pub(super) fn share(&self, seat: usize) -> f64 {
        match self.winners.len() {
            0 => 1.0 / self.starting_pieces.len() as f64,
            winners => f64::from(self.winners.contains(&seat)) / winners as f64,
        }
    }
}

/// Plays a game with a strategy in each seat. Gives `None` if the deadline passes first.
pub(super) fn referee(
    game: &Game,
    seats: &[&Strategy],
    seed: u64,
    deadline: Option<Instant>,
) -> Result<Option<Record>, PlayError> {
    let mut agents: Vec<_> = (1..).zip(seats).map(|(seat, strategy)| strategy.agent(mix(seed, seat))).collect();
    let mut position = game.start(mix(seed, 0))?;
    position.watch();
    let counts = |position: &Position| (1..=seats.len()).map(|player| position.piece_count(player)).collect::<Counts>();
    let (starting_pieces, mut used, mut plies) = (counts(&position), position.occupied(), Vec::new());
    while !position.is_over() {
        if deadline.is_some_and(|deadline| Instant::now() > deadline) {
            return Ok(None);
        }
        let (mover, legal) = (position.mover(), position.move_count()?);
        // Some rules hand the turn to nobody, and someone must still choose.
        let chosen = agents[mover.clamp(1, seats.len()) - 1].choose(&mut position)?;
        agents.iter_mut().for_each(|agent| agent.observe(&mut position, chosen));
        let capture = position.play_watched(chosen)?.contains("Capture");
        plies.push(Ply { mover, legal, capture, pieces: counts(&position) });
        used.union_with(position.occupied().words());
    }
    let coverage = used.len() as f64 / game.site_count().max(1) as f64;
    let winners = position.winners().map(|player| player - 1).collect();
    Ok(Some(Record { starting_pieces, plies, winners, completed: !position.reached_limit(), coverage }))
}
