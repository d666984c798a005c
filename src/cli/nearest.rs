//! `gdc nearest`

use std::collections::BTreeMap;
use std::path::PathBuf;

use gdc_analysis::distance::{Part, Reasons, Sameness, compare_moves};
use serde_json::json;

use super::distance::{reason_lines, reasons};
use super::output::{Format, FormatFlag, Out};
use super::survey::{Entry, SurveyFlags};
use super::{Failure, Outcome};

/// So many of the nearest games vote on the category.
const VOTERS: usize = 5;

/// Find the games most like one, with the reasons, and say whether any is the same game in other words
#[derive(clap::Args)]
pub(super) struct Args {
    /// The game to look for
    #[arg(value_name = "GAME")]
    target: PathBuf,

    /// Games, or folders to search for them
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,

    /// How many games to list
    #[arg(long, default_value_t = 5, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    count: u32,

    #[command(flatten)]
    flags: SurveyFlags,

    #[command(flatten)]
    format: FormatFlag,
}

struct Neighbour<'a> {
    entry: &'a Entry,
    distance: f64,
    reasons: Reasons,
    parts: Vec<Part>,
    /// `None` if either game's rules broke down.
    sameness: Option<Sameness>,
}

/// The folder that most of the nearest games are in, the nearer counting for more, and its share of the vote.
fn category<'a>(ranked: &[(f64, &'a Entry)]) -> Option<(&'a str, f64)> {
    let mut votes = BTreeMap::new();
    for (distance, entry) in ranked.iter().take(VOTERS) {
        *votes.entry(entry.folder.as_str()).or_insert(0.0) += 1.0 / (distance + 0.02);
    }
    let total: f64 = votes.values().sum();
    let (folder, vote) = votes.into_iter().max_by(|a, b| a.1.total_cmp(&b.1))?;
    (!folder.is_empty()).then_some((folder, vote / total))
}

impl Args {
    pub(super) fn run(self) -> Outcome {
        if self.target.is_dir() {
            return Err(Failure::Usage(format!(
                "{} is a folder; name the game first",
                self.target.display()
            )));
        }
        let sought = self.flags.survey_one(&self.target)?;
        let (target, survey) = (&sought.entries[0], self.flags.survey_library(&self.paths)?);
        let file = |entry: &Entry| {
            entry
                .source
                .path()
                .and_then(|path| path.canonicalize().ok())
        };
        let is_itself = |entry: &Entry| {
            entry.name == target.name
                && entry.source.text() == target.source.text()
                && file(target).is_none_or(|own| file(entry) == Some(own))
        };
        let others = survey.entries.iter().filter(|entry| !is_itself(entry));
        let mut ranked: Vec<_> = others
            .map(|entry| {
                (
                    survey.metric.distance(&target.profile, &entry.profile),
                    entry,
                )
            })
            .collect();
        ranked.sort_by(|a, b| a.0.total_cmp(&b.0));
        if ranked.is_empty() {
            return survey.status().and(Err(Failure::Usage(
                "there is no other game to compare it with".to_owned(),
            )));
        }

        let game = target.compile()?;
        let describe = |&(distance, entry): &(f64, _)| {
            let sameness = compare_moves(&game, &Entry::compile(entry)?, self.flags.seed).ok();
            Ok(Neighbour {
                entry,
                distance,
                reasons: reasons(&survey.metric, target, entry),
                parts: survey.metric.parts(&target.profile, &entry.profile),
                sameness,
            })
        };
        let neighbours = ranked
            .iter()
            .take(self.count as usize)
            .map(describe)
            .collect::<Outcome<Vec<_>>>()?;
        let (category, mut out) = (category(&ranked), Out::new());
        match self.format.format {
            Format::Json => {
                let json = |each: &Neighbour| json!({"path": each.entry.label, "distance": each.distance, "reasons": each.reasons, "parts": each.parts, "legal_moves": each.sameness});
                out.json(&json!({
                    "game": target.label,
                    "metric": survey.metric.to_string(),
                    "category": category.map(|(folder, share)| json!({"folder": folder, "share": share})),
                    "nearest": neighbours.iter().map(json).collect::<Vec<_>>(),
                    "skipped": survey.skipped_json(),
                }))?;
            }
            Format::Csv => {
                out.csv(["path", "distance", "identical"])?;
                for each in &neighbours {
                    let is_identical = matches!(each.sameness, Some(Sameness::Identical { .. }));
                    out.csv([
                        each.entry.label.clone(),
                        each.distance.to_string(),
                        is_identical.to_string(),
                    ])?;
                }
            }
            Format::Text => {
                neighbours
                    .iter()
                    .try_for_each(|each| out.line(each.text(&target.name)))?;
                if let Some((folder, share)) = category {
                    out.line(format_args!(
                        "Likely category: {folder} ({:.0}% of the nearest games' vote)",
                        100.0 * share
                    ))?;
                }
            }
        }
        survey.status()
    }
}

impl Neighbour<'_> {
    fn text(&self, target: &str) -> String {
        let mut text = format!("{:.3}  {}\n", self.distance, self.entry.label);
        let name = if self.entry.name == target {
            &self.entry.label
        } else {
            &self.entry.name
        };
        text += &reason_lines(&self.reasons, [target, name], 7);
        text.extend(
            self.sameness
                .iter()
                .map(|sameness| format!("       {}\n", sameness.sentence([target, name]))),
        );
        text
    }
}
