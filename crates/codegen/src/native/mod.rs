//! The back end that compiles a [`Unit`] to machine code, with Cranelift.
//!
//! The code works on the same [`Machine`] as the closures, and counts the same steps, so either may call the other and a
//! unit may change from one to the other at any time. What is rare or intricate is left to calls into Rust.
//!
//! It checks an index only where the bounds of a node do not show it to be in range. Those hold after a fault too.

mod actions;
mod assembler;
mod calls;
mod conditions;
mod control;
mod effects;
mod images;
mod items;
mod lists;
mod memory;
mod moves;
mod numbers;
mod piles;
mod sets;
mod sites;
mod supposing;
mod value;

use std::sync::Mutex;
use std::sync::atomic::Ordering::{Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::time::Instant;

use assembler::{Assembler, Kept};
use control::Translator;
use cranelift_codegen::ir::AbiParam;
use cranelift_codegen::ir::types::{I32, I64};
use cranelift_codegen::settings::{self, Configurable};
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext};
use cranelift_jit::{JITBuilder, JITModule};
use cranelift_module::Module;
use memory::VectorLayout;

use crate::closures::Unit;
use crate::{Backend, Machine};

/// Nothing is compiled until the closures of a game have run for so many nanoseconds.
const PATIENCE: u64 = 25_000_000;

/// Nor is a unit until its own have, and so many more for each of its nodes. That is a fraction of what compiling takes.
const PATIENCE_OF_A_UNIT: u64 = 500_000;
const PATIENCE_OF_A_NODE: u64 = 2_000;

/// One call in so many is timed.
const PERIOD: u32 = 8;

/// Compiling may take so many nanoseconds more than the closures have run for.
const CREDIT: u64 = 500_000_000;

#[derive(Default)]
pub(crate) struct Heat {
    /// The nanoseconds that a closure has run for.
    spent: AtomicU64,
    pub(crate) is_native: AtomicBool,
    /// It stays a closure, and the units that it calls are timed in its place.
    is_refused: AtomicBool,
}

pub(crate) struct Jit {
    is_eager: bool,
    /// The nanoseconds that all the closures have run for.
    spent: AtomicU64,
    compiler: Mutex<Compiler>,
}

#[derive(Default)]
struct Compiler {
    module: Option<JITModule>,
    /// The tables and functions that the code points to.
    kept: Kept,
    /// In nanoseconds.
    spent: u64,
}

impl Drop for Compiler {
    fn drop(&mut self) {
        if let Some(module) = self.module.take() {
            // SAFETY: the code is reached only through the units, which are being dropped with it.
            unsafe { module.free_memory() }
        }
    }
}

impl Jit {
    pub(crate) fn new(backend: Backend) -> Option<Self> {
        let is_possible = cfg!(all(target_pointer_width = "64", target_endian = "little"));
        (is_possible && matches!(backend, Backend::Auto | Backend::Native)).then(|| Self {
            is_eager: backend == Backend::Native,
            spent: AtomicU64::new(0),
            compiler: Mutex::default(),
        })
    }

    /// Runs a unit that is still a closure, and compiles it if it is time to.
    pub(crate) fn run(&self, m: &mut Machine, unit: &Unit) -> i32 {
        if unit.heat.is_refused.load(Relaxed) {
            return (unit.closure)(m);
        } else if self.is_eager && self.compile(m, unit) {
            return unit.run(m);
        }
        let began = unit
            .calls
            .load(Relaxed)
            .is_multiple_of(PERIOD)
            .then(Instant::now);
        m.is_interpreting = true;
        let value = (unit.closure)(m);
        m.is_interpreting = false;
        if let Some(began) = began {
            let spent = began.elapsed().as_nanos() as u64 * u64::from(PERIOD);
            let size = m.rules.graph().size(unit.node);
            let patience = PATIENCE_OF_A_UNIT + PATIENCE_OF_A_NODE * u64::from(size.min(10_000));
            let [all, own] =
                [&self.spent, &unit.heat.spent].map(|sum| sum.fetch_add(spent, Relaxed) + spent);
            if all > PATIENCE && own > patience {
                self.compile(m, unit);
            }
        }
        value
    }

    /// Tells whether it did. A thread that finds another compiling goes on with the closure.
    #[cold]
    fn compile(&self, m: &Machine, unit: &Unit) -> bool {
        let Ok(mut compiler) = self.compiler.try_lock() else {
            return false;
        };
        let is_due = self.is_eager || compiler.spent < self.spent.load(Relaxed) + CREDIT;
        if unit.is_native() || !is_due {
            return unit.is_native();
        }
        let began = Instant::now();
        match compiler.compile(m, unit, self.is_eager) {
            Some(code) => {
                unit.entry.store(code.cast_mut().cast(), Release);
                unit.heat.is_native.store(true, Release);
            }
            None => unit.heat.is_refused.store(true, Relaxed),
        }
        compiler.spent += began.elapsed().as_nanos() as u64;
        unit.is_native()
    }
}

fn module_for_host() -> Option<JITModule> {
    let mut flags = settings::builder();
    let verifies = if cfg!(debug_assertions) {
        "true"
    } else {
        "false"
    };
    let choices = [
        ("opt_level", "speed"),
        ("enable_verifier", verifies),
        ("unwind_info", "false"),
    ];
    for (name, value) in choices.into_iter().chain([
        ("enable_probestack", "true"),
        ("probestack_strategy", "inline"),
    ]) {
        flags.set(name, value).ok()?;
    }
    let isa = cranelift_native::builder()
        .ok()?
        .finish(settings::Flags::new(flags))
        .ok()?;
    Some(JITModule::new(JITBuilder::with_isa(
        isa,
        cranelift_module::default_libcall_names(),
    )))
}

impl Compiler {
    /// `None` if the unit is too large, or this system has no place for native code.
    fn compile(&mut self, m: &Machine, unit: &Unit, is_eager: bool) -> Option<*const u8> {
        self.module = self.module.take().or_else(module_for_host);
        let (module, vectors) = (self.module.as_mut()?, VectorLayout::found()?);
        let (mut context, mut scratch) = (module.make_context(), FunctionBuilderContext::new());
        context.func.signature.params = vec![AbiParam::new(I64); 2];
        context.func.signature.returns = vec![AbiParam::new(I32)];
        let function = module
            .declare_anonymous_function(&context.func.signature)
            .ok()?;
        {
            let assembler = Assembler::new(
                FunctionBuilder::new(&mut context.func, &mut scratch),
                vectors,
            );
            Translator::new(&assembler, m.rules.graph(), m.closures?, unit, is_eager)
                .translate_root()?;
            self.kept.extend(assembler.finish(module.target_config()));
        }
        let defined = module.define_function(function, &mut context);
        debug_assert!(defined.is_ok(), "{defined:?}");
        defined.ok()?;
        module.finalize_definitions().ok()?;
        Some(module.get_finalized_function(function))
    }
}
