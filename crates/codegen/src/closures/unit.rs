//! A rule that is called, and so can be a closure at first and native code later.

use std::sync::atomic::Ordering;
use std::sync::atomic::{AtomicPtr, AtomicU32};

use super::Code;
use crate::Machine;
use crate::graph::Id;

/// It gives a number, or a truth as 1 or 0. What it gives for moves or an effect means nothing.
type Entry = extern "C" fn(&mut Machine<'_>, &Unit) -> i32;

/// A node whose free locals are all ambient.
pub(crate) struct Unit {
    #[cfg_attr(not(feature = "native"), expect(dead_code))]
    pub(crate) node: Id,
    pub(crate) closure: Code<i32>,
    /// Always an [`Entry`].
    pub(crate) entry: AtomicPtr<()>,
    /// How often the closure has run. Threads may lose each other's counts.
    #[cfg_attr(not(feature = "native"), expect(dead_code))]
    pub(crate) calls: AtomicU32,
    #[cfg(feature = "native")]
    pub(crate) heat: crate::native::Heat,
}

impl Unit {
    pub(super) fn new(node: Id, closure: Code<i32>) -> Self {
        Self {
            node,
            closure,
            entry: AtomicPtr::new(interpret as Entry as *mut ()),
            calls: AtomicU32::new(0),
            #[cfg(feature = "native")]
            heat: Default::default(),
        }
    }

    #[cfg(feature = "native")]
    pub(crate) fn is_native(&self) -> bool {
        self.heat.is_native.load(Ordering::Acquire)
    }

    #[inline(always)]
    pub(crate) fn run(&self, m: &mut Machine) -> i32 {
        // SAFETY: it is `interpret`, or native code of that signature, which lives as long as the rules do.
        let entry =
            unsafe { std::mem::transmute::<*mut (), Entry>(self.entry.load(Ordering::Acquire)) };
        entry(m, self)
    }
}

extern "C" fn interpret(m: &mut Machine, unit: &Unit) -> i32 {
    #[cfg(feature = "native")]
    if let Some(jit) = m.closures.and_then(|closures| closures.jit.as_ref()) {
        unit.calls.store(
            unit.calls.load(Ordering::Relaxed).saturating_add(1),
            Ordering::Relaxed,
        );
        if !m.is_interpreting {
            return jit.run(m, unit);
        }
    }
    (unit.closure)(m)
}
