//! How good a model was after each round, as a picture.

use gdc_agents::learn::{Model, Point};
use gdc_analysis::Band;

use crate::report::{Axes, chart, escaped};

/// An SVG file.
pub fn learning_curve(model: &Model) -> String {
    let percent = |share: f32| 100.0 * f64::from(share);
    let percents = |point: &Point| (percent(point.value), point.interval.map(percent));
    let mut points: Vec<_> = model.curve.iter().map(percents).collect();
    // A line needs two ends.
    if let [only] = points[..] {
        points.push(only);
    }
    let last = model.curve.len().saturating_sub(1);
    let labelled = model.curve.iter().enumerate().rev().step_by(last / 5 + 1);
    let labels = labelled
        .map(|(index, point)| (index as f64 / last.max(1) as f64, point.games.to_string()))
        .collect();
    let axes = Axes {
        across: "games learnt from",
        labels,
        up: "percent, with 95% interval",
        ceiling: 100.0,
    };
    let plot = chart(
        &[Band {
            name: model.plan.measure(),
            points,
        }],
        &axes,
    );
    let title = format!("{} on {}", model.plan.method, model.game.title());
    // A long title shrinks to fit.
    let size = (600.0 / title.chars().count() as f64).min(13.0);
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"760\" height=\"540\" viewBox=\"0 0 380 270\" \
         font-family=\"sans-serif\" fill=\"#223\"><title>{0}</title><rect width=\"380\" height=\"270\" fill=\"#fff\"/>\
         <text x=\"190\" y=\"20\" text-anchor=\"middle\" font-size=\"{size:.1}\" font-weight=\"bold\">{0}</text>\
         <svg y=\"26\" width=\"380\" height=\"236\">{plot}</svg></svg>\n",
        escaped(&title)
    )
}
