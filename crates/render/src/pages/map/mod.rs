//! The self-contained page that shows a library.

mod data;
mod legend;
mod timeline;

use gdc_analysis::distance::map::{Contrasts, Family, Field, Mantel, Plane};
use gdc_analysis::distance::{Matrix, Traits};
use gdc_source::printable;
use maud::{Markup, PreEscaped, html};

pub(super) use self::legend::colours;
pub(super) use self::timeline::Timeline;
use super::family::{STROKES, method_name};
use crate::report::document;

/// Each after those that it imports.
const MODULES: [&str; 9] = [
    include_str!("dom.js"),
    include_str!("data.js"),
    include_str!("state.js"),
    include_str!("plot.js"),
    include_str!("panel.js"),
    include_str!("search.js"),
    include_str!("tree.js"),
    include_str!("timeline.js"),
    include_str!("heat.js"),
];

/// Where there are several of a thing, the first is shown at first.
pub struct MapPage<'a> {
    pub metric: &'a str,
    pub names: &'a [String],
    pub matrix: &'a Matrix,
    pub traits: &'a [Traits],
    pub contrasts: &'a Contrasts,
    /// Each with the name of its method.
    pub planes: [(&'a str, &'a Plane); 2],
    pub clusters: &'a [Vec<usize>],
    pub trees: [&'a Family; 2],
    /// How many replicates the trees' support rests on, or 0 if they have none.
    pub replicates: u32,
    /// What the games can be coloured and filtered by.
    pub fields: &'a [Field],
    /// What the timeline shows.
    pub dates: Option<&'a Field>,
    pub tests: &'a [Mantel],
    /// Each game that is left out, and why.
    pub skipped: &'a [(String, String)],
}

/// The modules as one, since a page that stands alone has nowhere to import from.
fn script() -> String {
    let lines = MODULES
        .iter()
        .flat_map(|module| module.split_inclusive('\n'));
    lines.filter(|line| !line.starts_with("import ")).collect()
}

fn menu<'a>(id: &str, label: &str, items: impl IntoIterator<Item = &'a str>) -> Markup {
    html! { label { (label) " " select id=(id) { @for item in items { option { (printable(item)) } } } } }
}

impl MapPage<'_> {
    pub fn html(&self) -> String {
        let body = html! {
            header {
                h1 { "A map of " (self.names.len()) " games" }
                div #finder {
                    input #search type="search" placeholder="Search for a game" aria-label="Search for a game"
                        role="combobox" aria-controls="found" aria-expanded="false" autocomplete="off";
                    div #found role="listbox" aria-label="Games found" hidden {}
                }
                (menu("colouring", "Colour by", self.fields.iter().map(|field| field.name.as_str())))
            }
            (self.overview())
            aside { div #chosen aria-live="polite" {} div #legend {} }
            main {
                (self.family_tree())
                @if self.dates.is_some() {
                    h2 { "Timeline" }
                    p #when .hint {}
                    canvas #timeline role="img" aria-label="Timeline of the games" {}
                }
                (self.mantel_tests())
                h2 { "Clusters" }
                p.hint { "By Ward's method, each named after its most typical game." }
                div #clusters {}
                h2 { "Heat map" }
                p.hint {
                    "Dark is near. Rows and columns are in the order of the tree by "
                    (method_name(self.trees[0].method())) ", and the edges show the colouring."
                }
                canvas #heat role="img" aria-label="Heat map of the distances" {}
                @if !self.skipped.is_empty() {
                    h2 { "Left out" }
                    ul { @for (path, reason) in self.skipped { li { (printable(path)) ": " (printable(reason)) } } }
                }
            }
            div #tip hidden {}
            script #data type="application/json" { (PreEscaped(self.data())) }
            script type="module" { (PreEscaped(script())) }
        };
        document(
            "Map of games",
            include_str!("page.css"),
            &body.into_string(),
        )
    }

    fn overview(&self) -> Markup {
        html! {
            section #overview {
                div #frame {
                    canvas #map tabindex="0" role="application" aria-label="Map of the games" aria-describedby="keys" {}
                    div #labels aria-hidden="true" {}
                    div #ring hidden {}
                    div #zoom {
                        button #nearer aria-label="Zoom in" { "+" }
                        button #further aria-label="Zoom out" { "−" }
                        button #reset { "Show all" }
                    }
                }
                p.hint {
                    (menu("axes", "Axes by", self.planes.map(|plane| plane.0)))
                    " They hold " span #share {} "% of the variance, so games that touch here may still differ. "
                    "Distances are by the metric " code { (printable(self.metric)) } ", from 0 for the same game to 1. "
                    span #keys {
                        "Drag or use the arrow keys to move. Zoom with + and −, by pinching, or with the wheel once you "
                        "have clicked the map. Enter chooses the game in the middle, and / goes to the search."
                    }
                }
            }
        }
    }

    fn family_tree(&self) -> Markup {
        html! {
            h2 { "Family tree" }
            p.hint {
                (menu("method", "Built by", self.trees.map(|tree| method_name(tree.method()))))
                @if self.replicates > 0 {
                    " A branch's support is the percentage of " (self.replicates)
                    " trees, from resampled features and trials, that have it,"
                    " lowered where games may have come to be alike by themselves:"
                    @for (_, caption, colour, width, dashes) in STROKES {
                        " " span.key {
                            svg width="26" height="8" {
                                path d="M0 4h22" stroke=(colour) stroke-width=(width) stroke-dasharray=(dashes) {}
                            }
                            (caption)
                        }
                    }
                } @else {
                    " Its branches have not been tested; " code { "gdc map --replicates 100" } " does that."
                }
            }
            div #tree tabindex="0" role="application" aria-label="Family tree" aria-describedby="branch" {
                div #rows { svg #branches {} }
            }
            div #branch aria-live="polite" {}
        }
    }

    fn mantel_tests(&self) -> Markup {
        html! {
            @if !self.tests.is_empty() {
                h2 { "Does distance follow a field?" }
                p.hint {
                    "Mantel's test. r is the correlation of the games' distances with their gaps in the field, and p the "
                    "chance of an r so high if the field had nothing to do with the rules."
                }
                div.wide { table #mantel {
                    tr { th { "field" } th.figure { "games" } th.figure { "r" } th.figure { "p" } }
                    @for test in self.tests {
                        tr {
                            td { (printable(&test.field)) }
                            td.figure { (test.games) }
                            td.figure { (format!("{:.2}", test.r)) }
                            td.figure { (format!("{:.3}", test.p)) }
                        }
                    }
                } }
            }
        }
    }
}
