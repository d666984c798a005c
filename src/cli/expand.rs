//! `gdc expand`

use std::path::{Path, PathBuf};

use gdc_source::{FileId, Span, printable};

use super::files::{Files, Kind};
use super::input::{self, GameFlags};
use super::output::Out;
use super::{Failure, Outcome};
use crate::expand::{Gaps, Wanted, complete};
use crate::{Settings, Source};

const MAX_COMPLETIONS: usize = 2000;

/// Print a game with its options and defines written out, as a file that stands alone
#[derive(clap::Args)]
pub(super) struct Args {
    /// A .lud file, a bundled game, or - for standard input
    game: PathBuf,

    /// List each way to choose among the alternatives of a reconstruction, such as `[3 | 4]`
    #[arg(long)]
    completions: bool,

    /// Write to this file, not to standard output. With --completions, write each game into this folder
    #[arg(long, value_name = "PATH")]
    out: Option<PathBuf>,

    #[command(flatten)]
    flags: GameFlags,
}

/// One way to fill the gaps.
struct Completion {
    /// Each gap by its line, with what fills it.
    choices: String,
    text: String,
}

impl Args {
    pub(super) fn run(self) -> Outcome {
        let settings = self.flags.settings()?;
        let mut files = Files::for_games([&self.game], &settings);
        if self.completions {
            return self.list(&input::read(&self.game, &settings)?, &settings, files);
        }
        let out = files.claim_if(self.out.as_deref(), Kind::Game)?;
        let text = input::read(&self.game, &settings)?.expand(&settings)?;
        match out {
            Some(file) => file.save(text),
            None => Out::new().file(&text, text.as_bytes()),
        }
    }

    fn list(&self, source: &Source, settings: &Settings, files: Files) -> Outcome {
        let all = completions(source, settings)?;
        let stem = Path::new(source.name())
            .file_stem()
            .filter(|stem| *stem != "-");
        let (stem, digits) = (stem.unwrap_or("game".as_ref()), all.len().to_string().len());
        let names = (1..=all.len()).map(|nth| format!("{}-{nth:0digits$}.lud", stem.display()));
        let mut targets = Vec::new();
        if let Some(folder) = &self.out {
            std::fs::create_dir_all(folder).map_err(|error| {
                Failure::Usage(format!(
                    "cannot make the folder {}: {error}",
                    folder.display()
                ))
            })?;
            // The names differ, so none need be compared with those before it.
            let claim = |name: String| files.clone().claim(&folder.join(name), Kind::Game);
            targets = names.clone().map(claim).collect::<Outcome<_>>()?;
        }
        (targets.iter().zip(&all)).try_for_each(|(file, each)| file.save(&each.text))?;
        let mut out = Out::new();
        for (name, each) in names.zip(&all) {
            out.line(printable(format!("{name}  {}", each.choices).trim_end()))?;
        }
        Ok(())
    }
}

fn completions(source: &Source, settings: &Settings) -> Outcome<Vec<Completion>> {
    let (mut all, mut next) = (Vec::new(), Some(Gaps::first()));
    while let Some(gaps) = next {
        if all.len() == MAX_COMPLETIONS {
            return Err(Failure::Usage(format!(
                "{} has more than {MAX_COMPLETIONS} completions; settle some of the gaps that `gdc check` names",
                source.name()
            )));
        }
        let expanded = complete(source, settings.inputs(), Wanted::RulesAndMetadata, gaps);
        let describe = |(span, filling): (Span, String)| match span.file {
            FileId::MAIN => format!(
                "line {}: {filling}",
                source.line_of(span.start as usize) + 1
            ),
            _ => format!("a define: {filling}"),
        };
        let choices: Vec<String> = expanded.gaps.filled().map(describe).collect();
        next = expanded.gaps.next();
        all.push(Completion {
            choices: choices.join("; "),
            text: expanded.text()?,
        });
    }
    Ok(all)
}
