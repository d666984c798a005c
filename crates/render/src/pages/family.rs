//! A family tree of games, as SVG.

use gdc_analysis::distance::map::{Family, Field, Method, Values};
use gdc_source::printable;
use maud::{Markup, html};

use super::map::{Timeline, colours};

const ROW: f64 = 18.0;
const MARGIN: f64 = 12.0;
const TOP: f64 = 84.0;
/// The widths of the tree, of the timeline, and of a letter.
const REACH: f64 = 420.0;
const YEARS: f64 = 340.0;
const LETTER: f64 = 7.0;

/// The least support of each kind of branch, with its caption, colour, width and dashes.
pub(super) const STROKES: [(u8, &str, &str, f64, &str); 3] = [
    (90, "90 or more", "#223", 2.2, "none"),
    (70, "70 to 89", "#556", 1.1, "none"),
    (0, "under 70: weak", "#99a", 1.1, "3 3"),
];

/// How far each node is from the root.
pub(super) fn depths(family: &Family) -> Vec<f64> {
    let mut depths = vec![0.0; family.nodes()];
    for (fork, children) in family.forks().iter().enumerate().rev() {
        for &(child, branch) in children {
            depths[child] = depths[family.leaves() + fork] + branch;
        }
    }
    depths
}

pub(super) fn method_name(method: Method) -> &'static str {
    match method {
        Method::Nj => "neighbour joining",
        Method::Upgma => "UPGMA",
    }
}

/// Wide enough for a text, whose letters are twice as wide in the scripts of East Asia.
fn width_of(text: &str) -> f64 {
    let width = |letter| if letter >= '\u{2e80}' { 2.0 } else { 1.0 };
    LETTER * text.chars().map(width).sum::<f64>()
}

fn widest<'a>(texts: impl IntoIterator<Item = &'a String>) -> f64 {
    texts
        .into_iter()
        .map(|text| width_of(text))
        .fold(0.0, f64::max)
}

fn stroke(kind: usize, path: &str) -> Markup {
    let (_, _, colour, width, dashes) = STROKES[kind];
    html! { path d=(path) fill="none" stroke=(colour) stroke-width=(width) stroke-dasharray=(dashes) {} }
}

/// The tree with its root on the left and a line for each game.
pub struct FamilyPicture<'a> {
    pub family: &'a Family,
    pub names: &'a [String],
    pub metric: &'a str,
    /// What the games are coloured by.
    pub colouring: Option<&'a Field>,
    /// What a timeline beside the names shows.
    pub dates: Option<&'a Field>,
}

impl FamilyPicture<'_> {
    pub fn svg(&self) -> String {
        let family = self.family;
        let mut y = vec![0.0; family.nodes()];
        for (leaf, row) in family.order().into_iter().zip(0u32..) {
            y[leaf] = TOP + ROW * f64::from(row);
        }
        for (&[(first, _), (second, _)], node) in family.forks().iter().zip(family.leaves()..) {
            y[node] = (y[first] + y[second]) / 2.0;
        }
        let (bottom, names_at) = (TOP + ROW * family.leaves() as f64, MARGIN + REACH + 42.0);
        let values_at = names_at + widest(self.names) + MARGIN;
        let values = self
            .colouring
            .map(|field| &field.texts[..])
            .unwrap_or_default();
        let years_at = values_at + widest(values) + 3.0 * MARGIN;
        let timeline = self.dates.and_then(Timeline::of);
        let title = format!(
            "Family tree by {}, under the metric {}",
            method_name(family.method()),
            self.metric
        );
        let width = (years_at + timeline.as_ref().map_or(0.0, |_| YEARS + 3.0 * MARGIN))
            .max(width_of(&title) * 1.15 + 2.0 * MARGIN)
            .max(600.0);
        let (legend, height) = self.legend(bottom + MARGIN, width);
        let groups = self.colouring.map(Field::groups);
        let palette = groups.as_ref().map(colours).unwrap_or_default();
        let colour = |game: usize| match &groups {
            Some(groups) => groups.members[game].map_or("#fff", |group| palette[group]),
            None => "#667",
        };
        let picture = html! {
            svg xmlns="http://www.w3.org/2000/svg" width=(width.ceil()) height=(height) viewBox={"0 0 " (width.ceil()) " " (height)}
                font-family="sans-serif" font-size="12" fill="#223" {
                rect width="100%" height="100%" fill="#fff" {}
                text x=(MARGIN) y="20" font-weight="bold" { (printable(&title)) }
                (self.branches(&y))
                @for game in family.order() {
                    circle cx=(names_at - 10.0) cy=(y[game]) r="4.5" fill=(colour(game)) stroke="#667" stroke-width="0.6" {}
                    text x=(names_at) y=(y[game] + 4.0) { (printable(&self.names[game])) }
                    @if let Some(value) = values.get(game).filter(|value| !value.is_empty()) {
                        text x=(values_at) y=(y[game] + 4.0) fill="#667" { (printable(value)) }
                    }
                }
                @if let Some(timeline) = timeline {
                    @let x = |place: f64| (years_at + YEARS * place).round();
                    text x=(years_at) y=(TOP - 38.0) { (printable(&timeline.caption)) }
                    @for (place, label) in &timeline.ticks {
                        path d={"M" (x(*place)) " " (TOP - 14.0) "V" (bottom - ROW / 2.0)} stroke="#dde" {}
                        text x=(x(*place)) y=(TOP - 19.0) text-anchor="middle" font-size="10" { (label) }
                    }
                    @for (game, span) in timeline.spans.iter().enumerate() {
                        @if let Some([first, last]) = span {
                            path d={"M" (years_at) " " (y[game]) "h" (YEARS)} stroke="#eef" {}
                            rect x=(x(*first) - 4.0) y=(y[game] - 4.0) width=(x(*last) - x(*first) + 8.0) height="8" rx="4"
                                fill=(colour(game)) stroke="#667" stroke-width="0.6" {}
                        }
                    }
                }
                (legend)
            }
        };
        picture.into_string() + "\n"
    }

    /// The branches with their support, the scale, and the key to the strokes.
    fn branches(&self, y: &[f64]) -> Markup {
        let (family, depths) = (self.family, depths(self.family));
        let deepest = depths.iter().copied().fold(0.002, f64::max);
        let (scale, bar) = (REACH / deepest, 10f64.powf((deepest / 2.0).log10().floor()));
        let x = |node: usize| (10.0 * (MARGIN + depths[node] * scale)).round() / 10.0;
        let mut paths = STROKES.map(|_| String::new());
        for (children, node) in family.forks().iter().zip(family.leaves()..) {
            for &(child, _) in children {
                let kind = |support| STROKES.iter().position(|stroke| support >= stroke.0);
                let path = &mut paths[family.support(child).and_then(kind).unwrap_or(1)];
                *path += &format!("M{} {:.1}V{:.1}H{}", x(node), y[node], y[child], x(child));
            }
        }
        let leader = |leaf| format!("M{} {}H{}", x(leaf), y[leaf], MARGIN + REACH + 26.0);
        html! {
            path d=((0..family.leaves()).map(leader).collect::<String>()) stroke="#e4e4ee" {}
            @for (kind, path) in paths.iter().enumerate() { (stroke(kind, path)) }
            (stroke(1, &format!("M{MARGIN} 62h{:.1}", bar * scale)))
            text x=(MARGIN + 6.0 + (bar * scale).round()) y="66" { "distance " (bar as f32) }
            @if family.support(family.leaves()).is_some() {
                text x=(MARGIN) y="43" { "Support:" }
                @for (kind, left) in [74, 184, 280].into_iter().enumerate() {
                    (stroke(kind, &format!("M{left} 39h24")))
                    text x=(left + 29) y="43" { (STROKES[kind].1) }
                }
            }
            g font-size="9" fill="#556" {
                @for node in family.leaves()..family.nodes() {
                    @if let Some(support) = family.support(node) {
                        text x=(x(node) + 3.0) y=((y[node] + 3.0).round()) { (support) }
                    }
                }
            }
        }
    }

    /// The key to ranges of numbers or dates, and where it ends. A category needs none, being written beside each game.
    fn legend(&self, top: f64, width: f64) -> (Markup, f64) {
        let Some(field) = self
            .colouring
            .filter(|field| field.values != Values::Categories)
        else {
            return (html! {}, top);
        };
        let groups = field.groups();
        let (mut x, mut y, mut keys) = (MARGIN + width_of(&field.name) + MARGIN, top, Vec::new());
        for (label, colour) in groups.labels.iter().zip(colours(&groups)) {
            if x + width_of(label) + 2.0 * MARGIN > width {
                (x, y) = (MARGIN, y + ROW);
            }
            keys.push((x, y, label, colour));
            x += width_of(label) + 2.0 * MARGIN;
        }
        let legend = html! {
            text x=(MARGIN) y=(top + 4.0) { (printable(&field.name)) ":" }
            @for (x, y, label, colour) in keys {
                circle cx=(x + 4.0) cy=(y) r="4.5" fill=(colour) {}
                text x=(x + 13.0) y=(y + 4.0) { (label) }
            }
        };
        (legend, y + ROW)
    }
}
