//! The parts that self-contained HTML reports are made of.

mod chart;

pub(crate) use chart::{LineChart, Series, band_chart, interval_chart};

use gdc_analysis::Table;
use gdc_source::printable;
use maud::{DOCTYPE, Markup, PreEscaped, html};
use serde_json::Value;

/// Text as it must be written within HTML or SVG, in an element or a quoted attribute.
pub fn escaped(text: &str) -> String {
    html! { (printable(text)) }.into_string()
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
    page(
        title,
        &format!("{}{style}", include_str!("style.css")),
        body,
    )
}

/// The same without the style that reports share.
pub fn page(title: &str, style: &str, body: &str) -> String {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (printable(title)) }
                style { (PreEscaped(style)) }
            }
            body { (PreEscaped(body)) }
        }
    };
    page.into_string() + "\n"
}

pub(crate) fn table_html(table: &Table) -> Markup {
    html! {
        .wide { table {
            @for (index, row) in table.rows().iter().enumerate() {
                tr {
                    @for (column, cell) in row.iter().enumerate() {
                        @let class = table.is_numeric(column).then_some("figure");
                        @if index == 0 {
                            th class=[class] { (printable(cell)) }
                        } @else {
                            td class=[class] { (printable(cell)) }
                        }
                    }
                }
            }
        } }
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
        assert!(table_html(&table).0.contains("<td>&lt;b&gt;</td>"));
    }
}
