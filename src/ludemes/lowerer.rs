//! The context in which a ludeme's body runs.

use super::GameDraft;
use crate::ir::Reads;
use crate::source::{Code, Diagnostic, Reported, Span, list_of, nearest};

/// Carries the game under construction, the current position and the problems found so far.
#[derive(Default)]
pub(crate) struct Lowerer {
    pub(crate) game: GameDraft,
    /// Present while the rules are lowered to a program.
    pub(crate) ir: Option<crate::lower::Scope>,
    pub(crate) diagnostics: Vec<Diagnostic>,
    span: Span,
    head: &'static str,
    /// The ludeme being lowered is likely to be run many times in one position.
    pub(crate) in_loop: bool,
    /// What the arguments of the ludeme being lowered read.
    pub(super) reads: Reads,
}

impl Lowerer {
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

    /// What the arguments lowered so far read, with anything added by [`Self::also_reads`].
    pub(crate) fn reads(&self) -> Reads {
        self.reads
    }

    /// Has the ludeme being lowered count as reading more, such as an expression that it made itself.
    pub(crate) fn also_reads(&mut self, reads: Reads) {
        self.reads |= reads;
    }

    /// Runs `body` with nothing read yet, and then adds what it read to what was read before.
    pub(crate) fn tracking<T>(&mut self, body: impl FnOnce(&mut Lowerer) -> T) -> T {
        let outer = std::mem::take(&mut self.reads);
        let result = body(self);
        self.reads |= outer;
        result
    }

    pub(crate) fn within<T>(&mut self, head: &'static str, body: impl FnOnce(&mut Lowerer) -> T) -> T {
        let (outer, in_loop) = (std::mem::replace(&mut self.head, head), self.in_loop);
        let repeats =
            outer.starts_with("forEach") || matches!(outer, "from" | "to" | "between" | "all Sites" | "results");
        self.in_loop = head != "then" && (in_loop || repeats);
        let result = body(self);
        (self.head, self.in_loop) = (outer, in_loop);
        result
    }

    pub(crate) fn report(&mut self, diagnostic: Diagnostic) -> Reported {
        diagnostic.add_to(&mut self.diagnostics)
    }

    /// Blames the ludeme being lowered.
    pub(crate) fn error(&mut self, code: Code, message: impl Into<String>) -> Reported {
        self.error_at(self.span, code, message)
    }

    pub(crate) fn error_at(&mut self, span: Span, code: Code, message: impl Into<String>) -> Reported {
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
        let error = Diagnostic::error(code, span.or(self.span), format!("no {what} is called \"{name}\""));
        self.report(match nearest(name, &known) {
            None if !known.is_empty() => error.hint(format!("expected {}", list_of(known.iter().map(quoted)))),
            near => error.did_you_mean(near.map(quoted)),
        })
    }

    /// Reports that `what` is valid Ludii which gdc does not play.
    pub(crate) fn unsupported(&mut self, what: impl AsRef<str>, why: &str) -> Reported {
        let message = format!("{} is valid Ludii, but gdc does not support it: {why}", what.as_ref());
        self.error(Code::Unsupported, message)
    }
}
