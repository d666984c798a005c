//! Finding the row here that stands for a row of `ludemes`.

use std::collections::HashMap;
use std::sync::LazyLock;

use crate::check::Ludeme;

type Key = (&'static [&'static str], &'static str, &'static str);

fn key(row: &Ludeme) -> Key {
    (row.heads, row.example, row.returns.noun)
}

pub(crate) fn twin_of(row: &Ludeme) -> Option<&'static Ludeme> {
    static TWINS: LazyLock<HashMap<Key, &'static Ludeme>> =
        LazyLock::new(|| super::ROWS.iter().map(|twin| (key(twin), twin)).collect());
    TWINS.get(&key(row)).copied()
}
