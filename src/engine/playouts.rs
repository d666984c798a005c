//! Random games of which only the result is wanted.

use std::time::Instant;

use super::{Game, PlayError, Position};
use crate::ir::{Ending, Generator, Shortcut};

/// Plays random games from the start, each as `game.start(seed)` and [`Position::playout`] would.
pub(crate) struct Playouts<'g> {
    start: Position<'g>,
    /// The start rules draw on chance, so each game must run them.
    is_dealt: bool,
    position: Position<'g>,
    /// A sketch of the start, if the game can be played on that alone.
    sketch: Option<(&'g dyn Shortcut, Vec<u64>)>,
    words: Vec<u64>,
    doubled_ranks: Vec<i32>,
}

impl<'g> Playouts<'g> {
    pub(crate) fn new(game: &'g Game, deadline: Option<Instant>) -> Result<Self, PlayError> {
        let (mut start, mut words) = (game.start(0)?, Vec::new());
        start.stop_tracking();
        start.set_deadline(deadline);
        let is_dealt = start.machine.chance.generator != Generator::seeded(0);
        let shortcut = start.shortcut().filter(|shortcut| !is_dealt && shortcut.sketch(&start.machine, &mut words));
        let sketch = shortcut.map(|shortcut| (shortcut, words.clone()));
        Ok(Self { position: start.clone(), start, is_dealt, sketch, words, doubled_ranks: Vec::new() })
    }

    #[inline]
    pub(crate) fn play(&mut self, seed: u64) -> Result<Ending<'_>, PlayError> {
        if let Some((shortcut, sketch)) = &self.sketch {
            self.words.copy_from_slice(sketch);
            if let Some(ending) = shortcut.finish(&self.start.machine, &mut self.words, Generator::seeded(seed)) {
                return Ok(ending);
            }
        }
        self.play_in_full(seed)
    }

    fn play_in_full(&mut self, seed: u64) -> Result<Ending<'_>, PlayError> {
        if self.is_dealt {
            self.position = self.start.game.start(seed)?;
            self.position.set_budget(self.start.budget());
        } else {
            self.position.clone_from(&self.start);
            self.position.reseed(seed);
        }
        self.position.playout()?;
        self.doubled_ranks.clear();
        self.doubled_ranks.extend(self.position.doubled_ranks());
        Ok(Ending { plies: self.position.plies(), doubled_ranks: &self.doubled_ranks })
    }

    /// Whether games are played without a position.
    pub(crate) fn is_sketched(&self) -> bool {
        self.sketch.is_some()
    }
}

impl<'g> Position<'g> {
    fn shortcut(&self) -> Option<&'g dyn Shortcut> {
        self.machine.rules.pace.shortcut.as_deref().filter(|_| self.series.is_none() && self.legal.is_none())
    }

    /// The result that [`Self::playout`] would come to, if there is a way to find it without changing the position.
    pub(crate) fn foresee(&mut self) -> Option<Ending<'g>> {
        let shortcut = self.shortcut()?;
        let (mut sketch, m) = (std::mem::take(&mut self.machine.scratch.words), &self.machine);
        let ending =
            shortcut.sketch(m, &mut sketch).then(|| shortcut.finish(m, &mut sketch, m.chance.generator.clone()));
        self.machine.scratch.words = sketch;
        ending.flatten()
    }
}
