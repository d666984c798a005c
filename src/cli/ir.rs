//! `gdc ir`

use std::path::PathBuf;

use gdc_ir::Origin;

use super::Outcome;
use super::input::GameFlags;
use super::output::Out;
use crate::source::{Sources, Span, printable};

/// Print the rules of a game as the compiler understands them, with the lines that they come from
#[derive(clap::Args)]
pub(super) struct Args {
    /// A .lud file, a bundled game, or - for standard input
    game: PathBuf,

    #[command(flatten)]
    flags: GameFlags,
}

impl Args {
    pub(super) fn run(self) -> Outcome {
        let game = self.flags.compile(&self.game)?;
        let (lowering, sources) = (game.lowered()?, &game.description().sources);
        let place = |origin: Origin| line_of(sources, lowering.spans[origin.0 as usize]).unwrap_or_default();
        Out::new().line(lowering.program.print(&place).trim_end())
    }
}

/// The line of the game's own file, and the defines that lead from there, outermost first.
fn line_of(sources: &Sources, span: Span) -> Option<String> {
    let (line, _) = sources.main().line_and_column(sources.in_main_file(span)?.start as usize);
    let mut defines: Vec<String> = sources.trace(span).map(|expansion| printable(&expansion.name)).collect();
    defines.reverse();
    Some([format!("line {line}")].into_iter().chain(defines).collect::<Vec<_>>().join(", in "))
}
