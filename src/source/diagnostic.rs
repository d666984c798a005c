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
pub(crate) struct Reported;

/// Text to put in place of a span.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Fix {
    pub(crate) span: Span,
    pub(crate) replacement: String,
}

/// One problem. Its trace through defines and options comes from its span when it is shown.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Diagnostic {
    pub(crate) severity: Severity,
    pub(crate) code: Code,
    pub(crate) message: String,
    pub(crate) span: Span,
    /// Other places that explain the problem.
    pub(crate) related: Vec<(Span, String)>,
    pub(crate) hints: Vec<String>,
    pub(crate) fix: Option<Fix>,
}

impl Diagnostic {
    pub(crate) fn error(code: Code, span: Span, message: impl Into<String>) -> Diagnostic {
        let message = message.into();
        Diagnostic { severity: Severity::Error, code, message, span, related: Vec::new(), hints: Vec::new(), fix: None }
    }

    pub(crate) fn hint(mut self, hint: impl Into<String>) -> Diagnostic {
        self.hints.push(hint.into());
        self
    }

    pub(crate) fn related(mut self, span: Span, message: impl Into<String>) -> Diagnostic {
        self.related.push((span, message.into()));
        self
    }

    /// Offers other text for the diagnostic's span, if there is any to offer.
    pub(crate) fn did_you_mean(mut self, replacement: Option<impl Into<String>>) -> Diagnostic {
        if let Some(replacement) = replacement.map(Into::into) {
            self.hints.push(format!("did you mean `{replacement}`?"));
            self.fix = Some(Fix { span: self.span, replacement });
        }
        self
    }

    /// Adds this to a list, unless the same text has been blamed for the same thing in another expansion.
    pub(crate) fn add_to(self, list: &mut Vec<Diagnostic>) -> Reported {
        /// Past this many, further diagnostics help nobody.
        const MAX_DIAGNOSTICS: usize = 100;
        let repeats = |other: &Diagnostic| {
            (other.span.file, other.span.range(), &other.message) == (self.span.file, self.span.range(), &self.message)
        };
        let alike = list.iter().filter(|other| other.severity == self.severity).count();
        if alike < MAX_DIAGNOSTICS && !list.iter().any(repeats) {
            list.push(self);
        }
        Reported
    }
}
