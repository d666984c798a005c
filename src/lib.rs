//! A compiler and rules engine for board games written in Ludii's `.lud` language.

mod board;
mod check;
mod ir;
mod ludemes;
mod optimise;
mod source;
mod state;

pub use source::{Code, Diagnostics, Message, Severity, Source};
