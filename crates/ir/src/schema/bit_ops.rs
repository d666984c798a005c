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
        unsafe {
            std::arch::asm!("popcnt {}, {}", lateout(reg) count, in(reg) word, options(pure, nomem, nostack))
        };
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
    (0..index)
        .fold(word, |word, _| word & (word - 1))
        .trailing_zeros()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_quick_instructions_agree_with_listing_the_bits() {
        for word in [1, 0b1011_0000, u64::MAX, 1 << 63, 0xF0F0_0000_1234_8001] {
            assert_eq!(
                bit_count(word),
                (0..64).filter(|bit| word >> bit & 1 != 0).count()
            );
            assert_eq!(count_bits(word), bit_count(word));
            assert!(
                bits(word)
                    .zip(0..)
                    .all(|(bit, index)| nth_bit(word, index) == bit as u32)
            );
        }
    }
}
