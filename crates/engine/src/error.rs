//! What can go wrong during play.

use std::fmt;
use std::sync::Arc;

use gdc_runtime::Fault;
use gdc_source::{Code, Diagnostic, Diagnostics, Sources, Span};

/// How many of the latest moves an error shows.
const SHOWN: usize = 40;

/// A rule could not be carried out, or there is no such move.
#[derive(Clone, Debug)]
pub struct PlayError(Box<Cause>);

#[derive(Clone, Debug)]
enum Cause {
    Fault {
        diagnostics: Diagnostics,
        is_timeout: bool,
    },
    NoSuchMove {
        index: usize,
        count: usize,
    },
    Misuse(String),
}

impl PlayError {
    /// `moves` are those that led to the fault, from the first.
    #[cold]
    pub(super) fn fault(
        fault: Fault,
        span: Span,
        sources: &Arc<Sources>,
        moves: &[String],
    ) -> Self {
        let when = match moves.len() {
            0 => "this happened before the first move".to_owned(),
            count @ ..=SHOWN => {
                format!("this happened at move {count}, after: {}", moves.join(" "))
            }
            count => format!(
                "this happened at move {count}, after: ... {}",
                moves[count - SHOWN..].join(" ")
            ),
        };
        let error = Diagnostic::error(Code::RunTime, span, fault.message).hint(when);
        let diagnostics = Diagnostics::new(Arc::clone(sources), vec![error]);
        Self(Box::new(Cause::Fault {
            diagnostics,
            is_timeout: fault.is_timeout,
        }))
    }

    #[cold]
    pub(super) fn no_such_move(index: usize, count: usize) -> Self {
        Self(Box::new(Cause::NoSuchMove { index, count }))
    }

    /// A mistake of the caller's.
    #[cold]
    pub(super) fn misuse(message: String) -> Self {
        Self(Box::new(Cause::Misuse(message)))
    }

    /// Whether nothing went wrong but that the position's time or work ran out.
    pub fn is_timeout(&self) -> bool {
        matches!(
            *self.0,
            Cause::Fault {
                is_timeout: true,
                ..
            }
        )
    }

    /// Whether a rule failed with just these words.
    pub(super) fn says(&self, words: &str) -> bool {
        self.diagnostics()
            .is_some_and(|found| found.messages().iter().any(|each| each.message == words))
    }

    /// In one line.
    pub fn summary(&self) -> String {
        self.diagnostics()
            .map_or_else(|| self.to_string(), Diagnostics::summary)
    }

    /// The rule at fault, with the moves that led there; `None` if the mistake was the caller's.
    pub fn diagnostics(&self) -> Option<&Diagnostics> {
        if let Cause::Fault { diagnostics, .. } = &*self.0 {
            Some(diagnostics)
        } else {
            None
        }
    }
}

impl fmt::Display for PlayError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match &*self.0 {
            Cause::Fault { diagnostics, .. } => diagnostics.fmt(f),
            Cause::Misuse(message) => f.write_str(message),
            Cause::NoSuchMove { count: 0, .. } => f.write_str("the game is over"),
            Cause::NoSuchMove { index, count } => {
                write!(
                    f,
                    "there is no move {index}; the moves go from 0 to {}",
                    count - 1
                )
            }
        }
    }
}

impl std::error::Error for PlayError {}
