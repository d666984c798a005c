//! The top pieces of all places, with a count of the times that they may have been written.

use std::ops::{Deref, DerefMut};

use super::Slot;

#[derive(Clone, Debug)]
pub(super) struct Tops {
    slots: Box<[Slot]>,
    /// It goes up with every mutable access, so no write can miss it.
    pub(super) edition: u64,
}

impl Tops {
    pub(super) fn new(count: usize) -> Self {
        Self { slots: vec![Slot::EMPTY; count].into(), edition: 1 }
    }
}

impl Deref for Tops {
    type Target = [Slot];

    #[inline(always)]
    fn deref(&self) -> &[Slot] {
        &self.slots
    }
}

impl DerefMut for Tops {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [Slot] {
        self.edition += 1;
        &mut self.slots
    }
}
