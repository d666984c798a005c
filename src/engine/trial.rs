//! A record of one game as it was played, which can be saved and played again.

use serde::{Deserialize, Serialize};

use super::{Game, PlayError, Position};
use crate::concepts::Concepts;
use crate::ir::Chance;

/// The seed of one of the many random streams that derive from a seed.
#[inline]
pub(crate) fn stream(seed: u64, number: u64) -> u64 {
    // SplitMix64's output function, so that neighbouring seeds share no streams.
    let mix = |mut bits: u64| {
        bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        bits ^ (bits >> 31)
    };
    mix(mix(seed.wrapping_add(0x9e37_79b9_7f4a_7c15)).wrapping_add(number))
}

/// Chance is seeded afresh for each ply and moves are named by their sites, so a trial does not depend on the order
/// in which the engine happens to list moves.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Trial {
    pub(crate) seed: u64,
    pub(crate) number: u64,
    pub(crate) plies: Vec<Ply>,
    /// Missing if the game did not reach its end.
    pub(crate) ranking: Option<Vec<f64>>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Ply {
    pub(crate) player: usize,
    #[serde(rename = "move")]
    pub(crate) text: String,
    /// Which of the legal moves that read the same, from 0.
    #[serde(default, skip_serializing_if = "is_first")]
    pub(crate) nth: usize,
    /// How many moves were legal.
    pub(crate) legal: usize,
    #[serde(skip)]
    pub(crate) concepts: Concepts,
}

fn is_first(nth: &usize) -> bool {
    *nth == 0
}

/// Why a trial could not be played again.
#[derive(Debug)]
pub(crate) enum Divergence {
    Fault(PlayError),
    /// The rules no longer agree with the record.
    Differs(String),
}

impl From<PlayError> for Divergence {
    fn from(error: PlayError) -> Divergence {
        Divergence::Fault(error)
    }
}

impl Trial {
    /// Plays uniformly random moves to the end, or up to a fault. Gives the last position too.
    pub(crate) fn random(game: &Game, seed: u64, number: u64) -> (Trial, Result<Position<'_>, PlayError>) {
        let mut trial = Trial { seed, number, plies: Vec::new(), ranking: None };
        let mut play = || {
            let (mut position, mut chooser) = (trial.start(game)?, Chance::seeded(trial.stream(0)));
            while !position.is_over() {
                position.reseed(trial.stream_of_ply(trial.plies.len()));
                let mut moves: Vec<_> = position.moves()?.into_iter().enumerate().collect();
                moves.sort_by_key(|(_, each)| (each.from(), each.to(), each.kind as u8));
                let drawn = chooser.uniform(moves.len());
                let (index, text) = (moves[drawn].0, position.short_text(moves[drawn].1));
                let nth = moves.iter().filter(|(at, each)| *at < index && position.short_text(*each) == text).count();
                let (player, legal) = (position.mover(), moves.len());
                let shown = position.play_watched(index);
                trial.plies.push(Ply { player, text, nth, legal, concepts: shown.clone().unwrap_or_default() });
                shown?;
            }
            trial.ranking = position.ranking();
            Ok(position)
        };
        let last = play();
        (trial, last)
    }

    /// Plays the record again, showing `watch` each ply with its concepts. Gives the last position.
    pub(crate) fn replay<'g>(&self, game: &'g Game, mut watch: impl FnMut(Ply)) -> Result<Position<'g>, Divergence> {
        let mut position = self.start(game)?;
        for (at, ply) in self.plies.iter().enumerate() {
            let differs = |what: String| Err(Divergence::Differs(format!("at move {}, {what}", at + 1)));
            position.reseed(self.stream_of_ply(at));
            let moves = position.moves()?;
            let mut alike = (0..moves.len()).filter(|&index| position.short_text(moves[index]) == ply.text);
            match alike.nth(ply.nth) {
                _ if position.is_over() => return differs("the game is already over".to_owned()),
                _ if position.mover() != ply.player => {
                    return differs(format!("P{} is to move, not P{}", position.mover(), ply.player));
                }
                None => return differs(format!("{} is not legal", ply.text)),
                Some(_) if moves.len() != ply.legal => {
                    return differs(format!("{} moves are legal, not {}", moves.len(), ply.legal));
                }
                Some(index) => watch(Ply { concepts: position.play_watched(index)?, ..ply.clone() }),
            }
        }
        // A record that stops short may do so because the next moves cannot be listed.
        position.reseed(self.stream_of_ply(self.plies.len()));
        position.move_count()?;
        match (position.ranking(), &self.ranking) {
            (now, then) if now == *then => Ok(position),
            (None, _) => Err(Divergence::Differs("the game is not over after the last move".to_owned())),
            (Some(_), None) => Err(Divergence::Differs("the game is over after the last move".to_owned())),
            (Some(now), Some(then)) => Err(Divergence::Differs(format!("the ranking is {now:?}, not {then:?}"))),
        }
    }

    fn start<'g>(&self, game: &'g Game) -> Result<Position<'g>, PlayError> {
        let mut position = game.start(self.stream(1))?;
        position.watch();
        Ok(position)
    }

    fn stream(&self, number: u64) -> u64 {
        stream(stream(self.seed, self.number), number)
    }

    fn stream_of_ply(&self, ply: usize) -> u64 {
        self.stream(2 + ply as u64)
    }
}
