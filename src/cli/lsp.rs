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
        crate::lsp::serve(self.engine.settings()?)
            .map_err(|error| Failure::Condition(format!("the language server stopped: {error}")))
    }
}
