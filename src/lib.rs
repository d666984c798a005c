//! A compiler and rules engine for board games written in Ludii's `.lud` language.

mod check;
mod ludemes;
mod source;

pub use source::{Code, Diagnostics, Message, Severity, Source};

mod board;
