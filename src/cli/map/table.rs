//! The user's own table of facts about the games, as a spreadsheet saves it.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use gdc_analysis::distance::map::Field;
use gdc_source::{SourceFile, printable};
use unicode_normalization::UnicodeNormalization;

use super::column::{self, Cell, Column};
use crate::cli::output::{self, counted};
use crate::cli::{Failure, Outcome};

const SEPARATORS: [u8; 4] = *b",;\t|";

/// Headings that mark the column of games.
const OF_GAMES: [&str; 7] = ["game", "games", "name", "gamename", "title", "file", "path"];

/// A name without case, accents, spaces or punctuation.
pub(super) fn plain(name: &str) -> String {
    let letters = name.nfkd().filter(|letter| letter.is_alphanumeric());
    letters.flat_map(char::to_lowercase).collect()
}

/// Finds games by what a person may call them.
pub(super) struct Directory([HashMap<String, Vec<usize>>; 2]);

impl Directory {
    /// From all the names of each game.
    pub(super) fn new<'a>(games: impl Iterator<Item = Vec<&'a str>>) -> Self {
        let mut maps = [HashMap::new(), HashMap::new()];
        for (game, names) in games.enumerate() {
            for name in names {
                for (map, key) in maps.iter_mut().zip([name.to_owned(), Self::loose(name)]) {
                    let games: &mut Vec<usize> = map.entry(key).or_default();
                    games.extend((games.last() != Some(&game)).then_some(game));
                }
            }
        }
        maps[1].remove("");
        Self(maps)
    }

    fn loose(name: &str) -> String {
        let name = name.to_lowercase();
        plain(
            [".lud", ".kif", ".gdl"]
                .iter()
                .find_map(|end| name.strip_suffix(end))
                .unwrap_or(&name),
        )
    }

    /// Several if the name is that of a game with rulesets, or of files in several folders.
    pub(super) fn find(&self, name: &str) -> &[usize] {
        let found = self.0[0]
            .get(name)
            .or_else(|| self.0[1].get(&Self::loose(name)));
        found.map_or(&[], Vec::as_slice)
    }
}

struct Row {
    line: u64,
    cells: Vec<String>,
}

impl Row {
    fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", String::as_str)
    }

    fn filled(&self) -> usize {
        self.cells.iter().filter(|cell| !cell.is_empty()).count()
    }
}

fn rows(text: &str, separator: u8) -> Vec<Row> {
    // A space after the separator would otherwise turn the quotes that follow it into text.
    let mark = char::from(separator);
    let text = text.replace(&format!("{mark} \""), &format!("{mark}\""));
    let mut reader = csv::ReaderBuilder::new();
    reader
        .delimiter(separator)
        .has_headers(false)
        .flexible(true);
    let tidy = |cell: &str| {
        let cell: String = cell
            .nfc()
            .filter(|letter| !['\u{200b}', '\u{feff}'].contains(letter))
            .collect();
        printable(&cell.split_whitespace().collect::<Vec<_>>().join(" "))
    };
    let row = |record: csv::StringRecord| {
        let (line, byte) = record
            .position()
            .map_or((0, 0), |at| (at.line(), at.byte() as usize));
        let blanks = text
            .bytes()
            .skip(byte)
            .take_while(|&byte| byte == b'\n')
            .count();
        Row {
            line: line + blanks as u64,
            cells: record.iter().map(tidy).collect(),
        }
    };
    let records = reader.from_reader(text.as_bytes()).into_records().flatten();
    records.map(row).filter(|row| row.filled() > 0).collect()
}

pub(super) struct Sheet(SourceFile);

impl Sheet {
    pub(super) fn read(path: &Path) -> Outcome<Self> {
        let failure =
            |why: String| Failure::Usage(format!("cannot read {}: {why}", path.display()));
        let file = SourceFile::read(path).map_err(|error| failure(error.to_string()))?;
        if file.text().trim().is_empty() {
            return Err(failure("it is empty".to_owned()));
        }
        if file.text().contains('\0') {
            return Err(failure(
                "it is not plain text; save the sheet as CSV in UTF-8".to_owned(),
            ));
        }
        Ok(Self(file))
    }

    /// A field for each column but that of the games. Notes the rows and the games that do not pair up.
    pub(super) fn fields(&self, directory: &Directory, names: &[String]) -> Outcome<Vec<Field>> {
        let fields = self.columns(directory, names).and_then(|columns| {
            let fields = column::fields(columns)?;
            match fields.is_empty() {
                true => Err("it says nothing of the games beside their names".to_owned()),
                false => Ok(fields),
            }
        });
        fields.map_err(|why| Failure::Usage(format!("{}: {why}", self.0.name())))
    }

    /// The separator and the column under which the most games are named, with the rows that it gives.
    fn layout(&self, directory: &Directory) -> Option<(u8, usize, Vec<Row>)> {
        let layouts = SEPARATORS.into_iter().filter_map(|separator| {
            let rows = rows(self.0.text(), separator);
            let mut named: HashMap<usize, HashSet<usize>> = HashMap::new();
            for (column, cell) in rows.iter().flat_map(|row| row.cells.iter().enumerate()) {
                for &game in directory.find(cell) {
                    named.entry(column).or_default().insert(game);
                }
            }
            let is_headed = |column| {
                rows.iter()
                    .take(20)
                    .any(|row| OF_GAMES.contains(&&*plain(row.cell(column))))
            };
            let merit = |(&column, games): (&usize, &HashSet<usize>)| {
                (is_headed(column), games.len(), std::cmp::Reverse(column))
            };
            let (_, games, column) = named.iter().map(merit).max()?;
            Some((
                (games, rows.iter().map(Row::filled).sum::<usize>()),
                (separator, column.0, rows),
            ))
        });
        layouts
            .rev()
            .max_by_key(|layout| layout.0)
            .map(|layout| layout.1)
    }

    fn columns(&self, directory: &Directory, names: &[String]) -> Result<Vec<Column>, String> {
        let (separator, key, rows) = self.layout(directory).ok_or_else(|| {
            format!("no column names any of the games, such as `{}`; give each row the name of its game's file", names[0])
        })?;
        if let Some(last) = rows.last().filter(|row| self.has_open_quote(row)) {
            return Err(format!(
                "line {}: a quotation mark is never closed",
                last.line
            ));
        }
        let first = rows
            .iter()
            .position(|row| !directory.find(row.cell(key)).is_empty());
        // A title or remarks may stand above the headings, and other games below them.
        let above = rows[..first.unwrap_or(0)].iter().enumerate().rev();
        let merit = |row: &Row| {
            (
                row.filled() > 1 && OF_GAMES.contains(&&*plain(row.cell(key))),
                row.filled(),
            )
        };
        let (at, headings) = (above
            .max_by_key(|(_, row)| merit(row))
            .filter(|(_, row)| row.filled() > 1))
        .ok_or("it needs a row of headings above the games, such as `game,place,date`")?;

        let (mut of_game, mut strays): (Vec<Option<&Row>>, _) =
            (vec![None; names.len()], Vec::new());
        for row in rows[at + 1..]
            .iter()
            .filter(|row| row.cells != headings.cells)
        {
            let games = directory.find(row.cell(key));
            strays.extend((games.is_empty() && row.filled() > 1).then(|| row.cell(key)));
            if let Some(extra) = row
                .cells
                .iter()
                .skip(headings.cells.len())
                .find(|cell| !cell.is_empty())
                && !games.is_empty()
            {
                return Err(format!(
                    "line {}: `{extra}` has no heading; put quotation marks around a value that has `{}` in it",
                    row.line,
                    char::from(separator)
                ));
            }
            for &game in games {
                let differs = |other: &&Row| {
                    (0..headings.cells.len()).any(|at| at != key && other.cell(at) != row.cell(at))
                };
                if let Some(other) = of_game[game].replace(row).filter(differs) {
                    return Err(format!(
                        "lines {} and {} say different things of `{}`; keep one",
                        other.line, row.line, names[game]
                    ));
                }
            }
        }
        let missing = names.iter().zip(&of_game).filter(|each| each.1.is_none());
        self.remark(
            "no row for",
            "game",
            missing.map(|each| each.0.as_str()).collect(),
        );
        self.remark("no game on the map for", "row", strays);

        let (mut columns, mut taken) = (Vec::new(), HashSet::new());
        for (place, name) in headings
            .cells
            .iter()
            .enumerate()
            .filter(|each| each.0 != key && !each.1.is_empty())
        {
            if !taken.insert(name.to_lowercase()) {
                return Err(format!(
                    "line {}: two columns are called `{name}`",
                    headings.line
                ));
            }
            let cell = |row: &Row| Cell {
                line: row.line,
                text: row.cell(place).to_owned(),
            };
            columns.push(Column {
                name: name.clone(),
                cells: of_game.iter().map(|row| row.map(cell)).collect(),
                prefers_comma: separator == b';',
            });
        }
        Ok(columns)
    }

    /// Whether the last row has swallowed the lines after it.
    fn has_open_quote(&self, last: &Row) -> bool {
        let lines = || {
            self.0
                .text()
                .trim_end()
                .lines()
                .skip(last.line as usize - 1)
        };
        lines().count() > 1 && lines().flat_map(|line| line.matches('"')).count() % 2 == 1
    }

    fn remark(&self, what: &str, noun: &str, names: Vec<&str>) {
        if !names.is_empty() {
            let rest = if names.len() > 5 { ", …" } else { "" };
            let (count, some) = (
                counted(names.len(), noun),
                names[..names.len().min(5)].join(", "),
            );
            output::note(format_args!(
                "note: {}: {what} {count}: {some}{rest}",
                self.0.name()
            ));
        }
    }
}
