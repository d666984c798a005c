//! Feeds any bytes to the decoder, parser, formatter, expander and checker.

#![no_main]

#[path = "../../tests/common/laws.rs"]
mod laws;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(source) = gdc::Source::from_reader("fuzz.lud", bytes) {
        laws::hold_for(&source);
    }
});
