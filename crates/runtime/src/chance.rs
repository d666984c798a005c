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

/// Two streams: Xoshiro256++ for the game's own chance, and the quicker wyrand for drawing moves.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Generator {
    pub dice: Xoshiro256PlusPlus,
    pub moves: u64,
}

impl Generator {
    /// What wyrand adds to its state, and what it flips in one of the two factors that it multiplies.
    pub const WYRAND: [u64; 2] = [0x2D35_8DCC_AA6C_78A5, 0x8BB8_4B93_962E_ACC9];

    #[inline]
    pub fn seeded(seed: u64) -> Self {
        Self {
            dice: Xoshiro256PlusPlus::seed_from_u64(seed),
            moves: crate::state::mix(seed, 0),
        }
    }

    /// A number below `count`, or 0 if that is 0. The bias is under 2⁻³².
    #[inline(always)]
    pub fn below(&mut self, count: usize) -> usize {
        self.moves = self.moves.wrapping_add(Self::WYRAND[0]);
        let product = u128::from(self.moves) * u128::from(self.moves ^ Self::WYRAND[1]);
        scaled((product >> 64) as u64 ^ product as u64, count)
    }

    #[inline(always)]
    fn roll(&mut self, faces: usize) -> usize {
        scaled(self.dice.next_u64(), faces)
    }
}

#[inline(always)]
fn scaled(word: u64, count: usize) -> usize {
    ((u128::from(word) * count as u128) >> 64) as usize
}

/// One of all the ways that some draws can fall. Running the same rules again after each [`Self::turn`] visits them all.
#[derive(Clone, Debug)]
pub struct Tape {
    /// Each draw, and among how many it is.
    draws: Vec<(usize, usize)>,
    read: usize,
    /// Of the draws that have been read.
    pub probability: f64,
    /// If it was made by [`Self::after`]: the odds of the first draw beyond those given, and none until that is made.
    pub next_odds: Option<Vec<f64>>,
}

impl Tape {
    /// Of a draw among more, [`Self::next_odds`] has only one more than this.
    pub const MAX_ODDS: usize = 1 << 16;

    pub fn first() -> Self {
        Self {
            draws: Vec::new(),
            read: 0,
            probability: 1.0,
            next_odds: None,
        }
    }

    /// The way that begins with these draws.
    pub fn after(drawn: &[usize]) -> Self {
        Self {
            draws: drawn.iter().map(|&drawn| (drawn, 0)).collect(),
            next_odds: Some(Vec::new()),
            ..Self::first()
        }
    }

    /// The draws that are still to be read.
    pub fn drawn(&self) -> impl Iterator<Item = usize> {
        self.draws[self.read..].iter().map(|&(drawn, _)| drawn)
    }

    /// At least how many ways there are, if the other ways draw as often as this one.
    pub fn breadth(&self) -> usize {
        self.draws
            .iter()
            .fold(1, |ways, &(_, count)| ways.saturating_mul(count))
    }

    /// The next way, as on an odometer.
    pub fn turn(mut self) -> Option<Self> {
        let last = self
            .draws
            .iter()
            .rposition(|&(drawn, count)| drawn + 1 < count)?;
        self.draws.truncate(last + 1);
        self.draws[last].0 += 1;
        Some(Self {
            read: 0,
            probability: 1.0,
            ..self
        })
    }

    fn draw(&mut self, count: usize, probability: impl Fn(usize) -> f64) -> usize {
        if count == 1 {
            return 0;
        } else if self.read == self.draws.len() {
            if let Some(odds) = self.next_odds.as_mut().filter(|odds| odds.is_empty()) {
                odds.extend((0..count.min(Self::MAX_ODDS + 1)).map(&probability));
            }
            self.draws.push((0, count));
        }
        let drawn = self.draws[self.read].0.min(count - 1);
        (self.read, self.probability) = (self.read + 1, self.probability * probability(drawn));
        drawn
    }
}

/// SplitMix64, reduced to a range as Apache Commons RNG 1.0 does it, for following games that other programs recorded.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SplitMix(u64);

impl SplitMix {
    fn next(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let bits = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        bits ^ bits >> 31
    }

    #[cold]
    fn below(&mut self, count: usize) -> usize {
        let (count, range) = (count.min(1 << 31) as u64, 1 << 31);
        loop {
            let word = self.next();
            let bits = ((word ^ word >> 32) % (2 * range)) >> 1;
            if count.is_power_of_two() {
                return (bits * count / range) as usize;
            } else if bits < range - range % count {
                return (bits % count) as usize;
            }
        }
    }
}

#[derive(Clone, Debug)]
pub struct Chance {
    pub generator: Generator,
    pub script: Script,
    /// If there is one, it decides all that the rules draw.
    pub tape: Option<Box<Tape>>,
    /// If there is one, the game's own chance is drawn from it and not from the generator.
    pub split_mix: Option<SplitMix>,
}

impl Chance {
    pub fn seeded(seed: u64) -> Self {
        Self {
            generator: Generator::seeded(seed),
            script: Script::default(),
            tape: None,
            split_mix: None,
        }
    }

    /// Draws the game's own chance from SplitMix64 in this state.
    pub fn split_mix(state: u64) -> Self {
        Self {
            split_mix: Some(SplitMix(state)),
            ..Self::seeded(state)
        }
    }

    #[inline]
    fn draw(&mut self, count: usize) -> usize {
        match &mut self.split_mix {
            Some(split_mix) => split_mix.below(count),
            None => self.generator.roll(count),
        }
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
            (None, None) => self.draw(count),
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
            (None, None) if let Some(split_mix) = &mut self.split_mix => {
                (split_mix.next() >> 12) as f64 / (1u64 << 52) as f64
            }
            (None, None) => (self.generator.dice.next_u64() >> 11) as f64 / (1u64 << 53) as f64,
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
            Some(dice) => {
                // It keeps in step with a program that rolled the die.
                self.split_mix.iter_mut().for_each(|it| _ = it.next());
                dice.get(die)
                    .map_or(0, |&face| face as usize % faces.max(1))
            }
            None => self.draw(faces.max(1)),
        }
    }
}
