//! What each player knows of a game with secrets, and the worlds that agree with it.
//!
//! A position of such a game keeps each player's [`View`]: what they could see of every position and move so far. A
//! *world* is a position that is drawn from one view.
//!
//! Invariant: `replay` and `repair` are given a view and never the true position, so a world cannot give away a secret.

mod information_set;
mod repair;
mod replay;
mod sight;

use std::sync::Arc;

use gdc_ir::schema::Features;
use gdc_runtime::MatchStanding;

use super::Position;
use super::series::Series;
use crate::{ListedMove, PlayError, StateView};
pub use replay::Belief;
pub use sight::SeenMove;
use sight::{Sight, label};

/// One ply, as one player saw it.
pub(super) struct Observation {
    /// The position before it, with the dice as they lay after it.
    sight: Sight,
    seen: SeenMove,
    /// If the move was their own: its label, and which of the moves with that label it was.
    own: Option<(u64, usize)>,
}

/// A player's observations, from the start of the present game. Copies of a position share them.
type Past = Arc<Vec<Arc<Observation>>>;

/// All that one player knows.
pub(super) struct View {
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
    Drawn(Arc<View>),
}

impl Knowledge {
    pub(super) fn at_start(position: &Position) -> Self {
        match position.game.hides_information() {
            true => Self::Tracked(vec![Past::default(); position.game.players()]),
            false => Self::Untracked,
        }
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
    fn view(&mut self, player: usize) -> Result<Option<Arc<View>>, PlayError> {
        self.move_count()?;
        let player = player.clamp(1, self.game.players());
        Ok(match &self.knowledge {
            Knowledge::Tracked(pasts) => {
                let (past, series) = (
                    pasts[player - 1].clone(),
                    self.series.clone().zip(self.machine.standing.clone()),
                );
                let faces = self.faces_rolled(player as i32)?;
                Some(Arc::new(View {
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
            Arc::make_mut(past).push(Arc::new(Observation {
                sight,
                seen,
                own: own.filter(|_| player == mover),
            }));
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
