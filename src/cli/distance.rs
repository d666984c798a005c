//! `gdc distance`

use std::path::PathBuf;

use gdc_analysis::Table;
use gdc_analysis::distance::{Matrix, Metric, Part, Reasons, Sameness, compare_moves};
use gdc_engine::mix;
use rayon::prelude::*;
use serde_json::{Value, json};

use super::matrix::{csv_lines, figure};
use super::output::{Format, FormatFlag, Out, json_text};
use super::survey::{Entry, Survey, SurveyFlags};
use super::{Failure, Outcome};

/// A text table of more games than this lists only the nearest to each.
const WIDEST_MATRIX: usize = 12;

/// How many more seeds show the sampling error of a pair.
const RESAMPLES: u64 = 4;

/// How many reasons of each kind lead an explanation.
const REASONS: usize = 4;

/// Measure how far apart games are, from 0 for the same game to 1
#[derive(clap::Args)]
pub(super) struct Args {
    /// Games, or folders to search for them; for just two games it also says why
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,

    #[command(flatten)]
    flags: SurveyFlags,

    #[command(flatten)]
    format: FormatFlag,
}

/// Why two games are as far apart as they are.
#[derive(serde::Serialize)]
struct Explanation {
    /// The standard deviation of the distance over several seeds.
    sampling_error: f64,
    reasons: Reasons,
    parts: Vec<Part>,
    /// `None` if either game's rules broke down.
    legal_moves: Option<Sameness>,
}

impl Args {
    pub(super) fn run(self) -> Outcome {
        let survey = self.flags.survey(&self.paths)?;
        if survey.entries.len() < 2 && survey.skipped.is_empty() {
            return Err(Failure::Usage(
                "a distance needs at least two games".to_owned(),
            ));
        }
        let (matrix, mut out) = (survey.matrix(), Out::new());
        let labels = survey.labels();
        let explanation = match &survey.entries[..] {
            [a, b] if self.format.format != Format::Csv => Some(self.explain(&survey, a, b)?),
            _ => None,
        };
        match (self.format.format, explanation) {
            (Format::Json, explanation) => {
                write_json(&mut out, &survey, &labels, &matrix, explanation)?
            }
            (Format::Csv, _) => csv_lines(&labels, &matrix).try_for_each(|line| out.text(line))?,
            (Format::Text, Some(explanation)) => out.text(explanation.text(&survey))?,
            (Format::Text, None) if labels.len() > 2 => out.text(table(&survey, &matrix).text())?,
            (Format::Text, None) => {}
        }
        survey.status()
    }

    fn explain(&self, survey: &Survey, a: &Entry, b: &Entry) -> Outcome<Explanation> {
        let (games, seed) = ([a.compile()?, b.compile()?], self.flags.seed);
        // A seed under which the rules break down tells nothing of the spread.
        let resample = |number| {
            let metric = survey.metric.clone().seed(mix(seed, number));
            Some(metric.distance(
                &metric.profile(&games[0]).ok()?,
                &metric.profile(&games[1]).ok()?,
            ))
        };
        let mut samples: Vec<f64> = (0..RESAMPLES)
            .into_par_iter()
            .filter_map(resample)
            .collect();
        samples.push(survey.distance(0, 1));
        let mean = samples.iter().sum::<f64>() / samples.len() as f64;
        let squares: f64 = samples.iter().map(|sample| (sample - mean).powi(2)).sum();
        Ok(Explanation {
            sampling_error: (squares / (samples.len() - 1).max(1) as f64).sqrt(),
            reasons: reasons(&survey.metric, a, b),
            parts: survey.metric.parts(&a.profile, &b.profile),
            legal_moves: compare_moves(&games[0], &games[1], seed).ok(),
        })
    }
}

/// The few things that matter most to the distance between two games.
pub(super) fn reasons(metric: &Metric, a: &Entry, b: &Entry) -> Reasons {
    metric
        .traits(&a.profile)
        .reasons(&metric.traits(&b.profile), REASONS)
}

/// A line for each kind of reason that there is.
pub(super) fn reason_lines(reasons: &Reasons, [first, second]: [&str; 2], indent: usize) -> String {
    let lists = [
        ("both".to_owned(), &reasons.shared),
        (format!("only {first}"), &reasons.only_first),
        (format!("only {second}"), &reasons.only_second),
    ];
    let lists = lists.iter().filter(|list| !list.1.is_empty());
    lists
        .map(|(whose, list)| format!("{:indent$}{whose}: {}\n", "", list.join("; ")))
        .collect()
}

impl Explanation {
    fn text(&self, survey: &Survey) -> String {
        let [a, b] = [0, 1].map(|side| &survey.entries[side]);
        let [first, second] = if a.name == b.name {
            [&a.label, &b.label]
        } else {
            [&a.name, &b.name]
        };
        let (distance, error, metric) =
            (survey.distance(0, 1), self.sampling_error, &survey.metric);
        let mut text = format!("{first} to {second}: {distance:.3} ± {error:.3} by {metric}\n");
        text += &reason_lines(&self.reasons, [first, second], 2);
        if self.parts.len() > 1 {
            let mut parts: Vec<&Part> = self.parts.iter().collect();
            parts.sort_by(|a, b| (b.weight * b.distance).total_cmp(&(a.weight * a.distance)));
            let mut table = Table::new(["part", "distance", "weight", "adds"]);
            for Part {
                name,
                distance,
                weight,
                ..
            } in parts
            {
                let figures =
                    [*distance, *weight, distance * weight].map(|figure| format!("{figure:.3}"));
                table.push([name.to_string()].into_iter().chain(figures));
            }
            text += &format!("\n{}", table.text());
        }
        text.extend(
            self.legal_moves
                .iter()
                .map(|moves| format!("\n{}\n", moves.sentence([first, second]))),
        );
        text
    }
}

fn table(survey: &Survey, matrix: &Matrix) -> Table {
    let (entries, shown) = (&survey.entries, |distance: f32| format!("{distance:.3}"));
    let is_small = entries.len() <= WIDEST_MATRIX;
    let mut table = if is_small {
        Table::new(
            ["game".to_owned()]
                .into_iter()
                .chain((1..=entries.len()).map(|number| number.to_string())),
        )
    } else {
        Table::new(["game", "nearest", "distance"])
    };
    for (row, entry) in entries.iter().enumerate() {
        let others = matrix
            .row(row)
            .enumerate()
            .filter(|&(column, _)| column != row);
        if is_small {
            table.push(
                [format!("{:2} {}", row + 1, entry.name)]
                    .into_iter()
                    .chain(matrix.row(row).map(shown)),
            );
        } else if let Some((nearest, distance)) = others.min_by(|a, b| a.1.total_cmp(&b.1)) {
            table.push([
                entry.name.clone(),
                entries[nearest].name.clone(),
                shown(distance),
            ]);
        }
    }
    table
}

fn write_json(
    out: &mut Out,
    survey: &Survey,
    labels: &[String],
    matrix: &Matrix,
    why: Option<Explanation>,
) -> Outcome {
    let profiles = || survey.entries.iter().map(|entry| &entry.profile);
    let mut fields = json!({
        "metric": survey.metric.to_string(),
        "games": labels,
        "skipped": survey.skipped_json(),
        "trials": profiles().map(|profile| json!(profile.trials())).collect::<Value>(),
        "sampling_errors": profiles().map(|profile| json!(profile.sampling_error())).collect::<Value>(),
    });
    if let Some(why) = why {
        fields["explanation"] = json!(why);
    }
    // The matrix goes last, a row at a time.
    let opening = json_text(&fields)?;
    out.text(format_args!(
        "{},\"matrix\":[",
        &opening[..opening.len() - 1]
    ))?;
    for row in 0..matrix.games() {
        let cells: Vec<String> = matrix.row(row).map(figure).collect();
        out.text(format_args!(
            "{}[{}]",
            if row > 0 { "," } else { "" },
            cells.join(",")
        ))?;
    }
    out.line("]}")
}
