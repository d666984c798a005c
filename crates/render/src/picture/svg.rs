//! SVG elements. Styling is by presentation attributes, which every viewer supports and no page's policy blocks.

use std::fmt::{self, Display, Write};

use gdc_engine::board::{Bounds, Point, point};

use super::Colour;
use crate::report::escaped;

pub(super) const BOLD: &str = r#"font-weight="bold""#;

/// Markup under construction. Each `paint` is a run of attributes, and never holds text from a game.
#[derive(Default)]
pub(super) struct Svg(pub(super) String);

/// A length, to a tenth of a pixel.
pub(super) struct Px(pub(super) f64);

impl Display for Px {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", (self.0 * 10.0).round() / 10.0 + 0.0)
    }
}

pub(super) fn fill(colour: Colour) -> String {
    format!(r#"fill="{colour}""#)
}

pub(super) fn outlined(colour: Colour, outline: Colour, width: f64) -> String {
    format!(
        r#"fill="{colour}" stroke="{outline}" stroke-width="{}""#,
        Px(width)
    )
}

pub(super) fn stroke(colour: Colour, width: f64) -> String {
    format!(
        r#"fill="none" stroke="{colour}" stroke-width="{}""#,
        Px(width)
    )
}

fn listed(points: &[Point]) -> String {
    points
        .iter()
        .map(|p| format!("{},{}", Px(p.x), Px(p.y)))
        .collect::<Vec<_>>()
        .join(" ")
}

impl Svg {
    /// A whole file that shows this much of the page. It also defines the figures that `spare` uses.
    pub(super) fn document(page: Bounds, title: &str, body: &Self, spare: &str) -> String {
        let [x, y, width, height] = [page.low.x, page.low.y, page.size().x, page.size().y].map(Px);
        let mut svg = Self::default();
        svg.raw(format_args!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"{x} {y} {width} {height}\" width=\"{width}\" \
             height=\"{height}\" font-family=\"Helvetica, Arial, sans-serif\" text-anchor=\"middle\" \
             stroke-linejoin=\"round\" stroke-linecap=\"round\">"
        ));
        svg.title(title);
        svg.raw(super::art::definitions([&*body.0, spare]));
        svg.0 + &body.0 + "</svg>\n"
    }

    pub(super) fn raw(&mut self, markup: impl Display) {
        write!(self.0, "{markup}").ok();
    }

    pub(super) fn group(&mut self, paint: impl Display, body: impl FnOnce(&mut Self)) {
        self.raw(format_args!("<g {paint}>"));
        body(self);
        self.raw("</g>");
    }

    pub(super) fn title(&mut self, text: &str) {
        self.raw(format_args!("<title>{}</title>", escaped(text)));
    }

    pub(super) fn circle(&mut self, at: Point, radius: f64, paint: impl Display) {
        self.raw(format_args!(
            r#"<circle cx="{}" cy="{}" r="{}" {paint}/>"#,
            Px(at.x),
            Px(at.y),
            Px(radius)
        ));
    }

    pub(super) fn polygon(&mut self, corners: &[Point], paint: impl Display) {
        self.raw(format_args!(
            r#"<polygon points="{}" {paint}/>"#,
            listed(corners)
        ));
    }

    pub(super) fn line(&mut self, points: &[Point], paint: impl Display) {
        self.raw(format_args!(
            r#"<polyline points="{}" {paint}/>"#,
            listed(points)
        ));
    }

    /// Many lines as one element, so that they do not darken where they meet.
    pub(super) fn lines(
        &mut self,
        lines: impl IntoIterator<Item = Vec<Point>>,
        paint: impl Display,
    ) {
        let data: String = lines
            .into_iter()
            .map(|line| format!("M{}", listed(&line)))
            .collect();
        if !data.is_empty() {
            self.raw(format_args!(r#"<path d="{data}" {paint}/>"#));
        }
    }

    pub(super) fn cubic(&mut self, [from, rest @ ..]: [Point; 4], paint: impl Display) {
        self.raw(format_args!(
            r#"<path d="M{}C{}" {paint}/>"#,
            listed(&[from]),
            listed(&rest)
        ));
    }

    /// A parabola from the first point to the last, drawn towards the middle one.
    pub(super) fn curve(&mut self, [from, towards, to]: [Point; 3], paint: impl Display) {
        self.raw(format_args!(
            r#"<path d="M{}Q{}" {paint}/>"#,
            listed(&[from]),
            listed(&[towards, to])
        ));
    }

    pub(super) fn rectangle(&mut self, bounds: Bounds, rounding: f64, paint: impl Display) {
        let [x, y, width, height, rounding] = [
            bounds.low.x,
            bounds.low.y,
            bounds.size().x,
            bounds.size().y,
            rounding,
        ]
        .map(Px);
        self.raw(format_args!(
            r#"<rect x="{x}" y="{y}" width="{width}" height="{height}" rx="{rounding}" {paint}/>"#
        ));
    }

    /// Text whose middle is at this point.
    pub(super) fn text(&mut self, at: Point, size: f64, paint: impl Display, text: &str) {
        let [x, y, size] = [at.x, at.y + 0.36 * size, size].map(Px);
        self.raw(format_args!(
            r#"<text x="{x}" y="{y}" font-size="{size}" {paint}>{}</text>"#,
            escaped(text)
        ));
    }

    /// Text that shrinks as needed to fit a width.
    pub(super) fn fitted(
        &mut self,
        at: Point,
        size: f64,
        width: f64,
        paint: impl Display,
        text: &str,
    ) {
        self.text(at, size.min(width / text_width(text, 1.0)), paint, text);
    }
}

/// A generous guess, since the viewer chooses the font.
pub(super) fn text_width(text: &str, size: f64) -> f64 {
    0.62 * size * text.chars().count() as f64
}

/// The rectangle that reaches this far to each side of a point.
pub(super) fn around(centre: Point, reach: Point) -> Bounds {
    Bounds {
        low: centre - reach,
        high: centre + reach,
    }
}

pub(super) fn widened(bounds: Bounds, by: f64) -> Bounds {
    Bounds {
        low: bounds.low - point(by, by),
        high: bounds.high + point(by, by),
    }
}
