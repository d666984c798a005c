//! What every player has in common.

use gdc_engine::{PlayError, Position};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

/// A player of one game, from its start.
pub trait Agent: Send {
    /// Picks one of the legal moves of a position that is not over, by its index. The position must be left as it is.
    fn choose(&mut self, position: &mut Position) -> Result<usize, PlayError>;

    /// Learns of each move, anyone's, just before it is played.
    fn observe(&mut self, _position: &mut Position, _chosen: usize) {}

    /// How often it has set aside the choice of its own search, if it is a player that counts that, as a `cbr` model is.
    fn overrides(&self) -> Option<u32> {
        None
    }
}

/// The generator behind every choice, named so that results do not change with the `rand` crate's default.
pub type Random = Xoshiro256PlusPlus;

pub fn seeded(seed: u64) -> Random {
    Random::seed_from_u64(seed)
}

pub(crate) struct Uniform(pub(crate) Random);

impl Agent for Uniform {
    fn choose(&mut self, position: &mut Position) -> Result<usize, PlayError> {
        Ok(self.0.random_range(0..position.move_count()?.max(1)))
    }
}

/// The index of the greatest value, with ties broken evenly.
pub(crate) fn best_of(values: impl Iterator<Item = f64>, random: &mut Random) -> usize {
    let (mut best, mut chosen, mut ties) = (f64::NEG_INFINITY, 0, 0u32);
    for (index, value) in values.enumerate() {
        if value > best {
            (best, chosen, ties) = (value, index, 1);
        } else if value == best {
            ties += 1;
            if random.random_range(0..ties) == 0 {
                chosen = index;
            }
        }
    }
    chosen
}
