//! Random play, and the chance and the limits that play runs under.

use std::sync::Arc;
use std::time::Instant;

use gdc_runtime::{Budget, Chance, Script};

use super::Position;
use crate::{Move, PlayError};

impl Position {
    /// Advances by a move drawn evenly from the legal ones.
    pub fn play_random(&mut self) -> Result<Move, PlayError> {
        self.forget_undo();
        if self.legal.is_none() && !self.is_simultaneous() && !self.is_over() && !self.is_tracked()
        {
            let drawn = self.machine.draw(self.state().turn.mover);
            self.checked()?;
            let drawn = drawn.ok_or_else(|| PlayError::no_such_move(0, 0))?;
            self.stop_tracking();
            return self
                .carry_out(drawn, Move::of(drawn))
                .map(|()| Move::of(drawn));
        }
        let count = self.move_count()?;
        let index = self.machine.chance.uniform(count);
        self.choose(index)?;
        let shown = self.shown(index);
        self.make(index).map(|()| shown)
    }

    /// Advances by random moves to the end of the game.
    pub fn playout(&mut self) -> Result<(), PlayError> {
        self.play_randomly(usize::MAX)
    }

    /// Advances by random moves until the game ends or this many have been played.
    pub fn play_randomly(&mut self, most: usize) -> Result<(), PlayError> {
        let (left, path) = (self.play_one_by_one(most)?, &mut self.path);
        self.machine
            .play_at_random(left, |&drawn| path.push(Move::of(drawn)));
        self.checked()
    }

    /// Plays the same moves as [`Self::play_randomly`], more quickly, and tells how many. They may be missing from
    /// [`Self::history`] and [`Self::plies`], and from the report of a fault.
    #[inline]
    pub fn roll_out(&mut self, most: usize) -> Result<usize, PlayError> {
        let left = self.play_one_by_one(most)?;
        let played = most - left + self.machine.play_out(left);
        self.checked().map(|()| played)
    }

    /// Plays the random moves that the machine cannot by itself, and tells how many of `most` are left.
    #[inline]
    fn play_one_by_one(&mut self, mut most: usize) -> Result<usize, PlayError> {
        self.forget_undo();
        self.stop_tracking();
        while (self.legal.is_some() || self.is_unusual()) && !self.is_over() && most > 0 {
            self.play_random()?;
            most -= 1;
        }
        Ok(most)
    }

    /// Restarts the generator behind rolls and random moves.
    pub fn reseed(&mut self, seed: u64) {
        self.machine.chance = Chance::seeded(seed);
    }

    /// Whether any chance has been drawn since the position was given this seed.
    pub fn has_drawn_since(&self, seed: u64) -> bool {
        self.machine.chance.generator != Chance::seeded(seed).generator
    }

    /// Once this time has passed, whatever is done to the position or a copy fails with a
    /// [timeout](PlayError::is_timeout), even in the middle of a ply. It is then fit only to be overwritten.
    pub fn set_deadline(&mut self, deadline: Option<Instant>) {
        let within = |deadline| Budget::new(Some(deadline), None, self.game.1.clone());
        self.set_budget(deadline.map(within));
    }

    /// Like [`Self::set_deadline`], for a limit that may also be on work. All copies draw on the one budget.
    pub fn set_budget(&mut self, budget: Option<Arc<Budget>>) {
        self.machine.budget = budget.or_else(|| self.game.1.clone());
        self.machine.audit_soon();
    }

    /// What [`Self::set_budget`] last set.
    pub fn budget(&self) -> Option<Arc<Budget>> {
        self.machine.budget.clone()
    }

    /// Becomes a copy of a position with fresh rolls to come, and fresh choices for the others in a round of
    /// simultaneous moves. Hidden pieces stay where they are, so in a game with those `other` should be a world.
    #[inline]
    pub fn resample(&mut self, other: &Self, seed: u64) {
        self.copy_untracked(other);
        self.reseed(seed);
        for index in 0..self.chosen.len() {
            let legal = self.machine.list(self.chosen[index].mover);
            // A fault stays in the machine, for the next step to report.
            if legal.is_empty() {
                return;
            }
            let drawn = legal.start + self.machine.chance.uniform(legal.len());
            self.chosen[index] = self.machine.listing.moves[drawn];
            let ply = self.path.len() - self.chosen.len() + index;
            let plain = Move::of(self.chosen[index]);
            let earlier = self.machine.listing.moves[legal.start..drawn].iter();
            let variant = earlier.filter(|&&each| Move::of(each) == plain).count();
            self.path[ply] = plain.with_variant(variant);
        }
    }

    /// Lays down chance from here on. If that fixes anything, the moves are listed afresh under it.
    pub fn fix_chance(&mut self, script: Script) {
        if script != Script::default() {
            self.unlist();
        }
        self.machine.chance.script = script;
    }

    /// The source of the rolls to come. Moves that are already listed keep theirs.
    pub fn chance_mut(&mut self) -> &mut Chance {
        &mut self.machine.chance
    }
}
