//! A compiler and rules engine for board games written in Ludii's `.lud` language.

mod board;
mod check;
#[doc(hidden)]
pub mod cli;
mod embed;
mod expand;
mod lint;
mod lsp;
mod syntax;
mod ir;
mod ludemes;
mod optimise;
mod source;
mod state;

pub use embed::{LudWriter, ToLud};
pub use expand::Settings;
pub use source::{Code, Diagnostics, Message, Severity, Source};
