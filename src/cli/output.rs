//! What commands print. Nothing here panics on a closed pipe, as `println!` would.

use std::fmt;
use std::io::{self, BufWriter, IsTerminal, Stdout, Write};

use indicatif::{ProgressBar, ProgressStyle};

use super::Outcome;
use crate::source::Diagnostics;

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
        write!(self.0, "{text}")?;
        Ok(self.0.flush()?)
    }

    pub(super) fn line(&mut self, text: impl fmt::Display) -> Outcome {
        self.text(format_args!("{text}\n"))
    }

    /// One value on one line.
    pub(super) fn json(&mut self, value: &impl serde::Serialize) -> Outcome {
        serde_json::to_writer(&mut self.0, value).map_err(io::Error::from)?;
        self.line("")
    }

    pub(super) fn csv<T: AsRef<str>>(&mut self, cells: impl IntoIterator<Item = T>) -> Outcome {
        self.text(csv_row(cells))
    }
}

/// One row with its line break. Text that a spreadsheet would run as a formula gets a leading apostrophe.
pub(super) fn csv_row<T: AsRef<str>>(cells: impl IntoIterator<Item = T>) -> String {
    let inert = |cell: T| {
        let cell = cell.as_ref();
        let is_formula =
            cell.starts_with(['=', '+', '-', '@', '\t', '\r']) && cell != "-" && cell.parse::<f64>().is_err();
        if is_formula { format!("'{cell}") } else { cell.to_owned() }
    };
    let mut writer = csv::Writer::from_writer(Vec::new());
    writer.write_record(cells.into_iter().map(inert)).expect("writing to memory cannot fail");
    String::from_utf8_lossy(&writer.into_inner().unwrap_or_default()).into_owned()
}

/// A line for people, on standard error.
pub(super) fn note(text: impl fmt::Display) {
    writeln!(io::stderr(), "{text}").ok();
}

pub(super) fn diagnostics(diagnostics: &Diagnostics) {
    let colour = io::stderr().is_terminal() && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty());
    write!(io::stderr(), "{}", diagnostics.render(colour)).ok();
}

/// "1 error", "2 errors"
pub(super) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// A bar on standard error, shown only on a terminal and cleared when it is dropped.
pub(super) fn progress(steps: u64, what: &'static str) -> ProgressBar {
    let style = ProgressStyle::with_template("{prefix} {wide_bar} {pos}/{len}, {eta} left");
    let bar = ProgressBar::new(steps).with_prefix(what).with_finish(indicatif::ProgressFinish::AndClear);
    bar.with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
}

/// A count on standard error, for work whose length is not known.
pub(super) fn spinner(what: &'static str) -> ProgressBar {
    let style = ProgressStyle::with_template("{spinner} {prefix} {pos} {wide_msg}");
    let bar = ProgressBar::new_spinner().with_prefix(what).with_finish(indicatif::ProgressFinish::AndClear);
    bar.with_style(style.unwrap_or_else(|_| ProgressStyle::default_spinner()))
}
