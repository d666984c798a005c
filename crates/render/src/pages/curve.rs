//! How good a model was after each round, as a picture.

use gdc_agents::learn::{Model, Point};
use gdc_analysis::balance::{percent, percent_range};

use crate::report::{LineChart, Series};

/// An SVG file.
pub fn learning_curve(model: &Model) -> String {
    let in_percent = |share: f32| 100.0 * f64::from(share);
    let plotted = |point: &Point| {
        (
            point.games as f64,
            (in_percent(point.value), point.interval.map(in_percent)),
        )
    };
    let outcome = |last: &Point| {
        let (value, interval) = (
            percent(last.value.into()),
            percent_range(last.interval.map(f64::from)),
        );
        format!(
            "{value} (95% interval {interval}) after {} games",
            last.games
        )
    };
    let (title, measure) = (
        format!("{} on {}", model.plan.method, model.game.title()),
        model.plan.measure(),
    );
    let heading: Vec<String> = [title, measure.clone()]
        .into_iter()
        .chain(model.curve.last().map(outcome))
        .collect();
    let most = model
        .curve
        .iter()
        .map(|point| point.games)
        .max()
        .unwrap_or(0)
        .max(5);
    let is_supervised = model.plan.method.is_supervised();
    let chart = LineChart {
        heading: &heading,
        series: &[Series {
            name: measure,
            points: model.curve.iter().map(plotted).collect(),
        }],
        across: ("games learnt from", 0.0..most as f64),
        up: (
            if is_supervised {
                "accuracy (%)"
            } else {
                "score (%)"
            },
            0.0..100.0,
        ),
        par: (!is_supervised).then_some(50.0),
        marks_points: true,
    };
    chart.svg().into_string() + "\n"
}
