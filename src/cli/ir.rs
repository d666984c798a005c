//! `gdc ir`

use std::path::PathBuf;

use clap::builder::PossibleValuesParser;
use gdc_engine::passes::{PASSES, optimised};
use gdc_ir::Origin;
use gdc_source::{Sources, Span, printable};

use super::Outcome;
use super::input::GameFlags;
use super::output::Out;

/// Print the rules of a game as the compiler understands them, with the lines that they come from
#[derive(clap::Args)]
pub(super) struct Args {
    /// A .lud file, a bundled game, or - for standard input
    game: PathBuf,

    /// Print it as it is after this pass and those before it
    #[arg(long, value_name = "PASS", value_parser = pass_names())]
    after: Option<String>,

    /// Leave out a pass; may be repeated
    #[arg(long, value_name = "PASS", value_parser = pass_names(), requires = "after")]
    skip: Vec<String>,

    #[command(flatten)]
    flags: GameFlags,
}

fn pass_names() -> PossibleValuesParser {
    PossibleValuesParser::new(PASSES.iter().map(|pass| pass.name))
}

impl Args {
    pub(super) fn run(self) -> Outcome {
        let game = self.flags.compile(&self.game)?;
        let sources = game.description().sources();
        let place = |origin: Origin| {
            line_of(sources, game.description().span(Some(origin))).unwrap_or_default()
        };
        let count = PASSES
            .iter()
            .position(|pass| Some(pass.name) == self.after.as_deref())
            .map_or(0, |last| last + 1);
        let passes = PASSES[..count]
            .iter()
            .filter(|pass| self.skip.iter().all(|name| name != pass.name));
        Out::new().line(gdc_source::printable_lines(
            optimised(game.program(), passes).print(&place).trim_end(),
        ))
    }
}

/// The line of the game's own file, and the defines that lead from there, outermost first.
fn line_of(sources: &Sources, span: Span) -> Option<String> {
    let (line, _) = sources
        .main()
        .line_and_column(sources.in_main_file(span)?.start as usize);
    let mut defines: Vec<String> = sources
        .trace(span)
        .map(|expansion| printable(&expansion.name))
        .collect();
    defines.reverse();
    Some(
        [format!("line {line}")]
            .into_iter()
            .chain(defines)
            .collect::<Vec<_>>()
            .join(", in "),
    )
}
