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
//!
//! | To | Use |
//! |---|---|
//! | Name a move, and play it by name | [`Move`], [`Position::parse_move`], [`Position::play_move`] |
//! | Play moves that are made at once | [`Position::choosers`], [`Position::play_joint`] |
//! | See what one player sees | [`Position::view`], [`Position::information_state`], [`Position::world`] |
//! | Have chance move like a player | [`ChanceNode`], [`Episode::explicit`] |
//! | Debug rules | [`Position::why`], [`Position::why_ended`], [`Game::eval`], [`Settings::position`] |
//! | Train a network | [`Episode`], [`ActionSpace`], [`ObservationSpace`], [`engine::Batch`] |
//! | Store a position or a game, or send it elsewhere | [`SavedPosition`], [`Package`] |
//!
//! Two features are on by default: `cli`, which builds the `gdc` command, and `native`, which compiles rules to machine
//! code. A library needs no more than `default-features = false, features = ["native"]`.

// Parts of the front end, such as completion and the reference, serve only the commands.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

mod bundled;
mod check;
#[cfg(feature = "cli")]
mod cli;
mod concepts;
mod debug;
mod embed;
mod expand;
mod game;
mod gdl;
mod graphics;
mod lint;
#[cfg(feature = "cli")]
mod lsp;
mod ludemes;
#[cfg(feature = "cli")]
mod ludii_trial;
#[cfg(feature = "cli")]
mod play;
mod settings;
mod source;
mod syntax;
#[cfg(feature = "cli")]
mod trial_file;
mod walk;

use gdc_board as board;

#[cfg(feature = "cli")]
pub use cli::main as run_command_line;
pub use debug::{Evaluated, Valued};
pub use embed::{LudWriter, ToLud};
pub use game::Game;
pub use gdc_engine as engine;
pub use gdc_engine::{
    ActionSpace, Backend, ChanceNode, Concepts, Episode, Move, ObservationSpace, PlayError,
    Position, SavedEpisode, SavedPosition, Site, View,
};
pub use gdc_source::{Code, Diagnostics, Message, Severity};
pub use settings::{Package, Settings};
pub use source::Source;

/// Players for any game: random, greedy, alpha-beta, Monte Carlo tree search, and models from `gdc train`.
///
/// They cope with turns of several moves, chance and any number of players. They draw their own dice when they look
/// ahead, and in a game with secrets they search only [worlds](Position::world). A [`Table`](agents::Table) holds any agent to that.
///
/// ```
/// use gdc::Game;
/// use gdc::agents::Strategy;
///
/// let game = Game::bundled("tic-tac-toe").expect("it is bundled");
/// let mut agent = "alphabeta:depth=11".parse::<Strategy>()?.agent(1);
/// let mut position = game.start(0)?;
/// while !position.is_over() {
///     let choice = agent.choose(&mut position)?;
///     agent.observe(&mut position, choice);
///     position.play(choice)?;
/// }
/// assert_eq!(position.ranking(), Some(vec![1.5, 1.5]));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub mod agents {
    pub use gdc_agents::{Agent, Strategy, StrategyError, Table};
}

/// How far apart two games are, from 0 for the same game to 1.
///
/// Each game is read or played once into a [`Profile`](distance::Profile), and a [`Metric`](distance::Metric) compares profiles.
///
/// ```
/// use gdc::Game;
/// use gdc::distance::Metric;
///
/// let metric = Metric::default().trials(20);
/// let [kalah, awale, hex] = ["kalah", "awale", "hex"].map(|name| metric.profile(&Game::bundled(name).unwrap()));
/// let kalah = kalah?;
/// assert!(metric.distance(&kalah, &awale?) < metric.distance(&kalah, &hex?));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub mod distance {
    pub use gdc_analysis::distance::{Metric, MetricError, Profile};
}
