//! Charts of values with their intervals, as SVG.
//!
//! Plotters rounds to whole pixels, so a chart is drawn large and shown small.

use std::error::Error;
use std::ops::Range;

use gdc_analysis::Band;
use gdc_source::printable;
use maud::{Markup, PreEscaped, html};
use plotters::coord::Shift;
use plotters::element::DashedPathElement;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

/// Okabe and Ito's colours, which stay apart under the common kinds of colour blindness.
const COLOURS: [RGBColor; 7] = [
    RGBColor(0x00, 0x72, 0xB2),
    RGBColor(0xD5, 0x5E, 0x00),
    RGBColor(0x00, 0x9E, 0x73),
    RGBColor(0xCC, 0x79, 0xA7),
    RGBColor(0xE6, 0x9F, 0x00),
    RGBColor(0x56, 0xB4, 0xE9),
    RGBColor(0x55, 0x55, 0x55),
];
const INK: RGBColor = RGBColor(0x22, 0x22, 0x33);
const GRID: RGBColor = RGBColor(0xE2, 0xE2, 0xEA);
const WIDTH: u32 = 1500;
const PLOT_HEIGHT: u32 = 900;
/// The size of text, and the height of a line of it.
const TEXT: f64 = 56.0;
const LINE: u32 = 70;
/// The room for the numbers and the name of an axis.
const AXIS: u32 = 170;

type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;
type Drawn = Result<(), Box<dyn Error>>;

/// A value, and the two ends of its interval.
pub(crate) type Estimate = (f64, [f64; 2]);

pub(crate) struct Series {
    pub(crate) name: String,
    /// Each with its place along the chart.
    pub(crate) points: Vec<(f64, Estimate)>,
}

/// Lines with confidence bands.
pub(crate) struct LineChart<'a> {
    /// Lines of text above it, of which the first is its title. With none, a caption on the page must name it.
    pub(crate) heading: &'a [String],
    pub(crate) series: &'a [Series],
    pub(crate) across: (&'a str, Range<f64>),
    pub(crate) up: (&'a str, Range<f64>),
    /// A value to compare with, which gets a broken line.
    pub(crate) par: Option<f64>,
    /// Each point was measured apart, so it gets a dot and a bar.
    pub(crate) marks_points: bool,
}

fn font(size: f64) -> TextStyle<'static> {
    ("sans-serif", size).into_font().color(&INK)
}

/// The size at which some text fits a width, if the usual is too large.
fn fitting(text: &str, width: u32, usual: f64) -> f64 {
    usual.min(2.3 * f64::from(width) / text.chars().count() as f64)
}

/// A number on an axis, with no more digits than it needs.
fn tick(value: &f64) -> String {
    format!("{}", (value * 1e6).round() / 1e6 + 0.0)
}

/// A picture that can stand alone or be part of a page.
fn picture(title: &str, height: u32, draw: impl FnOnce(&Area) -> Drawn) -> Markup {
    let mut drawing = String::new();
    {
        let area = SVGBackend::with_string(&mut drawing, (WIDTH, height)).into_drawing_area();
        // Drawing on a string cannot fail.
        _ = area.fill(&WHITE);
        _ = draw(&area);
    }
    html! {
        svg xmlns="http://www.w3.org/2000/svg" viewBox={ "0 0 " (WIDTH) " " (height) }
            width=(WIDTH / 2) height=(height / 2) role="img" {
            title { (printable(title)) }
            (PreEscaped(drawing))
        }
    }
}

impl LineChart<'_> {
    pub(crate) fn svg(&self) -> Markup {
        let keyed = if self.heading.is_empty() {
            self.series.len() as u32
        } else {
            0
        };
        let above = LINE * self.heading.len() as u32 + 20;
        let title = self.heading.first().map_or(self.up.0, String::as_str);
        picture(title, above + PLOT_HEIGHT + LINE * keyed, |area| {
            for (row, text) in (0..).zip(self.heading) {
                let style = font(fitting(
                    text,
                    WIDTH - 80,
                    if row == 0 { 1.1 * TEXT } else { 0.85 * TEXT },
                ));
                area.draw_text(&printable(text), &style, (40, 30 + row * LINE as i32))?;
            }
            let (plot, key) = area.split_vertically(above).1.split_vertically(PLOT_HEIGHT);
            self.draw_plot(&plot)?;
            for ((row, series), colour) in (0..keyed).zip(self.series).zip(COLOURS.iter().cycle()) {
                let (x, y) = (AXIS as i32 + 30, (LINE * row + LINE / 2) as i32 - 10);
                key.draw(&PathElement::new(
                    [(x, y), (x + 70, y)],
                    colour.stroke_width(12),
                ))?;
                let style = font(fitting(&series.name, WIDTH - 2 * AXIS, TEXT));
                key.draw_text(
                    &printable(&series.name),
                    &style.pos(Pos::new(HPos::Left, VPos::Center)),
                    (x + 95, y),
                )?;
            }
            Ok(())
        })
    }

    fn draw_plot(&self, area: &Area) -> Drawn {
        let (across, up) = (self.across.1.clone(), self.up.1.clone());
        let mut chart = ChartBuilder::on(area)
            .margin(30)
            .margin_right(70)
            .x_label_area_size(AXIS - 30)
            .y_label_area_size(AXIS)
            .build_cartesian_2d(across.clone(), up.clone())?;
        chart
            .configure_mesh()
            .disable_x_mesh()
            .max_light_lines(0)
            .bold_line_style(GRID.stroke_width(3))
            .axis_style(INK.stroke_width(3))
            .set_all_tick_mark_size(12)
            .x_labels(7)
            .y_labels(7)
            .x_label_formatter(&tick)
            .y_label_formatter(&tick)
            .label_style(font(TEXT))
            .x_desc(self.across.0)
            .y_desc(self.up.0)
            .draw()?;
        if let Some(par) = self.par {
            let ends = [(across.start, par), (across.end, par)];
            chart.draw_series([DashedPathElement::new(
                ends,
                18,
                14,
                INK.mix(0.6).stroke_width(3),
            )])?;
        }
        for (series, colour) in self.series.iter().zip(COLOURS.iter().cycle()) {
            let within = |value: f64| value.clamp(up.start, up.end);
            let edge = |end: usize| {
                series
                    .points
                    .iter()
                    .map(move |&(x, (_, ends))| (x, within(ends[end])))
            };
            let line = || {
                series
                    .points
                    .iter()
                    .map(|&(x, (value, _))| (x, within(value)))
            };
            chart.draw_series([Polygon::new(
                Vec::from_iter(edge(1).chain(edge(0).rev())),
                colour.mix(0.2),
            )])?;
            chart.draw_series([PathElement::new(
                Vec::from_iter(line()),
                colour.stroke_width(7),
            )])?;
            if self.marks_points {
                let bar = |(low, high)| PathElement::new([low, high], colour.stroke_width(3));
                chart.draw_series(edge(0).zip(edge(1)).map(bar))?;
                chart.draw_series(line().map(|at| Circle::new(at, 11, colour.filled())))?;
            }
        }
        Ok(())
    }
}

/// From 0, unless a value is below it, to a round number, so that like charts get like axes.
fn span(estimates: impl Iterator<Item = Estimate> + Clone) -> Range<f64> {
    let finite = estimates
        .filter(|(value, ends)| value.is_finite() && ends.iter().all(|end| end.is_finite()));
    let highest = finite
        .clone()
        .map(|(_, [_, high])| high)
        .fold(1.0, f64::max);
    let lowest = finite
        .filter(|it| it.0 < 0.0)
        .map(|(_, [low, _])| low)
        .fold(0.0, f64::min);
    let unit = 10f64.powf(((highest - lowest) / 2.0).log10().floor());
    (lowest / unit).floor() * unit..(highest / unit).ceil() * unit
}

/// Against the percentage of a game that has been played.
pub(crate) fn band_chart(bands: &[Band], measure: &str) -> Markup {
    let series = |band: &Band| {
        let step = 100.0 / band.points.len().saturating_sub(1).max(1) as f64;
        let points = (0..)
            .map(|nth| step * f64::from(nth))
            .zip(band.points.iter().copied());
        Series {
            name: band.name.clone(),
            points: points.collect(),
        }
    };
    let chart = LineChart {
        heading: &[],
        series: &bands.iter().map(series).collect::<Vec<_>>(),
        across: ("percent of the game", 0.0..100.0),
        up: (
            measure,
            span(bands.iter().flat_map(|band| band.points.iter().copied())),
        ),
        par: None,
        marks_points: false,
    };
    chart.svg()
}

/// A row for each named estimate, with a dot and a bar, and a broken line at `par`. With no range, all are fitted in.
pub(crate) fn interval_chart(
    rows: &[(&str, Estimate)],
    measure: &str,
    range: Option<Range<f64>>,
    par: f64,
) -> Markup {
    let range = range.unwrap_or_else(|| {
        let ends = rows
            .iter()
            .flat_map(|(_, (_, ends))| ends)
            .filter(|end| end.is_finite());
        let reach = 1.1 * ends.map(|end| (end - par).abs()).fold(1.0, f64::max);
        par - reach..par + reach
    });
    let longest = rows
        .iter()
        .map(|row| row.0.chars().count())
        .max()
        .unwrap_or(0);
    let (names, count) = (
        (longest as u32 * 27 + 40).min(WIDTH * 2 / 5),
        rows.len() as u32,
    );
    picture(measure, (LINE + 10) * count + AXIS + 30, |area| {
        let mut chart = ChartBuilder::on(area)
            .margin(20)
            .margin_left(names + 20)
            .margin_right(70)
            .x_label_area_size(AXIS - 30)
            .build_cartesian_2d(range.clone(), 0.0..f64::from(count))?;
        chart
            .configure_mesh()
            .disable_y_mesh()
            .max_light_lines(0)
            .bold_line_style(GRID.stroke_width(3))
            .axis_style(INK.stroke_width(3))
            .set_all_tick_mark_size(12)
            .x_labels(6)
            .x_label_formatter(&tick)
            .label_style(font(TEXT))
            .axis_desc_style(font(fitting(measure, WIDTH - names, TEXT)))
            .x_desc(measure)
            .draw()?;
        let ends = [(par, 0.0), (par, count.into())];
        chart.draw_series([DashedPathElement::new(
            ends,
            18,
            14,
            INK.mix(0.6).stroke_width(3),
        )])?;
        for (row, &(name, (value, ends))) in (0..count).rev().zip(rows) {
            let at = |value: f64| (value.clamp(range.start, range.end), f64::from(row) + 0.5);
            chart.draw_series([PathElement::new(ends.map(at), COLOURS[0].stroke_width(8))])?;
            chart.draw_series([Circle::new(at(value), 15, COLOURS[0].filled())])?;
            let (x, y) = chart.backend_coord(&at(range.start));
            let style =
                font(fitting(name, names - 30, TEXT)).pos(Pos::new(HPos::Right, VPos::Center));
            area.draw_text(&printable(name), &style, (x - 30, y))?;
        }
        Ok(())
    })
}
