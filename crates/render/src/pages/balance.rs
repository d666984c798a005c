//! The self-contained page of a tournament or a study of balance.

use gdc_analysis::Table;
use gdc_analysis::balance::{Assessment, Counted, Matchup, Standings, Verdict};
use gdc_engine::Game;
use gdc_source::printable;
use maud::{Markup, html};
use percent_encoding::{AsciiSet, CONTROLS};

use crate::picture::{Artist, Design, Scene};
use crate::report::{band_chart, document, interval_chart, table_html};

/// What cannot stand for itself in an address, or would be longer as an entity.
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
    fn html(&self, has_heading: bool) -> Markup {
        let has_course =
            |matchup: &Matchup| matchup.games > 0 && matchup.counted != Counted::Nothing;
        html! {
            @if has_heading { h2 { (printable(self.title)) } }
            @if let Some(assessment) = self.assessment {
                p.verdict { (printable(&assessment.sentence())) }
            }
            (standings(self.matchups))
            @if let Some(address) = starting_board(self.game) {
                figure.board {
                    figcaption { "The starting position" }
                    img alt="The starting position" src=(address);
                }
            }
            @for (title, table) in self.assessment.into_iter().flat_map(Assessment::tables) {
                h3 { (title) }
                (table_html(&table))
            }
            h3 { "Results" }
            p { "A matchup names its agents by seat, from P1." }
            (table_html(&Matchup::table(self.matchups)))
            @if self.matchups.iter().any(has_course) {
                h3 { "Through the game" }
                p { "Means, with 95% confidence bands." }
                .plots {
                    @for matchup in self.matchups {
                        figure {
                            figcaption { (printable(&matchup.agents.join(" v "))) }
                            (band_chart(&matchup.bands(), matchup.counted.name()))
                        }
                    }
                }
            }
        }
    }
}

fn standings(matchups: &[Matchup]) -> Markup {
    let standings = Standings::of(matchups);
    html! {
        @if let Some(table) = standings.table() {
            h3 { "Standings" }
            (table_html(&table))
            figure.intervals {
                (interval_chart(&Vec::from_iter(standings.ratings()), "rating, with 95% interval", None, 0.0))
            }
            p.note {
                "An agent's games against itself do not count. Ratings are on the Elo scale, with a mean of 0: "
                "a lead of 400 is odds of ten to one."
            }
        }
        @if let Some(table) = standings.head_to_head() {
            h3 { "Head to head" }
            p { "The score of each row's agent against each column's, over all seats." }
            (table_html(&table))
        }
    }
}

/// As the address of an image, so that the styles and names in one picture do not reach the others.
fn starting_board(game: &Game) -> Option<String> {
    let start = game.start(0).ok()?;
    let artist = Artist::new(&start, &Design::default()).ok()?;
    let svg = artist.svg(game.name(), &Scene::of(start.state_view(), &[]));
    let data = percent_encoding::utf8_percent_encode(&svg, RESERVED);
    Some(format!("data:image/svg+xml,{data}"))
}

/// The sections whose fairness was judged, with their balance.
fn judged<'a>(
    sections: &'a [Section],
) -> impl Iterator<Item = (&'a str, &'a Assessment, f64)> + Clone {
    sections.iter().filter_map(|section| {
        let assessment = section.assessment.filter(|it| !it.is_solo())?;
        Some((section.title, assessment, assessment.balance()?))
    })
}

/// The answer to a sweep. An item that was shown to be fair beats one that only happened to come out even.
fn fairest(sections: &[Section]) -> Markup {
    let is_fair = |assessment: &Assessment| assessment.verdict() == Verdict::Fair;
    let has_fair = judged(sections).any(|(_, assessment, _)| is_fair(assessment));
    let candidates = judged(sections).filter(|(_, assessment, _)| is_fair(assessment) == has_fair);
    let best = candidates.clone().map(|it| it.2).fold(f64::MIN, f64::max);
    let tied: Vec<_> = candidates.filter(|it| it.2 == best).collect();
    let names = printable(&Vec::from_iter(tied.iter().map(|it| it.0)).join(", "));
    html! {
        p.verdict #fairest {
            @match (tied.len(), has_fair) {
                (0, _) => { "No item could be judged for fairness." }
                (1, true) => { "The fairest item is " strong { (names) } "." }
                (_, true) => { "The fairest items are " strong { (names) } "." }
                (count, false) if count > 1 && count == sections.len() => {
                    "No item was shown to be fair, and none is nearer than another."
                }
                (_, false) => { "No item was shown to be fair. Nearest to it: " strong { (names) } "." }
            }
        }
        @if let [(_, assessment, _)] = tied[..] { p { (printable(&assessment.sentence())) } }
    }
}

/// The first player's score in each section, if they can be held to the same even share.
fn scores(sections: &[Section]) -> Option<Markup> {
    let players = sections.first()?.game.players();
    let row = |(title, assessment, _): (_, &Assessment, _)| {
        Some((
            title,
            (
                100.0 * assessment.first_share()?,
                assessment.interval(0).map(|end| 100.0 * end),
            ),
        ))
    };
    let rows: Vec<_> = judged(sections).filter_map(row).collect();
    let is_comparable = rows.len() > 1 && sections.iter().all(|it| it.game.players() == players);
    is_comparable.then(|| {
        html! {
            figure.intervals {
                (interval_chart(&rows, "P1's score (%)", Some(0.0..100.0), 100.0 / players as f64))
            }
            p.note { "Each bar is the interval in the table. The broken line is an even share." }
        }
    })
}

fn page(
    title: &str,
    answer: Option<Markup>,
    summary: Option<&Table>,
    sections: &[Section],
) -> String {
    let is_named_above = |section: &Section| sections.len() == 1 && title.ends_with(section.title);
    let body = html! {
        h1 { (printable(title)) }
        @if let Some(answer) = answer { (answer) }
        @if let Some(scores) = scores(sections) { (scores) }
        @if let Some(summary) = summary { (table_html(summary)) }
        @for section in sections { (section.html(!is_named_above(section))) }
    };
    document(title, "", &body.0)
}

pub fn balance_page(title: &str, summary: Option<&Table>, sections: &[Section]) -> String {
    page(title, None, summary, sections)
}

/// The page of one game under each item of an option, which begins by naming the game and its fairest item.
pub fn sweep_page(game: &str, summary: Option<&Table>, sections: &[Section]) -> String {
    page(
        &format!("Which {game} is fairest?"),
        Some(fairest(sections)),
        summary,
        sections,
    )
}
