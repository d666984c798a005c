//! `gdc expand`

use std::path::PathBuf;

use super::Outcome;
use super::input::{self, GameFlags};
use super::output::{self, Out};

/// Print a game with its options and defines written out, as a file that stands alone
#[derive(clap::Args)]
pub(super) struct Args {
    /// A .lud file, a bundled game, or - for standard input
    game: PathBuf,

    /// Write to this file, not to standard output
    #[arg(long, value_name = "PATH")]
    out: Option<PathBuf>,

    #[command(flatten)]
    flags: GameFlags,
}

impl Args {
    pub(super) fn run(self) -> Outcome {
        let source = input::read(&self.game)?;
        let text = source.expand(&self.flags.settings()?)?;
        match &self.out {
            Some(path) => output::refuse_to_replace(path, &source).and_then(|()| output::save(path, text)),
            None => Out::new().text(text),
        }
    }
}
