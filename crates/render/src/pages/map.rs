//! The self-contained page that shows a library.

use std::fmt::Write;

use gdc_analysis::distance::Matrix;
use gdc_analysis::distance::map::Family;
use serde::Serialize;
use serde_json::json;

use super::family::family_tree;
use crate::report::{document, escaped, script_data};

/// A way to colour the games: the group that each is in, or an empty text for none.
#[derive(Clone, Debug, Serialize)]
pub struct Colouring {
    pub name: String,
    pub groups: Vec<String>,
}

pub struct MapPage<'a> {
    pub metric: &'a str,
    pub names: &'a [String],
    pub matrix: &'a Matrix,
    pub points: &'a [[f64; 2]],
    /// The share of the variance that the map shows.
    pub faithfulness: f64,
    pub clusters: &'a [Vec<usize>],
    pub upgma: &'a Family,
    pub joined: &'a Family,
    /// The first is shown at first.
    pub colourings: &'a [Colouring],
    /// Each game that is left out, and why.
    pub skipped: &'a [(String, String)],
}

impl MapPage<'_> {
    pub fn html(&self) -> String {
        let options: String = self
            .colourings
            .iter()
            .map(|colouring| format!("<option>{}</option>", escaped(&colouring.name)))
            .collect();
        let body = format!(
            r#"<header><h1>A map of {count} games</h1>
<label>Search <input id="search" type="search" placeholder="part of a name"></label>
<label>Colour by <select id="colouring">{options}</select></label></header>
<main><p>Distances are by the metric <code>{metric}</code>, from 0 for the same game to 1. Click a game anywhere for its nearest neighbours.</p>
<h2>Map</h2><p>Classical scaling. The two axes hold {percent:.0}% of the variance, so games that touch here may still differ. Double-click to zoom in, with Shift to zoom out, and drag to move. <button id="reset">Show all</button></p>
<svg id="map" role="img" aria-label="Map of the games"></svg>
<h2>Heat map</h2><p>Dark is near. Rows and columns are in the order of the UPGMA tree, and the edges show the colouring.</p>
<canvas id="heat" role="img" aria-label="Heat map of the distances"></canvas>
<h2>Clusters</h2><p>By Ward's method, each named after its most typical game.</p>{clusters}
<h2>Family tree by UPGMA</h2><div class="tree">{upgma}</div>
<h2>Family tree by neighbour joining</h2><div class="tree">{joined}</div>{skipped}</main>
<aside><div id="found"></div><div id="chosen"></div><div id="legend"></div></aside><div id="tip" hidden></div>
<script id="data" type="application/json">{data}</script>
<script type="module">{script}</script>"#,
            count = self.names.len(),
            metric = escaped(self.metric),
            percent = 100.0 * self.faithfulness,
            clusters = self.cluster_list(),
            upgma = family_tree(self.upgma, self.names),
            joined = family_tree(self.joined, self.names),
            skipped = self.skipped_list(),
            data = self.data(),
            script = include_str!("map.js"),
        );
        document("Map of games", include_str!("map.css"), &body)
    }

    fn data(&self) -> String {
        let thousandths = |row: &[f32]| {
            let numbers: Vec<String> = row
                .iter()
                .map(|distance| format!("{:.0}", distance * 1000.0))
                .collect();
            format!("[{}]", numbers.join(","))
        };
        let rows: Vec<String> = self
            .matrix
            .upper_rows()
            .map(|(_, row)| thousandths(row))
            .collect();
        let games = json!({"names": self.names, "points": self.points, "order": self.upgma.order(), "colourings": self.colourings});
        format!(
            r#"{{"games":{},"distances":[{}]}}"#,
            script_data(games),
            rows.join(",")
        )
    }

    fn cluster_list(&self) -> String {
        let mut html = String::new();
        for cluster in self.clusters {
            let link = |&game: &usize| {
                format!("<a data-game=\"{game}\">{}</a>", escaped(&self.names[game]))
            };
            let (leader, links) = (
                escaped(&self.names[cluster[0]]),
                cluster.iter().map(link).collect::<Vec<_>>(),
            );
            _ = write!(
                html,
                "<details><summary>{leader} ({})</summary>{}</details>",
                links.len(),
                links.join(", ")
            );
        }
        html
    }

    fn skipped_list(&self) -> String {
        let item = |(path, reason): &(String, String)| {
            format!("<li>{}: {}</li>", escaped(path), escaped(reason))
        };
        let items: String = self.skipped.iter().map(item).collect();
        if items.is_empty() {
            items
        } else {
            format!("<h2>Left out</h2><ul>{items}</ul>")
        }
    }
}
