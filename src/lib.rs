//! A compiler and rules engine for board games written in Ludii's `.lud` language.

pub mod agents;
mod balance;
mod board;
mod check;
#[doc(hidden)]
pub mod cli;
mod concepts;
pub mod distance;
mod embed;
mod engine;
mod expand;
mod ir;
mod lint;
mod lsp;
mod ludemes;
mod optimise;
mod play;
mod render;
mod report;
mod source;
mod state;
mod structure;
mod syntax;

pub use concepts::Concepts;
pub use embed::{LudWriter, ToLud};
pub use engine::{Game, Move, PlayError, Position, Site};
pub use expand::Settings;
pub use source::{Code, Diagnostics, Message, Severity, Source};
