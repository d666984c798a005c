//! Many episodes of one game, each of which starts again when it ends.

mod sketching;

use std::ops::Range;

use self::sketching::{Sketch, Sketcher};
use crate::{Episode, Game, PlayError, stream};

/// [`Episode`]s that write what a learner needs after each step. Games of placing are played without a position, which
/// changes nothing but the speed.
///
/// ```
/// use gdc::engine::{Batch, Row};
///
/// let game = gdc::Game::bundled("tic-tac-toe").expect("it is bundled");
/// let mut batch = Batch::new(&game, 0..8, 0, usize::MAX)?;
/// let (mut observation, mut mask) = (vec![0.0; game.observations().size()], [false; 10]);
/// let mut rewards = [0.0; 2];
/// for action in [0, 3, 1, 4, 2] {
///     let row = Row { observation: &mut observation, mask: &mut mask, rewards: &mut rewards };
///     assert_eq!(batch.step(5, action, row)?, action == 2);
/// }
/// assert_eq!((rewards, batch.episode(5).position().plies()), ([1.0, 0.0], 0));
/// # Ok::<(), gdc::PlayError>(())
/// ```
pub struct Batch {
    /// Every game begins so, unless there is chance.
    start: Episode,
    seed: u64,
    first: usize,
    slots: Vec<Slot>,
    sketcher: Option<Sketcher>,
}

struct Slot {
    /// The game, unless there is an episode.
    sketch: Sketch,
    episode: Option<Box<Episode>>,
    /// How many games it has begun under this seed.
    begun: u64,
    was_truncated: bool,
}

/// Where a [`Batch`] writes about one game. All of it is overwritten.
pub struct Row<'a> {
    /// What the seat to move [sees](Episode::observe).
    pub observation: &'a mut [f32],
    /// By action, whether it is legal.
    pub mask: &'a mut [bool],
    /// By seat, the [value](Episode::value) of a game that has just ended, and otherwise 0.
    pub rewards: &'a mut [f32],
}

fn begin(game: &Game, seed: u64, max_plies: usize) -> Result<Episode, PlayError> {
    let mut position = game.start(seed)?;
    // An observation needs none of what the players remember.
    position.stop_tracking();
    let episode = Episode::new(position)?.capped(max_plies);
    match episode.is_over() {
        true => Err(PlayError::misuse(
            "the game is over before its first move".to_owned(),
        )),
        false => Ok(episode),
    }
}

impl Batch {
    /// The chance in a game depends only on the seed, on its number among `slots`, and on how often that slot has been
    /// [restarted](Self::restart). So threads that divide the slots between them get the results of one batch.
    /// The methods count the slots from 0, and panic beyond the last.
    pub fn new(
        game: &Game,
        slots: Range<usize>,
        seed: u64,
        max_plies: usize,
    ) -> Result<Self, PlayError> {
        let start = begin(game, seed, max_plies)?;
        let sketcher = Sketcher::new(&start);
        let slot = |_| Slot {
            sketch: sketcher.as_ref().map(Sketcher::first).unwrap_or_default(),
            episode: sketcher.is_none().then(|| Box::new(start.clone())),
            begun: 0,
            was_truncated: false,
        };
        Ok(Self {
            first: slots.start,
            slots: slots.map(slot).collect(),
            start,
            seed,
            sketcher,
        })
    }

    /// How many games it has.
    pub fn count(&self) -> usize {
        self.slots.len()
    }

    /// Whether games begin without a position.
    pub fn is_sketched(&self) -> bool {
        self.sketcher.is_some()
    }

    /// Has the games that begin from now on be those of a new batch with this seed.
    pub fn reseed(&mut self, seed: u64) {
        self.seed = seed;
        self.slots.iter_mut().for_each(|slot| slot.begun = 0);
    }

    /// Begins a slot's next game.
    pub fn restart(&mut self, nth: usize, row: Row) -> Result<(), PlayError> {
        row.rewards.fill(0.0);
        self.slots[nth].was_truncated = false;
        self.deal(nth)?;
        self.show(nth, row)
    }

    /// Plays an action, and tells whether that ended the game. The row then shows the start of the next.
    #[inline]
    pub fn step(&mut self, nth: usize, action: usize, row: Row) -> Result<bool, PlayError> {
        self.check(nth, action)?;
        let slot = &mut self.slots[nth];
        let mut ending = None;
        match (&mut slot.episode, &mut self.sketcher) {
            (None, Some(sketcher)) => match sketcher.play(&mut slot.sketch, action, &self.start) {
                None => ending = sketcher.ending(&slot.sketch, row.rewards),
                episode => slot.episode = episode,
            },
            (Some(episode), _) => episode.play(action)?,
            (None, None) => unreachable!("a slot has a sketch or an episode"),
        }
        if let Some(episode) = slot.episode.as_ref().filter(|episode| episode.is_over()) {
            for (seat, reward) in (1..).zip(&mut *row.rewards) {
                *reward = episode.value(seat) as f32;
            }
            ending = Some(episode.is_truncated());
        }
        slot.was_truncated = ending == Some(true);
        match ending {
            Some(_) => self.deal(nth)?,
            None => row.rewards.fill(0.0),
        }
        self.show(nth, row).map(|()| ending.is_some())
    }

    fn deal(&mut self, nth: usize) -> Result<(), PlayError> {
        let (slot, game) = (&mut self.slots[nth], self.start.position().game());
        if let Some(sketcher) = &self.sketcher {
            sketcher.restart(&mut slot.sketch);
            slot.episode = None;
        } else if let Some(episode) = &mut slot.episode {
            if game.has_chance() {
                let seed = stream(stream(self.seed, (self.first + nth) as u64), slot.begun);
                **episode = begin(game, seed, self.start.max_plies())?;
            } else {
                episode.copy_from(&self.start);
            }
        }
        slot.begun += 1;
        Ok(())
    }

    #[inline]
    fn show(&self, nth: usize, row: Row) -> Result<(), PlayError> {
        match self.game_in(nth) {
            Held::Sketch(sketcher, sketch) => sketcher.show(sketch, row),
            Held::Episode(episode) => {
                row.mask.fill(false);
                for each in episode.legal()? {
                    row.mask[each.action as usize] = true;
                }
                episode.observe(episode.position().seat_to_move(), row.observation);
            }
        }
        Ok(())
    }

    /// Fails, with the reason, unless an action is legal.
    #[inline]
    pub fn check(&self, nth: usize, action: usize) -> Result<(), PlayError> {
        match self.game_in(nth) {
            Held::Sketch(sketcher, sketch) if sketcher.is_legal(sketch, action) => Ok(()),
            Held::Sketch(_, sketch) => sketch.replayed(&self.start).index_of(action).map(drop),
            Held::Episode(episode) => episode.index_of(action).map(drop),
        }
    }

    /// Whose the observation is, from 1.
    #[inline]
    pub fn seat_to_move(&self, nth: usize) -> usize {
        match self.game_in(nth) {
            Held::Sketch(sketcher, sketch) => sketcher.seat_to_move(sketch),
            Held::Episode(episode) => episode.position().seat_to_move(),
        }
    }

    /// Whether the slot's last step ended a game [for its length](Episode::is_truncated).
    pub fn was_truncated(&self, nth: usize) -> bool {
        self.slots[nth].was_truncated
    }

    /// A copy of one game.
    pub fn episode(&self, nth: usize) -> Episode {
        match self.game_in(nth) {
            Held::Sketch(_, sketch) => sketch.replayed(&self.start),
            Held::Episode(episode) => episode.clone(),
        }
    }

    #[inline]
    fn game_in(&self, nth: usize) -> Held<'_> {
        match (&self.slots[nth].episode, &self.sketcher) {
            (Some(episode), _) => Held::Episode(episode),
            (None, Some(sketcher)) => Held::Sketch(sketcher, &self.slots[nth].sketch),
            (None, None) => unreachable!("a slot has a sketch or an episode"),
        }
    }
}

enum Held<'a> {
    Sketch(&'a Sketcher, &'a Sketch),
    Episode(&'a Episode),
}
