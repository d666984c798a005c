//! Passes that make rules faster without changing what they do.
//!
//! Invariant: sees only the IR, never a ludeme or a game's name.

pub(crate) mod fold;
