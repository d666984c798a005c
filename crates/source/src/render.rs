//! Diagnostics joined to their sources, for people and for programs.

use std::collections::HashSet;
use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use codespan_reporting::diagnostic::{self as codespan, Label};
use codespan_reporting::term::{self, termcolor};

use super::excerpt::Excerpt;
use super::{Code, Diagnostic, FileId, Fix, Origin, Severity, Sources, Span, printable};

/// How many steps of a trace are shown; a longer one loses its middle.
const TRACE_STEPS: usize = 6;

/// What the compiler has to say about one game. `Display` shows each message with its source lines.
#[derive(Clone)]
pub struct Diagnostics {
    sources: Arc<Sources>,
    list: Vec<Diagnostic>,
}

/// One diagnostic, placed in the file that was compiled.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub struct Message {
    /// Error or warning.
    pub severity: Severity,
    /// The kind of problem.
    pub code: Code,
    /// What is wrong, in one line.
    pub message: String,
    /// Counted from 1. A problem inside a define from another file is placed at the call that led to it.
    pub line: usize,
    /// Counted from 1, in characters.
    pub column: usize,
    /// Advice on putting it right.
    pub hints: Vec<String>,
    /// The bytes of [`SourceFile::text`](super::SourceFile::text) that are blamed.
    #[serde(skip)]
    pub bytes: Range<usize>,
    /// Bytes of [`SourceFile::text`](super::SourceFile::text), and what to put in their place.
    #[serde(skip)]
    pub fix: Option<(Range<usize>, String)>,
}

impl serde::Serialize for Code {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.id())
    }
}

impl Diagnostics {
    pub fn new(sources: impl Into<Arc<Sources>>, list: Vec<Diagnostic>) -> Diagnostics {
        Diagnostics {
            sources: sources.into(),
            list,
        }
    }

    /// Whether there is nothing to report.
    pub fn is_empty(&self) -> bool {
        self.list.is_empty()
    }

    /// Whether any diagnostic is an error.
    pub fn has_errors(&self) -> bool {
        self.list
            .iter()
            .any(|diagnostic| diagnostic.severity == Severity::Error)
    }

    /// The first error, in one line.
    pub fn summary(&self) -> String {
        let error = self
            .messages()
            .into_iter()
            .find(|message| message.severity == Severity::Error);
        error.map_or_else(String::new, |error| {
            format!("line {}: {}", error.line, printable(&error.message))
        })
    }

    /// The diagnostics as plain data.
    pub fn messages(&self) -> Vec<Message> {
        self.list
            .iter()
            .map(|diagnostic| self.message(diagnostic))
            .collect()
    }

    /// Each message with its source lines, in colour if asked.
    pub fn render(&self, colour: bool) -> String {
        let shown = self.list.iter().map(|diagnostic| self.layout(diagnostic));
        emitted(&self.sources, shown, colour)
    }

    pub fn regraded(mut self, severity: impl Fn(&Diagnostic) -> Severity) -> Diagnostics {
        self.list
            .iter_mut()
            .for_each(|diagnostic| diagnostic.severity = severity(diagnostic));
        self
    }

    /// Adds what is new among more about the same sources, and puts them all in the order of the text.
    pub fn and(mut self, mut more: Vec<Diagnostic>) -> Diagnostics {
        let place = |each: &Diagnostic| (each.code, each.span.file, each.span.start);
        more.retain(|new| new.is_error() || self.list.iter().all(|old| place(old) != place(new)));
        self.list
            .retain(|old| more.iter().all(|new| place(old) != place(new)));
        self.list.extend(more);
        self.list.sort_by_key(|diagnostic| {
            self.sources
                .in_main_file(diagnostic.span)
                .map(|span| span.start)
        });
        self
    }

    /// Drops what says the same at the same place as something in `seen`, and adds the rest to it.
    pub fn without_repeats(mut self, seen: &mut HashSet<(Range<usize>, String)>) -> Diagnostics {
        let mut messages = self.messages().into_iter();
        self.list.retain(|_| {
            messages
                .next()
                .is_some_and(|each| seen.insert((each.bytes, each.message)))
        });
        self
    }

    /// Adds a hint to every diagnostic.
    pub fn with_hint(mut self, hint: &str) -> Diagnostics {
        self.list
            .iter_mut()
            .for_each(|diagnostic| diagnostic.hints.push(hint.to_owned()));
        self
    }

    /// Those in the compiled file.
    pub fn certain_fixes(&self) -> impl Iterator<Item = &Fix> {
        let fixes = self
            .list
            .iter()
            .filter_map(|diagnostic| diagnostic.fix.as_deref());
        fixes.filter(|fix| fix.is_certain && fix.span.file == FileId::MAIN)
    }

    fn message(&self, diagnostic: &Diagnostic) -> Message {
        let bytes = self
            .sources
            .in_main_file(diagnostic.span)
            .map_or(0..0, |span| span.range());
        let (line, column) = self.sources.main().line_and_column(bytes.start);
        let fix = diagnostic
            .fix
            .as_ref()
            .filter(|fix| fix.span.file == FileId::MAIN);
        Message {
            severity: diagnostic.severity,
            code: diagnostic.code,
            message: diagnostic.message.clone(),
            line,
            column,
            hints: diagnostic.hints.clone(),
            bytes,
            fix: fix.map(|fix| (fix.span.range(), fix.replacement.clone())),
        }
    }

    fn layout(&self, diagnostic: &Diagnostic) -> Shown {
        let hints = diagnostic.hints.iter().map(|hint| format!("help: {hint}"));
        let file =
            (diagnostic.span.is_none()).then(|| format!("in {}", self.sources.main().name()));
        let notes = file.into_iter().chain(hints).map(|note| printable(&note));
        let severity = match diagnostic.severity {
            Severity::Error => codespan::Severity::Error,
            Severity::Warning => codespan::Severity::Warning,
        };
        let shown = Shown::new(severity)
            .with_code(diagnostic.code)
            .with_notes(notes.collect());
        annotated(
            shown,
            &self.sources,
            diagnostic.span,
            &diagnostic.message,
            &diagnostic.related,
        )
    }
}

type Shown = codespan::Diagnostic<FileId>;

/// Adds a message, its place, the places that bear on it, and the defines and options that led there.
pub(super) fn annotated(
    shown: Shown,
    sources: &Sources,
    span: Span,
    message: &str,
    related: &[(Span, String)],
) -> Shown {
    let mut labels = Vec::new();
    if !span.is_none() {
        labels.push(Label::primary(span.file, span.range()));
    }
    let mut trace: Vec<_> = sources.trace(span).collect();
    if trace.len() > TRACE_STEPS {
        trace.drain(TRACE_STEPS / 2..trace.len() - TRACE_STEPS / 2);
    }
    let steps = trace.into_iter().map(|step| match step.origin {
        Origin::Define => (step.call, format!("in this use of \"{}\"", step.name)),
        Origin::Option => (
            step.call,
            format!("filled in by the option \"{}\"", step.name),
        ),
    });
    for (span, message) in related.iter().cloned().chain(steps) {
        let label = Label::secondary(span.file, span.range()).with_message(printable(&message));
        if !span.is_none() && !labels.contains(&label) {
            labels.push(label);
        }
    }
    shown.with_message(printable(message)).with_labels(labels)
}

pub(super) fn emitted(
    sources: &Sources,
    list: impl IntoIterator<Item = Shown>,
    colour: bool,
) -> String {
    let mut buffer = if colour {
        termcolor::Buffer::ansi()
    } else {
        termcolor::Buffer::no_color()
    };
    let config = term::Config::default();
    for mut shown in list {
        let excerpt = Excerpt::new(sources, &mut shown.labels);
        if term::emit_to_write_style(&mut buffer, &config, &excerpt, &shown).is_err() {
            // A span that misses its file must not cost the author the message.
            shown.labels.clear();
            term::emit_to_write_style(&mut buffer, &config, &excerpt, &shown).ok();
        }
    }
    String::from_utf8_lossy(buffer.as_slice()).into_owned()
}

impl fmt::Display for Diagnostics {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.render(false).trim_end())
    }
}

/// The same as `Display`, so that `unwrap` and `?` in `main` show something readable.
impl fmt::Debug for Diagnostics {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "\n{self}")
    }
}

impl std::error::Error for Diagnostics {}
