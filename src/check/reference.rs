//! The ludeme reference, printed from the rows as Markdown.

use std::collections::{BTreeMap, HashSet};

use super::{Language, Ludeme, Shape, Topic};

fn one_line(doc: &str) -> String {
    doc.split_whitespace().collect::<Vec<_>>().join(" ")
}

fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    letters
        .next()
        .map(|first| first.to_uppercase().chain(letters).collect())
        .unwrap_or_default()
}

impl Ludeme {
    /// The form, what it does, its parameters and an example, as Markdown.
    pub(crate) fn entry(&self, head: &str) -> String {
        let mut text = format!(
            "```lud\n{}\n```\n\n{} Gives {}.",
            self.signature(head),
            one_line(self.doc),
            self.returns.noun
        );
        let others: Vec<_> = self
            .heads
            .iter()
            .filter(|other| **other != head)
            .map(|other| format!("`{other}`"))
            .collect();
        if !others.is_empty() {
            text += &format!(" The same form serves {}.", others.join(", "));
        }
        if !self.unsupported.is_empty() {
            text += &format!(" **Not supported:** {}.", self.unsupported);
        }
        if !self.example.is_empty() {
            text += &format!(" Example: `{}`", one_line(self.example));
        }
        text += "\n";
        let notes = self
            .params
            .iter()
            .filter(|param| !param.doc.is_empty() || param.default.is_some())
            .map(|param| {
                let default = param
                    .default
                    .map_or(String::new(), |default| format!(" By default `{default}`."));
                let name = param.label().map_or_else(
                    || param.name().replace('_', " "),
                    |label| format!("`{label}:`"),
                );
                format!(
                    "- {name} `{}`: {}\n",
                    param.shape.placeholder(),
                    (one_line(param.doc) + &default).trim()
                )
            });
        let notes: String = notes.collect();
        if notes.is_empty() {
            text
        } else {
            text + "\n" + &notes
        }
    }
}

/// The entries for `is Line`, or for every head that starts with `is`.
pub(crate) fn entries(language: &Language, name: &str) -> Vec<String> {
    let words: Vec<_> = name.split_whitespace().collect();
    let openings = language.starting_with(words.first().unwrap_or(&""));
    openings
        .iter()
        .filter(|opening| opening.words.starts_with(&words))
        .map(|opening| opening.row.entry(opening.head))
        .collect()
}

pub(crate) fn heads(language: &Language) -> impl Iterator<Item = &'static str> {
    language.openings().map(|opening| opening.head)
}

/// The whole reference.
pub(crate) fn page(language: &Language) -> String {
    let mut text = String::from(
        "# Ludeme reference\n\n\
         Every form that gdc reads. `gdc reference` prints this page from the declarations in `src/ludemes`, and\n\
         `gdc reference is Line` prints one entry.\n\n\
         In a form, `<type>` is a value, `[...]` is optional, `|` separates alternatives and `{x ...}` is a list in braces.\n\
         Arguments keep the order shown. [Types](#types) lists the constants of each type, and what else may stand for it.\n",
    );
    let mut section = "";
    for Topic { module, rows } in &language.topics {
        let mut path = module.split("::").skip(2);
        let (folder, topic) = (path.next().unwrap_or_default(), path.last());
        if std::mem::replace(&mut section, folder) != folder {
            text += &format!("\n## {}\n", capitalised(&folder.replace('_', " ")));
        }
        if let Some(topic) = topic {
            text += &format!("\n### {}\n", capitalised(&topic.replace('_', " ")));
        }
        for row in rows {
            text += &format!("\n#### `{}`\n\n{}", row.head(), row.entry(row.head()));
        }
    }
    text + "\n## Types\n\n| Type | Also written as |\n|---|---|\n" + &types(language)
}

/// A table row for each set of constants, and for each kind that other values convert to.
fn types(language: &Language) -> String {
    let (mut rows, mut seen) = (BTreeMap::<String, Vec<String>>::new(), HashSet::new());
    let mut pending: Vec<Shape> = language
        .rows()
        .flat_map(|row| row.params)
        .map(|param| param.shape)
        .collect();
    while let Some(shape) = pending.pop() {
        let forms: Vec<_> = match shape {
            Shape::Keywords(set) if set.words.len() > 3 => {
                set.words.iter().map(|word| (*word).to_owned()).collect()
            }
            Shape::Kind(kind) if seen.insert((kind.id)()) => {
                pending.extend(kind.from);
                kind.from.iter().map(|from| from.placeholder()).collect()
            }
            Shape::Choice(alternatives) => {
                pending.extend(alternatives.iter().map(|each| each.shape));
                continue;
            }
            Shape::Optional(inner) | Shape::List(inner) | Shape::OneOrMany(inner) => {
                pending.push(*inner);
                continue;
            }
            _ => continue,
        };
        let known = rows.entry(shape.placeholder()).or_default();
        for form in forms
            .into_iter()
            .filter(|form| *form != shape.placeholder())
        {
            if !known.contains(&form) {
                known.push(form);
            }
        }
    }
    let rows = rows.into_iter().filter(|(_, forms)| !forms.is_empty());
    rows.map(|(name, forms)| {
        format!(
            "| `{name}` | `{}` |\n",
            forms.join("`, `").replace('|', "\\|")
        )
    })
    .collect()
}
