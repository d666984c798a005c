//! Drawing a move of a plan by guessing, where finding all of its moves would take longer.
//!
//! Each piece has the same number of slots, of which some hold a way that it could go on an empty board. A slot is drawn
//! evenly from those of all the pieces, and its way is taken if it is clear. Every legal move has one slot, so they are
//! all equally likely. After too many misses the moves are counted in full, which is as fair.

use super::plan::{Group, Plan, Shape};
use crate::board::Site;
use crate::ir::{Machine, Pick, RecipeId};
use crate::state::{bit_count, nth_bit};

/// Roughly how many instructions a guess takes, and how many counting must take for guessing to be tried.
const GUESS_COST: usize = 32;
const WORTH_GUESSING: usize = 260;

/// Guessing is for positions in which at most this many groups have pieces.
const MAX_GROUPS: usize = 4;

/// The ways of one group.
pub(super) struct Darts {
    /// How many slots each site has.
    width: usize,
    /// By site and slot: the words of the sites gone over, and then a [`Landing`].
    slots: Box<[u64]>,
    /// Roughly how many instructions counting its moves takes for each piece, and at most.
    piece_cost: usize,
    most_cost: usize,
}

/// From the lowest bits up: the target, the recipe's number, and 1 unless the slot is empty.
#[derive(Clone, Copy)]
struct Landing(u64);

impl Landing {
    fn new(to: Site, data: i16) -> Self {
        Self(u64::from(to) | u64::from(data as u16) << 16 | 1 << 32)
    }

    #[inline(always)]
    fn is_among<const N: usize>(self, sites: &[u64; N]) -> bool {
        sites[self.0 as usize / 64 % N] >> (self.0 % 64) & self.0 >> 32 != 0
    }
}

impl Darts {
    /// `None` for a board of more than two words, or a slide whose ways the slots cannot tell.
    pub(super) fn new(group: &Group, sites: usize) -> Option<Self> {
        let words = Some(sites.div_ceil(64)).filter(|&words| words <= 2)?;
        let ways_from = |from: usize| match &group.shape {
            Shape::Steps(tables, _) | Shape::Hops(tables, _) => {
                let ways = tables.jumps.get(from as Site).iter().map(|jump| match jump.to as i32 - jump.over as i32 {
                    0 => (0, Landing::new(jump.to, -1)),
                    past => (1 << jump.over, Landing::new(jump.to, past as i16)),
                });
                Some(ways.collect())
            }
            Shape::Slides(stars) => Some(
                stars
                    .ways(from, !group.other.is_empty())?
                    .into_iter()
                    .map(|(over, to)| (over, Landing::new(to, -1)))
                    .collect(),
            ),
        };
        let ways: Vec<Vec<(u128, Landing)>> = (0..sites).map(ways_from).collect::<Option<_>>()?;
        let width = ways.iter().map(Vec::len).max()?;
        let mut slots = Vec::new();
        for slot in ways.iter().flat_map(|ways| (0..width).map(|slot| ways.get(slot))) {
            let (over, Landing(landing)) = slot.copied().unwrap_or((0, Landing(0)));
            slots.extend((0..words).map(|word| (over >> (64 * word)) as u64).chain([landing]));
        }
        let (piece_cost, most_cost) = match &group.shape {
            Shape::Steps(tables, 1..) => (26 * words, 24 * tables.shifts.items().len()),
            Shape::Hops(tables, 1..) => (16 + 4 * width, 20 * tables.shifts.items().len()),
            _ => (70 * words * words, usize::MAX),
        };
        Some(Self { width, slots: slots.into(), piece_cost, most_cost })
    }
}

/// A group that has pieces.
#[derive(Clone, Copy)]
struct Throwers<'a, const N: usize> {
    darts: &'a Darts,
    recipe: RecipeId,
    pieces: [u64; N],
    count: usize,
    /// The sites that it may go over, and land on.
    over: [u64; N],
    onto: [u64; N],
}

impl Plan {
    /// Gives each group its ways, if guessing could ever be quicker than counting.
    pub(super) fn prepare_darts(&mut self, sites: usize) {
        // Hops are seldom possible, so they are guessed only along with other moves.
        let has_likely_moves = self.groups.iter().any(|group| !matches!(group.shape, Shape::Hops(..)));
        let darts = (self.is_closed && has_likely_moves)
            .then(|| self.groups.iter().map(|group| Darts::new(group, sites)).collect::<Option<Vec<_>>>());
        let most_cost = |darts: &Vec<Darts>| darts.iter().fold(0, |cost, darts| darts.most_cost.saturating_add(cost));
        self.darts = darts.flatten().filter(|darts| most_cost(darts) >= WORTH_GUESSING).unwrap_or_default();
    }

    /// A legal move, unless guessing is not worth while here or has no luck.
    #[inline(always)]
    pub(super) fn guess<const N: usize>(&self, m: &mut Machine) -> Option<Pick> {
        let (mut throwers, mut ends) = ([None::<Throwers<N>>; MAX_GROUPS], [usize::MAX; MAX_GROUPS]);
        let (mut present, mut slots, mut cost) = (0, 0, 0);
        for (group, darts) in self.groups.iter().zip(&self.darts) {
            let pieces = group.pieces.now::<N>(&m.state, &[]);
            let count: usize = pieces.iter().map(|&word| bit_count(word)).sum();
            if count == 0 {
                continue;
            }
            let (open, other) = (group.open.words::<N>(&m.state), group.other.words::<N>(&m.state));
            let (over, onto) = match group.shape {
                Shape::Slides(_) if (0..N).any(|word| open[word] & other[word] != 0) => return None,
                Shape::Slides(_) => (open, std::array::from_fn(|word| open[word] | other[word])),
                _ => (other, open),
            };
            *throwers.get_mut(present)? = Some(Throwers { darts, recipe: group.recipe, pieces, count, over, onto });
            (slots, cost) = (slots + count * darts.width, cost + (count * darts.piece_cost).min(darts.most_cost));
            ends[present] = slots;
            present += 1;
        }
        if cost < WORTH_GUESSING / 2 {
            return None;
        }
        let mut generator = m.chance.generator.clone();
        let found = (0..cost / GUESS_COST).find_map(
            #[inline(always)]
            |_| {
                let mut fraction = generator.fraction();
                let drawn = fraction.below(slots);
                let passed = ends[..MAX_GROUPS - 1].iter().filter(|&&end| end <= drawn).count();
                let group = throwers[passed].as_ref()?;
                let from = nth_site(&group.pieces, fraction.below(group.count));
                let slot = (from * group.darts.width + fraction.below(group.darts.width)) * (N + 1);
                let way = group.darts.slots.get(slot..slot + N + 1)?;
                let is_clear = (0..N).fold(0, |blocked, word| blocked | way[word] & !group.over[word]) == 0;
                (is_clear & Landing(way[N]).is_among(&group.onto)).then_some((group.recipe, from, way[N]))
            },
        );
        m.chance.generator = generator;
        found.map(|(recipe, from, landing)| m.picked(recipe, from as i16, landing as i16, (landing >> 16) as i16))
    }
}

#[inline(always)]
fn nth_site<const N: usize>(sites: &[u64; N], index: usize) -> usize {
    let below = bit_count(sites[0]);
    let word = usize::from(N > 1 && index >= below);
    64 * word + nth_bit(sites[word], (index - word * below) as u32) as usize
}
