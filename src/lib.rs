//! A compiler and rules engine for board games written in Ludii's `.lud` language.
//!
//! A [`Source`] is the text of a game: read from a file, bundled, or written with [`lud!`]. It compiles to a [`Game`],
//! which starts any number of [`Position`]s. [`agents`] play them, and [`distance`] compares games.
//!
//! ```
//! let game = gdc::Game::compile(&gdc::Source::bundled("hex").unwrap(), &gdc::Settings::new())?;
//! let mut position = game.start(7)?;
//! position.playout()?;
//! // Hex cannot be drawn.
//! assert!(position.ranking().unwrap().contains(&1.0));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub mod agents;
mod balance;
mod check;
#[doc(hidden)]
pub mod cli;
mod commit;
mod concepts;
pub mod distance;
mod embed;
mod engine;
mod expand;
mod learn;
mod lint;
mod loader;
mod lsp;
mod ludemes;
mod play;
mod render;
mod report;
mod settings;
mod solve;
mod source;
mod structure;
mod syntax;

use gdc_board as board;

pub use concepts::Concepts;
pub use embed::{LudWriter, ToLud};
pub use engine::{Game, Move, PlayError, Position, Site};
pub use gdc_codegen::Backend;
pub use settings::Settings;
pub use source::{Code, Diagnostics, Message, Severity, Source};
