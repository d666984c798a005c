//! Counting and finding the bits of a word.
//!
//! The processor's own instructions are detected at run time, so that one binary serves every processor. Every ply of
//! a playout comes through here.

/// The positions of the set bits of one word, ascending.
#[inline]
pub fn bits(mut word: u64) -> impl Iterator<Item = i32> + Clone {
    std::iter::from_fn(move || {
        let bit = (word != 0).then(|| word.trailing_zeros() as i32)?;
        word &= word - 1;
        Some(bit)
    })
}

/// Runs `body`, compiled for the processor's quicker bit instructions if it has them. It must be `#[inline(always)]`.
#[inline(always)]
pub fn accelerated<T>(body: impl FnOnce() -> T) -> T {
    #[inline(never)]
    fn portable<T>(body: impl FnOnce() -> T) -> T {
        body()
    }
    #[cfg(target_arch = "x86_64")]
    {
        #[target_feature(enable = "popcnt,lzcnt,bmi1,bmi2")]
        fn quick<T>(body: impl FnOnce() -> T) -> T {
            body()
        }
        if has_quick_instructions() {
            // SAFETY: the processor has all four.
            return unsafe { quick(body) };
        }
    }
    portable(body)
}

#[cfg(target_arch = "x86_64")]
#[inline(always)]
fn has_quick_instructions() -> bool {
    use std::sync::atomic::{AtomicBool, Ordering};

    static FOUND: AtomicBool = AtomicBool::new(false);
    #[cold]
    fn look() -> bool {
        let found = is_x86_feature_detected!("popcnt")
            && is_x86_feature_detected!("lzcnt")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2");
        if found {
            FOUND.store(true, Ordering::Relaxed);
        }
        found
    }
    FOUND.load(Ordering::Relaxed) || look()
}

/// How many bits of a word are set.
#[inline(always)]
pub fn bit_count(word: u64) -> usize {
    word.count_ones() as usize
}

/// Like [`bit_count`], for code that is not [`accelerated`].
#[inline(always)]
pub fn count_bits(word: u64) -> usize {
    #[cfg(target_arch = "x86_64")]
    if has_quick_instructions() {
        let count: usize;
        // SAFETY: the processor has the instruction, and it touches only these registers and the flags.
        unsafe { std::arch::asm!("popcnt {}, {}", lateout(reg) count, in(reg) word, options(pure, nomem, nostack)) };
        return count;
    }
    bit_count(word)
}

/// The position of a word's set bit number `index`, counting from 0.
#[inline]
pub fn nth_bit(word: u64, index: u32) -> u32 {
    #[cfg(target_arch = "x86_64")]
    if has_quick_instructions() {
        let only: u64;
        // SAFETY: the processor has the instruction, and it touches only these registers. Its intrinsic could not be
        // inlined here.
        unsafe {
            std::arch::asm!(
                "pdep {}, {}, {}", lateout(reg) only, in(reg) 1u64 << index, in(reg) word, options(pure, nomem, nostack)
            );
        }
        return only.trailing_zeros();
    }
    (0..index).fold(word, |word, _| word & (word - 1)).trailing_zeros()
}

/// Like [`nth_bit`], for one word or two.
#[inline(always)]
pub fn nth_bit_of<const N: usize>(words: &[u64; N], index: usize) -> usize {
    let below = bit_count(words[0]);
    let word = usize::from(N > 1 && index >= below);
    64 * word + nth_bit(words[word], (index - word * below) as u32) as usize
}

/// Packs chosen bits together. It asks about the processor once, for a whole loop.
#[derive(Clone, Copy)]
pub struct Gatherer {
    #[cfg(target_arch = "x86_64")]
    is_quick: bool,
}

impl Default for Gatherer {
    fn default() -> Self {
        Self::new()
    }
}

impl Gatherer {
    #[inline(always)]
    pub fn new() -> Self {
        Self {
            #[cfg(target_arch = "x86_64")]
            is_quick: has_quick_instructions(),
        }
    }

    /// The bits of one word or two that are under a mask of fewer than 64, side by side from the lowest.
    #[inline(always)]
    pub fn gather<const N: usize>(self, words: &[u64; N], mask: &[u64; 2]) -> u64 {
        let low = self.gather_word(words[0], mask[0]);
        if N == 1 { low } else { low | self.gather_word(words[1 % N], mask[1]) << bit_count(mask[0]) }
    }

    #[inline(always)]
    fn gather_word(self, word: u64, mask: u64) -> u64 {
        #[cfg(target_arch = "x86_64")]
        if self.is_quick {
            let packed: u64;
            // SAFETY: the processor has the instruction, and it touches only these registers.
            unsafe {
                std::arch::asm!(
                    "pext {}, {}, {}", lateout(reg) packed, in(reg) word, in(reg) mask, options(pure, nomem, nostack)
                );
            }
            return packed;
        }
        gather_one_by_one(word, mask)
    }
}

#[inline(always)]
fn gather_one_by_one(word: u64, mask: u64) -> u64 {
    bits(mask).zip(0..).fold(0, |packed, (bit, place)| packed | (word >> bit & 1) << place)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_quick_instructions_agree_with_listing_the_bits() {
        for word in [1, 0b1011_0000, u64::MAX, 1 << 63, 0xF0F0_0000_1234_8001] {
            assert_eq!(bit_count(word), (0..64).filter(|bit| word >> bit & 1 != 0).count());
            assert_eq!(count_bits(word), bit_count(word));
            assert!(bits(word).zip(0..).all(|(bit, index)| nth_bit(word, index) == bit as u32));
        }
    }

    #[test]
    fn gathering_packs_the_bits_under_a_mask() {
        assert_eq!(gather_one_by_one(0b1010_0110, 0b1100_1100), 0b1001);
        assert_eq!(Gatherer::new().gather(&[0b1010_0110], &[0b1100_1100, 0]), 0b1001);
        assert_eq!(Gatherer::new().gather(&[0b10, 1 << 63], &[0b11, 1 << 63 | 1]), 0b1010);
    }
}
