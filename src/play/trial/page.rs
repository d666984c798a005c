//! The markup and the data of a trial's page.

use gdc_engine::schema::Place;
use gdc_render::Sheet;
use gdc_render::report::{page, script_data};
use gdc_source::printable;
use maud::{PreEscaped, html};
use serde::Serialize;

use super::Reel;
use super::fortunes::PLAYOUTS;

#[derive(Serialize)]
struct Frame<'a> {
    caption: String,
    /// From player 1.
    chances: &'a [f64],
    /// The whole picture, where it is not that of the frame before.
    #[serde(skip_serializing_if = "Option::is_none")]
    board: Option<String>,
    /// The markup of each place that differs from the frame before.
    changes: Vec<(Place, String)>,
    #[serde(skip_serializing_if = "str::is_empty")]
    facts: &'a str,
}

impl Reel {
    fn frames(&self) -> Vec<Frame<'_>> {
        let mut frames = Vec::new();
        for run in self.stills.chunk_by(|a, b| a.board == b.board) {
            let artist = &self.boards[run[0].board].0;
            let sheet = Sheet::new(artist, run.iter().map(|still| &still.scene));
            let mut shown = Vec::new();
            for (nth, still) in run.iter().enumerate() {
                let (ply, mut scene) = (frames.len(), still.scene.clone());
                let latest = self.chances.range(..=ply).next_back();
                let chances = latest.map_or(&[][..], |(_, chances)| chances);
                if self.is_lively {
                    let solidity = |chance: &f64| (chance * chances.len() as f64).min(1.0);
                    scene.solidity = chances.iter().map(solidity).collect();
                }
                let contents = sheet.contents(&scene);
                let changes = (contents.iter().enumerate())
                    .filter(|&(index, now)| shown.get(index) != Some(now));
                let number = still.ply.map_or(String::new(), |ply| format!("{ply}. "));
                let begins = still.begins.map(|game| format!("Game {game} begins. "));
                let has_picture = nth == 0 && !contents.is_empty();
                frames.push(Frame {
                    caption: format!(
                        "{number}{}. {}{}",
                        still.played,
                        begins.unwrap_or_default(),
                        still.standing
                    ),
                    chances,
                    board: has_picture.then(|| sheet.svg(self.game.name(), &scene)),
                    changes: changes.map(|(_, now)| now.clone()).collect(),
                    facts: &still.facts,
                });
                shown = contents;
            }
        }
        frames
    }

    /// Fails, in words for the user, if there is nothing that can be drawn.
    pub(crate) fn page(&self) -> Result<String, String> {
        if let Some(why) = &self.failure {
            return Err(why.clone());
        } else if self.stills.is_empty() {
            let why = self.note.as_deref().unwrap_or("The file has no trial.");
            return Err(format!("there is no position to show. {why}"));
        }
        let title = printable(self.game.name());
        let body = html! {
            header {
                h1 { (title) }
                @if let Some(note) = &self.note { p #note { (printable(note)) } }
                p #caption role="status" {}
            }
            main { div #picture {} p #facts {} }
            div #controls {
                button #back { "Back" }
                button #run { "Play" }
                button #forward { "Forward" }
                input #ply type="range" min="0" max=(self.stills.len() - 1) value="0" aria-label="Move";
            }
            ol #moves aria-label="Moves" {
                @for still in &self.stills {
                    li {
                        @if let Some(game) = still.begins { h2 { "Game " (game) } }
                        button {
                            span { @if let Some(ply) = still.ply { (ply) } }
                            (printable(&still.played))
                        }
                    }
                }
            }
            footer {
                p #chances {}
                @if !self.chances.is_empty() {
                    p {
                        "Chances are each player's share of first places in " (PLAYOUTS) " random games."
                        @if self.is_lively {
                            " Pieces grow as they capture, and fade as their side's chances fall."
                        }
                    }
                }
            }
            script #frames type="application/json" {
                (PreEscaped(script_data(serde_json::json!(self.frames()))))
            }
            script type="module" { (PreEscaped(include_str!("page.js"))) }
        };
        Ok(page(&title, include_str!("page.css"), &body.into_string()))
    }
}
