//! Whether two descriptions are one game: they are played side by side, move for move.

use std::collections::BTreeMap;

use serde::Serialize;

use super::trials::choose;
use crate::engine::{Game, PlayError, Position};
use crate::state::mix;

const TRIALS: u64 = 200;
const MAX_POSITIONS: u64 = 10_000;
const MAX_PLIES: usize = 1000;

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "verdict", rename_all = "snake_case")]
pub(crate) enum Sameness {
    /// The legal moves and the results were the same throughout.
    Identical {
        positions: u64,
        /// Whether each game listed some move more often than the other.
        repeats: [bool; 2],
    },
    /// The earliest difference found.
    Different {
        /// The moves that lead to it.
        after: Vec<String>,
        difference: String,
    },
}

/// The indices of the moves between each pair of sites.
fn moves_by_sites(position: &mut Position) -> Result<BTreeMap<u64, Vec<usize>>, PlayError> {
    let mut moves: BTreeMap<u64, Vec<usize>> = BTreeMap::new();
    for index in 0..position.move_count()? {
        moves.entry(position.sites_key(index)).or_default().push(index);
    }
    Ok(moves)
}

/// How two positions differ, and if they do not, which lists a move more often.
fn difference(positions: &mut [Position; 2], repeats: &mut [bool; 2]) -> Result<Option<String>, PlayError> {
    let [a, b] = positions;
    let fault = if a.game().players() != b.game().players() || a.game().site_count() != b.game().site_count() {
        "they have different boards or numbers of players"
    } else if a.outcome_key() != b.outcome_key() && a.owners_key() != b.owners_key() {
        "the pieces stand differently"
    } else if a.ranking() != b.ranking() {
        if a.is_over() && b.is_over() { "the results differ" } else { "only one of them is over" }
    } else if a.is_over() {
        return Ok(None);
    } else if a.mover() != b.mover() {
        "different players are to move"
    } else {
        let moves = [moves_by_sites(a)?, moves_by_sites(b)?];
        let mut extras = Vec::new();
        for (side, name) in ["first", "second"].into_iter().enumerate() {
            let (own, other) = (&moves[side], &moves[1 - side]);
            repeats[side] |= own.iter().any(|(key, own)| other.get(key).is_some_and(|other| own.len() > other.len()));
            let only = own.iter().filter(|(key, _)| !other.contains_key(key));
            let mut names: Vec<String> = only.map(|(_, indices)| positions[side].move_text(indices[0])).collect();
            names.sort();
            if !names.is_empty() {
                let more = if names.len() > 5 { format!(" and {} more", names.len() - 5) } else { String::new() };
                extras.push(format!("only the {name} allows {}{more}", names[..names.len().min(5)].join(", ")));
            }
        }
        return Ok((!extras.is_empty()).then(|| extras.join("; ")));
    };
    Ok(Some(fault.to_owned()))
}

/// Plays in the second position the move that the first has just played, and of several the one that fits best.
fn follow(leader: &Position, follower: &mut Position, key: u64) -> Result<(), PlayError> {
    let candidates = moves_by_sites(follower)?.remove(&key).unwrap_or_default();
    let fits = |&index: &usize| {
        let mut next = follower.clone();
        next.play(index).is_ok() && next.outcome_key() == leader.outcome_key()
    };
    let fitting = if candidates.len() > 1 { candidates.iter().copied().find(fits) } else { None };
    follower.play(fitting.or(candidates.first().copied()).unwrap_or(0))
}

pub(crate) fn compare_moves(a: &Game, b: &Game, seed: u64) -> Result<Sameness, PlayError> {
    let (mut earliest, mut seen, mut repeats, mut keys) = (None, 0, [false; 2], Vec::new());
    let mut limit = MAX_PLIES;
    for trial in (0..TRIALS).map(|trial| mix(seed, trial)) {
        let (mut positions, mut after) = ([a.start(trial)?, b.start(trial)?], Vec::new());
        while after.len() < limit && seen < MAX_POSITIONS {
            seen += 1;
            let draw = mix(trial, after.len() as u64);
            positions.iter_mut().for_each(|position| position.reseed(draw));
            if let Some(difference) = difference(&mut positions, &mut repeats)? {
                limit = after.len();
                earliest = Some(Sameness::Different { after, difference });
                break;
            }
            let [leader, follower] = &mut positions;
            if leader.is_over() {
                break;
            }
            let index = choose(leader, draw, &mut keys)?.index;
            let key = leader.sites_key(index);
            after.push(leader.move_text(index));
            leader.play(index)?;
            follow(leader, follower, key)?;
        }
    }
    Ok(earliest.unwrap_or(Sameness::Identical { positions: seen, repeats }))
}
