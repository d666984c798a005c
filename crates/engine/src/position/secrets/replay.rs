//! Drawing a world by playing the game again, with fresh chance and fresh guesses at the moves that were not seen.
//!
//! A guess stands if the player would have seen the same after it. When none does, a short game is begun again, and a
//! long one is [repaired](super::repair).

use std::sync::Arc;

use gdc_runtime::state::State;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::SliceRandom;
use rand::{Rng, RngExt, SeedableRng};

use super::sight::{Sight, label, labels};
use super::{Knowledge, Observation, Record, find};
use crate::position::Ambient;
use crate::{Game, Move, PlayError, Position};

/// Beginning again is given up after so many moves have been tried for one world.
const PATIENCE: usize = 2000;

/// How many moves are tried for one ply.
const GUESSES: usize = 512;

/// How often a guess is tried in a game with chance.
const DRAWS: usize = 6;

/// A world that is kept from move to move, so that only the new moves are played again.
#[derive(Default)]
pub struct Belief(Option<Bookmark>);

/// A world just after some observations.
struct Bookmark {
    plies: usize,
    last: Arc<Observation>,
    state: State,
    ambient: Ambient,
    path: Vec<Move>,
    is_exact: bool,
}

impl Belief {
    /// A world for a player, and whether it is exact: one that the rules can really reach.
    pub fn draw(
        &mut self,
        position: &mut Position,
        player: usize,
        seed: u64,
    ) -> Result<(Position, bool), PlayError> {
        let Some(view) = position.record(player)? else {
            let mut world = position.clone();
            world.resample(position, seed);
            return Ok((world, true));
        };
        let random = Xoshiro256PlusPlus::seed_from_u64(seed);
        let mut replay = Replay {
            game: &position.game,
            view: &view,
            random,
            tried: 0,
            is_exact: true,
        };
        let mut world = replay.run(&mut self.0)?;
        world.reseed(replay.random.next_u64());
        let is_exact = replay.is_exact;
        (world.machine.budget, world.knowledge) =
            (position.machine.budget.clone(), Knowledge::Drawn(view));
        Ok((world, is_exact))
    }
}

struct Replay<'a> {
    game: &'a Game,
    view: &'a Record,
    random: Xoshiro256PlusPlus,
    tried: usize,
    is_exact: bool,
}

impl<'a> Replay<'a> {
    fn run(&mut self, bookmark: &mut Option<Bookmark>) -> Result<Position, PlayError> {
        let past = &self.view.past;
        let is_of_this_game = |mark: &Bookmark| {
            past.get(mark.plies - 1)
                .is_some_and(|ply| Arc::ptr_eq(ply, &mark.last))
        };
        let (mut world, mut plies) = match bookmark.take().filter(is_of_this_game) {
            Some(mark) => self.resume(mark)?,
            None => (self.begin()?, 0),
        };
        while plies < past.len() {
            // Choices of a round under way are more than a bookmark holds.
            if plies > 0 && world.chosen.is_empty() && plies + self.game.players() >= past.len() {
                let (state, ambient, path) = (
                    world.state().clone(),
                    world.machine.ambient(),
                    world.path.clone(),
                );
                let (last, is_exact) = (Arc::clone(&past[plies - 1]), self.is_exact);
                *bookmark = Some(Bookmark {
                    plies,
                    last,
                    state,
                    ambient,
                    path,
                    is_exact,
                });
            }
            let (next, fits) = self.guess(world, plies);
            (world, plies) = (next, plies + 1);
            if !fits && self.is_exact && self.tried + plies < PATIENCE {
                (world, plies, *bookmark) = (self.begin()?, 0, None);
            } else if !fits {
                self.repair(&mut world, plies);
            }
        }
        self.keep_known_moves(&mut world);
        Ok(world)
    }

    /// What was seen after so many plies.
    fn sight(&self, plies: usize) -> &'a Sight {
        self.view
            .past
            .get(plies)
            .map_or(&self.view.present, |ply| &ply.sight)
    }

    fn deal(&mut self) -> Result<Position, PlayError> {
        let mut world = self.game.start(self.random.next_u64())?;
        world.stop_tracking();
        if let Some((series, standing)) = self.view.series.clone() {
            world
                .machine
                .begin_anew(&self.game.pinned().stages[series.stage].game.rules);
            (world.series, world.machine.standing) = (Some(series), Some(standing));
            world.checked()?;
        }
        self.tried += 1;
        Ok(world)
    }

    fn begin(&mut self) -> Result<Position, PlayError> {
        loop {
            let mut world = self.deal()?;
            if self.fits(&mut world, 0) {
                return Ok(world);
            } else if self.tried >= PATIENCE {
                self.repair(&mut world, 0);
                return Ok(world);
            }
        }
    }

    fn resume(&mut self, mark: Bookmark) -> Result<(Position, usize), PlayError> {
        let mut world = self.deal()?;
        world.machine.state.copy_from(&mark.state);
        world.machine.set_ambient(mark.ambient);
        (world.path, self.is_exact) = (mark.path, mark.is_exact);
        self.list(&mut world, mark.plies);
        Ok((world, mark.plies))
    }

    /// The world after one more ply, and whether it fits. If no guess does, it is after any that can be played.
    fn guess(&mut self, mut world: Position, plies: usize) -> (Position, bool) {
        let ply = &self.view.past[plies];
        let listed = world.listed().map(<[_]>::to_vec).unwrap_or_default();
        let mut guesses: Vec<usize> = match ply.own {
            Some((label, nth)) => find(&listed, label, nth).into_iter().collect(),
            None => (0..listed.len())
                .filter(|&index| ply.seen.allows(world.schema(), listed[index]))
                .collect(),
        };
        guesses.shuffle(&mut self.random);
        let (mut next, mut playable) = (world.clone(), None);
        for &index in guesses
            .repeat(if self.game.has_chance() { DRAWS } else { 1 })
            .iter()
            .take(GUESSES)
        {
            next.clone_from(&world);
            self.lay_dice(&mut next, plies);
            self.tried += 1;
            if next.advance(index).is_err() || next.games_played() != world.games_played() {
                continue;
            } else if self.fits(&mut next, plies + 1) {
                return (next, true);
            } else if playable.is_none() && !next.is_over() {
                playable = Some(next.clone());
            }
        }
        playable.map_or_else(|| (world, false), |next| (next, false))
    }

    /// Whether a world shows what was seen after so many plies. If it does, its moves are listed.
    fn fits(&mut self, world: &mut Position, plies: usize) -> bool {
        Sight::of(world, self.view.player).agrees_with(self.sight(plies)) && self.list(world, plies)
    }

    /// Lists the moves under the roll that was seen, and tells whether they are those that the player was offered.
    fn list(&mut self, world: &mut Position, plies: usize) -> bool {
        let wanted = &self.sight(plies).moves;
        (0..if self.game.has_chance() { DRAWS } else { 1 }).any(|_| {
            self.lay_dice(world, plies);
            world.unlist();
            let listed = world.listed();
            let fits = listed.is_ok_and(|listed| {
                wanted
                    .as_ref()
                    .is_none_or(|wanted| *wanted == labels(listed))
            });
            world.machine.chance.script.dice = None;
            fits
        })
    }

    fn lay_dice(&mut self, world: &mut Position, plies: usize) {
        world.reseed(self.random.next_u64());
        let faces = self
            .sight(plies)
            .faces
            .iter()
            .map(|face| face.unwrap_or_else(|| self.random.random()));
        world.machine.chance.script.dice = Some(faces.collect());
    }

    fn repair(&mut self, world: &mut Position, plies: usize) {
        self.is_exact = false;
        super::repair::repair(world, self.view.player, self.sight(plies), &mut self.random);
        self.list(world, plies);
    }

    /// Takes out of a repaired world's list the moves that the player knows to be illegal, unless that is all of them.
    fn keep_known_moves(&self, world: &mut Position) {
        let (Some(known), Some(legal)) = (&self.view.present.moves, &mut world.legal) else {
            return;
        };
        let moves = &mut world.machine.listing.moves;
        let kept: Vec<_> = moves[legal.clone()]
            .iter()
            .copied()
            .filter(|&each| known.contains(&label(each)))
            .collect();
        if !kept.is_empty() {
            legal.end = legal.start + kept.len();
            moves[legal.clone()].copy_from_slice(&kept);
        }
    }
}
