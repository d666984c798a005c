//! A problem found in a description, as the compiler's phases build it.

use super::{Code, Span};

/// Whether a diagnostic stops the game from compiling.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Severity {
    /// The game does not compile.
    Error,
    /// The game compiles, but is probably not what its author meant.
    Warning,
}

/// Stands for an error that has been recorded already, so that callers only pass it on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Reported;

/// Text to put in place of a span.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fix {
    pub span: Span,
    pub replacement: String,
    /// Whether the text has no other reading, so that it may be applied unseen.
    pub(crate) is_certain: bool,
}

/// One problem. Its trace through defines and options comes from its span when it is shown.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    pub severity: Severity,
    pub code: Code,
    pub message: String,
    pub span: Span,
    /// Other places that explain the problem.
    pub related: Vec<(Span, String)>,
    pub hints: Vec<String>,
    pub fix: Option<Box<Fix>>,
}

/// A message may quote a token of any length.
fn abridged(text: String) -> String {
    const LONGEST: usize = 2000;
    text.char_indices()
        .nth(LONGEST)
        .map(|(at, _)| format!("{}…", &text[..at]))
        .unwrap_or(text)
}

impl Diagnostic {
    /// Past this many errors, or warnings, further ones help nobody.
    pub const MAX_REPORTED: usize = 100;

    pub fn error(code: Code, span: Span, message: impl Into<String>) -> Diagnostic {
        let message = abridged(message.into());
        Diagnostic {
            severity: Severity::Error,
            code,
            message,
            span,
            related: Vec::new(),
            hints: Vec::new(),
            fix: None,
        }
    }

    pub fn warning(code: Code, span: Span, message: impl Into<String>) -> Diagnostic {
        Diagnostic {
            severity: Severity::Warning,
            ..Diagnostic::error(code, span, message)
        }
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }

    pub fn hint(mut self, hint: impl Into<String>) -> Diagnostic {
        self.hints.push(abridged(hint.into()));
        self
    }

    pub fn related(mut self, span: Span, message: impl Into<String>) -> Diagnostic {
        self.related.push((span, abridged(message.into())));
        self
    }

    /// Offers other text for the diagnostic's span, if there is any to offer.
    pub fn did_you_mean(self, replacement: Option<impl Into<String>>) -> Diagnostic {
        match replacement.map(Into::into) {
            Some(replacement) => self
                .hint(format!("did you mean `{replacement}`?"))
                .fixed_by(replacement),
            None => self,
        }
    }

    /// Sets the text to put in place of the diagnostic's span, without a hint.
    pub fn fixed_by(mut self, replacement: impl Into<String>) -> Diagnostic {
        self.fix = Some(Box::new(Fix {
            span: self.span,
            replacement: replacement.into(),
            is_certain: false,
        }));
        self
    }

    /// Says whether the fix, if there is one, is the only reading. A guess between spellings never is.
    pub fn certain_if(mut self, is_certain: bool) -> Diagnostic {
        if let Some(fix) = &mut self.fix {
            fix.is_certain = is_certain;
        }
        self
    }

    /// Adds this to a list, unless the same text has been blamed for the same thing in another expansion.
    pub fn add_to(self, list: &mut Vec<Diagnostic>) -> Reported {
        let repeats = |other: &Diagnostic| {
            let same_fault = other.message == self.message
                || self.is_error() && other.is_error() && other.code == self.code;
            (other.span.file, other.span.range()) == (self.span.file, self.span.range())
                && same_fault
        };
        let alike = list
            .iter()
            .filter(|other| other.severity == self.severity)
            .count();
        if alike < Diagnostic::MAX_REPORTED && !list.iter().any(repeats) {
            list.push(self);
        }
        Reported
    }
}
