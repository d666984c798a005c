//! What a column of the user's table holds: dates, numbers or categories.

use std::collections::HashMap;

use gdc_analysis::distance::map::Field;
use unicode_normalization::UnicodeNormalization;

use super::dates::years;
use super::table::plain;
use crate::cli::output;

const UNKNOWN: [&str; 12] = [
    "", "-", "–", "—", "?", "na", "n/a", "#n/a", "nan", "null", "n.d.", "unknown",
];

/// A heading with one of these words promises dates.
const DATED: [&str; 8] = [
    "date", "dates", "dated", "year", "years", "attested", "when", "datum",
];

pub(super) struct Cell {
    pub(super) line: u64,
    pub(super) text: String,
}

/// A column's heading, and its cell for each game that has a row.
pub(super) struct Column {
    pub(super) name: String,
    pub(super) cells: Vec<Option<Cell>>,
    /// Semicolons part the cells where the comma is the decimal mark.
    pub(super) prefers_comma: bool,
}

/// A number whose fraction follows `mark`, and whose digits may be grouped in threes.
fn number(text: &str, mark: char) -> Option<f64> {
    let units = |letter: char| letter.is_whitespace() || "%$€£°".contains(letter);
    let text: String = text.nfkc().collect();
    let text = text.trim_matches(units).replace('−', "-");
    let (whole, fraction) = text.split_once(mark).unwrap_or((&text, ""));
    let groups: Vec<&str> = whole.split([',', '.', ' ', '\'', '’']).collect();
    let lead = groups[0].trim_start_matches(['-', '+']);
    let is_grouped = (1..=3).contains(&lead.len())
        && lead != "0"
        && groups[1..].iter().all(|group| group.len() == 3);
    let point = if fraction.is_empty() { "" } else { "." };
    let number: f64 = [&groups.concat(), point, fraction].concat().parse().ok()?;
    (number.is_finite() && (groups.len() == 1 || is_grouped)).then_some(number)
}

impl Column {
    fn known(&self) -> impl Iterator<Item = &Cell> {
        self.cells.iter().flatten()
    }

    /// Fails with the first cell that cannot be read.
    fn read<T>(&self, read: impl Fn(&str) -> Option<T>) -> Result<Vec<Option<T>>, &Cell> {
        let cells = self.cells.iter().map(Option::as_ref);
        cells
            .map(|cell| cell.map(|cell| read(&cell.text).ok_or(cell)).transpose())
            .collect()
    }

    fn share_that(&self, holds: impl Fn(&str) -> bool) -> f64 {
        self.known().filter(|cell| holds(&cell.text)).count() as f64
            / self.known().count().max(1) as f64
    }

    /// `None` unless every cell is a number. `mark` is the decimal mark of the table, if it shows one.
    fn numbers(&self, mark: Option<char>) -> Result<Option<Vec<Option<f64>>>, String> {
        let has_comma = self.known().any(|cell| cell.text.contains(','));
        match ['.', ','].map(|mark| self.read(|text| number(text, mark))) {
            [_, Ok(numbers)] if mark == Some(',') => Ok(Some(numbers)),
            [Ok(a), Ok(b)] if a != b && mark.is_none() && (has_comma || self.prefers_comma) => {
                let cell = self
                    .known()
                    .find(|cell| number(&cell.text, '.') != number(&cell.text, ','));
                let (line, text) = cell.map_or((0, ""), |cell| (cell.line, &cell.text));
                Err(format!(
                    "line {line}: `{text}` under `{}` could have a decimal mark or a mark of thousands; \
                     save the column with no marks of thousands, and with two or four decimals",
                    self.name
                ))
            }
            [Ok(numbers), _] | [_, Ok(numbers)] => Ok(Some(numbers)),
            _ => Ok(None),
        }
    }

    fn field(mut self, mark: Option<char>) -> Result<Field, String> {
        for cell in &mut self.cells {
            cell.take_if(|cell| UNKNOWN.contains(&cell.text.to_lowercase().as_str()));
        }
        let heading = self.name.to_lowercase();
        let has_word = |words: &[&str]| {
            heading
                .split(|letter: char| !letter.is_alphabetic())
                .any(|word| words.contains(&word))
        };
        let is_number = |text: &str| number(text, '.').or(number(text, ',')).is_some();
        let has_digits =
            self.share_that(|text| text.contains(|letter: char| letter.is_ascii_digit())) >= 0.5;
        // A bare 13 under "century" is no year.
        let is_promised = has_word(&DATED) && has_digits;
        match self.read(years) {
            Ok(spans)
                if is_promised || self.share_that(is_number) < 1.0 && self.known().count() > 0 =>
            {
                return Ok(Field::dates(&self.name, spans));
            }
            Err(Cell { line, text }) if is_promised => {
                return Err(format!(
                    "line {line}: `{text}` under `{}` is not a date; write it as 1283, 300 BC, 1200-1250, \
                     13th century or 1941-08-23, with the year in full, or leave it empty",
                    self.name
                ));
            }
            _ => {}
        }
        if let Some(numbers) = self.numbers(mark)? {
            return Ok(Field::numbers(&self.name, numbers));
        }
        let is_figure = |text: &str| is_number(text) || years(text).is_some();
        let misfit = self.known().find(|cell| !is_figure(&cell.text));
        if let Some(Cell { line, text }) = misfit.or(self.read(years).err())
            && self.share_that(is_figure) >= 0.5
        {
            output::note(format_args!(
                "note: the column `{}` is read as text, since line {line} has `{text}`",
                self.name
            ));
        }
        // Values that differ only in case are one, spelt as it was first.
        let mut spellings = HashMap::new();
        let mut in_order: Vec<&Cell> = self.known().collect();
        in_order.sort_by_key(|cell| cell.line);
        for cell in in_order {
            spellings
                .entry(cell.text.to_lowercase())
                .or_insert(&cell.text);
        }
        let text = |cell: &Option<Cell>| {
            cell.as_ref()
                .map(|cell| spellings[&cell.text.to_lowercase()].clone())
        };
        let texts = self.cells.iter().map(|cell| text(cell).unwrap_or_default());
        Ok(Field::categories(&self.name, texts.collect()))
    }
}

/// A field for each column that has a value, and one for the places of a latitude and a longitude.
pub(super) fn fields(columns: Vec<Column>) -> Result<Vec<Field>, String> {
    let shows = |[mark, other]: [char; 2]| {
        let mut cells = columns.iter().flat_map(Column::known);
        cells.any(|cell| number(&cell.text, mark).is_some() && number(&cell.text, other).is_none())
    };
    let mark = match [['.', ','], [',', '.']].map(shows) {
        [true, false] => Some('.'),
        [false, true] => Some(','),
        _ => None,
    };
    let fields = columns.into_iter().map(|column| column.field(mark));
    let mut fields = fields.collect::<Result<Vec<_>, _>>()?;
    fields.extend(coordinates(&fields)?);
    fields.retain(|field| !field.is_empty());
    Ok(fields)
}

fn coordinates(fields: &[Field]) -> Result<Option<Field>, String> {
    let named = |names: &[&str]| {
        fields
            .iter()
            .find(|field| names.contains(&plain(&field.name).as_str()))
    };
    let (Some(north), Some(east)) = (
        named(&["latitude", "lat"]),
        named(&["longitude", "lon", "long", "lng"]),
    ) else {
        return Ok(None);
    };
    let degrees = |field: &Field, game: usize, most: f64| match field.number(game) {
        _ if field.texts[game].is_empty() => Ok(None),
        Some(degrees) if degrees.abs() <= most => Ok(Some(degrees)),
        _ => Err(format!(
            "the column `{}` must hold plain degrees, from -{most} to {most}, and has `{}`",
            field.name,
            (field.texts.iter())
                .find(|text| !text.is_empty() && number(text, '.').or(number(text, ',')).is_none())
                .unwrap_or(&field.texts[game])
        )),
    };
    let point = |game| {
        Ok(degrees(north, game, 90.0)?
            .zip(degrees(east, game, 180.0)?)
            .map(Into::into))
    };
    let points = (0..north.texts.len())
        .map(point)
        .collect::<Result<_, String>>()?;
    Ok(Some(Field::coordinates("coordinates", points)))
}
