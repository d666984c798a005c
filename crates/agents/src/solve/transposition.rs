//! The table of positions that the threads of a search share. It grows as it fills, up to a limit.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError};

/// Each has a lock of its own, and grows by itself.
const SHARDS: usize = 256;

/// A position is in one of so many slots in a row.
const WINDOW: usize = 8;

/// A proved bound on the first seat's value.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Bound {
    pub(super) value: f32,
    /// No line of its proof has more plies. It holds wherever the limit on length is further off than that.
    pub(super) height: u16,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Entry {
    /// 0 in an empty slot.
    pub(super) key: u64,
    /// Of the lower bound and the upper, kept apart so that an entry takes 32 bytes.
    values: [f32; 2],
    heights: [u16; 2],
    /// The proof and disproof numbers in one test.
    pub(super) numbers: [u32; 2],
    pub(super) test: u16,
    /// The logarithm of the steps that went into it. The cheapest entry is the first to go.
    pub(super) work: u8,
}

impl Entry {
    pub(super) fn new(
        key: u64,
        bounds: [Bound; 2],
        numbers: [u32; 2],
        test: u16,
        steps: u64,
    ) -> Self {
        Self {
            key: key | 1,
            values: bounds.map(|bound| bound.value),
            heights: bounds.map(|bound| bound.height),
            numbers,
            test,
            work: steps.max(1).ilog2() as u8,
        }
    }

    #[inline]
    pub(super) fn bound(&self, side: usize) -> Bound {
        Bound {
            value: self.values[side],
            height: self.heights[side],
        }
    }

    /// Keeps whatever an older entry for the position knew better.
    fn absorb(&mut self, old: &Self) {
        for (side, sign) in [(0, 1.0), (1, -1.0)] {
            let (own, other) = (sign * self.values[side], sign * old.values[side]);
            if other > own || other == own && old.heights[side] < self.heights[side] {
                (self.values[side], self.heights[side]) = (old.values[side], old.heights[side]);
            }
        }
        // Another thread may have finished with it in the meantime.
        if old.test == self.test && old.numbers.contains(&0) && !self.numbers.contains(&0) {
            self.numbers = old.numbers;
        }
        self.work = self.work.max(old.work);
    }
}

pub(super) struct Table {
    shards: Vec<Mutex<Vec<Entry>>>,
    most_slots: AtomicUsize,
}

impl Table {
    pub(super) fn new() -> Self {
        Self {
            shards: (0..SHARDS).map(|_| Mutex::default()).collect(),
            most_slots: AtomicUsize::new(0),
        }
    }

    /// It grows no further than this, but does not shrink.
    pub(super) fn limit_to(&self, bytes: usize) {
        self.most_slots
            .store(bytes / size_of::<Entry>() / SHARDS, Relaxed);
    }

    pub(super) fn bytes(&self) -> usize {
        let slots = (0..SHARDS as u64).map(|shard| self.shard(shard << 1).len());
        slots.sum::<usize>() * size_of::<Entry>()
    }

    #[inline]
    fn shard(&self, key: u64) -> MutexGuard<'_, Vec<Entry>> {
        let shard = &self.shards[(key >> 1) as usize % SHARDS];
        shard.lock().unwrap_or_else(PoisonError::into_inner)
    }

    #[inline]
    pub(super) fn get(&self, key: u64) -> Option<Entry> {
        let (key, mut slots) = (key | 1, self.shard(key));
        for slot in window(&mut slots, key) {
            if slot.key == key {
                return Some(*slot);
            } else if slot.key == 0 {
                break;
            }
        }
        None
    }

    pub(super) fn put(&self, entry: Entry) {
        let mut slots = self.shard(entry.key);
        while !insert(&mut slots, entry) {
            let wanted = (2 * slots.len()).min(self.most_slots.load(Relaxed));
            let wanted = wanted.max(2 * WINDOW);
            if wanted <= slots.len() {
                let window = window(&mut slots, entry.key);
                if let Some(cheapest) = window.iter_mut().min_by_key(|slot| slot.work) {
                    *cheapest = entry;
                }
                return;
            }
            let old = std::mem::replace(&mut *slots, vec![Entry::default(); wanted]);
            // The few that find no room are only work to do again.
            for moved in old.into_iter().filter(|slot| slot.key != 0) {
                insert(&mut slots, moved);
            }
        }
    }
}

#[inline]
fn window(slots: &mut [Entry], key: u64) -> &mut [Entry] {
    let Some(starts) = slots.len().checked_sub(WINDOW) else {
        return &mut [];
    };
    let first = ((u128::from(key) * (starts as u128 + 1)) >> 64) as usize;
    &mut slots[first..first + WINDOW]
}

/// Tells whether there was room.
fn insert(slots: &mut [Entry], mut entry: Entry) -> bool {
    for slot in window(slots, entry.key) {
        if slot.key == entry.key {
            entry.absorb(slot);
        } else if slot.key != 0 {
            continue;
        }
        *slot = entry;
        return true;
    }
    false
}
