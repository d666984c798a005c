//! Which moves to try first, from how random games end after them.

use gdc_engine::{PlayError, Position, mix};
use rand::RngExt;

use crate::agent::{Random, seeded};

/// Moves are told apart by their sites and their seat, in so many slots.
pub(super) const SLOTS: usize = 1 << 13;

/// How many plies are played in all, and in one game.
pub(super) const PLIES: usize = 50_000;
const LONGEST: usize = 200;

pub(super) struct Ordering {
    /// By slot: the higher, the better.
    pub(super) merits: Vec<u32>,
    /// The mean length of the games.
    pub(super) length: usize,
}

/// That of a counted move.
#[inline]
pub(super) fn slot_of(position: &Position, index: usize) -> usize {
    mix(position.sites_key(index), position.seat_to_move() as u64) as usize % SLOTS
}

impl Ordering {
    pub(super) fn new(root: &Position) -> Self {
        // Each move begins with one win in two games.
        let (mut random, mut tallies) = (seeded(0), vec![[1.0, 2.0]; SLOTS]);
        let (mut position, mut plies, mut games) = (root.clone(), 0, 0);
        while plies < PLIES {
            position.copy_untracked(root);
            // The search will report a fault if best play leads to it.
            let Ok(made) = play(&mut position, &mut random) else {
                break;
            };
            (plies, games) = (plies + made.len().max(1), games + 1);
            for (slot, seat) in made {
                let [won, played] = &mut tallies[slot];
                (*won, *played) = (
                    *won + position.utility(position.player_in(seat)),
                    *played + 1.0,
                );
            }
        }
        Self {
            merits: tallies
                .iter()
                .map(|[won, played]| (1e6 * won / played) as u32)
                .collect(),
            length: plies / games.max(1),
        }
    }
}

/// Gives the slot and the seat of each move.
fn play(position: &mut Position, random: &mut Random) -> Result<Vec<(usize, usize)>, PlayError> {
    let mut made = Vec::new();
    while !position.is_over() && made.len() < LONGEST {
        let index = random.random_range(0..position.move_count()?);
        made.push((slot_of(position, index), position.seat_to_move()));
        position.advance(index)?;
    }
    Ok(made)
}
