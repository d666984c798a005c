//! The names of the position and its parts, as the engine of closures uses them.

pub(crate) use gdc_ir::schema::{
    Dimensions, Gatherer, Layer, Layout, List, MAX_PLACES, Members, Place, Players, Register, Scope, SiteSet, Tally,
    accelerated, below, bit_count, bits, count_bits, nth_bit, nth_bit_of,
};
pub(crate) use gdc_ir::{EndCause, VoidResult};
pub(crate) use gdc_runtime::state::{Checkpoint, LastMove, Memory, Plane, Round, Slot, State, mix};
