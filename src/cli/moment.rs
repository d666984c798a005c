//! The flags that choose a position of a game.

use std::path::Path;

use gdc_engine::Position;

use super::input::{self, GameFlags};
use super::{Failure, Outcome};
use crate::debug::fix_dice;
use crate::{Game, Settings};

/// The flags of a command that can start from a position that is written down.
#[derive(clap::Args)]
pub(super) struct StartFlags {
    /// Start from this position, as in "King1 E1; Rook1 A1 H1; King2 E8; mover P2"
    #[arg(long, value_name = "TEXT", display_order = 790)]
    position: Option<String>,
    #[command(flatten)]
    game: GameFlags,
}

impl StartFlags {
    pub(super) fn settings(&self) -> Outcome<Settings> {
        let settings = self.game.settings()?;
        Ok(self.position.iter().fold(settings, Settings::position))
    }

    pub(super) fn compile(&self, game: &Path) -> Outcome<Game> {
        let settings = self.settings()?;
        Ok(Game::compile(&input::read(game, &settings)?, &settings)?)
    }
}

#[derive(clap::Args)]
pub(super) struct MomentFlags {
    /// Play these moves first, as in "E2-E4 E7-E5"
    #[arg(long, value_name = "MOVES")]
    after: Option<String>,
    /// What the dice show in every roll, as in "3 5" [default: as the seed has it]
    #[arg(long, value_name = "NUMBERS")]
    dice: Option<String>,
    /// The seed for any rolls
    #[arg(long, default_value_t = 0, value_name = "N")]
    seed: u64,
    #[command(flatten)]
    start: StartFlags,
}

impl MomentFlags {
    pub(super) fn reach(&self, game: &Path) -> Outcome<(Game, Position)> {
        let game = self.start.compile(game)?;
        let mut position = game.start(self.seed)?;
        if let Some(dice) = &self.dice {
            fix_dice(&mut position, dice)
                .map_err(|why| Failure::Usage(format!("--dice: {why}")))?;
        }
        play_after(&mut position, self.after.as_deref().unwrap_or_default())?;
        Ok((game, position))
    }
}

/// Plays the moves of `--after`.
pub(super) fn play_after(position: &mut Position, moves: &str) -> Outcome {
    position
        .play_typed(moves)
        .map_err(|error| match error.diagnostics() {
            Some(_) => error.into(),
            None => Failure::Usage(format!("--after: {error}")),
        })
}
