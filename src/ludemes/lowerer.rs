//! The context in which a ludeme's body runs.

use gdc_source::{Code, Diagnostic, Reported, Span, list_of, nearest};

use super::draft::GameDraft;
use super::program::ProgramDraft;

/// Carries the game under construction, the current position and the problems found so far.
pub(crate) struct Lowerer {
    pub(super) game: GameDraft,
    pub(super) program: ProgramDraft,
    pub(super) diagnostics: Vec<Diagnostic>,
    span: Span,
    head: &'static str,
}

impl Lowerer {
    pub(super) fn new(game: GameDraft, diagnostics: Vec<Diagnostic>) -> Self {
        Self {
            game,
            program: ProgramDraft::default(),
            diagnostics,
            span: Span::NONE,
            head: "",
        }
    }

    /// Where the ludeme being lowered was written.
    pub(crate) fn span(&self) -> Span {
        self.span
    }

    /// Which of its row's heads the ludeme being lowered was written with.
    pub(crate) fn head(&self) -> &'static str {
        self.head
    }

    /// Runs `body` with errors blamed on `span`.
    pub(crate) fn at<T>(&mut self, span: Span, body: impl FnOnce(&mut Lowerer) -> T) -> T {
        let outer = self.span;
        self.span = span.or(outer);
        let result = body(self);
        self.span = outer;
        result
    }

    /// Runs `body` as the lowering of a ludeme that is written with this head.
    pub(crate) fn within<T>(
        &mut self,
        head: &'static str,
        body: impl FnOnce(&mut Lowerer) -> T,
    ) -> T {
        let outer = std::mem::replace(&mut self.head, head);
        let result = body(self);
        self.head = outer;
        result
    }

    pub(crate) fn report(&mut self, diagnostic: Diagnostic) -> Reported {
        diagnostic.add_to(&mut self.diagnostics)
    }

    /// Doubts the ludeme being lowered.
    pub(crate) fn warn(&mut self, code: Code, message: impl Into<String>, hint: &str) {
        self.report(Diagnostic::warning(code, self.span, message).hint(hint));
    }

    /// Blames the ludeme being lowered.
    pub(crate) fn error(&mut self, code: Code, message: impl Into<String>) -> Reported {
        self.error_at(self.span, code, message)
    }

    pub(crate) fn error_at(
        &mut self,
        span: Span,
        code: Code,
        message: impl Into<String>,
    ) -> Reported {
        self.report(Diagnostic::error(code, span.or(self.span), message))
    }

    /// Reports a quoted name that is none of the `known` ones. `what` is a bare noun, such as "piece".
    pub(crate) fn unknown_name<T: AsRef<str>>(
        &mut self,
        span: Span,
        code: Code,
        what: &str,
        name: &str,
        known: impl IntoIterator<Item = T>,
    ) -> Reported {
        let known: Vec<T> = known.into_iter().collect();
        let quoted = |name: &T| format!("\"{}\"", name.as_ref());
        let error = Diagnostic::error(
            code,
            span.or(self.span),
            format!("no {what} is called \"{name}\""),
        );
        self.report(match nearest(name, &known) {
            None if !known.is_empty() => {
                error.hint(format!("expected {}", list_of(known.iter().map(quoted))))
            }
            near => error.did_you_mean(near.map(quoted)),
        })
    }

    /// Reports that `what` is valid Ludii which gdc does not play.
    pub(crate) fn unsupported(&mut self, what: impl AsRef<str>, why: &str) -> Reported {
        let message = format!(
            "{} is valid Ludii, but gdc does not support it: {why}",
            what.as_ref()
        );
        self.error(Code::Unsupported, message)
    }
}
