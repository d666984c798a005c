//! The self-contained page of a tournament or a study of balance.

use gdc_analysis::Table;
use gdc_analysis::balance::{Assessment, Counted, Matchup, Standings};
use gdc_engine::Game;
use percent_encoding::{AsciiSet, CONTROLS};

use crate::picture::{Artist, Design, Scene};
use crate::report::{band_chart, document, escaped, table_html};

/// What cannot stand for itself in an address within an attribute.
const RESERVED: &AsciiSet = &CONTROLS
    .add(b'"')
    .add(b'#')
    .add(b'%')
    .add(b'&')
    .add(b'<')
    .add(b'>');

/// The results for one game or set-up.
pub struct Section<'a> {
    pub title: &'a str,
    pub game: &'a Game,
    pub assessment: Option<&'a Assessment>,
    pub matchups: &'a [Matchup],
}

impl Section<'_> {
    fn html(&self, has_heading: bool) -> String {
        let mut html = String::new();
        if has_heading {
            html += &format!("<h2>{}</h2>", escaped(self.title));
        }
        if let Some(assessment) = self.assessment {
            html += &format!(
                "<p class=\"verdict\">{}</p>",
                escaped(&assessment.sentence())
            );
        }
        html += &standings(self.matchups);
        if let Some(board) = starting_board(self.game) {
            html += &format!(
                "<figure class=\"board\"><figcaption>The starting position</figcaption>{board}</figure>"
            );
        }
        for (title, table) in self.assessment.into_iter().flat_map(Assessment::tables) {
            html += &format!("<h3>{title}</h3>{}", table_html(&table));
        }
        html += "<h3>Results</h3><p>A matchup names its agents by seat, from P1.</p>";
        html += &table_html(&Matchup::table(self.matchups));
        if self
            .matchups
            .iter()
            .all(|matchup| matchup.games == 0 || matchup.counted == Counted::Nothing)
        {
            return html;
        }
        html += "<h3>Through the game</h3><p>Means, with 95% confidence bands.</p><div class=\"plots\">";
        for matchup in self.matchups {
            let caption = escaped(&matchup.agents.join(" v "));
            let chart = band_chart(&matchup.bands(), matchup.counted.name());
            html += &format!("<figure><figcaption>{caption}</figcaption>{chart}</figure>");
        }
        html + "</div>"
    }
}

fn standings(matchups: &[Matchup]) -> String {
    let (standings, mut html) = (Standings::of(matchups), String::new());
    if let Some(table) = standings.table() {
        html += "<h3>Standings</h3><p>An agent's games against itself do not count. Ratings are on the Elo \
                 scale, with a mean of 0: a lead of 400 is odds of ten to one.</p>";
        html += &table_html(&table);
    }
    if let Some(table) = standings.head_to_head() {
        html += "<h3>Head to head</h3><p>The score of each row's agent against each column's, over all seats.</p>";
        html += &table_html(&table);
    }
    html
}

/// As an image, so that the styles and names in one picture do not reach the others.
fn starting_board(game: &Game) -> Option<String> {
    let start = game.start(0).ok()?;
    let svg = Artist::new(&start, &Design::default())
        .ok()?
        .svg(game.name(), &Scene::of(start.state_view(), &[]));
    let data = percent_encoding::utf8_percent_encode(&svg, RESERVED);
    Some(format!(
        "<img alt=\"The starting position\" src=\"data:image/svg+xml,{data}\">"
    ))
}

pub fn balance_page(title: &str, summary: Option<&Table>, sections: &[Section]) -> String {
    let heading = format!("<h1>{}</h1>", escaped(title));
    let is_named_above = |section: &Section| sections.len() == 1 && title.ends_with(section.title);
    let body: String = [heading]
        .into_iter()
        .chain(summary.map(table_html))
        .chain(sections.iter().map(|each| each.html(!is_named_above(each))))
        .collect();
    document(title, "", &body)
}
