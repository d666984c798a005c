//! Whether two descriptions are one game: they are played side by side, move for move.

use std::collections::BTreeMap;

use gdc_engine::schema::Place;
use gdc_engine::{Game, PlayError, Position, mix};
use serde::Serialize;

use super::trials::{choose, outcome_key};

const TRIALS: u64 = 200;
const MAX_POSITIONS: u64 = 10_000;
const MAX_PLIES: usize = 1000;

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "verdict", rename_all = "snake_case")]
pub enum Sameness {
    /// The legal moves, the secrets, the stakes and the results were the same throughout.
    Identical {
        positions: u64,
        /// Whether each game listed some move more often than the other.
        repeats: [bool; 2],
    },
    /// The earliest difference found.
    Different {
        /// The moves that lead to it.
        after: Vec<String>,
        difference: &'static str,
        /// The moves that each game alone allows there.
        only: [Vec<String>; 2],
    },
}

impl Sameness {
    pub fn sentence(&self, [first, second]: [&str; 2]) -> String {
        match self {
            Self::Identical { positions, repeats } => {
                let repeaters = [first, second]
                    .into_iter()
                    .zip(repeats)
                    .filter(|(_, repeats)| **repeats);
                let remarks: String = repeaters
                    .map(|(name, _)| format!(" {name} lists some moves more than once."))
                    .collect();
                format!(
                    "The legal moves and results were identical in all {positions} positions sampled.{remarks}"
                )
            }
            Self::Different {
                after,
                difference,
                only,
            } => {
                let place = if after.is_empty() {
                    "at the start".to_owned()
                } else {
                    format!("after {}", after.join(" "))
                };
                let extras = [first, second]
                    .into_iter()
                    .zip(only)
                    .filter(|(_, moves)| !moves.is_empty());
                let extras = extras.map(|(name, moves)| {
                    let more = if moves.len() > 5 {
                        format!(" and {} more", moves.len() - 5)
                    } else {
                        String::new()
                    };
                    format!(
                        " Only {name} allows {}{more}.",
                        moves[..moves.len().min(5)].join(", ")
                    )
                });
                format!(
                    "They first differ {place}, in {difference}.{}",
                    extras.collect::<String>()
                )
            }
        }
    }
}

/// The indices of the moves between each pair of sites.
fn moves_by_sites(position: &mut Position) -> Result<BTreeMap<u64, Vec<usize>>, PlayError> {
    let mut moves: BTreeMap<u64, Vec<usize>> = BTreeMap::new();
    for index in 0..position.move_count()? {
        moves
            .entry(position.sites_key(index))
            .or_default()
            .push(index);
    }
    Ok(moves)
}

/// Each place that something is hidden of, with the player that it is hidden from.
fn secrets(position: &Position) -> Vec<(Place, i32)> {
    if !position.game().hides_information() {
        return Vec::new();
    }
    let (setting, state) = (position.schema(), position.state_view());
    (0..setting.layout.places() as Place)
        .flat_map(|place| (1..=setting.players).map(move |viewer| (place, viewer)))
        .filter(|&(place, viewer)| state.has_secret(place, viewer))
        .collect()
}

/// How two positions differ, apart from their moves.
fn difference([a, b]: &[Position; 2]) -> Option<&'static str> {
    let sizes = |position: &Position| (position.game().players(), position.game().site_count());
    // GDL pays goals where `.lud` only ranks.
    let is_paid = a.game().logic().is_some() == b.game().logic().is_some();
    let differences = [
        (sizes(a) != sizes(b), "their boards or players"),
        (a.owners_key() != b.owners_key(), "where the pieces stand"),
        (a.is_over() != b.is_over(), "whether the game is over"),
        (a.ranking() != b.ranking(), "the result"),
        (!a.is_over() && a.mover() != b.mover(), "whose turn it is"),
        (
            a.game().is_simultaneous() != b.game().is_simultaneous(),
            "whether the players choose at once",
        ),
        (secrets(a) != secrets(b), "what is hidden from a player"),
        (a.stakes() != b.stakes(), "the stakes"),
        (is_paid && a.payoffs() != b.payoffs(), "the payoffs"),
    ];
    differences
        .into_iter()
        .find_map(|(differs, what)| differs.then_some(what))
}

/// The moves that each position alone allows. Also notes which lists a move more often.
fn extra_moves(
    positions: &mut [Position; 2],
    repeats: &mut [bool; 2],
) -> Result<[Vec<String>; 2], PlayError> {
    let moves = [
        moves_by_sites(&mut positions[0])?,
        moves_by_sites(&mut positions[1])?,
    ];
    Ok([0, 1].map(|side| {
        let (own, other) = (&moves[side], &moves[1 - side]);
        repeats[side] |= own
            .iter()
            .any(|(key, own)| other.get(key).is_some_and(|other| own.len() > other.len()));
        let only = own.iter().filter(|(key, _)| !other.contains_key(key));
        let mut names: Vec<String> = only
            .map(|(_, indices)| positions[side].move_text(indices[0]))
            .collect();
        names.sort();
        names
    }))
}

/// Plays in the second position the move that the first has just played, and of several the one that fits best.
fn follow(leader: &Position, follower: &mut Position, key: u64) -> Result<(), PlayError> {
    let candidates = moves_by_sites(follower)?.remove(&key).unwrap_or_default();
    let fits = |&index: &usize| {
        let mut next = follower.clone();
        next.advance(index).is_ok() && outcome_key(&next) == outcome_key(leader)
    };
    let fitting = if candidates.len() > 1 {
        candidates.iter().copied().find(fits)
    } else {
        None
    };
    follower.advance(fitting.or(candidates.first().copied()).unwrap_or(0))
}

pub fn compare_moves(a: &Game, b: &Game, seed: u64) -> Result<Sameness, PlayError> {
    let (mut earliest, mut seen, mut repeats, mut keys) = (None, 0, [false; 2], Vec::new());
    let mut limit = MAX_PLIES;
    for trial in (0..TRIALS).map(|trial| mix(seed, trial)) {
        let (mut positions, mut after) = ([a.start(trial)?, b.start(trial)?], Vec::new());
        while after.len() < limit && seen < MAX_POSITIONS {
            seen += 1;
            let draw = mix(trial, after.len() as u64);
            positions
                .iter_mut()
                .for_each(|position| position.reseed(draw));
            let difference = difference(&positions);
            let only = if difference.is_none() {
                extra_moves(&mut positions, &mut repeats)?
            } else {
                Default::default()
            };
            if let Some(difference) = difference.or(only
                .iter()
                .any(|moves| !moves.is_empty())
                .then_some("their legal moves"))
            {
                limit = after.len();
                earliest = Some(Sameness::Different {
                    after,
                    difference,
                    only,
                });
                break;
            }
            let [leader, follower] = &mut positions;
            if leader.is_over() {
                break;
            }
            let index = choose(leader, draw, &mut keys)?.index;
            let key = leader.sites_key(index);
            after.push(leader.move_text(index));
            leader.advance(index)?;
            follow(leader, follower, key)?;
        }
    }
    Ok(earliest.unwrap_or(Sameness::Identical {
        positions: seen,
        repeats,
    }))
}
