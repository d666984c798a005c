//! Playing one game between agents.
//!
//! Everything is recorded by seat. An agent keeps its seat when a swap gives it another player's pieces.

use std::time::Instant;

use gdc_agents::{Strategy, Table};
use gdc_engine::{Game, PlayError, Position, mix};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::counted::Counted;
use super::defect::Defect;

/// Each seat's [`Counted`] figure.
type Counts = SmallVec<[i32; 4]>;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Ply {
    /// A seat, from 1.
    pub mover: usize,
    pub legal: usize,
    pub capture: bool,
    /// After the move.
    pub pieces: Counts,
}

/// What happened in a finished game.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Record {
    pub(super) starting_pieces: Counts,
    pub plies: Vec<Ply>,
    /// The seats, from 0, that share the best rank; none if all do.
    pub(super) winners: Vec<usize>,
    /// What the game was worth to each seat, if its rules have payoffs.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) payoffs: Option<Vec<f64>>,
    /// What was wrong with the way that it ended. A tournament does not ask, so its journal does not say.
    #[serde(skip)]
    pub(super) defect: Option<Defect>,
    /// The share of the board's sites that ever held a piece.
    pub(super) coverage: f64,
}

impl Record {
    /// Each seat's figure after so many moves.
    pub(super) fn pieces_after(&self, moves: usize) -> &[i32] {
        moves
            .checked_sub(1)
            .map_or(&self.starting_pieces, |last| &self.plies[last].pieces)
    }

    /// A seat's share of the one point that a game without payoffs is worth.
    pub(super) fn share(&self, seat: usize) -> f64 {
        match self.winners.len() {
            0 => 1.0 / self.starting_pieces.len() as f64,
            winners => f64::from(self.winners.contains(&seat)) / winners as f64,
        }
    }

    /// Whether it has the shape of a game of so many seats, as one read from a file may not.
    pub(super) fn fits(&self, seats: usize) -> bool {
        (0..=self.plies.len()).all(|moves| self.pieces_after(moves).len() == seats)
            && self.winners.iter().all(|&seat| seat < seats)
            && self
                .payoffs
                .as_ref()
                .is_none_or(|payoffs| payoffs.len() == seats)
    }
}

#[derive(Clone, Copy)]
pub(super) struct Referee<'g> {
    pub(super) game: &'g Game,
    pub counted: Counted,
    /// Whether [`Ply::capture`] is wanted, which slows random play severalfold.
    notes_captures: bool,
}

impl<'g> Referee<'g> {
    pub(super) fn new(game: &'g Game, deadline: Option<Instant>) -> Self {
        let counted = Counted::suited_to(game, deadline);
        Self {
            game,
            counted,
            notes_captures: false,
        }
    }

    pub(super) fn noting_captures(self) -> Self {
        Self {
            notes_captures: true,
            ..self
        }
    }

    /// Plays a game with a strategy in each seat. Fails with a timeout as soon as the deadline passes.
    pub(super) fn play(
        &self,
        seats: &[&Strategy],
        seed: u64,
        deadline: Option<Instant>,
    ) -> Result<Record, PlayError> {
        let mut position = self.game.start(mix(seed, 0))?;
        position.set_deadline(deadline);
        let mut table = Table::of(seats.iter().copied(), seed);
        let (starting_pieces, mut used, mut plies) =
            (self.counts(&position), position.occupied(), Vec::new());
        while !position.is_over() {
            let (mover, legal) = (position.seat_to_move(), position.move_count()?);
            let chosen = table.choose(&mut position)?;
            let capture = match self.notes_captures {
                true => position.play_watched(chosen)?.contains("Capture"),
                false => position.advance(chosen).map(|()| false)?,
            };
            plies.push(Ply {
                mover,
                legal,
                capture,
                pieces: self.counts(&position),
            });
            used.union_with(position.occupied().words());
        }
        let mut winners: Vec<usize> = position
            .winners()
            .map(|player| position.seat_of(player) - 1)
            .collect();
        winners.sort_unstable();
        let values = (1..=seats.len()).map(|seat| position.value(position.player_in(seat)));
        Ok(Record {
            starting_pieces,
            plies,
            winners,
            payoffs: self.game.has_payoffs().then(|| values.collect()),
            defect: Defect::of(&position),
            coverage: used.len() as f64 / self.game.site_count().max(1) as f64,
        })
    }

    fn counts(&self, position: &Position) -> Counts {
        (1..=self.game.players())
            .map(|seat| self.counted.of(position, position.player_in(seat)))
            .collect()
    }
}
