//! The forms that results take, for a terminal or a page to show.

use gdc_source::printable;

/// A value and the two ends of its interval, at evenly spaced points from one end of a chart to the other.
#[derive(Clone, Debug)]
pub struct Band {
    pub name: String,
    pub points: Vec<(f64, [f64; 2])>,
}

/// Rows of text under a row of headings, for a terminal or a page.
#[derive(Clone, Debug, Default)]
pub struct Table {
    rows: Vec<Vec<String>>,
}

impl Table {
    pub fn new<S: Into<String>>(headings: impl IntoIterator<Item = S>) -> Self {
        let mut table = Self::default();
        table.push(headings);
        table
    }

    pub fn push<S: Into<String>>(&mut self, cells: impl IntoIterator<Item = S>) {
        self.rows.push(
            cells
                .into_iter()
                .map(|cell| printable(&cell.into()))
                .collect(),
        );
    }

    /// The headings come first.
    pub fn rows(&self) -> &[Vec<String>] {
        &self.rows
    }

    /// A column of figures is set flush right.
    pub fn is_numeric(&self, column: usize) -> bool {
        let mut cells = self.rows[1..].iter().filter_map(|row| row.get(column));
        cells.all(|cell| !cell.contains(char::is_alphabetic))
    }

    pub fn text(&self) -> String {
        let width = |column: usize| {
            self.rows
                .iter()
                .filter_map(|row| Some(row.get(column)?.chars().count()))
                .max()
        };
        let columns: Vec<_> = (0..)
            .map_while(|column| Some((width(column)?, self.is_numeric(column))))
            .collect();
        let padded = |(cell, &(width, numeric)): (&String, &(usize, bool))| {
            if numeric {
                format!("{cell:>width$}  ")
            } else {
                format!("{cell:width$}  ")
            }
        };
        let line = |row: &Vec<String>| {
            row.iter()
                .zip(&columns)
                .map(padded)
                .collect::<String>()
                .trim_end()
                .to_owned()
        };
        self.rows.iter().map(|row| line(row) + "\n").collect()
    }
}
