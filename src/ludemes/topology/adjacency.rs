//! Which sites are next to which, laid out for flood fills on bit sets.

use crate::board::{Absolute, Site, Sites, Table};
use crate::state::{SiteSet, bits};

/// Boards of up to this many words keep each site's neighbours as bits too.
const MAX_WORDS: usize = 6;

pub(crate) struct Adjacency {
    lists: Table<Site>,
    /// `words` for each site; empty on a large board.
    masks: Vec<u64>,
    words: usize,
}

/// Calls the version of a method that is compiled for this board's number of words, or else evaluates `large`.
macro_rules! by_size {
    ($self:ident.$method:ident($($argument:expr),*), $large:expr) => {
        match $self.words {
            1 => $self.$method::<1>($($argument),*),
            2 => $self.$method::<2>($($argument),*),
            3 => $self.$method::<3>($($argument),*),
            4 => $self.$method::<4>($($argument),*),
            5 => $self.$method::<5>($($argument),*),
            6 => $self.$method::<6>($($argument),*),
            _ => $large,
        }
    };
}

impl Adjacency {
    pub(crate) fn new<L: IntoIterator<Item = Site>>(count: usize, neighbours: impl Fn(Site) -> L) -> Self {
        let lists: Table<Site> = (0..count as Site).map(neighbours).collect();
        let words = count.div_ceil(64);
        let mut masks = vec![0; if words <= MAX_WORDS { count * words } else { 0 }];
        for (site, mask) in masks.chunks_mut(words.max(1)).enumerate() {
            lists.get(site as Site).iter().for_each(|&other| mask[other as usize / 64] |= 1 << (other % 64));
        }
        Self { lists, masks, words }
    }

    /// One step in any of these directions.
    pub(crate) fn of(sites: &Sites, directions: &[Absolute]) -> Self {
        Self::new(sites.count(), |site| directions.iter().flat_map(move |&way| sites.steps(site, way)).copied())
    }

    /// So many steps along a straight line.
    pub(crate) fn at_distance(sites: &Sites, direction: Absolute, steps: usize) -> Self {
        Self::new(sites.count(), |site| sites.radials(site, direction).filter_map(|radial| radial.get(steps).copied()))
    }

    /// The neighbours of a site; none for a number that is off the board.
    #[inline]
    pub(crate) fn beside(&self, site: i32) -> &[Site] {
        self.lists.get(site as Site)
    }

    /// Every neighbour of any of these sites.
    #[inline]
    pub(crate) fn around(&self, sites: &SiteSet) -> SiteSet {
        by_size!(
            self.around_in(sites),
            sites.iter().flat_map(|site| self.beside(site)).map(|&site| site as i32).collect()
        )
    }

    #[inline]
    fn around_in<const N: usize>(&self, sites: &SiteSet) -> SiteSet {
        let (masks, _) = self.masks.as_chunks::<N>();
        let mut all = [0; N];
        for mask in sites.iter().map_while(|site| masks.get(site as usize)) {
            (0..N).for_each(|word| all[word] |= mask[word]);
        }
        SiteSet::from_words(all)
    }

    /// A site of the board, and all that can be reached from it through the sites in `within`.
    #[inline]
    pub(crate) fn flood(&self, start: Site, within: &[u64]) -> SiteSet {
        by_size!(self.flood_in(start, within), self.flood_by_lists(start, within))
    }

    /// Like [`Self::flood`], on a board of one word.
    #[inline]
    pub(crate) fn flood_word(&self, start: Site, within: u64) -> u64 {
        let (mut reached, mut fringe) = (1 << start, 1u64 << start);
        while fringe != 0 {
            let new = self.masks[fringe.trailing_zeros() as usize] & within & !reached;
            (reached, fringe) = (reached | new, fringe & (fringe - 1) | new);
        }
        reached
    }

    #[inline]
    fn flood_in<const N: usize>(&self, start: Site, within: &[u64]) -> SiteSet {
        let (masks, _) = self.masks.as_chunks::<N>();
        let alone: [u64; N] = std::array::from_fn(|word| u64::from(word == start as usize / 64) << (start % 64));
        let within: [u64; N] = std::array::from_fn(|word| within.get(word).copied().unwrap_or(0));
        let (mut reached, mut fringe) = (alone, alone);
        // A whole ring at a time, so that the look-ups do not wait for each other.
        while fringe != [0; N] {
            let mut next = [0; N];
            for (word, mut bits) in fringe.into_iter().enumerate() {
                while bits != 0 {
                    let mask = &masks[word * 64 + bits.trailing_zeros() as usize];
                    (0..N).for_each(|word| next[word] |= mask[word]);
                    bits &= bits - 1;
                }
            }
            for word in 0..N {
                fringe[word] = next[word] & within[word] & !reached[word];
                reached[word] |= fringe[word];
            }
        }
        SiteSet::from_words(reached)
    }

    /// Whether the sites that can be reached from `start` through `within` are next to any of `exits`. Both are given
    /// word by word.
    #[inline]
    pub(crate) fn escapes(&self, start: Site, within: impl Fn(u32) -> u64, exits: impl Fn(u32) -> u64) -> bool {
        by_size!(self.escapes_in(start, within, exits), {
            let words = |word: &dyn Fn(u32) -> u64| SiteSet::from_words((0..self.words as u32).map(word));
            self.around(&self.flood_by_lists(start, words(&within).words())).intersects(words(&exits).words())
        })
    }

    #[inline]
    fn escapes_in<const N: usize>(&self, start: Site, within: impl Fn(u32) -> u64, exits: impl Fn(u32) -> u64) -> bool {
        let (masks, _) = self.masks.as_chunks::<N>();
        let exits: [u64; N] = std::array::from_fn(|word| exits(word as u32));
        let mut left: [u64; N] = std::array::from_fn(|word| within(word as u32));
        let mut near = masks[start as usize];
        while (0..N).fold(0, |found, word| found | near[word] & exits[word]) == 0 {
            let fringe: [u64; N] = std::array::from_fn(|word| near[word] & left[word]);
            if fringe == [0; N] {
                return false;
            }
            for (word, sites) in fringe.into_iter().enumerate() {
                left[word] ^= sites;
                for mask in bits(sites).map(|bit| &masks[word * 64 + bit as usize]) {
                    (0..N).for_each(|word| near[word] |= mask[word]);
                }
            }
        }
        true
    }

    /// One word of the neighbours of a site; none for a number that is off the board.
    #[inline]
    pub(crate) fn word_beside(&self, site: i32, word: u32) -> u64 {
        if self.words > MAX_WORDS {
            return self
                .beside(site)
                .iter()
                .filter(|&&near| near / 64 == word)
                .fold(0, |bits, near| bits | 1 << (near % 64));
        }
        self.masks.get(site as u32 as usize * self.words + word as usize).copied().unwrap_or(0)
    }

    fn flood_by_lists(&self, start: Site, within: &[u64]) -> SiteSet {
        let is_within = |site: Site| within.get(site as usize / 64).is_some_and(|word| word >> (site % 64) & 1 != 0);
        let mut reached = SiteSet::from(&[start][..]);
        let mut pending = smallvec::SmallVec::<[Site; 64]>::from_slice(&[start]);
        while let Some(site) = pending.pop() {
            pending.extend(
                self.lists.get(site).iter().copied().filter(|&next| is_within(next) && reached.insert(next as i32)),
            );
        }
        reached
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Sites in a row, each next to those on either side.
    fn row(count: usize) -> Adjacency {
        Adjacency::new(count, |site| {
            [site.wrapping_sub(1), site + 1].into_iter().filter(|&next| (next as usize) < count)
        })
    }

    #[test]
    fn a_flood_stops_at_a_gap_on_boards_of_every_size() {
        for count in [10, 64, 65, 200, 384, 385, 1000] {
            let mut within = SiteSet::first(count);
            within.remove(3);
            let far_end = row(count).flood(count as Site - 1, within.words());
            assert_eq!(far_end, (4..count as i32).collect(), "{count} sites");
            assert_eq!(row(count).around(&[0, 5].into_iter().collect()), [1, 4, 6].into_iter().collect());
        }
    }
}
