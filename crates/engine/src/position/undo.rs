//! Playing a move so that it can be taken back.

use std::ops::Range;

use gdc_codegen::Listing;
use gdc_runtime::Chance;
use gdc_runtime::state::Checkpoint;

use super::{Ambient, Position};
use crate::PlayError;

/// What it takes to go back one move.
#[expect(
    clippy::large_enum_variant,
    reason = "boxing the usual variant would allocate at every move"
)]
pub(super) enum Frame {
    Logged {
        checkpoint: Checkpoint,
        ambient: Ambient,
        steps: i64,
        listing: Listing,
        legal: Range<usize>,
        roll: Option<Chance>,
    },
    Copied(Box<Position>),
}

impl Position {
    /// Plays the legal move with this index, so that [`Self::undo`] can take it back.
    pub fn play(&mut self, index: usize) -> Result<(), PlayError> {
        let (listed, legal) = self.choose(index)?;
        if self.is_unusual() {
            self.undo.push(Frame::Copied(Box::new(self.clone())));
            return self.make(index);
        }
        let (checkpoint, ambient, steps) = (
            self.machine.state.checkpoint(),
            self.machine.ambient(),
            self.machine.steps_so_far,
        );
        self.path.push(self.shown(index));
        self.machine.play(listed);
        let listing = std::mem::replace(
            &mut self.machine.listing,
            self.spare.pop().unwrap_or_default(),
        );
        self.undo.push(Frame::Logged {
            checkpoint,
            ambient,
            steps,
            listing,
            legal,
            roll: self.rolls.pop(),
        });
        self.legal = None;
        self.checked()
    }

    /// Takes back the latest [`Self::play`], and tells whether there was one. Dice are not wound back.
    pub fn undo(&mut self) -> bool {
        match self.undo.pop() {
            None => return false,
            Some(Frame::Logged {
                checkpoint,
                ambient,
                steps,
                listing,
                legal,
                roll,
            }) => {
                self.rolls.clear();
                self.rolls.extend(roll);
                self.machine.state.rollback(&checkpoint);
                self.machine.listing.clear();
                self.spare
                    .push(std::mem::replace(&mut self.machine.listing, listing));
                self.machine.set_ambient(ambient);
                (self.machine.steps_so_far, self.legal) = (steps, Some(legal));
                self.path.pop();
            }
            Some(Frame::Copied(mut earlier)) => {
                (earlier.undo, earlier.machine.chance) =
                    (std::mem::take(&mut self.undo), self.machine.chance.clone());
                *self = *earlier;
            }
        }
        true
    }

    #[inline]
    pub(super) fn forget_undo(&mut self) {
        if !self.undo.is_empty() {
            self.undo.clear();
            self.machine.state.forget();
        }
    }
}
