//! What commands print. No control character gets through, and a closed pipe is no panic, as it is in `println!`.

use std::fmt;
use std::io::{self, BufWriter, IsTerminal, Stdout, Write};

use gdc_source::{Diagnostics, is_unprintable, printable, printable_lines};
use indicatif::{ProgressBar, ProgressStyle};

use super::Outcome;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub(super) enum Format {
    #[default]
    Text,
    Json,
    Csv,
}

#[derive(clap::Args)]
pub(super) struct FormatFlag {
    /// How to write the results
    #[arg(long, value_enum, default_value_t, display_order = 820)]
    pub(super) format: Format,
}

/// Standard output, for results.
pub(super) struct Out(BufWriter<Stdout>);

impl Out {
    pub(super) fn new() -> Out {
        Out(BufWriter::new(io::stdout()))
    }

    pub(super) fn text(&mut self, text: impl fmt::Display) -> Outcome {
        self.bytes(printable_lines(&text.to_string()).as_bytes())
    }

    /// The contents of a file: its very bytes, unless they would go to a terminal.
    pub(super) fn file(&mut self, text: &str, bytes: &[u8]) -> Outcome {
        if self.0.get_ref().is_terminal() {
            self.text(text)
        } else {
            self.bytes(bytes)
        }
    }

    /// Erases a terminal's screen and the lines that have scrolled off it. Tells whether there was a terminal.
    pub(super) fn erase(&mut self) -> Outcome<bool> {
        let is_terminal = self.0.get_ref().is_terminal();
        self.bytes(if is_terminal {
            b"\x1b[H\x1b[2J\x1b[3J"
        } else {
            b""
        })
        .map(|()| is_terminal)
    }

    fn bytes(&mut self, bytes: &[u8]) -> Outcome {
        self.0.write_all(bytes)?;
        Ok(self.0.flush()?)
    }

    pub(super) fn line(&mut self, text: impl fmt::Display) -> Outcome {
        self.text(format_args!("{text}\n"))
    }

    /// With its source lines, which it makes printable itself.
    pub(super) fn remark(&mut self, remark: &gdc_source::Remark) -> Outcome {
        self.bytes(remark.render(is_in_colour(self.0.get_ref())).as_bytes())
    }

    /// One value on one line.
    pub(super) fn json(&mut self, value: &impl serde::Serialize) -> Outcome {
        self.line(json_text(value)?)
    }

    pub(super) fn csv<T: AsRef<str>>(&mut self, cells: impl IntoIterator<Item = T>) -> Outcome {
        self.text(csv_row(cells))
    }
}

/// JSON with every unprintable character escaped, so that the value is intact. serde_json escapes only some of them.
pub(super) fn json_text(value: &impl serde::Serialize) -> io::Result<String> {
    let mut text = String::new();
    for character in serde_json::to_string(value)?.chars() {
        if is_unprintable(character) {
            text += &format!("\\u{:04x}", character as u32);
        } else {
            text.push(character);
        }
    }
    Ok(text)
}

/// One row with its line break. Text that a spreadsheet would run as a formula gets a leading apostrophe.
pub(super) fn csv_row<T: AsRef<str>>(cells: impl IntoIterator<Item = T>) -> String {
    let inert = |cell: T| {
        let cell = printable(cell.as_ref());
        let is_formula = cell.trim_start().starts_with(['=', '+', '-', '@'])
            && cell != "-"
            && cell.parse::<f64>().is_err();
        if is_formula { format!("'{cell}") } else { cell }
    };
    let mut writer = csv::Writer::from_writer(Vec::new());
    writer
        .write_record(cells.into_iter().map(inert))
        .expect("writing to memory cannot fail");
    String::from_utf8_lossy(&writer.into_inner().unwrap_or_default()).into_owned()
}

/// A line for people, on standard error.
pub(super) fn note(text: impl fmt::Display) {
    writeln!(io::stderr(), "{}", printable_lines(&text.to_string())).ok();
}

fn is_in_colour(stream: &impl IsTerminal) -> bool {
    stream.is_terminal() && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
}

pub(super) fn diagnostics(diagnostics: &Diagnostics) {
    let colour = is_in_colour(&io::stderr());
    write!(io::stderr(), "{}", diagnostics.render(colour)).ok();
}

/// "1 error", "2 errors"
pub(super) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// A bar on standard error, shown only on a terminal and cleared when it is dropped.
pub(super) fn progress(steps: u64, what: &'static str) -> ProgressBar {
    let style = ProgressStyle::with_template("{prefix} {wide_bar} {pos}/{len}, {eta} left");
    let bar = ProgressBar::new(steps)
        .with_prefix(what)
        .with_finish(indicatif::ProgressFinish::AndClear);
    bar.with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
}

/// A count on standard error, for work whose length is not known.
pub(super) fn spinner(what: &'static str) -> ProgressBar {
    let style = ProgressStyle::with_template("{spinner} {prefix} {pos} {wide_msg}");
    let bar = ProgressBar::new_spinner()
        .with_prefix(what)
        .with_finish(indicatif::ProgressFinish::AndClear);
    bar.with_style(style.unwrap_or_else(|_| ProgressStyle::default_spinner()))
}
