//! How parameter types describe themselves to the matcher, to errors and to the reference.

use std::any::TypeId;

/// What may be written for a parameter.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Shape {
    Int,
    /// A number, with or without a fraction.
    Float,
    Bool,
    Str,
    /// One bare word from a fixed set.
    Keywords(&'static Keywords),
    /// A ludeme of some result type, or something that converts to that type.
    Kind(&'static Kind),
    Choice(&'static [Alternative]),
    Optional(&'static Shape),
    /// Any number of items in braces.
    List(&'static Shape),
    /// One item, or any number in braces.
    OneOrMany(&'static Shape),
}

#[derive(Debug)]
pub(crate) struct Keywords {
    /// The Rust type's name.
    pub(crate) name: &'static str,
    /// With its article: "a site type".
    pub(crate) noun: &'static str,
    pub(crate) words: &'static [&'static str],
}

/// A type that ludemes return.
#[derive(Debug)]
pub(crate) struct Kind {
    pub(crate) id: fn() -> TypeId,
    /// The Rust type's name.
    pub(crate) name: &'static str,
    /// With its article: "an integer".
    pub(crate) noun: &'static str,
    /// What else may stand where this type is expected.
    pub(crate) from: &'static [Shape],
}

impl Kind {
    pub(crate) fn is(&self, other: &Kind) -> bool {
        (self.id)() == (other.id)()
    }
}

/// One way to fill a [`Shape::Choice`].
#[derive(Debug)]
pub(crate) struct Alternative {
    /// Empty if the alternative is written without a label.
    pub(crate) label: &'static str,
    pub(crate) shape: Shape,
}
