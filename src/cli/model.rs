//! `gdc model`

use std::path::{Path, PathBuf};

use gdc_agents::learn::{Model, Plan, Point, Weight};
use gdc_analysis::Table;
use gdc_analysis::balance::{percent, percent_range};
use gdc_render::learning_curve;
use gdc_source::printable;
use serde_json::{Value, json};

use super::files::{Files, Kind};
use super::output::{Format, FormatFlag, Out, counted};
use super::{Failure, Outcome};

/// So many weights are listed for people, unless they ask for all.
const WEIGHTIEST: usize = 20;

/// Show what a trained model has learnt, and so what matters in its game
#[derive(clap::Args)]
pub(super) struct Args {
    /// A file from `gdc train`
    model: PathBuf,

    /// List every weight, not only those with the most influence
    #[arg(long)]
    all: bool,

    /// Draw the learning curve
    #[arg(long, value_name = "FILE.svg")]
    plot: Option<PathBuf>,

    #[command(flatten)]
    format: FormatFlag,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum ListedMove {
    Weightiest,
    All,
}

impl Args {
    pub(super) fn run(self) -> Outcome {
        let plot = Files::default()
            .reading("the model itself", [&self.model])
            .claim_if(self.plot.as_deref(), Kind::Svg)?;
        let model = Model::read(&self.model).map_err(Failure::Usage)?;
        if let Some(plot) = plot {
            plot.save(learning_curve(&model))?;
        }
        print(
            &self.model,
            &model,
            self.format.format,
            if self.all {
                ListedMove::All
            } else {
                ListedMove::Weightiest
            },
        )
    }
}

/// A point of the learning curve, in words.
pub(super) fn standing(plan: &Plan, point: &Point) -> String {
    let (value, interval) = (
        percent(point.value.into()),
        percent_range(point.interval.map(f64::from)),
    );
    format!(
        "{value} ({interval}) {}, after {} games",
        plan.measure(),
        point.games
    )
}

/// How far a feature typically moves the sum.
fn influence(weight: &Weight) -> Option<f32> {
    weight.spread.map(|spread| spread * weight.weight.abs())
}

pub(super) fn print(path: &Path, model: &Model, format: Format, listed: ListedMove) -> Outcome {
    let mut weights: Vec<&Weight> = model.knowledge.weights.iter().collect();
    let rank = |weight: &Weight| influence(weight).unwrap_or(weight.weight.abs());
    weights.sort_by(|a, b| rank(b).total_cmp(&rank(a)));
    let mut out = Out::new();
    match format {
        Format::Text => out.text(text(path, model, &weights, listed)),
        Format::Json => {
            let accuracy = model
                .curve
                .last()
                .filter(|_| model.plan.method.is_supervised());
            out.json(&json!({
                "model": path.display().to_string(),
                "game": model.game,
                "method": model.plan.method,
                "depth": model.plan.depth,
                "cross_validated_accuracy": accuracy.map(|point| point.value),
                "measure": model.plan.measure(),
                "curve": model.curve,
                "mobility": model.knowledge.mobility,
                "cases": model.knowledge.cases.len(),
                "weights": weights,
            }))
        }
        Format::Csv => {
            out.csv(["feature", "weight", "influence"])?;
            weights.iter().try_for_each(|each| {
                let influence =
                    influence(each).map_or(String::new(), |influence| influence.to_string());
                out.csv([&each.feature, &each.weight.to_string(), &influence])
            })
        }
    }
}

fn text(path: &Path, model: &Model, weights: &[&Weight], listed: ListedMove) -> String {
    let Model {
        plan, knowledge, ..
    } = model;
    let mut text = format!(
        "{}: {} at depth {}, for {}\n",
        path.display(),
        plan.method,
        plan.depth,
        model.game.title()
    );
    text.extend(model.curve.last().map(|point| standing(plan, point) + "\n"));
    if let Value::String(reading) = json!(knowledge.mobility) {
        text += &format!("Mobility is the lead in {reading}.\n");
    }
    if let Some(beta) = plan.beta {
        let cases = counted(knowledge.cases.len(), "case");
        text +=
            &format!("It remembers {cases}, and recalls those that correlate by {beta} or more.\n");
    }
    if weights.is_empty() {
        return text;
    }
    let has_spreads = weights.iter().any(|each| each.spread.is_some());
    let mut table = Table::new(
        ["feature", "weight"]
            .into_iter()
            .chain(has_spreads.then_some("influence")),
    );
    let shown = if listed == ListedMove::All {
        weights.len()
    } else {
        weights.len().min(WEIGHTIEST)
    };
    for each in &weights[..shown] {
        let influence = influence(each).map(|influence| format!("{influence:.3}"));
        table.push(
            [printable(&each.feature), format!("{:+.3}", each.weight)]
                .into_iter()
                .chain(influence),
        );
    }
    text += &format!("\n{}", table.text());
    if shown < weights.len() {
        text += &format!(
            "and {} more, which `gdc model --all` lists\n",
            weights.len() - shown
        );
    }
    text
}
