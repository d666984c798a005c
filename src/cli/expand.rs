//! `gdc expand`

use std::path::PathBuf;

use super::Outcome;
use super::files::{Files, Kind};
use super::input::{self, GameFlags};
use super::output::Out;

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
        let settings = self.flags.settings()?;
        let out =
            Files::for_games([&self.game], &settings).claim_if(self.out.as_deref(), Kind::Game)?;
        let text = input::read(&self.game)?.expand(&settings)?;
        match out {
            Some(file) => file.save(text),
            None => Out::new().file(&text, text.as_bytes()),
        }
    }
}
