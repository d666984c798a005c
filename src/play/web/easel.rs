//! What is worked out once for each board: that of the game, or those of a match.

use gdc_engine::Position;
use gdc_render::{Artist, Design};

use crate::play::gauges::Gauges;

pub(super) struct Board {
    /// From the near side, and from the far.
    artists: [Artist; 2],
    pub(super) gauges: Gauges,
}

impl Board {
    pub(super) fn artist(&self, flipped: bool) -> &Artist {
        &self.artists[usize::from(flipped)]
    }
}

/// For one version of the rules, in one design.
pub(super) struct Easel {
    design: Design,
    boards: Vec<Board>,
}

impl Easel {
    pub(super) fn new(design: Design) -> Self {
        Self {
            design,
            boards: Vec::new(),
        }
    }

    pub(super) fn design(&self) -> &Design {
        &self.design
    }

    /// Fails if the design does not suit the game.
    pub(super) fn prepare(&mut self, position: &Position) -> Result<(), String> {
        self.board(position).map(drop)
    }

    pub(super) fn board(&mut self, position: &Position) -> Result<&Board, String> {
        let known = (self.boards.iter()).position(|board| board.artists[0].can_draw(position));
        if known.is_none() {
            let artist = Artist::new(position, &self.design)?;
            let flipped = artist.flipped();
            self.boards.push(Board {
                artists: [artist, flipped],
                gauges: Gauges::new(position),
            });
        }
        Ok(&self.boards[known.unwrap_or(self.boards.len() - 1)])
    }
}
