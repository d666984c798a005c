//! How ludemes are declared.
//!
//! A ludeme is one function inside [`ludemes!`]. Its signature becomes a [`Ludeme`] row of the [`LANGUAGE`], which the
//! checker, the reference and the concepts all read, and its body lowers a checked node to the IR.

mod arg;
mod macros;
#[cfg(test)]
mod tests;

use std::collections::HashMap;
use std::sync::LazyLock;

use arg::Arguments;
pub(crate) use arg::{Arg, Later, Lowered, OneOrMany, Spanned};
pub(crate) use macros::{choice, keywords, kind, ludemes, topics};

use super::{Lowerer, Product, ROWS};
use crate::check::{Language, Ludeme, Topic};

/// What the macros expand to.
pub(crate) mod glue {
    pub(crate) use super::arg::{LowerAs, lower_choice, lower_keyword, lower_kind};
}

pub(crate) static LANGUAGE: LazyLock<Language> = LazyLock::new(|| {
    let topic = |(module, rows): File| Topic {
        module,
        rows: rows.iter().map(|(row, _)| row).collect(),
    };
    Language::new(ROWS.files().into_iter().map(topic).collect())
});

/// Lowers a node's arguments and runs the ludeme's body on them. The product is of the row's result type.
type Body = fn(&mut Lowerer, &mut Arguments) -> Lowered<Product>;

/// A module path, and the rows that it declares.
type File = (&'static str, &'static [(Ludeme, Body)]);

/// The rows of one file, or of all the files in a folder.
pub(crate) enum Rows {
    File {
        module: &'static str,
        rows: &'static [(Ludeme, Body)],
    },
    Folder(&'static [&'static Rows]),
}

impl Rows {
    /// In the order of declaration.
    fn files(&self) -> Vec<File> {
        match *self {
            Rows::File { module, rows } => vec![(module, rows)],
            Rows::Folder(parts) => parts.iter().flat_map(|part| part.files()).collect(),
        }
    }
}

/// A row does not hold its body, so that the checker need know nothing of lowering.
fn body_of(row: &'static Ludeme) -> Body {
    fn address(row: &Ludeme) -> usize {
        std::ptr::from_ref(row).addr()
    }
    static BODIES: LazyLock<HashMap<usize, Body>> = LazyLock::new(|| {
        ROWS.files()
            .into_iter()
            .flat_map(|(_, rows)| rows)
            .map(|(row, body)| (address(row), *body))
            .collect()
    });
    BODIES[&address(row)]
}
