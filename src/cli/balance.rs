//! `gdc balance`

use std::path::{Path, PathBuf};

use gdc_analysis::balance::{Assessment, Study, SuggestError, Verdict, suggest};
use gdc_render::{Section, balance_page, sweep_page};
use serde_json::{Value, json};

use super::files::{Files, Kind, Target};
use super::input::{self, GameFlags};
use super::output::{self, Format, FormatFlag, Out};
use super::start_rules::StartRules;
use super::study::StudyFlags;
use super::sweep::{Skipped, SweepFlag, Variant};
use super::{Failure, Outcome};
use crate::Settings;
use crate::expand::{Wanted, expand};

/// The time that each game of a folder gets, unless another is asked for.
const SECONDS_IN_A_FOLDER: f64 = 10.0;

/// Tell whether a game is fair, by solving it or else by ever stronger play
#[derive(clap::Args)]
pub(super) struct Args {
    /// Games, or folders to search for them
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,

    #[command(flatten)]
    study: StudyFlags,

    #[command(flatten)]
    sweep: SweepFlag,

    /// Search for small changes to the starting position that make it fair, and write the new game here
    #[arg(long, value_name = "FILE.lud", num_args = 0..=1, conflicts_with = "sweep")]
    suggest: Option<Option<PathBuf>>,

    /// The most changes that --suggest may make
    #[arg(long, default_value_t = 6, value_name = "N", requires = "suggest", value_parser = clap::value_parser!(u8).range(1..=50))]
    max_changes: u8,

    /// Write a page with the tables, the starting board and plots; with --suggest, a .lud name gets the new game
    #[arg(long, value_name = "FILE.html")]
    out: Option<PathBuf>,

    #[command(flatten)]
    flags: GameFlags,

    #[command(flatten)]
    format: FormatFlag,
}

struct Finding {
    path: String,
    variant: Variant,
    assessment: Assessment,
    /// What `--suggest` did to get this game, and where it is saved.
    suggestion: Option<(Vec<String>, PathBuf)>,
}

/// A name for the suggested game that no file has yet.
fn unused_name(game: &Path) -> PathBuf {
    let stem = game.file_stem().unwrap_or_default().display();
    let numbered = (2..).map(|number| format!("{stem}-balanced-{number}.lud"));
    let mut names = [format!("{stem}-balanced.lud")]
        .into_iter()
        .chain(numbered)
        .map(PathBuf::from);
    names
        .find(|name| name.symlink_metadata().is_err())
        .unwrap_or_default()
}

impl Args {
    pub(super) fn run(mut self) -> Outcome {
        let (settings, paths) = (self.flags.settings()?, input::games_in(&self.paths)?);
        if paths.len() > 1 && (self.suggest.is_some() || self.sweep.sweep.is_some()) {
            return Err(Failure::Usage(
                "--suggest and --sweep take one game".to_owned(),
            ));
        }
        if paths.len() > 1 {
            self.study.seconds.get_or_insert(SECONDS_IN_A_FOLDER);
        }
        if self.suggest == Some(None) {
            let named = self.out.take_if(|path| Kind::Game.fits(path));
            self.suggest = Some(named.or_else(|| Some(unused_name(&paths[0]))));
        }
        let mut files = Files::for_games(&paths, &settings).with_agents(&self.study.agent);
        let new_game = files.claim_if(self.suggest.clone().flatten().as_deref(), Kind::Game)?;
        let page_file = files.claim_if(self.out.as_deref(), Kind::Html)?;

        let (mut findings, mut skipped) = (Vec::new(), Skipped::default());
        let bar = output::spinner("Games played:");
        for path in &paths {
            let variants = match bar.suspend(|| self.sweep.variants(path, &settings, &mut skipped))
            {
                Ok(variants) => variants,
                Err(failure) if paths.len() == 1 => return Err(failure),
                Err(failure) => {
                    bar.suspend(|| skipped.note(path.display(), failure));
                    continue;
                }
            };
            for variant in variants {
                let path = path.display().to_string();
                match self.assess(&variant, &bar) {
                    Ok(assessment) => findings.push(Finding {
                        path,
                        variant,
                        assessment,
                        suggestion: None,
                    }),
                    Err(failure) if self.sweep.sweep.is_some() => {
                        bar.suspend(|| skipped.note(&variant.title, failure))
                    }
                    Err(failure) if paths.len() > 1 => bar.suspend(|| skipped.note(path, failure)),
                    Err(failure) => return Err(failure),
                }
            }
        }
        let mut suggested = Ok(());
        match (&new_game, findings.first()) {
            (Some(_), Some(Finding { assessment, .. }))
                if assessment.verdict() == Verdict::Fair || assessment.is_solo() =>
            {
                bar.suspend(|| output::note("The game needs no change, so none is written."));
            }
            // The verdict on the game as it is is worth having even if no better start is found.
            (Some(file), Some(before)) => {
                suggested = self
                    .suggestion(before, &settings, file, &bar)
                    .map(|after| findings.push(after));
            }
            _ => findings.sort_by(|a, b| {
                b.assessment
                    .balance()
                    .unwrap_or(-1.0)
                    .total_cmp(&a.assessment.balance().unwrap_or(-1.0))
            }),
        }
        bar.finish_and_clear();
        self.report(&findings, page_file)?;
        suggested.and(skipped.outcome())
    }

    fn assess(&self, variant: &Variant, bar: &indicatif::ProgressBar) -> Outcome<Assessment> {
        bar.set_message(variant.title.clone());
        self.study
            .agent
            .iter()
            .try_for_each(|agent| agent.check(&variant.game))?;
        Ok(Study::from(self.study.clone()).assess(&variant.game, &|| bar.inc(1))?)
    }

    fn suggestion(
        &self,
        before: &Finding,
        settings: &Settings,
        file: &Target,
        bar: &indicatif::ProgressBar,
    ) -> Outcome<Finding> {
        let source = before.variant.game.source();
        let text = expand(source, settings.inputs(), Wanted::Rules)
            .root
            .map(|root| root.pretty())
            .unwrap_or_default();
        let tell = |change: &str, shares: &[f64]| {
            bar.suspend(|| {
                output::note(format_args!(
                    "{change}: P1 scores about {:.0}%",
                    100.0 * shares[0]
                ))
            });
        };
        let found = StartRules::new(&text).and_then(|editor| {
            suggest(
                Box::new(editor),
                &before.assessment,
                &self.study.clone().into(),
                self.max_changes.into(),
                &|| bar.inc(1),
                tell,
            )
        });
        let found = found.map_err(|error| match error {
            SuggestError::Play(error) => error.into(),
            SuggestError::Unsuited(why) => {
                Failure::Condition(format!("cannot suggest a start for this game: {why}"))
            }
        })?;
        let path = file.path().to_owned();
        let notes = found
            .changes
            .iter()
            .cloned()
            .chain([found.assessment.sentence()]);
        let comment: String = notes
            .map(|line| format!("// {}\n", line.replace(['\n', '\r'], " ")))
            .collect();
        file.save(format!(
            "// The start was changed by `gdc balance --suggest`:\n{comment}\n{}",
            found.text
        ))?;
        let variant = Variant {
            title: format!("{}, changed", before.variant.title),
            game: found.game,
        };
        Ok(Finding {
            path: path.display().to_string(),
            variant,
            assessment: found.assessment,
            suggestion: Some((found.changes, path)),
        })
    }

    fn report(&self, findings: &[Finding], page_file: Option<Target>) -> Outcome {
        let heading = if self.sweep.sweep.is_some() {
            "item"
        } else {
            "game"
        };
        let entries = findings
            .iter()
            .map(|found| (found.variant.title.as_str(), &found.assessment));
        let (summary, mut out) = (
            (findings.len() > 1).then(|| Assessment::summary_table(heading, entries)),
            Out::new(),
        );
        match (self.format.format, &summary) {
            (Format::Json, _) => findings
                .iter()
                .try_for_each(|found| out.json(&found.json()))?,
            (Format::Csv, _) => {
                for (index, found) in findings.iter().enumerate() {
                    let (names, cells): (Vec<_>, Vec<_>) =
                        found.assessment.csv_cells().into_iter().unzip();
                    if index == 0 {
                        out.csv(["path", "name"].into_iter().chain(names))?;
                    }
                    out.csv(
                        [&found.path, &found.variant.title]
                            .into_iter()
                            .chain(&cells),
                    )?;
                }
            }
            (Format::Text, Some(summary)) if self.suggest.is_none() => {
                out.text(summary.text())?;
                for found in findings
                    .iter()
                    .filter(|found| found.assessment.verdict() == Verdict::Broken)
                {
                    out.line(format_args!(
                        "\n{}: {}",
                        found.variant.title,
                        found.assessment.sentence()
                    ))?;
                }
            }
            (Format::Text, _) => out.text(
                findings
                    .iter()
                    .map(Finding::text)
                    .collect::<Vec<_>>()
                    .join("\n"),
            )?,
        }
        let Some(file) = page_file else { return Ok(()) };
        let sections = findings.iter().map(
            |Finding {
                 variant,
                 assessment,
                 ..
             }| Section {
                title: &variant.title,
                game: &variant.game,
                assessment: Some(assessment),
                matchups: std::slice::from_ref(assessment.self_play()),
            },
        );
        let sections: Vec<Section> = sections.collect();
        file.save(match sections.first() {
            Some(first) if self.sweep.sweep.is_some() => {
                sweep_page(first.game.name(), summary.as_ref(), &sections)
            }
            _ => balance_page("Is it fair?", summary.as_ref(), &sections),
        })
    }
}

impl Finding {
    fn text(&self) -> String {
        let changes = self
            .suggestion
            .as_ref()
            .map_or(String::new(), |(changes, path)| {
                format!(
                    "Suggested, in {}:\n  {}\n\n",
                    path.display(),
                    changes.join("\n  ")
                )
            });
        let tables: String = self
            .assessment
            .tables()
            .map(|(_, table)| format!("\n{}", table.text()))
            .collect();
        format!("{changes}{}\n{tables}", self.assessment.sentence())
    }

    fn json(&self) -> Value {
        let mut fields = self.assessment.json();
        (fields["path"], fields["name"]) = (json!(self.path), json!(self.variant.title));
        if let Some((changes, _)) = &self.suggestion {
            fields["changes"] = json!(changes);
        }
        fields
    }
}
