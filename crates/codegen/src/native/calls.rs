//! Calls of functions and units, which may be closures or native code by the time that they are made.

use std::mem::offset_of;
use std::sync::Arc;

use gdc_ir::{FunctionId, Origin};
use gdc_runtime::MAX_DEPTH;
use smallvec::smallvec;

use super::control::Translator;
use super::memory::Region;
use super::value::Value;
use crate::Machine;
use crate::closures::Unit;
use crate::machine::Link;

impl<'t> Translator<'t> {
    pub(super) fn run_unit(&self, unit: Value<'t>) -> Value<'t> {
        self.asm.call(
            unit.memory(Region::Other)
                .at(offset_of!(Unit, entry))
                .word(),
            &[self.asm.machine(), unit],
        )
    }

    /// Runs a function and then `after`, if that is allowed with no more ado. Otherwise `slowly` does it all.
    fn calling(
        &self,
        function: Value<'t>,
        is_simple: Value<'t>,
        after: impl FnOnce(),
        slowly: impl FnOnce() -> Value<'t>,
    ) -> Value<'t> {
        let (asm, functions) = (self.asm, &self.closures.functions);
        let depth = asm.field(Region::Meter, offset_of!(Machine, depth));
        let left = asm.field(Region::Meter, offset_of!(Machine, meter.left));
        let units = || {
            functions
                .iter()
                .map(|function| Arc::as_ptr(&function.unit).expose_provenance())
                .collect()
        };
        let usual = |otherwise| {
            asm.require(is_simple, otherwise);
            asm.require(depth.int().below(MAX_DEPTH), otherwise);
            asm.require(left.word().greater(1), otherwise);
            left.set(left.word() - 1);
            depth.set(depth.int() + 1);
            let value = self.run_unit(
                self.table(functions.as_ptr(), 0, units)
                    .index(function, 8)
                    .word(),
            );
            after();
            depth.set(depth.int() - 1);
            smallvec![value]
        };
        asm.unless(usual, || smallvec![slowly()])[0]
    }

    /// Like [`Machine::call`].
    pub(super) fn call(&self, function: FunctionId, origin: Option<Origin>) -> Value<'t> {
        let slowly = || self.asm.rust([], move |m, []| m.call(function, origin));
        self.calling(
            self.asm.int(function.0 as i32),
            self.asm.int(1),
            || (),
            slowly,
        )
    }

    /// Like [`Machine::follow_all`], for the two halves of a link to a consequence.
    pub(super) fn follow(&self, link @ [function, earlier]: [Value<'t>; 2]) {
        let (asm, first) = (self.asm, self.asm.recording().length());
        let slowly = || {
            asm.rust(link, |m, [last, earlier]| {
                m.follow_all(Link {
                    function: FunctionId(last as u32),
                    earlier: earlier as u32,
                })
            })
        };
        self.calling(
            function,
            earlier.equals(Link::NONE.earlier),
            || self.perform_recorded(first),
            slowly,
        );
    }

    pub(super) fn perform_recorded(&self, first: Value<'t>) {
        let perform = || {
            _ = self
                .asm
                .rust([first], |m, [first]| m.perform_recorded(first as usize))
        };
        self.asm
            .when(self.asm.recording().length().differs(first), perform);
    }
}
