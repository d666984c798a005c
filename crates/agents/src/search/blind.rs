//! Keeping a search from looking at what its player cannot see.

use gdc_engine::{Belief, PlayError, Position};
use rand::{Rng, RngExt};

use crate::agent::{Agent, Random};

/// A way of choosing moves that looks at all of the position that it is given.
pub(crate) trait Searcher: Agent {
    /// How many worlds it weighs in a game with secrets.
    const WORLDS: usize = 1;

    /// Picks a move of the first of some worlds.
    fn choose_among(&mut self, worlds: &mut [Position]) -> Result<usize, PlayError> {
        self.choose(&mut worlds[0])
    }
}

/// A searcher that may be handed the true position, since it passes on only worlds.
pub(crate) struct Blind<S> {
    searcher: S,
    /// By player, from 0, since one agent may be asked to play several.
    beliefs: Vec<Vec<Belief>>,
    random: Random,
}

impl<S: Searcher> Blind<S> {
    pub fn new(searcher: S, random: Random) -> Self {
        Self {
            searcher,
            beliefs: Vec::new(),
            random,
        }
    }
}

impl<S: Searcher> Agent for Blind<S> {
    fn choose(&mut self, position: &mut Position) -> Result<usize, PlayError> {
        if !position.game().hides_information() || position.move_count()? <= 1 {
            return self.searcher.choose(position);
        }
        let players = position.game().players();
        self.beliefs.resize_with(players + 1, || {
            (0..S::WORLDS).map(|_| Belief::default()).collect()
        });
        let beliefs = &mut self.beliefs[position.mover().min(players)];
        choose_unseeing(position, beliefs, &mut self.random, |worlds| {
            self.searcher.choose_among(worlds)
        })
    }

    fn observe(&mut self, position: &mut Position, chosen: usize) {
        if !position.game().hides_information() {
            self.searcher.observe(position, chosen);
        }
    }

    fn overrides(&self) -> Option<u32> {
        self.searcher.overrides()
    }
}

/// Has `choose` pick a move in the first of the mover's worlds, and gives its index in the true position.
pub(crate) fn choose_unseeing(
    position: &mut Position,
    beliefs: &mut [Belief],
    random: &mut Random,
    choose: impl FnOnce(&mut [Position]) -> Result<usize, PlayError>,
) -> Result<usize, PlayError> {
    let (mover, count) = (position.mover(), position.move_count()?);
    let drawn = beliefs
        .iter_mut()
        .map(|belief| belief.draw(position, mover, random.next_u64()));
    let (mut worlds, exact): (Vec<_>, Vec<_>) = drawn.collect::<Result<_, _>>()?;
    let chosen = match choose(&mut worlds) {
        Ok(index) if index >= worlds[0].move_count().unwrap_or(usize::MAX) => {
            return Ok(index.max(count));
        }
        Ok(index) => position
            .counterpart(&mut worlds[0], index)
            .unwrap_or_default(),
        // The rules need not make sense of a world that they could never have reached.
        Err(error) if exact.contains(&false) && !error.is_timeout() => None,
        Err(error) => return Err(error),
    };
    Ok(chosen.unwrap_or_else(|| random.random_range(0..count.max(1))))
}
