//! Reads text as bracketed token trees, by `grammar/lud.pest`.
//!
//! Invariant: knows no ludeme.

mod brackets;
mod format;
mod parse;
mod scan;
mod stray;
mod tree;

pub(crate) use brackets::completed;
pub(crate) use format::format;
pub(crate) use parse::parse;
pub(crate) use scan::{define_names, strings};
pub(crate) use tree::{Bracket, Term, Tree};

/// How deep brackets may nest, as written and once expanded. Every later phase recurses this far.
pub(crate) const MAX_DEPTH: usize = 256;
