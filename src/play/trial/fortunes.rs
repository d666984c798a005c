//! How each side is faring, by which pieces grow as they capture and fade as their chances fall.

use gdc_engine::{PlayError, Position, mix};
use gdc_render::{Artist, Scene};

/// How many random games an estimate takes.
pub(super) const PLAYOUTS: u64 = 64;

/// Each player's share of first places in random games from here.
pub(super) fn chances(position: &Position, seed: u64) -> Result<Vec<f64>, PlayError> {
    let players = position.schema().players;
    let mut shares = vec![0.0; players as usize];
    for playout in 0..PLAYOUTS {
        let mut ending = position.clone();
        ending.reseed(mix(seed, playout));
        ending.playout()?;
        let mut firsts: Vec<usize> = ending.winners().collect();
        if firsts.is_empty() && players > 1 {
            firsts.extend(1..=players as usize);
        }
        firsts.iter().for_each(|&player| {
            shares[player - 1] += 1.0 / (firsts.len() as u64 * PLAYOUTS) as f64
        });
    }
    Ok(shares)
}

/// Carries the tallies of captures over from one scene to the next, and credits the piece that moved with any new ones.
pub(super) fn tally_captures(artist: &Artist, before: &Scene, after: &mut Scene, mover: i32) {
    let taken = (artist.rivals(before, mover) - artist.rivals(after, mover)).clamp(0, 1000) as u32;
    let mut tallies = before.captures.clone();
    tallies.retain(|&place, _| artist.owner_at(before, place) == artist.owner_at(after, place));
    if let (Some(from), Some(&to)) = (after.last.first(), after.last.last())
        && artist.owner_at(after, to) == Some(mover)
    {
        tallies.insert(to, before.captures.get(from).copied().unwrap_or(0) + taken);
    }
    after.captures = tallies;
}
