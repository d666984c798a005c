//! Chains that join goals: for each owner, the pieces that are joined to the first of their goals.

use std::array::from_fn;
use std::hint::select_unpredictable;

use gdc_ir::schema::SiteSet;

use super::watch::{Run, Sight};

/// For a board of up to `N` words.
///
/// Each owner has four sets: their pieces, those not yet joined, the sites beside those that are, and in the first word
/// of the last a bit for each goal reached.
pub(crate) struct Chains<const N: usize> {
    nodes: Vec<Node<N>>,
    /// By owner.
    goals: Vec<Goals<N>>,
}

struct Node<const N: usize> {
    alone: [u64; N],
    near: [u64; N],
}

struct Goals<const N: usize> {
    first: [u64; N],
    /// By site, a bit for each goal that it is in.
    of_site: Vec<u64>,
    all: u64,
}

#[inline(always)]
fn first_site<const N: usize>(set: [u64; N]) -> Option<usize> {
    let lower = |found, word: usize| select_unpredictable(set[word] != 0, (word, set[word]), found);
    let (word, bits) = (0..N - 1).rev().fold((N - 1, set[N - 1]), lower);
    (bits != 0).then(|| 64 * word + bits.trailing_zeros() as usize)
}

impl<const N: usize> Chains<N> {
    pub(super) fn new(links: &[SiteSet], goals: &[Vec<SiteSet>]) -> Option<Self> {
        if links.len() > 64 * N || goals.iter().any(|goals| goals.len() >= 64) {
            return None;
        }
        let words = |set: &SiteSet| from_fn(|word| set.word(word));
        let node = |(site, near)| Node {
            alone: words(&SiteSet::from_iter([site])),
            near: words(near),
        };
        let owned = |goals: &Vec<SiteSet>| {
            let of_site = |site| {
                goals
                    .iter()
                    .rfold(0, |bits, goal| bits << 1 | u64::from(goal.contains(site)))
            };
            Goals {
                first: goals.first().map_or([0; N], words),
                of_site: (0..links.len() as i32).map(of_site).collect(),
                all: (1 << goals.len()) - 1,
            }
        };
        Some(Self {
            nodes: (0..).zip(links).map(node).collect(),
            goals: goals.iter().map(owned).collect(),
        })
    }

    /// Takes every piece out of `loose` that a chain leads to from `reach`, and gives the goals that those are in.
    #[inline(always)]
    fn spread(&self, goals: &Goals<N>, loose: &mut [u64; N], reach: &mut [u64; N]) -> u64 {
        let mut reached = 0;
        while let Some(site) = first_site::<N>(from_fn(|word| loose[word] & reach[word])) {
            let Node { alone, near } = &self.nodes[site];
            *loose = from_fn(|word| loose[word] ^ alone[word]);
            *reach = from_fn(|word| reach[word] | near[word]);
            reached |= goals.of_site[site];
        }
        reached
    }
}

impl<const N: usize> Sight for Chains<N> {
    fn words(&self) -> usize {
        4 * N * self.goals.len()
    }

    #[inline(always)]
    fn see(&self, words: &mut [u64], site: usize, owner: usize) -> bool {
        let [own, loose, reach, reached] =
            &mut words.as_chunks_mut::<N>().0.as_chunks_mut().0[owner];
        let (goals, alone) = (&self.goals[owner], self.nodes[site].alone);
        *own = from_fn(|word| own[word] | alone[word]);
        let mut sets = (
            from_fn(|word| loose[word] | alone[word]),
            from_fn(|word| reach[word] | goals.first[word]),
        );
        reached[0] |= self.spread(goals, &mut sets.0, &mut sets.1);
        (*loose, *reach) = sets;
        reached[0] == goals.all && loose[site / 64] >> (site % 64) & 1 == 0
    }

    /// With three goals or more, different chains may have reached them.
    fn confirms(&self, words: &[u64], site: usize, owner: usize, _: Run) -> bool {
        let (goals, mut own) = (&self.goals[owner], words.as_chunks::<N>().0[4 * owner]);
        goals.all <= 0b11
            || self.spread(goals, &mut own, &mut { self.nodes[site].alone }) == goals.all
    }
}
