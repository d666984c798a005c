//! Something said of a place in a text that is no fault of it.

use std::sync::Arc;

use super::render::{annotated, emitted};
use super::{Sources, Span};

/// A place in the rules, and a line about it.
#[derive(Clone, serde::Serialize)]
#[non_exhaustive]
pub struct Remark {
    /// Counted from 1. A place inside a define from another file is given as the call that led to it.
    pub line: usize,
    /// Counted from 1, in characters.
    pub column: usize,
    pub message: String,
    #[serde(skip)]
    pub span: Span,
    #[serde(skip)]
    related: Vec<(Span, String)>,
    #[serde(skip)]
    sources: Arc<Sources>,
}

impl Remark {
    pub fn new(
        sources: &Arc<Sources>,
        span: Span,
        message: String,
        related: Vec<(Span, String)>,
    ) -> Self {
        let start = sources.in_main_file(span).map_or(0, |span| span.start);
        let (line, column) = sources.main().line_and_column(start as usize);
        Self {
            line,
            column,
            message,
            span,
            related,
            sources: Arc::clone(sources),
        }
    }

    /// The message with its source lines, and the defines that led to them. Of a long rule, only the first line.
    pub fn render(&self, colour: bool) -> String {
        let opening = |span: Span| {
            let file = self.sources.file(span.file);
            let text = file.and_then(|file| file.text().get(span.range()));
            let first = text.and_then(|text| text.lines().next());
            Span {
                end: span.start + first.map_or(0, str::len) as u32,
                ..span
            }
        };
        let related = self.related.iter();
        let related: Vec<_> = related.map(|it| (opening(it.0), it.1.clone())).collect();
        let note = codespan_reporting::diagnostic::Diagnostic::note();
        let span = opening(self.span);
        let shown = annotated(note, &self.sources, span, &self.message, &related);
        emitted(&self.sources, [shown], colour)
    }
}

impl std::fmt::Debug for Remark {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "{}:{}: {}", self.line, self.column, self.message)
    }
}
