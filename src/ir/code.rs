//! The closures that rules are made of.

use std::ops::Deref;
use std::ptr::NonNull;
use std::sync::Arc;

use super::Machine;

/// An `Arc` of a closure that remembers where the closure is.
///
/// A plain `Arc<dyn Fn>` works that out from the closure's alignment on every call, which is five more instructions,
/// and a ply makes up to hundreds of calls to closures of a dozen.
pub(crate) struct Shared<F: ?Sized> {
    target: NonNull<F>,
    owner: Arc<F>,
}

// SAFETY: it gives no access that its `Arc` does not.
unsafe impl<F: ?Sized + Send + Sync> Send for Shared<F> {}
// SAFETY: as above.
unsafe impl<F: ?Sized + Send + Sync> Sync for Shared<F> {}

impl<F: ?Sized> Shared<F> {
    pub(crate) fn new(owner: Arc<F>) -> Self {
        Self { target: NonNull::from(&*owner), owner }
    }

    /// Whether two are copies of one.
    pub(crate) fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.owner, &other.owner)
    }
}

impl<F: ?Sized> Clone for Shared<F> {
    fn clone(&self) -> Self {
        Self { target: self.target, owner: Arc::clone(&self.owner) }
    }
}

impl<F: ?Sized> Deref for Shared<F> {
    type Target = F;

    #[inline(always)]
    fn deref(&self) -> &F {
        // SAFETY: `owner` keeps the value alive and in its place, and nobody has it mutably.
        unsafe { self.target.as_ref() }
    }
}

/// The code of an expression that gives a `T`.
pub(crate) type Code<T> = Shared<dyn Fn(&mut Machine) -> T + Send + Sync>;

/// The same, with a number passed to it.
pub(crate) type CodeOf<T> = Shared<dyn Fn(&mut Machine, i32) -> T + Send + Sync>;

/// Gives those of some sites, which are bits of the word of this number, that pass a test.
pub(crate) type Among = Shared<dyn Fn(&mut Machine, u32, u64) -> u64 + Send + Sync>;

/// The closures that can be [`Code`].
pub(crate) trait Run<T>: Fn(&mut Machine) -> T + Send + Sync + 'static {}

impl<T, F: Fn(&mut Machine) -> T + Send + Sync + 'static> Run<T> for F {}

pub(crate) fn code<T>(run: impl Run<T>) -> Code<T> {
    Shared::new(Arc::new(run))
}

pub(crate) fn code_of<T>(run: impl Fn(&mut Machine, i32) -> T + Send + Sync + 'static) -> CodeOf<T> {
    Shared::new(Arc::new(run))
}

pub(crate) fn sifter(run: impl Fn(&mut Machine, u32, u64) -> u64 + Send + Sync + 'static) -> Among {
    Shared::new(Arc::new(run))
}
