//! Lines with confidence bands.

use std::fmt::Write;

use gdc_analysis::Band;

use super::escaped;

const COLOURS: [&str; 8] = [
    "#c8372d", "#2b62c9", "#2e8b47", "#b07800", "#8a4fd0", "#008b8b", "#c2188f", "#555555",
];
const LEFT: f64 = 46.0;
const TOP: f64 = 10.0;
const WIDTH: f64 = 300.0;
const HEIGHT: f64 = 170.0;

pub(crate) struct Axes<'a> {
    pub(crate) across: &'a str,
    /// Each label of that axis, with how far along it is, from 0 to 1.
    pub labels: Vec<(f64, String)>,
    pub(crate) up: &'a str,
    /// No band is drawn higher.
    pub(crate) ceiling: f64,
}

/// The smallest of 1, 2, 5, 10, 20 and so on that reaches `highest` in at most six steps.
fn tick_step(highest: f64) -> f64 {
    let mut steps =
        (0..12).flat_map(|power| [1.0, 2.0, 5.0].map(|digit| digit * 10f64.powi(power)));
    steps.find(|step| 6.0 * step >= highest).unwrap_or(highest)
}

/// Against the percentage of a game that has been played.
pub(crate) fn band_chart(bands: &[Band], measure: &str) -> String {
    let labels = [0, 25, 50, 75, 100]
        .map(|percent| (f64::from(percent) / 100.0, percent.to_string()))
        .into();
    chart(
        bands,
        &Axes {
            across: "percent of the game",
            labels,
            up: measure,
            ceiling: f64::INFINITY,
        },
    )
}

pub(crate) fn chart(bands: &[Band], axes: &Axes) -> String {
    let points = || bands.iter().flat_map(|band| &band.points);
    // A band that only grazes the top line must not change the scale, or like charts would get unlike axes.
    let highest =
        (0.99 * points().map(|(_, [_, high])| *high).fold(1.0, f64::max)).min(axes.ceiling);
    // The axis starts at 0 unless a value is below it, as a score may be.
    let lowest = points()
        .filter(|(value, _)| *value < 0.0)
        .map(|(_, [low, _])| *low)
        .fold(0.0, f64::min);
    let step = tick_step(highest - lowest);
    let (first, last) = ((lowest / step).floor(), (highest / step).ceil());
    let y = |value: f64| {
        TOP + HEIGHT * (last - value.clamp(first * step, axes.ceiling) / step) / (last - first)
    };
    let (bottom, middle) = (TOP + HEIGHT, LEFT + WIDTH / 2.0);

    let mut svg = format!(
        "<svg viewBox=\"0 0 360 {}\" font-size=\"11\" role=\"img\">\
         <text x=\"{middle}\" y=\"{}\" text-anchor=\"middle\">{}</text>\
         <text transform=\"translate(12 {}) rotate(-90)\" text-anchor=\"middle\">{}</text>",
        bottom + 38.0 + 15.0 * bands.len() as f64,
        bottom + 30.0,
        escaped(axes.across),
        TOP + HEIGHT / 2.0,
        escaped(axes.up),
    );
    for value in (first as i32..=last as i32).map(|tick| f64::from(tick) * step) {
        let y = y(value);
        _ = write!(svg, "<path d=\"M{LEFT} {y:.1}h{WIDTH}\" stroke=\"#dde\"/>");
        _ = write!(
            svg,
            "<text x=\"{}\" y=\"{y:.1}\" dy=\"4\" text-anchor=\"end\">{value}</text>",
            LEFT - 5.0
        );
    }
    for (along, label) in &axes.labels {
        let (x, label) = (LEFT + WIDTH * along, escaped(label));
        _ = write!(
            svg,
            "<text x=\"{x}\" y=\"{}\" text-anchor=\"middle\">{label}</text>",
            bottom + 15.0
        );
    }
    for (index, band) in bands.iter().enumerate() {
        let x = |point: usize| {
            LEFT + WIDTH * point as f64 / band.points.len().saturating_sub(1).max(1) as f64
        };
        let edge = |height: fn(&(f64, [f64; 2])) -> f64| {
            band.points
                .iter()
                .enumerate()
                .map(move |(index, point)| format!("{:.1},{:.1} ", x(index), y(height(point))))
        };
        let area: String = edge(|&(_, [_, high])| high)
            .chain(edge(|&(_, [low, _])| low).rev())
            .collect();
        let line: String = edge(|&(value, _)| value).collect();
        let (colour, key) = (
            COLOURS[index % COLOURS.len()],
            bottom + 44.0 + 15.0 * index as f64,
        );
        _ = write!(
            svg,
            "<polygon points=\"{area}\" fill=\"{colour}\" opacity=\"0.2\"/>\
             <polyline points=\"{line}\" fill=\"none\" stroke=\"{colour}\" stroke-width=\"1.6\"/>\
             <path d=\"M{LEFT} {key}h16\" stroke=\"{colour}\" stroke-width=\"3\"/><text x=\"{}\" y=\"{key}\" dy=\"4\">{}</text>",
            LEFT + 22.0,
            escaped(&band.name),
        );
    }
    svg + "</svg>"
}
