//! How good a model was after each round, and a picture of that.

use serde::{Deserialize, Serialize};

use super::{Model, Plan};
use crate::report::{Axes, Band, chart, escaped};

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Point {
    /// Learnt from so far.
    pub(crate) games: u64,
    /// From 0 to 1, by [`Plan::measure`].
    pub(crate) value: f32,
    /// At 95%.
    pub(crate) interval: [f32; 2],
}

impl Plan {
    /// What the learning curve shows.
    pub(crate) fn measure(&self) -> String {
        if self.method.is_supervised() {
            "cross-validated accuracy".to_owned()
        } else {
            format!("score against plain minimax, both at depth {}", self.practice_depth)
        }
    }
}

/// An SVG file.
pub(crate) fn learning_curve(model: &Model) -> String {
    let percent = |share: f32| 100.0 * f64::from(share);
    let percents = |point: &Point| (percent(point.value), point.interval.map(percent));
    let mut points: Vec<_> = model.curve.iter().map(percents).collect();
    // A line needs two ends.
    if let [only] = points[..] {
        points.push(only);
    }
    let last = model.curve.len().saturating_sub(1);
    let labelled = model.curve.iter().enumerate().rev().step_by(last / 5 + 1);
    let labels = labelled.map(|(index, point)| (index as f64 / last.max(1) as f64, point.games.to_string())).collect();
    let axes = Axes { across: "games learnt from", labels, up: "percent, with 95% interval", ceiling: 100.0 };
    let plot = chart(&[Band { name: model.plan.measure(), points }], &axes);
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
