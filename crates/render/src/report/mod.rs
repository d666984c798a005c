//! The parts that self-contained HTML reports are made of.

mod chart;

pub(crate) use chart::{Axes, band_chart, chart};

use gdc_analysis::Table;
use gdc_source::{is_unprintable, printable};
use serde_json::Value;

/// Text as it must be written within HTML or SVG, in an element or a quoted attribute.
pub fn escaped(text: &str) -> String {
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
pub fn script_data(mut data: Value) -> String {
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
pub fn document(title: &str, style: &str, body: &str) -> String {
    format!(
        "<!doctype html>\n<html lang=\"en\"><head><meta charset=\"utf-8\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         <title>{}</title>\n<style>\n{}{style}</style></head>\n<body>\n{body}\n</body></html>\n",
        escaped(title),
        include_str!("style.css"),
    )
}

pub(crate) fn table_html(table: &Table) -> String {
    let mut html = String::from("<div class=\"wide\"><table>");
    for (index, row) in table.rows().iter().enumerate() {
        let tag = if index == 0 { "th" } else { "td" };
        html += "<tr>";
        for (column, cell) in row.iter().enumerate() {
            let class = if table.is_numeric(column) {
                " class=\"figure\""
            } else {
                ""
            };
            html += &format!("<{tag}{class}>{}</{tag}>", escaped(cell));
        }
        html += "</tr>\n";
    }
    html + "</table></div>\n"
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_table_aligns_figures_right_and_keeps_markup_as_text() {
        let mut table = Table::new(["name", "size"]);
        table.push(["<b>", "7"]);
        assert_eq!(table.text(), "name  size\n<b>      7\n");
        assert!(table_html(&table).contains("<td>&lt;b&gt;</td>"));
    }
}
