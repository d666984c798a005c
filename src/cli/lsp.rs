//! `gdc lsp`

use super::input::EngineFlags;
use super::{Failure, Outcome};

/// Run the language server for an editor, on standard input and output
#[derive(clap::Args)]
pub(super) struct Args {
    #[command(flatten)]
    engine: EngineFlags,

    /// Has no effect; some editors always pass it
    #[arg(long, hide = true)]
    stdio: bool,
}

impl Args {
    pub(super) fn run(self) -> Outcome {
        match crate::lsp::serve(self.engine.settings()?) {
            Ok(true) => Ok(()),
            // The protocol's status for a server that ends before it is shut down.
            Ok(false) => Err(Failure::Shown(1)),
            Err(error) => Err(Failure::Condition(format!(
                "the language server stopped: {error}"
            ))),
        }
    }
}
