//! Source files, positions in them, and the diagnostics that point at them.
//!
//! Invariant: knows nothing of the language.

mod bundled;
mod code;
mod decode;
mod diagnostic;
mod examples;
mod excerpt;
mod file;
mod printable;
mod render;
mod span;
mod suggest;
mod walk;

pub(crate) use bundled::prelude;
pub use code::Code;
pub(crate) use decode::decoded;
pub use diagnostic::Severity;
pub(crate) use diagnostic::{Diagnostic, Fix, Reported};
pub use file::Source;
pub(crate) use printable::{is_unprintable, printable, printable_lines};
pub use render::{Diagnostics, Message};
pub(crate) use span::{Expansion, ExpansionId, FileId, Origin, Sources, Span};
pub(crate) use suggest::{list_of, nearest};
pub(crate) use walk::{files_under, is_apple_double};
