//! `gdc completions`

use clap::CommandFactory;

use super::output::Out;
use super::{Cli, Outcome};

/// Print a script that completes gdc's commands and flags in a shell
#[derive(clap::Args)]
pub(super) struct Args {
    shell: clap_complete::Shell,
}

impl Args {
    pub(super) fn run(self) -> Outcome {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Cli::command(), "gdc", &mut script);
        Out::new().file(&String::from_utf8_lossy(&script), &script)
    }
}
