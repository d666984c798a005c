//! Source files, positions in them, and the diagnostics that point at them.
//!
//! Invariant: knows no grammar and no rules.

mod code;
mod decode;
mod diagnostic;
mod examples;
mod excerpt;
mod file;
mod printable;
mod remark;
mod render;
mod span;
mod suggest;

pub use code::Code;
pub use decode::decoded;
pub use diagnostic::Severity;
pub use diagnostic::{Diagnostic, Fix, Reported};
pub use file::SourceFile;
pub use printable::{is_unprintable, printable, printable_lines};
pub use remark::Remark;
pub use render::{Diagnostics, Message};
pub use span::{Expansion, ExpansionId, FileId, Origin, Sources, Span};
pub use suggest::{list_of, nearest};
