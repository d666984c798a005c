//! The source of rolls and other draws.

use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};

/// Outcomes that are laid down in advance.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Script {
    /// The face that each die lands on; 0 for any that is missing.
    pub dice: Option<Vec<u32>>,
    /// Any other choice among `n` takes number `draw % n`.
    pub draw: Option<u64>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Generator(Xoshiro256PlusPlus);

impl Generator {
    #[inline]
    pub fn seeded(seed: u64) -> Self {
        Self(Xoshiro256PlusPlus::seed_from_u64(seed))
    }

    #[inline(always)]
    pub fn fraction(&mut self) -> Fraction {
        Fraction(self.0.next_u64())
    }

    /// A number below `count`, which is not 0. The bias is under 2⁻³².
    #[inline(always)]
    pub fn below(&mut self, count: usize) -> usize {
        ((u128::from(self.0.next_u64()) * count as u128) >> 64) as usize
    }
}

/// What is left of one random word, from which several small numbers can be drawn.
pub struct Fraction(u64);

impl Fraction {
    /// Like [`Generator::below`], and as little biased while the product of the counts fits in 32 bits.
    #[inline(always)]
    pub fn below(&mut self, count: usize) -> usize {
        let scaled = u128::from(self.0) * count as u128;
        self.0 = scaled as u64;
        (scaled >> 64) as usize
    }
}

/// One of all the ways that some draws can fall. Running the same rules again after each [`Self::turn`] visits them all.
#[derive(Clone, Debug)]
pub struct Tape {
    /// Each draw, and among how many it is.
    draws: Vec<(usize, usize)>,
    read: usize,
    /// Of the draws that have been read.
    pub probability: f64,
}

impl Tape {
    pub fn first() -> Self {
        Self { draws: Vec::new(), read: 0, probability: 1.0 }
    }

    /// At least how many ways there are, if the other ways draw as often as this one.
    pub fn breadth(&self) -> usize {
        self.draws.iter().fold(1, |ways, &(_, count)| ways.saturating_mul(count))
    }

    /// The next way, as on an odometer.
    pub fn turn(mut self) -> Option<Self> {
        let last = self.draws.iter().rposition(|&(drawn, count)| drawn + 1 < count)?;
        self.draws.truncate(last + 1);
        self.draws[last].0 += 1;
        Some(Self { read: 0, probability: 1.0, ..self })
    }

    fn draw(&mut self, count: usize, probability: impl FnOnce(usize) -> f64) -> usize {
        if self.read == self.draws.len() {
            self.draws.push((0, count));
        }
        let drawn = self.draws[self.read].0.min(count - 1);
        (self.read, self.probability) = (self.read + 1, self.probability * probability(drawn));
        drawn
    }
}

#[derive(Clone, Debug)]
pub struct Chance {
    pub generator: Generator,
    pub script: Script,
    /// If there is one, it decides all that the rules draw.
    pub tape: Option<Box<Tape>>,
}

impl Chance {
    pub fn seeded(seed: u64) -> Self {
        Self { generator: Generator::seeded(seed), script: Script::default(), tape: None }
    }

    /// A number below `count`, which is not 0, whatever the script says.
    #[inline(always)]
    pub fn uniform(&mut self, count: usize) -> usize {
        self.generator.below(count)
    }

    /// Chooses among `count` alternatives; 0 if there are none.
    pub fn choose(&mut self, count: usize) -> usize {
        match (&mut self.tape, self.script.draw) {
            _ if count == 0 => 0,
            (Some(tape), _) => tape.draw(count, |_| 1.0 / count as f64),
            (None, Some(draw)) => (draw % count as u64) as usize,
            (None, None) => self.uniform(count),
        }
    }

    /// Chooses among alternatives in proportion to their weights.
    pub fn choose_weighted(&mut self, weights: &[f64]) -> Option<usize> {
        let (last, total) = (weights.len().checked_sub(1)?, weights.iter().sum::<f64>());
        let fraction = match (&mut self.tape, self.script.draw) {
            (Some(tape), _) if total > 0.0 && weights.iter().all(|&weight| weight >= 0.0) => {
                return Some(tape.draw(weights.len(), |drawn| weights[drawn] / total));
            }
            // Weights that are not a distribution still give one, in steps too many to follow.
            (Some(tape), _) => tape.draw(usize::MAX, |_| 0.0) as f64,
            (None, Some(draw)) => ((draw % 1000) as f64 + 0.5) / 1000.0,
            (None, None) => (self.generator.0.next_u64() >> 11) as f64 / (1u64 << 53) as f64,
        };
        let mut left = fraction * total;
        let drawn = weights.iter().position(|weight| {
            left -= weight;
            left <= 0.0
        });
        Some(drawn.unwrap_or(last))
    }

    /// The face that die number `die` of the game lands on.
    #[inline]
    pub fn roll(&mut self, die: usize, faces: usize) -> usize {
        match &self.script.dice {
            _ if self.tape.is_some() => self.choose(faces),
            Some(dice) => dice.get(die).map_or(0, |&face| face as usize % faces.max(1)),
            None => self.uniform(faces.max(1)),
        }
    }
}
