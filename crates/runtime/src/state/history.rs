//! The hashes of earlier positions, for repetition rules.

const FILTER_WORDS: usize = 64;

/// A list of hashes that answers "not here" quickly.
#[derive(Clone, Debug, Default)]
pub struct History {
    hashes: Vec<u64>,
    /// One bit for each hash ever pushed, so it may say "perhaps" wrongly but never "no".
    filter: Vec<u64>,
}

impl History {
    pub fn hashes(&self) -> &[u64] {
        &self.hashes
    }

    #[inline]
    pub fn contains(&self, hash: u64) -> bool {
        let (word, bit) = filter_bit(hash);
        self.filter.get(word).is_some_and(|word| word & bit != 0) && self.hashes.contains(&hash)
    }

    pub(super) fn push(&mut self, hash: u64) {
        self.filter.resize(FILTER_WORDS, 0);
        let (word, bit) = filter_bit(hash);
        self.filter[word] |= bit;
        self.hashes.push(hash);
    }

    pub(super) fn pop(&mut self) -> Option<u64> {
        self.hashes.pop()
    }

    pub(super) fn copy_from(&mut self, other: &Self) {
        if !(self.filter.is_empty() && other.filter.is_empty()) {
            self.hashes.clone_from(&other.hashes);
            self.filter.clone_from(&other.filter);
        }
    }
}

#[inline]
fn filter_bit(hash: u64) -> (usize, u64) {
    ((hash >> 6) as usize % FILTER_WORDS, 1 << (hash & 63))
}

/// Scrambles two numbers into a hash.
#[inline]
pub fn mix(a: u64, b: u64) -> u64 {
    let fold = |x: u64, y: u64| {
        let wide = u128::from(x) * u128::from(y);
        wide as u64 ^ (wide >> 64) as u64
    };
    fold(
        fold(a ^ 0x243F_6A88_85A3_08D3, 0x9E37_79B9_7F4A_7C15) ^ b,
        0xD1B5_4A32_D192_ED03,
    )
}
