//! The figure by which a report follows each seat through a game.

use std::time::Instant;

use gdc_engine::{Game, PlayError, Position};

/// How many random games, of at most how many plies, show which figures tell anything.
const GAMES: u64 = 6;
const PLIES: usize = 300;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Counted {
    /// Those that the player owns.
    Pieces,
    Score,
    /// Nobody's pieces in the player's own regions, such as the seeds in a row of pits.
    PiecesAtHome,
    /// The same for every seat.
    PiecesOnBoard,
    /// No figure changes, as in a game of dice alone.
    Nothing,
}

impl Counted {
    /// The players' own pieces if they ever have any, and otherwise the first figure that changes in play.
    pub(super) fn suited_to(game: &Game, deadline: Option<Instant>) -> Self {
        let mut telling = Vec::new();
        // A fault is for the games that count to report.
        (0..GAMES)
            .try_for_each(|seed| Self::watch(game, seed, deadline, &mut telling))
            .ok();
        let preferred = [
            Self::Pieces,
            Self::Score,
            Self::PiecesAtHome,
            Self::PiecesOnBoard,
        ];
        preferred
            .into_iter()
            .find(|counted| telling.contains(counted))
            .unwrap_or(Self::Nothing)
    }

    fn watch(
        game: &Game,
        seed: u64,
        deadline: Option<Instant>,
        telling: &mut Vec<Self>,
    ) -> Result<(), PlayError> {
        let mut position = game.start(seed)?;
        position.set_deadline(deadline);
        let start = position.clone();
        loop {
            let players = || 1..=game.players();
            if telling.contains(&Self::Pieces)
                || players().any(|player| position.piece_count(player) > 0)
            {
                telling.push(Self::Pieces);
                return Ok(());
            }
            // A score that is set only at the end says nothing of the course of a game.
            if position.is_over() || position.plies() == PLIES {
                return Ok(());
            }
            for counted in [Self::Score, Self::PiecesAtHome, Self::PiecesOnBoard] {
                let has_changed =
                    |player| counted.of(&position, player) != counted.of(&start, player);
                if !telling.contains(&counted) && players().any(has_changed) {
                    telling.push(counted);
                }
            }
            position.play_random()?;
        }
    }

    pub(super) fn of(self, position: &Position, player: usize) -> i32 {
        match self {
            Self::Pieces => position.piece_count(player).try_into().unwrap_or(i32::MAX),
            Self::Score => position.score(player),
            Self::PiecesAtHome => position.pieces_at_home(player),
            Self::PiecesOnBoard => position.pieces_on_board(),
            Self::Nothing => 0,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Pieces => "pieces",
            Self::Score => "score",
            Self::PiecesAtHome => "pieces on own side",
            Self::PiecesOnBoard => "pieces on the board",
            Self::Nothing => "nothing",
        }
    }

    /// What it is called at the end of a game.
    pub(super) fn final_name(self) -> Option<&'static str> {
        match self {
            Self::Pieces => Some("pieces left"),
            Self::Score => Some("final score"),
            Self::PiecesAtHome => Some("left on own side"),
            Self::PiecesOnBoard => Some("left on the board"),
            Self::Nothing => None,
        }
    }
}
