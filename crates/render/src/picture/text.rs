//! Drawing a position with characters, for a terminal.

use std::collections::{BTreeMap, BTreeSet};

use gdc_engine::board::Site;
use gdc_engine::schema::Features;
use gdc_source::printable;

use super::looks::{is_figure, kind_name};
use super::margins::home_caption;
use super::plan::{Form, Spot};
use super::{Artist, Scene, Sheet, Style};

/// A stack that takes more characters than this is written out under the board.
const WIDEST_STACK: usize = 7;

/// Characters by row and column. Nothing is written over.
#[derive(Default)]
struct Canvas(BTreeMap<(i64, i64), char>);

impl Canvas {
    /// Writes text with its middle at this column, or as little to the right as there is room for.
    fn write(&mut self, row: i64, column: i64, text: &str) {
        let width = text.chars().count() as i64;
        let is_free = |start: &i64| {
            self.0
                .range((row, *start)..(row, start + width))
                .next()
                .is_none()
        };
        let start = (column - width / 2..).find(is_free).unwrap_or(column);
        self.0
            .extend((start..).map(|column| (row, column)).zip(text.chars()));
    }

    /// Joins two places that lie along a row, a column or a diagonal of one step.
    fn join(&mut self, [(row, column), (last_row, last_column)]: [(i64, i64); 2]) {
        let (down, across) = (last_row - row, last_column - column);
        let mut put = |at, stroke: char| {
            let mark = self.0.entry(at).or_insert(stroke);
            if matches!((*mark, stroke), ('/', '\\') | ('\\', '/')) {
                *mark = 'X';
            }
        };
        match (down.abs(), across) {
            (0, _) => (column.min(last_column)..column.max(last_column))
                .for_each(|column| put((row, column), '-')),
            (_, 0) => {
                (row.min(last_row)..row.max(last_row)).for_each(|row| put((row, column), '|'))
            }
            (2, _) if across.abs() < 9 => put(
                (row + down / 2, column + across / 2),
                if down * across > 0 { '\\' } else { '/' },
            ),
            _ => {}
        }
    }

    fn text(&self) -> String {
        let left = self.0.keys().map(|at| at.1).min().unwrap_or(0);
        let mut lines: Vec<Vec<char>> = Vec::new();
        let top = self.0.keys().next().map_or(0, |at| at.0);
        for (&(row, column), &mark) in &self.0 {
            lines.resize((row - top + 1) as usize, Vec::new());
            let line = &mut lines[(row - top) as usize];
            line.resize((column - left) as usize, ' ');
            line.push(mark);
        }
        lines
            .iter()
            .map(|line| line.iter().collect::<String>().trim_end().to_owned() + "\n")
            .collect()
    }
}

/// The distinct values along one axis, with those that nearly agree taken as one.
fn bands(values: impl Iterator<Item = f64>, tolerance: f64) -> Vec<f64> {
    let mut values: Vec<f64> = values.collect();
    values.sort_by(f64::total_cmp);
    values.dedup_by(|later, earlier| *later - *earlier < tolerance);
    values
}

/// Entries side by side, in lines of a terminal's width.
fn wrapped(entries: impl Iterator<Item = String>) -> String {
    let mut lines: Vec<String> = Vec::new();
    for entry in entries {
        match lines.last_mut() {
            Some(line) if line.chars().count() + entry.chars().count() < 78 => {
                *line += &format!("   {entry}")
            }
            _ => lines.push(entry),
        }
    }
    lines.into_iter().map(|line| line + "\n").collect()
}

impl Artist {
    pub fn text(&self, scene: &Scene) -> String {
        self.text_marking(scene, &[])
    }

    /// With a star after each of some places of the board.
    pub fn text_marking(&self, scene: &Scene, starred: &[gdc_engine::schema::Place]) -> String {
        let sheet = Sheet::with_board(self, [scene]);
        let played = self.setting.layout.default_layer();
        let (board, aside): (Vec<&Spot>, Vec<&Spot>) = sheet
            .spots
            .iter()
            .partition(|spot| played.on_board(spot.place.into()));
        let rulers = sheet.rulers().filter(|_| self.style != Style::Card);
        // A site that is moved from must show its name even when it is full.
        let things_move = !self.setting.board.tracks.is_empty()
            || self.looks.kinds.iter().any(|look| look.mobility > 1);
        let shorthand = self.shorthand(scene);
        let is_tall =
            |runs: &[String]| runs.len() > 1 && runs.join("/").chars().count() > WIDEST_STACK;
        let content = |spot: &Spot| {
            let name = &self.names[usize::from(spot.place)];
            let held = match shorthand.get(&spot.place) {
                Some(runs) if is_tall(runs) => format!("../{}", runs[runs.len() - 1]),
                runs => runs.map_or(String::new(), |runs| runs.join("/")),
            };
            match &self.deck {
                Some(deck) => {
                    let marks: Vec<String> = deck
                        .marks(Site::from(spot.place))
                        .map(|mark| printable(&mark.1))
                        .collect();
                    format!(
                        "{name} {} {}",
                        marks.join(" "),
                        if held.is_empty() { "." } else { &held }
                    )
                }
                None if !held.is_empty() && rulers.is_none() && things_move => {
                    format!("{}:{held}", name.to_lowercase())
                }
                None if !held.is_empty() => held,
                None if rulers.is_some() => {
                    if self.style == Style::Node { "+" } else { "." }.to_owned()
                }
                None => name.to_lowercase(),
            }
        };
        let star = |spot: &Spot| {
            if starred.contains(&spot.place) {
                "*"
            } else {
                ""
            }
        };
        let contents: Vec<String> = board
            .iter()
            .map(|spot| content(spot) + star(spot))
            .collect();
        let width = contents
            .iter()
            .map(|text| text.chars().count())
            .max()
            .unwrap_or(1);
        let rows = bands(board.iter().map(|spot| spot.centre.y), 14.0);
        let columns = bands(board.iter().map(|spot| spot.centre.x), 14.0);
        let band =
            |bands: &[f64], value: f64| bands.partition_point(|&start| start <= value + 3.0) as i64;
        let down = if self.style == Style::Node { 2 } else { 1 };
        // Where rows interleave, as on hexagons, half the step keeps sites apart.
        let cells: BTreeSet<(i64, i64)> = board
            .iter()
            .map(|spot| (band(&rows, spot.centre.y), band(&columns, spot.centre.x)))
            .collect();
        let is_dense = cells
            .iter()
            .any(|&(row, column)| cells.contains(&(row, column + 1)));
        let step = (width as i64 + if self.style == Style::Node { 4 } else { 3 }) / 2;
        let across = if is_dense { 2 * step } else { step };
        let at = |spot: &Spot| {
            (
                down * band(&rows, spot.centre.y),
                across * band(&columns, spot.centre.x),
            )
        };

        let mut canvas = Canvas::default();
        for (spot, text) in board.iter().zip(&contents) {
            let text = if self.style == Style::Node {
                text.clone()
            } else {
                format!("[{text:^width$}]")
            };
            canvas.write(at(spot).0, at(spot).1, &text);
        }
        if self.style == Style::Node {
            let links = self
                .graph
                .links()
                .into_iter()
                .filter(|link| link.iter().all(|&site| sheet.shows(site)));
            links
                .for_each(|link| canvas.join(link.map(|site| at(&self.plan.spots[site as usize]))));
        }
        if let Some([letters, numbers]) = rulers {
            letters.iter().for_each(|(mark, &x)| {
                canvas.write(
                    down * rows.len() as i64 + 1,
                    across * band(&columns, x),
                    mark,
                )
            });
            numbers.iter().for_each(|(mark, &y)| {
                canvas.write(
                    down * band(&rows, y),
                    across - step - 2,
                    &format!("{mark:>2}"),
                )
            });
        }
        let in_full = |spot: &&Spot| {
            let separator = if matches!(spot.form, Form::Tray) {
                ": "
            } else {
                "="
            };
            let runs = shorthand.get(&spot.place)?;
            Some(format!(
                "{}{separator}{}",
                self.names[usize::from(spot.place)],
                runs.join("/")
            ))
        };
        let tall = board
            .iter()
            .filter(|spot| shorthand.get(&spot.place).is_some_and(|runs| is_tall(runs)));
        canvas.text()
            + &wrapped(tall.filter_map(in_full))
            + &wrapped(aside.iter().filter_map(in_full))
            + &wrapped(self.clue_texts())
    }

    /// What the characters of [`Self::text`] stand for, and what it cannot show, in lines.
    pub fn text_key(&self) -> String {
        let lettered = self
            .setting
            .each_piece()
            .filter(|(_, piece)| is_figure(piece));
        let mut key: BTreeSet<String> = BTreeSet::new();
        for (what, piece) in lettered {
            match self.looks.kinds[what as usize].letters.as_str() {
                "" if self.setting.players == 2
                    && (piece.flips.is_some() || (1..=2).contains(&piece.owner)) =>
                {
                    key.insert("X = P1, O = P2".to_owned());
                }
                "" => {}
                letters => _ = key.insert(format!("{letters} = {}", kind_name(piece))),
            }
        }
        let mut lines = vec![Vec::from_iter(key).join(", ")];
        if self.setting.has(Features::STACKING) {
            lines.push("Stacks are written from the bottom up, with / between levels".to_owned());
        }
        lines.extend(self.deck.iter().flat_map(|deck| deck.key()));
        for home in Sheet::with_board(self, []).homes() {
            let sites: Vec<&str> = home
                .sites
                .iter()
                .filter_map(|&site| Some(self.names.get(site as usize)?.as_str()))
                .collect();
            lines.push(format!("{}: {}", home_caption(home), sites.join(" ")));
        }
        lines
            .iter()
            .filter(|line| !line.is_empty())
            .map(|line| printable(line) + "\n")
            .collect()
    }
}
