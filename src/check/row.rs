//! The static description of a ludeme, as `ludemes!` emits it.

use super::{Kind, Shape};

/// One form of a ludeme.
#[derive(Debug)]
pub(crate) struct Ludeme {
    /// The opening words, such as "is Line", followed by their other spellings.
    pub(crate) heads: &'static [&'static str],
    pub(crate) doc: &'static str,
    /// Empty if there is none.
    pub(crate) example: &'static str,
    /// The concepts that any use of this ludeme shows.
    pub(crate) implies: &'static [&'static str],
    /// Why gdc does not play this ludeme; empty if it does.
    pub(crate) unsupported: &'static str,
    pub(crate) params: &'static [Param],
    pub(crate) returns: &'static Kind,
}

impl Ludeme {
    /// The first spelling of the opening words.
    pub(crate) fn head(&self) -> &'static str {
        self.heads[0]
    }

    /// The kind behind a row's result type. Any other type fails the build.
    pub(crate) const fn result(shape: Shape) -> &'static Kind {
        match shape {
            Shape::Kind(kind) => kind,
            _ => panic!("a ludeme must return a type that is declared with `kind!`"),
        }
    }
}

/// One parameter of a ludeme.
#[derive(Debug)]
pub(crate) struct Param {
    identifier: &'static str,
    /// `Some("")` for a label that follows from the name.
    label: Option<&'static str>,
    pub(crate) doc: &'static str,
    pub(crate) shape: Shape,
    /// The text that stands in when the argument is left out.
    pub(crate) default: Option<&'static str>,
    /// The version of Ludii that added it, if that is later than 1.3.12.
    pub(crate) since: Option<&'static str>,
}

impl Param {
    pub(crate) const fn new(identifier: &'static str, doc: &'static str, shape: Shape) -> Param {
        Param {
            identifier,
            label: None,
            doc,
            shape,
            default: None,
            since: None,
        }
    }

    /// Applies one attribute from the declaration. An unknown one fails the build.
    pub(crate) const fn attribute(mut self, name: &str, text: &'static str) -> Param {
        match name.as_bytes() {
            b"named" => self.label = Some(text),
            b"default" => self.default = Some(text),
            b"since" => self.since = Some(text),
            b"doc" => {}
            _ => panic!("a parameter takes only `#[named]`, `#[default(..)]` and `#[since(..)]`"),
        }
        self
    }

    /// The Rust name, without the underscores that dodge a keyword or mark it unused.
    pub(crate) fn name(&self) -> &'static str {
        self.identifier.trim_start_matches("r#").trim_matches('_')
    }

    /// Whether its documentation says that it makes no difference.
    pub(crate) fn is_ignored(&self) -> bool {
        self.doc.trim_start().starts_with("Ludii ignores this")
    }

    pub(crate) fn is_named(&self) -> bool {
        self.label.is_some()
    }

    /// The label that the argument must carry, without its colon.
    pub(crate) fn label(&self) -> Option<String> {
        self.label.map(|label| {
            if label.is_empty() {
                camel_case(self.name()).collect()
            } else {
                label.to_owned()
            }
        })
    }

    pub(crate) fn has_label(&self, written: &str) -> bool {
        match self.label {
            Some("") => camel_case(self.name()).eq(written.chars()),
            label => label == Some(written),
        }
    }

    pub(crate) fn is_optional(&self) -> bool {
        self.default.is_some() || matches!(self.shape, Shape::Optional(_))
    }
}

fn camel_case(name: &str) -> impl Iterator<Item = char> {
    let previous = std::iter::once(' ').chain(name.chars());
    let letters = name
        .chars()
        .zip(previous)
        .filter(|&(letter, _)| letter != '_');
    letters.map(|(letter, previous)| {
        if previous == '_' {
            letter.to_ascii_uppercase()
        } else {
            letter
        }
    })
}
