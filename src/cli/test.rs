//! `gdc test`

use std::path::{Path, PathBuf};

use gdc_source::{SourceFile, printable};
use rayon::prelude::*;
use serde_json::json;

use super::input::{self, GameFlags};
use super::output::{self, Format, FormatFlag, Out, counted};
use super::{Failure, Outcome};
use crate::debug::{Report, run_tests};
use crate::{Settings, bundled};

/// That of the file that holds a game's tests, beside it.
pub(super) const EXTENSION: &str = "test";

/// Run the rule tests that are kept beside a game, and list the rules that none reaches
#[derive(clap::Args)]
pub(super) struct Args {
    /// Games, their .test files, or folders of them
    #[arg(default_value = ".", value_name = "PATH")]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    flags: GameFlags,
    #[command(flatten)]
    format: FormatFlag,
}

impl Args {
    pub(super) fn run(self) -> Outcome {
        let (settings, mut games) = (self.flags.settings()?, Vec::new());
        for path in &self.paths {
            let mut found = input::games_in(&[game_of(path)])?;
            found.retain(|game| !path.is_dir() || game.with_extension(EXTENSION).exists());
            if found.is_empty() {
                let message = format!(
                    "no game under {} has a .test file beside it",
                    path.display()
                );
                return Err(Failure::Usage(message));
            }
            games.append(&mut found);
        }
        let reports: Vec<_> = games.par_iter().map(|it| tested(it, &settings)).collect();

        let (mut out, mut status) = (Out::new(), 0);
        if self.format.format == Format::Csv {
            out.csv(["game", "test", "passed"])?;
        }
        for (game, report) in games.iter().zip(reports) {
            let name = printable(&game.to_string_lossy());
            let report = match report {
                Ok(report) => report,
                Err(failure) => {
                    status = status.max(failure.show());
                    continue;
                }
            };
            let passed = report.tests.iter().all(|test| test.passed);
            status = status.max((!passed).into());
            match self.format.format {
                Format::Text => show(&name, &report, &mut out)?,
                Format::Json => out.json(&json!({
                    "game": name,
                    "passed": passed,
                    "tests": report.tests,
                    "rules": report.rules,
                    "unreached": report.unreached,
                }))?,
                Format::Csv => (report.tests.iter())
                    .try_for_each(|it| out.csv([&name, &it.name, &it.passed.to_string()]))?,
            }
        }
        if status == 0 {
            Ok(())
        } else {
            Err(Failure::Shown(status))
        }
    }
}

/// The game that a file of tests is beside, or else the path itself.
fn game_of(path: &Path) -> PathBuf {
    let is_tests = path
        .extension()
        .is_some_and(|it| it.eq_ignore_ascii_case(EXTENSION));
    let beside = ["lud", "kif", "gdl"].map(|extension| path.with_extension(extension));
    match is_tests {
        true => beside
            .iter()
            .find(|it| it.exists())
            .unwrap_or(&beside[0])
            .clone(),
        false => path.to_owned(),
    }
}

fn tested(game: &Path, settings: &Settings) -> Outcome<Report> {
    let (source, path) = (input::read(game, settings)?, game.with_extension(EXTENSION));
    let own = bundled::tests(source.name()).filter(|_| source.path().is_none());
    let file = own
        .map_or_else(|| SourceFile::read(&path), Ok)
        .map_err(|error| {
            Failure::Usage(format!(
                "cannot read the tests in {}: {error}",
                path.display()
            ))
        })?;
    Ok(run_tests(&source, settings, &file)?)
}

fn show(name: &str, report: &Report, out: &mut Out) -> Outcome {
    let mut failed = 0;
    for test in &report.tests {
        if let Some(failure) = &test.failure {
            failed += 1;
            out.line(format_args!("FAILED: {}", printable(&test.name)))?;
            out.remark(failure)?;
            test.reasons
                .iter()
                .try_for_each(|reason| out.remark(reason))?;
        }
    }
    let (tests, unreached) = (report.tests.len(), report.unreached.len());
    let reach = match report.rules {
        0 => String::new(),
        rules => format!(
            ", reaching {} of {}",
            rules - unreached,
            counted(rules, "rule")
        ),
    };
    let passed = tests - failed;
    out.line(format_args!(
        "{name}: {passed} of {} passed{reach}",
        output::counted(tests, "test")
    ))?;
    report.unreached.iter().try_for_each(|rule| {
        out.line(format_args!(
            "  no test reaches line {}: {}",
            rule.line,
            printable(&rule.message)
        ))
    })
}
