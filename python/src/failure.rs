//! From gdc's errors to the exceptions of `gdc.errors`.

use std::fmt::Display;

use gdc::Diagnostics;
use pyo3::exceptions::{PyFileNotFoundError, PyOSError, PyValueError};
use pyo3::import_exception;
use pyo3::prelude::*;

import_exception!(gdc.errors, CompileError);
import_exception!(gdc.errors, PlayError);
import_exception!(gdc.errors, IllegalAction);

/// What work gives that runs without the interpreter.
pub(crate) type Outcome<T> = Result<T, Failure>;

pub(crate) enum Failure {
    Compile(Diagnostics),
    Fault(Diagnostics),
    Illegal(String),
    Invalid(String),
    Missing(String),
    System(String),
}

impl Failure {
    pub(crate) fn invalid(why: impl Display) -> Self {
        Self::Invalid(why.to_string())
    }

    pub(crate) fn system(why: impl Display) -> Self {
        Self::System(why.to_string())
    }

    /// The error of playing an action, which is the action's unless a rule has failed.
    pub(crate) fn of_action(error: gdc::PlayError) -> Self {
        match Self::from(error) {
            Self::Invalid(why) => Self::Illegal(why),
            fault => fault,
        }
    }

    /// In one line.
    pub(crate) fn summary(self) -> String {
        match self {
            Self::Compile(found) | Self::Fault(found) => found.summary(),
            Self::Illegal(why) | Self::Invalid(why) | Self::Missing(why) | Self::System(why) => why,
        }
    }
}

impl From<Diagnostics> for Failure {
    fn from(found: Diagnostics) -> Self {
        Self::Compile(found)
    }
}

impl From<gdc::PlayError> for Failure {
    fn from(error: gdc::PlayError) -> Self {
        (error.diagnostics().cloned()).map_or_else(|| Self::invalid(error), Self::Fault)
    }
}

impl From<Failure> for PyErr {
    fn from(failure: Failure) -> Self {
        let explained = |found: Diagnostics, raise: fn((String, Py<PyAny>)) -> PyErr| {
            let messages =
                Python::attach(|py| crate::record(py, &found.messages()).map(Bound::unbind));
            messages.map_or_else(|error| error, |it| raise((found.to_string(), it)))
        };
        match failure {
            Failure::Compile(found) => explained(found, CompileError::new_err),
            Failure::Fault(found) => explained(found, PlayError::new_err),
            Failure::Illegal(why) => IllegalAction::new_err(why),
            Failure::Invalid(why) => PyValueError::new_err(why),
            Failure::Missing(why) => PyFileNotFoundError::new_err(why),
            Failure::System(why) => PyOSError::new_err(why),
        }
    }
}
