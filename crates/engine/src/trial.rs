//! A record of one game as it was played, which can be saved and played again.

use std::collections::HashSet;
use std::time::Instant;

use gdc_ir::schema::Register;
use gdc_runtime::Chance;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::{Game, Move, PlayError, Position, Probe};
use crate::concepts::Concepts;

/// The seed of one of the many random streams that derive from a seed.
#[inline]
pub fn stream(seed: u64, number: u64) -> u64 {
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
pub struct Trial {
    /// That of the run that it was played in.
    pub seed: u64,
    /// Its place in that run. With the seed, it decides every draw of chance.
    pub number: u64,
    /// The moves, in order.
    pub plies: Vec<Ply>,
    /// Missing if the game did not reach its end.
    pub ranking: Option<Vec<f64>>,
    /// By player, at the end. Like the checksums of positions, these are not in every file.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    scores: Option<Vec<i32>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    payoffs: Option<Vec<f64>>,
}

/// One move of a [`Trial`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Ply {
    /// Who made it, from 1.
    pub player: usize,
    /// The move by its sites.
    #[serde(rename = "move")]
    sites: String,
    /// Which of the legal moves of those sites, from 0.
    #[serde(default, skip_serializing_if = "is_first")]
    nth: usize,
    /// How many moves were legal.
    pub legal: usize,
    /// The [`checksum`] of the position after it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    position: Option<u32>,
    /// The move with whatever tells it from others, once it has been played.
    #[serde(skip)]
    pub text: String,
    /// What it did, once it has been played.
    #[serde(skip)]
    pub concepts: Concepts,
}

impl Ply {
    /// A move that was played from some other record, and is only to be shown.
    pub fn played(player: usize, legal: usize, text: String, concepts: Concepts) -> Self {
        Self {
            player,
            sites: text.clone(),
            nth: 0,
            legal,
            position: None,
            text,
            concepts,
        }
    }

    /// The index of the legal move that it names, if there is one and it is its player's turn. Unlike
    /// [`Trial::replay`], this does not mind what else the rules now allow.
    pub fn index_in(&self, position: &mut Position) -> Result<Option<usize>, PlayError> {
        let legal = position.moves()?;
        Ok((self.index_among(&legal, position)).filter(|_| position.mover() == self.player))
    }

    /// The move by its sites.
    pub fn sites(&self) -> &str {
        &self.sites
    }

    fn index_among(&self, legal: &[Move], position: &Position) -> Option<usize> {
        (0..legal.len())
            .filter(|&index| position.short_text(legal[index]) == self.sites)
            .nth(self.nth)
    }
}

fn is_first(nth: &usize) -> bool {
    *nth == 0
}

/// Of what is on each site and the scores, in the terms that users see, so that it is the same in every release.
fn checksum(position: &Position) -> u32 {
    let mut bytes = Vec::new();
    let mut add = |name: &str, numbers: &[i32]| {
        bytes.extend(
            name.bytes()
                .chain([0])
                .chain(numbers.iter().flat_map(|number| number.to_le_bytes())),
        );
    };
    let (mut sites, mut markings) = (position.sites(), position.markings().collect::<Vec<_>>());
    sites.sort_unstable_by(|a, b| a.id.cmp(&b.id));
    markings.sort_unstable();
    for site in sites {
        add(&site.id, &[]);
        site.pieces
            .into_iter()
            .for_each(|(name, count)| add(name, &[count as i32]));
    }
    markings
        .iter()
        .for_each(|(id, levels)| add(id, levels.as_flattened()));
    add("", &scores(position));
    xxh3_64(&bytes) as u32
}

fn scores(position: &Position) -> Vec<i32> {
    (1..=position.game().players())
        .map(|player| position.score(player))
        .collect()
}

/// Why a trial could not be played again.
#[derive(Debug)]
pub enum Divergence {
    /// A rule failed.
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
    /// With no moves, for [`Self::record`] to add to.
    pub fn new(seed: u64, number: u64) -> Trial {
        Trial {
            seed,
            number,
            plies: Vec::new(),
            ranking: None,
            scores: None,
            payoffs: None,
        }
    }

    /// The first position, which keeps track of what each player sees.
    pub fn begin(&self, game: &Game) -> Result<Position, PlayError> {
        let mut position = game.start(self.stream(1))?;
        position.reseed(self.stream_of_ply(0));
        Ok(position)
    }

    /// Plays a legal move of a position that came from [`Self::begin`], with the chance that a replay will draw.
    pub fn advance(&self, position: &mut Position, index: usize) -> Result<(), PlayError> {
        position.advance(index)?;
        position.reseed(self.stream_of_ply(position.plies()));
        Ok(())
    }

    /// Like [`Self::advance`] from the position after the last ply, and adds the move.
    pub fn record(&mut self, position: &mut Position, index: usize) -> Result<(), PlayError> {
        let moves = position.moves()?;
        let chosen = *(moves.get(index)).ok_or(PlayError::no_such_move(index, moves.len()))?;
        let sites = position.short_text(chosen);
        let is_namesake = |&&other: &&Move| position.short_text(other) == sites;
        let (player, nth) = (
            position.mover(),
            moves[..index].iter().filter(is_namesake).count(),
        );
        self.advance(position, index)?;
        self.plies.push(Ply {
            nth,
            position: Some(checksum(position)),
            ..Ply::played(player, moves.len(), sites, Concepts::default())
        });
        (self.ranking, self.payoffs) = (position.ranking(), position.payoffs());
        self.scores = position.is_over().then(|| scores(position));
        Ok(())
    }

    /// Keeps only the first plies.
    pub fn truncate(&mut self, plies: usize) {
        if plies < self.plies.len() {
            self.plies.truncate(plies);
            (self.ranking, self.scores, self.payoffs) = (None, None, None);
        }
    }

    /// Plays uniformly random moves to the end, or up to a fault. Gives the last position too.
    pub fn random(game: &Game, seed: u64, number: u64) -> (Trial, Result<Position, PlayError>) {
        Trial::random_until(game, seed, number, None)
    }

    /// Like [`Self::random`], but fails with a [timeout](PlayError::is_timeout) once the deadline has passed.
    pub fn random_until(
        game: &Game,
        seed: u64,
        number: u64,
        deadline: Option<Instant>,
    ) -> (Trial, Result<Position, PlayError>) {
        let mut trial = Trial::new(seed, number);
        let mut play = || {
            let (mut position, mut chooser) = (trial.start(game)?, Chance::seeded(trial.stream(0)));
            position.set_deadline(deadline);
            while !position.is_over() {
                position.reseed(trial.stream_of_ply(trial.plies.len()));
                let mut moves: Vec<_> = position.moves()?.into_iter().enumerate().collect();
                moves.sort_by_key(|(_, each)| (each.from(), each.to(), each.kind as u8));
                let drawn = chooser.uniform(moves.len());
                let (index, chosen) = moves[drawn];
                let (sites, text) = (position.short_text(chosen), position.describe(chosen));
                let nth = moves
                    .iter()
                    .filter(|(at, each)| *at < index && position.short_text(*each) == sites)
                    .count();
                let (player, legal) = (position.mover(), moves.len());
                let shown = position.play_watched(index);
                let (concepts, after) = (
                    shown.clone().unwrap_or_default(),
                    shown.is_ok().then(|| checksum(&position)),
                );
                trial.plies.push(Ply {
                    player,
                    sites,
                    nth,
                    legal,
                    position: after,
                    text,
                    concepts,
                });
                shown?;
            }
            (trial.ranking, trial.payoffs) = (position.ranking(), position.payoffs());
            trial.scores = Some(scores(&position));
            Ok(position)
        };
        let last = play();
        (trial, last)
    }

    /// Plays the record again, showing `watch` each ply with its concepts. Gives the last position.
    pub fn replay(&self, game: &Game, watch: impl FnMut(Ply)) -> Result<Position, Divergence> {
        self.replay_showing(game, |_, _| {}, watch)
    }

    /// Like [`Self::replay`], and shows `before` each position with the index of the move that is about to be played.
    pub fn replay_showing(
        &self,
        game: &Game,
        mut before: impl FnMut(&Position, usize),
        mut watch: impl FnMut(Ply),
    ) -> Result<Position, Divergence> {
        let mut position = self.start(game)?;
        for (at, ply) in self.plies.iter().enumerate() {
            let differs =
                |what: String| Err(Divergence::Differs(format!("at move {}, {what}", at + 1)));
            position.reseed(self.stream_of_ply(at));
            let moves = position.moves()?;
            match ply.index_among(&moves, &position) {
                _ if position.is_over() => return differs("the game is already over".to_owned()),
                _ if position.mover() != ply.player => {
                    return differs(format!(
                        "P{} is to move, not P{}",
                        position.mover(),
                        ply.player
                    ));
                }
                None => return differs(format!("{} is not legal", ply.sites)),
                Some(_) if moves.len() != ply.legal => {
                    return differs(format!(
                        "{} moves are legal, not {}",
                        moves.len(),
                        ply.legal
                    ));
                }
                Some(index) => {
                    before(&position, index);
                    let text = position.describe(moves[index]);
                    watch(Ply {
                        text,
                        concepts: position.play_watched(index)?,
                        ..ply.clone()
                    });
                }
            }
            if ply
                .position
                .is_some_and(|recorded| recorded != checksum(&position))
            {
                return differs(format!(
                    "{} leads to other pieces or scores than it did",
                    ply.sites
                ));
            }
        }
        // A record that stops short may do so because the next moves cannot be listed.
        position.reseed(self.stream_of_ply(self.plies.len()));
        position.move_count()?;
        match (position.ranking(), &self.ranking) {
            (now, then) if now == *then => self.check_result(&position).map(|()| position),
            (None, _) => Err(Divergence::Differs(
                "the game is not over after the last move".to_owned(),
            )),
            (Some(_), None) => Err(Divergence::Differs(
                "the game is over after the last move".to_owned(),
            )),
            (Some(now), Some(then)) => Err(Divergence::Differs(format!(
                "the ranking is {now:?}, not {then:?}"
            ))),
        }
    }

    /// Plays the record again under the probed rules of its game, with these probes armed. Gives the registers of those
    /// that did not fire.
    pub fn unfired(&self, probed: &Game, mut armed: Vec<Probe>) -> HashSet<Register> {
        if let Some(mut position) = (!armed.is_empty())
            .then(|| self.start(probed).ok())
            .flatten()
        {
            armed
                .iter()
                .for_each(|probe| position.machine.state.set_register(probe.armed, 1));
            let (mut before, mut at) = (position.clone(), 0);
            while at < self.plies.len() && !armed.is_empty() && !position.is_over() {
                before.copy_untracked(&position);
                let Err(fault) = self.follow(&mut position, at) else {
                    at += 1;
                    continue;
                };
                let Some(fired) = armed.iter().position(|probe| fault.says(probe.message)) else {
                    break;
                };
                // The fault has spoilt the position, so the ply is played again without that probe.
                before
                    .machine
                    .state
                    .set_register(armed.swap_remove(fired).armed, 0);
                position = before.clone();
            }
        }
        armed.iter().map(|probe| probe.armed).collect()
    }

    /// Plays a ply of the record, or any move if a probe has drawn on chance and so changed the game.
    fn follow(&self, position: &mut Position, at: usize) -> Result<(), PlayError> {
        position.reseed(self.stream_of_ply(at));
        let moves = position.moves()?;
        let recorded = self.plies[at].index_among(&moves, position);
        match recorded {
            Some(index) => position.advance(index),
            None => position.play_random().map(drop),
        }
    }

    fn check_result(&self, end: &Position) -> Result<(), Divergence> {
        let Some(recorded) = &self.scores else {
            return Ok(());
        };
        let (scores, payoffs) = (scores(end), end.payoffs());
        let shown = |payoffs: &Option<Vec<f64>>| {
            payoffs
                .as_ref()
                .map_or("none".to_owned(), |paid| format!("{paid:?}"))
        };
        if scores != *recorded {
            Err(Divergence::Differs(format!(
                "the scores are {scores:?}, not {recorded:?}"
            )))
        } else if payoffs != self.payoffs {
            Err(Divergence::Differs(format!(
                "the payoffs are {}, not {}",
                shown(&payoffs),
                shown(&self.payoffs)
            )))
        } else {
            Ok(())
        }
    }

    fn start(&self, game: &Game) -> Result<Position, PlayError> {
        let mut position = game.start(self.stream(1))?;
        position.stop_tracking();
        Ok(position)
    }

    fn stream(&self, number: u64) -> u64 {
        stream(stream(self.seed, self.number), number)
    }

    fn stream_of_ply(&self, ply: usize) -> u64 {
        self.stream(2 + ply as u64)
    }
}
