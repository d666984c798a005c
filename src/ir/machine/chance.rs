//! The source of rolls and other draws.

use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};

/// Outcomes that are laid down in advance.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Script {
    /// The face that each die lands on; 0 for any that is missing.
    pub(crate) dice: Option<Vec<u32>>,
    /// Any other choice among `n` takes number `draw % n`.
    pub(crate) draw: Option<u64>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Generator(Xoshiro256PlusPlus);

impl Generator {
    #[inline]
    pub(crate) fn seeded(seed: u64) -> Self {
        Self(Xoshiro256PlusPlus::seed_from_u64(seed))
    }

    #[inline(always)]
    pub(crate) fn fraction(&mut self) -> Fraction {
        Fraction(self.0.next_u64())
    }

    /// A number below `count`, which is not 0. The bias is under 2⁻³².
    #[inline(always)]
    pub(crate) fn below(&mut self, count: usize) -> usize {
        ((u128::from(self.0.next_u64()) * count as u128) >> 64) as usize
    }
}

/// What is left of one random word, from which several small numbers can be drawn.
pub(crate) struct Fraction(u64);

impl Fraction {
    /// Like [`Generator::below`], and as little biased while the product of the counts fits in 32 bits.
    #[inline(always)]
    pub(crate) fn below(&mut self, count: usize) -> usize {
        let scaled = u128::from(self.0) * count as u128;
        self.0 = scaled as u64;
        (scaled >> 64) as usize
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Chance {
    pub(crate) generator: Generator,
    pub(crate) script: Script,
}

impl Chance {
    pub(crate) fn seeded(seed: u64) -> Self {
        Self { generator: Generator::seeded(seed), script: Script::default() }
    }

    /// A number below `count`, which is not 0, whatever the script says.
    #[inline(always)]
    pub(crate) fn uniform(&mut self, count: usize) -> usize {
        self.generator.below(count)
    }

    /// Chooses among `count` alternatives; 0 if there are none.
    pub(crate) fn choose(&mut self, count: usize) -> usize {
        match self.script.draw {
            _ if count == 0 => 0,
            Some(draw) => (draw % count as u64) as usize,
            None => self.uniform(count),
        }
    }

    /// A fraction from 0 up to 1.
    pub(crate) fn fraction(&mut self) -> f64 {
        match self.script.draw {
            Some(draw) => ((draw % 1000) as f64 + 0.5) / 1000.0,
            None => (self.generator.0.next_u64() >> 11) as f64 / (1u64 << 53) as f64,
        }
    }

    /// The face that die number `die` of the game lands on.
    #[inline]
    pub(crate) fn roll(&mut self, die: usize, faces: usize) -> usize {
        match &self.script.dice {
            Some(dice) => dice.get(die).map_or(0, |&face| face as usize % faces.max(1)),
            None => self.uniform(faces.max(1)),
        }
    }
}
