//! What each player knows of a game with secrets, and the worlds that agree with it.
//!
//! A position of such a game keeps each player's [`Record`]: what they could see of every position and move so far. A
//! *world* is a position that is drawn from one view.
//!
//! Invariant: `replay` and `repair` are given a view and never the true position, so a world cannot give away a secret.

mod information_set;
mod repair;
mod replay;
mod shown;
mod sight;

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use gdc_ir::schema::{Features, Setting};
use gdc_runtime::MatchStanding;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::Xxh3Default;

use super::Position;
use super::series::Series;
use crate::{ListedMove, PlayError, StateView};
pub use replay::Belief;
pub(crate) use shown::Shown;
pub use shown::View;
pub use sight::SeenMove;
use sight::{Sight, label};

/// One ply, as one player saw it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Observation {
    /// The position before it, with the dice as they lay after it.
    sight: Sight,
    seen: SeenMove,
    /// If the move was their own: its label, and which of the moves with that label it was.
    own: Option<(u64, usize)>,
    /// A hash of it and of all before it.
    #[serde(skip)]
    key: u64,
}

impl Observation {
    fn add_to(mut self, past: &mut Past) {
        let (before, mut hasher) = (past.last().map(|last| last.key), Xxh3Default::new());
        (before, &self.sight, self.seen, self.own).hash(&mut hasher);
        self.key = hasher.finish();
        Arc::make_mut(past).push(Arc::new(self));
    }
}

/// A player's observations, from the start of the present game. Copies of a position share them.
type Past = Arc<Vec<Arc<Observation>>>;

/// All that one player knows.
pub(super) struct Record {
    player: usize,
    /// How the match stood when this game of it began.
    series: Option<(Box<Series>, Box<MatchStanding>)>,
    past: Past,
    present: Sight,
}

/// What a position keeps of its players' knowledge.
#[derive(Clone, Default)]
pub(super) enum Knowledge {
    /// The game has no secrets, or the position is only imagined.
    #[default]
    Untracked,
    /// It is the true position. By player.
    Tracked(Vec<Past>),
    /// It is a world, as it was drawn from this view.
    Drawn(Arc<Record>),
}

impl Knowledge {
    pub(super) fn at_start(position: &Position) -> Self {
        match position.game.hides_information() {
            true => Self::Tracked(vec![Past::default(); position.game.players()]),
            false => Self::Untracked,
        }
    }

    /// By player. A world is saved as a position that is only imagined.
    pub(super) fn saved(&self) -> Option<Vec<Vec<Observation>>> {
        let Self::Tracked(pasts) = self else {
            return None;
        };
        let plies = |past: &Past| past.iter().map(|ply| Observation::clone(ply)).collect();
        Some(pasts.iter().map(plies).collect())
    }

    /// `None` if it does not fit the game.
    pub(super) fn restored(saved: Option<Vec<Vec<Observation>>>, schema: &Setting) -> Option<Self> {
        let Some(saved) = saved else {
            return Some(Self::Untracked);
        };
        let fits = saved.len() == schema.players as usize
            && saved.iter().flatten().all(|ply| ply.sight.fits(schema));
        let past = |plies: Vec<Observation>| {
            let mut past = Past::default();
            plies.into_iter().for_each(|ply| ply.add_to(&mut past));
            past
        };
        fits.then(|| Self::Tracked(saved.into_iter().map(past).collect()))
    }
}

impl Position {
    /// A position that the mover cannot tell from this one, drawn from what they have seen and nothing else. Hidden
    /// pieces, secret choices and the rolls to come are all drawn afresh. A world can be asked for more worlds.
    ///
    /// Its legal moves are among this position's, but after a long game some may be missing, so match them by
    /// [`Self::moves`] and not by index. A `Table` of agents does that for them.
    pub fn world(&mut self, seed: u64) -> Result<Position, PlayError> {
        Ok(Belief::default().draw(self, self.mover(), seed)?.0)
    }

    /// What a player may know of the move that was just made in a game with hidden pieces; `None` in any other game.
    pub fn seen_move(&self, player: usize) -> Option<SeenMove> {
        let Knowledge::Tracked(pasts) = &self.knowledge else {
            return None;
        };
        Some(
            pasts
                .get(player.wrapping_sub(1))?
                .last()
                .map_or(SeenMove::UNSEEN, |ply| ply.seen),
        )
    }

    /// The indices of the moves that could have been seen in this way.
    pub fn moves_like(&mut self, seen: Option<SeenMove>) -> Result<Vec<usize>, PlayError> {
        let is_like = |position: &Self, index| {
            seen.is_none_or(|seen| seen.allows(position.schema(), position.listed_move(index)))
        };
        Ok((0..self.move_count()?)
            .filter(|&index| is_like(self, index))
            .collect())
    }

    /// The index here of the move that has this index in a world, if it is legal here.
    pub fn counterpart(
        &mut self,
        world: &mut Position,
        index: usize,
    ) -> Result<Option<usize>, PlayError> {
        let Some((label, nth)) = identify(world.listed()?, index) else {
            return Ok(None);
        };
        Ok(find(self.listed()?, label, nth))
    }

    /// Gives up the means to draw worlds, which costs time at every move.
    #[inline]
    pub fn stop_tracking(&mut self) {
        if !matches!(self.knowledge, Knowledge::Untracked) {
            self.knowledge = Knowledge::Untracked;
        }
    }

    /// `None` if nothing is hidden, or the position is only imagined.
    fn record(&mut self, player: usize) -> Result<Option<Arc<Record>>, PlayError> {
        self.move_count()?;
        let player = player.clamp(1, self.game.players());
        Ok(match &self.knowledge {
            Knowledge::Tracked(pasts) => {
                let (past, series) = (
                    pasts[player - 1].clone(),
                    self.series.clone().zip(self.machine.standing.clone()),
                );
                let faces = self.faces_rolled(player as i32)?;
                Some(Arc::new(Record {
                    player,
                    series,
                    past,
                    present: Sight {
                        faces,
                        ..Sight::of(self, player)
                    },
                }))
            }
            Knowledge::Drawn(view) => Some(Arc::clone(view)).filter(|view| view.player == player),
            Knowledge::Untracked => None,
        })
    }

    /// Has `play` make the listed move with this index, and notes what each player saw.
    #[cold]
    pub(super) fn witnessed(
        &mut self,
        index: usize,
        play: impl FnOnce(&mut Self) -> Result<(), PlayError>,
    ) -> Result<(), PlayError> {
        let Knowledge::Tracked(mut pasts) = std::mem::take(&mut self.knowledge) else {
            return play(self);
        };
        let (mover, own, listed) = (
            self.mover(),
            identify(self.listed()?, index),
            self.listed_move(index),
        );
        let sights: Vec<Sight> = (1..=pasts.len())
            .map(|player| Sight::of(self, player))
            .collect();
        let (schema, state, games) = (
            self.machine.schema,
            self.state().clone(),
            self.games_played(),
        );
        let before = StateView {
            schema,
            state: &state,
        };
        let outcome = play(self);
        for ((player, past), sight) in (1..).zip(&mut pasts).zip(sights) {
            if self.games_played() != games && !self.is_over() {
                *past = Past::default();
                continue;
            }
            let seen = match player == mover {
                true => SeenMove::whole(schema, listed),
                false if schema.has(Features::SIMULTANEOUS) => SeenMove::UNSEEN,
                false => SeenMove::of(before, listed, self.state_view(), player as i32),
            };
            let sight = Sight {
                faces: sight::faces(self.state_view(), player as i32),
                ..sight
            };
            let observation = Observation {
                sight,
                seen,
                own: own.filter(|_| player == mover),
                key: 0,
            };
            observation.add_to(past);
        }
        self.knowledge = Knowledge::Tracked(pasts);
        outcome
    }

    fn games_played(&self) -> i32 {
        self.machine
            .standing
            .as_ref()
            .map_or(0, |standing| standing.games_played)
    }
}

/// The label of a listed move, and how many before it have the same.
fn identify(listed: &[ListedMove], index: usize) -> Option<(u64, usize)> {
    let own = label(*listed.get(index)?);
    Some((
        own,
        listed[..index]
            .iter()
            .filter(|&&other| label(other) == own)
            .count(),
    ))
}

/// The index of a move that [`identify`] named in another list, or of the last with its label if there are fewer.
fn find(listed: &[ListedMove], wanted: u64, nth: usize) -> Option<usize> {
    (0..listed.len())
        .filter(|&index| label(listed[index]) == wanted)
        .take(nth + 1)
        .last()
}
