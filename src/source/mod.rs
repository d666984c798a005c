//! Source files, positions in them, and the diagnostics that point at them.
//!
//! Invariant: knows nothing of the language.

mod code;
mod diagnostic;
mod file;
mod render;
mod span;
mod suggest;

pub use code::Code;
pub use diagnostic::Severity;
pub(crate) use diagnostic::{Diagnostic, Reported};
pub use file::Source;
pub use render::{Diagnostics, Message};
pub(crate) use span::{Expansion, ExpansionId, FileId, Origin, Sources, Span};
pub(crate) use suggest::{list_of, nearest};
