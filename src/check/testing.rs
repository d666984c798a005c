//! Checks and lowers small pieces of text, for unit tests.

use super::describe::{Description, check_expanded};
use super::{Arg, Shape};
use crate::expand::{Settings, Wanted, expand};
use crate::ludemes::Lowerer;
use crate::source::{Diagnostics, Source};

pub(crate) fn fragment(text: &str, shape: Shape) -> Result<Description, Diagnostics> {
    check_expanded(expand(&Source::new("test.lud", text), &Settings::new(), Wanted::Fragment), shape)
}

pub(crate) fn try_lower_in<T: Arg>(cx: &mut Lowerer, text: &str) -> Result<T, Diagnostics> {
    let description = fragment(text, T::SHAPE)?;
    let lowered = T::lower(cx, &description.root);
    let diagnostics = Diagnostics::new(description.sources, std::mem::take(&mut cx.diagnostics));
    lowered.ok().filter(|_| !diagnostics.has_errors()).ok_or(diagnostics)
}

/// The value of a text in a game that `cx` has begun. Panics with the errors, if there are any.
#[track_caller]
pub(crate) fn lower_in<T: Arg>(cx: &mut Lowerer, text: &str) -> T {
    try_lower_in(cx, text).unwrap()
}

/// The value of a text that needs no game around it.
#[track_caller]
pub(crate) fn lower<T: Arg>(text: &str) -> T {
    lower_in(&mut Lowerer::default(), text)
}

/// The errors in a text, as they are shown. Panics if there are none.
#[track_caller]
pub(crate) fn errors<T: Arg>(text: &str) -> String {
    match try_lower_in::<T>(&mut Lowerer::default(), text) {
        Ok(_) => panic!("`{text}` has no errors"),
        Err(diagnostics) => diagnostics.to_string(),
    }
}
