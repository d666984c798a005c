//! What has been worked out about the last few games, for all the agents of a process to share.

use std::sync::{Arc, Mutex, PoisonError};

const KEPT: usize = 16;

type Slot<T> = Arc<Mutex<Option<T>>>;

pub(super) struct Memo<T>(Mutex<Vec<(u64, Slot<T>)>>);

impl<T> Memo<T> {
    pub(super) const fn new() -> Self {
        Self(Mutex::new(Vec::new()))
    }

    /// Uses what is kept under a key, making it first if need be. Others who want the same key wait.
    pub(super) fn with<R>(
        &self,
        key: u64,
        make: impl FnOnce() -> T,
        read: impl FnOnce(&mut T) -> R,
    ) -> R {
        let slot = {
            let mut slots = self.0.lock().unwrap_or_else(PoisonError::into_inner);
            let at = slots.iter().position(|(own, _)| *own == key);
            let slot = at.map_or_else(Slot::default, |at| slots.remove(at).1);
            slots.truncate(KEPT - 1);
            slots.insert(0, (key, Arc::clone(&slot)));
            slot
        };
        let mut kept = slot.lock().unwrap_or_else(PoisonError::into_inner);
        read(kept.get_or_insert_with(make))
    }
}
