//! Random games of which only the result is wanted.

use std::collections::HashMap;
use std::time::Instant;

use gdc_codegen::{Ending, Finish, Lanes};
use gdc_runtime::Generator;

use super::{Game, PlayError, Position};

/// Plays random games from the start, each as `game.start(seed)` and [`Position::playout`] would.
pub struct Playouts {
    start: Position,
    /// The start rules draw on chance, so each game must run them.
    is_dealt: bool,
    deadline: Option<Instant>,
    position: Position,
    /// A sketch of the start, if the game can be played on that alone.
    sketch: Option<Vec<u64>>,
    words: Vec<u64>,
    doubled_ranks: Vec<i32>,
    /// In a game of logic: a number for each set of goals that has been reached, and by number its ranks once known.
    results: HashMap<Vec<usize>, usize>,
    rankings: Vec<Option<Vec<i32>>>,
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
            deadline,
            sketch,
            words,
            doubled_ranks: Vec::new(),
            results: HashMap::new(),
            rankings: Vec::new(),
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

    /// How many games are worth giving to [`Self::play_each`] at once.
    pub fn batch(&self) -> u64 {
        self.start.game.logic().map_or(1, |_| 1 << 14)
    }

    /// Plays the game of each seed, and shows them to `note` in order. A fault comes with the place of its seed.
    #[inline]
    pub fn play_each(
        &mut self,
        seeds: impl Iterator<Item = u64> + Clone,
        mut note: impl FnMut(Ending),
    ) -> Result<(), (usize, PlayError)> {
        let finishes = self.play_together(seeds.clone());
        for (place, seed) in seeds.enumerate() {
            let finish = finishes.get(place).copied().flatten();
            if let Some((plies, result)) = finish
                && let Some(doubled_ranks) = &self.rankings[result]
            {
                note(Ending {
                    plies,
                    doubled_ranks,
                });
                continue;
            }
            // What some goals come to is the program's to say, so the first game to reach them is played again in full.
            if finish.is_some() {
                self.start.set_budget(None);
            }
            let ending = self.play(seed).map_err(|fault| (place, fault))?;
            let ranks = finish.map(|(_, result)| (result, ending.doubled_ranks.to_vec()));
            note(ending);
            if let Some((result, ranks)) = ranks {
                self.rankings[result] = Some(ranks);
                self.start.set_deadline(self.deadline);
            }
        }
        Ok(())
    }

    /// By seed, the length and the number of the result of each game of logic that ends as it should in time.
    fn play_together(&mut self, seeds: impl Iterator<Item = u64>) -> Vec<Option<(usize, usize)>> {
        let (game, budget, mut finishes) = (&self.start.game, self.start.budget(), Vec::new());
        if !matches!(game.opening().rules.backend(), crate::Backend::Evaluator)
            && let Some(mut lanes) = Lanes::new(game.schema(), *game.length_limit().end())
        {
            lanes.play(
                seeds,
                || budget.as_ref().is_none_or(|budget| budget.charge(0)),
                |place, finish| {
                    let Finish::Terminal { steps, goals } = finish else {
                        return;
                    };
                    let result = self.results.get(goals).copied().unwrap_or_else(|| {
                        self.results.insert(goals.to_vec(), self.rankings.len());
                        self.rankings.push(None);
                        self.rankings.len() - 1
                    });
                    finishes.resize(finishes.len().max(place + 1), None);
                    finishes[place] = Some((steps, result));
                },
            );
        }
        finishes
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
            Ok(_) if self.start.game.logic().is_some() => self.position.steps(),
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
