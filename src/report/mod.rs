//! The parts that self-contained HTML reports are made of.

mod chart;

pub(crate) use chart::{Axes, Band, band_chart, chart};

use serde_json::Value;

use crate::source::{is_unprintable, printable};

/// Text as it must be written within HTML or SVG, in an element or a quoted attribute.
pub(crate) fn escaped(text: &str) -> String {
    let mut markup = String::with_capacity(text.len());
    for character in text.chars() {
        match character {
            '&' => markup += "&amp;",
            '<' => markup += "&lt;",
            '>' => markup += "&gt;",
            '"' => markup += "&quot;",
            _ if is_unprintable(character) => markup.push(' '),
            _ => markup.push(character),
        }
    }
    markup
}

/// Data for a page's script, with its strings made printable. With no `<` in it, nothing can end the script element.
pub(crate) fn script_data(mut data: Value) -> String {
    fn clean(value: &mut Value) {
        match value {
            Value::String(text) => *text = printable(text),
            Value::Array(items) => items.iter_mut().for_each(clean),
            Value::Object(fields) => fields.values_mut().for_each(clean),
            _ => {}
        }
    }
    clean(&mut data);
    data.to_string().replace('<', "\\u003c")
}

/// A whole page. `title` is text, and the rest is markup.
pub(crate) fn document(title: &str, style: &str, body: &str) -> String {
    format!(
        "<!doctype html>\n<html lang=\"en\"><head><meta charset=\"utf-8\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         <title>{}</title>\n<style>\n{}{style}</style></head>\n<body>\n{body}\n</body></html>\n",
        escaped(title),
        include_str!("style.css"),
    )
}

/// Rows of text under a row of headings, for a terminal or a page.
#[derive(Clone, Debug, Default)]
pub(crate) struct Table {
    rows: Vec<Vec<String>>,
}

impl Table {
    pub(crate) fn new<S: Into<String>>(headings: impl IntoIterator<Item = S>) -> Self {
        let mut table = Self::default();
        table.push(headings);
        table
    }

    pub(crate) fn push<S: Into<String>>(&mut self, cells: impl IntoIterator<Item = S>) {
        self.rows.push(cells.into_iter().map(|cell| printable(&cell.into())).collect());
    }

    /// A column of figures is set flush right.
    fn is_numeric(&self, column: usize) -> bool {
        let mut cells = self.rows[1..].iter().filter_map(|row| row.get(column));
        cells.all(|cell| !cell.contains(char::is_alphabetic))
    }

    pub(crate) fn text(&self) -> String {
        let width = |column: usize| self.rows.iter().filter_map(|row| Some(row.get(column)?.chars().count())).max();
        let columns: Vec<_> = (0..).map_while(|column| Some((width(column)?, self.is_numeric(column)))).collect();
        let padded = |(cell, &(width, numeric)): (&String, &(usize, bool))| {
            if numeric { format!("{cell:>width$}  ") } else { format!("{cell:width$}  ") }
        };
        let line = |row: &Vec<String>| row.iter().zip(&columns).map(padded).collect::<String>().trim_end().to_owned();
        self.rows.iter().map(|row| line(row) + "\n").collect()
    }

    pub(crate) fn html(&self) -> String {
        let mut html = String::from("<div class=\"wide\"><table>");
        for (index, row) in self.rows.iter().enumerate() {
            let tag = if index == 0 { "th" } else { "td" };
            html += "<tr>";
            for (column, cell) in row.iter().enumerate() {
                let class = if self.is_numeric(column) { " class=\"figure\"" } else { "" };
                html += &format!("<{tag}{class}>{}</{tag}>", escaped(cell));
            }
            html += "</tr>\n";
        }
        html + "</table></div>\n"
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_table_aligns_figures_right_and_keeps_markup_as_text() {
        let mut table = Table::new(["name", "size"]);
        table.push(["<b>", "7"]);
        assert_eq!(table.text(), "name  size\n<b>      7\n");
        assert!(table.html().contains("<td>&lt;b&gt;</td>"));
    }
}
