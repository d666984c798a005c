//! Sets of sites, as bits.

use std::ops::{Deref, DerefMut};

use super::{bit_count, bits};

/// Numbers from here up are no site of any board, and are left out of a set rather than allocated for.
const SITE_LIMIT: u32 = 1 << 16;

/// Enough for a 19x19 board.
const INLINE_WORDS: usize = 6;

/// A set of site numbers. It iterates in ascending order, and needs no allocation up to a 19x19 board.
#[derive(Clone, Debug, Default)]
pub struct SiteSet(Words);

/// Like a small vector, but always zero beyond its length, so that growing is only counting.
#[derive(Clone, Debug, Default)]
struct Words {
    inline: [u64; INLINE_WORDS],
    len: usize,
    /// Holds all the words once there are too many for `inline`.
    spilt: Option<Box<[u64]>>,
}

impl Words {
    #[inline]
    fn grow_to(&mut self, len: usize) {
        if len > INLINE_WORDS && len > self.len {
            self.spill(len);
        }
        self.len = self.len.max(len);
    }

    #[cold]
    fn spill(&mut self, len: usize) {
        if self.spilt.as_ref().is_none_or(|words| words.len() < len) {
            let mut words = self.to_vec();
            words.resize(len.next_power_of_two(), 0);
            self.spilt = Some(words.into());
        }
    }
}

impl Deref for Words {
    type Target = [u64];

    #[inline]
    fn deref(&self) -> &[u64] {
        self.inline
            .get(..self.len)
            .unwrap_or_else(|| self.spilt.as_ref().map_or(&[], |words| &words[..self.len]))
    }
}

impl DerefMut for Words {
    #[inline]
    fn deref_mut(&mut self) -> &mut [u64] {
        let spilt = &mut self.spilt;
        self.inline.get_mut(..self.len).unwrap_or_else(|| {
            spilt
                .as_mut()
                .map_or(&mut [], |words| &mut words[..self.len])
        })
    }
}

impl SiteSet {
    #[inline]
    pub fn new() -> Self {
        Self::default()
    }

    /// The sites from 0 up to `count`, exclusive.
    #[inline]
    pub fn first(count: usize) -> Self {
        Self::from_words(
            (0..count.div_ceil(64)).map(|word| u64::MAX >> (64 * (word + 1)).saturating_sub(count)),
        )
    }

    #[inline]
    pub fn from_words(words: impl IntoIterator<Item = u64>) -> Self {
        let mut set = Self::new();
        for (index, word) in words.into_iter().enumerate() {
            set.0.grow_to(index + 1);
            set.0[index] = word;
        }
        set
    }

    #[inline]
    pub fn words(&self) -> &[u64] {
        &self.0
    }

    /// Sites `64 * index` and up; zero beyond the last site.
    #[inline]
    pub fn word(&self, index: usize) -> u64 {
        self.0.get(index).copied().unwrap_or(0)
    }

    #[inline]
    pub fn contains(&self, site: i32) -> bool {
        self.word(site as u32 as usize / 64) >> (site & 63) & 1 != 0
    }

    /// Whether a number could be a site of some board.
    #[inline]
    pub fn can_hold(site: i32) -> bool {
        (site as u32) < SITE_LIMIT
    }

    /// Adds a site, and tells whether it is new. A negative number, which stands for no site, is ignored.
    #[inline]
    pub fn insert(&mut self, site: i32) -> bool {
        if !Self::can_hold(site) {
            return false;
        }
        let index = site as usize / 64;
        self.0.grow_to(index + 1);
        let (word, bit) = (&mut self.0[index], 1 << (site & 63));
        let new = *word & bit == 0;
        *word |= bit;
        new
    }

    #[inline]
    pub fn remove(&mut self, site: i32) {
        if let Some(word) = self.0.get_mut(site as u32 as usize / 64) {
            *word &= !(1 << (site & 63));
        }
    }

    /// Takes out the lowest site.
    #[inline]
    pub fn pop_first(&mut self) -> Option<i32> {
        let (index, word) = self
            .0
            .iter_mut()
            .enumerate()
            .find(|(_, word)| **word != 0)?;
        let site = index as i32 * 64 + word.trailing_zeros() as i32;
        *word &= *word - 1;
        Some(site)
    }

    /// Keeps the sites that `keep` accepts, asking in ascending order.
    #[inline]
    pub fn retain(&mut self, mut keep: impl FnMut(i32) -> bool) {
        for (base, word) in (0..).step_by(64).zip(self.0.iter_mut()) {
            *word = bits(*word).fold(0, |kept, bit| kept | u64::from(keep(base + bit)) << bit);
        }
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.0.iter().map(|&word| bit_count(word)).sum()
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.0.iter().all(|&word| word == 0)
    }

    #[inline]
    pub fn iter(&self) -> Members<'_> {
        Members::of(&self.0)
    }

    #[inline]
    pub fn union_with(&mut self, other: &[u64]) {
        self.0.grow_to(other.len());
        self.0
            .iter_mut()
            .zip(other)
            .for_each(|(word, other)| *word |= other);
    }

    /// Adds the sites of so many words, given by their numbers.
    #[inline(always)]
    pub fn add_words(&mut self, count: usize, mut more: impl FnMut(u32) -> u64) {
        self.0.grow_to(count);
        (0..count as u32)
            .zip(self.0.iter_mut())
            .for_each(|(index, word)| *word |= more(index));
    }

    /// Replaces each word by what `keep` makes of its number and its sites.
    #[inline(always)]
    pub fn sift(&mut self, mut keep: impl FnMut(u32, u64) -> u64) {
        (0..)
            .zip(self.0.iter_mut())
            .for_each(|(index, word)| *word = keep(index, *word));
    }

    #[inline]
    pub fn intersect_with(&mut self, other: &[u64]) {
        self.0
            .iter_mut()
            .enumerate()
            .for_each(|(index, word)| *word &= other.get(index).unwrap_or(&0));
    }

    #[inline]
    pub fn subtract(&mut self, other: &[u64]) {
        self.0
            .iter_mut()
            .zip(other)
            .for_each(|(word, other)| *word &= !other);
    }

    #[inline]
    pub fn intersects(&self, other: &[u64]) -> bool {
        self.0
            .iter()
            .zip(other)
            .any(|(word, other)| word & other != 0)
    }
}

impl PartialEq for SiteSet {
    fn eq(&self, other: &Self) -> bool {
        (0..self.0.len().max(other.0.len())).all(|index| self.word(index) == other.word(index))
    }
}

impl Extend<i32> for SiteSet {
    #[inline]
    fn extend<I: IntoIterator<Item = i32>>(&mut self, sites: I) {
        for site in sites {
            self.insert(site);
        }
    }
}

impl FromIterator<i32> for SiteSet {
    #[inline]
    fn from_iter<I: IntoIterator<Item = i32>>(sites: I) -> Self {
        // Most sets fit in one word, which then stays in a register.
        let (mut set, mut low) = (Self::new(), 0);
        for site in sites {
            if (site as u32) < 64 {
                low |= 1 << site
            } else {
                _ = set.insert(site)
            }
        }
        if low != 0 {
            set.0.grow_to(1);
            set.0[0] |= low;
        }
        set
    }
}

impl From<&[u32]> for SiteSet {
    fn from(sites: &[u32]) -> Self {
        sites.iter().map(|&site| site as i32).collect()
    }
}

/// The positions of the set bits of some words, ascending.
#[derive(Clone)]
pub struct Members<'a> {
    rest: &'a [u64],
    bits: u64,
    base: i32,
}

impl<'a> Members<'a> {
    #[inline]
    pub fn of(words: &'a [u64]) -> Self {
        Self {
            rest: words,
            bits: 0,
            base: -64,
        }
    }
}

impl Iterator for Members<'_> {
    type Item = i32;

    #[inline]
    fn next(&mut self) -> Option<i32> {
        while self.bits == 0 {
            (self.bits, self.rest) = self.rest.split_first().map(|(&bits, rest)| (bits, rest))?;
            self.base += 64;
        }
        let site = self.base + self.bits.trailing_zeros() as i32;
        self.bits &= self.bits - 1;
        Some(site)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn members_come_out_ascending_across_words() {
        let set: SiteSet = [700, 3, -1, 64, 63, 3].into_iter().collect();
        assert_eq!(set.iter().collect::<Vec<_>>(), [3, 63, 64, 700]);
        assert!(!set.contains(-1));
    }

    #[test]
    fn first_holds_exactly_that_many() {
        for count in [0, 1, 63, 64, 65, 361] {
            assert_eq!(SiteSet::first(count), (0..count as i32).collect());
        }
    }
}
