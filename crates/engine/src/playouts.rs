//! Random games of which only the result is wanted.

use std::time::Instant;

use gdc_codegen::Ending;
use gdc_runtime::Generator;

use super::{Game, PlayError, Position};

/// Plays random games from the start, each as `game.start(seed)` and [`Position::playout`] would.
pub struct Playouts {
    start: Position,
    /// The start rules draw on chance, so each game must run them.
    is_dealt: bool,
    position: Position,
    /// A sketch of the start, if the game can be played on that alone.
    sketch: Option<Vec<u64>>,
    words: Vec<u64>,
    doubled_ranks: Vec<i32>,
}

impl Playouts {
    /// Games that are still going at the deadline fail with a [timeout](PlayError::is_timeout).
    pub fn new(game: &Game, deadline: Option<Instant>) -> Result<Self, PlayError> {
        let (mut start, mut words) = (game.start(0)?, Vec::new());
        start.stop_tracking();
        start.set_deadline(deadline);
        let is_dealt = start.machine.chance.generator != Generator::seeded(0);
        let sketch = (!is_dealt && start.sketch(&mut words)).then(|| words.clone());
        Ok(Self {
            position: start.clone(),
            start,
            is_dealt,
            sketch,
            words,
            doubled_ranks: Vec::new(),
        })
    }

    /// Plays the game of this seed.
    #[inline]
    pub fn play(&mut self, seed: u64) -> Result<Ending<'_>, PlayError> {
        if let Some(sketch) = &self.sketch {
            self.words.copy_from_slice(sketch);
            if let Some(ending) = self
                .start
                .machine
                .foresee(&mut self.words, Generator::seeded(seed))
            {
                return Ok(ending);
            }
        }
        self.play_in_full(seed)
    }

    #[inline]
    fn restart(&mut self, seed: u64) -> Result<(), PlayError> {
        if self.is_dealt {
            self.position = self.start.game.start(seed)?;
            self.position.set_budget(self.start.budget());
        } else {
            self.position.clone_from(&self.start);
            self.position.reseed(seed);
        }
        Ok(())
    }

    fn play_in_full(&mut self, seed: u64) -> Result<Ending<'_>, PlayError> {
        self.restart(seed)?;
        let plies = match self.position.roll_out(usize::MAX) {
            // The same game again, to report the moves that led to the fault.
            Err(fault) if !fault.is_timeout() => {
                return self
                    .restart(seed)
                    .and_then(|()| self.position.playout())
                    .and(Err(fault));
            }
            plies => plies?,
        };
        self.doubled_ranks.clear();
        self.doubled_ranks.extend(self.position.doubled_ranks());
        Ok(Ending {
            plies,
            doubled_ranks: &self.doubled_ranks,
        })
    }

    /// Whether games are played without a position.
    pub fn is_sketched(&self) -> bool {
        self.sketch.is_some()
    }
}

impl Position {
    fn sketch(&self, words: &mut Vec<u64>) -> bool {
        self.series.is_none() && self.legal.is_none() && self.machine.sketch(words)
    }

    /// The result that [`Self::playout`] would come to, if there is a way to find it without changing the position.
    /// `words` is room to work in.
    pub fn rollout_result(&self, words: &mut Vec<u64>) -> Option<Ending<'_>> {
        self.sketch(words)
            .then(|| {
                self.machine
                    .foresee(words, self.machine.chance.generator.clone())
            })
            .flatten()
    }
}
